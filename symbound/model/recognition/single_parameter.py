"""Solve constraints on a single parameter, as intervals or unions of them."""

from collections.abc import Iterable, Sequence

import sympy as sp

from symbound import mentions
from symbound.errors import UndecidedError
from symbound.language.to_sympy import compare
from symbound.model.recognition.constraints import HalfSpace, Knowledge, Relation, half_spaces
from symbound.model.sets.ball import Ball
from symbound.model.sets.ellipsoid import Ellipsoid
from symbound.model.sets.interval import Interval
from symbound.model.sign_chart import sign_chart
from symbound.numerics.facts import Facts
from symbound.numerics.polynomials import real_roots


def interval_of(symbol: sp.Symbol, cuts: Sequence[HalfSpace], knowledge: Knowledge) -> Interval:
    ends: dict[int, list[tuple[sp.Expr, bool]]] = {1: [], -1: []}
    for cut in cuts:
        side = knowledge.facts.sign(cut.weights[symbol])
        ends[side].append((cut.bound / cut.weights[symbol], cut.strict))
    (low, low_closed), (high, high_closed) = (
        _tightest(ends[side], side, knowledge.facts) for side in (-1, 1)
    )
    if ends[1] and ends[-1]:
        knowledge.require_order(
            low,
            high,
            not (low_closed and high_closed),
            f"no value of {symbol} lies between its lower bound {low} and its upper bound {high}. "
            "Are the bounds reversed?",
        )
    return Interval((symbol,), low, high, low_closed, high_closed)


def span_within(symbol: sp.Symbol, constraints: Iterable[sp.Basic], facts: Facts) -> Interval:
    """Return an interval that holds all values that meet the constraints. Only linear ones are used."""
    cuts = [
        cut
        for constraint in constraints
        if constraint.is_Relational
        for cut in half_spaces(Relation.of(constraint), {symbol}, facts) or ()
        if cut.weights
    ]
    knowledge = Knowledge(facts)
    span = interval_of(symbol, cuts, knowledge)
    if knowledge.assumed:
        raise UndecidedError(
            f"The answer depends on whether {knowledge.assumed[0]}.", remedy=mentions.STATE_THAT
        )
    return span


def _tightest(ends: list[tuple[sp.Expr, bool]], side: int, facts: Facts) -> tuple[sp.Expr, bool]:
    if not ends:
        return side * sp.oo, False
    ends = sorted(ends, key=lambda end: not end[1])  # of two equal bounds, the strict one decides
    kept = [ends[index] for index in facts.contenders([-side * value for value, _ in ends])]
    if len({strict for _, strict in kept}) > 1:
        raise UndecidedError(
            "Which bound is tighter depends on the constants.",
            remedy=("State their order with ", mentions.CONSTANTS, "."),
        )
    return (sp.Min if side > 0 else sp.Max)(*(value for value, _ in kept)), not kept[0][1]


def polynomial_solutions(symbol: sp.Symbol, relation: Relation, facts: Facts) -> sp.Basic | None:
    """Rewrite a polynomial relation with rational coefficients as a union of intervals and points."""
    if real_roots(relation.excess, symbol) is None:
        return None
    strict = relation.operator in ("<", "!=")
    below = sp.Lt if strict else sp.Le
    runs = sign_chart(relation.excess, symbol, -sp.oo, sp.oo, facts, algebraic=True)
    kept = [run for run in runs if run.sign in relation.signs]
    options = []
    for low, high, _ in kept:
        sides = ((low, symbol), (symbol, high))
        options.append(
            sp.And(*(below(a, b, evaluate=False) for a, b in sides if not (a.is_infinite or b.is_infinite)))
        )
    alone = {run.low for run in runs[1:]} - {end for run in kept for end in (run.low, run.high)}
    return sp.Or(*options, *(sp.Eq(symbol, root, evaluate=False) for root in alone if not strict))


def round_solutions(symbol: sp.Symbol, relation: Relation, knowledge: Knowledge) -> sp.Basic | None:
    """Rewrite a bound on a power of a distance, such as (w - c)^2 <= B, as linear relations."""
    shapes = (kind.of_relation(relation, (symbol,), knowledge) for kind in (Ball, Ellipsoid))
    if (shape := next(filter(None, shapes), None)) is None:
        return None
    low, high = (side * shape.support((sp.Integer(side),), knowledge.facts) for side in (-1, 1))
    ends = compare(low, relation.operator, symbol), compare(symbol, relation.operator, high)
    return sp.Or(*ends) if relation.operator == "=" else sp.And(*ends)
