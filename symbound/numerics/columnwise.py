"""Evaluate rational formulas on whole columns of rationals with FLINT, which is much faster than sympy."""

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

import sympy as sp

from symbound.numerics.rationals import from_flint, to_flint

_JOINS: Mapping[type, Callable[[Any, Any], Any]] = {
    sp.Add: operator.add, sp.Mul: operator.mul, sp.Max: max, sp.Min: min,
}  # fmt: skip
_MOST_BITS = 2**16  # the size limit for a power


def rational_values(
    formula: sp.Basic, columns: Mapping[sp.Expr, Sequence[sp.Expr]], size: int
) -> list[sp.Rational] | None:
    """Return the formula's value on each row, or None if any is irrational, symbolic, undefined or huge."""
    if not all(value.is_Rational for column in columns.values() for value in column):
        return None
    known = {variable: list(map(to_flint, column)) for variable, column in columns.items()}
    try:
        values = _values(formula, known, size)
    except (NotImplementedError, ZeroDivisionError):
        return None
    return list(map(from_flint, values))


def _values(formula: sp.Basic, known: Mapping[sp.Expr, list[Any]], size: int) -> list[Any]:
    if formula in known:
        return known[formula]
    if formula.is_Rational:
        return [to_flint(formula)] * size
    if formula.func in _JOINS:
        parts = (_values(part, known, size) for part in formula.args)
        return reduce(lambda left, right: list(map(_JOINS[formula.func], left, right)), parts)
    if formula.func is sp.Abs:
        return list(map(abs, _values(formula.args[0], known, size)))
    if formula.is_Pow and formula.exp.is_Integer:
        bases, exponent = _values(formula.base, known, size), int(formula.exp)
        if max(base.height_bits() for base in bases) * abs(exponent) <= _MOST_BITS:
            return [base**exponent for base in bases]
    raise NotImplementedError
