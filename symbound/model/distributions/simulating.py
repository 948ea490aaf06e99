"""The options of a simulation under a distribution, and the wording of its results."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.steps import Equation, Prose, say
from symbound.language.numbers import from_python
from symbound.numerics.effort import Effort


@dataclass(frozen=True)
class Sampling(Effort):
    """The effort for a question whose default number of draws depends on the simulator."""

    asked_draws: int | None = None
    timeout: float | None = None

    @classmethod
    def asked(
        cls, method: str, draws: Any, rng: Any, timeout: Any, progress: bool = False, delta: Any = 0.5
    ) -> "Sampling":
        count = 1 if draws is None else draws
        effort = Effort.of(method, limits.TOL, limits.ATOL, timeout, progress, count, delta, rng)
        return cls(**vars(effort), asked_draws=draws and effort.draws, timeout=timeout and float(timeout))

    @property
    def may_estimate(self) -> bool:
        return self.method in ("auto", "monte-carlo")

    def arguments(self, **more: Any) -> dict[str, Any]:
        """The keyword arguments that would repeat the simulation."""
        asked = {"method": self.method, "draws": self.asked_draws}
        return asked | more | {"rng": self.seed, "timeout": self.timeout}

    def story(self, things: str, count: sp.Symbol, done: int, planned: int) -> Prose:
        """Write the opening of the step that reports the draws. The caller finishes the sentence."""
        lead = "No exact rule is within reach. " if self.method == "auto" else ""
        words = say("{}Draw {} {} seed {}", lead, nt.Chain(count, "=", done), things, str(self.seed))
        if done < planned:
            words += say(", before time ran out on the {} that were planned", planned)
        return words


def give_values(names: Sequence[str]) -> str:
    """The remedy where a simulation meets symbols."""
    return f"give {', '.join(names)} {'a value' if len(names) == 1 else 'values'}"


def rounded(number: float, digits: int) -> sp.Expr:
    return sp.Float(float(f"{number:.{digits}g}")) if number else sp.S.Zero


def as_decimals(value: sp.Expr) -> sp.Expr:
    """Show a float with just the digits that it was rounded to."""
    return nt.Shown(nt.Decimal(from_python(value)), value) if value.is_Float else value


def margin_equation(margin: sp.Expr, *counts: sp.Expr) -> Equation:
    """Write ε = c sqrt(log(2/δ)/(2N)) ≤ margin, where the counts multiply to N."""
    c, delta, epsilon = sp.symbols("c delta epsilon")
    bound = nt.Product(c, nt.Root(nt.Over(st.Log(nt.Over(2, delta)), nt.Product(2, *counts))))
    return Equation(epsilon, nt.Chain(bound, "≤", nt.Decimal(margin)))
