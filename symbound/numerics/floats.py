"""Expressions in plain floats. This only guides searches; nothing is certified by it."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np
import sympy as sp

from symbound.numerics.derivatives import Step
from symbound.numerics.kernels import KERNELS

_UNARY: dict[type, Callable[[Any], Any]] = {
    **{function: kernel.in_floats for function, kernel in KERNELS.items() if kernel.in_floats},
    sp.Not: np.logical_not,
    Step: lambda t: np.heaviside(t, 0.5),
}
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
        parts = list(map(self, expression.args))
        return reduce(_BINARY[expression.func], sorted(parts, key=np.size) if expression.is_Mul else parts)
