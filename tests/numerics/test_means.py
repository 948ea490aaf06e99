"""Deterministic enclosures of the mean over the signs contain the exact value."""

import random
from fractions import Fraction

import mpmath as mp
import numpy as np
import pytest

import symbound as sb
from symbound.numerics import fourier
from symbound.numerics.deadline import Deadline
from tests.numerics import reference as ref
from tests.numerics.families import FAMILIES, POINTS

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

LINE = sb.HypothesisClass("w*x", "w in [-1, 1]")
SPREAD = random.Random(0).sample(range(1, 120), 70)
DATA = {
    "spread": SPREAD,
    "equal": [7] * 301,
    "few": [1] * 60 + [-30] * 21 + [1000] * 4,
    "outlier": [*SPREAD, 10**9],
    "modest outlier": [*SPREAD, 2500],
    "two outliers": [*SPREAD, 10**6, 10**6 + 1],
    "one point": [3],
}


@pytest.mark.slow
@pytest.mark.parametrize("name", DATA)
def test_series(name):
    truth = ref.mean_absolute(DATA[name])
    for exponent, tol in [(0, 1e-6), (-900, 1e-4), (900, 1e-2), (3, 0.5)]:
        values = np.ldexp(np.array(DATA[name], dtype=float), exponent)
        found = fourier.mean_absolute(values, tol, Deadline(), lambda _: None)
        assert Fraction(found.low) <= truth * Fraction(2) ** exponent <= Fraction(found.high)
        assert found.high - found.low <= tol * found.high


@pytest.mark.parametrize("scale", ["0.7310585", "1.234567e-200", "7.654321e250"])
@pytest.mark.parametrize("name", ["spread", "outlier", "two outliers", "equal", "few"])
def test_awkward_scales(name, scale):
    points = [float(a * Fraction(scale)) for a in DATA[name]]
    assert [Fraction(repr(t)) for t in points[:70]] == [a * Fraction(scale) for a in DATA[name][:70]]
    result = sb.empirical_rademacher(LINE, np.array(points), method="enclosure", tol=1e-5, atol=0)
    ref.assert_holds(result, ref.mean_absolute(DATA[name]) * Fraction(scale) / len(points))
    ref.assert_narrow(result, 1e-5, 0)
    assert ("fourier-series" in ref.lemmas(result)) == (len(set(points)) > 64)


@pytest.mark.parametrize("name", FAMILIES)
@pytest.mark.parametrize("convention", ref.CONVENTIONS[:2])
def test_enclosures(name, convention):
    hypotheses, suprema = FAMILIES[name]
    result = sb.empirical_rademacher(hypotheses, POINTS, method="enclosure", convention=convention)
    ref.assert_holds(result, ref.complexity(suprema(ref.all_signs(len(POINTS))), convention), 1e-12)
    ref.assert_narrow(result)


@pytest.mark.parametrize("method", ["enclosure", "monte-carlo"])
@pytest.mark.parametrize("scale", ["1e-320", "1e-170", "1e160", "4e307"])
@pytest.mark.parametrize("p", [1, 2, 3, "inf"])
def test_edges_of_the_float_range(p, scale, method):
    """The truth or a refusal."""
    wholes = [1, 2, 3, 4, 4, 3]
    points = np.array([[float(a * Fraction(scale))] * 2 for a in wholes])
    hypotheses = sb.HypothesisClass("dot(w, x)", f"norm(w, {p}) <= 1")
    try:
        result = sb.empirical_rademacher(hypotheses, points, method=method)
    except sb.SymboundError:
        assert float(scale) > 1e150
        return
    with mp.workdps(50):
        mean = ref.mean_absolute(wholes) * Fraction(scale) / 6
        truth = mp.mpf(2) ** (1 - 1 / mp.mpf(p)) * mean.numerator / mean.denominator
    ref.assert_holds(result, truth)


@pytest.mark.parametrize("seed", ref.seeds(1))
def test_single_precision_data(seed):
    points = np.random.default_rng(seed).normal(size=12).astype(np.float32)
    exact = sb.empirical_rademacher(LINE, points, method="exact")
    ref.assert_holds(sb.empirical_rademacher(LINE, points, method="enclosure"), exact.value)
