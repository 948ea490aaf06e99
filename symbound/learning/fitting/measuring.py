"""The mean cost of a fitted hypothesis on the points of a task."""

from collections import Counter
from collections.abc import Sequence

import sympy as sp

from symbound.derivation import notation as nt
from symbound.errors import UnsupportedError
from symbound.language.functions import choice
from symbound.language.meaning import Reader
from symbound.learning.fitting import matrices as mx
from symbound.learning.fitting.fit import Fit
from symbound.learning.fitting.squares import quadratic_of, simplest
from symbound.learning.fitting.task import TARGET, Task
from symbound.model.columns import at_points
from symbound.model.costs import PREDICTION, TRUTH, Cost
from symbound.model.predictor import cost_at_point
from symbound.numerics import intervals as iv
from symbound.numerics.facts import Facts
from symbound.numerics.intervals import Bounds
from symbound.numerics.rounding import short_decimal

_EXACT_POINTS = 2_000
_FEW_POINTS = 8


def kind_of(cost: Cost) -> str:
    """The name of the cost, also where its formula was typed out."""
    if cost._name != "formula" or cost._constants.names:
        return cost._name
    reader = Reader({"f": PREDICTION, "y": TRUTH})
    typed = cost._formula(reader)
    for name in ("squared", "absolute"):
        if sp.expand(typed - Cost(name)._formula(reader)) == 0:
            return name
    return "formula"


def mean_of_predictions(task: Task, predictions: Sequence[sp.Expr]) -> sp.Expr:
    """They are those at the task's points."""
    pairs = Counter(zip(predictions, task.labels))
    symbols = task.setting.symbols
    return sp.Add(*(count * task.cost._at(*pair, symbols) for pair, count in pairs.items())) / task.size


def predictions_of(task: Task, fit: Fit) -> list[sp.Expr]:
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
    return [decided(value, task.setting.facts) for value in at_points(task.setting, formula, task.rows)]


def decided(value: sp.Expr, facts: Facts) -> sp.Expr:
    """With the cases that the facts about the constants settle."""
    known = {test: facts.holds(test) for test in value.atoms(sp.core.relational.Relational)}
    return value.xreplace({test: sp.S(holds) for test, holds in known.items() if holds is not None})


def mean_cost(task: Task, fit: Fit) -> sp.Expr:
    """Exact where that is quick and short or there are symbols, and otherwise a `Within`."""
    case = fit.case
    is_squares = case and case.sets and case.linear_form and kind_of(task.cost) == "squared"
    if case and is_squares and (quadratic := quadratic_of(task, case)):
        return simplest(quadratic(tuple(fit.point[w] for w in case.parameters)) / task.size)
    if fit.formula is None or task.family.classifier or task.cost._name in ("table", "zero_one"):
        return mean_of_predictions(task, predictions_of(task, fit))
    term = cost_at_point(task.cost, fit.formula, task.setting)
    is_rational = (
        not term.atoms(sp.Function) - term.atoms(sp.Abs, sp.Piecewise, sp.floor) - term.atoms(sp.Max, sp.Min)
    )
    is_rational &= (
        all(power.exp.is_Integer for power in term.atoms(sp.Pow)) and task.setting.size <= _EXACT_POINTS
    )
    is_short = len(task.rows) <= (_EXACT_POINTS if is_rational else _FEW_POINTS)
    if is_short or task.has_symbols(term, TARGET) or task.effort.method == "exact":
        return mean_of_predictions(task, predictions_of(task, fit))
    total = iv.total(task.bounds(term))
    return enclosed(total, task.size)


def enclosed(total: Bounds, size: sp.Expr) -> sp.Expr:
    """A sum that is known between two floats, as a mean between two short decimals."""
    if not abs(total.low) + abs(total.high) < float("inf"):
        raise UnsupportedError("The costs pass the range of floats. Rescale the data.")
    return between(*(sp.Rational(float(end)) / size for end in (total.low, total.high)))


def between(low: sp.Expr, high: sp.Expr) -> sp.Expr:
    if low == high:
        return low
    if not (low.is_number and high.is_number):
        return nt.Within((low + high) / 2, low, high)
    low, high = short_decimal(low, -1, 14), short_decimal(high, 1, 14)
    return nt.within((low + high) / 2, low, high)


def average(values: Sequence[sp.Expr]) -> sp.Expr:
    """Of numbers that may be enclosures."""
    _, low, high = (sp.Add(*ends) / len(values) for ends in zip(*map(nt.ends, values)))
    return between(low, high) if low.is_number else simplest(low)


def smallest(values: Sequence[sp.Expr], facts: Facts) -> list[int]:
    """The indices of the least exact values. Refuses where that depends on symbols."""
    best = [0]
    for index, value in enumerate(values[1:], 1):
        gap = value - values[best[0]]
        if (sign := facts.sign(gap if gap.is_number else sp.factor(gap))) <= 0:
            best = [*best, index] if sign == 0 else [index]
    return best
