"""Classifiers on the line whose cut points are not parameters: signs of polynomials, and |u - c| <= r."""

from itertools import permutations

import sympy as sp

from symbound.model.classifier import Branch
from symbound.model.recognition.constraints import Relation
from symbound.model.sets.interval import Interval
from symbound.numerics.facts import Facts
from symbound.shattering.families import LineFamily
from symbound.shattering.halfspaces import LinearTest, shrinker

_INEQUALITY = sp.Ge | sp.Gt | sp.Le | sp.Lt


def with_hidden_cuts(branches: list[Branch], facts: Facts) -> LineFamily | None:
    """Return the `LineFamily` of a class of either kind, or None for any other class."""
    if len(branches) != 1:
        return None
    found = _polynomial(branches[0], facts) or _band(branches[0])
    return None if found is None else LineFamily(*found, Interval((sp.Dummy(),)))


def _polynomial(branch: Branch, facts: Facts) -> tuple[sp.Expr, tuple[int, int]] | None:
    """Recognise the signs of all polynomials of degree k, and return (feature, changes).

    They give the labelings with at most k changes: one for each root.
    """
    test, inputs = LinearTest.of(branch), branch.condition.atoms(sp.Indexed)
    if test is None or len(inputs) != 1 or shrinker(branch, test, facts) is None:
        return None
    x, t = inputs.pop(), sp.Dummy()
    *features, _ = parts = [part.xreplace({x: t}).as_poly(t) for part in (*test.features, test.offset)]
    if any(part is None or not all(c.is_Rational for c in part.coeffs()) for part in parts):
        return None
    degree = max(part.degree() for part in parts)
    if not 1 <= degree < len(features):
        return None
    matrix = sp.Matrix([[feature.nth(k) for k in range(degree + 1)] for feature in features])
    return (x, (int(degree), int(degree))) if matrix.rank() > degree else None


def _band(branch: Branch) -> tuple[sp.Expr, tuple[int, int]] | None:
    """Recognise |u - c| <= r with a free centre and radius, and return (feature, changes).

    That is the class of all intervals. Either side may be squared.
    """
    if len(branch.parameters) != 2 or not isinstance(branch.condition, _INEQUALITY):
        return None
    for centre, radius in permutations(branch.parameters):
        if not all(
            isinstance(c, _INEQUALITY) and Relation.of(c).excess == -radius for c in branch.constraints
        ):
            continue
        rest, reach = Relation.of(branch.condition).excess.as_independent(radius, as_Add=True)
        for side, changes in ((1, (2, 1)), (-1, (1, 2))):
            distance = side * rest
            is_distance = isinstance(distance, sp.Abs) or (distance.is_Pow and distance.exp == 2)
            if not is_distance or -side * reach not in (radius, radius**2):
                continue
            feature, moved = distance.args[0].as_independent(centre, as_Add=True)
            if moved in (centre, -centre) and feature.has(sp.Indexed):
                return -feature * moved / centre, changes
    return None
