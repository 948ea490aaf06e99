"""Recognise simplices and other polyhedra from their half-spaces."""

import math
from collections.abc import Sequence

import sympy as sp

from symbound import limits
from symbound.errors import EmptySetError, UndecidedError
from symbound.model.recognition.constraints import HalfSpace, Knowledge, Symbols
from symbound.model.sets.parameter_set import ParameterSet
from symbound.model.sets.parametric_polytope import ParametricPolytope
from symbound.model.sets.polytope import Polytope, Simplex
from symbound.numerics.facts import Facts
from symbound.numerics.polyhedra import Vector, generators, inner, unit_vector

_EMPTY = "its linear constraints contradict each other."


def polyhedron(
    symbols: Symbols, cuts: Sequence[HalfSpace], condition: sp.Expr, knowledge: Knowledge
) -> ParameterSet:
    if simplex := _simplex(symbols, cuts, knowledge):
        return simplex
    rows, bounds = [cut.row(symbols) for cut in cuts], [cut.bound for cut in cuts]
    try:
        return _by_vertices(symbols, cuts, condition, knowledge.facts)
    except UndecidedError:
        affordable = math.comb(len(rows), len(symbols)) <= limits.POLYTOPE_BASES
        if (
            not affordable
            or not all(a.is_Rational for row in rows for a in row)
            or sp.Matrix(rows).rank() < len(symbols)
        ):
            raise
        _require_not_empty(rows, cuts, knowledge)
    try:
        return _by_vertices(symbols, cuts, condition, knowledge.facts)
    except UndecidedError:
        if any(cut.strict for cut in cuts):
            raise
    _, directions = generators(rows, [sp.S.Zero] * len(rows), knowledge.facts)
    return ParametricPolytope(symbols, tuple(rows), tuple(bounds), condition, tuple(directions))


def _by_vertices(symbols: Symbols, cuts: Sequence[HalfSpace], condition: sp.Expr, facts: Facts) -> Polytope:
    points, directions = generators([cut.row(symbols) for cut in cuts], [cut.bound for cut in cuts], facts)
    strict = tuple((cut.row(symbols), cut.bound) for cut in cuts if cut.strict)
    if all(a.is_Rational for point in points for a in point):
        points.sort()
    found = Polytope(symbols, tuple(points), tuple(directions), strict, condition)
    if not points or found.maximiser((sp.S.Zero,) * len(symbols), facts).attained is False:
        raise EmptySetError(_EMPTY)
    return found


def _require_not_empty(rows: list[Vector], cuts: Sequence[HalfSpace], knowledge: Knowledge) -> None:
    """Require, by Farkas' lemma, that no combination of the constraints reads 0 <= a negative number."""
    count = len(rows)
    cone = [unit_vector(k, count, sp.S.NegativeOne) for k in range(count)]
    cone += [tuple(side * a for a in column) for column in zip(*rows) for side in (1, -1)]
    for weights in generators(cone, [sp.S.Zero] * len(cone), Facts())[1]:
        strict = any(cut.strict and weight != 0 for cut, weight in zip(cuts, weights))
        knowledge.require_order(sp.S.Zero, inner(weights, [cut.bound for cut in cuts]), strict, _EMPTY)


def _simplex(symbols: Symbols, cuts: Sequence[HalfSpace], knowledge: Knowledge) -> Simplex | None:
    facts = knowledge.facts
    floors, caps = set(), []
    totals: dict[int, set[sp.Expr]] = {1: set(), -1: set()}
    for cut in cuts:
        weights = set(cut.weights.values())
        if cut.strict or len(weights) != 1 or len(cut.weights) not in (1, len(symbols)):
            return None
        (weight,) = weights
        side = facts.sign(weight)
        if len(cut.weights) > 1:
            totals[side].add(cut.bound / weight)
        elif side > 0:
            caps.append(cut.bound / weight)
        elif cut.bound == 0:
            floors |= set(cut.weights)
        else:
            return None
    if len(floors) < len(symbols) or len(totals[1]) != 1 or not totals[-1] <= totals[1]:
        return None
    (total,) = totals[1]
    if not all(facts.nonnegative(cap - total) for cap in caps):
        return None
    knowledge.require_order(
        sp.S.Zero, total, False, "weights that are not negative cannot have a negative sum."
    )
    return Simplex.of(symbols, total, not totals[-1])
