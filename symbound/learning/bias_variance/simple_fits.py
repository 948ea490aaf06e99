"""Bias and variance in simple cases: one hypothesis, a sample mean, or unbiased least squares."""

from dataclasses import dataclass

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.indices import POINT
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Equation, say
from symbound.language.numbers import substitute
from symbound.learning.bias_variance.bias_variance_goal import BiasVariance
from symbound.learning.bias_variance.finding import FITTED, OPTIMAL, RuleFindings, variance_of
from symbound.learning.bias_variance.regularity import finite_moments, has_full_rank
from symbound.learning.bias_variance.shortest_form import shortest_equivalent
from symbound.learning.bias_variance.term_methods import term_method
from symbound.learning.bias_variance.weight_moments import mean_from, variance_from
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.variance_lemmas import SAMPLE_MEAN, UNBIASED_FIT
from symbound.model.setting import SIZE
from symbound.numerics.effort import Guarantee


@term_method(Guarantee.EXACT, rank=10)
def by_single_hypothesis(goal: BiasVariance) -> RuleFindings | None:
    if goal.parameters:
        return None
    mean, variance = goal.begin_mean(), goal.begin_variance()
    reason = say("The class has one hypothesis, so every dataset gives the same fit.")
    mean.equals(goal.shown(goal.formula), EVALUATION, reason)
    variance.equals(sp.S.Zero, EVALUATION, reason)
    return RuleFindings(mean, variance)


@dataclass(frozen=True)
class SampleMean:
    """A fit whose only weight is the sample mean of `term`. `mean` and `variance` are those of one term."""

    weight: sp.Symbol
    square: sp.Expr  # of the feature
    term: sp.Expr
    mean: sp.Expr
    variance: sp.Expr


def sample_mean(goal: BiasVariance) -> SampleMean | None:
    """Describe the fit as a sample mean. None unless there is one free feature, whose square is constant."""
    linear = goal.free
    if linear is None or len(linear.features) > 1:
        return None
    (feature,) = linear.features
    squares = {feature**2}
    if feature.has(*goal.inputs):
        squares = {substitute(feature, point) ** 2 for point, _ in goal.points or ()}
    if len(squares) != 1 or not goal.facts.positive(square := squares.pop()):
        return None
    term = feature * (goal.label - linear.offset) / (square + goal.ridges[0])
    mean, second = goal.exact_mean(term), goal.exact_mean(term**2)
    if mean is None or second is None:
        return None
    return SampleMean(linear.weights[0], square, term, mean, shortest_equivalent(second - mean**2))


@term_method(Guarantee.EXACT, rank=20)
def by_sample_mean(goal: BiasVariance) -> RuleFindings | None:
    if (found := sample_mean(goal)) is None:
        return None
    weight, mean, spread, shown = found.weight, found.mean, found.variance, goal.shown(found.term)
    each = goal.at_drawn_point(found.term, POINT)
    average = nt.Chain(weight, "=", nt.average(each, POINT, SIZE))
    reason = say(
        "Setting the derivative of the objective to 0 gives {}, a mean of independent terms. So its "
        "expectation is that of one term, {}.",
        average,
        nt.Chain(st.Expectation(shown), "=", shortest_equivalent(mean)),
    )
    words = say(
        "The weight is a mean of {} independent terms, so {}.",
        SIZE,
        nt.Chain(variance_of(weight), "=", nt.Over(variance_of(shown), SIZE)),
    )
    return RuleFindings(
        mean_from(goal, [mean], SAMPLE_MEAN, reason),
        variance_from(
            goal,
            sp.Matrix([spread / goal.context.size]),
            SAMPLE_MEAN,
            words,
            equations=[Equation(variance_of(shown), spread)],
        ),
    )


@term_method(Guarantee.EXACT, rank=60)
def by_unbiasedness(goal: BiasVariance) -> RuleFindings | None:
    if goal.ordinary is None or not has_full_rank(goal):
        return None
    weights, is_noiseless = goal.target_weights, goal.noise == 0
    if weights is None or not (is_noiseless or finite_moments(goal) > 1):
        return None
    checked = [say("{} is in the class", OPTIMAL), say("the design has full rank with probability 1")]
    if is_noiseless:
        reason = say("There is no noise, so {} fits every dataset perfectly, and nothing else does.", OPTIMAL)
        variance = goal.begin_variance()
        words = say("Every dataset gives {}.", nt.Chain(FITTED, "=", OPTIMAL))
        variance.equals(sp.S.Zero, UNBIASED_FIT, words, checked=checked)
        return RuleFindings(mean_from(goal, weights, UNBIASED_FIT, reason, checked=checked), variance)
    reason = say(
        "The fitted weights are those of {} plus a linear function of the noise, whose mean is 0 whatever "
        "the inputs are.",
        OPTIMAL,
    )
    checked.append(say("there are enough points for the weights to have a mean"))
    return RuleFindings(mean_from(goal, weights, UNBIASED_FIT, reason, checked=checked))
