"""Short inputs that once ran for minutes. The tests look at answers and counts, never at the clock."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from symbound.derivation.notation import plain
from symbound.model.sets.ball import Ball
from symbound.model.setting import SIZE
from symbound.numerics.integer_scaling import spanning_rows
from symbound.shattering.log_growth import relaxed_log


def integers(size, dimension, most=9):
    return np.random.default_rng(0).integers(-most, most + 1, size=(size, dimension))


def signed_sums(points):
    return np.array(list(product((-1, 1), repeat=len(points)))) @ points


def linear(where):
    return sb.HypothesisClass("dot(w, x)", where=where)


@pytest.mark.parametrize(
    ("where", "support", "most"),
    [
        ("norm(w, 1) <= 3", lambda v: 3 * abs(v).max(), 10**18),
        ("norm(w, 1) <= 2; w >= 0", lambda v: 2 * max(0, v.max()), 9),
        ("sum(w) = 2; w >= 0", lambda v: 2 * v.max(), 9),
    ],
)
def test_a_wide_set_with_corners_on_the_axes_is_exact(where, support, most):
    points = integers(9, 70, most).astype(object)
    expected = Fraction(sum(int(support(v)) for v in signed_sums(points)), 9 * 2**9)
    assert sb.empirical_rademacher(linear(where), points.tolist()).value == expected


def test_a_wide_l1_ball_builds_no_matrix(monkeypatch):
    monkeypatch.setattr(Ball, "corners", property(lambda _: pytest.fail("a row for each coordinate")))
    assert sb.empirical_rademacher(linear("norm(w, 1) <= 1"), integers(9, 70)).kind == "exact"


def test_a_wide_l2_ball_with_repeated_and_zero_points_builds_no_matrix(monkeypatch):
    monkeypatch.setattr(Ball, "quadratic", property(lambda _: pytest.fail("a row for each coordinate")))
    rows = integers(5, 70)
    points = np.vstack([rows, rows[:2], -rows[1:2], 0 * rows[:1]])
    result = sb.empirical_rademacher(linear("norm(w, 2) <= 2"), points)
    assert result.kind == "exact"
    assert float(result) == pytest.approx(2 * np.linalg.norm(signed_sums(points), axis=1).mean() / 9, 1e-12)


def test_the_table_of_a_wide_ball_needs_no_maximiser(monkeypatch):
    monkeypatch.setattr(Ball, "maximiser", lambda *_: pytest.fail("not shown"))
    points = integers(2, 70)
    result = sb.empirical_rademacher(linear("norm(w, 2) <= 1"), points)
    assert result.attained
    assert float(result) == pytest.approx(np.linalg.norm(signed_sums(points), axis=1).mean() / 2, 1e-12)


def test_a_p_close_to_one_is_enclosed():
    points, ball = integers(4, 3), linear("norm(w, 1.0000001) <= 1")
    result = sb.empirical_rademacher(ball, points)
    limit = abs(signed_sums(points)).max(axis=1).mean() / 4  # which the norm is within 3^(1/q) of
    assert result.kind == "enclosure"
    assert limit * (1 - 1e-6) <= result.lower <= limit * 3**1e-7
    assert limit <= result.upper <= limit * (1 + 1e-6)
    with pytest.raises(sb.SymboundError, match="further from 1"):
        sb.supremum(ball, points, [1, 1, -1, 1], method="exact")


def test_a_long_list_gives_its_first_best_member():
    rows = np.vstack([integers(100, 3, 2), [[3, 0, 3], [3, 0, 3], [0, -6, 0]]])
    result = sb.supremum(sb.FiniteClass(rows / 4), [1, 2, 3], [1, -1, 1])
    first = rows[np.argmax(rows @ [1, -1, 1])]
    assert result.value == sp.Rational(1, 2)
    assert list(result.witness["f"]) == [sp.Rational(int(a), 4) for a in first]


def test_signs_that_cancel_on_equal_points_are_not_searched(monkeypatch):
    from symbound.numerics import branch_and_bound

    boxes, relax = [], branch_and_bound.relax
    monkeypatch.setattr(
        branch_and_bound, "relax", lambda *given: boxes.append(len(given[1])) or relax(*given)
    )
    losses = sb.HypothesisClass("a + w*x", where="a, w in [-1, 1]").loss_class("squared")
    result = sb.empirical_rademacher(losses, sb.Sample([2, 2], [1, 1]))
    # Only (+, +) gains: the largest loss is (-3 - 1)², and the least is 0.
    assert result.lower <= 4 <= result.upper < 4.0001
    assert sum(boxes) < 100_000


def test_wide_half_spaces_have_the_labelings_of_their_span():
    flat = integers(5, 2)
    points = flat @ integers(2, 30)
    found = sb.labelings(sb.classes.half_spaces(), points)
    assert found.value == sb.labelings(sb.classes.half_spaces(), flat).value < 2**5
    best = sb.supremum(sb.classes.half_spaces(), points, [1, -1, -1, 1, 1])
    weights = np.array([best.witness[f"w{k}"] for k in range(1, 31)])
    labels = [1 if value + best.witness["b"] >= 0 else -1 for value in points @ weights]
    assert best.value == sp.Rational(int(np.dot(labels, [1, -1, -1, 1, 1])), 5)


@pytest.mark.parametrize(
    ("kernel", "entry"),
    [
        ("exp(-norm(x - z, 2)^2/900)", lambda x, z: np.exp(-((x - z) ** 2).sum() / 900)),
        ("(1 + dot(x, z))^2", lambda x, z: (1 + x @ z) ** 2),
    ],
)
def test_a_kernel_on_wide_points(kernel, entry):
    points, signs = integers(3, 20), np.array([1, -1, 1])
    gram = np.array([[entry(x, z) for z in points] for x in points])
    result = sb.supremum(sb.KernelClass(kernel), points, signs)
    assert float(result) == pytest.approx(np.sqrt(signs @ gram @ signs) / 3, 1e-12)


@pytest.mark.parametrize(
    ("text", "growth"),
    [
        ("n*(n^999 - 3*n^500 + n^7 + 5)", lambda n: n * (n**999 - 3 * n**500 + n**7 + 5)),
        ("((n + 2)^333 - n^100 + n + 1)^3", lambda n: ((n + 2) ** 333 - n**100 + n + 1) ** 3),
    ],
)
@pytest.mark.parametrize("n", [2, 10**6])
def test_a_nested_growth_bound_of_high_degree_is_relaxed(text, growth, n):
    found = relaxed_log(sp.sympify(text.replace("^", "**"), {"n": SIZE}), sp.Integer(n))
    assert 0 <= float(plain(found)) - math.log(growth(n)) < 2100 / n
    bound = sb.generalization_bound(sb.AbstractClass(growth=text), n=n, empirical_cost=0)
    assert bound.kind == "upper_bound"


def test_a_high_degree_beside_an_exponential_is_refused():
    with pytest.raises(sb.SymboundError, match="degree up to 500"):
        sb.generalization_bound(sb.AbstractClass(growth="2^n*(n^999 - n^500 + 5)"), n=100, empirical_cost=0)


def test_many_features_are_shown_independent_without_a_cone(monkeypatch):
    monkeypatch.setattr("symbound.shattering.linear_family.Cone", None)
    result = sb.vc_dimension(sb.classes.polynomial_thresholds(30))
    assert (result.kind, result.value) == ("exact", 31)


def test_dependent_rows_do_not_span():
    rows = [[sp.Rational(a, 3) for a in row] for row in ([0, 0], [1, 2], [2, 4], [1, 0])]
    assert spanning_rows(rows) == [1, 3]
    assert spanning_rows(rows[:3]) is None


def test_the_largest_count_of_points_is_taken():
    assert sb.growth_function(sb.classes.thresholds(), 10**18).value == 10**18 + 1


def test_labelings_that_would_not_fit_in_memory_are_refused(monkeypatch):
    monkeypatch.setattr("symbound.limits.SWEPT_LABELS", 99)
    assert sb.labelings(sb.classes.thresholds(), list(range(9))).value == 10
    with pytest.raises(sb.SymboundError, match="too long to list"):
        sb.labelings(sb.classes.thresholds(), list(range(10)))


def test_a_box_is_not_limited_in_its_faces(monkeypatch):
    monkeypatch.setattr("symbound.limits.POLYTOPE_FACES", 5)
    assert sb.supremum(linear("norm(w, inf) <= 2"), [(1, -2, 3)], [1]).value == 12


def test_a_huge_symbolic_sample_is_refused():
    with pytest.raises(sb.SymboundError, match="100,000 coordinates"):
        sb.Sample.symbolic(9999, dimension=2000)


def test_too_many_weights_under_a_distribution_are_refused(monkeypatch):
    monkeypatch.setattr("symbound.limits.PROJECTED_WEIGHTS", 2)
    law = sb.Distribution("x ~ Uniform(0, 1); y ~ Normal(x, 1)")
    with pytest.raises(sb.SymboundError, match="limited to 2 weights"):
        sb.excess_risk(sb.classes.polynomials(2, None), law, cost="squared")
