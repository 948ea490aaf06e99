"""Offer a rule as a method for bias and variance, and derive the bias from an exact mean predictor."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.long_numbers import printed_length
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import say
from symbound.errors import UnsupportedError
from symbound.learning.bias_variance.bias_variance_goal import BiasVariance
from symbound.learning.bias_variance.finding import Finding, RuleFindings, squared_gap
from symbound.learning.bias_variance.shortest_form import shortest_equivalent
from symbound.learning.integration.antiderivatives import MayDiverge
from symbound.learning.integration.expectation_steps import shown_answer
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.numerics.effort import Guarantee
from symbound.solving.planner import Method, method

_Rule = Callable[[BiasVariance], RuleFindings | None]


def term_method(gives: Guarantee, rank: int) -> Callable[[_Rule], Method]:
    """Like `method`, for a rule that may find only some terms. Later methods then supply the others."""
    return lambda rule: method(BiasVariance, gives, rank)(partial(_completed, rule))


@contextmanager
def passing_over_divergence() -> Iterator[None]:
    """Let the planner go on after a mean that may be infinite, since the simulations warn of heavy tails."""
    try:
        yield
    except MayDiverge as error:
        raise UnsupportedError(error.cause, remedy=error.remedy) from None


@passing_over_divergence()
def _completed(rule: _Rule, goal: BiasVariance) -> RuleFindings | None:
    """Keep what the rule finds. Return all that is known if nothing is missing now, and else None."""
    found = goal.found
    if more := rule(goal):
        found.add(more)
        found.bias = found.bias or _bias(goal, found.mean)
    return found if found.is_complete else None


def add_value(
    goal: BiasVariance, finding: Finding, formula: sp.Expr, written: sp.Expr | None, words: str
) -> None:
    """Add the steps that evaluate a term from its formula in x. The formula is shown if it is short."""
    value = shortest_equivalent(goal.over_inputs(formula))
    if (
        written is not None
        and goal.point is None
        and formula.has(*goal.inputs)
        and printed_length(written) < 120
    ):
        finding.equals(st.Expectation(written, goal.x), EVALUATION, say(words))
        words = ""
    if formula.has(*goal.inputs) or written is None:
        words = f"{words} {_how(goal, value)}".strip()
    finding.equals(shown_answer(value), EVALUATION, say(words))


def _how(goal: BiasVariance, value: sp.Expr) -> str:
    if goal.point is not None:
        return "Evaluate at the test input."
    if goal.points:
        return "Sum over the values of the input, with their probabilities."
    if value.has(nt.Within):
        return "Integrate over the input. The integral is enclosed by certified quadrature."
    return "Integrate over the input."


def _bias(goal: BiasVariance, mean: Finding | None) -> Finding | None:
    if mean is None:
        return None
    predictor = mean.value.xreplace({plain: x for x, plain in goal.plain.items()})
    finding = goal.begin_bias([*goal.target_steps, *mean.lead, *mean.steps])
    finding.remarks = list(mean.remarks)
    gap = predictor - goal.target
    if sp.expand(gap) == 0:
        finding.equals(sp.S.Zero, EVALUATION, say("The mean predictor is the optimal one."))
        return finding
    written = None if goal.is_tabulated else squared_gap(goal.shown(predictor), goal.shown(goal.target))
    add_value(goal, finding, gap**2, written, "Put in the mean predictor and the optimal one.")
    return finding
