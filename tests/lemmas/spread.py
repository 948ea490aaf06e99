"""Bias, variance and optimism, against every dataset or against least squares on simulated ones."""

import math

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from tests.learning import test_bias_variance_oracle as oracle
from tests.learning import test_unbiased
from tests.learning.test_bias_variance_oracle import CONSTANTS, LINES, VECTORS, least_squares, terms
from tests.lemmas.drawing import estimates, exact
from tests.lemmas.ledger import valid


@valid("bias-variance", "three-terms", "label-moments", "every-dataset")
def bounded_slopes_on_a_table(draw):
    def clipped(points):
        slope = np.clip(least_squares([1])(points)(1), -0.5, 0.5)
        return lambda t: slope * t

    table = oracle.random_table(draw, 3)
    result = sb.bias_variance(sb.HypothesisClass("w*x", "w in [-1/2, 1/2]"), sb.Distribution.table(table), 2)
    assert terms(result) == pytest.approx(oracle.enumerated(table, 2, clipped), abs=1e-9)
    yield result


@valid("given-the-inputs", "random-weights", "simulated-fits", examples=1)
def normal_noise_on_three_inputs(draw):
    """Only the variance of the noise matters, so two values can stand in for it."""
    power, n = draw.randint(1, 3), draw.randint(2, 3)
    table = {(x, x**power + side * x): 1 / 6 for x in (1, 2, 3) for side in (-1, 1)}
    question = LINES, f"x ~ Uniform{{1..3}}; y ~ Normal(x^{power}, x)", n
    truth, result = oracle.enumerated(table, n, least_squares([0, 1])), sb.bias_variance(*question)
    assert terms(result) == pytest.approx(truth, abs=1e-9)
    simulated = sb.bias_variance(*question, method="monte-carlo", draws=4000, rng=draw.getrandbits(30))
    oracle.assert_near(simulated, truth)
    yield from (result, simulated)


def chords(label, function, reach):
    """Two Gauss rules with different nodes give the two points, and a third gives the test point."""
    (u, p), (v, q), (x, r) = (np.polynomial.legendre.leggauss(size) for size in (30, 31, 20))
    u, v, x = reach * u[:, None, None], reach * v[:, None], reach * x
    fits, masses = (
        function(u) + (function(v) - function(u)) / (v - u) * (x - u),
        np.outer(p, q)[..., None] / 4,
    )
    mean = (masses * fits).sum(axis=(0, 1))
    truth = [(mean - function(x)) ** 2 @ r / 2, (masses * (fits - mean) ** 2).sum(axis=(0, 1)) @ r / 2]
    result = sb.bias_variance(LINES, f"x ~ Uniform(-{reach}, {reach}); y = {label}", 2)
    assert terms(result)[:2] == pytest.approx(truth, rel=1e-9 if result.kind == "exact" else 1e-3, abs=1e-12)
    return result


@valid("interpolating-fit", "gauss-rule", "least-squares-unbiased", examples=1)
def lines_through_two_points(draw):
    power, reach = draw.randint(2, 4), draw.randint(1, 2)
    yield chords(f"x^{power}", lambda x: x**power, reach)
    yield chords("tanh(x)", np.tanh, reach)
    yield chords(f"{power}*x + 1", lambda x: power * x + 1, reach)


def normal_design(draw, hypotheses, d, n, features=lambda x: x):
    def sampler(source, shape):
        x = source.normal(0, scale, (*shape, d))
        return x, 2 * x[..., 0], 2 * x[..., 0] + source.normal(0, noise, shape)

    scale, noise = draw.randint(1, 3), draw.randint(1, 3)
    result = sb.bias_variance(hypotheses, f"x ~ Normal(0, {scale})^{d}; y ~ Normal(2*x1, {noise})", n)
    assert result.kind == "exact"
    assert terms(result)[:2] == pytest.approx(oracle.simulated(sampler, features, n), rel=0.05, abs=0.01)
    return result


@valid("inverse-wishart", "random-projection", "sample-mean", examples=1)
def normal_inputs(draw):
    yield normal_design(draw, VECTORS, 2, draw.randint(9, 12))
    yield normal_design(draw, VECTORS, draw.randint(10, 12), draw.randint(2, 3))
    yield normal_design(draw, CONSTANTS, 2, draw.randint(2, 5), lambda x: x[..., :1] ** 0)


@valid("inverse-wishart-tail", "crowded-inputs", "infinite-spread", examples=1)
def slopes_with_heavy_tails(draw):
    """Hill's estimator gives the order from which on the slope has no moments."""
    source = np.random.default_rng(draw.getrandbits(30))
    for law, n in (("Normal(0, 1)", draw.randint(2, 3)), ("Uniform(0, 1)", 2), ("Uniform(0, 1)", 3)):
        x = source.normal(size=(200_000, n)) if "Normal" in law else source.random((200_000, n))
        x -= x.mean(axis=1, keepdims=True)
        largest = np.sort(abs((x * source.normal(size=x.shape)).sum(axis=1) / (x**2).sum(axis=1)))[-1000:]
        assert 1 / np.log(largest / largest[0]).mean() == pytest.approx(n - 1, rel=0.2)
        result = sb.bias_variance(LINES, f"x ~ {law}; y ~ Normal(0, 1)", n)
        assert (result.kind, result.value) == ("exact", sp.oo)
        assert result.mean_predictor.value == (sp.Symbol("undefined") if n == 2 else 0)
        yield result


@valid("mean-of-empirical-cost", "unbiased-empirical-cost")
def a_fixed_predictor(draw):
    table, n, slope = oracle.random_table(draw, 4), draw.randint(1, 3), draw.randint(1, 3)
    truth, _ = test_unbiased.enumerated(table, n, lambda _: lambda x: slope * x - 1, test_unbiased.squared)
    yield exact(
        sb.expected_empirical_cost(f"{slope}*x - 1", sb.Distribution.table(table), n, cost="squared"), truth
    )


@valid("sample-variance", "optimism", "cost-on-a-test-point")
def a_fitted_constant(draw):
    table, n = oracle.random_table(draw, 4), draw.randint(2, 4)
    own, new = test_unbiased.enumerated(table, n, least_squares([0]), test_unbiased.squared)
    result = sb.expected_empirical_cost(CONSTANTS, sb.Distribution.table(table), "n")
    for part, truth in ((result, own), (result.expected_cost, new), (result.optimism, new - own)):
        yield exact(part, float(truth), n=n)


@valid("residual-freedom", "simulated-costs", examples=1)
def a_line_under_noise(draw):
    source, n, noise = np.random.default_rng(draw.getrandbits(30)), draw.randint(6, 9), draw.randint(1, 3)
    x = source.uniform(-1, 1, (10_000, n))
    design, y = x[..., None] ** [0, 1], source.normal(x, noise)[..., None]
    costs = np.mean((design @ np.linalg.pinv(design) @ y - y) ** 2, axis=(1, 2))
    question = LINES, f"x ~ Uniform(-1, 1); y ~ Normal(x, {noise})", n
    result = sb.expected_empirical_cost(*question, draws=200)
    assert result.kind == "exact" and abs(float(result) - costs.mean()) <= 5 * costs.std() / 100
    simulated = sb.expected_empirical_cost(*question, method="monte-carlo", draws=2000)
    yield from (result, estimates(simulated, costs.mean(), 6 * costs.std() / math.sqrt(2000)))
