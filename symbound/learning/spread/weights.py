"""From the mean and the covariance of the fitted weights to the mean predictor and the variance."""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import Unpack

import numpy as np
import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.steps import Details, Equation, Lemma, Prose, say
from symbound.language.numbers import from_python
from symbound.learning.spread.findings import (
    Finding,
    Found,
    over_datasets,
    rounded,
    tidy,
    to_precision,
    variance_of,
)
from symbound.learning.spread.study import Study
from symbound.numerics.intervals import Floats

RANDOM_WEIGHTS = Lemma(
    "random-weights",
    "Only the weights are random",
    "If f_D(x) = g(x) + Σ w_j φ_j(x), its mean is g(x) + Σ E[w_j] φ_j(x), and its variance is "
    "Σ_j Σ_k Cov(w_j, w_k) φ_j(x) φ_k(x).",
    ("the weights have finite second moments",),
)
_SHOWN_WEIGHTS = 3


def begin_mean(study: Study) -> Finding:
    linear, finding = study.linear, study.begin_mean()
    assert linear is not None
    means = [over_datasets(weight) for weight in linear.weights]
    written = nt.terms(
        study.shown(linear.offset), nt.combination(means, tuple(map(study.shown, linear.features)))
    )
    finding.equals(written, RANDOM_WEIGHTS, say("The prediction is linear in the fitted weights."))
    return finding


def mean_from(
    study: Study, means: Sequence[sp.Expr], lemma: Lemma, reason: Prose, **details: Unpack[Details]
) -> Finding:
    linear, finding = study.linear, begin_mean(study)
    assert linear is not None
    means = list(map(tidy, means))
    if len(means) > 1:
        details["equations"] = [
            *details.get("equations", ()),
            *(Equation(over_datasets(weight), mean) for weight, mean in zip(linear.weights, means)),
        ]
    finding.equals(study.shown(linear.at(means)), lemma, reason, **details)
    return finding


def variance_from(
    study: Study, covariance: sp.Matrix, lemma: Lemma, reason: Prose, **details: Unpack[Details]
) -> Finding:
    linear, finding = study.linear, study.begin_variance()
    assert linear is not None
    weights, features = linear.weights, linear.features
    pairs = list(combinations_with_replacement(range(len(weights)), 2))
    factors = {(j, k): (1 + (j != k)) * features[j] * features[k] for j, k in pairs}
    entries = {pair: tidy(covariance[pair]) for pair in pairs}
    means = {pair: study.over_inputs(factor) for pair, factor in factors.items()}
    if any(mean.has(nt.Within) or mean.is_infinite for mean in means.values()):
        value = study.over_inputs(sp.Add(*(entries[pair] * factors[pair] for pair in pairs)))
        finding.equals(value, lemma, reason, **details)
        return finding
    if len(weights) <= _SHOWN_WEIGHTS:
        names = {
            (j, k): variance_of(weights[j]) if j == k else nt.Call(nt.Mark("Cov"), weights[j], weights[k])
            for j, k in pairs
        }
        written = nt.terms(*(nt.product(means[pair], names[pair]) for pair in pairs))
        general = nt.terms(*(nt.product(study.shown(factors[pair]), names[pair]) for pair in pairs))
        words = say(
            "The variance of the prediction at {} is {}. {}",
            study.x,
            general,
            "Average that over the input." if study.point is None else "Put in the point.",
        )
        finding.equals(written, RANDOM_WEIGHTS, words)
        details["equations"] = [
            *details.get("equations", ()),
            *(Equation(names[pair], entries[pair]) for pair in pairs if means[pair] != 0),
        ]
    finding.equals(
        tidy(sp.Add(*(entries[pair] * mean for pair, mean in means.items()))), lemma, reason, **details
    )
    return finding


def rounded_formula(study: Study, weights: Floats, errors: Floats) -> sp.Expr:
    assert study.linear is not None
    return study.linear.at(list(map(to_precision, weights.tolist(), errors.tolist())))


def estimates_from(study: Study, means: Floats, covariance: Floats, lemma: Lemma, reason: Prose) -> Found:
    """From moments that are good to about seven digits."""
    linear = study.linear
    assert linear is not None
    features = sp.Matrix(linear.features)
    noise = 1e-7 * float(np.sqrt(np.abs(covariance).max() + np.square(means).max()))
    mean, variance, bias = begin_mean(study), study.begin_variance(), study.begin_bias()
    mean.estimates(study.shown(rounded_formula(study, means, np.full(len(means), 10 * noise))), lemma, reason)
    exact = np.frompyfunc(lambda number: from_python(float(f"{number:.12g}")), 1, 1)
    spread = features.dot(
        sp.Matrix(exact(np.where(np.abs(covariance) < noise**2 * 1e5, 0, covariance))) * features
    )
    gap = linear.at(exact(np.where(np.abs(means) < noise / 100, 0, means))) - study.target
    for finding, formula, words in (
        (variance, spread, "The same rule gives the covariances of the weights, and so the variance."),
        (bias, gap**2, "Put in the mean predictor."),
    ):
        value = nt.ends(study.over_inputs(formula))[0]
        value = rounded(float(value), 6) if value.is_number else sp.expand(value).evalf(6)
        finding.estimates(value, lemma, say(words))
    bias.lead = [*study.target_steps, *mean.steps]
    return Found(mean, variance, bias)
