"""For each term of the mean, the best guarantee that is affordable: exact, enclosed, or sampled."""

from dataclasses import dataclass

import numpy as np
import sympy as sp

from symbound import limits
from symbound.complexity.absolute import absolute_plans, mean_of_groups
from symbound.complexity.any_size import mean_for_any_size
from symbound.complexity.binary import binary_plans, sign_vectors
from symbound.complexity.enclosing import Task, enclosure_plans
from symbound.complexity.enumeration import enumeration_plans, mean_of, tally
from symbound.complexity.planning import Mean, cheapest
from symbound.complexity.sampling import sampled_means
from symbound.derivation import notation as nt
from symbound.derivation.steps import EVALUATION, Lemma, say
from symbound.errors import TooLargeError, UnsupportedError
from symbound.model.sets.interval import Interval
from symbound.suprema.all_functions import Unconstrained
from symbound.suprema.batches import Features
from symbound.suprema.block import Block
from symbound.suprema.objective import Objective
from symbound.suprema.scores import Score
from symbound.suprema.sums import SignedSums

MONOTONICITY = Lemma(
    "monotonicity", "A smaller and a larger class", "If F is part of G, then 0 <= R(F) <= R(G)."
)
_CONVERTED_FREELY = 20_000  # numbers that may be made rational just to find out whether that helps


@dataclass(frozen=True)
class Term:
    """weight·E[written]"""

    weight: sp.Expr
    score: Score
    written: sp.Expr


def interval_of(score: Score) -> Interval | None:
    return score.set if isinstance(score, Block) and isinstance(score.set, Interval) else None


@np.errstate(all="ignore")  # an overflow widens an interval to infinity, and that is refused
def means_of(objective: Objective, terms: list[Term]) -> list[Mean]:
    effort, sums, size = objective.effort, objective.sums, objective.setting.count
    if size is None:
        if not effort.tries_exact_first:
            raise UnsupportedError("A numeric method needs points. Leave out method=, or give the points.")
        return [mean_for_any_size(term.score, sums) for term in terms]
    # Many terms share the budget, unless nothing but an exact answer will do.
    budget = limits.OPERATIONS if effort.method == "exact" else limits.OPERATIONS * 2 // max(2, len(terms))
    means: dict[int, Mean] = {}

    def try_exact() -> None:
        for k, term in enumerate(terms):
            in_time = effort.method == "exact" or not effort.deadline.has_passed
            if k not in means and in_time and (mean := _exact(term.score, sums, len(terms), budget)):
                means[k] = mean

    if effort.tries_exact_first:
        try_exact()
    pending = [k for k in range(len(terms)) if k not in means]
    if pending and effort.method == "exact":
        raise TooLargeError(
            f"The exact mean of {terms[pending[0]].written} over the 2^{size} sign vectors is too large a "
            "computation. "
            "Leave out method= to get an enclosure, use fewer points, or round the data to fewer digits."
        )
    tasks = _tasks(objective, {k: terms[k] for k in pending})
    if effort.method != "monte-carlo":
        means |= {
            k: mean
            for k, task in tasks.items()
            if (mean := cheapest(enclosure_plans(task), limits.OPERATIONS * 4))
        }
    if effort.method == "enclosure":
        try_exact()  # which encloses the value too
    if left := [k for k in tasks if k not in means]:
        if effort.method == "enclosure":
            raise TooLargeError(
                f"No deterministic method can cover the 2^{size} sign vectors. Use method='monte-carlo'."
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


def _exact(score: Score, sums: SignedSums, terms: int, budget: int) -> Mean | None:
    facts, size = sums.setting.facts, sums.setting.count or 0
    if not score.symbols():
        return Mean(sp.S.Zero, EVALUATION, say("It is 0 for all signs."))
    if size <= limits.TALLY_POINTS and terms <= limits.TALLY_POINTS:
        values = tally(score, sums, facts)
        if values and len(values) <= limits.SHOWN_TERMS:
            return mean_of(values, sums)
    if isinstance(score, Unconstrained):
        return mean_of_groups(score, facts)
    if not _is_worth_converting(score, sums):
        return None
    if interval_of(score):
        plans = list(absolute_plans(sums.column(score.symbols()[0]), facts))
        if mean := cheapest(plans, budget):
            return mean
        if plans and sums.column(score.symbols()[0])[0].is_Rational and size > 64:
            return None
    elif (vectors := sign_vectors(score, size)) and (
        mean := cheapest(binary_plans(vectors, size, facts), budget)
    ):
        if score.is_exact():
            return mean
        most = cheapest(
            binary_plans(sign_vectors(score, size, doubtful=True) or vectors, size, facts), budget
        )
        reason = say(
            "The labelings that were found give a lower bound, and all that may occur give an upper one."
        )
        return most and Mean(nt.within(mean.value, mean.value, most.value), MONOTONICITY, reason)
    return cheapest(enumeration_plans(score, sums, facts, budget), budget) if score.is_exact() else None


def _is_worth_converting(score: Score, sums: SignedSums) -> bool:
    """A large sample is made rational only if a sum has few distinct terms, or terms with few digits."""
    size, symbols = sums.setting.count or 0, score.named_sums()
    if size * len(symbols) <= _CONVERTED_FREELY // 10 or sums.setting.symbols.keys() & {
        str(s) for v in symbols for s in sums.features.get(v, v).free_symbols
    }:
        return True
    if size > limits.EXACT_POINTS:
        return False
    if not sums.setting.is_stored_as_floats:
        return True
    head = np.abs(sums.floats(symbols[0])[0][:5000])
    is_short = any(
        np.allclose(head * 10**k, np.rint(head * 10**k), rtol=1e-13, atol=0)
        and head.mean() * 10**k * size**2 < 4 * limits.POLYNOMIAL_BITS
        for k in range(7)
    )
    return size * len(symbols) <= (limits.EXACT_POINTS if len(symbols) == 1 else _CONVERTED_FREELY) and (
        is_short or len(np.unique(head)) <= 64
    )
