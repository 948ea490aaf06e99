"""Each exact plan for a mean over the signs, against every sign vector. The planner would run only one."""

import random
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from symbound import limits
from symbound.complexity import high_dimension, sign_table
from symbound.complexity.absolute_mean import absolute_plans
from symbound.complexity.enumeration import enumeration_plans, has_slow_roots, tally
from symbound.errors import TooLargeError
from symbound.numerics.facts import Facts
from symbound.suprema.signed_sums import SignedSums
from tests.numerics import reference as ref
from tests.numerics.terms import group_of

H = sb.HypothesisClass
LINE = H("w*x", "w in [-1, 1]")
SCALES = np.array([1, 2, 3, 1, 2, 3])
# Each set in six dimensions, with its support function of a row.
CORNERED = {
    "norm(w, 1) <= 3/2": lambda v: Fraction(3, 2) * abs(v).max(axis=1),
    "w >= 0; sum(w) = 2": lambda v: 2 * v.max(axis=1),
    "w >= 0; sum(w) <= 2": lambda v: 2 * np.maximum(v.max(axis=1), 0),
    "w in {(3, 0, 0, 0, 0, 0), (0, -2, 0, 0, 0, 0), (0, 0, 0, 0, 0, 5)}": lambda v: (
        v[:, [0, 1, 5]] * [3, -2, 5]
    ).max(axis=1),
    "w in {(2^70, 0, 0, 0, 0, 0), (0, 1, 0, 0, 0, 0), (0, 0, -1, 0, 0, 0)}": lambda v: (
        v[:, :3] * np.array([2**70, 1, -1])
    ).max(axis=1),
    "w in {(1, 2, 0, 0, 0, 0), (0, 0, 3, 0, 0, 0), (0, 0, 0, 0, 0, -1)}": lambda v: np.max(
        [v[:, 0] + 2 * v[:, 1], 3 * v[:, 2], -v[:, 5]], axis=0
    ),
}


def plans(hypotheses, points):
    group = group_of(hypotheses, points)
    (term,), objective = group.terms, group.objective
    columns = list(map(objective.sums.column, term.score.symbols()))
    return list(enumeration_plans(term.score, columns, objective.facts))


def wholes(count, width, most=9):
    rng = random.Random(count)
    return np.array([[rng.randint(-most, most) for _ in range(width)] for _ in range(count)], dtype=object)


@pytest.mark.parametrize("wide", [2, 6])
@pytest.mark.parametrize("where", CORNERED)
@pytest.mark.parametrize(("count", "most"), [(5, 9), (4, 2**61)])
def test_a_maximum_over_corners(monkeypatch, where, wide, count, most):
    monkeypatch.setattr(high_dimension, "WIDE", wide)
    points = wholes(count, 6, most)
    truth = sum(CORNERED[where](ref.all_signs(count) @ points)) * Fraction(2, 7) / 2**count
    found = plans(H("dot(w, x)", f"w in R^6; {where}"), (points * Fraction(2, 7)).tolist())
    assert {plan.run().value for plan in found} == {sp.S(truth)}


def test_the_largest_coordinate_in_several_blocks(monkeypatch):
    monkeypatch.setattr("symbound.numerics.vector_sums._BLOCK_CELLS", 1)
    monkeypatch.setattr(high_dimension, "WIDE", 2)
    points = np.concatenate([wholes(11, 3, 50)] * 2)[:14].astype(int)
    points[11:] = np.abs(points).sum(axis=1).argmax()
    points[11:] *= 40  # equal and long, so that they are counted together in the outer part
    truth = Fraction(int((ref.all_signs(14) @ points * [3, -2, 5]).max(axis=1).sum()), 2**14)
    (plan,) = plans(H("dot(w, x)", "w in {(3, 0, 0), (0, -2, 0), (0, 0, 5)}"), points.tolist())
    assert plan.run().value == truth


@pytest.mark.parametrize("wide", [3, 4, 6])
@pytest.mark.parametrize("most", [3, 2**30])
def test_a_root_of_a_square(monkeypatch, wide, most):
    monkeypatch.setattr(high_dimension, "WIDE", wide)
    first, second = wholes(2, 6, most)
    points = np.array([first, second, -first, 0 * first])
    where = "w in R^7; " + " + ".join(f"(w{j}/{s})^2" for j, s in enumerate([*SCALES, 1], 1)) + " <= 4"
    formula = " + ".join(f"w{j}*x{j}" for j in range(1, 7))  # the last weight is idle
    truth = 2 * np.linalg.norm((ref.all_signs(4) @ points * SCALES).astype(float), axis=1).mean() * 3 / 5
    (plan,) = plans(H(formula, where), (points * Fraction(3, 5)).tolist())
    assert float(plan.run().value) == pytest.approx(truth, rel=1e-12)


@pytest.mark.parametrize("p", [1, 2])
def test_the_cost_of_wide_points_is_at_most_linear_in_the_dimension(monkeypatch, p):
    monkeypatch.setattr(high_dimension, "WIDE", 10)
    ball = H("dot(w, x)", f"w in R^d; norm(w, {p}) <= 1")
    (short,), (long,) = (plans(ball, wholes(1, width).tolist()) for width in (50, 150))
    assert long.operations <= 3 * short.operations


@pytest.mark.parametrize(
    ("where", "power", "is_attained"),
    [("norm(w, 2) <= 2", 2, True), ("norm(w, 2) < 2", 2, False), ("norm(w, 1) <= 2", np.inf, True)],
)
def test_a_wide_table_has_no_maximiser_unless_it_may_be_missed(monkeypatch, where, power, is_attained):
    monkeypatch.setattr(sign_table, "WIDE", 2)
    points = np.array([[1, 2, 2], [0, -3, 1]])
    result = sb.empirical_rademacher(H("dot(w, x) + x1", f"w in R^3; {where}"), points)
    assert float(result) == pytest.approx(np.linalg.norm(ref.all_signs(2) @ points, power, axis=1).mean())
    assert result.attained is is_attained
    assert ("a maximiser and" in ref.words(result)) is not is_attained


def test_a_sum_too_near_zero_for_its_sign_is_not_guessed():
    near = sp.Rational(int(sp.sqrt(2) * 10**90), 10**90)
    assert [plan.run() for plan in absolute_plans([sp.sqrt(2), near], Facts())] == [None]
    (plan,) = absolute_plans([sp.sqrt(2), sp.Rational(7, 5)], Facts())
    assert plan.run().value == sp.sqrt(2)  # E|σa + σ'b| is the larger of the two


def two_valued(low, high, seed):
    return np.random.default_rng(seed).choice([low, high], (4, 6))


@pytest.mark.parametrize("convention", ref.CONVENTIONS[:2])
@pytest.mark.parametrize(
    "values",
    [[(0, 1)], [(-3, 3)], [(1, 4), (1, 4)], [(0, 2), (1, 3)], [(-1, 3), (-3, 1)], [(-1, 1), (-2, 2)]],
)
def test_lists_with_two_values_are_labelings_only_if_the_values_agree(monkeypatch, values, convention):
    monkeypatch.setattr(limits, "TALLY_POINTS", 0)
    lists = [two_valued(*pair, seed) for seed, pair in enumerate(values)]
    first, *others = (sb.FiniteClass(rows.tolist()) for rows in lists)
    result = sb.empirical_rademacher(first | others[0] if others else first, convention=convention)
    suprema = (ref.all_signs(6) @ np.concatenate(lists).T).max(axis=1) / 6
    assert result.kind == "exact" and float(result) == pytest.approx(ref.complexity(suprema, convention))


@pytest.mark.slow
def test_runs_of_points_with_other_outputs():
    points = np.array([1, 2, 2, 3, 4, 5, 6, 7, 8, 9, 9, 10, 11, 12, 13, 14, 15])
    rows = [np.where((a <= points) & (points <= b), 7, 1) for a in range(1, 17) for b in range(a, 17)]
    signs = 1 - 2 * (np.arange(2**17)[:, None] >> np.arange(17) & 1)
    result = sb.empirical_rademacher(H("a <= x <= b", "a, b in R", outputs=(1, 7)), points)
    assert "held-walk" in ref.lemmas(result)
    best = (signs.astype(np.float32) @ np.array(rows, np.float32).T).max(axis=1)
    assert result.value == Fraction(int(best.sum(dtype=float)), 17 * 2**17)


def leaf_and_sums(p, digits):
    group = group_of(H("dot(w, x)", f"w in R^2; norm(w, {p}) <= 1"), [[10**digits + 1, 3], [2, 10**digits]])
    return group.terms[0].score, group.objective.sums


@pytest.mark.parametrize(("p", "digits", "many"), [(2, 300, 4_000), (3, 20, 15_000)])
def test_only_many_roots_of_long_numbers_are_slow(p, digits, many):
    assert has_slow_roots(*leaf_and_sums(p, digits), many)
    assert not has_slow_roots(*leaf_and_sums(p, digits), 4)
    assert not has_slow_roots(*leaf_and_sums(p, 1), many)


def test_no_table_is_made_of_maximisers_with_long_roots():
    ball, long = H("dot(w, x)", "w in R^2; norm(w, 2) <= 1"), 10**520 + 1
    objective = group_of(ball, [[long, 3], [2, long], [1, 1], [2, 1]]).objective
    assert not sign_table.has_table(objective)
    assert not has_slow_roots(objective.score, objective.sums, 2**4)


@pytest.mark.parametrize("spare", [-1, 0])
def test_a_tally_is_given_up_past_the_limit_on_distinct_sums(monkeypatch, spare):
    monkeypatch.setattr(limits, "ROOTS", 8 + spare)
    group = group_of(LINE, [1, 2, 4])
    found = tally(group.terms[0].score, group.objective.sums, Facts())
    assert found == (None if spare else {1: 2, 3: 2, 5: 2, 7: 2})


@pytest.fixture
def converted(monkeypatch):
    """The signed sums whose floats are made rational, which is slow."""
    seen, column = [], SignedSums.column
    monkeypatch.setattr(SignedSums, "column", lambda self, v: seen.append(v) or column(self, v))
    return seen


PLANE = H("dot(w, x)", "w in R^2; norm(w, 1) <= 1")


@pytest.mark.parametrize(("hypotheses", "shape"), [(LINE, 2_500), (PLANE, (1_100, 2)), (PLANE, (10_500, 2))])
def test_many_floats_are_not_converted_for_a_plan_that_is_out_of_reach(converted, hypotheses, shape):
    points = np.random.default_rng(0).normal(size=shape)
    with pytest.raises(TooLargeError):
        sb.empirical_rademacher(hypotheses, points, method="exact")
    assert converted == []


@pytest.mark.parametrize(("hypotheses", "width", "count"), [(LINE, 1, 20_500), (PLANE, 2, 1_100)])
def test_many_floats_are_converted_for_a_plan_that_is_in_reach(hypotheses, width, count):
    points = np.zeros((count, width))
    points[:: count // 5] = 0.5
    points[1] = 1.5
    result = sb.empirical_rademacher(hypotheses, points, method="exact")
    assert result.value == ref.mean_absolute([1] * 5 + [3]) / (2 * count)
