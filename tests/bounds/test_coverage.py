"""A bound fails at most δ of the time. With a term left out, or a premise broken, it fails more often."""

import numpy as np
import pytest
from scipy import stats

import symbound as sb
from tests.bounds.coins import chance_of_failure, chance_of_passing, complexity_of_coins
from tests.seeding import SEED, seeds

N, DELTA, NOISE, TRIALS = 50, 0.2, 0.4, 4000
THRESHOLDS = sb.classes.thresholds()


@pytest.fixture(scope="module")
def largest_gaps():
    """For each trial, the supremum over all real t of C - Ĉ.

    The inputs are uniform on [0, 1], and the label is sign(x - 1/2), flipped with probability NOISE.
    """
    source = np.random.default_rng([SEED, 0])
    x = np.sort(source.random((TRIALS, N)), axis=1)
    positive = (x >= 0.5) ^ (source.random(x.shape) < NOISE)
    # With t in the k-th gap between points, the first k points are called negative.
    missed = np.pad(positive.cumsum(axis=1), ((0, 0), (1, 0)))
    errors = missed + (N - np.arange(N + 1)) - (missed[:, -1:] - missed)
    ends = np.pad(x, ((0, 0), (1, 1)), constant_values=(0, 1))
    risk = NOISE + (1 - 2 * NOISE) * abs(ends - 0.5)  # convex in t, so largest at an end of a gap
    return (np.maximum(risk[:, :-1], risk[:, 1:]) - errors / N).max(axis=1)


def expected_form(hypotheses):
    return sb.generalization_bound(hypotheses, n=N, distribution="x ~ Uniform(0, 1)", delta=DELTA)


def test_the_expected_form(largest_gaps):
    assert np.mean(largest_gaps > float(expected_form(THRESHOLDS))) <= DELTA


@pytest.mark.slow
def test_the_empirical_form(largest_gaps):
    samples = np.random.default_rng([SEED, 1]).random((3, N))
    # On distinct points the complexity of thresholds is always the same, so one bound serves every trial.
    (gap,) = {float(sb.generalization_bound(THRESHOLDS, sample=x, delta=DELTA)) for x in samples}
    assert np.mean(largest_gaps > gap) <= DELTA


def test_without_its_complexity_term_the_bound_fails(largest_gaps):
    assert np.mean(largest_gaps > float(expected_form(THRESHOLDS).terms["confidence"])) > DELTA


def test_for_a_class_that_depends_on_the_sample_the_bound_fails(largest_gaps):
    """The class of just the worst threshold has complexity 0, but was chosen after the sample was seen."""
    alone = sb.generalization_bound(sb.AbstractClass(size=1), n=N, delta=DELTA, theorem="lecture-theorem")
    assert np.mean(largest_gaps > float(alone)) > DELTA


@pytest.mark.parametrize("scale", [0.01, 100])
@pytest.mark.parametrize("theorem", ["margin", "lipschitz-regression", "squared-loss"])
def test_real_scores(theorem, scale):
    """The coordinates are fair signs, and the label is ±scale, so each corner scale·x_j costs 0 or `most`.

    A bound that loses a slope or a range is a hundred times too small at one of the scales.
    """
    n, d = 2000, 10**9
    sparse = sb.HypothesisClass("dot(w, x)", where=f"w in R^d; norm(w, 1) <= {scale}")
    options, labels, most = {
        "margin": ({"margin": scale}, "{-1, 1}", 1),
        "lipschitz-regression": ({"cost": "100*abs(f - y)"}, f"[-{scale}, {scale}]", 200 * scale),
        "squared-loss": ({}, f"[-{scale}, {scale}]", 4 * scale**2),
    }[theorem]
    anywhere = sb.Sample.symbolic("n", where=f"norm(x, inf) <= 1; y in {labels}")
    result = sb.generalization_bound(sparse, n=n, sample=anywhere, delta=DELTA, theorem=theorem, **options)
    (dimension,) = result.value.free_symbols
    assert chance_of_failure(result.value.subs(dimension, d) / most, n, d, sides=2) <= DELTA
    assert chance_of_failure(result.terms["confidence"] / most, n, d, sides=2) > DELTA


@pytest.mark.parametrize("form", ["expected", "empirical"])
def test_excess_risk(form):
    """One hypothesis beats the coins by just over the bound, which fails if a coin makes fewer errors."""
    n, size = 4000, 10**100

    def chance(gap):
        return stats.binom.pmf(np.arange(n + 1), n, 0.5 - float(gap)) @ chance_of_passing(n, size)

    of_costs = complexity_of_coins(n, size) / 2  # over so many coins, a sample's own is close to this mean
    result = sb.generalization_bound(
        n=n, complexity=of_costs, delta=DELTA, theorem="erm-excess-risk", form=form
    )
    assert chance(result) <= DELTA < chance(result.terms["confidence"])


@pytest.mark.parametrize("theorem", ["mcera-direct", "mcera-mcrapper"])
def test_drawn_signs_on_a_class_that_memorises(theorem):
    """Some function is right on the sample and wrong everywhere else, so any gap below 1 always fails."""
    sample = sb.Sample(range(1000), y=[1, -1] * 500)
    result = sb.generalization_bound(
        sb.classes.all_functions(), sample=sample, theorem=theorem, draws=1, rng=SEED
    )
    assert float(result) >= 1 > float(result.value - result.terms["complexity"] / 2)


def test_one_drawn_sign_vector_on_one_hypothesis():
    """Its cost is a fair coin. The drawn complexity is only noise then, which the last term must cover."""
    n, delta = 100, 0.05
    constant, sample = sb.FiniteClass([[1] * n]), sb.Sample(range(n), y=[1, -1] * (n // 2))
    options = {"sample": sample, "theorem": "mcera-direct", "draws": 1, "delta": delta}
    results = [sb.generalization_bound(constant, rng=seed, **options) for seed in seeds(3)]
    (confidence,) = {float(result.terms["confidence"]) for result in results}
    heads = np.arange(n + 1)
    noise = 2 * heads / n - 1
    assert all(np.isclose(noise, float(result.terms["complexity"]), atol=1e-3).any() for result in results)

    def chance(last_term):
        return stats.binom.pmf(heads, n, 0.5) @ [chance_of_failure(each + last_term, n, 1) for each in noise]

    assert chance(confidence) <= delta < chance(confidence / 3)
