"""Turn a formula and its parameter sets into a `Landscape`, which numeric methods can search."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np
import sympy as sp

from symbound.errors import UnsupportedError
from symbound.language.numbers import substitute
from symbound.language.to_sympy import compare
from symbound.model.pointwise import column_bounds, inputs_of
from symbound.model.recognition.constraints import Knowledge, affine
from symbound.model.recognition.factors import recognise
from symbound.model.separation import separated
from symbound.model.sets.interval import Interval
from symbound.model.sets.parameter_set import ParameterSet, Shape
from symbound.model.sets.region import Region
from symbound.model.setting import Setting
from symbound.numerics import intervals as iv
from symbound.numerics.facts import Facts
from symbound.numerics.interval_evaluation import array_bounds
from symbound.numerics.intervals import Bounds, Floats
from symbound.numerics.landscape import Landscape
from symbound.numerics.polyhedra import inner, unit_vector
from symbound.suprema.finite_box import finite_box
from symbound.suprema.scores import Point


def landscape_of(
    formula: sp.Expr, sets: Sequence[Shape], setting: Setting, linear: bool = True
) -> tuple[Landscape, Callable[[Floats, Floats], Point]]:
    """Return the landscape, and a function from a point of it and the signs to the values of all parameters.

    With `linear`, a set whose parameters enter linearly is not searched: its support function is used.
    """
    facts = setting.facts
    if any(each.is_finite for each in sets):
        raise UnsupportedError("A finite set has no interior to search. Take its elements one at a time.")
    closed_form = _linear_sets(formula, sets) if linear else []
    weights = [symbol for each in closed_form for symbol in each.symbols]
    searched = [each for each in sets if each not in closed_form]
    box = {symbol: span for each in searched for symbol, span in _box(each, facts).items()}
    solved, constraints = _without_equations(
        box, [c for each in searched if not isinstance(each, Interval) for c in each.conditions(facts)]
    )
    box = {symbol: span for symbol, span in box.items() if symbol not in solved}
    terms = separated(substitute(formula, solved), frozenset(weights))
    finite = finite_box(box, sp.Tuple(*terms.values(), *constraints), setting)
    twins = finite.twins(terms.values())
    terms = {weight: finite.rewritten(term) for weight, term in terms.items()}
    spans = list(finite.spans.values()) or [Interval((sp.Dummy(real=True),), sp.S.Zero, sp.S.One, True, True)]
    variables = tuple(span.symbols[0] for span in spans)
    outer, inside = _float_boxes(spans)
    places = np.cumsum([0, *(len(each.symbols) for each in closed_form)])

    def support(v: Bounds) -> Bounds:
        parts = (each.enclose_support(v[..., a:b]) for each, a, b in zip(closed_form, places, places[1:]))
        return sum(parts, iv.exactly(0.0))

    # Rounding an input that lies on a jump would leave a doubt that no halving removes.
    data = inputs_of(setting, formula) | {
        jump: column_bounds(setting, jump)
        for jump in sp.Tuple(*terms.values()).atoms(sp.Piecewise, sp.floor)
        if jump.has(sp.Indexed) and not jump.has(*variables)
    }
    landscape = Landscape(
        variables,
        outer,
        inside,
        tuple(map(finite.rewritten, (*constraints, *finite.constraints))),
        tuple(terms.get(symbol, sp.S.Zero) for symbol in (sp.S.One, *weights)),
        support if closed_form else None,
        {x: value[None, :] for x, value in data.items()},
        setting.count or 0,
        finite.is_open,
        twins,
        any(span.rays for span in box.values()),
    )

    def complete(found: Floats, signs: Floats) -> Point:
        at = {symbol: sp.Rational(float(value)) for symbol, value in zip(variables, found)}
        at |= {t: substitute(value, at) for t, value in finite.divisors.items()}
        point: Point = {symbol: substitute(finite.parameters.get(symbol, symbol), at) for symbol in box}
        point |= {symbol: value.xreplace(point) for symbol, value in solved.items()}
        here = landscape.near(found[None, :])
        sums = [sp.Rational(float((here(term) * signs).sum())) for term in landscape.terms[1:]]
        for each, a, b in zip(closed_form, places, places[1:]):
            point |= dict(zip(each.symbols, each.maximiser(tuple(sums[a:b]), facts).point or ()))
        return point

    return landscape, complete


def _float_boxes(spans: Sequence[Interval]) -> tuple[Bounds, Bounds]:
    """Return a box of floats that contains the given box, and another that lies within it."""
    lows, highs = array_bounds([span.low for span in spans]), array_bounds([span.high for span in spans])
    inside = Bounds(
        np.where([span.low_closed for span in spans], lows.high, np.nextafter(lows.high, np.inf)),
        np.where([span.high_closed for span in spans], highs.low, np.nextafter(highs.low, -np.inf)),
    )
    return Bounds(lows.low, highs.high), inside


def _linear_sets(formula: sp.Expr, sets: Sequence[Shape]) -> list[ParameterSet]:
    chosen: list[ParameterSet] = []
    for each in sets:
        if isinstance(each, ParameterSet) and each.is_closed and not each.rays:
            symbols = frozenset(symbol for other in (*chosen, each) for symbol in other.symbols)
            if affine(formula, symbols) is not None:
                chosen.append(each)
    return chosen


def _box(shape: Shape, facts: Facts) -> dict[sp.Symbol, Interval]:
    """Return an interval for each parameter. For a region, only constraints with a closed form are used."""
    covers = [shape] if isinstance(shape, ParameterSet) else _covers(shape, facts)
    box = {}
    for symbol in shape.symbols:
        ends: dict[int, list[sp.Expr]] = {1: [], -1: []}
        for cover, side in ((cover, side) for cover in covers if symbol in cover.symbols for side in ends):
            direction = unit_vector(cover.symbols.index(symbol), len(cover.symbols), sp.Integer(side))
            if not any(facts.sign(inner(ray, direction)) > 0 for ray in cover.rays):
                ends[side].append(-cover.support(direction, facts))
        low = facts.maximum(ends[-1]) if ends[-1] else -sp.oo
        high = -facts.maximum(ends[1]) if ends[1] else sp.oo
        own = Interval((symbol,), low, high, bool(ends[-1]), bool(ends[1]))
        box[symbol] = shape if isinstance(shape, Interval) else own
    return box


def _covers(region: Region, facts: Facts) -> list[ParameterSet]:
    """Return sets with a closed form that contain the region, each from some of its constraints."""
    flat = [c for c in region.constraints if c.is_Relational and affine(c.lhs - c.rhs, region.symbols)]
    single = [c for c in region.constraints if len(c.free_symbols.intersection(region.symbols)) == 1]
    covers = []
    for part in (flat, single, *([c] for c in region.constraints if c not in flat)):
        with suppress(UnsupportedError):
            covers += [
                each
                for each in recognise(region.symbols, part, Knowledge(facts))
                if isinstance(each, ParameterSet)
            ]
    return covers


def _without_equations(
    box: dict[sp.Symbol, Interval], constraints: list[sp.Basic]
) -> tuple[dict[sp.Symbol, sp.Expr], list[sp.Basic]]:
    """Solve each linear equation for a parameter, since floats never meet an equation exactly.

    So is an equation such as a·b = 1 if b is unbounded. Return the solved parameters and the constraints that
    remain.
    """
    solved = {symbol: span.low for symbol, span in box.items() if span.low == span.high}
    kept = []
    for equation in (constraint for constraint in constraints if constraint.is_Equality):
        if found := _solution(substitute(equation.lhs - equation.rhs, solved), box):
            symbol, value, divisor = found
            solved = {
                other: sp.expand(known.xreplace({symbol: value})) for other, known in solved.items()
            } | {symbol: value}
            constraints = [*constraints, compare(divisor, "!=", sp.S.Zero)]
    for constraint in constraints:
        if constraint.is_Relational:
            excess = substitute(constraint.lhs - constraint.rhs, solved)
            constraint = compare(
                _simple_zeros(excess, bool(solved)) if constraint.is_Equality else excess,
                constraint.rel_op.replace("==", "="),
                sp.S.Zero,
            )
        if constraint is not sp.true:
            kept.append(substitute(constraint, solved))
    return solved, kept


def _solution(excess: sp.Expr, box: dict[sp.Symbol, Interval]) -> tuple[sp.Symbol, sp.Expr, sp.Expr] | None:
    """Solve excess = 0 for a parameter. Return it, its value, and a divisor that is not 0 at any solution."""
    if (form := affine(excess, box)) and form[0]:
        symbol = next(symbol for symbol in box if symbol in form[0])
        return symbol, sp.expand(symbol - excess / form[0][symbol]), sp.S.One
    for symbol in (symbol for symbol in reversed(box) if box[symbol].rays):
        if (form := affine(excess, {symbol})) and form[0]:
            divisor, rest = form[0][symbol], form[1]
            if any(part.is_number and part.is_nonzero for part in (divisor, rest)):
                return symbol, -rest / divisor, sp.S.One if divisor.is_number else divisor
    return None


def _simple_zeros(excess: sp.Expr, may_cancel: bool) -> sp.Expr:
    """Return a formula with the same zeros, without a power that would hide its change of sign."""
    if may_cancel and sp.cancel(excess) == 0:
        return sp.S.Zero
    while isinstance(excess, sp.Abs) or (excess.is_Pow and excess.exp.is_positive):
        excess = excess.args[0]
    return excess
