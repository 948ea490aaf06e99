"""Evaluate sympy expressions and conditions in interval arithmetic."""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
import sympy as sp

from symbound.errors import UnsupportedError
from symbound.numerics import intervals as iv
from symbound.numerics.balls import outward_float
from symbound.numerics.fold import Arm, Logic, Tree
from symbound.numerics.functions import Primitive
from symbound.numerics.intervals import Bounds

_OPPOSITES = {">": "<=", ">=": "<", "!=": "="}

Verdict: TypeAlias = tuple[Any, Any]
"""Where a condition holds on all of an interval, and where it may hold somewhere in it."""


def constant_bounds(constant: sp.Expr) -> Bounds:
    if constant.is_Integer and abs(constant.p) < 2**53:
        return Bounds(np.float64(constant.p), np.float64(constant.p))
    low, high = outward_float(constant, -1), outward_float(constant, 1)
    if low is None or high is None:
        if names := sorted(map(str, constant.free_symbols)):
            cause = "No closed form was found, and a numeric method needs numbers."
            raise UnsupportedError(cause, remedy=f"Give {names[0]} a value.")
        cause = "A numeric method needs numbers within the range of floats."
        raise UnsupportedError(cause, remedy="Rescale the data.")
    return Bounds(np.float64(low), np.float64(high))


def array_bounds(constants: Sequence[sp.Expr]) -> Bounds:
    known = {constant: constant_bounds(constant) for constant in set(constants)}
    ends = [known[constant] for constant in constants]
    return Bounds(np.array([end.low for end in ends], float), np.array([end.high for end in ends], float))


def matrix_bounds(rows: Sequence[Sequence[sp.Expr]]) -> Bounds:
    flat = array_bounds([value for row in rows for value in row])
    return Bounds(flat.low.reshape(len(rows), -1), flat.high.reshape(len(rows), -1))


class Evaluation(Logic[Bounds, Verdict]):
    """Evaluates formulas and conditions on one batch of intervals."""

    def __init__(
        self, values: Mapping[sp.Expr, Bounds], constants: dict[sp.Expr, Bounds] | None = None
    ) -> None:
        super().__init__(values)
        self._constants = {} if constants is None else constants  # may be shared between batches

    def fold(self, tree: Tree) -> Bounds:
        if tree.is_Atom or tree.is_number:
            if tree not in self._constants:
                self._constants[tree] = constant_bounds(tree)
            return self._constants[tree]
        with np.errstate(all="ignore"):
            return super().fold(tree)

    def add(self, terms: list[Bounds]) -> Bounds:
        return reduce(Bounds.__add__, _small_first(terms))

    def multiply(self, factors: list[Bounds]) -> Bounds:
        return reduce(Bounds.__mul__, _small_first(factors))

    def power(self, base: Tree, exponent: Tree) -> Bounds:
        if exponent == sp.S.Half:
            return iv.sqrt(self(base))
        if exponent.is_Integer:
            return iv.integer_power(self(base), int(exponent))
        value = iv.power(self(base), self(exponent))
        if exponent.is_number:
            return value
        negative = self(base).low < 0  # a negative base is allowed where the exponent is an integer
        size = iv.power(iv.absolute(self(base)), self(exponent)).high
        return iv.where(negative, Bounds(-size, size), value)

    def extreme(self, values: list[Bounds], side: int) -> Bounds:
        return reduce(iv.maximum if side > 0 else iv.minimum, _small_first(values))

    def apply(self, function: Primitive, argument: Bounds) -> Bounds:
        if not (function.on_intervals or function.direction):
            return self.unknown(function.name)
        return function.on_bounds(argument)

    def cases(self, arms: list[Arm]) -> Bounds:
        low: Any = np.inf
        high: Any = -np.inf
        open_ = np.True_
        for condition, value in arms:
            surely, possibly = self.truth(condition)
            taken = open_ & possibly
            low = np.where(taken, np.minimum(low, self(value).low), low)
            high = np.where(taken, np.maximum(high, self(value).high), high)
            open_ = open_ & ~surely
        return Bounds(low, high)

    def compare(self, operator: str, left: Bounds, right: Bounds) -> Verdict:
        if operator in _OPPOSITES:
            return self.deny(self.compare(_OPPOSITES[operator], left, right))
        if operator == "=":
            overlap = np.less_equal(left.low, right.high) & np.less_equal(right.low, left.high)
            return np.less_equal(left.high, right.low) & np.less_equal(right.high, left.low), overlap
        below = np.less if operator == "<" else np.less_equal
        return below(left.high, right.low), below(left.low, right.high)

    def join(self, truths: Iterable[Verdict], is_and: bool) -> Verdict:
        surely, possibly = zip(*(list(truths) or [(np.bool_(is_and), np.bool_(is_and))]))
        both = np.logical_and if is_and else np.logical_or
        return reduce(both, surely), reduce(both, possibly)

    def deny(self, truth: Verdict) -> Verdict:
        return ~truth[1], ~truth[0]


def _small_first(values: list[Bounds]) -> list[Bounds]:
    """Sort by array size, so that constants are combined before a large array is touched."""
    return sorted(values, key=lambda each: np.size(each.low))
