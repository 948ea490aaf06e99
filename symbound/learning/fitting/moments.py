"""The sum of the squared errors of a linear class, as an exact quadratic in its weights."""

import sympy as sp

from symbound import limits
from symbound.derivation.indices import POINT
from symbound.errors import TooLargeError
from symbound.learning.fitting import matrices as mx
from symbound.learning.fitting.family import ClassCase
from symbound.learning.fitting.quadratic import Quadratic
from symbound.learning.fitting.task import TARGET, BestFit

_READABLE_IRRATIONALS = 4


def quadratic_of(task: BestFit, case: ClassCase) -> Quadratic | None:
    """The sum of squared errors as a Quadratic, or None if a floating-point method should be used."""
    assert case.linear_form
    features, offset = case.linear_form
    formulas = (*features, TARGET - offset)
    if not task.rows:
        return Quadratic.of([tuple(_sum_over_points(a * b, task.size) for b in formulas) for a in formulas])
    is_forced = task.effort.method == "exact" or task.has_symbols(*formulas, task.ridge)
    is_large = (
        task.setting.size * len(formulas) > limits.EXACT_FIT_CELLS or len(features) > limits.EXACT_FIT_WEIGHTS
    )
    if not is_forced and (is_large or task.effort.method == "enclosure"):
        return None
    columns = list(map(task.values, formulas))
    cells = {value for column in columns[:-1] for value in column if not value.is_Rational}
    atoms = sp.Tuple(*cells, task.ridge).atoms(sp.Symbol, sp.Function, sp.NumberSymbol)
    atoms |= {root for root in sp.Tuple(*cells).atoms(sp.Pow) if not root.exp.is_Integer}
    odd_targets = sum(not value.is_Rational for value in columns[-1])
    if len(atoms) * len(features) > limits.SYMBOLIC_FIT or odd_targets > 2 * limits.SYMBOLIC_FIT:
        if is_forced:
            raise TooLargeError(
                "The data hold too many symbols or irrational numbers for an exact fit. Use fewer."
            )
        return None
    if not is_forced and len(atoms) + odd_targets > _READABLE_IRRATIONALS:
        return None
    return Quadratic.of(mx.inner_products(columns, columns))


def _sum_over_points(formula: sp.Expr, size: sp.Expr) -> sp.Expr:
    parts = (term.as_independent(sp.Indexed, as_Add=False) for term in sp.Add.make_args(sp.expand(formula)))
    return sp.Add(
        *(c * (size if moving == 1 else sp.Sum(moving, (POINT, 1, size))) for c, moving in parts if c != 0)
    )
