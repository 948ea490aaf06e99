"""Map a sample's labels to a classifier's outputs, and reuse for new data the mapping that a fit used."""

from collections.abc import Collection
from typing import TypeAlias

import sympy as sp

from symbound.derivation.result import Result
from symbound.errors import InputError
from symbound.model.composition import cost_formula
from symbound.model.costs import Cost
from symbound.model.labels import (
    SIGNS,
    Coding,
    Outcome,
    coding_of,
    distinct_labels,
    has_range_of_labels,
    in_order,
    outcome_of,
    side_of,
    spelled,
)
from symbound.model.sample import Sample

Pair: TypeAlias = tuple[sp.Expr, sp.Expr]
_CLASS_NUMBERS = ({0, 1}, {1, 2})  # these labels name classes, even if a range was declared for them


def labels_to_code(cost: Cost, sample: Sample) -> set[Outcome]:
    """Return the distinct labels to map: none if a margin cost is given numbers from a declared range."""
    labels = distinct_labels(sample)
    words = [label for label in labels if isinstance(label, str)]
    if (
        cost._is_classification
        and sample._labels
        and (constants := sample._constants.names.intersection(words))
    ):
        raise InputError(
            f"This cost needs known labels, and {min(constants)} is a constant. Give it a value."
        )
    is_ranged = cost._is_margin and has_range_of_labels(sample) and not words and not cost._coding
    return set() if is_ranged and labels not in _CLASS_NUMBERS else labels


def coding_for(cost: Cost, outputs: Pair | None, labels: Collection[Outcome]) -> Coding:
    """Map each label to what it stands for under this cost. The map is empty if the labels stay as they are.

    `outputs` are the low and the high prediction, if the predictor has just two.
    """
    if not cost._is_classification:
        return {}
    if not all(isinstance(label, str) or label.is_number for label in labels):
        raise InputError("This cost needs known labels, and these depend on constants. Give those values.")
    pair = SIGNS if cost._is_margin else outputs
    if cost._name == "table":
        return _for_table(cost, pair, set(labels))
    if pair is None and not any(isinstance(label, str) for label in labels):
        return {}
    return _onto(pair or SIGNS, labels, cost._coding)


def _for_table(cost: Cost, pair: Pair | None, labels: set[Outcome]) -> Coding:
    """Map the labels for a cost table, which may list either them or the outputs that they stand for."""
    known, earlier = set(cost._labels), cost._coding
    if known <= set(pair or SIGNS) and len(labels) <= 2 and not {*labels, *earlier} <= known:
        return _onto(pair or SIGNS, labels, earlier)
    cost._check((), labels)
    are_words = len(known) == 2 and any(isinstance(label, str) for label in known)
    return _onto(pair, known, earlier) if pair and (are_words or not set(pair) <= set(cost._actions)) else {}


def _onto(pair: Pair, labels: Collection[Outcome], earlier: Coding) -> Coding:
    """Map the labels onto the pair, in agreement with `earlier`, the mapping that a fit used.

    That matters because a few new points may not show both kinds of label.
    """
    if len(earlier) == 2:
        earlier = dict(
            zip(sorted(earlier, key=lambda label: in_order(earlier.values()).index(earlier[label])), pair)
        )
    if earlier and set(labels) <= earlier.keys() and set(earlier.values()) <= set(pair):
        return {} if all(label == value for label, value in earlier.items()) else earlier
    coding = coding_of(labels, pair)
    is_recoded = len(earlier) == 2 and earlier.keys() != set(pair)
    for label in labels:
        value = coding.get(label, label)
        is_stranger = is_recoded and label not in (*earlier, *pair) and side_of(label) is None
        if is_stranger or earlier.get(label) in set(pair) - {value}:
            raise InputError(
                f"The predictor was fitted to the labels {spelled(earlier)}, but these are "
                f"{spelled(labels)}. Write them as they were written for the fit."
            )
    return coding


def coding_parts(cost: Cost, coding: Coding, labels: Collection[Outcome]) -> dict[str, object]:
    """Return the "coding" part of a fit's result: each known label, with what it stands for."""
    reading = coding or {label: label for label in in_order(labels)}
    if cost._is_margin and not set(reading.values()) <= set(SIGNS):
        return {"coding": ()}  # the labels were numbers
    return {"coding": tuple(reading.items())} if cost._is_classification and reading else {}


def as_fitted(cost: Cost, predictor: object) -> Cost:
    """The cost, with the labels read as they were when the predictor was fitted."""
    if not isinstance(predictor, Result) or not cost._is_classification:
        return cost
    fit = predictor.parts.get("fit") or predictor
    if "coding" in fit.parts:
        took_numbers = cost._is_margin and not fit.coding
        return Cost(cost_formula(cost._name)) if took_numbers else cost._with_coding(dict(fit.coding))
    # A regression fit reads no labels, and a saved fit may hold only the labels themselves.
    problem = fit.problem
    if len(given := set(problem.get("y", ()))) != 2:
        return cost
    outputs = in_order(map(outcome_of, problem.get("outputs", SIGNS)))
    return cost._with_coding(dict(zip(in_order(map(outcome_of, given)), outputs)))
