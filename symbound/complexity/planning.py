"""The planner: of the methods that apply, the cheapest that is affordable. It never looks at the clock."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import sympy as sp

from symbound.derivation.steps import Lemma, Prose


@dataclass(frozen=True)
class Mean:
    """A mean over the signs, and how it was found. The value may be a Within."""

    value: sp.Expr
    lemma: Lemma
    reason: Prose
    working: sp.Expr | None = None
    asymptotic: sp.Expr | None = None


@dataclass(frozen=True)
class Plan:
    """`run` gives None if it finds on the way that it cannot finish."""

    operations: int
    run: Callable[[], Mean | None]


def cheapest(plans: Iterable[Plan], budget: int) -> Mean | None:
    for plan in sorted(plans, key=lambda plan: plan.operations):
        if plan.operations <= budget and (mean := plan.run()):
            return mean
    return None
