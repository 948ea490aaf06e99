"""sympy expressions and conditions evaluated on intervals."""

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np
import sympy as sp

from symbound.errors import UnsupportedError
from symbound.numerics import intervals as iv
from symbound.numerics.balls import outward_float
from symbound.numerics.derivatives import Step
from symbound.numerics.intervals import Bounds
from symbound.numerics.kernels import KERNELS

_UNARY: dict[type, Callable[[Bounds], Bounds]] = {
    **{function: kernel.on_intervals for function, kernel in KERNELS.items() if kernel.on_intervals},
    Step: lambda x: Bounds(1.0 * (x.low > 0), 1.0 * (x.high >= 0)),
    sp.sign: lambda x: Bounds(np.sign(x.low), np.sign(x.high)),
}
_FOLDS: dict[type, Callable[[Bounds, Bounds], Bounds]] = {
    sp.Add: operator.add,
    sp.Mul: operator.mul,
    sp.Max: iv.maximum,
    sp.Min: iv.minimum,
}


def constant_bounds(constant: sp.Expr) -> Bounds:
    if constant.is_Integer and abs(constant.p) < 2**53:
        return Bounds(np.float64(constant.p), np.float64(constant.p))
    low, high = outward_float(constant, -1), outward_float(constant, 1)
    if low is None or high is None:
        names = sorted(map(str, constant.free_symbols))
        remedy = f"Give {names[0]} a value." if names else "Rescale the data."
        raise UnsupportedError(f"A numeric method needs numbers within the range of floats. {remedy}")
    return Bounds(np.float64(low), np.float64(high))


def array_bounds(constants: Sequence[sp.Expr]) -> Bounds:
    known = {constant: constant_bounds(constant) for constant in set(constants)}
    ends = [known[constant] for constant in constants]
    return Bounds(np.array([end.low for end in ends], float), np.array([end.high for end in ends], float))


def matrix_bounds(rows: Sequence[Sequence[sp.Expr]]) -> Bounds:
    flat = array_bounds([value for row in rows for value in row])
    return Bounds(flat.low.reshape(len(rows), -1), flat.high.reshape(len(rows), -1))


class Evaluation:
    """Values on one batch of intervals. Shared subexpressions are computed once."""

    def __init__(
        self, values: Mapping[sp.Expr, Bounds], constants: dict[sp.Expr, Bounds] | None = None
    ) -> None:
        self._known: dict[sp.Expr, Bounds] = dict(values)
        self._constants = {} if constants is None else constants  # may be shared between batches

    def __call__(self, expression: sp.Expr) -> Bounds:
        if expression not in self._known:
            with np.errstate(all="ignore"):
                self._known[expression] = self._compute(expression)
        return self._known[expression]

    def _compute(self, expression: sp.Expr) -> Bounds:
        if expression.is_Atom or expression.is_number:
            if expression not in self._constants:
                self._constants[expression] = constant_bounds(expression)
            return self._constants[expression]
        if expression.func in _FOLDS:
            parts = [self(part) for part in expression.args]
            folded: Bounds = reduce(
                _FOLDS[expression.func], sorted(parts, key=lambda part: np.size(part.low))
            )
            return folded
        if expression.func in _UNARY:
            return _UNARY[expression.func](self(expression.args[0]))
        if expression.is_Pow and expression.exp == sp.S.Half:
            return iv.sqrt(self(expression.base))
        if expression.is_Pow and expression.exp.is_Integer:
            return iv.integer_power(self(expression.base), int(expression.exp))
        if expression.is_Pow:
            base, value = self(expression.base), iv.power(self(expression.base), self(expression.exp))
            if expression.exp.is_number:
                return value
            negative = base.low < 0  # a whole exponent allows that
            size = iv.power(iv.absolute(base), self(expression.exp))
            return Bounds(
                np.where(negative, -size.high, value.low), np.where(negative, size.high, value.high)
            )
        if isinstance(expression, sp.Piecewise):
            return self._cases(expression)
        raise UnsupportedError(f"No numeric method is known for {expression.func.__name__}.")

    def _cases(self, cases: sp.Piecewise) -> Bounds:
        low: Any = np.inf
        high: Any = -np.inf
        open_ = np.True_
        for value, condition in cases.args:
            surely, possibly = self.truth(condition)
            taken = open_ & possibly
            low = np.where(taken, np.minimum(low, self(value).low), low)
            high = np.where(taken, np.maximum(high, self(value).high), high)
            open_ = open_ & ~surely
        return Bounds(low, high)

    def truth(self, condition: sp.Basic) -> tuple[Any, Any]:
        """Where the condition holds on all of the interval, and where it may hold somewhere."""
        if condition in (sp.true, sp.false):
            return np.bool_(bool(condition)), np.bool_(bool(condition))
        if isinstance(condition, sp.And | sp.Or):
            join = np.logical_and if isinstance(condition, sp.And) else np.logical_or
            surely, possibly = zip(*map(self.truth, condition.args))
            return reduce(join, surely), reduce(join, possibly)
        if not condition.is_Relational:
            return self.truth(sp.to_nnf(condition, simplify=False))
        if condition.rel_op in (">", ">=", "!="):
            surely, possibly = self._compare(condition, {">": "<=", ">=": "<", "!=": "=="}[condition.rel_op])
            return ~possibly, ~surely
        return self._compare(condition, condition.rel_op)

    def _compare(self, relation: sp.Basic, operator: str) -> tuple[Any, Any]:
        left, right = self(relation.lhs), self(relation.rhs)
        if operator == "==":
            overlap = np.less_equal(left.low, right.high) & np.less_equal(right.low, left.high)
            return np.less_equal(left.high, right.low) & np.less_equal(right.high, left.low), overlap
        below = np.less if operator == "<" else np.less_equal
        return below(left.high, right.low), below(left.low, right.high)
