"""Classifiers on samples whose labelings are too many to list."""

import numpy as np
import pytest

import symbound as sb
from symbound import limits
from tests.numerics import reference as ref
from tests.numerics.families import best, half_plane_rows, stump_rows

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def best_intervals(x, signs, k):
    """State j: j ends of intervals have been passed."""
    states = np.full((2 * k + 1, len(signs)), -np.inf)
    states[0] = 0
    labels = np.array([-1, 1] * k + [-1])[:, None]
    for value in np.unique(x):
        states = np.maximum.accumulate(states) + labels * signs[:, x == value].sum(axis=1)
    return states.max(axis=0) / len(x)


def random_signs(size, draws):
    return np.random.default_rng(7).choice((-1, 1), size=(draws, size))


@pytest.fixture
def unlisted(monkeypatch):
    """Lowers the limits, so that brute force can follow."""
    monkeypatch.setattr(limits, "LABELINGS", 5)
    monkeypatch.setattr(limits, "LISTED_LABELS", 20)
    monkeypatch.setattr(limits, "CUBE_POINTS", 4)
    monkeypatch.setattr(limits, "CELLS", 100)


@pytest.mark.parametrize("k", [1, 2, 3])
@pytest.mark.parametrize("convention", ref.CONVENTIONS[:2])
@pytest.mark.parametrize("seed", ref.seeds(1))
def test_intervals_with_ties(k, convention, seed):
    x, signs = np.random.default_rng(seed + k).integers(0, 900, 1500) / 10, random_signs(1500, 1)
    result = sb.supremum(sb.classes.intervals(k), x, signs[0].tolist(), convention=convention)
    truth = ref.by_convention(best_intervals(x, signs, k), best_intervals(x, -signs, k), convention)
    assert result.kind == "exact"
    assert float(result.value) == pytest.approx(truth[0], abs=1e-15)


@pytest.mark.usefixtures("unlisted")
@pytest.mark.parametrize("name", ["intervals", "stumps", "half-planes"])
@pytest.mark.parametrize("seed", ref.seeds(1))
def test_against_brute_force(name, seed):
    points, signs = np.random.default_rng(seed + 2).normal(size=(11, 2)).round(2), ref.all_signs(11)
    if name == "intervals":
        points = points[:, 0].round(1)
        hypotheses, truth = sb.classes.intervals(2), best_intervals(points, signs, 2)
    elif name == "stumps":
        points = points.round(1)
        hypotheses, truth = sb.classes.stumps(2), best(signs, stump_rows(points))
    else:
        hypotheses, truth = sb.classes.half_spaces(2), best(signs, half_plane_rows(points))
    for row in (0, 77, 1365, 2047):
        ref.assert_holds(sb.supremum(hypotheses, points, signs[row].tolist()), truth[row], 1e-15)
    result = sb.empirical_rademacher(hypotheses, points, method="monte-carlo", draws=5000)
    ref.assert_holds(result, truth.mean())
    assert ("too many to list" if name == "half-planes" else "dynamic programming") in ref.words(result)


@pytest.mark.usefixtures("unlisted")
@pytest.mark.parametrize("seed", ref.seeds(1))
def test_losses_flip_the_signs(seed):
    points, y = np.random.default_rng(seed + 3).normal(size=(12, 2)).round(1), random_signs(12, 1)[0]
    losses, signs = (np.array(stump_rows(points)) != y) * 1, ref.all_signs(12)
    hypotheses, sample = sb.classes.stumps(2).loss_class(), sb.Sample(points, y=y)
    truth = best(signs, losses)
    for row in (0, 1000, 4095):
        ref.assert_holds(sb.supremum(hypotheses, sample, signs[row].tolist()), truth[row], 1e-15)
    ref.assert_holds(sb.empirical_rademacher(hypotheses, sample, method="monte-carlo"), truth.mean())


@pytest.mark.slow
@pytest.mark.parametrize("centres", ["a in [0, B]", "a >= B"])
def test_parameters_are_not_drawn_from_a_range_with_a_constant(centres, monkeypatch):
    monkeypatch.setattr(limits, "LABELINGS", 3)
    hypotheses = sb.HypothesisClass("(x - a)^2 <= b", f"{centres}; b in [0, 1]")
    result = sb.empirical_rademacher(hypotheses, [1, 2, 3, 4])
    lower, upper = (end.subs(dict.fromkeys(end.free_symbols, 2)) for end in (result.lower, result.upper))
    a, b = (
        axis.reshape(-1, 1) / 4
        for axis in np.meshgrid(range(9) if "0" in centres else range(8, 25), range(5))
    )
    rows = np.where((np.arange(1, 5) - a) ** 2 <= b, 1, -1)
    assert lower <= best(ref.all_signs(4), rows).mean() <= upper


@pytest.mark.slow
def test_a_large_sample():
    x = np.random.default_rng(4).normal(size=1000)
    values = best_intervals(x, random_signs(1000, 4000), 2)
    result = sb.empirical_rademacher(sb.classes.intervals(2), x, draws=4000)
    ref.assert_holds(result, values.mean())  # the margin is many times the error of this mean
    assert result.upper - result.lower < result.value / 10
