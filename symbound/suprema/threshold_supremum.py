"""The classifiers whose supremum has a formula for a symbolic number of points."""

from dataclasses import dataclass

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.indices import POINT, SIGMA
from symbound.derivation.steps import say
from symbound.errors import UnsupportedError
from symbound.lemmas.support_lemmas import SUPPORT_FINITE
from symbound.lemmas.supremum_lemmas import BEST_CUT
from symbound.model.classifier import Classifier
from symbound.model.distinct_points import require_distinct_values
from symbound.model.sets.interval import Interval
from symbound.numerics.max_over import MaxOver
from symbound.shattering.growth_formulas import index_apart_from
from symbound.shattering.line_family import line_family
from symbound.suprema.objective import Objective
from symbound.suprema.scores import FormulaScore, Score
from symbound.suprema.support_score import SupportScore


@dataclass(frozen=True)
class Thresholds(FormulaScore):
    """The score of a one-way threshold on a symbolic number of distinct points."""

    scale: sp.Expr


def reduce_thresholds(
    objective: Objective, form: sp.Expr, classifier: Classifier, scale: sp.Expr, direction: sp.Expr
) -> Score:
    """Return the score of constants or thresholds on a symbolic number of points. Refuse other classifiers.

    The rewrite starts from `form`, the maximum of Σ σ_i·direction·h_i over the labelings h.
    """
    setting, n = objective.setting, objective.setting.size
    family = line_family(classifier.branches(setting.facts), setting.facts, objective.effort.deadline)
    if (
        family is None
        or not family.is_unrestricted
        or sorted(family.changes) not in ([0, 0], [0, 1])
        or classifier.requirements
    ):
        raise UnsupportedError(
            "Among classifiers, only constants and one-way thresholds have a closed form for a symbolic "
            "number of points. Give points, or ask for the growth function."
        )
    whole = objective.sums.name(sp.S.One, None)
    if family.changes == (0, 0):
        reason = say("All points get the same label, and it can be the sign of their total.")
        objective.rewrite(form, nt.Bars(whole), SUPPORT_FINITE, reason, whole)
        return SupportScore(Interval((sp.Dummy(),), -scale, scale, True, True), (whole,), lambda *_: None)
    require_distinct_values(setting, [family.feature], "values to compare with the threshold")
    side = direction * (1 if family.changes[0] == 1 else -1)
    k = index_apart_from({*setting.names, "m"}, positive=True)  # m is the length of a walk
    prefixes = nt.Largest(
        0,
        nt.Shown(
            nt.Peak(nt.Total(nt.product(-side, SIGMA[POINT]), POINT, k), k, n),
            MaxOver(sp.Sum(-side * SIGMA[POINT], (POINT, 1, k)), k, n),
        ),
    )
    cut = nt.terms(nt.product(side, whole), nt.Product(2, prefixes))
    reason = say(
        "Number the points in increasing order, and start with all of them labelled {}. Moving the "
        "threshold past the first {} points turns their labels round, which changes the sum by twice their "
        "part of it. It may also pass none.",
        nt.Signed(side),
        k,
    )
    first, second, last, following = (
        family.feature.xreplace({POINT: i}) for i in (*sp.Tuple(1, 2), n, POINT + 1)
    )
    increasing = nt.Chain(first, "<", second, "<", nt.Mark("…"), "<", last)
    assumed = say("{}", nt.Shown(increasing, sp.Lt(family.feature, following, evaluate=False)))
    objective.rewrite(form, cut, BEST_CUT, reason, whole, assumed=(assumed,))
    return Thresholds(nt.product(scale, cut), (whole,), False, scale)
