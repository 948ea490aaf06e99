"""Moved."""

from symbound.model.arguments import Arguments, shown

__all__ = ["Arguments", "shown"]
