"""Choose the cheapest affordable method for a mean, by operation counts and never by the clock."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import sympy as sp

from symbound.derivation.steps import Lemma, Prose


@dataclass(frozen=True)
class Mean:
    """A mean over the signs, and how it was found. The value may be an enclosure (`Within`)."""

    value: sp.Expr
    lemma: Lemma
    reason: Prose
    working: sp.Expr | None = None
    asymptotic: sp.Expr | None = None


@dataclass(frozen=True)
class Plan:
    """One way to compute a mean, with its estimated cost. `run` returns None if it cannot finish."""

    operations: int
    run: Callable[[], Mean | None]


def cheapest(plans: Iterable[Plan], budget: int) -> Mean | None:
    """Run the plans within the budget, cheapest first, and return the first mean that is found."""
    for plan in sorted(plans, key=lambda plan: plan.operations):
        if plan.operations <= budget and (mean := plan.run()):
            return mean
    return None
