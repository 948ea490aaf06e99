"""What a method of fitting returns, and the notation that the methods share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.arranging import factored
from symbound.derivation.arrays import Array
from symbound.derivation.indices import INPUT, POINT
from symbound.derivation.pen import is_rounded
from symbound.derivation.steps import Prose
from symbound.language.functions import choice
from symbound.language.numbers import substitute
from symbound.learning.fitting.family import Case
from symbound.learning.fitting.task import RIDGE, TARGET, Task
from symbound.model.classifier import Classifier, Point
from symbound.numerics.polyhedra import Vector

FUNCTION, COST, WEIGHTS = sp.symbols("f C w")
FITTED = st.Hat(FUNCTION)
_SHOWN_ROWS, _SHOWN_COLUMNS = 8, 5


@dataclass(frozen=True)
class Fit:
    """The hypothesis that was found. The least cost is where the method's proof ends."""

    formula: sp.Expr | None = None  # in the point
    point: Point = field(default_factory=dict)
    case: Case | None = None
    predictions: Vector | None = None  # on the whole sample, where there is no formula
    index: int | None = None  # of the row of a finite class
    attained: bool | None = True
    unique: bool | None = True
    remarks: tuple[Prose, ...] = ()

    @property
    def exists(self) -> bool:
        return self.formula is not None or self.predictions is not None


def mean_of(task: Task, term: sp.Expr) -> sp.Expr:
    return nt.product(nt.Over(1, task.size) if task.size != 1 else 1, nt.Total(term, POINT, task.size))


def mean_cost_written(task: Task, prediction: sp.Expr) -> sp.Expr:
    return mean_of(task, task.cost._written(prediction, TARGET))


def at_point(function: sp.Expr) -> sp.Expr:
    return nt.Call(function, INPUT[POINT])


def least(body: sp.Expr, over: sp.Expr) -> sp.Expr:
    return st.Extremum("min", nt.Row(body) if isinstance(body, nt.Terms) else body, over)


def over_class(task: Task, body: sp.Expr) -> sp.Expr:
    return least(body, nt.Chain(FUNCTION, "∈", task.family.name))


def over_parameters(task: Task, case: Case) -> sp.Expr:
    """The objective as a function of the parameters, to be minimised."""
    squares = nt.terms(*(nt.Power(case.pinned.get(w, w), 2) for w in case.penalised))
    prediction, over = in_order(case), nt.Listing(*case.parameters)
    if len(case.parameters) > _SHOWN_COLUMNS:
        prediction, over = at_point(st.Sub(FUNCTION, WEIGHTS)), WEIGHTS
        squares = nt.Power(nt.Norm(WEIGHTS, 2), 2)
    penalty = nt.product(RIDGE, squares) if task.ridge != 0 else sp.S.Zero
    return least(nt.terms(mean_cost_written(task, prediction), penalty), over)


def in_order(case: Case) -> sp.Expr:
    """The formula, with the terms of a linear one in the order of the parameters."""
    if case.linear_form is None:
        return case.formula
    features, offset = case.linear_form
    return nt.terms(offset, *map(nt.product, case.parameters, features))


def readable(value: sp.Expr) -> sp.Expr:
    """A long fraction as a decimal, and a symbolic sum over its denominator."""
    if value.is_Rational:
        return nt.Decimal(value) if value.q > 9_999 else value
    if value.has(sp.Sum) and not isinstance(value, sp.Sum | nt.Notation):  # brackets show where each sum ends
        return nt.Shown(value.xreplace({each: nt.Row(each) for each in value.atoms(sp.Sum)}), value)
    return factored(value)


def written_point(point: Mapping[sp.Symbol, sp.Expr]) -> sp.Expr:
    return nt.Listing(*(equal_or_near(symbol, value) for symbol, value in point.items()))


def equal_or_near(left: sp.Expr, value: sp.Expr) -> sp.Expr:
    shown = readable(value)
    return nt.Chain(left, "≈" if is_rounded(shown) else "=", shown)


def vector(values: Sequence[sp.Expr]) -> sp.Expr:
    return nt.row([readable(value) for value in values])


def matrix(rows: Sequence[Sequence[sp.Expr]]) -> sp.Expr | None:
    """None where it would not fit on a page."""
    if len(rows) > _SHOWN_ROWS or len(rows[0]) > _SHOWN_COLUMNS:
        return None
    shown = Array(*(nt.Row(*map(readable, row)) for row in rows))
    return shown if max(len(str(row)) for row in shown.args) <= 60 else None


def member_at(classifier: Classifier, point: Point) -> sp.Expr:
    """Without the parts of a union that are empty, such as an interval that was not needed."""
    condition = substitute(classifier.condition, point)
    if isinstance(condition, sp.Or):
        from symbound.numerics.solver import contradictory  # Z3 is slow to import

        condition = sp.Or(*(part for part in condition.args if not contradictory([part])))
    return choice(condition, classifier.outputs[1], classifier.outputs[0])
