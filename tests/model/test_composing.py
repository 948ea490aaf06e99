import numpy as np
import pytest
import sympy as sp

import symbound as sb


def test_a_listed_class_is_composed_cell_by_cell():
    assert sb.supremum(sb.FiniteClass([[-3, 0.5]]).compose("f^2"), signs=[1, 1]).value == sp.Rational(37, 8)


def test_a_multiple_is_scaled_before_it_is_composed():
    assert sb.supremum((-2 * sb.HypothesisClass("x + 1")).compose("f^3"), [1], [1]).value == -64


def test_a_classifier_is_composed_through_its_outputs():
    classifier = sb.HypothesisClass("x >= t", "t in R", outputs=(0, 3))
    assert [sb.supremum(classifier.compose("f^2 + 1"), [1], [sign]).value for sign in (1, -1)] == [10, -1]


def test_an_unknown_cost_lists_the_known_ones(lines):
    with pytest.raises(sb.SymboundError, match="hinge"):
        lines.loss_class("hinj")


@pytest.mark.parametrize(
    ("corners", "sides"),
    [
        ("(0, 0), (2, 0), (0, 1), (1/2, 1/4)", "w >= 0; w1 + 2*w2 <= 2"),
        ("(2, 0), (0, 1)", "w >= 0; w1 + 2*w2 = 2"),
    ],
)
def test_a_hull_is_searched_as_the_polytope_that_it_is(corners, sides):
    first, second = (
        sb.empirical_rademacher(sb.HypothesisClass("sin(dot(w, x))", where), [(1, 2), (3, -1), (2, 2)])
        for where in (f"w in hull{{{corners}}}", sides)
    )
    assert first.lower <= second.upper and second.lower <= first.upper
    assert first.upper - first.lower < 1e-6


def test_a_composed_sum_is_solved_as_one_formula(lines):
    composed = (lines + lines).compose("tanh")
    assert sb.rademacher_bound(composed, [1, 2]).value == sp.tanh(6)
    a, b = np.meshgrid(*[np.linspace(-2, 2, 801)] * 2)
    first, second = np.tanh(a + b), np.tanh(a + 2 * b)
    truth = ((first + second).max() + (first - second).max()) / 4
    found = sb.empirical_rademacher(composed, [1, 2])
    assert found.lower - 1e-5 <= truth <= found.upper < truth + 1e-3
    assert sb.verify(found).ok


def test_a_composed_hull_has_a_bound_but_no_exact_value(lines):
    with pytest.raises(sb.SymboundError, match="rademacher_bound"):
        sb.empirical_rademacher(lines.hull().compose("tanh"), [1, 2])


def test_a_loss_class_takes_each_spelling_of_a_cost():
    thresholds, sample = sb.HypothesisClass("x >= t", "t in R"), sb.Sample([1, 2], y=[1, -1])
    assert sb.supremum(thresholds.loss_class("0-1"), sample, [1, 1]).value == 1
