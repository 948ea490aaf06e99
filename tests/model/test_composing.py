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


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_composed_sum_is_solved_as_one_formula(lines):
    composed = (lines + lines).compose("tanh")
    assert sb.rademacher_bound(composed, [1, 2]).value == sp.tanh(6)
    a, b = np.meshgrid(*[np.linspace(-2, 2, 801)] * 2)
    first, second = np.tanh(a + b), np.tanh(a + 2 * b)
    truth = ((first + second).max() + (first - second).max()) / 4
    found = sb.empirical_rademacher(composed, [1, 2])
    assert found.lower - 1e-5 <= truth <= found.upper < truth + 1e-3
    assert sb.verify(found).ok


def test_a_composed_hull_has_bounds_but_no_exact_value(lines):
    squashed = lines.hull().compose("tanh")
    with pytest.raises(sb.SymboundError, match="rademacher_bound"):
        sb.empirical_rademacher(squashed, [1, 2], method="exact")
    found, convex = (sb.empirical_rademacher(each, [1, 2]) for each in (squashed, lines.compose("tanh")))
    assert convex.lower - 2e-3 <= found.lower <= convex.upper <= found.upper <= 1


def test_a_loss_class_takes_each_spelling_of_a_cost():
    thresholds, sample = sb.HypothesisClass("x >= t", "t in R"), sb.Sample([1, 2], y=[1, -1])
    assert sb.supremum(thresholds.loss_class("0-1"), sample, [1, 1]).value == 1


SLOPES = sb.HypothesisClass("w*x", "w in [0, 1]")
HINGE, SQUARED = SLOPES.loss_class("hinge"), SLOPES.loss_class("squared")


@pytest.mark.parametrize(
    "mixed",
    [
        (HINGE + SQUARED).compose("abs"),
        (HINGE | SQUARED).compose("abs").compose("2*f"),
        HINGE.compose("f + y"),
        sb.HypothesisClass("w*x + y", "w in [0, 1]").loss_class("hinge"),
    ],
)
def test_composing_does_not_hide_two_readings_of_the_labels(mixed):
    with pytest.raises(sb.SymboundError, match="read the labels 0, 1 differently"):
        sb.supremum(mixed, sb.Sample([1, 2], y=[0, 1]), [1, 1])
    assert sb.supremum(mixed, sb.Sample([1, 2], y=[-1, 1]), [1, 1]).lower > 0


def test_a_composed_margin_loss_still_reads_two_kinds_as_signs():
    doubled = (HINGE | HINGE).compose("2*f")
    assert sb.supremum(doubled, sb.Sample([1], y=[0]), [1]).value == 4


@pytest.mark.parametrize("cost", ["squared", "hinge", "f*y"])
def test_an_input_called_y_is_never_taken_for_the_label(cost):
    slopes = sb.HypothesisClass("w*y", "w in [-1, 1]", inputs="y")
    for hypotheses in (slopes, slopes + slopes):
        with pytest.raises(sb.SymboundError, match="Rename the input"):
            hypotheses.loss_class(cost)
        with pytest.raises(sb.SymboundError, match="Rename the input"):
            sb.generalization_bound(hypotheses, n=10, cost=cost)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("formula", "where", "points"),
    [("w*x", "w in [-1, 1]", [1, -2]), ("dot(w, x) + w1", "w in [-1, 1]^2", [(1, 2), (-2, 1)])],
)
def test_verify_keeps_the_parameters_of_composed_parts_apart(formula, where, points):
    part, shift = sb.HypothesisClass(formula, where), sb.HypothesisClass("w", "w in [0, 2]")
    found = sb.supremum((shift + part + part).compose("relu"), points, [1, -1])
    assert sb.verify(found).verdict == "confirmed"
    wrong = sb.Result.from_json(found.to_json().replace("w in [0, 2]", "w in [0, 1]"))
    assert sb.verify(wrong).verdict == "failed"
