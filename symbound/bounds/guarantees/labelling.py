"""How the labels in a bound's data are recoded for a classification cost."""

from symbound.errors import InputError
from symbound.model.coding import Pair, coding_for, kinds_for
from symbound.model.costs import Cost
from symbound.model.distributions.distribution import Distribution
from symbound.model.labels import SIGNS, Coding, declared_labels
from symbound.model.sample import Sample


def coding_in_bound(
    cost: Cost | None,
    outputs: Pair | None,
    has_margin: bool,
    sample: Sample | None,
    anywhere: Sample,
    distribution: Distribution | None,
) -> Coding:
    """Return the mapping from the labels as given to the values that the cost expects.

    A bound covers every point that may be drawn, so the declared labels count as well as the observed ones.
    """
    pair = SIGNS if has_margin else outputs
    if cost is None or not cost._is_classification or not (pair or cost._is_margin):
        return {}
    declared = declared_labels(anywhere) if distribution is None else distribution._labels()
    if declared is None:
        raise InputError(
            "This cost is for classification, but the distribution's label does not take just a few known "
            'values. Use a label such as "y = sign(x)", or a cost such as "absolute".'
        )
    return coding_for(
        cost, pair, {*(kinds_for(cost, sample) if sample and sample._labels else ()), *declared}
    )
