"""Interval arithmetic for all large n at once: each formula lies in C·n^a·(log n)^b·(log log n)^c·exp(E).

C is an interval, and E is of the same form without an exponential. Every statement holds for each real n from
a given start on, so unlike a limit it says where the asymptotic behaviour has set in.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import sympy as sp
from flint import ctx

from symbound.numerics.arb_intervals import BITS, INFINITY, NoBoundError, Span, as_exponential
from symbound.numerics.balls import exact_value

FIRST_START = 16  # where log log n exceeds 1
Degrees = tuple[sp.Rational, ...]
_FLAT: Degrees = (sp.S.Zero,) * 3
_N, _LOG, _LOG_LOG = (tuple(sp.Integer(i == j) for j in range(3)) for i in range(3))


@dataclass(frozen=True)
class Order:
    """An enclosure C·n^a·(log n)^b·(log log n)^c·exp(E), with factor C, degrees (a, b, c) and exponent E."""

    factor: Span
    degrees: Degrees = _FLAT
    exponent: "Order | None" = None


@dataclass(frozen=True)
class Tail:
    """Encloses formulas over all values of `variable` from `start` on."""

    variable: sp.Symbol
    start: int

    def order(self, formula: sp.Expr) -> Order:
        """Enclose the formula. Raise `NoBoundError` unless it is shown to be defined on the whole tail."""
        if formula == self.variable:
            return Order(Span.of(1), _N)
        if not formula.has(self.variable):
            return Order(Span.of(formula))
        if formula.is_Pow and formula.exp.is_Rational:
            return self._power(self.order(formula.base), formula.exp)
        if formula.is_Pow:
            return self.order(as_exponential(formula))
        if not all(isinstance(part, sp.Expr) for part in formula.args):
            raise NoBoundError
        parts = list(map(self.order, formula.args))
        if formula.is_Add:
            # The largest first, so that each smaller term is measured against it alone.
            return reduce(self._sum, sorted(parts, key=lambda part: part.degrees, reverse=True))
        if formula.is_Mul:
            return reduce(self._product, parts)
        if isinstance(formula, sp.Max | sp.Min):
            return reduce(lambda a, b: self._extreme(a, b, isinstance(formula, sp.Max)), parts)
        inside = parts[0]
        if isinstance(formula, sp.log):
            return self._log(inside)
        if isinstance(formula, sp.Abs):
            return replace(inside, factor=abs(inside.factor))
        if isinstance(formula, sp.exp) and inside.exponent is None and inside.degrees > _FLAT:
            return Order(Span.of(1), _FLAT, inside)
        if isinstance(formula, sp.exp):
            return Order(self.values(inside).exp())
        if isinstance(formula, sp.floor | sp.ceiling) and inside.degrees > _FLAT:
            return self._sum(inside, Order(Span.between(-1, 1)))
        return Order(self.values(inside).through(formula.func))

    def values(self, order: Order) -> Span:
        """Return an interval that holds all the values of the enclosure on the tail."""
        if order.exponent is None:
            return order.factor * self._monomial(order.degrees)
        return order.factor * self.values(self._log(replace(order, factor=Span.of(1)))).exp()

    @cached_property
    def _scales(self) -> tuple[Span, Span, Span]:
        n = Span.of(self.start)
        return n, n.log(), n.log().log()

    def _monomial(self, degrees: Degrees) -> Span:
        if degrees == _FLAT:
            return Span.of(1)
        at_start = reduce(Span.__mul__, map(Span.power, self._scales, degrees))
        # The derivative of its logarithm in t = log n is a + b/t + c/(t log t). Divide by the first term.
        first = next(i for i, degree in enumerate(degrees) if degree)
        slope, weight = Span.of(degrees[first]), Span.of(1)
        for degree, scale in zip(degrees[first + 1 :], self._scales[first + 1 :]):
            weight *= scale.power(sp.S.NegativeOne).hull(Span.of(0))
            slope += Span.of(degree) * weight
        return Span.between(
            at_start.low if slope.sign == 1 else 0, at_start.high if slope.sign == -1 else INFINITY
        )

    def _sum(self, first: Order, second: Order) -> Order:
        """Add two enclosures, keeping the degrees of whichever one dominates the other."""
        choices = []
        for large, small in ((first, second), (second, first)):
            unit = self._power(replace(large, factor=Span.of(1)), sp.S.NegativeOne)
            rest = self.values(self._product(small, unit))
            size = abs(rest).high / abs(large.factor).high
            choices.append((size.upper() if size.is_finite() else INFINITY, large, rest))
        _, large, rest = min(choices, key=lambda choice: choice[0])
        return replace(large, factor=large.factor + rest)

    def _product(self, first: Order, second: Order) -> Order:
        exponents = [part.exponent for part in (first, second) if part.exponent]
        return Order(
            first.factor * second.factor,
            tuple(a + b for a, b in zip(first.degrees, second.degrees)),
            reduce(self._sum, exponents) if exponents else None,
        )

    def _power(self, base: Order, degree: sp.Rational) -> Order:
        return Order(
            base.factor.power(degree),
            tuple(own * degree for own in base.degrees),
            base.exponent and self._product(base.exponent, Order(Span.of(degree))),
        )

    def _log(self, inside: Order) -> Order:
        if inside.factor.sign != 1:
            raise NoBoundError
        a, b, c = inside.degrees
        parts = [inside.exponent] if inside.exponent else []
        parts += [Order(Span.of(degree), scale) for degree, scale in ((a, _LOG), (b, _LOG_LOG)) if degree]
        if c:  # log log log n lies between 0 and the root of log log n
            parts.append(Order(Span.of(c) * Span.between(0, 1), (sp.S.Zero, sp.S.Zero, sp.S.Half)))
        return reduce(self._sum, [*parts, Order(inside.factor.log())])

    def _extreme(self, first: Order, second: Order, is_max: bool) -> Order:
        lead = self._sum(first, replace(second, factor=-second.factor)).factor.sign
        if lead:
            return first if (lead == 1) == is_max else second
        return Order(self.values(first).extreme(self.values(second), max if is_max else min))


def majorant(
    formula: sp.Expr, ceiling: sp.Expr, variable: sp.Symbol, start: int
) -> tuple[sp.Rational, Degrees] | None:
    """Find a short decimal C and a decreasing monomial m with formula ≤ C·m < ceiling from `start` on.

    Return C and the degrees of m, or None.
    """
    with ctx.workprec(BITS):
        tail = Tail(variable, start)
        order = tail.order(formula)
        factor = order.factor.high
        if order.exponent or order.degrees >= _FLAT or not 10**-12 < factor < 10**12:
            return None
        step = sp.Integer(10) ** (math.floor(math.log10(float(factor))) - 3)
        short = sp.ceiling(exact_value(factor) / step) * step
        largest = tail.values(Order(Span.of(short), order.degrees)).high
        return (short, order.degrees) if largest < Span.of(ceiling).low else None
