"""The zeros of a continuous function of one parameter, where they have closed forms."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import Any

import sympy as sp

from symbound import limits
from symbound.errors import TooLargeError, UnsupportedError, Words
from symbound.language.numbers import substitute
from symbound.model.case_splits import at_most
from symbound.model.exact_ranges import image, inverses
from symbound.model.sets.interval import Interval
from symbound.numerics.expansion import multiply_out
from symbound.numerics.facts import Facts
from symbound.numerics.functions import primitive_of
from symbound.numerics.nesting import depth
from symbound.numerics.polynomials import real_roots


class NoClosedFormError(UnsupportedError):
    def __init__(self, *cause: Words, **details: Any) -> None:
        super().__init__(
            cause or "The formula changes its form at a place that has no known closed form.", **details
        )


def zeros_inside(formulas: Iterable[sp.Expr], span: Interval, facts: Facts) -> list[sp.Expr]:
    """The zeros of any of the formulas that lie strictly between the interval's ends, from left to right."""
    inside: list[sp.Expr] = []
    for zero in dict.fromkeys(
        multiply_out(zero) for formula in formulas for zero in zeros(formula, span, facts)
    ):
        if not at_most(zero, span.low, facts) and not at_most(span.high, zero, facts):
            place = bisect_left(inside, True, key=lambda other: at_most(zero, other, facts))
            if place == len(inside) or not facts.zero(inside[place] - zero):
                inside.insert(place, zero)
    return inside


def _is_continuous(call: sp.Expr) -> bool:
    """Whether the called function is known to be continuous on the whole line, or is the logarithm.

    `zeros` checks for the logarithm's pole itself.
    """
    function = primitive_of(call)
    return call.func is sp.log or bool(
        function and function.is_total and (function.inverse or function.is_periodic)
    )


def zeros(expression: sp.Expr, span: Interval, facts: Facts) -> list[sp.Expr]:
    """List all zeros in the interval, and perhaps some outside it.

    Raise NoClosedFormError if the expression may be discontinuous there, or cannot be solved.
    """
    (t,) = span.symbols
    if any(
        call.has(t) and not _is_continuous(call) for call in expression.atoms(sp.Function, sp.Max, sp.Min)
    ):
        raise NoClosedFormError
    # Other constraints may cut a pole out of the interval, and the sign can change there without a zero.
    for call in expression.atoms(sp.Pow, sp.log):
        base, exponent = call.args if call.is_Pow else (call.args[0], sp.S.NegativeOne)
        if base.has(t) and not (exponent.is_Integer and exponent > 0) and not base.is_positive:
            if exponent.is_positive and base.is_nonnegative:
                continue
            within = Interval(span.symbols, span.low, span.high) if exponent.is_positive else span
            if any(within.contains(zero, facts) is not False for zero in zeros(base, span, facts)):
                raise NoClosedFormError
    return list(dict.fromkeys(_solutions(expression, sp.S.Zero, span, facts)))


def _solutions(expression: sp.Expr, target: sp.Expr, span: Interval, facts: Facts) -> Iterator[sp.Expr]:
    (t,) = span.symbols
    moving = [part for part in expression.args if part.has(t)]
    if expression == t:
        yield target
    elif len(moving) == 1 and (expression.is_Add or expression.is_Mul):
        rest = expression.func(*(part for part in expression.args if part is not moving[0]))
        if expression.is_Mul and not facts.sign(rest):
            raise NoClosedFormError
        yield from _solutions(moving[0], target - rest if expression.is_Add else target / rest, span, facts)
    elif expression.is_Mul and target == 0:
        for factor in moving:
            yield from _solutions(factor, target, span, facts)
    elif len(moving) == 1:
        for argument in _arguments(expression, moving[0], target, span, facts):
            yield from _solutions(moving[0], argument, span, facts)
    elif (roots := real_roots(sp.expand(expression - target), t)) is not None:
        yield from roots
    else:
        raise NoClosedFormError


def _arguments(
    call: sp.Expr, inside: sp.Expr, target: sp.Expr, span: Interval, facts: Facts
) -> Iterator[sp.Expr]:
    """The values of the argument at which a function of one variable takes the target value."""
    # Each inverted sine multiplies the roots, and the time to compare two of them.
    if not target.is_number or depth(target, sp.asin, sp.acos) > 2:
        raise NoClosedFormError
    if call.func in (sp.sin, sp.cos):
        if facts.sign(1 - abs(target)) >= 0:
            first = sp.asin(target) if call.func is sp.sin else sp.acos(target)
            for turn in _turns(inside, span, facts):
                yield from (first + turn, (sp.pi if call.func is sp.sin else 0) - first + turn)
        return
    u = sp.Dummy(real=True)
    outer = call.func(*(u if part is inside else part for part in call.args), evaluate=False)
    if outer.is_Pow and outer.exp == u and outer.base == 1:
        raise NoClosedFormError
    for guess in inverses(outer, u, target):
        if guess.is_real is None:
            raise NoClosedFormError
        value = substitute(outer, {u: guess}) if guess.is_real else sp.nan
        if value.is_real and facts.sign(value - target) == 0:
            yield guess


def _turns(angle: sp.Expr, span: Interval, facts: Facts) -> list[sp.Expr]:
    """List enough multiples of 2π to cover the range of the angle."""
    try:
        reach = image(angle, {span.symbols[0]: span}, facts).range
    except UnsupportedError:
        raise NoClosedFormError from None
    if reach.rays or not (reach.low.is_number and reach.high.is_number):
        raise NoClosedFormError
    first, last = (int((end / (2 * sp.pi)).evalf(30)) for end in (reach.low, reach.high))
    if last - first > limits.PERIODS:
        raise TooLargeError(
            f"The condition goes through more than {limits.PERIODS:,} periods.",
            remedy="Narrow the parameter's range.",
        )
    return [2 * sp.pi * k for k in range(first - 2, last + 3)]
