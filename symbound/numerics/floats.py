"""Evaluate formulas on arrays of floats. This guides searches and simulations, and certifies nothing."""

from collections.abc import Iterable
from functools import reduce
from typing import Any

import numpy as np
import sympy as sp

from symbound.numerics.fold import Arm, Logic, Tree
from symbound.numerics.functions import Primitive
from symbound.numerics.real_root import RealRoot

_COMPARISONS = {
    "<": np.less, "<=": np.less_equal, "=": np.equal, "!=": np.not_equal, ">=": np.greater_equal,
    ">": np.greater,
}  # fmt: skip


class Approximation(Logic[Any, Any]):
    """Evaluates formulas and conditions on numpy arrays, with no bound on the rounding error."""

    def fold(self, tree: Tree) -> Any:
        with np.errstate(all="ignore"):
            return float(tree) if tree.is_number else super().fold(tree)

    def leaf(self, tree: Tree) -> Any:
        if isinstance(tree, RealRoot):
            return tree._imp_(*map(self, tree.args))
        return super().leaf(tree) if isinstance(tree, sp.Expr) else self.truth(tree)

    def add(self, terms: list[Any]) -> Any:
        return reduce(np.add, terms)

    def multiply(self, factors: list[Any]) -> Any:
        return reduce(np.multiply, sorted(factors, key=np.size))  # the large arrays last

    def power(self, base: Tree, exponent: Tree) -> Any:
        return np.power(self(base), self(exponent))

    def extreme(self, values: list[Any], side: int) -> Any:
        return reduce(np.maximum if side > 0 else np.minimum, values)

    def apply(self, function: Primitive, argument: Any) -> Any:
        return function.in_floats(argument) if function.in_floats else self.unknown(function.name)

    def cases(self, arms: list[Arm]) -> Any:
        return np.select([self.truth(condition) for condition, _ in arms], [self(value) for _, value in arms])

    def compare(self, operator: str, left: Any, right: Any) -> Any:
        return _COMPARISONS[operator](left, right)

    def join(self, truths: Iterable[Any], is_and: bool) -> Any:
        return reduce(np.logical_and if is_and else np.logical_or, truths, np.bool_(is_and))

    def deny(self, truth: Any) -> Any:
        return np.logical_not(truth)
