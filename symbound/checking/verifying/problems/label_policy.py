"""Decide which numbers a classification cost reads in place of labels and predictions."""

from collections.abc import Collection
from contextlib import suppress

import numpy as np
import sympy as sp

from symbound.checking.verifying.classes.function_families import Formula
from symbound.checking.verifying.classes.outputs import ZERO_AND_ONE, output_pair, predicted
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown
from symbound.checking.verifying.evaluation.node_inspection import (
    X,
    as_prediction,
    is_condition,
    names_in,
    nodes,
)
from symbound.checking.verifying.evaluation.scope import ProblemInstance
from symbound.checking.verifying.problems.declared_families import declared_family
from symbound.checking.verifying.problems.verified_problem import Problem, notation_of
from symbound.derivation import notation as nt
from symbound.errors import InputError
from symbound.language.syntax import Node
from symbound.model.costs import Cost
from symbound.model.distributions.probability_table import Table
from symbound.model.labels import SIGNS, Coding, Outcome, coding_of, distinct_labels, in_order, outcome_of

Pair = tuple[sp.Expr, sp.Expr]
_COMPLEXITIES = ("rademacher", "expected-rademacher", "compare-classes")  # whose δ is that of a simulation


def declared_outputs(world: ProblemInstance) -> tuple[Array, Array] | None:
    """Return the two outputs of the classifiers that the problem is about, or None."""
    rule = world.problem.rule
    return None if rule is None else output_pair(world.scope(), declared_family(world, rule))


def _predictions(world: ProblemInstance) -> list[sp.Expr]:
    """Return the predicted values. If the class does not show two, use the derivation's label coding."""
    rule, listed = world.problem.rule, {value for _, value in world.problem.cases}
    found = [] if rule is None else predicted(world.scope(), declared_family(world, rule))
    if 0 < len(listed) <= 2 and all(isinstance(value, sp.Rational) for value in listed):
        found = sorted(listed)
    read = set(world.problem.stated_coding.values())
    stated = (list(pair) for pair in (SIGNS, ZERO_AND_ONE) if read and read <= set(pair))
    return found if len(found) == 2 else next(stated, found)


def _kinds(problem: Problem) -> set[Outcome]:
    """Return the possible labels, with any that the support or distribution lists but the sample lacks."""
    if isinstance(table := problem.distribution and problem.distribution._source, Table) and table.has_label:
        return {outcome_of(row[1]) for row in table.rows()}
    return distinct_labels(problem.sample) if problem.sample else set()


def coding(world: ProblemInstance, labels: Collection[Outcome] = ()) -> Coding:
    """Map these labels, and the problem's others, to numbers. Empty if they are taken as they are."""
    problem = world.problem
    cost, kinds = problem.cost or Cost("zero_one"), {*labels, *_kinds(problem)}
    is_bound = "delta" in problem.quantities and problem.ask not in _COMPLEXITIES
    is_scored = (
        is_bound or "cost" in problem.data or problem.has_margin or problem.rule not in problem.classes
    )
    if not (cost._is_classification and (is_scored or problem.words)):
        return {}
    is_ranged = any("y" in names_in(k) and not nodes(k, "Braces") for k in problem.support)
    if problem.has_margin and is_ranged and not (problem.stated_coding or problem.words or cost._coding):
        return {}  # they are numbers from that range, unless the derivation says that it takes them for signs
    outputs = list(SIGNS) if problem.has_margin else _predictions(world)
    if kinds <= (fitted := cost._coding).keys() and not kinds <= set(cost._labels if cost._entries else ()):
        values = in_order(fitted.values())
        renamed = dict(zip(values, outputs)) if len(values) == len(outputs) == 2 else {}
        return {label: renamed.get(value, value) for label, value in fitted.items()}
    return _label_coding(cost, kinds, outputs)


def coded_labels(world: ProblemInstance, labels: list[Outcome]) -> Array:
    """Return the labels as a column of the numbers that the cost reads."""
    scope, read = world.scope(), coding(world, set(labels))
    values = {label: scope.value(world.problem.outcome(read.get(label, label))) for label in set(labels)}
    column = np.array(ar.alike(*(values[label] for label in labels)))
    return column if len(labels) <= 4000 else ar.floats(column)


def rule_by_cases(world: ProblemInstance) -> Formula:
    """Return the formula of a predictor that is given by cases. The first case that applies counts."""
    read, formula = coding(world), sp.nan
    for where, value in world.problem.cases[::-1]:
        prediction = (
            world.problem.outcome(read.get(value, value)) if isinstance(value, str) else as_prediction(value)
        )
        test = (
            sp.true
            if where == "otherwise"
            else nt.Row(*map(notation_of, where if isinstance(where, list) else [where]))
        )
        if test != sp.true:
            test = test.args[0] if is_condition(test.args[0]) else nt.Chain(X, "=", test)
        formula = nt.Cases(prediction, test, formula)
    return Formula(nt.Row(formula))


def require_plain_reading(problem: Problem) -> None:
    """Raise `Unknown` if the problem looks like one whose labels older results may have misread.

    Those results do not say how they read the labels.
    """
    kinds, formula = _kinds(problem), str(problem.data.get("class"))
    is_counted = problem.cost and problem.cost._is_classification and not problem.cost._coding
    if is_counted and len(kinds) == 1 and {value for _, value in problem.cases} == set(SIGNS):
        raise Unknown(
            "there is one kind of label, and the result does not say which output a fit took it for"
        )
    is_margin = formula.startswith(("max(0, 1 - y*(", "log(1 + exp(-y*(", "log(1 + exp(-(y*("))
    if is_margin and len(kinds) == 2 and kinds != set(SIGNS):
        raise Unknown("the class takes the labels as numbers where a margin needs signs. Use loss_class")


def cost_entries(world: ProblemInstance) -> dict[tuple[sp.Expr, sp.Expr], Node]:
    """Return a cost table, keyed by the numbers that stand for its predictions and its labels."""
    cost, outcome = world.problem.cost, world.problem.outcome
    if not (cost and cost._entries):
        return {}
    outputs = _predictions(world)
    actions, labels = _action_coding(cost, outputs), _table_coding(cost, outputs)
    return {
        (outcome(actions.get(action, action)), outcome(labels.get(label, label))): node
        for (action, label), node in cost._entries.items()
        if action in actions or action not in actions.values()
    }


def _label_coding(cost: Cost, labels: Collection[Outcome], outputs: list[sp.Expr]) -> Coding:
    """Map two kinds of label to a classifier's two outputs, if the cost is one for classification."""
    if cost._entries:
        if set(labels) <= set(cost._labels):
            return _table_coding(cost, outputs)
        return _two(labels, _pair(outputs, labels) or SIGNS)
    if cost._name == "zero_one":
        return _two(labels, _pair(outputs, labels))
    return _two(labels, SIGNS) if cost._is_classification else {}


def _table_coding(cost: Cost, outputs: list[sp.Expr]) -> Coding:
    """Code a cost table's own labels. Numbers stay as they are if the table has a row for each output."""
    if _has_rows(cost, outputs) and not _has_words(cost._labels):
        return {}
    return _two(cost._labels, _pair(outputs, cost._labels))


def _action_coding(cost: Cost, outputs: list[sp.Expr]) -> Coding:
    """Code the predictions that a cost table names by its labels."""
    if outputs and _has_rows(cost, outputs):
        return {}
    return {label: value for label, value in _table_coding(cost, outputs).items() if label in cost._actions}


def _has_rows(cost: Cost, outputs: list[sp.Expr]) -> bool:
    return set(outputs) <= set(cost._actions)


def _has_words(labels: Collection[Outcome]) -> bool:
    return any(isinstance(label, str) for label in labels)


def _pair(outputs: list[sp.Expr], labels: Collection[Outcome]) -> Pair | None:
    if len(outputs) == 2:
        return outputs[0], outputs[1]
    if not _has_words(labels) and (set(labels) != set(ZERO_AND_ONE) or set(outputs) <= set(labels)):
        return None
    return next((pair for pair in (SIGNS, ZERO_AND_ONE) if set(outputs) <= set(pair)), None)


def _two(labels: Collection[Outcome], pair: Pair | None) -> Coding:
    with suppress(InputError):
        return coding_of(labels, pair) if pair else {}
    return {}
