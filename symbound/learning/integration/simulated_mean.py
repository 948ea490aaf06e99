"""Monte Carlo means: a confidence interval for a bounded formula, and otherwise an estimate."""

import numpy as np
import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.steps import Proof, say
from symbound.errors import UnsupportedError
from symbound.language.numbers import from_python
from symbound.lemmas.cost_lemmas import ESTIMATED_MEAN, SAMPLED_MEAN
from symbound.model.distributions.joint import BayesianNetwork
from symbound.model.distributions.samples import (
    finite,
)
from symbound.model.distributions.simulation_options import as_decimals, give_values, rounded
from symbound.model.spans import Span, span_of
from symbound.numerics.effort import Effort
from symbound.numerics.intervals import Floats
from symbound.numerics.rounding import short_decimal
from symbound.solving.monte_carlo import Tally, margin_equation, monte_carlo

_NUMBERS_AT_ONCE = 200_000


def simulate(
    proof: Proof, formula: sp.Expr, joint: BayesianNetwork, effort: Effort, span: Span | None = None
) -> sp.Expr:
    """Add a step that simulates the formula's mean, and return its confidence.

    `span`, if given, contains all of the formula's values.
    """
    variables = joint.ancestors(joint.variables_in([formula]))
    parameters = [p for symbol in variables for p in joint.laws[symbol].parameters]
    if names := sorted(map(str, sp.Tuple(formula, *parameters).free_symbols - joint.laws.keys())):
        raise UnsupportedError(
            f"No closed form was found, and a numeric method needs numbers: {give_values(names)}."
        )
    tally = _drawn(formula, variables, joint, effort)
    mean = float(tally.estimate)
    m, c, delta, epsilon = sp.symbols("m c delta epsilon")
    story = say(
        "{}Average over {} random points, drawn with seed {}.",
        "No closed form or quadrature applies. " if effort.method == "auto" else "",
        nt.Chain(m, "=", effort.draws),
        str(effort.seed),
    )
    span = span or span_of(formula, joint.spans, joint.facts)
    if not span.is_bounded:
        if effort.draws > 1:
            error = rounded(float(tally.standard_error), 1)
            story += say(" The standard error is about {}.", as_decimals(error))
        story += say(" No bound is known on the values, so there is no confidence interval.")
        proof.advance("≈", as_decimals(rounded(mean, 4)), ESTIMATED_MEAN, story)
        return sp.S.One
    chance, width = from_python(effort.delta), span.high - span.low
    slack = span.size(joint.facts) / 10**10  # for the rounding of the draws and their sum
    margin = short_decimal(width * sp.Rational(tally.margin(1.0, effort.delta)) + slack, 1, 3)
    low = short_decimal(sp.Max(span.low, sp.Rational(mean) - margin), -1, 6)
    high = short_decimal(sp.Min(span.high, sp.Rational(mean) + margin), 1, 6)
    story += say(
        " The values lie in an interval of width {}. By Hoeffding's inequality, the average is within {} of "
        "its expectation, except with probability {}.",
        nt.Chain(c, "=", width),
        epsilon,
        nt.Chain(delta, "=", nt.Decimal(chance)),
    )
    best = min(max(from_python(float(f"{mean:.6g}")), low), high)
    proof.equals(nt.Within(best, low, high), SAMPLED_MEAN, story, equations=[margin_equation(margin, m)])
    return 1 - chance


def _drawn(formula: sp.Expr, variables: list[sp.Symbol], joint: BayesianNetwork, effort: Effort) -> Tally:
    rng = np.random.default_rng(effort.seed)

    def draw(count: int) -> Floats:
        drawn = dict(zip(variables, joint.draw(variables, count, rng)))
        return finite(joint.on_draws(drawn)(formula) + np.zeros(count))

    at_once = max(100, _NUMBERS_AT_ONCE // len(joint.laws))
    tally = monte_carlo(draw, effort.draws, at_once, effort, "Points", least=effort.draws)
    finite(tally.deviations)
    return tally
