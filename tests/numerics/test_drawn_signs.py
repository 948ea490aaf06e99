"""Means over drawn signs: confidence intervals, the mean that a theorem takes, and black boxes."""

import math
from dataclasses import replace

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from symbound import limits
from symbound.complexity import drawn_mean, sampled_signs
from symbound.errors import TooLargeError, UnsupportedError
from symbound.numerics.deadline import Deadline
from symbound.numerics.effort import Effort
from tests.numerics import reference as ref
from tests.numerics.terms import group_of

H = sb.HypothesisClass
LINE, PLANE = H("w*x", "w in [-1, 1]"), H("a*x1 + b*x2", "a, b in [-1, 1]")
POINTS = np.column_stack([[9] + [1] * 8, [1] * 8 + [9]])


def test_two_terms_split_the_risk():
    result = sb.empirical_rademacher(PLANE, POINTS, method="monte-carlo", draws=20_000, delta=0.01)
    margin = 2 * math.sqrt(89) * math.sqrt(math.log(2 / 0.005) / 40_000)  # McDiarmid's, for each term
    assert float(result.value - result.lower) == pytest.approx(2 * margin / 9)
    assert "except with probability 0.005" in ref.words(result)
    ref.assert_holds(result, 2)  # the 9 outweighs the other terms


@pytest.fixture
def batches(monkeypatch):
    """The batches that are made, each of a few sign vectors."""
    made, batch = [], sampled_signs.Batch
    for module in (sampled_signs, drawn_mean):
        monkeypatch.setattr(module, "Batch", lambda *given: made.append(batch(*given)) or made[-1])
    monkeypatch.setattr(sampled_signs, "rows_at_once", lambda _: 4)
    monkeypatch.setattr(drawn_mean, "_SIGNS_AT_ONCE", 12)
    return made


def test_the_draws_share_one_budget_and_search_more_finely_than_the_margin(batches):
    sampled_signs.sampled_means(group_of(PLANE, POINTS, draws=20, delta=0.5).tasks)
    assert 2 * sum(batch.budget for batch in batches) == pytest.approx(limits.SEARCH_CELLS)
    sampled_signs.sampled_means(group_of(LINE, [1e-4, 2e-4], draws=4, delta=0.5).tasks)
    assert 0 < batches[-1].atol < 1e-5


@pytest.mark.parametrize(("centre", "points"), [(0, [1, 2, 4]), (3, [1, 2, 4]), (-2, [1] * 13)])
def test_the_drawn_mean_is_that_of_its_signs_rounded_up(batches, centre, points):
    found = drawn_mean.drawn_mean(
        H("w*x", "w in [1, 3]"), sb.Sample(points), sp.S(centre), Effort.of(draws=10)
    )
    signs = np.concatenate([batch.signs.dense for batch in batches]).astype(int)
    sums = signs @ points
    truth = sp.Rational(
        int((np.maximum(sums, 3 * sums) - centre * signs.sum(axis=1)).sum()), 10 * len(points)
    )
    assert len(signs) == 10 and 0 <= found - truth <= 2e-5 * abs(truth)
    assert max(len(batch.signs) for batch in batches) == max(1, 12 // len(points))
    assert sum(batch.budget for batch in batches) == pytest.approx(limits.SEARCH_CELLS)


@pytest.mark.parametrize(
    ("where", "sample", "centre"),
    [
        ("w in R", sb.Sample([1, 2]), 0),
        ("w in [0, B]", sb.Sample([1, 2]), 0),
        ("w in [0, 1]", sb.Sample.symbolic("n"), 0),
        ("w in [0, 1]", sb.Sample([1, 2]), sp.Symbol("c")),
    ],
)
def test_the_drawn_mean_needs_numbers(where, sample, centre):
    with pytest.raises(UnsupportedError, match="needs a bounded class, and numbers"):
        drawn_mean.drawn_mean(H("w*x", where), sample, sp.S(centre), Effort.of(draws=2))


def test_the_drawn_mean_needs_every_draw_and_a_finite_bound():
    late = replace(Effort.of(draws=1), deadline=Deadline(0))
    with pytest.raises(TooLargeError, match="before the last draw"):
        drawn_mean.drawn_mean(LINE, sb.Sample([1]), sp.S.Zero, late)
    with pytest.raises(UnsupportedError, match="No finite bound"):
        drawn_mean.drawn_mean(H("w*x", "w in [-1e9, 1e9]"), sb.Sample([1e300]), sp.S.Zero, Effort.of(draws=2))


@pytest.mark.parametrize("convention", ref.CONVENTIONS)
def test_a_black_box_gets_its_mean_correlation(convention):
    points, seen = np.array([0.5, 1 / 3, -2]), []

    def fit(x, signs):  # better on some signs than on their negatives, and sometimes worse than 0
        seen.append(signs)
        assert x[:, 0] == pytest.approx(points)
        return signs * (signs[0] + 0.5 * signs[1]) * x[:, 0]

    result = sb.empirical_rademacher(
        sb.BlackBoxClass(fit), ["1/2", "1/3", -2], convention=convention, draws=7
    )
    scores = np.array([(s[0] + 0.5 * s[1]) * points.mean() for s in seen])
    if convention != "standard":
        assert (np.array(seen[::2]) == -np.array(seen[1::2])).all()
        scores = abs(scores[::2]) * (2 if convention == "bartlett-mendelson" else 1)
    assert len(scores) == 7 and result.kind == "estimate" and float(result) == pytest.approx(scores.mean())
    assert (result.lower, result.upper) == (-sp.oo, sp.oo)
    assert result.problem["class"] == {"black_box": "fit"} and "time ran out" not in ref.words(result)


def test_a_black_box_says_when_time_ran_out():
    result = sb.empirical_rademacher(sb.BlackBoxClass(lambda _, signs: signs), [1.5, 2.5], timeout=1e-9)
    assert "1 random sign vectors, with seed 0, before time ran out" in ref.words(result)


@pytest.mark.parametrize(
    ("sample", "method"), [([1], "exact"), ([1], "enclosure"), (sb.Sample.symbolic("n", dimension=2), "auto")]
)
def test_a_black_box_gives_no_guarantee_and_needs_points(sample, method):
    with pytest.raises(UnsupportedError, match="gives only an estimate"):
        sb.empirical_rademacher(sb.BlackBoxClass(lambda _, signs: signs), sample, method=method)
