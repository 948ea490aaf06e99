"""The best prediction under one conditional law, by the first rule that fits the cost's form."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Equation, say
from symbound.errors import UnsupportedError, argument
from symbound.language.numbers import substitute
from symbound.learning.costs.cost_display import X, Y
from symbound.learning.costs.prediction_rule import Point
from symbound.learning.integration.kinks import kinks, merge_pieces, pieces
from symbound.learning.optimal.actions import ActionInterval
from symbound.learning.optimal.cheapest_action import cheapest_by_region, cheapest_on_line, consecutive_cases
from symbound.learning.optimal.conditional_law import Conditional, FiniteConditional, WeightedConditional
from symbound.learning.optimal.decision import Decision
from symbound.learning.optimal.minimisers import NotAttained, find_minimisers, representative
from symbound.learning.optimal.quantiles import level_of, quantiles
from symbound.learning.optimal.ratios import cancel_logs, odds_of, ratio
from symbound.lemmas.cost_lemmas import CONDITIONAL_MEAN, CONDITIONAL_QUANTILE, CORNERS, TURNING_POINTS
from symbound.model.case_splits import each_case
from symbound.model.labels import Outcome
from symbound.model.losses import BoundLoss
from symbound.model.recognition.constraints import affine
from symbound.model.sign_chart import sign_factors
from symbound.model.spans import Span
from symbound.numerics.effort import Guarantee
from symbound.numerics.expansion import affine_coefficients, coefficients, shortest
from symbound.numerics.facts import Facts
from symbound.solving.context import Context
from symbound.solving.planner import Goal, method, solve


def corners_of(cost: sp.Expr, f: sp.Symbol, facts: Facts) -> list[sp.Expr] | None:
    """The kinks in the prediction f, if the cost is linear between them and is never negative."""
    bends = {part: sp.Dummy() for part in cost.atoms(sp.Abs, sp.Max, sp.Min) if part.has(f)}
    if not all(len(bend.args) <= 2 and all(affine(side, [f]) for side in bend.args) for bend in bends):
        return None
    if not affine(cost.xreplace(bends), [f, *bends.values()]):
        return None
    tests = [affine_coefficients(kink.test, f) for kink in kinks(cost) if kink.test.has(f)]
    if not tests or not all(test and facts.nonzero(test[1]) for test in tests):
        return None
    if not (facts.nonnegative(cost) or facts.given([sp.Lt(cost, 0, evaluate=False)]).is_contradictory()):
        return None
    return [sp.expand(-level / slope) for level, slope in filter(None, tests)]


ACTION, LABEL = sp.Dummy("f", real=True), sp.Dummy("y", real=True)
GUESS = st.Hat(Y)


def given_x(body: sp.Basic) -> sp.Expr:
    """The notation E[body | x]."""
    return st.Expectation(nt.Chain(body, "|", X))


@dataclass(frozen=True)
class Choices:
    """The allowed predictions, and what is known of their cost. All points share it."""

    loss: BoundLoss
    allowed: list[Outcome] | ActionInterval
    facts: Facts  # with the support of the inputs

    @cached_property
    def cost(self) -> sp.Expr:
        """The cost as a formula in ACTION and LABEL."""
        return self.loss(ACTION, LABEL)

    @cached_property
    def level(self) -> sp.Expr | None:
        """The level of the quantile that minimises the cost, if it is a cost of that kind."""
        return level_of(self.cost, ACTION, LABEL, self.facts)

    @cached_property
    def has_no_jump(self) -> bool:
        return self.level is not None or not self.cost.has(sp.Piecewise, sp.floor)


@dataclass(frozen=True)
class BestPrediction(Goal[Decision]):
    """The best allowed prediction under one conditional law of the label.

    Listed predictions are simply compared, so the methods are those for an interval of predictions.
    """

    falls_back = False
    context: Context
    choices: Choices
    conditional: Conditional
    inputs: Point = ()  # empty if the point is fixed
    line: Span | None = None  # the range of the input, if there is only one and it has a density

    @property
    def facts(self) -> Facts:
        return self.choices.facts

    @property
    def interval(self) -> ActionInterval:
        assert isinstance(self.choices.allowed, ActionInterval)
        return self.choices.allowed

    @property
    def guarantees(self) -> Sequence[Guarantee]:
        """The prediction is exact, whichever method then averages its cost."""
        return (Guarantee.EXACT,)

    def refusal(self, obstacles: Sequence[UnsupportedError]) -> UnsupportedError:
        return UnsupportedError(
            "The best prediction has no closed form that could be found.",
            remedy=("List the predictions to choose from, as in ", argument("actions", '"{0..10}"'), "."),
        )


def decide(goal: BestPrediction) -> Decision:
    """Find the best prediction."""
    if isinstance(goal.choices.allowed, list):
        return _among(goal, goal.choices.allowed)
    return _by_stretches(goal, solve(goal))


def _by_stretches(goal: BestPrediction, decision: Decision) -> Decision:
    """Split a prediction that has cases into a plain formula on each interval where x has density."""
    best: sp.Expr = decision.cases[0][1]
    if goal.line is None or len(decision.cases) > 1 or not best.has(sp.Piecewise):
        return decision
    x, both = goal.inputs[0], sp.Tuple(goal.conditional.total(), best)
    try:
        found = pieces(both, x, goal.line.low, goal.line.high, goal.facts)
    except UnsupportedError:
        return decision
    kept = merge_pieces([replace(each, formula=each.formula[1]) for each in found if each.formula[0] != 0])
    starts = [sp.Ge(x, each.low, evaluate=False) for each in kept[1:]]
    return replace(decision, cases=consecutive_cases([each.formula for each in kept], starts), equations=[])


def _among(goal: BestPrediction, actions: list[Outcome]) -> Decision:
    conditional = goal.conditional
    scores = {action: conditional.weigh(partial(goal.context.loss, action)) for action in actions}
    scores = {action: score if score.is_Rational else shortest(score) for action, score in scores.items()}
    if goal.line is not None:
        with suppress(UnsupportedError):  # the comparisons themselves still say where each prediction is best
            return cheapest_on_line(scores, conditional.total(), goal.inputs[0], goal.line, goal.facts)
    return cheapest_by_region(scores, conditional.total(), goal.inputs, goal.line, goal.facts)


@method(BestPrediction, Guarantee.EXACT, rank=20)
def by_mean(goal: BestPrediction) -> Decision | None:
    conditional, found = goal.conditional, coefficients(goal.choices.cost, ACTION)
    if not found or len(found) != 3 or not _is_positive_for_labels(goal, found[2]):
        return None
    pull, curvature = sp.expand(-found[1] / 2), found[2]
    best = ratio(_mean(pull, conditional), _mean(curvature, conditional), goal.inputs)
    top, bottom = (given_x(each.xreplace({LABEL: Y})) for each in (pull, curvature))
    vertex = (
        nt.Over(top, bottom)
        if curvature.has(LABEL)
        else given_x(sp.expand(pull / curvature).xreplace({LABEL: Y}))
    )
    reason = say("The conditional cost is a parabola in {}, with its lowest point at {}.", GUESS, vertex)
    equations = [Equation(vertex, best)]
    return _clipped(goal, Decision([(sp.true, best)], CONDITIONAL_MEAN, reason, equations=equations))


def _mean(formula: sp.Expr, conditional: Conditional) -> sp.Expr:
    return conditional.weigh(lambda label: substitute(formula, {LABEL: label}))


def _is_positive_for_labels(goal: BestPrediction, value: sp.Expr) -> bool:
    if isinstance(conditional := goal.conditional, FiniteConditional):
        return all(goal.facts.positive(substitute(value, {LABEL: y})) for y in conditional.weights)
    joint = goal.context.population.joint
    inside = ActionInterval.holding(joint.span(joint.label)).conditions(LABEL)
    return goal.facts.given(inside).positive(value)


@method(BestPrediction, Guarantee.EXACT, rank=30)
def by_quantile(goal: BestPrediction) -> Decision | None:
    conditional, allowed = goal.conditional, goal.interval
    if (level := goal.choices.level) is None:
        return None
    found = quantiles(conditional, level, goal.facts)
    if isinstance(conditional, WeightedConditional) and conditional.is_normal and level == sp.S.Half:
        found = ActionInterval.point(ratio(_mean(LABEL, conditional), conditional.total(), goal.inputs))
    if found is None or (found.low != found.high and allowed != ActionInterval()):
        return None
    reason = say(
        "Raising {} pays for as long as {}. So the best prediction is a {} of {} given {}.",
        GUESS,
        nt.Chain(st.Probability(nt.Chain(nt.Chain(Y, "≤", GUESS), "|", X)), "<", level),
        "median" if level == sp.S.Half else say("{}-quantile", level),
        Y,
        X,
    )
    ties = [(sp.true, (found,))] if found.low != found.high else []
    return _clipped(goal, Decision([(sp.true, found.low)], CONDITIONAL_QUANTILE, reason, [*ties]))


def _clipped(goal: BestPrediction, decision: Decision) -> Decision:
    """Clip the best prediction to the allowed interval. The conditional cost must be convex."""
    best, allowed = decision.cases[0][1], goal.interval
    if allowed == ActionInterval():
        return decision
    for end, has_end, side in ((allowed.low, allowed.has_low, 1), (allowed.high, allowed.has_high, -1)):
        if end.is_infinite or _is_positive(goal, side * (best - end)):
            continue
        if not has_end:
            raise NotAttained
        best = goal.facts.maximum([best, end]) if side > 0 else _smaller(goal, best, end)
    reason = say(" The cost is convex, so where that is not allowed, the nearest allowed prediction is best.")
    return replace(decision, cases=[(sp.true, best)], reason=decision.reason + reason)


def _smaller(goal: BestPrediction, a: sp.Expr, b: sp.Expr) -> sp.Expr:
    return sp.Min(*([a, b][k] for k in goal.facts.contenders([-a, -b])), evaluate=False)


def _is_positive(goal: BestPrediction, value: sp.Expr) -> bool:
    if goal.facts.positive(value):
        return True
    if not goal.inputs or any(kinks(value)):
        return False
    try:
        return goal.facts.positive(sp.Mul(*sign_factors(value, goal.inputs, goal.facts)))
    except UnsupportedError:
        return False


@method(BestPrediction, Guarantee.EXACT, rank=40)
def by_corners(goal: BestPrediction) -> Decision | None:
    """Compare the kinks of a piecewise linear cost.

    Not used at a fixed point, where `by_slope` is better because it also finds all the ties.
    """
    conditional, allowed = goal.conditional, goal.interval
    if not (goal.inputs and isinstance(conditional, FiniteConditional) and goal.choices.has_no_jump):
        return None
    ends = [(allowed.low, allowed.has_low), (allowed.high, allowed.has_high)]
    if any(not has_end and not end.is_infinite for end, has_end in ends):
        return None
    corners: list[sp.Expr] = []
    for label in conditional.weights:
        if (found := corners_of(goal.context.loss(ACTION, label), ACTION, goal.facts)) is None:
            return None
        corners += found
    inside = [sp.Min(sp.Max(corner, allowed.low), allowed.high) for corner in corners]
    actions = list(dict.fromkeys([*inside, *(end for end, has_end in ends if has_end)]))
    actions.sort(key=None if sp.Tuple(*actions).is_number else sp.default_sort_key)
    remark = say("If the conditional cost is flat beside an optimal prediction, that whole stretch ties.")
    return replace(_among(goal, actions), lemma=CORNERS, remarks=[remark])


@method(BestPrediction, Guarantee.EXACT, rank=50)
def by_chance(goal: BestPrediction) -> Decision | None:
    """For two labels, minimise in terms of their odds, and then substitute the odds at x."""
    conditional = goal.conditional
    if not (goal.inputs and isinstance(conditional, FiniteConditional) and len(conditional.weights) == 2):
        return None
    (low, against), (high, towards) = conditional.weights.items()
    if sp.Tuple(low, high).has(*goal.inputs) or not all(map(partial(_is_positive, goal), (against, towards))):
        return None
    odds = sp.Dummy("odds", positive=True)
    decision = _turning_points(goal, FiniteConditional({low: sp.S.One, high: odds}, is_scaled=True))
    if decision is None or decision.ties:
        return None
    value, reason = {odds: odds_of(towards, against, goal.inputs)}, decision.reason
    cases = [
        (substitute(where, value), cancel_logs(substitute(best, value))) for where, best in decision.cases
    ]
    if len(cases) == 1:
        general = _in_chances(decision.cases[0][1], odds, high, low)
        reason += say(" That happens at {}.", nt.Chain(GUESS, "=", general))
    return Decision(cases, TURNING_POINTS, reason)


@method(BestPrediction, Guarantee.EXACT, rank=60)
def by_slope(goal: BestPrediction) -> Decision | None:
    return _turning_points(goal, goal.conditional)


def _turning_points(goal: BestPrediction, conditional: Conditional) -> Decision | None:
    try:
        score = conditional.weigh(partial(goal.context.loss, ACTION))
        work = partial(find_minimisers, score, ACTION, goal.interval, is_continuous=goal.choices.has_no_jump)
        found = list(each_case(work, goal.facts))
    except NotAttained:
        raise
    except UnsupportedError:
        return None
    reason = say("The conditional cost is least where its slope in {} stops being negative.", GUESS)
    decision = Decision([(where, representative(best)) for where, best in found], TURNING_POINTS, reason)
    for where, best in found:
        if best != [ActionInterval.point(best[0].low)]:
            decision.ties.append((where, tuple(each.low if each.low == each.high else each for each in best)))
    return decision


def _in_chances(formula: sp.Expr, odds: sp.Symbol, high: Outcome, low: Outcome) -> sp.Expr:
    """Rewrite a formula in the odds of the high label in terms of the probabilities of the labels."""
    towards, against = (st.Probability(nt.Chain(nt.Chain(Y, "=", label), "|", X)) for label in (high, low))
    if not formula.is_rational_function(odds):
        return formula.xreplace({odds: nt.Over(towards, against)})
    p = sp.Dummy()
    return sp.cancel(formula.xreplace({odds: p / (1 - p)})).xreplace({p: towards})
