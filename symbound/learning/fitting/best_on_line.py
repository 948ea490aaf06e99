"""Find the best threshold, union of intervals or similar classifier when x is a number with a density."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Prose, Table, say
from symbound.errors import TooLargeError, UnsupportedError
from symbound.language.numbers import substitute
from symbound.learning.fitting.boundaries import boundaries, parameters_for
from symbound.learning.fitting.enclosures import smallest
from symbound.learning.fitting.fit import member_at
from symbound.learning.fitting.fit_notation import (
    BEST_IN_CLASS,
    COST,
    readable_value,
)
from symbound.learning.fitting.population_goal import BestHypothesis, BestInClass
from symbound.learning.integration.expectation import expectation
from symbound.learning.integration.kinks import Piece, merge_pieces
from symbound.learning.optimal.actions import ActionInterval
from symbound.learning.optimal.minimisers import representative
from symbound.lemmas.fitting_lemmas import CROSSINGS
from symbound.model.classifier import Branch, Classifier, Point, holds
from symbound.model.sign_chart import sign_chart
from symbound.numerics.effort import Guarantee
from symbound.numerics.indicators import plain_cost
from symbound.numerics.piecewise import choice
from symbound.shattering.line_family import LineFamily, line_family
from symbound.solving.planner import method

_NO_METHOD = (
    "Under a distribution with a density, the best classifier is known only for thresholds, intervals and "
    "their like on the line, whose boundaries are free to reach the best places. Use such a class."
)


@dataclass(frozen=True)
class _Line:
    branch: Branch
    free: Branch  # without the bounds on single parameters, which are checked once the boundaries are known
    family: LineFamily


@method(BestInClass, Guarantee.EXACT, rank=30)
def best_on_the_line(goal: BestInClass) -> BestHypothesis | None:
    classifier, proof = goal.family.classifier, goal.proof
    if classifier is None:
        return None
    joint = goal.population.joint
    if len(joint.inputs) > 1 or not joint.is_atomless(joint.inputs[0]) or classifier.requirements:
        raise UnsupportedError(_NO_METHOD)
    lines = [_line(goal, branch) for branch in classifier.branches(goal.facts)]
    ends, better = _stretches(goal, classifier)
    most = [max(line.family.changes[start] for line in lines) for start in (0, 1)]
    choices, reason, table = _best_labelings(goal, classifier, ends, better, most)
    placed = [
        (labels, *found)
        for labels in choices
        for line in lines
        if (found := _placed(goal, line, ends, labels))
    ]
    if not placed:
        raise UnsupportedError(_NO_METHOD)
    labels, point, is_reached = max(placed, key=lambda each: each[-1])
    proof.equals(st.Risk(COST, BEST_IN_CLASS), CROSSINGS, reason, table=table)
    (x,), (low, high) = goal.inputs, classifier.outputs
    cuts = [-sp.oo, *(end for end, (a, b) in zip(ends[1:], pairwise(labels)) if a != b), sp.oo]
    positive = sp.Or(*(_inside(x, a, b) for a, b in list(pairwise(cuts))[1 - labels[0] :: 2]))
    goal.write_cost(choice(positive, high, low), proof)
    if not is_reached:
        remark = say("The class approaches its least cost as a boundary goes to infinity.")
        return BestHypothesis(None, remarks=(remark,))
    ties = (say("Other labelings of the stretches do as well."),) if len(choices) > 1 else ()
    return BestHypothesis(member_at(classifier, point), point, ties)


def _line(goal: BestInClass, branch: Branch) -> _Line:
    linking = tuple(c for c in branch.constraints if len(c.free_symbols & {*branch.parameters}) > 1)
    free = replace(branch, constraints=linking)
    family = line_family([free], goal.facts, goal.effort.deadline)
    if family is None or family.feature != goal.inputs[0]:
        raise UnsupportedError(_NO_METHOD)
    return _Line(branch, free, family)


def _best_labelings(
    goal: BestInClass,
    classifier: Classifier,
    ends: Sequence[sp.Expr],
    better: Sequence[int],
    most: Sequence[int],
) -> tuple[list[tuple[int, ...]], Prose, Table | None]:
    """The cheapest labelings of the stretches, with the reason and the table to show.

    `most` limits the changes of label, for each first label.
    """
    reason = say(
        "Cut the line into stretches on each of which one output is the better one throughout. A boundary "
        "inside a stretch could be moved to one of its ends at no loss."
    )
    columns = {
        "stretch": [nt.Span(a, b, "()") for a, b in pairwise(ends)],
        "better output": [classifier.outputs[side] for side in better],
    }
    if len(better) - 1 <= most[better[0]]:
        choices = [tuple(better)]
        reason += say(" The class can give each stretch its better output.")
    else:
        losses = [_loss(goal, classifier, a, b, side) for (a, b), side in zip(pairwise(ends), better)]
        options = list(_labelings(len(better), most))
        totals = [
            sp.Add(*(loss for loss, a, b in zip(losses, option, better) if a != b)) for option in options
        ]
        choices = [options[k] for k in smallest(totals, goal.facts)]
        reason += say(
            " Of the {} labelings of the stretches that the class can give, take the one that loses least.",
            len(options),
        )
        columns["loss if it is missed"] = list(map(readable_value, losses))
        columns["best in the class"] = [classifier.outputs[side] for side in choices[0]]
    table = Table(tuple(map(say, columns)), tuple(zip(*columns.values())))
    return choices, reason, table if len(better) <= limits.SHOWN_TERMS else None


def _inside(x: sp.Expr, low: sp.Expr, high: sp.Expr) -> sp.Basic:
    return sp.And(*ActionInterval(low, high).conditions(x))


def _stretches(goal: BestInClass, classifier: Classifier) -> tuple[list[sp.Expr], list[int]]:
    """Cut the line into intervals on each of which one output is better throughout.

    Returns their ends, and for each interval 1 if the higher output is better, or else 0.
    """
    population, given = goal.population, goal.loss.given
    (x,), facts = population.joint.inputs, population.facts
    meant = {value: label for label, value in goal.loss.coding.items()}
    is_renamed = given._name == "zero_one" or (
        given._name == "table" and not set(classifier.outputs) <= set(given._actions)
    )
    actions = [meant.get(output, output) if is_renamed else output for output in classifier.outputs]
    optimal = goal.optimum(actions)
    rule = [(goal.adopted(where), action) for where, action in optimal.rule]
    span = population.joint.span(x)
    pieces = [(span.low, span.high)]
    for test in sp.ordered(sp.Tuple(*(where for where, _ in rule)).atoms(sp.core.relational.Relational)):
        pieces = [run[:2] for a, b in pieces for run in sign_chart(test.lhs - test.rhs, x, a, b, facts)]

    def better(low: sp.Expr, high: sp.Expr) -> int:
        inside = {x: representative([ActionInterval(low, high)])}
        taken = next(action for where, action in rule if holds(substitute(where, inside), facts))
        return int(taken == actions[1])

    found = merge_pieces([Piece(a, b, better(a, b)) for a, b in pieces])
    return [span.low, *(each.high for each in found)], [each.formula for each in found]


def _loss(goal: BestInClass, classifier: Classifier, low: sp.Expr, high: sp.Expr, better: int) -> sp.Expr:
    joint, label = goal.population.joint, goal.population.label(goal.loss.coding)
    costs = [plain_cost(goal.loss(output, label)) for output in classifier.outputs]
    goal.population.require(goal.loss.requirements)
    extra = costs[1 - better] - costs[better]
    return expectation(choice(_inside(joint.inputs[0], low, high), extra, 0), joint, exact=True).value


def _labelings(size: int, most: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Yield the labelings with at most `most[first label]` changes, fewest changes first."""
    if sum(math.comb(size - 1, changes) for changes in range(max(most) + 1)) > limits.FINITE_SET:
        raise TooLargeError("The better output changes too often to try every labeling. Use fewer intervals.")
    for changes in range(max(most) + 1):
        for start in (start for start in (0, 1) if changes <= most[start]):
            for places in combinations(range(1, size), changes):
                yield tuple((start + sum(place <= k for place in places)) % 2 for k in range(size))


def _placed(
    goal: BestInClass, line: _Line, ends: Sequence[sp.Expr], labels: Sequence[int]
) -> tuple[Point, bool] | None:
    """Find parameters that give the stretches these labels, and whether the labels hold out to infinity.

    The search represents stretch k by the point k, and then moves the boundaries to the true ends.
    """
    starts = [k for k, side in enumerate(labels) if k == 0 or side != labels[k - 1]]
    spans = [(sp.Integer(a), sp.Integer(b - 1)) for a, b in pairwise([*starts, len(labels)])]
    branch, family = line.branch, line.family
    ranked = parameters_for(line.free, family, spans, labels[0], goal.effort.deadline)
    cuts = boundaries(line.free, family)
    if ranked is None or cuts is None:
        return None
    inner = [end for end in ends if not end.is_infinite] or [sp.S.Zero]
    places = {k - sp.S.Half: end for k, end in enumerate(ends)}
    places[sp.S.NegativeOne] = inner[0] - 1 if ends[0].is_infinite else ends[0]
    places[sp.Integer(len(labels))] = inner[-1] + 1 if ends[-1].is_infinite else ends[-1]
    point = dict(ranked)
    for symbol, cut in cuts[1].items():
        if (place := places.get(cut.xreplace(ranked))) is None:
            return None
        point[symbol] = sp.expand((place - cut.xreplace({symbol: sp.S.Zero})) / cut.coeff(symbol))
    facts, condition = goal.facts, substitute(branch.condition, point)
    if not all(facts.holds(substitute(constraint, point)) for constraint in branch.constraints):
        return None
    far = ((ends[0], inner[0] - 2, labels[0]), (ends[-1], inner[-1] + 2, labels[-1]))
    is_reached = all(
        facts.holds(substitute(condition, {family.feature: place})) == bool(side)
        for end, place, side in far
        if end.is_infinite
    )
    return point | branch.pinned, is_reached
