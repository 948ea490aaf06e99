"""Check that a predictor's outputs suit the cost and the labels."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import sympy as sp

from symbound.derivation.steps import listed, say
from symbound.errors import InputError, argument
from symbound.learning.costs.prediction_rule import Point, Rule
from symbound.model.costs import Cost
from symbound.model.labels import SIGNS, Outcome, in_order, shown_outcome, spelled
from symbound.model.losses import BoundLoss, bind_loss
from symbound.numerics.facts import Facts

_BITS = (sp.S.Zero, sp.S.One)


def checked_loss(
    cost: Cost, outputs: Collection[Outcome] | None, labels: Collection[Outcome] | None
) -> BoundLoss:
    """Bind the cost to the labels. Raises InputError if these predictions do not suit them.

    `outputs` or `labels` is None if it is not a finite set of known values.
    """
    if (cost._is_margin or cost._name == "table") and labels is None:
        raise InputError(
            f"The {cost._name} cost needs finitely many known labels, which y lacks. Choose another cost."
        )
    if cost._name == "zero_one":
        return _for_zero_one(cost, outputs, labels)
    if cost._name == "table":
        return _for_table(cost, outputs, labels or ())
    loss = bind_loss(cost, None, labels or ())
    cost._check(outputs or (), () if loss.coding else loss.labels)
    return loss


def loss_for_rule(
    cost: Cost, rule: Rule, points: Iterable[Point] | None, labels: Collection[Outcome] | None, facts: Facts
) -> BoundLoss:
    """Bind the cost to the labels, checking what the rule predicts at the points that can occur."""
    return checked_loss(cost, rule.outputs(facts, points) if cost._is_discrete else rule.words(), labels)


def _has_words(outcomes: Collection[Outcome]) -> bool:
    return any(isinstance(each, str) for each in outcomes)


def _pair(
    cost: Cost, outputs: Collection[Outcome], known: Collection[Outcome]
) -> tuple[sp.Expr, sp.Expr] | None:
    """The two outputs of a binary classifier to which the labels must be recoded, or None if none apply."""
    fitted = in_order(cost._coding.values())
    if len(fitted) == 2 and set(outputs) <= set(fitted) and not _has_words(fitted):
        return fitted[0], fitted[1]
    known = {*known, *(cost._coding if set(known) <= cost._coding.keys() else ())}
    if set(outputs) <= set(known):
        return None
    may_be_constant = _has_words(known) or set(known) == set(_BITS)
    fitting = (pair for pair in (SIGNS, _BITS) if set(outputs) <= set(pair))
    return next(fitting, None) if len(outputs) == 2 or may_be_constant else None


def _for_zero_one(
    cost: Cost, outputs: Collection[Outcome] | None, labels: Collection[Outcome] | None
) -> BoundLoss:
    if outputs is None:
        raise _no_classifier("the predictions are not a few known values")
    if labels is None:
        raise _no_classifier("the labels are not a few known values")
    pair = _pair(cost, outputs, labels)
    # Without a pair the labels stay as they are, even if they are words.
    loss = bind_loss(cost, pair, labels) if pair else replace(bind_loss(cost, None), labels=labels)
    strangers = set(outputs) - set(map(loss.read, labels)) - set(pair or ())
    if len(strangers) == len(outputs) and _has_words([*outputs, *labels]):
        raise InputError(
            f"The predictor gives {spelled(outputs)}, but the labels are {spelled(labels)}. Make them agree."
        )
    if len(strangers) > 1 and any(not isinstance(each, str | sp.Integer) for each in strangers):
        raise _no_classifier(f"the predictions {spelled(strangers)} are no labels")
    if not strangers:
        return loss
    shown = listed([shown_outcome(each) for each in in_order(strangers)[:6]], " or ")
    remark = say("No label equals {}, so such a prediction always counts as an error.", shown)
    return replace(loss, remarks=(remark,))


def _for_table(cost: Cost, outputs: Collection[Outcome] | None, labels: Collection[Outcome]) -> BoundLoss:
    if outputs is None:
        raise InputError(
            f"The cost table knows only the predictions {spelled(cost._actions)}, but the predictor "
            "may give others."
        )
    loss = bind_loss(cost, _pair(cost, outputs, cost._actions) if len(cost._labels) == 2 else None, labels)
    loss.cost._check(outputs, list(map(loss.read, labels)))
    return loss


def _no_classifier(reason: str) -> InputError:
    return InputError(
        f"The 0-1 cost counts only exact matches, but {reason}. For regression, give ",
        argument("cost", '"squared"'),
        '; for a classifier, write a condition such as "x >= 0".',
    )
