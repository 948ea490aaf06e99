"""Decide what holds with probability 1 under a distribution, and whether its points are distinct."""

from collections.abc import Collection

import sympy as sp

from symbound.language.numbers import substitute
from symbound.model.distributions.joint import BayesianNetwork, Joint
from symbound.model.spans import span_of
from symbound.numerics.facts import Facts

_Point = tuple[sp.Expr, ...]


def holds_surely(condition: sp.Basic, joint: Joint) -> bool:
    """Whether a condition on the inputs and the label is proved to hold with probability 1."""
    variables = [symbol for symbol in (*joint.inputs, joint.label) if symbol in condition.free_symbols]
    if (outcomes := joint.outcomes(variables)) is not None:
        return all(joint.facts.holds(substitute(condition, dict(zip(variables, row)))) for row in outcomes)
    assert isinstance(joint, BayesianNetwork)
    if isinstance(condition, sp.Ne):
        return joint.is_never_zero(condition.lhs - condition.rhs)
    if not isinstance(condition, sp.Gt | sp.Ge | sp.Lt | sp.Le):
        return False
    gap = condition.gts - condition.lts
    if not joint.facts.nonnegative(span_of(gap, joint.spans, joint.facts).low):
        return False
    return isinstance(condition, sp.Ge | sp.Le) or joint.is_never_zero(gap)


def coinciding(points: Collection[_Point], facts: Facts) -> tuple[_Point, _Point] | None:
    """Two points that are written differently but may be equal, if there are any."""
    irregular = (point for point in points if not all(value.is_Rational for value in point))
    for first, second in ((a, b) for a in irregular for b in points if a != b):
        if not any(facts.nonzero(a - b) for a, b in zip(first, second)):
            return first, second
    return None
