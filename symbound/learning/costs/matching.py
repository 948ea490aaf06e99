"""Check that a cost, the predictions and the labels fit together, and recode the labels where needed."""

from collections.abc import Collection
from dataclasses import dataclass, field

import sympy as sp

from symbound.derivation.steps import Prose, listed, say
from symbound.errors import InputError
from symbound.model.coding import coding_for
from symbound.model.costs import Cost
from symbound.model.labels import SIGNS, Coding, Outcome, in_order, shown_outcome, spelled

_BITS = (sp.S.Zero, sp.S.One)
_NO_CLASSIFIER = (
    'The 0-1 cost counts only exact matches, but {}. For regression, give cost="squared"; for a '
    'classifier, write a condition such as "x >= 0".'
)


@dataclass(frozen=True)
class Match:
    """A cost that fits the predictions and labels, with its label coding and remarks for the user."""

    cost: Cost
    coding: Coding = field(default_factory=dict)
    remarks: tuple[Prose, ...] = ()


def matched(cost: Cost, outputs: Collection[Outcome] | None, labels: Collection[Outcome] | None) -> Match:
    """Fit the cost to these predictions and labels, or raise InputError.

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
    coding = coding_for(cost, None, labels or ())
    cost._check(outputs or (), () if coding else labels or ())
    return Match(cost, coding)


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
) -> Match:
    if outputs is None:
        raise InputError(_NO_CLASSIFIER.format("the predictions are not a few known values"))
    if labels is None:
        raise InputError(_NO_CLASSIFIER.format("the labels are not a few known values"))
    pair = _pair(cost, outputs, labels)
    coding = coding_for(cost, pair, labels) if pair else {}
    strangers = set(outputs) - {coding.get(label, label) for label in labels} - set(pair or ())
    if len(strangers) == len(outputs) and _has_words([*outputs, *labels]):
        raise InputError(
            f"The predictor gives {spelled(outputs)}, but the labels are {spelled(labels)}. Make them agree."
        )
    if len(strangers) > 1 and any(not isinstance(each, str | sp.Integer) for each in strangers):
        raise InputError(_NO_CLASSIFIER.format(f"the predictions {spelled(strangers)} are no labels"))
    if not strangers:
        return Match(cost, coding)
    shown = listed([shown_outcome(each) for each in in_order(strangers)[:6]], " or ")
    remark = say("No label equals {}, so such a prediction always counts as an error.", shown)
    return Match(cost, coding, (remark,))


def _for_table(cost: Cost, outputs: Collection[Outcome] | None, labels: Collection[Outcome]) -> Match:
    if outputs is None:
        raise InputError(
            f"The cost table knows only the predictions {spelled(cost._actions)}, but the predictor "
            "may give others."
        )
    coding = coding_for(cost, _pair(cost, outputs, cost._actions) if len(cost._labels) == 2 else None, labels)
    cost = cost._recoded(coding)
    cost._check(outputs, [coding.get(label, label) for label in labels])
    return Match(cost, coding)
