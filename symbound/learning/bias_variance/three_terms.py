"""Find the squared bias, the variance and the noise, preferring exact rules, and add them up."""

import math

import sympy as sp

from symbound import mentions
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import at, say
from symbound.errors import UnsupportedError
from symbound.learning.bias_variance.bias_variance_goal import BiasVariance
from symbound.learning.bias_variance.finding import (
    FITTED,
    MEAN,
    OPTIMAL,
    UNDEFINED,
    Finding,
    RuleFindings,
    squared_gap,
)
from symbound.learning.bias_variance.heavy_tails import by_heavy_tail
from symbound.learning.bias_variance.noise import Noise
from symbound.learning.bias_variance.shortest_form import shortest_equivalent
from symbound.learning.bias_variance.wishart import normal_heavy_tail
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.variance_lemmas import BIAS_VARIANCE, INFINITE_SPREAD, THREE_TERMS
from symbound.solving.planner import solve

_LABEL = sp.Symbol("y")


def find_terms(goal: BiasVariance) -> tuple[list[Finding], Finding, float | None]:
    """The three terms, the mean predictor, and the standard error of the terms' sum."""
    noise = solve(Noise(goal.context, goal))
    # These proofs come first whatever method was asked for, since no simulation shows an infinite variance.
    goal.found = found = by_heavy_tail(goal, normal_heavy_tail(goal)) or RuleFindings()
    if fixed := _at_fixed_point(goal):
        found.bias, found.variance = fixed
    if not found.is_complete:
        found = solve(goal)
    assert found.mean and found.bias and found.variance
    terms = [found.bias, found.variance, noise]
    if goal.effort.method == "exact" and not all(term.is_exact for term in terms):
        raise UnsupportedError(
            "An integral over x has no known closed form. Leave out ", mentions.METHOD, " to enclose it."
        )
    return terms, found.mean, _error_of_sum(terms, found.error)


def _error_of_sum(terms: list[Finding], joint_error: float | None) -> float | None:
    """The standard error of the total. Bias and variance share a simulation, and the noise has its own."""
    if all(term.error is None for term in terms):
        return None
    bias, variance, noise = (term.error or 0.0 for term in terms)
    return math.hypot((joint_error or 0.0) if bias and variance else bias + variance, noise)


def _at_fixed_point(goal: BiasVariance) -> tuple[Finding, Finding] | None:
    """The bias and the variance, if all hypotheses agree at the asked point."""
    linear = goal.linear
    if goal.point is None or linear is None or any(goal.over_inputs(each) != 0 for each in linear.features):
        return None
    bias, variance = goal.begin_bias(goal.target_steps), goal.begin_variance()
    reason = say("Every hypothesis predicts {} at the test input.", goal.over_inputs(linear.offset))
    bias.equals(shortest_equivalent(goal.over_inputs((linear.offset - goal.target) ** 2)), EVALUATION, reason)
    variance.equals(sp.S.Zero, EVALUATION, reason)
    return bias, variance


def total_of(goal: BiasVariance, terms: list[Finding], error: float | None) -> Finding:
    bias, variance, noise = terms
    total = Finding(st.Expectation(squared_gap(goal.call(FITTED), _LABEL)))
    total.remarks = [remark for term in terms for remark in term.remarks]
    if bias.value == UNDEFINED:
        total.lead = [*bias.lead, *bias.steps, *variance.steps, *noise.steps]
        reason = say(
            "The decomposition into bias and variance needs a mean predictor, so it does not apply. But the "
            "label is independent of the dataset, so the expected cost is at least the variance."
        )
        total.equals(sp.oo, INFINITE_SPREAD, reason, bindings=[at(z=goal.call(FITTED))])
        return total
    fitted, mean, optimal = map(goal.call, (FITTED, MEAN, OPTIMAL))
    reason = say(
        "Write the error as the sum of {}, {} and {}. At a fixed input the first is a constant, and the "
        "other two are independent with mean 0. So the cross terms of the square vanish, which leaves the "
        "squared bias, the variance and the noise.",
        *(nt.Terms(a, nt.Product(-1, b)) for a, b in ((mean, optimal), (fitted, mean), (optimal, _LABEL))),
    )
    total.equals(nt.Terms(*(term.subject for term in terms)), BIAS_VARIANCE, reason, bindings=[at(z=fitted)])
    total.steps += [step for term in terms for step in (*term.lead, *term.steps)]
    total.adds(
        [(1, term) for term in terms],
        THREE_TERMS,
        say("Add the squared bias, the variance and the noise."),
        error,
    )
    return total
