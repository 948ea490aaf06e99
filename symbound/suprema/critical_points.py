"""Find a few parameter values that include a maximiser, from kinks, monotonicity and critical points."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, pairwise

import numpy as np
import sympy as sp

from symbound import limits
from symbound.derivation.steps import Lemma
from symbound.errors import UnsupportedError
from symbound.language.numbers import substitute
from symbound.model.exact_ranges import Point
from symbound.model.recognition.constraints import affine
from symbound.model.roots import NoClosedFormError, zeros_inside
from symbound.model.sets.interval import Interval
from symbound.model.setting import Setting
from symbound.numerics.facts import Facts
from symbound.numerics.landscape import signed_sums
from symbound.numerics.nesting import depth
from symbound.numerics.polyhedra import inner
from symbound.suprema.search_space import landscape_of

KINKS = Lemma(
    "kinks",
    "Look at the kinks",
    "A continuous function that is linear between some hyperplanes is largest, on a box, at a point where "
    "as many of them and of the box's sides meet as there are parameters.",
    ("the box is closed and bounded",),
)
CRITICAL_POINTS = Lemma(
    "critical-points",
    "Look at the critical points",
    "A continuous function on a closed interval is largest at an end, at a kink, or where its derivative is "
    "0. If the derivative keeps its sign, it is largest at an end.",
    ("the box is closed and bounded",),
)
_KINKED = (sp.Abs, sp.Max, sp.Min)
_DEEPEST = 6  # smooth functions inside each other, since sympy takes time 2^depth on their values
_MOST_ROOTS = 50  # of one equation
_MOST_PLACES = 128  # on one line, and a few more for each point: kinks inside kinks make 2^depth pieces


def _ties(kink: sp.Expr) -> list[sp.Expr]:
    """Return the formulas that are 0 where an abs, max or min switches branch."""
    return [kink.args[0]] if isinstance(kink, sp.Abs) else [a - b for a, b in combinations(kink.args, 2)]


def kink_vertices(formula: sp.Expr, box: Sequence[Interval], setting: Setting) -> list[Point] | None:
    """List the vertices that a piecewise linear formula's kinks cut out of the box, or return None."""
    symbols = [span.symbols[0] for span in box]
    kinks = [kink for kink in formula.atoms(*_KINKED) if kink.has(*symbols)]
    stand_ins = {kink: sp.Dummy() for kink in kinks}
    ties = [tie for kink in kinks for tie in _ties(kink)]
    if not kinks or affine(formula.xreplace(stand_ins), {*symbols, *stand_ins.values()}) is None:
        return None
    planes_at_most = len(ties) * (setting.count or 0) + 2 * len(box)
    if (
        any(affine(tie, symbols) is None for tie in ties)
        or math.comb(planes_at_most, len(box)) * (setting.count or 0) > limits.KINK_CELLS
    ):
        return None
    walls = [span.symbols[0] - end for span in box for end in (span.low, span.high)]
    planes = [
        form
        for tie in dict.fromkeys([*walls, *(value for tie in ties for value in setting.values(tie))])
        if (form := affine(tie, symbols)) and form[0]
    ]
    if not all(value.is_Rational for weights, level in planes for value in (*weights.values(), level)):
        return None
    vertices = {}
    for chosen in combinations(planes, len(box)):
        matrix = sp.Matrix([[weights.get(symbol, 0) for symbol in symbols] for weights, _ in chosen])
        if matrix.det() != 0:
            vertex = tuple(matrix.LUsolve(sp.Matrix([-level for _, level in chosen])))
            if all(span.contains(value, setting.facts) for span, value in zip(box, vertex)):
                vertices[vertex] = dict(zip(symbols, vertex))
    return [vertices[vertex] for vertex in sorted(vertices)]


def critical_points(
    formula: sp.Expr, box: Sequence[Interval], vectors: Sequence[Sequence[int]], setting: Setting
) -> list[Point] | None:
    """Return points that include a maximiser for each sign vector, or None unless all are found exactly."""
    if formula.has(sp.Piecewise, sp.floor) or depth(formula, sp.exp, sp.tanh, sp.atan, sp.tan) > _DEEPEST:
        return None
    values, found = setting.values(formula), {}
    most = _MOST_PLACES + 8 * len(values)
    try:
        for signs, directions in zip(vectors, _directions(formula, box, vectors, setting)):
            total = inner(list(map(sp.Integer, signs)), values)
            pinned = {
                span.symbols[0]: span.high if side > 0 else span.low
                for span, side in zip(box, directions)
                if side or not total.has(*span.symbols)
            }
            free = [span for span in box if span.symbols[0] not in pinned]
            if len(free) > 1:
                return None
            points = [pinned]
            if free:
                places = list(islice(_on_line(substitute(total, pinned), free[0], setting.facts), most + 1))
                if len(places) > most:
                    return None
                points = [pinned | {free[0].symbols[0]: place} for place in places]
            heights = [substitute(total, point) for point in points]
            for best in setting.facts.contenders(heights):
                found[frozenset(points[best].items())] = points[best]
    except UnsupportedError:
        return None
    return list(found.values())


def _directions(
    formula: sp.Expr, box: Sequence[Interval], vectors: Sequence[Sequence[int]], setting: Setting
) -> list[list[int]]:
    """Return, for each sign vector and parameter, 1 if the sum surely rises, -1 if it falls, and else 0."""
    if formula.free_symbols & set(setting.symbols.values()) or not all(
        span.low.is_number and span.high.is_number and span.low != span.high for span in box
    ):
        return [[0] * len(box)] * len(vectors)
    landscape, _ = landscape_of(formula, box, setting, linear=False)
    low, high = landscape.grid(8)
    pairs = np.indices((len(low), len(vectors))).reshape(2, -1)
    slopes = landscape.slopes(landscape.on(low, high), landscape.terms[0])
    middle, radius = (
        part.reshape(len(low), len(vectors), -1)
        for part in signed_sums(slopes, len(low), np.array(vectors, dtype=float), *pairs)
    )
    directions: list[list[int]] = (
        (middle > radius).all(axis=0).astype(int) - (-middle > radius).all(axis=0)
    ).tolist()
    return directions


def _slope(total: sp.Expr, t: sp.Symbol) -> sp.Expr:
    """Return a function with the same zeros as the derivative.

    Only a single denominator is cleared, since clearing several would cost too much.
    """
    divisors = {power.base for power in total.atoms(sp.Pow) if power.has(t) and power.exp.is_negative}
    if len(divisors) == 1 and total.is_rational_function(t):
        return sp.expand(sp.numer(sp.together(total.diff(t))))
    return sp.expand(total.diff(t))


def _on_line(total: sp.Expr, span: Interval, facts: Facts) -> Iterator[sp.Expr]:
    """Yield the ends, kinks and critical points of a function on an interval."""
    (t,) = span.symbols
    powers = (power for power in total.atoms(sp.Pow) if power.has(t) and not power.exp.is_Integer)
    if not all(facts.positive(power.base) for power in powers):
        raise UnsupportedError("A power may hide a kink or a jump where its base is 0.")
    if any(call.has(t) for call in total.atoms(sp.asin, sp.acos, sp.acosh)):
        raise UnsupportedError("An inverse function has a kink where its argument touches 1 or -1.")
    kink = next(
        (part for part in sp.postorder_traversal(total) if isinstance(part, _KINKED) and part.has(t)), None
    )
    equations = _ties(kink) if kink is not None else [_slope(total, t)]
    inside = zeros_inside([each for each in equations if each.has(t)], span, facts)
    if sp.Tuple(*inside).has(sp.CRootOf) or len(inside) > _MOST_ROOTS:
        raise NoClosedFormError
    if kink is None:
        yield from (span.low, *inside, span.high)
        return
    for low, high in pairwise([span.low, *inside, span.high]):
        sides = (kink.args[0], -kink.args[0]) if isinstance(kink, sp.Abs) else kink.args
        flip = -1 if isinstance(kink, sp.Min) else 1
        winners = facts.contenders([flip * substitute(side, {t: (low + high) / 2}) for side in sides])
        if len(winners) > 1:
            raise UnsupportedError("The larger side depends on the constants.")
        yield from _on_line(
            substitute(total, {kink: sides[winners[0]]}), Interval((t,), low, high, True, True), facts
        )
