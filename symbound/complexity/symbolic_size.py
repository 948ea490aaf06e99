"""Means that have a closed form for a symbolic number of points."""

import sympy as sp

from symbound.complexity.absolute_mean import by_central_limit, mean_slope, walk_mean
from symbound.complexity.labeling_means import threshold_mean
from symbound.complexity.mean_plans import Mean, SignMean
from symbound.derivation import notation as nt
from symbound.derivation.indices import SIGMA
from symbound.derivation.steps import at, say
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.sign_lemmas import WALK_ABS, WALK_MAX
from symbound.model.setting import SIZE
from symbound.numerics.effort import Guarantee
from symbound.solving.planner import method
from symbound.suprema.scores import FormulaScore
from symbound.suprema.threshold_supremum import Thresholds


@method(SignMean, Guarantee.EXACT, rank=10)
def by_highest_point(goal: SignMean) -> Mean | None:
    """Return the mean for thresholds on n distinct points, from the maximum of a random walk."""
    if not isinstance(score := goal.score, Thresholds):
        return None
    working, reason = threshold_mean(SIZE)
    return Mean(
        nt.Shown(nt.product(score.scale, working), score.scale * nt.plain(working)),
        WALK_MAX,
        reason,
        asymptotic=2 * score.scale * by_central_limit(sp.S.One),
    )


@method(SignMean, Guarantee.EXACT, rank=20)
def by_constant_formula(goal: SignMean) -> Mean | None:
    score = goal.score
    if goal.points is not None or not isinstance(score, FormulaScore) or score.symbols():
        return None
    if (value := nt.plain(score.form)).has(SIGMA):
        return None
    return Mean(value, EVALUATION, say("This is the same for all signs."), asymptotic=value)


@method(SignMean, Guarantee.EXACT, rank=30)
def by_total_of_signs(goal: SignMean) -> Mean | None:
    """Return the mean of a score whose features are the same at every point."""
    score = goal.score
    if goal.points is not None or any(isinstance(leaf, FormulaScore) for leaf in score.leaves()):
        return None
    features = {symbol: goal.sums.features[symbol] for symbol in score.symbols()}
    if not features or any(feature.has(sp.Indexed) for feature in features.values()):
        return None
    slope, distance = mean_slope(score, features, goal.facts), walk_mean(SIZE)
    reason = say(
        "Only the total of the signs matters. It is a random walk, whose mean distance from 0 is {}.",
        distance,
    )
    return Mean(
        nt.Shown(nt.product(slope, distance), slope * nt.plain(distance)),
        WALK_ABS,
        reason,
        asymptotic=slope * by_central_limit(sp.S.One),
        bindings=[at()],
    )
