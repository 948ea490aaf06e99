"""How hard to work on a question, and by which methods."""

import numbers
from dataclasses import dataclass
from enum import Enum, auto
from types import MappingProxyType
from typing import Any

import numpy as np

from symbound import limits
from symbound.errors import InputError
from symbound.numerics.deadline import Deadline


class Guarantee(Enum):
    """The kind of answer that a method gives."""

    EXACT = auto()
    ENCLOSURE = auto()  # an interval that surely holds the value
    SAMPLED = auto()  # an interval that holds the value with high probability, or an estimate


# The guarantees that each `method=` allows, best first
METHODS = MappingProxyType(
    {
        "auto": tuple(Guarantee),
        "exact": (Guarantee.EXACT,),
        "enclosure": (Guarantee.EXACT, Guarantee.ENCLOSURE),
        "monte-carlo": (Guarantee.SAMPLED,),
    }
)


@dataclass(frozen=True)
class Effort:
    """A question's options for computing: the method, tolerances, time limit, draws and seed."""

    method: str
    tol: float
    atol: float
    timeout: float | None
    deadline: Deadline
    progress: bool
    asked_draws: int | None
    draws: int  # the number that was asked for, or else the question's default
    delta: float
    seed: int

    @classmethod
    def of(
        cls,
        method: str = "auto",
        *,
        tol: Any = limits.TOL,
        atol: Any = limits.ATOL,
        timeout: Any = None,
        progress: bool = False,
        draws: Any = None,
        default_draws: int = 1,
        delta: Any = 0.5,
        rng: Any = 0,
    ) -> "Effort":
        """Check a question's arguments, and start its clock."""
        if not isinstance(method, str) or method not in METHODS:
            raise InputError(
                f"Unknown method {method!r}. Choose one of {', '.join(map(repr, METHODS))}.", keys=["method"]
            )
        for name, value in (("tol", tol), ("atol", atol)):
            if not isinstance(value, numbers.Real) or not 0 <= float(value) < np.inf:
                raise InputError(f"{name} must be a number that is not negative.", keys=[name])
        if not isinstance(delta, numbers.Real) or not 0 < float(delta) < 1:
            raise InputError("delta must be a number between 0 and 1.", keys=["delta"])
        if draws is not None and not (
            isinstance(draws, numbers.Integral) and 1 <= int(draws) <= limits.DRAWS
        ):
            raise InputError(f"draws must be a whole number from 1 to {limits.DRAWS:,}.", keys=["draws"])
        return cls(
            method=method,
            tol=float(tol),
            atol=float(atol),
            deadline=Deadline.after(timeout),
            timeout=timeout and float(timeout),
            progress=bool(progress),
            asked_draws=None if draws is None else int(draws),
            draws=int(draws or default_draws),
            delta=float(delta),
            seed=_seed(rng),
        )

    @property
    def guarantees(self) -> tuple[Guarantee, ...]:
        return METHODS[self.method]

    @property
    def tries_exact_first(self) -> bool:
        return self.method in ("auto", "exact")

    @property
    def may_estimate(self) -> bool:
        return Guarantee.SAMPLED in self.guarantees

    def keys(self, *names: str) -> dict[str, Any]:
        """Return the named options as keys of a problem, so that the question can be asked again."""
        values = vars(self) | {"draws": self.asked_draws, "rng": self.seed}
        return {name: values[name] for name in names}


def _seed(rng: Any) -> int:
    """Reduce a seed, a numpy Generator or None to one integer seed that the result can record."""
    if isinstance(rng, numbers.Integral) and int(rng) >= 0:
        return int(rng)
    try:
        return int(np.random.default_rng(rng).integers(2**53))
    except (TypeError, ValueError):
        raise InputError(
            "rng must be a seed that is not negative, a numpy Generator, or None.", keys=["rng"]
        ) from None
