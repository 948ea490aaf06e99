"""The numbers that a cost for classification reads in place of labels and predictions."""

from collections.abc import Collection
from contextlib import suppress

import numpy as np
import sympy as sp

from symbound.checking.verifying.classes.families import Table
from symbound.checking.verifying.classes.outputs import ZERO_AND_ONE, output_pair, predicted
from symbound.checking.verifying.evaluation import arithmetic as ar
from symbound.checking.verifying.evaluation.arithmetic import Array
from symbound.checking.verifying.evaluation.scope import World
from symbound.checking.verifying.problems.declared import declared_family
from symbound.errors import InputError
from symbound.language.syntax import Node
from symbound.model.costs import Cost
from symbound.model.labels import SIGNS, Coding, Outcome, coding_of, outcome_of

Pair = tuple[sp.Expr, sp.Expr]


def declared_outputs(world: World) -> tuple[Array, Array] | None:
    """Of the classifiers that the problem is about."""
    rule = world.problem.rule
    return None if rule is None else output_pair(world.scope(), declared_family(world, rule))


def _predictions(world: World) -> list[sp.Expr]:
    """Where the form does not show two outputs, the derivation's own reading of the labels counts."""
    rule = world.problem.rule
    found = [] if rule is None else predicted(world.scope(), declared_family(world, rule))
    return found if len(found) == 2 else list(world.problem.stated_outputs) or found


def coded_labels(world: World, labels: list[Outcome]) -> Array:
    """As the cost reads them. A sample may lack one of the distribution's labels."""
    problem, kinds = world.problem, set(labels)
    if isinstance(table := problem.distribution and problem.distribution._source, Table) and table.has_label:
        kinds |= {outcome_of(row[1]) for row in table.rows()}
    is_bound = "delta" in problem.quantities and problem.ask != "rademacher"
    is_scored = is_bound or "cost" in problem.data or "loss" in problem.data
    cost, coding = problem.cost or Cost("zero_one"), dict[Outcome, sp.Expr]()
    if cost._is_classification and (is_scored or problem.words):
        coding |= _label_coding(cost, kinds, list(SIGNS) if "margin" in problem.data else _predictions(world))
    scope = world.scope()
    values = {label: scope.value(problem.outcome(coding.get(label, label))) for label in set(labels)}
    column = np.array([values[label] for label in labels])
    return column if len(labels) <= 4000 else ar.floats(column)


def cost_entries(world: World) -> dict[tuple[sp.Expr, sp.Expr], Node]:
    """A cost table, by the numbers that stand for its predictions and its labels."""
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
    """Two kinds of label stand for a classifier's two outputs, if it is their mistakes that count."""
    if cost._entries:
        if set(labels) <= set(cost._labels):
            return _table_coding(cost, outputs)
        return _two(labels, _pair(outputs, labels) or SIGNS)
    if cost._name == "zero_one":
        return _two(labels, _pair(outputs, labels))
    return _two(labels, SIGNS) if cost._is_classification else {}


def _table_coding(cost: Cost, outputs: list[sp.Expr]) -> Coding:
    """Of a table's own labels. Numbers stay as they are if the table has a row for each output."""
    if _has_rows(cost, outputs) and not _has_words(cost._labels):
        return {}
    return _two(cost._labels, _pair(outputs, cost._labels))


def _action_coding(cost: Cost, outputs: list[sp.Expr]) -> Coding:
    """Of the predictions that a table names by its labels."""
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
