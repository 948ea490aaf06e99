"""Intervals whose ends are exact Arb numbers, so that nothing overflows. An end may be infinite.

Arb's own balls are far too wide on wide intervals, so Arb is used only at the ends.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import sympy as sp
from flint import arb

from symbound.numerics.balls import ball

BITS = 256
INFINITY = arb.pos_inf()
_INCREASING = {sp.atan: "atan", sp.tanh: "tanh", sp.sinh: "sinh", sp.floor: "floor", sp.ceiling: "ceil"}


class NoBoundError(ArithmeticError):
    """The formula may be undefined somewhere in the interval, or holds a function that is not known here."""


@dataclass(frozen=True)
class Span:
    low: arb
    high: arb

    @classmethod
    def between(cls, low: arb | int, high: arb | int) -> "Span":
        """Rounded outward. An end of which nothing is known becomes infinite."""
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
        low = max(arb(0), self.low.exp().lower()) if self.low.exp().is_finite() else arb(0)
        return Span.between(low, self.high.exp())

    def log(self) -> "Span":
        """Of its positive members."""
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

    def through(self, function: type) -> "Span":
        if function in (sp.sin, sp.cos):
            wave = getattr(self.low.union(self.high), function.__name__)()
            return Span.between(wave, wave).extreme(Span.of(-1), max).extreme(Span.of(1), min)
        if function is sp.cosh:
            return (abs(self).exp() + (-abs(self)).exp()) * Span.of(sp.S.Half)
        if function not in _INCREASING:
            raise NoBoundError
        image = Span.between(*(getattr(end, _INCREASING[function])() for end in (self.low, self.high)))
        is_bounded = function in (sp.atan, sp.tanh)
        return image.extreme(Span.of(-2), max).extreme(Span.of(2), min) if is_bounded else image


def _times(a: arb, b: arb) -> tuple[arb, arb]:
    if a == 0 or b == 0:
        return arb(0), arb(0)
    if a.is_finite() and b.is_finite():
        return (a * b).lower(), (a * b).upper()
    return (INFINITY, INFINITY) if (a > 0) == (b > 0) else (-INFINITY, -INFINITY)


@dataclass(frozen=True)
class Image:
    """The values and slopes of formulas while one variable ranges over an interval."""

    variable: sp.Symbol
    over: Span

    def values(self, formula: sp.Expr) -> Span:
        if formula == self.variable:
            return self.over
        if not formula.has(self.variable):
            return Span.of(formula)
        if formula.is_Pow and formula.exp.is_Rational:
            return self.values(formula.base).power(formula.exp)
        if formula.is_Pow:
            return self.values(as_exponential(formula))
        if not all(isinstance(part, sp.Expr) for part in formula.args):
            raise NoBoundError
        parts = list(map(self.values, formula.args))
        if formula.is_Add or formula.is_Mul:
            return reduce(Span.__add__ if formula.is_Add else Span.__mul__, parts)
        if isinstance(formula, sp.Max | sp.Min):
            return reduce(lambda a, b: a.extreme(b, max if isinstance(formula, sp.Max) else min), parts)
        if isinstance(formula, sp.log) and parts[0].sign == 1:
            return parts[0].log()
        if isinstance(formula, sp.exp | sp.Abs):
            return parts[0].exp() if isinstance(formula, sp.exp) else abs(parts[0])
        return parts[0].through(formula.func)

    def slopes(self, formula: sp.Expr) -> Span:
        """Of a formula that `values` has shown to be defined. A jump raises, and a kink has both slopes."""
        if formula == self.variable or not formula.has(self.variable):
            return Span.of(int(formula == self.variable))
        if formula.is_Pow and not formula.exp.is_Rational:
            return self.slopes(as_exponential(formula))
        parts = list(map(self.slopes, formula.args))
        if formula.is_Add:
            return reduce(Span.__add__, parts)
        if formula.is_Mul:
            values = list(map(self.values, formula.args))
            products = (reduce(Span.__mul__, values[:i] + values[i + 1 :], s) for i, s in enumerate(parts))
            return reduce(Span.__add__, products)
        if isinstance(formula, sp.Max | sp.Min):
            whole, values = self.values(formula), list(map(self.values, formula.args))
            active = (s for s, v in zip(parts, values) if v.high >= whole.low and v.low <= whole.high)
            return reduce(Span.hull, active)
        return self._outer_slopes(formula) * parts[0]

    def _outer_slopes(self, formula: sp.Expr) -> Span:
        inside, t = self.values(formula.args[0]), sp.Dummy(real=True)
        if formula.is_Pow:
            return Span.of(formula.exp) * inside.power(formula.exp - 1)
        if isinstance(formula, sp.Abs):
            return Span.of(inside.sign) if inside.sign else Span.between(-1, 1)
        if isinstance(formula, sp.floor | sp.ceiling):
            raise NoBoundError
        return Image(t, inside).values(formula.func(t).diff(t))


def as_exponential(power: sp.Expr) -> sp.Expr:
    return sp.exp(sp.Mul(power.exp, sp.log(power.base, evaluate=False), evaluate=False), evaluate=False)
