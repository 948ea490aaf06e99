"""Sampled intervals hold the truth at their stated rate, and so do the bounds that cut them."""

import math
import tracemalloc

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from tests.numerics import reference as ref
from tests.numerics.families import FAMILIES, POINTS

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

LINE = sb.HypothesisClass("w*x", "w in [-1, 1]")


def sampled(hypotheses, points, **options):
    return sb.empirical_rademacher(hypotheses, points, method="monte-carlo", **options)


@pytest.mark.parametrize("name", FAMILIES)
def test_every_kind_of_class(name):
    hypotheses, suprema = FAMILIES[name]
    values = suprema(ref.all_signs(len(POINTS)))
    for convention in ref.CONVENTIONS[::2]:
        truth = ref.complexity(values, convention)
        result = sampled(hypotheses, POINTS, draws=3000, convention=convention)
        ref.assert_holds(result, truth)
        assert result.upper - result.lower < truth
        assert float(result.confidence) == pytest.approx(0.999)
        # One draw says next to nothing, which leaves the analytic bounds.
        ref.assert_holds(sampled(hypotheses, POINTS, draws=1, delta=1e-200, convention=convention), truth)


def test_analytic_bounds_where_they_are_equalities():
    for points, truth in [([1, 1], sp.S.Half), ([3, 0, 0], 1)]:
        result = sampled(LINE, points, draws=1, delta=1e-200)
        ref.assert_holds(result, truth)
        assert min(truth - result.lower, result.upper - truth) < 1e-8


def test_kernel_on_many_points():
    points = [0.0] * 30 + [1.0] * 25
    truth = sum(
        math.comb(30, i) * math.comb(25, j) * math.sqrt(s * s + t * t + 2 * s * t / math.e)
        for i, s in enumerate(range(-30, 31, 2))
        for j, t in enumerate(range(-25, 26, 2))
    )
    result = sb.empirical_rademacher(sb.KernelClass("exp(-(x - z)^2)", radius=1), points, draws=20000)
    ref.assert_holds(result, truth / 2**55 / 55)
    assert result.upper - result.lower < result.value / 10


@pytest.mark.slow
def test_coverage():
    truth, count = ref.mean_absolute([1] * 30) / 30, len(ref.seeds(150))
    results = [sampled(LINE, [1] * 30, draws=600, delta=0.5, rng=seed) for seed in ref.seeds(150)]
    free = [r for r in results if 1.001 / math.sqrt(60) < r.lower and r.upper < 0.999 / math.sqrt(30)]
    assert len(free) > count / 2  # neither Khintchine's nor Jensen's inequality set these ends
    assert sum(bool(r.lower <= truth <= r.upper) for r in results) >= count / 2
    width = 4 * math.sqrt(math.log(4) / (2 * 600 * 30))
    assert [float(r.upper - r.lower) for r in free] == pytest.approx([width] * len(free))


def test_a_seed_fixes_the_result():
    def run(rng):
        result = sampled(FAMILIES["tanh"][0], POINTS, rng=rng)
        return result.value, result.lower, result.upper

    assert run(5) == run(5) != run(6)
    assert run(np.random.default_rng(1)) == run(np.random.default_rng(1))


@pytest.mark.slow
def test_memory_is_flat_in_the_draws():
    points = np.random.default_rng(0).normal(size=(200, 2))

    def peak(draws):
        tracemalloc.start()
        try:
            sampled(FAMILIES["l2"][0], points, draws=draws)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(20_000) * 1.2 > peak(400_000)


@pytest.mark.parametrize("method", ["enclosure", "monte-carlo"])
@pytest.mark.parametrize("name", ["series", "sphere", "sines"])
def test_time_running_out(name, method):
    wholes = list(range(1, 81 if name == "series" else 21))
    truth = ref.mean_absolute(wholes) / len(wholes)
    hypotheses, points, slack = LINE, wholes, 0
    if name == "sphere":
        hypotheses, points, truth = FAMILIES["l2"][0], [(3 * a, 4 * a) for a in wholes], 10 * truth
    if name == "sines":
        hypotheses, points = sb.HypothesisClass("sin(w*x)", "w in [0, 10]"), [1, 2, 3, 5, 8, 13, 21, 34]
        truth, slack = 0.653350, 5e-7
    result = sb.empirical_rademacher(hypotheses, points, method=method, tol=1e-8, draws=10**6, timeout=1e-9)
    ref.assert_holds(result, truth, slack)
    assert result.upper - result.lower > 1e-8 * result.value
    assert "time ran out" in ref.words(result).lower()


@pytest.mark.slow
def test_too_many_parameters():
    """Every sum of the parameters in [-8, 8] occurs, so this is a class in one parameter."""
    x, names = np.array([0.5, 1.3, 2.9]), [f"w{k}" for k in range(1, 9)]
    hypotheses = sb.HypothesisClass(f"sin(({' + '.join(names)})*x)", f"{', '.join(names)} in [-1, 1]")
    result = sb.empirical_rademacher(hypotheses, x)
    truth = ref.maxima(lambda w: np.sin(w * x), [(-8, 8)], ref.all_signs(3)).mean()
    ref.assert_holds(result, truth, 1e-10)
    assert result.kind != "exact"
    assert result.lower > truth / 2
    assert "too many to certify" in ref.words(result)
