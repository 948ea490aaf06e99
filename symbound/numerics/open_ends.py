"""Interval arithmetic up to an end of a range at which a formula has no value, as 1/s has none at 0.

There an interval has an infinite end, and the slightest rounding past 0 would make it the whole line.
"""

from collections.abc import Mapping
from functools import reduce
from typing import Any

import numpy as np
import sympy as sp

from symbound.numerics import intervals as iv
from symbound.numerics.fold import Tree
from symbound.numerics.functions import Primitive
from symbound.numerics.interval_evaluation import Evaluation
from symbound.numerics.intervals import Bounds, Floats


class SignedEvaluation(Evaluation):
    """An interval evaluator whose rounding never crosses 0, so that 0 times any value stays 0.

    `twins` gives another way to write some formulas. Both ways are evaluated, and the bounds intersected.
    """

    def __init__(
        self,
        values: Mapping[sp.Expr, Bounds],
        constants: dict[sp.Expr, Bounds],
        twins: Mapping[sp.Expr, sp.Expr],
    ) -> None:
        super().__init__(values, constants)
        self._twins = twins

    def fold(self, tree: Tree) -> Bounds:
        value = self.known[tree] = super().fold(tree)  # known at once, since its twin asks for it
        if tree not in self._twins:
            return value
        other = self(self._twins[tree])
        return iv.clipped(value, other.low, other.high)

    def add(self, terms: list[Bounds]) -> Bounds:
        # A sum of two floats has the sign of the true sum.
        return reduce(lambda a, b: _signed(a + b, a.low + b.low >= 0, a.high + b.high <= 0), terms)

    def multiply(self, factors: list[Bounds]) -> Bounds:
        return reduce(_product, sorted(factors, key=lambda each: np.size(each.low)))

    def power(self, base: Tree, exponent: Tree) -> Bounds:
        x = self(base)
        if not exponent.is_Rational:
            return iv.where((x.low == 1) & (x.high == 1), x, super().power(base, exponent))
        if exponent < 0:
            return _signed(iv.reciprocal(y := self.power(base, -exponent)), y.low >= 0, y.high <= 0)
        is_odd = bool(exponent.is_odd)
        is_below = (x.high <= 0) & (is_odd | (x.low >= 0))
        return _signed(super().power(base, exponent), (x.low >= 0) | (not is_odd), is_below)


def _signed(x: Bounds, is_above: Any, is_below: Any) -> Bounds:
    """Cut the interval at 0 where the value is known to be at least 0, or at most 0."""
    return Bounds(
        np.where(is_above & (x.low < 0), 0.0, x.low), np.where(is_below & (x.high > 0), 0.0, x.high)
    )


def _product(a: Bounds, b: Bounds) -> Bounds:
    a_above, a_below, b_above, b_below = a.low >= 0, a.high <= 0, b.low >= 0, b.high <= 0
    is_zero = a_above & a_below | b_above & b_below
    return _signed(
        a * b,
        is_zero | a_above & b_above | a_below & b_below,
        is_zero | a_above & b_below | a_below & b_above,
    )


class Room(sp.Function):  # type: ignore[misc]
    """1 - u² on [-1, 1]. As one operation it loses no digits near the ends, and is never negative."""

    facts = Primitive(
        "room", None, in_floats=lambda u: (1 - u) * (1 + u), values=(0, 1), direction=-1, is_even=True
    )

    @classmethod
    def eval(cls, u: sp.Expr) -> sp.Expr | None:
        return 1 - u**2 if u.is_number else None

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return -2 * self.args[0]


def _entropy(t: Floats) -> Floats:
    return np.asarray(-t * np.log(np.where(t > 0, t, 1.0)))


def _entropy_bounds(x: Bounds) -> Bounds:
    first, last = _entropy(x.low), _entropy(x.high)
    has_peak = (x.low < 0.3678795) & (x.high > 0.3678794)  # at 1/e
    high = np.where(has_peak, np.exp(-1), np.maximum(first, last))
    return iv.outward(np.minimum(first, last), high, 2 * iv.LIBRARY_ULPS)


class Entropy(sp.Function):  # type: ignore[misc]
    """-t·log t for t ≥ 0. As one operation it stays bounded near 0."""

    facts = Primitive("entropy", None, in_floats=_entropy, on_intervals=_entropy_bounds)

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return -sp.log(self.args[0]) - 1
