"""Moved to `lipschitz`."""

from symbound.model.lipschitz import lipschitz_constant, steepest

__all__ = ["lipschitz_constant", "steepest"]
