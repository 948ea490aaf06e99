"""Formulas at the edge of the closed forms: poles, isolated values of a constant, ties and singular faces.

Where no closed form is promised, an answer may be an enclosure, and must then hold the truth.
"""

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from tests import search_oracle
from tests.course_models import relu, softplus

pytestmark = pytest.mark.slow
Q = sp.Rational


def at(formula, values):
    formula = sp.S(formula)
    return formula.subs({each: values[str(each)] for each in formula.free_symbols})


def assert_holds(result, truth, **values):
    """The result holds the truth at these values of the constants, unless it says that it excludes them."""
    if all(at(condition, values) for condition in result.conditions):
        lower, upper = (float(at(end, values)) for end in (result.lower, result.upper))
        assert lower - 1e-6 <= truth <= upper + 1e-6


@pytest.mark.parametrize(
    ("formula", "where", "points", "truth"),
    [
        ("1/((v - x)^2 + exp(-u))", "u >= 0; v in [-3, 3]", [1, 2], sp.oo),
        ("v*x + 1/(v^2 + exp(-u))", "u >= 0; v in [-1, 1]", [1], sp.oo),
        ("v*x - log(v^2 + exp(-u))", "u >= 0; v in [-1, 1]", [1], sp.oo),
        ("v*x + 1/(v^2 + 1/(1 + u^2))", "u in R; v in [-1, 1]", [1], sp.oo),
        ("v*exp(-u)/(v^2 + exp(-2*u)) - x*exp(-u)", "u >= 0; v in [-1, 1]", [1], 0.5),  # along v = exp(-u)
    ],
)
def test_a_pole_of_the_limit_counts(formula, where, points, truth):
    hypotheses = sb.HypothesisClass(formula, where)
    assert_holds(sb.supremum(hypotheses, points, signs=[1] * len(points), timeout=2), truth)


@pytest.mark.parametrize(
    ("formula", "where", "constants", "sign", "truth"),
    [
        ("u + (x - v)/u", "u in (0, 1]; v in [B, 2*B]", None, 1, 1),
        ("u + (x - B)/u", "u in (0, 1]", "B > 0", 1, 1),
        ("(B - x)/u - u^2", "u in (0, 1]", "B > 0", 1, 0),
        ("u*x/(u + (B - 1)^2) - u", "u in (0, 1]", "B > 0", 1, 1),
        ("u*x/(u + (B - 1)^2) + u", "u in (0, 1]", "B > 0", -1, -1),
    ],
)
def test_a_supremum_jumps_where_a_pole_at_an_open_end_cancels(formula, where, constants, sign, truth):
    hypotheses = sb.HypothesisClass(formula, where, constants=constants)
    assert_holds(sb.supremum(hypotheses, [1], signs=[sign], timeout=2), truth, B=1)


@pytest.mark.parametrize(
    ("formula", "truth"),
    [("u*x/(u + (B - 1)^2) + u", -1 - 1 / 5), ("log(u + (B - 1)^2)*x - u", 3 - np.log(7))],
)
def test_a_pole_that_shows_only_once_it_is_multiplied_out_is_no_candidate(formula, truth):
    result = sb.supremum(sb.HypothesisClass(formula, "u in (1, 3)", constants="B > 0"), [1], signs=[-1])
    assert float(at(result.value, {"B": 3})) == pytest.approx(truth)


@pytest.mark.parametrize(
    ("formula", "where", "points", "value"),
    [("sigmoid(u*x)", "u > 0", [1, -1], 0.5), ("sin(u*x)^2 + cos(u)^2", "u in (0, 1)", [1], 1)],
)
def test_a_constant_in_disguise_is_attained_on_an_open_range(formula, where, points, value):
    result = sb.supremum(sb.HypothesisClass(formula, where), points, signs=[1] * len(points))
    assert (float(result.value), result.attained) == (pytest.approx(value), True)


@pytest.mark.parametrize("a", [-2, 0, 3])
def test_a_unit_on_a_ball_has_a_value_where_the_points_vanish(a):
    units = sb.HypothesisClass("relu(dot(w, x))", "w in R^2; norm(w) <= 1")
    value = sb.empirical_rademacher(units, [("a", 0), (0, "a")]).value
    assert float(at(value, {"a": a})) == pytest.approx((2 + 2**0.5) * abs(a) / 8)


@pytest.mark.parametrize("c", [-2, -1, 0, 1])
def test_a_form_on_a_ball_has_a_value_where_a_sum_of_points_vanishes(c):
    result = sb.empirical_rademacher(
        sb.HypothesisClass("min(1, u*x/2 + v*x - 1)", "u^2 + v^2 <= 1"), ["c + 2", "c"]
    )
    truth = search_oracle.rademacher(
        lambda t, X, y: np.minimum(1, t[0] * X / 2 + t[1] * X - 1),
        [(-1, 1)] * 2,
        [c + 2, c],
        project=search_oracle.onto_ball(1),
    )
    assert float(at(result.value, {"c": c})) == pytest.approx(truth, abs=1e-6)


@pytest.mark.parametrize("c", [-1, 0, 2])
def test_a_coefficient_with_a_kink_has_a_value_at_the_kink(c):
    hypotheses = sb.HypothesisClass("abs(c)*u^2 - c*u*x", "u in [-1, 2]", constants="c in R")
    truth = search_oracle.rademacher(lambda t, X, y: abs(c) * t[0] ** 2 - c * t[0] * X, [(-1, 2)], [1, 2])
    value = sb.empirical_rademacher(hypotheses, [1, 2]).value
    assert float(at(value, {"c": c})) == pytest.approx(truth, abs=1e-6)


def test_logarithms_of_sums_of_exponentials_are_compared():
    points = [-2, 1, -1]
    result = sb.empirical_rademacher(
        sb.HypothesisClass("softplus(u*x)", "u in [-1, B]"), points, convention="absolute"
    )
    found = search_oracle.suprema(lambda t, X, y: softplus(t[0] * X), [(-1, 2)], points)
    values = np.array([each.value for each in found])
    assert_holds(result, np.maximum(values, values[::-1]).mean(), B=2)


@pytest.mark.parametrize("bound", [1, 3, 7])
def test_a_wave_touches_its_crest_as_the_bound_grows(bound):
    points, signs = [-2, 0, -2], [1, 1, 1]
    result = sb.supremum(sb.HypothesisClass("cos(u + x)", "u in [0, B]"), points, signs=signs)
    found = search_oracle.supremum(lambda t, X, y: np.cos(t[0] + X), [(0, bound)], points, signs=signs)
    assert_holds(result, found.value, B=bound)


@pytest.mark.parametrize("bound", [Q(1, 4), 2])
def test_a_kink_in_a_shifted_wave(bound):
    result = sb.empirical_rademacher(sb.HypothesisClass("relu(sin(u + x))", "u in [-B, B]"), [1, 1])
    truth = search_oracle.rademacher(lambda t, X, y: relu(np.sin(t[0] + X)), [(-bound, bound)], [1, 1])
    assert_holds(result, truth, B=bound)


def test_a_constant_that_moves_both_kinks_and_curvatures():
    formula = "(c - u*(c + x - 1)/2 + x)*relu(c - 2*u*(c + x)^2 + x)"
    result = sb.empirical_rademacher(sb.HypothesisClass(formula, "u in [-1, 1]", constants="c in R"), [2, -2])
    truth = search_oracle.rademacher(
        lambda t, X, y: (1 - t[0] * X / 2 + X) * relu(1 - 2 * t[0] * (1 + X) ** 2 + X), [(-1, 1)], [2, -2]
    )
    assert_holds(result, truth, c=1)


@pytest.mark.parametrize("operator", ["<=", "="])
def test_the_hard_case_on_a_sphere(operator):
    # The gradient at 0 has no part along u, in which the curvature is greatest.
    result = sb.supremum(sb.HypothesisClass("x*u^2 + v", f"u^2 + v^2 {operator} B^2"), [2], signs=[1])
    values = [at(result.value, {"B": bound}) for bound in (Q(1, 8), Q(1, 4), 3)]
    assert values == [Q(1, 8), Q(1, 4), 18 + Q(1, 8)]


def test_a_cut_ball_that_shrinks_to_a_point():
    result = sb.supremum(sb.HypothesisClass("relu(u*x + v)", "u^2 + v^2 <= B^2; u >= 1"), [1], signs=[1])
    assert [at(result.value, {"B": bound}) for bound in (1, Q(5, 4), 2)] == [1, Q(7, 4), 2 * sp.sqrt(2)]
    assert not all(at(condition, {"B": Q(1, 2)}) for condition in result.conditions)


def test_a_mean_over_samples_is_one_formula_by_cases():
    hinges, outcomes = sb.HypothesisClass("max(0, 1 - w*x)", "w in [-B, B]"), (1, 2, -3)
    value = sb.expected_rademacher(hinges, sb.Distribution("x ~ Uniform{1, 2, -3}"), n=2).value
    assert [arm.cond.rhs for arm in value.args[:-1]] == [Q(1, 3), Q(1, 2), 1]
    for bound in (0.2, 0.4, 0.7, 3):
        terms = [s * relu(1 - np.linspace(-bound, bound, 200_001) * x) for s in (-1, 1) for x in outcomes]
        truth = np.mean([(first + second).max() / 2 for first in terms for second in terms])
        assert float(at(value, {"B": bound})) == pytest.approx(truth, abs=1e-4)


def test_many_points_with_symbols_are_bounded_and_not_compared_two_by_two():
    result = sb.empirical_rademacher(sb.classes.all_functions(), sb.Sample.symbolic(1000))
    assert (result.kind, result.upper, result.conditions) == ("enclosure", 1, ())
