"""Evaluate rational formulas on whole columns of rationals with FLINT, which is much faster than sympy."""

import operator
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

import sympy as sp

from symbound.errors import UnsupportedError
from symbound.numerics.fold import Algebra, Tree
from symbound.numerics.functions import Primitive
from symbound.numerics.rationals import from_flint, to_flint

_MOST_BITS = 2**16  # the size limit for a power


def rational_values(
    formula: sp.Basic, columns: Mapping[sp.Expr, Sequence[sp.Expr]], size: int
) -> list[sp.Rational] | None:
    """Return the formula's value on each row, or None if any is irrational, symbolic, undefined or huge."""
    if not all(value.is_Rational for column in columns.values() for value in column):
        return None
    known = {variable: list(map(to_flint, column)) for variable, column in columns.items()}
    try:
        values = _Columns(known, size)(formula)
    except (UnsupportedError, ZeroDivisionError):
        return None
    return list(map(from_flint, values))


class _Columns(Algebra[list[Any]]):
    def __init__(self, known: Mapping[sp.Expr, list[Any]], size: int) -> None:
        super().__init__(known)
        self.size = size

    def leaf(self, tree: Tree) -> list[Any]:
        return [to_flint(tree)] * self.size if tree.is_Rational else super().leaf(tree)

    def add(self, terms: list[list[Any]]) -> list[Any]:
        return reduce(lambda left, right: list(map(operator.add, left, right)), terms)

    def multiply(self, factors: list[list[Any]]) -> list[Any]:
        return reduce(lambda left, right: list(map(operator.mul, left, right)), factors)

    def power(self, base: Tree, exponent: Tree) -> list[Any]:
        if (
            not exponent.is_Integer
            or max(each.height_bits() for each in self(base)) * abs(exponent) > _MOST_BITS
        ):
            return self.unknown("this power")
        return [each**exponent.p for each in self(base)]

    def extreme(self, values: list[list[Any]], side: int) -> list[Any]:
        return list(map(max if side > 0 else min, *values))

    def apply(self, function: Primitive, argument: list[Any]) -> list[Any]:
        return list(map(abs, argument)) if function.apply is sp.Abs else self.unknown(function.name)
