"""Interval arithmetic for all large n at once: each formula lies in C·n^a·(log n)^b·(log log n)^c·exp(E).

C is an interval, and E is of the same form without an exponential. Every statement holds for each real n from
a given start on, so unlike a limit it says where the asymptotic behaviour has set in.
"""

from dataclasses import dataclass, replace
from functools import cached_property, reduce

import sympy as sp
from flint import ctx

from symbound.numerics.arb_intervals import BITS, INFINITY, NoBoundError, Span, as_exponential
from symbound.numerics.balls import exact_value
from symbound.numerics.fold import Algebra, Tree
from symbound.numerics.functions import Primitive
from symbound.numerics.rounding import short_decimal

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


class Tail(Algebra[Order]):
    """Encloses formulas over all values of `variable` from `start` on.

    It raises `NoBoundError` unless the formula is shown to be defined on the whole tail.
    """

    def __init__(self, variable: sp.Symbol, start: int) -> None:
        super().__init__({variable: Order(Span.of(1), _N)})
        self.start = start

    def fold(self, tree: Tree) -> Order:
        return super().fold(tree) if tree.free_symbols else Order(Span.of(tree))

    def unknown(self, name: str) -> Order:
        raise NoBoundError

    def add(self, terms: list[Order]) -> Order:
        # The largest first, so that each smaller term is measured against it alone.
        return reduce(self._sum, sorted(terms, key=lambda term: term.degrees, reverse=True))

    def multiply(self, factors: list[Order]) -> Order:
        return reduce(self._product, factors)

    def power(self, base: Tree, exponent: Tree) -> Order:
        return (
            self._power(self(base), exponent)
            if exponent.is_Rational
            else self(as_exponential(base, exponent))
        )

    def extreme(self, values: list[Order], side: int) -> Order:
        return reduce(lambda a, b: self._extreme(a, b, side > 0), values)

    def apply(self, function: Primitive, argument: Order) -> Order:
        is_growing = argument.degrees > _FLAT
        if function.apply is sp.log:
            return self._log(argument)
        if function.apply is sp.Abs:
            return replace(argument, factor=abs(argument.factor))
        if function.apply is sp.exp and argument.exponent is None and is_growing:
            return Order(Span.of(1), _FLAT, argument)
        if function.apply in (sp.floor, sp.ceiling) and is_growing:
            return self._sum(argument, Order(Span.between(-1, 1)))
        return Order(self.values(argument).through(function))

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
        order = tail(formula)
        factor = order.factor.high
        if order.exponent or order.degrees >= _FLAT or not 10**-12 < factor < 10**12:
            return None
        short = short_decimal(exact_value(factor), 1, 4)
        largest = tail.values(Order(Span.of(short), order.degrees)).high
        return (short, order.degrees) if largest < Span.of(ceiling).low else None
