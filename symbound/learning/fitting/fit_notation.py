"""The notation that the methods of fitting share."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.indices import INPUT, POINT
from symbound.derivation.long_numbers import printed_length
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.notation.formula_printer import is_rounded
from symbound.derivation.notation.matrix_nodes import Array
from symbound.derivation.notation.textbook_form import factored
from symbound.derivation.steps import Instance, at
from symbound.learning.fitting.family import CLASS, WEIGHTS, ClassCase, PreparedClass
from symbound.learning.fitting.task import RIDGE, TARGET, BestFit
from symbound.model.classifier import Point
from symbound.model.numeric_arguments import legible
from symbound.solving.lemma_filling import function_of, in_halves

FUNCTION, COST = sp.symbols("f C")
FITTED, BEST_IN_CLASS = st.Hat(FUNCTION), st.Sub(st.Star(FUNCTION), CLASS)
SQUARED_WEIGHTS = nt.Power(nt.Norm(WEIGHTS, 2), 2)
SHOWN_ROWS, _SHOWN_COLUMNS = 8, 5


def mean_cost_written(task: BestFit, prediction: sp.Expr) -> sp.Expr:
    total = nt.Total(task.cost._written(prediction, TARGET), POINT, task.size)
    return total if task.size == 1 else nt.Product(nt.Over(1, task.size), total)


def at_point(function: sp.Expr) -> sp.Expr:
    return nt.Call(function, INPUT[POINT])


def objective_written(task: BestFit) -> sp.Expr:
    """The mean cost of f on the sample, with its penalty."""
    penalty = nt.product(RIDGE, SQUARED_WEIGHTS) if task.ridge != 0 else sp.S.Zero
    return nt.terms(mean_cost_written(task, at_point(FUNCTION)), penalty)


def over_cases(cases: Sequence[ClassCase], cost: sp.Expr) -> list[Instance]:
    """The uses of the lemma by which the least `cost` of f over a union is that of its best case."""
    classes = [
        nt.Braces(
            nt.Chain(case.formula, ":", nt.Listing(*(each.written() for each in case.sets)))
            if case.sets
            else case.formula
        )
        for case in cases
    ]
    return [
        at(F=nt.joined("∪", first), G=nt.joined("∪", second), a=function_of([FUNCTION], cost))
        for first, second in in_halves(classes)
    ]


def at_solution(gram: sp.Expr, moment: sp.Expr, square: sp.Expr, best: sp.Expr, case: ClassCase) -> Instance:
    """The values of the lemma on the normal equations, which has a formula of its own for one weight."""
    if len(case.parameters) == 1:
        return at(a=gram, b=moment, c=square, v=best)
    return at(w=case.weights, u=nt.Root(gram), v=best, c=square)


def least(body: sp.Expr, over: sp.Expr) -> sp.Expr:
    return st.Extremum("min", nt.Row(body) if isinstance(body, nt.Terms) else body, over)


def over_class(body: sp.Expr) -> sp.Expr:
    return least(body, nt.Chain(FUNCTION, "∈", CLASS))


def over_parameters(task: BestFit, case: ClassCase) -> sp.Expr:
    """The notation for the minimum of the objective over the parameters."""
    squares = nt.terms(*(nt.Power(case.pinned.get(w, w), 2) for w in case.penalised))
    prediction, over = ordered_formula(case), nt.Listing(*case.parameters)
    if len(case.parameters) > _SHOWN_COLUMNS:
        prediction, over = at_point(st.Sub(FUNCTION, case.weights)), case.weights
        squares = SQUARED_WEIGHTS
    penalty = nt.product(RIDGE, squares) if task.ridge != 0 else sp.S.Zero
    return least(nt.terms(mean_cost_written(task, prediction), penalty), over)


def ordered_formula(case: ClassCase) -> sp.Expr:
    """The formula, with the terms of a linear one in the order of the parameters."""
    if case.linear_form is None:
        return case.formula
    features, offset = case.linear_form
    return nt.terms(offset, *map(nt.product, case.parameters, features))


def readable_value(value: sp.Expr) -> sp.Expr:
    """Format a value: a long fraction as a decimal, and a symbolic sum over its denominator."""
    if value.is_Rational:
        return legible(value)
    if value.has(sp.Sum) and not isinstance(value, sp.Sum | nt.Notation):  # brackets show where each sum ends
        return nt.Shown(value.xreplace({each: nt.Row(each) for each in value.atoms(sp.Sum)}), value)
    return factored(value)


def in_one_form(values: Iterable[sp.Expr]) -> list[sp.Expr]:
    """Format values alike: if one is shown as a decimal, so are all the fractions."""
    shown = [value if isinstance(value, nt.Decimal) else readable_value(value) for value in values]
    if not any(isinstance(each, nt.Decimal) for each in shown):
        return shown
    return [nt.Decimal(each) if each.is_Rational and not each.is_Integer else each for each in shown]


def written_weights(case: ClassCase) -> sp.Expr:
    """The notation for the parameter vector, such as θ = (w, b)."""
    is_named = [w.name for w in case.parameters] == [case.weights.name]
    return case.weights if is_named else nt.Chain(case.weights, "=", nt.row(case.parameters))


def written_point(point: Mapping[sp.Symbol, sp.Expr]) -> sp.Expr:
    shown = dict(zip(point, in_one_form(point.values())))
    return nt.Listing(*(nt.Chain(w, "≈" if is_rounded(value) else "=", value) for w, value in shown.items()))


def written_choice(name: sp.Expr, family: PreparedClass, point: Point) -> sp.Expr:
    """The parameter values that identify the hypothesis `name`, for display.

    In a union of classifiers, only the chosen member and its parameters are shown.
    """
    for member in family.members:
        if member.picked_by.items() <= point.items():
            own = written_point({w: point[w] for w in member.parameters})
            return nt.Listing(nt.Chain(name, "∈", member.name), *own.args)
    return written_point(point)


def vector(values: Sequence[sp.Expr]) -> sp.Expr:
    return nt.row(in_one_form(values))


def matrix(rows: Sequence[Sequence[sp.Expr]]) -> sp.Expr | None:
    """Format a matrix, or return None if it would not fit on a page."""
    if len(rows) > SHOWN_ROWS or len(rows[0]) > _SHOWN_COLUMNS:
        return None
    cells = iter(in_one_form(value for row in rows for value in row))
    shown = Array(*(nt.Row(*islice(cells, len(row))) for row in rows))
    return shown if max(printed_length(row) for row in shown.args) <= 60 else None
