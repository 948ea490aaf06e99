"""The methods for the mean of each term: exact, enclosed or sampled. The best affordable one is used."""

import numpy as np

from symbound import mentions
from symbound.complexity.mean_plans import Mean, SignMean, Term, TermGroup
from symbound.complexity.sampled_signs import sampled_means
from symbound.errors import UnsupportedError
from symbound.numerics.effort import Guarantee
from symbound.solving.planner import attempt
from symbound.suprema.objective import Objective


@np.errstate(all="ignore")  # an overflow widens an interval to infinity, and that is refused
def means_of(objective: Objective, terms: list[Term]) -> list[Mean]:
    """Return the mean of each term: exact if affordable, else enclosed, else sampled.

    Each stage takes the terms that are left all together, since they share its tolerance or its draws.
    """
    effort, has_points = objective.effort, objective.setting.count is not None
    if not has_points and not effort.tries_exact_first:
        raise UnsupportedError(
            "A numeric method needs points. Leave out ", mentions.METHOD, ", or give the points."
        )
    exact: list[Mean | None] = [None] * len(terms)
    if effort.tries_exact_first:
        is_last_stage = effort.method == "exact" or not has_points
        exact = _attempted(TermGroup(objective, terms), [Guarantee.EXACT], is_last_stage)
    left = TermGroup(objective, [term for term, mean in zip(terms, exact) if mean is None])
    numeric = iter(_numeric_means(left))
    return [mean or next(numeric) for mean in exact]


def _numeric_means(group: TermGroup) -> list[Mean]:
    method = group.objective.effort.method
    enclosed: list[Mean | None] = [None] * len(group.terms)
    if method == "enclosure":  # an exact value is an enclosure too
        enclosed = _attempted(group, [Guarantee.ENCLOSURE, Guarantee.EXACT], is_last_stage=True)
    elif method == "auto":
        enclosed = _attempted(group, [Guarantee.ENCLOSURE], is_last_stage=False)
    left = [group.tasks[index] for index, mean in enumerate(enclosed) if mean is None]
    sampled = iter(sampled_means(left) if left else ())
    return [mean or next(sampled) for mean in enclosed]


def _attempted(group: TermGroup, allowed: list[Guarantee], is_last_stage: bool) -> list[Mean | None]:
    """Return each term's mean, or None where no method succeeds. The last stage refuses instead."""
    means = []
    for index in range(len(group.terms)):
        goal = SignMean(group.objective.context, group, index, allowed)
        if (mean := attempt(goal)) is None and is_last_stage:
            raise goal.refusal()
        means.append(mean)
    return means
