"""Costs that are piecewise linear in the prediction."""

import sympy as sp

from symbound.learning.integration.kinks import kinks
from symbound.model.recognition.constraints import affine
from symbound.numerics.expansion import affine_coefficients
from symbound.numerics.facts import Facts


def corners_of(cost: sp.Expr, f: sp.Symbol, facts: Facts) -> list[sp.Expr] | None:
    """The kinks in the prediction f, if the cost is linear between them and is never negative."""
    bends = {part: sp.Dummy() for part in cost.atoms(sp.Abs, sp.Max, sp.Min) if part.has(f)}
    if not all(len(bend.args) <= 2 and all(affine(side, [f]) for side in bend.args) for bend in bends):
        return None
    if not affine(cost.xreplace(bends), [f, *bends.values()]):
        return None
    tests = [affine_coefficients(kink.test, f) for kink in kinks(cost) if kink.test.has(f)]
    if not tests or not all(test and facts.nonzero(test[1]) for test in tests):
        return None
    if not (facts.nonnegative(cost) or facts.given([sp.Lt(cost, 0, evaluate=False)]).is_contradictory()):
        return None
    return [sp.expand(-level / slope) for level, slope in filter(None, tests)]
