"""Fit a classifier by finding the cheapest labeling that the class can give the sample.

A linear classifier with a given labeling is found by linear programming, without listing the others.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.enclosed import between
from symbound.derivation.indices import POINT
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.steps import Instance, Lemma, Prose, Table, at, listed, say
from symbound.errors import TooLargeError, argument
from symbound.language.numbers import from_python, substitute
from symbound.learning.fitting.cuts import best_cuts
from symbound.learning.fitting.enclosures import smallest
from symbound.learning.fitting.family import CLASS
from symbound.learning.fitting.fit import Fit, member_at
from symbound.learning.fitting.fit_notation import (
    FUNCTION,
    at_point,
    least,
    mean_cost_written,
    readable_value,
)
from symbound.learning.fitting.mean_cost import mean_of_predictions
from symbound.learning.fitting.task import TARGET, BestFit
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.fitting_lemmas import BEST_LABELING, CHEAPEST_CHANGES, NO_REGRET
from symbound.model.classifier import Classifier, Point
from symbound.model.recognition.constraints import Relation
from symbound.model.separation import linear_form
from symbound.numerics.effort import Guarantee
from symbound.numerics.interrupts import interruptible
from symbound.numerics.piecewise import choice
from symbound.shattering.labeling_masks import bits, mask_of
from symbound.shattering.labeling_search import find_labelings
from symbound.solving.planner import method


def separating(task: BestFit, classifier: Classifier, gains: Sequence[int]) -> Point | None:
    """Find parameters for which the condition holds exactly at the points whose gain is negative.

    None means that none were found, not that none exist.
    """
    from scipy.optimize import linprog

    condition, parameters = classifier.condition, classifier.parameters
    is_plain = condition.is_Relational and condition.rel_op not in ("==", "!=") and parameters
    if (
        not is_plain
        or classifier.constraints
        or classifier.requirements
        or task.has_symbols(condition)
        or 0 in gains
    ):
        return None
    if (form := linear_form(Relation.of(condition).excess, parameters)) is None:
        return None
    features, offset = form
    wanted = np.array([gain < 0 for gain in gains])
    columns = [task.bounds(each).low for each in (*features, offset)]
    rows = np.where(wanted, 1, -1)[:, None] * np.column_stack(columns)
    if not np.isfinite(rows).all():
        return None
    # The last variable scales the offset, so that a margin of 1 can be asked for.
    free = [(None, None)] * len(parameters)
    found = interruptible(linprog)(-rows.sum(axis=0), rows, -np.ones(len(rows)), bounds=[*free, (1, None)])
    for digits in (2, 4, 8, 17) if found.success else ():
        point = {w: from_python(float(f"{v / found.x[-1]:.{digits}g}")) for w, v in zip(parameters, found.x)}
        flags = task.bounds(choice(substitute(condition, point), 1, 0))
        if (flags.low == wanted).all() and (flags.high == wanted).all():
            return point
    return None


_OTHERS = say("Other parameters may give the same labels on the sample, and differ elsewhere.")


@dataclass(frozen=True)
class BestLabeling:
    """A labeling of least cost, as a bit mask, with parameters that give it and the reasoning to show."""

    mask: int
    point: Point
    ties: int  # how many labelings have the least cost
    tie_break: Prose  # says how this labeling was chosen among them
    placement: Prose  # says how the parameters were chosen among those that give the labeling
    lemma: Lemma
    reason: Prose
    doubtful: Sequence[int] = ()


@method(BestFit, Guarantee.EXACT, rank=10)
def best_classifier(task: BestFit) -> Fit | None:
    classifier, proof = task.family.classifier, task.proof
    if classifier is None:
        return None
    h, (low, high) = AuxiliarySymbol("h"), classifier.outputs
    domain = nt.Chain(h, "∈", nt.Restriction(CLASS))
    reason = say("Only the vector {} of predictions on the sample matters, and there are finitely many.", h)
    proof.equals(
        least(mean_cost_written(task, sp.IndexedBase(AuxiliarySymbol("h"))[POINT]), domain),
        BEST_LABELING,
        reason,
    )
    price = {y: [task.context.loss.at(f, y) for f in (low, high)] for y in set(task.labels)}
    extra = [price[y][1] - price[y][0] for y in task.labels]
    found = cheapest_labeling(task, classifier, extra)

    def predictions(mask: int) -> list[sp.Expr]:
        return [classifier.outputs[bit] for bit in bits(mask, len(task.rows))]

    value = mean_of_predictions(task, predictions(found.mask))
    doubts = [mean_of_predictions(task, predictions(mask)) for mask in found.doubtful]
    lower = [value, *doubts][smallest([value, *doubts], task.facts)[0]]
    costs = [price[y][bit] for y, bit in zip(task.labels, bits(found.mask, len(task.rows)))]
    table = _table(task, predictions(found.mask), costs)
    uses = [_at_cheapest(task, classifier)] if found.lemma is NO_REGRET else []
    if lower != value:
        reason = found.reason + say(" Some labelings were neither found nor ruled out, which leaves a range.")
        proof.equals(
            nt.Within(value, *nt.ends(between(lower, value))[1:]),
            found.lemma,
            reason,
            table=table,
            bindings=uses,
        )
    else:
        total, tally = _tally(task, costs)
        mean = nt.Over(total, task.size)
        is_reduced = (
            readable_value(value).is_Rational
            and task.size > 1
            and value.as_numer_denom() == (total, task.size)
        )
        proof.equals(
            value if is_reduced else mean, found.lemma, found.reason + tally, table=table, bindings=uses
        )
        if not is_reduced:
            proof.equals(readable_value(value), EVALUATION, say("This is the least mean cost."))
    formula = member_at(classifier, found.point)
    unique = None if found.ties == 1 and (lower != value or value in doubts) else found.ties == 1
    return Fit(formula, found.point, unique=unique, remarks=(_ties(found),))


def _at_cheapest(task: BestFit, classifier: Classifier) -> Instance:
    """The class of the costs, and the cost of the cheaper output at each point."""
    own, *ends = (task.cost._written(each, TARGET) for each in (at_point(FUNCTION), *classifier.outputs))
    return at(F=nt.Braces(nt.Chain(own, ":", nt.Chain(FUNCTION, "∈", CLASS))), u=nt.Smallest(*ends))


def cheapest_labeling(task: BestFit, classifier: Classifier, extra: Sequence[sp.Expr]) -> BestLabeling:
    """Find a labeling of least cost among those that the class can give.

    `extra` is the cost of the high output minus that of the low output, at each point.
    """
    gains = None
    if all(value.is_Rational for value in extra):
        unit = math.lcm(*(value.q for value in extra))
        gains = [value.p * (unit // value.q) for value in extra]
    if gains and (cuts := best_cuts(task, classifier, gains)):
        reason = say(
            "Read along {}, a hypothesis changes its label at most {} {}. Dynamic programming over the "
            "sorted points finds the cheapest labeling that the class can give.",
            cuts.features, cuts.most, "time" if cuts.most == 1 else "times",
        )  # fmt: skip
        rule = say(
            "A boundary can move between two neighbouring points without changing the cost. It is put midway "
            "where the class allows that."
        )
        first = say("Of these, the one with the fewest changes of label is returned, and then the leftmost. ")
        return BestLabeling(cuts.mask, cuts.point, cuts.ties, first, rule, CHEAPEST_CHANGES, reason)
    if gains and len(gains) > limits.SHOWN_LABELS and (point := separating(task, classifier, gains)):
        reason = say(
            "A linear program finds parameters that give each point its cheaper output. They were checked."
        )
        return BestLabeling(mask_of([gain < 0 for gain in gains]), point, 1, (), _OTHERS, NO_REGRET, reason)
    return _by_listing(task, classifier, extra, gains)


def _by_listing(
    task: BestFit, classifier: Classifier, extra: Sequence[sp.Expr], gains: Sequence[int] | None
) -> BestLabeling:
    points = task.setting.points(classifier.inputs)
    try:
        found = find_labelings(classifier, [points[row] for row in task.rows], task.context)
    except TooLargeError as error:
        raise TooLargeError(
            "An exact fit of this class tries all of its labelings. ",
            error.cause,
            remedy=(
                "Use fewer points, or fit the real-valued score with ",
                argument("cost", '"hinge"'),
                " or ",
                argument("cost", '"logistic"'),
                ".",
            ),
        ) from None
    weights = gains or extra
    groups = {weight: mask_of([each == weight for each in weights]) for weight in set(weights)}
    masks = found.in_order()
    totals = [sum(weight * (mask & group).bit_count() for weight, group in groups.items()) for mask in masks]
    distinct = list(dict.fromkeys(totals))
    least_totals = {distinct[k] for k in smallest(list(map(sp.S, distinct)), task.facts)}
    best = [mask for mask, total in zip(masks, totals) if total in least_totals]
    reason = listed(
        [*(words for _, words in found.methods), say("Take the cheapest of the {} labelings.", len(masks))],
        " ",
    )
    first = say("Of these, the one returned has the lower output at the first point where they differ. ")
    point = found.witnesses[best[0]]()
    return BestLabeling(
        best[0], point, len(best), first, _OTHERS, found.methods[-1][0], reason, sorted(found.doubtful)
    )


def _tally(task: BestFit, costs: Sequence[sp.Expr]) -> tuple[sp.Expr, Prose]:
    total = sp.Add(*costs)
    if task.cost._name == "zero_one":
        return total, say(" It makes {} {}.", int(total), "mistake" if total == 1 else "mistakes")
    return readable_value(total), say(" Its costs add up to {}.", readable_value(total))


def _table(task: BestFit, predictions: Sequence[sp.Expr], costs: Sequence[sp.Expr]) -> Table | None:
    if len(task.rows) > limits.SHOWN_LABELS:
        return None
    header = (*((sp.IndexedBase(letter)[POINT],) for letter in ("x", "y", AuxiliarySymbol("h"))), say("cost"))
    return Table(
        header,
        tuple(zip(map(task.setting.point, task.rows), task.labels, predictions, map(readable_value, costs))),
    )


def _ties(found: BestLabeling) -> Prose:
    if found.ties == 1:
        alone = () if found.doubtful else say("No other labeling of the sample has this cost. ")
        return alone + found.placement
    is_cut_short = found.lemma is CHEAPEST_CHANGES and found.ties == limits.COUNTED_TIES
    count = say("At least {}" if is_cut_short else "{}", found.ties)
    return say("{} labelings of the sample tie at this cost. {}{}", count, found.tie_break, found.placement)
