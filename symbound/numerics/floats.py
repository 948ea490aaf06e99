"""Expressions in plain floats. This only guides searches; nothing is certified by it."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np
import sympy as sp

from symbound.numerics.derivatives import Step

_UNARY: dict[type, Callable[[Any], Any]] = {
    sp.exp: np.exp, sp.log: np.log, sp.sin: np.sin, sp.cos: np.cos, sp.tan: np.tan, sp.atan: np.arctan,
    sp.sinh: np.sinh, sp.cosh: np.cosh, sp.tanh: np.tanh, sp.Abs: np.abs, sp.floor: np.floor,
    sp.Not: np.logical_not, sp.cot: lambda t: 1 / np.tan(t), Step: lambda t: np.heaviside(t, 0.5),
}  # fmt: skip
_BINARY: dict[type, Callable[[Any, Any], Any]] = {
    sp.Add: np.add, sp.Mul: np.multiply, sp.Pow: np.power, sp.Max: np.maximum, sp.Min: np.minimum,
    sp.And: np.logical_and, sp.Or: np.logical_or, sp.Lt: np.less, sp.Le: np.less_equal, sp.Gt: np.greater,
    sp.Ge: np.greater_equal, sp.Eq: np.equal, sp.Ne: np.not_equal,
}  # fmt: skip


class Approximation:
    def __init__(self, values: Mapping[sp.Expr, Any]) -> None:
        self._known: dict[sp.Basic, Any] = {sp.true: np.True_, sp.false: np.False_, **values}

    def __call__(self, expression: sp.Basic) -> Any:
        if expression not in self._known:
            with np.errstate(all="ignore"):
                self._known[expression] = self._compute(expression)
        return self._known[expression]

    def _compute(self, expression: sp.Basic) -> Any:
        if expression.is_number:
            return float(expression)
        if isinstance(expression, sp.Piecewise):
            return np.select([self(c) for _, c in expression.args], [self(e) for e, _ in expression.args])
        if isinstance(expression, sp.ITE):
            return np.where(*map(self, expression.args))
        if expression.func in _UNARY:
            return _UNARY[expression.func](self(expression.args[0]))
        return reduce(
            _BINARY[expression.func],
            sorted(map(self, expression.args), key=np.size)
            if expression.is_Mul
            else map(self, expression.args),
        )
