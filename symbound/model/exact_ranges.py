"""The exact range of an expression over a box, and a point at which it takes a given value.

Interval arithmetic is exact when each parameter occurs once. For a polynomial in one parameter, the critical
points are used. The caller has checked that the expression is defined on the box.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce

import sympy as sp

from symbound import mentions
from symbound.errors import UndecidedError, UnsupportedError, argument
from symbound.language.numbers import substitute
from symbound.model.recognition.constraints import connected_groups
from symbound.model.sets.interval import Interval
from symbound.numerics.facts import Facts
from symbound.numerics.functions import primitive_of
from symbound.numerics.polynomials import real_roots

Point = dict[sp.Symbol, sp.Expr]
_End = tuple[sp.Expr, bool]  # a value, and whether it is taken


@dataclass(frozen=True)
class Image:
    """An expression's range. `reach` finds a point at which a given value is taken, or returns None."""

    range: Interval
    reach: Callable[[sp.Expr], Point | None]


def image(expression: sp.Expr, box: Mapping[sp.Symbol, Interval], facts: Facts) -> Image:
    """Return the exact range of an expression over a box, or raise UnsupportedError."""
    moving = [symbol for symbol in box if expression.has(symbol)]
    if not moving:
        return Image(_hull([(expression, True)], facts), lambda _: {})
    if expression.is_Symbol:
        return Image(box[expression], lambda value: {expression: value})
    if expression.is_Add or expression.is_Mul:
        groups = connected_groups(moving, (part.free_symbols for part in expression.args))
        parts = [expression.func(*(part for part in expression.args if part.has(*group))) for group in groups]
        constant = expression.func(*(part for part in expression.args if not part.has(*moving)))
        if constant != expression.identity:
            parts.append(constant)
        if len(parts) > 1:
            combine = _sum if expression.is_Add else _product
            return reduce(lambda a, b: combine(a, b, facts), (image(part, box, facts) for part in parts))
        turns = (
            real_roots(expression.diff(moving[0]), moving[0]) if expression.is_polynomial(*moving) else None
        )
        if turns is not None and len(moving) == 1:
            return _through(expression, moving[0], image(moving[0], box, facts), turns, facts)
        for size in expression.atoms(sp.Abs):  # sympy writes |w|^3 as w^2·|w|
            t = sp.Dummy(real=True)
            outer = expression.xreplace({size: t}).subs(size.args[0] ** 2, t**2)
            if (turns := real_roots(outer.diff(t), t)) is not None and not outer.has(*moving):
                return _through(outer, t, image(size, box, facts), turns, facts)
    inner = [part for part in expression.args if part.has(*moving)]
    if len(inner) == 1 and (
        expression.is_Pow or isinstance(expression, sp.Max | sp.Min) or _has_exact_image(expression)
    ):
        t, inside = sp.Dummy(real=True), image(inner[0], box, facts)
        outer = expression.func(
            *(t if part is inner[0] else part for part in expression.args), evaluate=False
        )
        return _through(outer, t, inside, _turning_points(outer, t, inside.range), facts)
    raise UnsupportedError(f"The range of {expression} has no closed form here.")


def _has_exact_image(call: sp.Expr) -> bool:
    """Whether the called function is continuous on an interval, with known turning points and inverse."""
    function = primitive_of(call)
    return bool(function and (function.inverse or (function.is_periodic and function.is_total)))


def _ends(interval: Interval) -> list[_End]:
    return [(interval.low, interval.low_closed), (interval.high, interval.high_closed)]


def _contains(interval: Interval, value: sp.Expr, facts: Facts) -> bool:
    inside = interval.contains(value, facts)
    if inside is None:
        raise UndecidedError(
            f"The answer depends on whether {value} lies in {interval.span()}.",
            remedy=("State the signs of the constants, as in ", argument("constants", '"a < 0; b > 0"'), "."),
        )
    return inside


def _hull(candidates: list[_End], facts: Facts) -> Interval:
    ends = []
    for side in (-1, 1):
        finite = [(side * value, taken) for value, taken in candidates if not value.is_infinite]
        if any(value is side * sp.oo for value, _ in candidates):
            ends.append((side * sp.oo, False))
            continue
        best = facts.maximum([value for value, _ in finite])
        if len(facts.contenders([value for value, _ in finite])) > 1:
            raise UndecidedError(
                f"The answer depends on which is largest in {best}.", remedy=mentions.STATE_THAT
            )
        ends.append((side * best, any(taken and facts.zero(value - best) for value, taken in finite)))
    return Interval((sp.Dummy(),), ends[0][0], ends[1][0], ends[0][1], ends[1][1])


def _reach_both(
    a: Image, b: Image, value: sp.Expr, rest: Callable[[sp.Expr], sp.Expr | None], facts: Facts
) -> Point | None:
    """Find a point at which a sum or a product of two operands takes the value, or return None.

    One operand is tried at its ends, an inner value and 0. `rest` gives the value that the other must take.
    """
    for first, second in ((a, b), (b, a)):
        for taken in (first.range.high, first.range.low, first.range.inside, sp.S.Zero):
            if taken.is_infinite or not first.range.contains(taken, facts):
                continue
            needed = second.range.inside if value == 0 and taken == 0 and rest(taken) is None else rest(taken)
            if needed is not None and second.range.contains(needed, facts):
                points = first.reach(taken), second.reach(needed)
                if points[0] is not None and points[1] is not None:
                    return points[0] | points[1]
    return None


def _sum(a: Image, b: Image, facts: Facts) -> Image:
    (low, low_closed), (high, high_closed) = (
        (x + y, p and q) for (x, p), (y, q) in zip(_ends(a.range), _ends(b.range))
    )
    total = Interval((sp.Dummy(),), low, high, low_closed, high_closed)
    return Image(total, lambda value: _reach_both(a, b, value, lambda taken: value - taken, facts))


def _product(a: Image, b: Image, facts: Facts) -> Image:
    def times(x: sp.Expr, y: sp.Expr) -> sp.Expr:
        if not (x.is_infinite or y.is_infinite):
            return x * y
        return {-1: -sp.oo, 0: sp.S.Zero, 1: sp.oo}[facts.sign(x) * facts.sign(y)]

    candidates = [(times(x, y), p and q) for x, p in _ends(a.range) for y, q in _ends(b.range)]
    takes_all_ends = a.range.is_closed_and_bounded and b.range.is_closed_and_bounded
    if not takes_all_ends and any(_contains(part.range, sp.S.Zero, facts) for part in (a, b)):
        candidates.append((sp.S.Zero, True))

    def reach(value: sp.Expr) -> Point | None:
        return _reach_both(a, b, value, lambda taken: value / taken if facts.nonzero(taken) else None, facts)

    return Image(_hull(candidates, facts), reach)


def _turning_points(outer: sp.Expr, t: sp.Symbol, span: Interval) -> list[sp.Expr]:
    function = primitive_of(outer)
    if function and function.is_periodic:
        # Five quarter periods from one end hold a crest and a trough, if the interval does.
        anchor, step = (span.high, -1) if span.low.is_infinite else (span.low, 1)
        start = sp.S.Zero if anchor.is_infinite else sp.floor(2 * anchor / sp.pi)
        if not start.is_Integer:
            raise UndecidedError(
                f"The range of {outer.func} depends on the constants.", remedy="Give them values."
            )
        return [(start + step * k) * sp.pi / 2 for k in range(6)]
    if outer.func in (sp.Max, sp.Min):
        return [outer.func(*(part for part in outer.args if part != t))]
    is_even = (function and function.is_even) or (outer.is_Pow and outer.exp.is_even and outer.exp > 0)
    return [sp.S.Zero] if is_even else []


def _through(outer: sp.Expr, t: sp.Symbol, inner: Image, turns: list[sp.Expr], facts: Facts) -> Image:
    """The image under a continuous function that is monotone between its turning points."""
    span = inner.range
    arguments = [end for end, taken in reversed(_ends(span)) if taken]
    arguments += [turn for turn in turns if _contains(span, turn, facts)]
    arguments = arguments or [span.inside]
    known = [(argument, sp.expand(substitute(outer, {t: argument}))) for argument in arguments]
    limits = [_limit(outer, t, end, span, facts) for end, taken in _ends(span) if not taken]
    candidates = [(value, True) for _, value in known] + [
        (value, False) for value in limits if value is not None
    ]

    def reach(value: sp.Expr) -> Point | None:
        found = [argument for argument, taken in known if facts.zero(taken - value)]
        for guess in () if found else inverses(outer, t, value):
            if (
                guess.is_real
                and span.contains(guess, facts)
                and facts.zero(substitute(outer, {t: guess}) - value)
            ):
                found.append(guess)
        return next((point for point in map(inner.reach, found) if point is not None), None)

    return Image(_hull(candidates, facts), reach)


def _limit(outer: sp.Expr, t: sp.Symbol, end: sp.Expr, span: Interval, facts: Facts) -> sp.Expr | None:
    if end.is_infinite and outer.func in (sp.sin, sp.cos):
        return None
    if end.is_infinite and (outer.is_Add or outer.is_Mul):
        outer = sp.LT(outer, t)
    value = substitute(outer, {t: end})
    if value is sp.zoo:
        return -sp.oo if outer.func is sp.log else facts.sign(substitute(outer, {t: span.inside})) * sp.oo
    if value not in (sp.oo, -sp.oo) and value.has(sp.oo, -sp.oo, sp.nan, sp.zoo):
        raise UndecidedError(
            "The range of a coefficient depends on the constants.", remedy="Give them values."
        )
    return value


def inverses(outer: sp.Expr, t: sp.Symbol, value: sp.Expr) -> list[sp.Expr]:
    """Return candidates for the t at which `outer` takes the value. The caller must check them."""
    if outer.is_Pow:
        guess = sp.Abs(value) ** (1 / outer.exp) if outer.base == t else sp.log(value, outer.base)
    elif isinstance(outer, sp.Max | sp.Min):
        guess = value
    elif (function := primitive_of(outer)) and function.inverse:
        guess = function.inverse(value)
    else:
        return []
    return [guess, -guess]
