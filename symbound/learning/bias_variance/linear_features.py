"""Classes that are linear in their parameters, and whether their features are independent."""

from collections.abc import Sequence
from dataclasses import dataclass

import sympy as sp

from symbound.numerics.facts import Facts
from symbound.numerics.functions import primitive_of


@dataclass(frozen=True)
class Linear:
    """A formula of the form offset + Σ weight·feature."""

    offset: sp.Expr
    weights: tuple[sp.Symbol, ...]
    features: tuple[sp.Expr, ...]

    def at(self, values: Sequence[sp.Expr]) -> sp.Expr:
        return self.offset + sp.Add(*map(sp.Mul, values, self.features))

    def is_independent(self, inputs: Sequence[sp.Symbol], facts: Facts) -> bool:
        """Whether the features are proved analytic, with no combination that is 0 on an open set."""
        if not all(is_analytic(feature, inputs) for feature in self.features):
            return False
        points = (
            {
                x: sp.Rational(pow(7, 1 + 3 * k + 11 * j * (k + 1) ** 2, 1009), 1009)
                for j, x in enumerate(inputs)
            }
            for k in range(len(self.features))
        )
        matrix = sp.Matrix([[feature.xreplace(point) for feature in self.features] for point in points])
        if all(entry.is_Rational for entry in matrix):
            return bool(matrix.to_DM().rank() == matrix.rows)
        return matrix.rows <= 5 and facts.nonzero(matrix.det(method="laplace"))


def is_analytic(formula: sp.Expr, variables: Sequence[sp.Symbol]) -> bool:
    """Whether the formula is proved analytic at all real values of the variables."""
    if formula.is_Atom or not formula.has(*variables):
        return True
    if formula.is_Pow:
        is_whole = formula.exp.is_Integer and formula.exp > 0
        return bool(is_whole or formula.base.is_positive) and all(
            is_analytic(a, variables) for a in formula.args
        )
    function = primitive_of(formula)
    is_smooth = formula.is_Add or formula.is_Mul or (function and function.is_analytic and function.is_total)
    return bool(is_smooth) and all(is_analytic(part, variables) for part in formula.args)
