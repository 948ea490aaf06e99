"""Derive the mean predictor and the variance from the mean and the covariance of the fitted weights."""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import Unpack

import numpy as np
import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.steps import Details, Equation, Lemma, Prose, say
from symbound.language.numbers import from_python
from symbound.learning.bias_variance.bias_variance_goal import BiasVariance
from symbound.learning.bias_variance.finding import (
    Finding,
    RuleFindings,
    over_datasets,
    to_precision,
    variance_of,
)
from symbound.learning.bias_variance.shortest_form import shortest_equivalent
from symbound.lemmas.variance_lemmas import RANDOM_WEIGHTS
from symbound.model.distributions.simulation_options import (
    rounded,
)
from symbound.numerics.intervals import Floats

_SHOWN_WEIGHTS = 3


def begin_mean(goal: BiasVariance) -> Finding:
    linear, finding = goal.form, goal.begin_mean()
    means = [over_datasets(weight) for weight in linear.weights]
    written = nt.terms(
        goal.shown(linear.offset), nt.combination(means, tuple(map(goal.shown, linear.features)))
    )
    finding.equals(written, RANDOM_WEIGHTS, say("The prediction is linear in the fitted weights."))
    return finding


def mean_from(
    goal: BiasVariance, means: Sequence[sp.Expr], lemma: Lemma, reason: Prose, **details: Unpack[Details]
) -> Finding:
    linear, finding = goal.form, begin_mean(goal)
    means = list(map(shortest_equivalent, means))
    if len(means) > 1:
        details["equations"] = [
            *details.get("equations", ()),
            *(Equation(over_datasets(weight), mean) for weight, mean in zip(linear.weights, means)),
        ]
    finding.equals(goal.shown(linear.at(means)), lemma, reason, **details)
    return finding


def variance_from(
    goal: BiasVariance, covariance: sp.Matrix, lemma: Lemma, reason: Prose, **details: Unpack[Details]
) -> Finding:
    weights, features, finding = goal.form.weights, goal.form.features, goal.begin_variance()
    pairs = list(combinations_with_replacement(range(len(weights)), 2))
    factors = {(j, k): (1 + (j != k)) * features[j] * features[k] for j, k in pairs}
    entries = {pair: shortest_equivalent(covariance[pair]) for pair in pairs}
    means = {pair: goal.over_inputs(factor) for pair, factor in factors.items()}
    if any(mean.has(nt.Within) or mean.is_infinite for mean in means.values()):
        value = goal.over_inputs(sp.Add(*(entries[pair] * factors[pair] for pair in pairs)))
        finding.equals(value, lemma, reason, **details)
        return finding
    if len(weights) <= _SHOWN_WEIGHTS:
        names = {
            (j, k): variance_of(weights[j]) if j == k else nt.Call(nt.Mark("Cov"), weights[j], weights[k])
            for j, k in pairs
        }
        written = nt.terms(*(nt.product(means[pair], names[pair]) for pair in pairs))
        general = nt.terms(*(nt.product(goal.shown(factors[pair]), names[pair]) for pair in pairs))
        words = say(
            "The variance of the prediction at {} is {}. {}",
            goal.x,
            general,
            "Average that over the input." if goal.point is None else "Put in the point.",
        )
        finding.equals(written, RANDOM_WEIGHTS, words)
        details["equations"] = [
            *details.get("equations", ()),
            *(Equation(names[pair], entries[pair]) for pair in pairs if means[pair] != 0),
        ]
    finding.equals(
        shortest_equivalent(sp.Add(*(entries[pair] * mean for pair, mean in means.items()))),
        lemma,
        reason,
        **details,
    )
    return finding


def rounded_formula(goal: BiasVariance, weights: Floats, features: Floats, error: float) -> sp.Expr:
    """The predictor, with each weight rounded so that the curve moves by less than `error`.

    The curve is measured at these rows of features. The weights' own errors are no guide: they may be far
    larger, and cancel.
    """
    sizes = np.sqrt(np.square(features).mean(axis=0)).tolist()
    return goal.form.at([to_precision(w, error / (size or 1)) for w, size in zip(weights.tolist(), sizes)])


def estimates_from(
    goal: BiasVariance, means: Floats, covariance: Floats, features: Floats, lemma: Lemma, reason: Prose
) -> RuleFindings:
    """Estimate the mean predictor, variance and bias from weight moments good to about seven digits.

    `features` holds the values of the features at a few inputs.
    """
    size = np.sqrt(
        np.mean(np.square(features @ means) + np.abs((features @ covariance * features).sum(axis=1)))
    )
    mean, variance, bias = begin_mean(goal), goal.begin_variance(), goal.begin_bias()
    mean.estimates(goal.shown(rounded_formula(goal, means, features, 1e-6 * float(size))), lemma, reason)
    exact, column = np.frompyfunc(from_python, 1, 1), sp.Matrix(goal.form.features)
    spread = column.dot(sp.Matrix(exact(covariance)) * column)
    for finding, formula, words in (
        (variance, spread, "The same rule gives the covariances of the weights, and so the variance."),
        (bias, (goal.form.at(exact(means)) - goal.target) ** 2, "Put in the mean predictor."),
    ):
        value = nt.ends(goal.over_inputs(formula))[0]
        if value.is_number:
            value = rounded(float(value), 6) if value > 1e-20 * size**2 else sp.S.Zero
        finding.estimates(
            value if value.is_number else sp.expand(value).evalf(8, chop=True), lemma, say(words)
        )
    bias.lead = [*goal.target_steps, *mean.steps]
    return RuleFindings(mean, variance, bias)
