"""Bias and variance against enumeration, quadrature and simulation that share no code with the package."""

import itertools
import random
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from scipy import integrate, special

import symbound as sb
from symbound.learning.bias_variance.fitted_curves import fitted_curves
from tests.seeding import seeds

LINES = sb.HypothesisClass("w0 + w1*x", where="w0, w1 in R")
SLOPES = sb.HypothesisClass("w*x", where="w in R")
CONSTANTS = sb.HypothesisClass("c", where="c in R")
PARABOLAS = sb.HypothesisClass("a + b*x + c*x^2", where="a, b, c in R")
VECTORS = sb.HypothesisClass("dot(w, x)", where="w in R^d")
POWERS = {CONSTANTS: [0], SLOPES: [1], LINES: [0, 1], PARABOLAS: [0, 1, 2]}


def terms(result):
    return [float(part) for part in (result.bias_squared, result.variance, result.noise, result.total)]


def lemmas(result):
    return {step.lemma.name for step in result.derivation}


def random_table(rng, size):
    pairs = rng.sample(list(itertools.product(range(-1, 3), range(-1, 3))), size)
    weights = [rng.randint(1, 4) for _ in pairs]
    return {pair: Fraction(weight, sum(weights)) for pair, weight in zip(pairs, weights)}


def least_squares(powers, ridge=0.0):
    def fit(points):
        x, y = np.array(points, float).T
        penalty = np.diag([np.sqrt(len(x) * ridge) * (k > 0) for k in powers])
        design = np.vstack([x[:, None] ** powers, penalty])
        weights = np.linalg.lstsq(design, np.append(y, np.zeros(len(powers))), rcond=1e-10)[0]
        return lambda t: float(t) ** np.array(powers) @ weights

    return fit


def enumerated(table, n, fit, at=None):
    """Over ordered datasets. The total is taken directly, and not as a sum."""
    fits = [
        (fit(rows), np.prod([float(table[row]) for row in rows]))
        for rows in itertools.product(table, repeat=n)
    ]
    tests = {pair: float(mass) for pair, mass in table.items() if at in (None, pair[0])}
    found = np.zeros(4)
    for (x, y), mass in tests.items():
        same = {label: p for (point, label), p in tests.items() if point == x}
        target = sum(label * p for label, p in same.items()) / sum(same.values())
        values, masses = np.array([(f(x), p) for f, p in fits]).T
        mean = values @ masses
        found += mass * np.array(
            [
                (mean - target) ** 2,
                (values - mean) ** 2 @ masses,
                (y - target) ** 2,
                (values - y) ** 2 @ masses,
            ]
        )
    return found / sum(tests.values())


@pytest.mark.parametrize("seed", seeds(24))
def test_the_terms_add_up_to_the_enumerated_total(seed):
    rng = random.Random(seed)
    table, n, hypotheses = random_table(rng, rng.randint(2, 5)), rng.randint(1, 4), rng.choice(list(POWERS))
    at, ridge = rng.choice([None, next(iter(table))[0]]), rng.choice([0, 0, 0.5])
    result = sb.bias_variance(hypotheses, sb.Distribution.table(table), n, at=at, ridge=ridge)
    assert result.kind == "exact"
    assert result.value == result.bias_squared.value + result.variance.value + result.noise.value
    assert terms(result) == pytest.approx(
        enumerated(table, n, least_squares(POWERS[hypotheses], ridge), at), abs=1e-9
    )


@pytest.mark.parametrize("seed", seeds(3))
def test_a_bounded_class_is_enumerated_and_simulated_alike(seed):
    table = random_table(random.Random(seed), 3)

    def clipped(points):
        slope = np.clip(least_squares([1])(points)(1), -0.5, 0.5)
        return lambda t: slope * t

    question = sb.HypothesisClass("w*x", where="w in [-1/2, 1/2]"), sb.Distribution.table(table), 2
    result, truth = sb.bias_variance(*question), enumerated(table, 2, clipped)
    assert "every-dataset" in lemmas(result)
    assert terms(result) == pytest.approx(truth, abs=1e-9)
    assert_near(sb.bias_variance(*question, method="monte-carlo", draws=600), truth)


def test_noise_of_any_law_on_finitely_many_inputs():
    """Only its variance matters, so two values can stand in for the normal noise."""
    table = {(x, x**2 + side * x): Fraction(1, 6) for x in (1, 2, 3) for side in (-1, 1)}
    result = sb.bias_variance(LINES, "x ~ Uniform{1..3}; y ~ Normal(x^2, x)", 3)
    assert "given-the-inputs" in lemmas(result)
    assert terms(result) == pytest.approx(enumerated(table, 3, least_squares([0, 1])))


@pytest.mark.parametrize(
    ("label", "function", "low", "high", "lemma"),
    [
        ("x^3 - x", lambda x: x**3 - x, 0, 2, "interpolating-fit"),
        ("x*cos(2*x)", lambda x: x * np.cos(2 * x), 0, 1, "interpolating-fit"),
        ("exp(-x)", lambda x: np.exp(-x), -1, 2, "interpolating-fit"),
        ("tanh(2*x)", lambda x: np.tanh(2 * x), -1, 1, "gauss-rule"),
    ],
)
def test_a_line_through_two_points(label, function, low, high, lemma):
    def over_pairs(quantity):
        def integrand(v, u):
            slope = (function(v) - function(u)) / (v - u)
            return quantity(function(u) - slope * u, slope)

        return 2 * integrate.dblquad(integrand, low, high, lambda u: u, high)[0] / (high - low) ** 2

    def over_x(quantity):
        return integrate.quad(quantity, low, high)[0] / (high - low)

    a, b = over_pairs(lambda a, b: a), over_pairs(lambda a, b: b)
    first, second = over_x(lambda x: x), over_x(lambda x: x**2)
    variance = over_pairs(lambda c, d: (c - a) ** 2 + 2 * (c - a) * (d - b) * first + (d - b) ** 2 * second)
    result = sb.bias_variance(LINES, f"x ~ Uniform({low}, {high}); y = {label}", 2)
    assert lemma in lemmas(result)
    assert result.kind == ("estimate" if lemma == "gauss-rule" else "exact")
    assert terms(result)[:2] == pytest.approx(
        [over_x(lambda x: (a + b * x - function(x)) ** 2), variance], rel=1e-4
    )


def simulated(draw, features, n, at=None, count=30_000):
    """The squared bias and the variance. `draw` gives inputs, the optimal prediction and labels."""
    rng = np.random.default_rng(7)
    x, _, y = draw(rng, (count, n))
    weights = (np.linalg.pinv(features(x)) @ y[..., None])[..., 0]
    tests, targets, _ = draw(rng, (100_000,)) if at is None else (np.array(at[:1]), at[1], None)
    covariance = np.atleast_2d(np.cov(weights.T))
    design = features(tests)
    return np.mean((design @ weights.mean(axis=0) - targets) ** 2), np.mean(
        (design @ covariance * design).sum(axis=1)
    )


def with_one(x):
    return np.stack([np.ones_like(x), x], axis=-1)


def shifted(rng, shape):
    x = rng.normal(1, 2, shape)
    return x, 3 * x, 3 * x + rng.uniform(0, 2, shape) - 1


def correlated(rng, shape):
    first, hidden = rng.normal(size=shape), rng.normal(size=shape)
    x = np.stack([first, first + hidden], axis=-1)
    return x, x[..., 1] + 1, x[..., 1] + 1


def wide(rng, shape):
    x = rng.normal(0, 2, (*shape, 9))
    return x, x[..., 0] - x[..., 1], x[..., 0] - x[..., 1] + rng.normal(0, 3, shape)


def noiseless(rng, shape):
    x = rng.normal(size=(*shape, 3))
    return x, x[..., 0], x[..., 0]


SHIFTED = "x ~ Normal(1, 2); y = 3*x + e; e ~ Uniform(-1, 1)"
CORRELATED = "x1 ~ Normal(0, 1); x2 ~ Normal(x1, 1); y = x2 + 1"
WIDE = "x ~ Normal(0, 2)^9; y = x1 - x2 + e; e ~ Normal(0, 3)"
FIRST = sb.HypothesisClass("w*x1", where="w in R")


@pytest.mark.parametrize(
    ("hypotheses", "distribution", "draw", "features", "n", "at", "lemma"),
    [
        (LINES, SHIFTED, shifted, with_one, 9, None, "inverse-wishart"),
        (LINES, SHIFTED, shifted, with_one, 9, (4.0, 12.0), "inverse-wishart"),
        (VECTORS, CORRELATED, correlated, lambda x: x, 10, None, "inverse-wishart"),
        (FIRST, CORRELATED, correlated, lambda x: x[..., :1], 8, None, "inverse-wishart"),
        (VECTORS, WIDE, wide, lambda x: x, 3, None, "random-projection"),
        (VECTORS, WIDE, wide, lambda x: x, 3, ([1.0, -1, 1, 0, 0, 0, 0, 0, 0], 2.0), "random-projection"),
        (VECTORS, "x ~ Normal(0, 1)^3; y = x1", noiseless, lambda x: x, 2, None, "random-projection"),
        (CONSTANTS, SHIFTED, shifted, lambda x: x[..., None] ** 0, 3, None, "sample-mean"),
    ],
)
def test_closed_forms_match_simulation(hypotheses, distribution, draw, features, n, at, lemma):
    result = sb.bias_variance(hypotheses, distribution, n, at=at and at[0])
    assert result.kind == "exact"
    assert lemma in lemmas(result)
    assert terms(result)[:2] == pytest.approx(simulated(draw, features, n, at), rel=0.04, abs=1e-3)


def test_a_slope_through_one_point():
    def draw(rng, shape):
        x = rng.uniform(1, 2, shape)
        return x, 1.0, rng.normal(1, x)

    result = sb.bias_variance(SLOPES, "x ~ Uniform(1, 2); y ~ Normal(1, x)", 1)
    assert result.mean_predictor.value == sp.log(2) * sp.Symbol("x")
    assert terms(result)[:2] == pytest.approx(simulated(draw, lambda x: x[..., None], 1), rel=0.04)


def assert_near(result, truth):
    for part, value in zip((result.bias_squared, result.variance, result.noise, result.total), truth):
        assert abs(float(part) - value) <= 5 * part.parts.get("standard_error", 0) + 1e-6


@pytest.mark.parametrize("options", [{}, {"at": 2}, {"ridge": 0.3}, {"ridge": 0.3, "penalise_bias": True}])
def test_a_simulation_is_within_its_standard_errors(options):
    question = LINES, "x ~ Uniform{0..3}; y ~ Normal(x^2, 1)", 4
    result = sb.bias_variance(*question, method="monte-carlo", draws=4000, **options)
    assert result.variance.standard_error < 0.1 * result.variance.value
    assert_near(result, terms(sb.bias_variance(*question, **options)))


@pytest.mark.slow
@pytest.mark.parametrize("where", ["w0, w1 in [-1, 1]", "w0^2 + w1^2 <= 1"])
def test_bounded_weights_are_simulated(where):
    rng, angles = np.random.default_rng(3), np.linspace(0, 2 * np.pi, 721)
    rim = np.array([np.cos(angles), np.sin(angles)])
    rim /= 1 if "^" in where else np.abs(rim).max(axis=0)
    x = rng.uniform(0, 1, (3000, 3))
    # The label is the line 3x, so the fit lies on the rim of the set.
    weights = rim.T[np.square(with_one(x) @ rim - 3 * x[..., None]).sum(axis=1).argmin(axis=1)]
    grid = np.linspace(0.0025, 0.9975, 200)
    curves = weights @ with_one(grid).T
    truth = [np.mean((curves.mean(axis=0) - 3 * grid) ** 2), curves.var(axis=0).mean()]
    hypotheses = sb.HypothesisClass("w0 + w1*x", where=where)
    result = sb.bias_variance(hypotheses, "x ~ Uniform(0, 1); y = 3*x", 3, draws=1500)
    assert terms(result)[:2] == pytest.approx(truth, rel=0.12)
    assert "Warning" not in result.to_text()


@pytest.mark.parametrize(
    ("hypotheses", "distribution", "n", "order"),
    [
        (LINES, "x ~ Uniform(-1, 1)", 2, 1),
        (LINES, "x ~ Uniform(-1, 1)", 3, 2),
        (SLOPES, "x ~ Uniform(-1, 1)", 1, 1),
        (SLOPES, "x ~ Uniform(-1, 1)", 2, 2),
        (PARABOLAS, "x ~ Uniform(-1, 1)", 3, 1),
        (PARABOLAS, "x ~ Uniform(-1, 1)", 5, 2),
        (LINES, "x ~ Normal(0, 1)", 2, 1),
        (LINES, "x ~ Normal(0, 1)", 3, 2),
    ],
)
def test_an_infinite_variance_has_the_tail_that_its_lemma_claims(hypotheses, distribution, n, order):
    rng, shape = np.random.default_rng(1), (40_000, n)
    x = rng.normal(size=shape) if "Normal" in distribution else rng.uniform(-1, 1, shape)
    weights = np.linalg.pinv(x[..., None] ** POWERS[hypotheses]) @ rng.normal(size=(*shape, 1))
    largest = np.sort(np.abs(weights[:, -1, 0]))[-400:]
    assert 1 / np.log(largest / largest[0]).mean() == pytest.approx(order, rel=0.25)  # Hill's estimator
    result = sb.bias_variance(hypotheses, f"{distribution}; y ~ Normal(0, 1)", n)
    assert (result.kind, result.value, result.variance.value) == ("exact", sp.oo, sp.oo)
    assert result.mean_predictor.value == (sp.Symbol("undefined") if order == 1 else 0)
    assert ("inverse-wishart-tail" if "Normal" in distribution else "crowded-inputs") in lemmas(result)


def test_fitted_curves_are_chords_of_the_target():
    grid = np.linspace(-1, 1, 9)
    curves = fitted_curves(LINES, "x ~ Uniform(-1, 1); y = x^2", 2, grid, draws=2000, rng=1)
    assert curves.fitted.shape == (2000, 9)
    assert curves.optimal == pytest.approx(grid**2)
    assert curves.fitted.var(axis=0) == pytest.approx(1 / 9 + 2 * grid**2 / 3, rel=0.15)
    assert (curves.fitted[:, [0, -1]] <= 1 + 1e-9).all()


def test_the_optimal_curve_of_a_table_is_known_only_at_its_points():
    table = sb.Distribution.table({(0, 0): 0.25, (0, 1): 0.25, (1, 3): 0.5})
    assert fitted_curves(LINES, table, 2, [0, 0.5, 1]).optimal == pytest.approx([0.5, np.nan, 3], nan_ok=True)


def test_a_label_whose_mean_is_a_normal_tail_is_simulated():
    def draw(rng, shape):
        x = rng.uniform(-1, 1, shape)
        return x, special.erf(x / np.sqrt(2)), np.sign(x + rng.normal(size=shape))

    result = sb.bias_variance(LINES, "x ~ Uniform(-1, 1); y = sign(x + e); e ~ Normal(0, 1)", 20, draws=4000)
    assert terms(result)[:2] == pytest.approx(simulated(draw, with_one, 20, count=4000), rel=0.15, abs=2e-3)
