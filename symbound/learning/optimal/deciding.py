"""The best prediction under one conditional law, by the first rule that fits the cost's form."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.steps import Equation, say
from symbound.errors import UnsupportedError
from symbound.language.numbers import substitute
from symbound.learning.costs.rules import Point, Tariff
from symbound.learning.costs.showing import X, Y
from symbound.learning.integration.kinks import kinks, merged, pieces
from symbound.learning.optimal.actions import Stretch
from symbound.learning.optimal.comparing import cheapest_by_region, cheapest_on_line, in_turn
from symbound.learning.optimal.conditioning import Conditional, Mixed, Shares
from symbound.learning.optimal.corners import corners_of
from symbound.learning.optimal.decision import (
    CONDITIONAL_MEAN,
    CONDITIONAL_QUANTILE,
    CORNERS,
    TURNING_POINTS,
    Decision,
)
from symbound.learning.optimal.minimising import NotAttained, least_points, representative
from symbound.learning.optimal.quantiles import level_of, quantiles
from symbound.learning.optimal.ratios import odds_of, ratio, unlogged
from symbound.model.case_splits import each_case
from symbound.model.labels import Outcome
from symbound.model.sign_chart import sign_factors
from symbound.model.spans import Span
from symbound.numerics.expansion import coefficients, shortest
from symbound.numerics.facts import Facts

ACTION, LABEL = sp.Dummy("f", real=True), sp.Dummy("y", real=True)
GUESS = st.Hat(Y)


def given_x(body: sp.Basic) -> sp.Expr:
    """The notation E[body | x]."""
    return st.Expectation(nt.Chain(body, "|", X))


@dataclass
class Decider:
    """Finds the best allowed prediction for a given conditional law of the label."""

    tariff: Tariff
    allowed: list[Outcome] | Stretch
    facts: Facts  # with the support of the inputs
    inputs: Point = ()  # empty if the point is fixed
    line: Span | None = None  # the range of the input, if there is only one and it has a density
    label_span: Span = field(default_factory=Span)

    def __call__(self, conditional: Conditional) -> Decision:
        if not isinstance(self.allowed, Stretch):
            return self._among(self.allowed, conditional)
        rules: tuple[Callable[[Conditional, Stretch], Decision | None], ...] = (
            self._by_mean, self._by_quantile, self._by_corners, self._by_chance, self._by_slope
        )  # fmt: skip
        for rule in rules:
            if decision := rule(conditional, self.allowed):
                return self._by_stretches(decision, conditional)
        raise UnsupportedError(
            "The best prediction has no closed form that could be found.",
            remedy='List the predictions to choose from, as in actions="{0..10}".',
        )

    def _by_stretches(self, decision: Decision, conditional: Conditional) -> Decision:
        """Split a prediction that has cases into a plain formula on each interval where x has density."""
        best: sp.Expr = decision.cases[0][1]
        if self.line is None or len(decision.cases) > 1 or not best.has(sp.Piecewise):
            return decision
        x, both = self.inputs[0], sp.Tuple(conditional.total(), best)
        try:
            found = pieces(both, x, self.line.low, self.line.high, self.facts)
        except UnsupportedError:
            return decision
        kept = merged([replace(each, formula=each.formula[1]) for each in found if each.formula[0] != 0])
        starts = [sp.Ge(x, each.low, evaluate=False) for each in kept[1:]]
        return replace(decision, cases=in_turn([each.formula for each in kept], starts), equations=[])

    @cached_property
    def _cost(self) -> sp.Expr:
        return self.tariff(ACTION, LABEL)

    @cached_property
    def _level(self) -> sp.Expr | None:
        return level_of(self._cost, ACTION, LABEL, self.facts)

    @cached_property
    def _has_no_jump(self) -> bool:
        return self._level is not None or not self._cost.has(sp.Piecewise, sp.floor)

    def _among(self, actions: list[Outcome], conditional: Conditional) -> Decision:
        scores = {action: conditional.weigh(partial(self.tariff, action)) for action in actions}
        scores = {action: score if score.is_Rational else shortest(score) for action, score in scores.items()}
        if self.line is not None:
            try:
                return cheapest_on_line(scores, conditional.total(), self.inputs[0], self.line, self.facts)
            except UnsupportedError:
                pass  # the comparisons themselves still say where each prediction is best
        return cheapest_by_region(scores, conditional.total(), self.inputs, self.line, self.facts)

    def _mean(self, formula: sp.Expr, conditional: Conditional) -> sp.Expr:
        return conditional.weigh(lambda label: substitute(formula, {LABEL: label}))

    def _by_mean(self, conditional: Conditional, allowed: Stretch) -> Decision | None:
        found = coefficients(self._cost, ACTION)
        if not found or len(found) != 3 or not self._is_positive_for_labels(found[2], conditional):
            return None
        pull, curvature = sp.expand(-found[1] / 2), found[2]
        best = ratio(self._mean(pull, conditional), self._mean(curvature, conditional), self.inputs)
        top, bottom = (given_x(each.xreplace({LABEL: Y})) for each in (pull, curvature))
        vertex = (
            nt.Over(top, bottom)
            if curvature.has(LABEL)
            else given_x(sp.expand(pull / curvature).xreplace({LABEL: Y}))
        )
        reason = say("The conditional cost is a parabola in {}, with its lowest point at {}.", GUESS, vertex)
        return self._clipped(
            Decision([(sp.true, best)], CONDITIONAL_MEAN, reason, equations=[Equation(vertex, best)]), allowed
        )

    def _is_positive_for_labels(self, value: sp.Expr, conditional: Conditional) -> bool:
        if isinstance(conditional, Shares):
            return all(self.facts.positive(substitute(value, {LABEL: y})) for y in conditional.weights)
        inside = Stretch.holding(self.label_span).conditions(LABEL)
        return self.facts.given(inside).positive(value)

    def _by_quantile(self, conditional: Conditional, allowed: Stretch) -> Decision | None:
        if (level := self._level) is None:
            return None
        found = quantiles(conditional, level, self.facts)
        if isinstance(conditional, Mixed) and conditional.is_normal and level == sp.S.Half:
            found = Stretch.point(ratio(self._mean(LABEL, conditional), conditional.total(), self.inputs))
        if found is None or (found.low != found.high and allowed != Stretch()):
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
        return self._clipped(Decision([(sp.true, found.low)], CONDITIONAL_QUANTILE, reason, [*ties]), allowed)

    def _clipped(self, decision: Decision, allowed: Stretch) -> Decision:
        """Clip the best prediction to the allowed interval. The conditional cost must be convex."""
        ((_, best),) = decision.cases
        if allowed == Stretch():
            return decision
        for end, has_end, side in ((allowed.low, allowed.has_low, 1), (allowed.high, allowed.has_high, -1)):
            if end.is_infinite or self._is_positive(side * (best - end)):
                continue
            if not has_end:
                raise NotAttained
            best = self.facts.maximum([best, end]) if side > 0 else self._smaller(best, end)
        reason = say(
            " The cost is convex, so where that is not allowed, the nearest allowed prediction is best."
        )
        return replace(decision, cases=[(sp.true, best)], reason=decision.reason + reason)

    def _smaller(self, a: sp.Expr, b: sp.Expr) -> sp.Expr:
        return sp.Min(*([a, b][k] for k in self.facts.contenders([-a, -b])), evaluate=False)

    def _is_positive(self, value: sp.Expr) -> bool:
        if self.facts.positive(value):
            return True
        if not self.inputs or any(kinks(value)):
            return False
        try:
            return self.facts.positive(sp.Mul(*sign_factors(value, self.inputs, self.facts)))
        except UnsupportedError:
            return False

    def _by_corners(self, conditional: Conditional, allowed: Stretch) -> Decision | None:
        """Compare the kinks of a piecewise linear cost.

        Not used at a fixed point, where `_by_slope` is better because it also finds all the ties.
        """
        if not (self.inputs and isinstance(conditional, Shares) and self._has_no_jump):
            return None
        ends = [(allowed.low, allowed.has_low), (allowed.high, allowed.has_high)]
        if any(not has_end and not end.is_infinite for end, has_end in ends):
            return None
        corners: list[sp.Expr] = []
        for label in conditional.weights:
            if (found := corners_of(self.tariff(ACTION, label), ACTION, self.facts)) is None:
                return None
            corners += found
        inside = [sp.Min(sp.Max(corner, allowed.low), allowed.high) for corner in corners]
        actions = list(dict.fromkeys([*inside, *(end for end, has_end in ends if has_end)]))
        actions.sort(key=None if sp.Tuple(*actions).is_number else sp.default_sort_key)
        remark = say("If the conditional cost is flat beside an optimal prediction, that whole stretch ties.")
        return replace(self._among(actions, conditional), lemma=CORNERS, remarks=[remark])

    def _by_chance(self, conditional: Conditional, allowed: Stretch) -> Decision | None:
        """For two labels, minimise in terms of their odds, and then substitute the odds at x."""
        if not (self.inputs and isinstance(conditional, Shares) and len(conditional.weights) == 2):
            return None
        (low, against), (high, towards) = conditional.weights.items()
        if sp.Tuple(low, high).has(*self.inputs) or not all(map(self._is_positive, (against, towards))):
            return None
        odds = sp.Dummy("odds", positive=True)
        decision = self._by_slope(Shares({low: sp.S.One, high: odds}, is_scaled=True), allowed)
        if decision is None or decision.ties:
            return None
        value, reason = {odds: odds_of(towards, against, self.inputs)}, decision.reason
        cases = [
            (substitute(where, value), unlogged(substitute(best, value))) for where, best in decision.cases
        ]
        if len(cases) == 1:
            general = _in_chances(decision.cases[0][1], odds, high, low)
            reason += say(" That happens at {}.", nt.Chain(GUESS, "=", general))
        return Decision(cases, TURNING_POINTS, reason)

    def _by_slope(self, conditional: Conditional, allowed: Stretch) -> Decision | None:
        try:
            score = conditional.weigh(partial(self.tariff, ACTION))
            work = partial(least_points, score, ACTION, allowed, is_continuous=self._has_no_jump)
            found = list(each_case(work, self.facts))
        except NotAttained:
            raise
        except UnsupportedError:
            return None
        reason = say("The conditional cost is least where its slope in {} stops being negative.", GUESS)
        decision = Decision([(where, representative(best)) for where, best in found], TURNING_POINTS, reason)
        for where, best in found:
            if best != [Stretch.point(best[0].low)]:
                decision.ties.append(
                    (where, tuple(each.low if each.low == each.high else each for each in best))
                )
        return decision


def _in_chances(formula: sp.Expr, odds: sp.Symbol, high: Outcome, low: Outcome) -> sp.Expr:
    """Rewrite a formula in the odds of the high label in terms of the probabilities of the labels."""
    towards, against = (st.Probability(nt.Chain(nt.Chain(Y, "=", label), "|", X)) for label in (high, low))
    if not formula.is_rational_function(odds):
        return formula.xreplace({odds: nt.Over(towards, against)})
    p = sp.Dummy()
    return sp.cancel(formula.xreplace({odds: p / (1 - p)})).xreplace({p: towards})
