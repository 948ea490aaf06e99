"""Confidence intervals and estimates."""

from fractions import Fraction
from math import log, sqrt

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from tests.expected.brute import CONVENTIONS, best_threshold, over_samples, simulated
from tests.seeding import SEED

H = sb.HypothesisClass
THRESHOLDS = H("x >= t", "t in R")


@pytest.mark.slow
@pytest.mark.parametrize("convention", CONVENTIONS)
def test_the_interval_covers_as_often_as_it_claims(convention):
    masses = {1: Fraction(1, 4), 2: Fraction(3, 4)}
    truth = over_samples([lambda x: x, lambda x: 3 * x], masses, 3, convention)
    arguments = H("w*x", "w in [1, 3]"), sb.Distribution.table(masses), 3
    results = [
        sb.expected_rademacher(
            *arguments, convention=convention, method="monte-carlo", draws=50, delta=0.2, rng=seed
        )
        for seed in range(30 * SEED, 30 * SEED + 30)
    ]
    assert {(r.kind, r.confidence) for r in results} == {("enclosure", sp.Rational(4, 5))}
    assert sum(not r.lower <= truth <= r.upper for r in results) <= 6
    values = np.array(list(map(float, results)))
    assert values.mean() == pytest.approx(float(truth), abs=5 * values.std() / sqrt(30))


def test_the_width_is_mcdiarmids_for_the_declared_range():
    # A prediction can reach 100, although hardly any draw does.
    law = "x ~ 0.9999*Uniform(0, 1) + 0.0001*Uniform(0, 100)"
    result = sb.expected_rademacher(H("w*x", "w in [-1, 1]"), law, 10, draws=500, delta=0.01)
    assert result.derivation[-1].lemma.name == "sampled-points"
    assert float(result.upper - result.value) == pytest.approx(200 * sqrt(log(200) / 10_000), rel=0.01)


def on_a_grid(x, signs):
    return np.max([(signs * np.tanh(w * x)).sum(axis=1) for w in np.linspace(-2, 2, 41)], axis=0)


def in_the_kernel_ball(x, signs):
    return np.sqrt(np.einsum("mi,mij,mj->m", signs, np.exp(-((x[:, :, None] - x[:, None]) ** 2)), signs))


@pytest.mark.parametrize(
    ("hypotheses", "law", "supremum", "draw", "draws"),
    [
        (THRESHOLDS, "x ~ Normal(0, 1)", best_threshold(), lambda g, s: g.random(s), 20_000),
        (THRESHOLDS, "x ~ Uniform{1..4}", best_threshold(), lambda g, s: g.integers(1, 5, s), 20_000),
        (
            THRESHOLDS,
            "z ~ Normal(-1, 1); x = max(z, 0)",
            best_threshold(),
            lambda g, s: g.normal(-1, 1, s).clip(0),
            120,
        ),
        (H("tanh(w*x)", "w in [-2, 2]"), "x ~ Normal(2, 1)", on_a_grid, lambda g, s: g.normal(2, 1, s), 40),
        (
            sb.KernelClass("exp(-(x - z)^2)", radius=1),
            "x ~ Normal(0, 1)",
            in_the_kernel_ball,
            lambda g, s: g.normal(0, 1, s),
            20_000,
        ),
        (
            H("w*x^2", "w in [0, 1]"),
            "x ~ Uniform(0, 1)",
            lambda x, s: (s * x**2).sum(axis=1).clip(0),
            lambda g, s: g.random(s),
            20_000,
        ),
    ],
    ids=["order", "counts", "atom", "search", "kernel", "sums"],
)
def test_each_simulator(hypotheses, law, supremum, draw, draws):
    result = sb.expected_rademacher(hypotheses, law, 6, method="monte-carlo", draws=draws, delta=0.05)
    mean, error = simulated(supremum, draw, 6, draws=20_000)
    assert result.lower - error <= mean <= result.upper + error
    assert result.upper - result.lower <= 4.1 * sqrt(log(40) / (12 * draws))


def test_an_unbounded_range_gives_an_estimate_that_claims_nothing():
    result = sb.expected_rademacher(H("w*x^2", "w in [-1, 1]"), "x ~ Normal(0, 1)", 1, draws=50_000)
    assert (result.kind, result.lower, result.upper) == ("estimate", -sp.oo, sp.oo)
    assert float(result) == pytest.approx(1, abs=0.04)
    assert "standard error is about 0.006" in " ".join(result.to_text().split())  # sqrt(2/50,000)


def test_a_finite_distribution_is_simulated_at_any_size():
    result = sb.expected_rademacher(THRESHOLDS, "x ~ Uniform{1, 2}", 10**12, draws=20_000)
    z = np.random.default_rng(0).normal(0, 0.5**0.5, (2, 400_000))
    limit = np.maximum(abs(z[0] + z[1]), z[1] - z[0]).mean()
    assert result.lower * 10**6 < limit < result.upper * 10**6 < limit + 0.1


def test_running_out_of_time_widens_the_interval():
    arguments = H("w*x", "w in [-1, 1]"), "x ~ Uniform(0, 1)", 1000
    cut = sb.expected_rademacher(*arguments, method="monte-carlo", draws=10**8, timeout=0.2)
    assert "time ran out" in " ".join(cut.to_text().split())
    assert cut.lower <= sb.expected_rademacher(*arguments).value <= cut.upper
