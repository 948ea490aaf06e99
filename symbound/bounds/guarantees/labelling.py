"""How the labels of a bound's data are read, where its cost is one for classification."""

import sympy as sp

from symbound.errors import InputError
from symbound.model.costs import Cost
from symbound.model.distributions.distribution import Distribution
from symbound.model.labels import SIGNS, Coding, Outcome, coding_of, labels_of, outcome_of
from symbound.model.sample import Sample


def coding_for(
    cost: Cost | None,
    outputs: tuple[sp.Expr, sp.Expr] | None,
    has_margin: bool,
    sample: Sample | None,
    anywhere: Sample,
    distribution: Distribution | None,
) -> Coding:
    if cost is None or not cost._is_classification:
        return {}
    pair = SIGNS if has_margin or cost._is_margin else outputs
    if pair is None:
        return {}
    labels = {*(labels_of(sample) if sample and sample._labels else ()), *_declared(anywhere, distribution)}
    if cost._name == "table":
        cost._check((), labels)
        if set(pair) <= set(cost._actions) and not any(isinstance(label, str) for label in cost._labels):
            return {}
        labels = set(cost._labels)
    return coding_of(labels, pair)


def _declared(anywhere: Sample, distribution: Distribution | None) -> list[Outcome]:
    if distribution is None:
        sets = [c.children[1] for c in anywhere._support if c.kind == "member" and c.children[0].text == "y"]
        return [outcome_of(item.place.text) for each in sets if each.kind == "set" for item in each.children]
    joint = distribution._own
    if joint.label is None:
        return list(map(outcome_of, getattr(distribution._source, "words", ())))
    values = joint.values(joint.label)
    if values is None or not all(value.is_number for value in values):
        raise InputError(
            "This cost is for classification, but the distribution's label does not take just a few known "
            'values. Use a label such as "y = sign(x)", or a cost such as "absolute".'
        )
    return list(values)
