"""The inequalities that narrow an enclosure, against their textbook values, and the enclosures' budgets."""

import math
from contextlib import nullcontext
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import symbound as sb
from symbound import limits
from symbound.complexity import mean_enclosures
from symbound.complexity.classical_bounds import norm
from symbound.complexity.mean_enclosures import rows_at_once
from symbound.complexity.mean_plans import SignMean
from symbound.lemmas.sign_lemmas import ENUMERATION
from symbound.numerics import intervals as iv
from symbound.numerics.deadline import Deadline
from symbound.numerics.effort import Guarantee
from symbound.numerics.intervals import Bounds
from tests.numerics import reference as ref
from tests.numerics.terms import group_of

H = sb.HypothesisClass
LINE, CUTS = H("w*x", "w in [-1, 1]"), H("x >= t", "t in R")
X = np.linspace(1, 2, 41).round(3)
PLANE = np.column_stack([X, 3 - X**2]).round(3)
LENGTH, COLUMNS, ROOT = np.linalg.norm(X), np.linalg.norm(PLANE, axis=0), math.sqrt(2)


def ball(p):
    return H("dot(w, x)", f"w in R^2; norm(w, {p}) <= 1")


def massart(length, count):
    return length * math.sqrt(2 * math.log(count))


def moments(q):
    return np.linalg.norm(COLUMNS, q)


# A class and its points, with the lower and the upper bound on the mean of the supremum of the signed sum.
KNOWN = {
    "interval": (LINE, X, LENGTH / ROOT, LENGTH),
    "l2": (ball(2), PLANE, moments(2) / ROOT, moments(2)),
    "l1": (ball(1), PLANE, LENGTH / ROOT, massart(np.linalg.norm(abs(PLANE).max(axis=1)), 4)),
    "l3": (ball(3), PLANE, moments(1.5) / ROOT, moments(1.5)),
    "l1.5": (ball("3/2"), PLANE, moments(3) / ROOT, moments(3) * ROOT),
    "thresholds": (CUTS, X, 0, massart(math.sqrt(41), 42)),
    "union": (CUTS | H("x/2 - 1/2"), X, 0, massart(math.sqrt(41), 43)),
    "sum in a union": ((CUTS + H("w", "w in {0, 1, 2}")) | H("1"), X, 0, massart(2 * math.sqrt(41), 127)),
    "no count": (CUTS | H("sin(w*x)", "w in [-9, 9]"), X, 0, 41),
    "one weight": (H("3*tanh(w*x)", "w in [-1/2, 1/2]"), X, 0, 3 * LENGTH / 2),
    "two weights": (H("tanh(w*x + b)", "w in [-1, 1]; b in [-1/2, 1/2]"), X, 0, LENGTH + math.sqrt(41) / 2),
}


@pytest.mark.parametrize("name", KNOWN)
def test_the_bounds_have_their_textbook_values(name):
    hypotheses, points, low, high = KNOWN[name]
    (task,) = group_of(hypotheses, points, method="monte-carlo").tasks
    unit = float(task.unit)
    assert (unit * task.known.low, unit * task.known.high) == pytest.approx((low, high), rel=1e-6)


def test_contraction_finds_an_inner_function_that_is_the_parameter_itself():
    (task,) = group_of(H("sin(x*w^2)", "w in [-1/4, 1/4]"), X, method="monte-carlo").tasks
    assert task.known.high == pytest.approx(LENGTH / 8, rel=1e-6)  # the slope is at most 2·x/4


@pytest.mark.parametrize("formula", ["floor(w*x)", "sqrt(abs(w*x))", "indicator(w*x >= 1/2) + w*x"])
def test_a_map_with_no_finite_slope_is_not_contracted(formula):
    (task,) = group_of(H(f"tanh({formula})", "w in [-1, 1]"), X, method="monte-carlo").tasks
    assert task.known.high_name == "the range of the predictions"


def test_the_bounds_are_rounded_outward_where_they_are_attained():
    (two,), (many,) = (group_of(LINE, points).tasks for points in ([3, 3], [3, 4]))
    assert 3 - 1e-6 < two.known.low < 3  # Khintchine's inequality is an equation for two equal terms
    assert 5 < many.known.high < 5 + 1e-6


@pytest.mark.parametrize("exponent", [-900, -30, 0, 1000])
@pytest.mark.parametrize("size", [1, 2, 300])
def test_a_norm_is_enclosed(exponent, size):
    for values in np.ldexp(np.random.default_rng(size).normal(size=(8, size)), exponent):
        found, square = norm(iv.exactly(values)), sum(Fraction(a) ** 2 for a in values)
        assert Fraction(float(found.low)) ** 2 <= square <= Fraction(float(found.high)) ** 2
        assert found.high - found.low <= 1e-11 * found.high


def test_a_norm_that_may_be_almost_zero():
    assert norm(Bounds(np.array([3.4e-162]), np.array([1.0]))).low <= 3.4e-162  # its square rounds up
    found = norm(Bounds(np.array([-3.0, 0.0]), np.array([1.0, 4.0])))
    assert found.low <= 0 and 5 <= found.high < 5.001


@pytest.mark.parametrize(("tol", "atol", "is_cut"), [(0.3, 0, False), (0, 2, False), (0.2, 0.9, True)])
def test_the_bounds_are_computed_only_for_an_enclosure_that_is_too_wide(tol, atol, is_cut):
    (task,) = group_of(LINE, [3, 4], tol=tol).tasks
    mean = replace(task, atol=atol).mean(Bounds(4.0, 5.125), ENUMERATION, (), refine=False)
    assert float(mean.value.args[2]) == pytest.approx(5 if is_cut else 5.125)


def test_the_terms_share_the_tolerance_and_the_search():
    hypotheses = H("a*x1 + b*x2 + c*x3", "a in [-7, 7]; b^2 + c^2 <= 25")
    group = group_of(hypotheses, [[1, 2, 3]] * 5, atol=0.125)
    slack = [term.weight * task.unit * task.atol / 5 for term, task in zip(group.terms, group.tasks)]
    assert list(map(float, slack)) == pytest.approx([0.0625, 0.0625])
    assert [task.share for task in group.tasks] == [0.5, 0.5]


def test_many_terms_share_the_exact_budget_unless_nothing_else_will_do():
    def budget(method):
        group = group_of(H("dot(w, x)", "w in [-1, 1]^8"), [[1] * 8], method=method)
        return SignMean(group.objective.context, group, 0, ()).budget(Guarantee.EXACT)

    assert budget("auto") < budget("exact") == limits.OPERATIONS


def test_a_series_keeps_an_absolute_tolerance():
    points = np.arange(1, 71) * 1000
    result = sb.empirical_rademacher(LINE, points, method="enclosure", tol=0, atol=0.5)
    ref.assert_holds(result, ref.mean_absolute(range(1, 71)) * 1000 / 70)
    ref.assert_narrow(result, 0, 0.5)


@pytest.mark.parametrize("rows", [2, 16, 30, 32])
def test_sign_vectors_that_time_left_unvisited_add_their_widths(monkeypatch, rows):
    monkeypatch.setattr(mean_enclosures, "rows_at_once", lambda _: rows)
    listed = np.array([[-9, -8, -9, -7, -9], [-8, -9, -7, -9, -6], [-7, -7, -8, -8, -8]])
    (task,) = group_of(sb.FiniteClass(listed.tolist()), None).tasks
    late = replace(task, effort=replace(task.effort, deadline=Deadline(0)))
    _, low, high = (float(end) for end in mean_enclosures._by_enumeration(late).value.args)
    truth = (ref.all_signs(5) @ listed.T).max(axis=1).mean()
    assert low <= truth <= high
    # A vector and its negative add up to between 0 and the sum of the widths, which is 11.
    assert high - low <= 11 / 2 * (32 - rows) / 32 + 1e-9
    assert rows < 30 or high - low == pytest.approx(11 / 2 * (32 - rows) / 32, abs=1e-9)


@pytest.mark.parametrize(
    ("hypotheses", "shape", "is_unpacked"),
    [
        (LINE, (5_000,), False),
        (LINE, (1_500_000,), False),
        (H("dot(w, x)", "w in R^d; norm(w, 2) <= 1"), (3, 60), False),
        (H("tanh(w*x)", "w in [0, 1]"), (3_000,), True),
    ],
)
def test_a_block_of_sign_vectors_fits_in_memory(hypotheses, shape, is_unpacked):
    rows = rows_at_once(group_of(hypotheses, np.full(shape, 0.5), method="monte-carlo").tasks)
    signs = rows * shape[0] * (8 if is_unpacked else 1 / 8)
    assert rows >= 64 and signs + 8 * rows * math.prod(shape[1:]) <= 2**25 + 2**20


def test_a_search_for_all_sign_vectors_keeps_to_its_budget(monkeypatch):
    budgets, batch = [], mean_enclosures.Batch
    monkeypatch.setattr(mean_enclosures, "Batch", lambda *given: budgets.append(given[4]) or batch(*given))
    monkeypatch.setattr(mean_enclosures, "rows_at_once", lambda _: 8)
    shares = []
    monkeypatch.setattr(mean_enclosures, "progress_bar", lambda *_: nullcontext(shares.append))
    for task in group_of(H("a*x1 + b*x2", "a, b in [-1, 1]"), [[1, 2]] * 5).tasks:
        mean_enclosures._by_enumeration(task)
    assert sum(budgets) == pytest.approx(limits.SEARCH_CELLS)
    assert shares == [0.25, 0.5, 0.75, 1] * 2


@pytest.mark.parametrize("missed", [(1.0, 2.0), (6.0, 7.0)])
def test_an_interval_that_misses_the_bounds_gives_way_to_them(missed):
    (task,) = group_of(LINE, [3, 4]).tasks
    mean = task.mean(Bounds(*missed), ENUMERATION, ())
    assert list(map(float, mean.value.args[1:])) == pytest.approx([5 / ROOT, 5])
    assert "it is not used" in "".join(mean.reason)
