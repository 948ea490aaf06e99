"""Intervals whose ends are exact Arb numbers, so that nothing overflows. An end may be infinite.

Arb's own balls are far too wide on wide intervals, so Arb is used only at the ends.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import sympy as sp
from flint import arb

from symbound.numerics.balls import ball
from symbound.numerics.fold import Algebra, Tree
from symbound.numerics.functions import ARGUMENT, Primitive, primitive_of

BITS = 256
INFINITY = arb.pos_inf()
_EXP = primitive_of(sp.exp(ARGUMENT))


class NoBoundError(ArithmeticError):
    """The formula may be undefined somewhere in the interval, or holds a function that is not known here."""


@dataclass(frozen=True)
class Span:
    """A closed interval with exact Arb ends."""

    low: arb
    high: arb

    @classmethod
    def between(cls, low: arb | int, high: arb | int) -> "Span":
        """Build an interval, rounding outward. An end that is not a finite ball becomes infinite."""
        low, high = arb(low), arb(high)
        return cls(
            low.lower() if low.is_finite() else -INFINITY, high.upper() if high.is_finite() else INFINITY
        )

    @classmethod
    def of(cls, constant: sp.Expr | int) -> "Span":
        value = arb(constant) if isinstance(constant, int) else ball(constant)
        if not value.is_finite():
            raise NoBoundError
        return cls.between(value, value)

    @property
    def sign(self) -> int:
        """The sign that all its members share, or else 0."""
        return 1 if self.low > 0 else -1 if self.high < 0 else 0

    def __add__(self, other: "Span") -> "Span":
        return Span.between(self.low + other.low, self.high + other.high)

    def __neg__(self) -> "Span":
        return Span.between(-self.high, -self.low)

    def __mul__(self, other: "Span") -> "Span":
        corners = [_times(a, b) for a in (self.low, self.high) for b in (other.low, other.high)]
        return Span(min(low for low, _ in corners), max(high for _, high in corners))

    def __abs__(self) -> "Span":
        return self if self.low >= 0 else Span(max(arb(0), (-self).low), max((-self).high, self.high))

    def hull(self, other: "Span") -> "Span":
        return Span(min(self.low, other.low), max(self.high, other.high))

    def extreme(self, other: "Span", pick: Callable[[arb, arb], arb]) -> "Span":
        return Span(pick(self.low, other.low), pick(self.high, other.high))

    def exp(self) -> "Span":
        return self.through(_EXP)

    def log(self) -> "Span":
        """Enclose the logarithms of the interval's positive members."""
        return Span.between(self.low.log(), self.high.log())

    def power(self, exponent: sp.Rational) -> "Span":
        if (exponent < 0 and not self.sign) or (exponent.q > 1 and self.low < 0):
            raise NoBoundError
        if exponent == 0:
            return Span.of(1)
        if self.low < 0:
            if exponent.p % 2 == 0:
                return abs(self).power(exponent)
            below = -Span(max(arb(0), (-self).low), (-self).high).power(exponent)
            return below.hull(Span(arb(0), self.high).power(exponent)) if self.high > 0 else below
        small, large = (self.low, self.high) if exponent > 0 else (self.high, self.low)
        degree = exponent.p if exponent.q == 1 else ball(exponent)
        low = (small**degree).lower() if small.is_finite() and small > 0 else arb(0)
        high = INFINITY if not large.is_finite() else large**degree if large > 0 else arb(0)
        return Span.between(low if low > 0 else 0, high)

    def through(self, function: Primitive | None) -> "Span":
        """The image under a function, which must be defined on all of the interval."""
        if function is None or function.divisor:
            raise NoBoundError
        low, high = map(_end, function.domain)
        if (self.low <= low and low.is_finite()) or (self.high >= high and high.is_finite()):
            raise NoBoundError
        if function.is_periodic:
            ends = [function.on_ball(self.low.union(self.high))] * 2
        elif function.direction:
            inside = abs(self) if function.is_even else self
            ends = [function.on_ball(end) for end in (inside.low, inside.high)[:: function.direction]]
        else:
            raise NoBoundError
        image, values = Span.between(*ends), Span.between(*map(_end, function.values))
        return Span(max(image.low, values.low), min(image.high, values.high))


def _end(end: sp.Expr | int) -> arb:
    return INFINITY if end is sp.oo else -INFINITY if end is -sp.oo else ball(sp.S.One * end)


def _times(a: arb, b: arb) -> tuple[arb, arb]:
    if a == 0 or b == 0:
        return arb(0), arb(0)
    if a.is_finite() and b.is_finite():
        return (a * b).lower(), (a * b).upper()
    return (INFINITY, INFINITY) if (a > 0) == (b > 0) else (-INFINITY, -INFINITY)


class Values(Algebra[Span]):
    """Encloses the values of formulas while one variable ranges over an interval."""

    def __init__(self, variable: sp.Symbol, over: Span) -> None:
        super().__init__({variable: over})

    def fold(self, tree: Tree) -> Span:
        return super().fold(tree) if tree.free_symbols else Span.of(tree)

    def unknown(self, name: str) -> Span:
        raise NoBoundError

    def add(self, terms: list[Span]) -> Span:
        return reduce(Span.__add__, terms)

    def multiply(self, factors: list[Span]) -> Span:
        return reduce(Span.__mul__, factors)

    def power(self, base: Tree, exponent: Tree) -> Span:
        return self(base).power(exponent) if exponent.is_Rational else self(as_exponential(base, exponent))

    def extreme(self, values: list[Span], side: int) -> Span:
        return reduce(lambda a, b: a.extreme(b, max if side > 0 else min), values)

    def apply(self, function: Primitive, argument: Span) -> Span:
        return argument.through(function)


class Slopes(Algebra[tuple[Span, Span]]):
    """Encloses the values and slopes of formulas. A jump raises NoBoundError; a kink has both slopes."""

    def __init__(self, variable: sp.Symbol, over: Span) -> None:
        super().__init__({variable: (over, Span.of(1))})

    def fold(self, tree: Tree) -> tuple[Span, Span]:
        return super().fold(tree) if tree.free_symbols else (Span.of(tree), Span.of(0))

    def unknown(self, name: str) -> tuple[Span, Span]:
        raise NoBoundError

    def add(self, terms: list[tuple[Span, Span]]) -> tuple[Span, Span]:
        return reduce(lambda a, b: (a[0] + b[0], a[1] + b[1]), terms)

    def multiply(self, factors: list[tuple[Span, Span]]) -> tuple[Span, Span]:
        return reduce(lambda a, b: (a[0] * b[0], a[1] * b[0] + a[0] * b[1]), factors)

    def power(self, base: Tree, exponent: Tree) -> tuple[Span, Span]:
        if not exponent.is_Rational:
            return self(as_exponential(base, exponent))
        value, slope = self(base)
        return value.power(exponent), Span.of(exponent) * value.power(exponent - 1) * slope

    def extreme(self, values: list[tuple[Span, Span]], side: int) -> tuple[Span, Span]:
        whole = reduce(lambda a, b: a.extreme(b, max if side > 0 else min), (value for value, _ in values))
        active = (slope for value, slope in values if value.high >= whole.low and value.low <= whole.high)
        return whole, reduce(Span.hull, active)

    def apply(self, function: Primitive, argument: tuple[Span, Span]) -> tuple[Span, Span]:
        if function.has_steps:
            raise NoBoundError
        value, slope = argument
        return value.through(function), Values(ARGUMENT, value)(
            function.apply(ARGUMENT).diff(ARGUMENT)
        ) * slope


def as_exponential(base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
    return sp.exp(sp.Mul(exponent, sp.log(base, evaluate=False), evaluate=False), evaluate=False)
