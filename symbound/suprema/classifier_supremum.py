"""The supremum over a class with two outputs: the best of its labelings."""

import numpy as np
import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.indices import INPUT, POINT, SIGMA
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.steps import at, say
from symbound.errors import TooLargeError
from symbound.lemmas.supremum_lemmas import RECODING
from symbound.model.classifier import Classifier
from symbound.shattering.labeling_masks import Labelings, mask_of
from symbound.shattering.labeling_search import find_labelings
from symbound.shattering.labeling_tables import labeling_table
from symbound.suprema.combined_scores import SumScore
from symbound.suprema.labeling_score import LabelingScore
from symbound.suprema.objective import Objective
from symbound.suprema.rewrites import FUNCTION, Rewrite, sentences
from symbound.suprema.scores import FixedScore, Score
from symbound.suprema.threshold_supremum import reduce_thresholds
from symbound.suprema.unlisted_labelings import Order, UnlistedScore, orders_of

_H, _H_I = AuxiliarySymbol("h"), sp.IndexedBase(AuxiliarySymbol("h"))[POINT]


def reduce_classifier(
    objective: Objective, before: sp.Expr, name: sp.Expr, classifier: Classifier, factor: sp.Expr
) -> Score:
    """Return the score of a classifier, and record the rewrites that lead to it.

    `factor` multiplies the predictions. It may differ between points, but only in its sign.
    """
    setting, facts = objective.setting, objective.facts
    low, high = classifier.outputs
    weight = factor * (high - low) / 2
    weights = setting.values(weight) if weight.has(sp.Indexed) else [weight]
    scale, flipped = facts.absolute(weights[0]), [facts.sign(each) < 0 for each in weights]
    direction = sp.S.One if not any(flipped) else weight / scale
    body = nt.Total(nt.product(SIGMA[POINT], direction, _H_I), POINT, setting.size)
    form = nt.MaxOf(body, nt.Chain(_H, "∈", nt.Restriction(name)))
    middle = factor * (low + high) / 2
    offset = objective.sums.name(middle, None)
    uses = [at(u=nt.Call(FUNCTION, INPUT[POINT]), a=low, b=high)]
    if offset != 0 or scale != 1:
        over_labels = nt.Sup(body, nt.Listing(_H), nt.Chain(_H, "∈", name))
        reason = say(
            "Sign {} is multiplied by {}, where the label {} is {} or {}.",
            POINT,
            nt.terms(middle, nt.product(weight, _H_I)),
            _H_I,
            nt.Signed(-1),
            nt.Signed(1),
        )
        after = nt.terms(offset, nt.product(scale, over_labels))
        objective.rewrite(before, after, RECODING, reason, offset, bindings=uses)
        before = over_labels
    reason = say("Only the vector {} of labels on the sample matters.", _H)
    rewrite = Rewrite(before, form, RECODING, reason, bindings=uses)
    if setting.count is None:
        score = reduce_thresholds(objective, form, classifier, scale, direction)
    else:
        flipped *= setting.count // len(flipped)
        found, scaled, signs = (
            _labelings(objective, classifier),
            nt.product(scale, form),
            objective.sums.signs,
        )
        if isinstance(found, Labelings):
            score = LabelingScore(scaled, signs, found, scale, mask_of(flipped))
            rewrite = _listing(objective, before, form, found)
        else:
            flips = 1.0 - 2.0 * np.array(flipped)
            score = UnlistedScore(scaled, signs, classifier, found, scale, flips, setting)
    objective.rewrites.append(rewrite)
    return SumScore((FixedScore.of(offset), score))


def _labelings(objective: Objective, classifier: Classifier) -> Labelings | list[Order] | None:
    """List the labelings. If they are too many, return an `Order` for each branch instead, or None."""
    setting, effort, size = objective.setting, objective.effort, objective.setting.count or 0
    orders = None
    if size > limits.CUBE_POINTS and not classifier.requirements:
        orders = orders_of(classifier.branches(setting.facts), setting, effort.deadline)
    if orders and effort.method != "exact":
        count = sum(order.count for order in orders)
        is_one_family = len(orders) == 1 and max(orders[0].changes) <= 2
        has_exact_mean = is_one_family and count <= limits.LABELINGS // 3 and size <= limits.NESTED_POINTS
        if effort.method == "monte-carlo" or not (has_exact_mean or count * size <= limits.CELLS):
            return orders
    try:
        seconds = effort.deadline.left * 0.7  # which leaves time for a fallback
        return find_labelings(classifier, setting.points(classifier.inputs), objective.context, seconds)
    except TooLargeError:
        if effort.method == "exact" or classifier.requirements:
            raise
        return orders


def _listing(objective: Objective, before: sp.Expr, form: sp.Expr, found: Labelings) -> Rewrite:
    table = labeling_table(found, (sp.S.NegativeOne, sp.S.One), objective.setting)
    count = say("{}", len(found.witnesses))
    if found.doubtful:
        count = say("between {} and {}", len(found.witnesses), len(found.witnesses) + len(found.doubtful))
    reason = sentences(
        say("Only the labels {} on the sample matter.", nt.Chain(_H, "=", nt.Row(_H_I))),
        *(reason for _, reason in found.methods),
        say(
            "The number of labelings is {}{}.",
            count,
            "; the table gives parameters for each" if table else "",
        ),
    )
    return Rewrite(before, form, found.methods[-1][0], reason, table=table)
