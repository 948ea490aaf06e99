"""Means that have a closed form for a symbolic number of points."""

import sympy as sp

from symbound.complexity.absolute import WALK_ABS, walk_mean
from symbound.complexity.binary import WALK_MAX, threshold_mean
from symbound.complexity.planning import Mean
from symbound.derivation import notation as nt
from symbound.derivation.indices import SIGMA
from symbound.derivation.steps import EVALUATION, say
from symbound.errors import UnsupportedError
from symbound.suprema.forms import negated
from symbound.suprema.scores import Formula, Score
from symbound.suprema.sums import SignedSums
from symbound.suprema.thresholds import Thresholds

_NO_FORMULA = (
    "This complexity has no closed form for a symbolic number of points. Ask for the supremum, or use a few "
    "symbolic points, such as Sample.symbolic(3)."
)


def mean_for_any_size(score: Score, sums: SignedSums) -> Mean:
    """Return E[score] as a formula in n, with its asymptotic form. Refuse if there is no formula."""
    n, facts = sums.setting.size, sums.setting.facts
    distance = sp.sqrt(2 * n / sp.pi)  # by Stirling's formula
    if isinstance(score, Thresholds):
        working, reason = threshold_mean(n)
        return Mean(
            nt.Shown(nt.product(score.scale, working), score.scale * nt.plain(working)),
            WALK_MAX,
            reason,
            asymptotic=2 * score.scale * distance,
        )
    features = {symbol: sums.features[symbol] for symbol in score.symbols()}
    if isinstance(score, Formula) and not features and not (value := nt.plain(score.form)).has(SIGMA):
        return Mean(value, EVALUATION, say("This is the same for all signs."), asymptotic=value)
    if (
        not features
        or any(feature.has(sp.Indexed) for feature in features.values())
        or any(isinstance(leaf, Formula) for leaf in score.leaves())
    ):
        raise UnsupportedError(_NO_FORMULA)
    # The score depends on the total of the signs alone, and is linear in it on either side of 0.
    at_one, at_minus_one = score.value(features, facts), score.value(negated(features), facts)
    slope = (at_one + at_minus_one) / 2
    reason = say(
        "Only the total of the signs matters. It is a random walk, whose mean distance from 0 is {}.",
        walk_mean(n),
    )
    return Mean(
        nt.Shown(nt.product(slope, walk_mean(n)), slope * nt.plain(walk_mean(n))),
        WALK_ABS,
        reason,
        asymptotic=slope * distance,
    )
