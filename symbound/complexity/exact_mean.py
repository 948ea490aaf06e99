"""Exact methods for the mean of any term, from the values of its signed sums."""

from collections.abc import Iterator

import sympy as sp

from symbound import limits
from symbound.complexity.absolute_mean import absolute_plans, interval_of
from symbound.complexity.enumeration import enumeration_plans, mean_of, tally
from symbound.complexity.mean_plans import Mean, SignMean
from symbound.derivation.steps import say
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.model.pointwise import at_points
from symbound.numerics.effort import Guarantee
from symbound.numerics.polyhedra import Vector
from symbound.solving.planner import Plan, costed_method, method
from symbound.suprema.scores import Score
from symbound.suprema.signed_sums import SignedSums

_CONVERTED_FREELY = 2_000  # this many floats take no time to make rational
_CONVERTED_FOR_ENUMERATION = 20_000
_TRIAL_SIZES = (32, 512, 8192)


@method(SignMean, Guarantee.EXACT, rank=10)
def by_no_signs(goal: SignMean) -> Mean | None:
    if goal.points is None or goal.score.symbols():
        return None
    return Mean(sp.S.Zero, EVALUATION, say("It is 0 for all signs."))


@method(SignMean, Guarantee.EXACT, rank=20)
def by_short_tally(goal: SignMean) -> Mean | None:
    """Tally the values, if a reader can check them. That comes before any cheaper method."""
    if goal.points is None or max(goal.points, len(goal.group.terms)) > limits.TALLY_POINTS:
        return None
    values = tally(goal.score, goal.sums, goal.facts, limits.SHOWN_TERMS)
    return mean_of(values, goal.sums) if values else None


@costed_method(SignMean, Guarantee.EXACT, rank=50)
def by_exact_sums(goal: SignMean) -> Iterator[Plan[Mean]]:
    """Yield the plans that go through the exact values of the signed sums."""
    score, sums, budget = goal.score, goal.sums, goal.budget(Guarantee.EXACT)
    if goal.points is None or not score.is_exact() or len(score.symbols()) * goal.points > limits.CELLS:
        return
    if _may_be_afforded(score, sums, budget):
        yield from _plans(score, list(map(sums.column, score.symbols())), sums, budget)


def _plans(score: Score, columns: list[Vector], sums: SignedSums, budget: int) -> list[Plan[Mean]]:
    """Return the plans in integer arithmetic. Where they do not suit the numbers, sympy is tried last."""
    if interval_of(score):
        (symbol,) = score.symbols()
        plans = list(absolute_plans(columns[0], sums.setting.facts, sums.features.get(symbol)))
        suits_kernels = all(value.is_Rational for value in columns[0])
    else:
        plans = list(enumeration_plans(score, columns, sums.setting.facts))
        suits_kernels = bool(plans)

    def by_sympy() -> Mean | None:
        values = tally(score, sums, sums.setting.facts)
        return None if values is None else mean_of(values, sums)

    return plans if suits_kernels else [*plans, Plan(budget, by_sympy)]


def _may_be_afforded(score: Score, sums: SignedSums, budget: int) -> bool:
    """Whether an exact plan might fit the budget, judged before the sample is made rational.

    Converting many floats is slow, so the plans first state their costs on a part of the sample. A cost grows
    at least in proportion to the number of points.
    """
    setting, size = sums.setting, sums.setting.count or 0
    features = [sums.features.get(symbol) for symbol in score.symbols()]
    if None in features or sp.Tuple(*features).has(*setting.symbols.values()):
        return True  # single signs need no converting, and symbols have no other method
    if size > limits.EXACT_POINTS:
        return False
    if not setting.is_stored_as_floats or size * len(features) <= _CONVERTED_FREELY:
        return True
    if len(features) > 1 and size * len(features) > _CONVERTED_FOR_ENUMERATION:
        return False
    for points in (range(0, size, size // trial) for trial in _TRIAL_SIZES if 2 * trial <= size):
        columns = [tuple(at_points(setting, feature, points)) for feature in features]
        plans = _plans(score, columns, sums, budget)
        if not any(plan.operations * points.step <= budget for plan in plans):
            return False
    return True
