"""How hard to work on a question, and by which methods."""

import numbers
from dataclasses import dataclass
from typing import Any

import numpy as np

from symbound import limits
from symbound.errors import InputError
from symbound.numerics.deadline import Deadline

METHODS = ("auto", "exact", "enclosure", "monte-carlo")


@dataclass(frozen=True)
class Effort:
    """The validated method, tolerances, time limit and Monte Carlo settings of a question."""

    method: str
    tol: float
    atol: float
    deadline: Deadline
    progress: bool = False
    draws: int = 1
    delta: float = 0.5
    seed: int = 0

    @classmethod
    def of(
        cls,
        method: str,
        tol: Any,
        atol: Any,
        timeout: Any,
        progress: bool = False,
        draws: Any = 1,
        delta: Any = 0.5,
        rng: Any = 0,
    ) -> "Effort":
        if method not in METHODS:
            raise InputError(f"Unknown method {method!r}. Choose one of {', '.join(map(repr, METHODS))}.")
        for name, value in (("tol", tol), ("atol", atol)):
            if not isinstance(value, numbers.Real) or not 0 <= float(value) < np.inf:
                raise InputError(f"{name} must be a number that is not negative.")
        if not isinstance(delta, numbers.Real) or not 0 < float(delta) < 1:
            raise InputError("delta must be a number between 0 and 1.")
        if not isinstance(draws, numbers.Integral) or not 1 <= int(draws) <= limits.DRAWS:
            raise InputError(f"draws must be a whole number from 1 to {limits.DRAWS:,}.")
        return cls(
            method,
            float(tol),
            float(atol),
            Deadline.after(timeout),
            bool(progress),
            int(draws),
            float(delta),
            _seed(rng),
        )

    @property
    def tries_exact_first(self) -> bool:
        return self.method in ("auto", "exact")

    def options(self, timeout: float | None) -> dict[str, Any]:
        """Return the keyword arguments that would request this effort again."""
        return {
            "method": self.method,
            "tol": self.tol,
            "atol": self.atol,
            "timeout": timeout and float(timeout),
        }


def _seed(rng: Any) -> int:
    """Reduce a seed, a numpy Generator or None to one integer seed that the result can record."""
    if isinstance(rng, numbers.Integral) and int(rng) >= 0:
        return int(rng)
    try:
        return int(np.random.default_rng(rng).integers(2**53))
    except (TypeError, ValueError):
        raise InputError("rng must be a seed that is not negative, a numpy Generator, or None.") from None
