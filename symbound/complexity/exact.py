"""The exact mean of one term, if a plan for it is affordable."""

import sympy as sp

from symbound import limits
from symbound.complexity.absolute import absolute_plans, interval_of, mean_of_groups
from symbound.complexity.binary import mean_of_labelings
from symbound.complexity.enumeration import enumeration_plans, mean_of, tally
from symbound.complexity.planning import Mean
from symbound.derivation.steps import EVALUATION, say
from symbound.model.pointwise import at_points
from symbound.numerics.polyhedra import Vector
from symbound.solving.planner import Plan, cheapest
from symbound.suprema.all_functions import Unconstrained
from symbound.suprema.scores import Score
from symbound.suprema.sums import SignedSums

_CONVERTED_FREELY = 2_000  # this many floats take no time to make rational
_CONVERTED_FOR_ENUMERATION = 20_000
_TRIAL_SIZES = (32, 512, 8192)


def exact_mean(score: Score, sums: SignedSums, budget: int, shows_working: bool) -> Mean | None:
    """Return E[score] exactly, or None if no plan fits the budget. Doubtful labelings give an enclosure.

    With `shows_working`, a tally that a reader can check comes before any cheaper method.
    """
    facts, size, symbols = sums.setting.facts, sums.setting.count or 0, score.symbols()
    if not symbols:
        return Mean(sp.S.Zero, EVALUATION, say("It is 0 for all signs."))
    is_tallied = shows_working and size <= limits.TALLY_POINTS
    if is_tallied and (values := tally(score, sums, facts, limits.SHOWN_TERMS)):
        return mean_of(values, sums)
    if isinstance(score, Unconstrained):
        return mean_of_groups(score, facts)
    if mean := mean_of_labelings(score, size, facts, budget):
        return mean
    if (
        not score.is_exact()
        or len(symbols) * size > limits.CELLS
        or not _may_be_afforded(score, sums, budget)
    ):
        return None
    return cheapest(_plans(score, list(map(sums.column, symbols)), sums, budget), budget)


def _plans(score: Score, columns: list[Vector], sums: SignedSums, budget: int) -> list[Plan[Mean]]:
    """Return the plans in integer arithmetic. Where they do not suit the numbers, sympy is tried last."""
    if interval_of(score):
        plans = list(absolute_plans(columns[0], sums.setting.facts))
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
