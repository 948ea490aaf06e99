"""The mean cost on the points of a task: of a fitted hypothesis, or as a quadratic in linear weights."""

from collections import Counter
from collections.abc import Sequence

import sympy as sp

from symbound import limits
from symbound.derivation.enclosed import mean_of_total
from symbound.derivation.indices import POINT
from symbound.errors import TooLargeError
from symbound.learning.fitting import exact_matrices as mx
from symbound.learning.fitting.convex_losses import convex_loss_name
from symbound.learning.fitting.family import ClassCase
from symbound.learning.fitting.fit import Fit
from symbound.learning.fitting.quadratic import Quadratic
from symbound.learning.fitting.task import TARGET, BestFit
from symbound.model.pointwise import at_points
from symbound.model.single_predictor import loss_on_sample
from symbound.numerics import intervals as iv
from symbound.numerics.facts import Facts
from symbound.numerics.piecewise import choice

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


_EXACT_POINTS = 2_000
_FEW_POINTS = 8


def mean_of_predictions(task: BestFit, predictions: Sequence[sp.Expr]) -> sp.Expr:
    """The mean cost of these predictions, one for each of the task's points."""
    pairs = Counter(zip(predictions, task.labels))
    return sp.Add(*(count * task.context.loss.at(*pair) for pair, count in pairs.items())) / task.size


def predictions_of(task: BestFit, fit: Fit) -> list[sp.Expr]:
    if fit.predictions is not None:
        return [fit.predictions[row] for row in task.rows]
    formula = fit.formula
    assert formula is not None
    if isinstance(formula, sp.Piecewise) and task.family.classifier and not task.has_symbols(formula):
        (high, condition), (low, _) = formula.args
        flags = task.bounds(choice(condition, 1, 0))
        if (flags.low == flags.high).all():
            return [high if flag else low for flag in flags.low]
    if fit.case and fit.case.sets and fit.case.linear_form:
        features, offset = fit.case.linear_form
        rows = mx.transposed([task.values(each) for each in (*features, offset)])
        weights = (*(fit.point[w] for w in fit.case.parameters), sp.S.One)
        if mx.is_rational([weights, *rows]):
            return list(mx.times(rows, weights))
    return [decided(value, task.facts) for value in at_points(task.setting, formula, task.rows)]


def decided(value: sp.Expr, facts: Facts) -> sp.Expr:
    """Resolve the conditions in the value that the facts about the constants decide."""
    known = {test: facts.holds(test) for test in value.atoms(sp.core.relational.Relational)}
    return value.xreplace({test: sp.S(holds) for test, holds in known.items() if holds is not None})


def mean_cost(task: BestFit, fit: Fit) -> sp.Expr:
    """The fit's mean cost: exact if that is quick and short or there are symbols, and else a `Within`."""
    case = fit.case
    is_squares = case and case.sets and case.linear_form and convex_loss_name(task.cost) == "squared"
    if case and is_squares and (quadratic := quadratic_of(task, case)):
        return mx.simplest(quadratic(tuple(fit.point[w] for w in case.parameters)) / task.size)
    if fit.formula is None or task.family.classifier or task.cost._is_discrete:
        return mean_of_predictions(task, predictions_of(task, fit))
    term = loss_on_sample(task.context.loss, fit.formula, task.setting)
    is_quick = _keeps_rationals(term) and task.setting.size <= _EXACT_POINTS
    is_short = is_quick or len(task.rows) <= _FEW_POINTS
    if is_short or task.has_symbols(term, TARGET) or task.effort.method == "exact":
        return mean_of_predictions(task, predictions_of(task, fit))
    return mean_of_total(iv.total(task.bounds(term)), task.size)


def _keeps_rationals(formula: sp.Expr) -> bool:
    exact = (sp.Abs, sp.Piecewise, sp.floor, sp.Max, sp.Min)
    has_roots = not all(power.exp.is_Integer for power in formula.atoms(sp.Pow))
    return not has_roots and all(isinstance(call, exact) for call in formula.atoms(sp.Function))
