"""For each term of the mean, the best guarantee that is affordable: exact, enclosed, or sampled."""

from dataclasses import dataclass

import numpy as np
import sympy as sp

from symbound import limits
from symbound.complexity.any_size import mean_for_any_size
from symbound.complexity.enclosing import Task, enclosure_plans
from symbound.complexity.exact import exact_mean
from symbound.complexity.planning import Mean
from symbound.complexity.sampling import sampled_means
from symbound.errors import TooLargeError, UnsupportedError
from symbound.solving.planner import cheapest
from symbound.suprema.batches import Features
from symbound.suprema.objective import Objective
from symbound.suprema.scores import Score


@dataclass(frozen=True)
class Term:
    """One term of the complexity: weight·E[score]. `written` is the score as the proof displays it."""

    weight: sp.Expr
    score: Score
    written: sp.Expr


@np.errstate(all="ignore")  # an overflow widens an interval to infinity, and that is refused
def means_of(objective: Objective, terms: list[Term]) -> list[Mean]:
    """Return the mean of each term: exact if affordable, else enclosed, else sampled."""
    effort, sums, size = objective.effort, objective.sums, objective.setting.count
    if size is None:
        if not effort.tries_exact_first:
            raise UnsupportedError("A numeric method needs points. Leave out method=, or give the points.")
        return [mean_for_any_size(term.score, sums) for term in terms]
    # Many terms share the budget, unless nothing but an exact answer will do.
    budget = limits.OPERATIONS if effort.method == "exact" else limits.OPERATIONS * 2 // max(2, len(terms))
    shows_working = len(terms) <= limits.TALLY_POINTS
    means: dict[int, Mean] = {}

    def try_exact() -> None:
        for k, term in enumerate(terms):
            in_time = effort.method == "exact" or not effort.deadline.has_passed
            if k not in means and in_time and (mean := exact_mean(term.score, sums, budget, shows_working)):
                means[k] = mean

    if effort.tries_exact_first:
        try_exact()
    pending = [k for k in range(len(terms)) if k not in means]
    if pending and effort.method == "exact":
        raise TooLargeError(
            f"The exact mean of {terms[pending[0]].written} over the 2^{size} sign vectors is too large a "
            "computation. Leave out method= to get an enclosure, use fewer points, or round the data to "
            "fewer digits."
        )
    tasks = _tasks(objective, {k: terms[k] for k in pending})
    if effort.method != "monte-carlo":
        means |= {
            k: mean
            for k, task in tasks.items()
            if (mean := cheapest(enclosure_plans(task), limits.OPERATIONS * 4))
        }
    if effort.method == "enclosure":
        try_exact()  # an exact value is an enclosure too
    if left := [k for k in tasks if k not in means]:
        if effort.method == "enclosure":
            raise TooLargeError(
                f'No deterministic method can cover the 2^{size} sign vectors. Use method="monte-carlo".'
            )
        means |= dict(zip(left, sampled_means([tasks[k] for k in left])))
    return [means[k] for k in range(len(terms))]


def _tasks(objective: Objective, terms: dict[int, Term]) -> dict[int, Task]:
    if not terms:
        return {}
    features = Features(
        objective.sums, [symbol for term in terms.values() for symbol in term.score.named_sums()]
    )
    tasks = {}
    for k, term in terms.items():
        unit, score = term.score.normalised()
        weight = objective.scale * term.weight * unit
        atol = objective.effort.atol / len(terms) / float(weight) if weight.is_number and weight != 0 else 0.0
        tasks[k] = Task(score, unit, features, objective.effort, atol, 1 / len(terms))
    return tasks
