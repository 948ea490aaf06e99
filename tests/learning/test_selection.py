"""Choosing a class by its bound, and comparing the sizes of classes."""

import math
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
import sympy as sp

import symbound as sb

POLYNOMIALS = [sb.classes.polynomials(k) for k in (1, 2, 3)]
SIZES = [sb.AbstractClass(size=size) for size in (2, 100, 10**6)]


def box_complexity(points, degree):
    signs = list(product((-1, 1), repeat=len(points)))
    totals = (
        abs(sum(s * Fraction(x) ** k for s, x in zip(row, points)))
        for row in signs
        for k in range(degree + 1)
    )
    return sum(totals) / len(signs) / len(points)


@pytest.mark.parametrize("weights", [None, [0.5, 0.25, 0.125], ["1/2", "1/6", "1/12"]])
def test_each_class_gets_its_share_of_delta(weights):
    costs = [0.3, 0.15, 0.1]
    result = sb.select_class(SIZES, empirical_costs=costs, n=200, delta=0.1, weights=weights)
    shares = [float(Fraction(w)) for w in weights or ["1/3"] * 3]
    expected = [
        c + math.sqrt(math.log(k / (0.1 * w)) / 400) for c, k, w in zip(costs, (2, 100, 10**6), shares)
    ]
    assert list(map(float, result.scores)) == pytest.approx(expected)
    assert (result.best, float(result), result.confidence) == (
        1,
        pytest.approx(expected[1]),
        sp.Rational(9, 10),
    )
    assert [sb.ask(bound.problem).value for bound in result.bounds] == list(result.scores)
    assert [float(bound.confidence) for bound in result.bounds] == pytest.approx(
        [1 - 0.1 * w for w in shares]
    )


@pytest.mark.slow
def test_on_a_sample_it_fits_each_class_and_maps_the_labels():
    labels = ["no"] * 3 + ["yes"] * 4 + ["no"] * 3
    result = sb.select_class(
        [sb.classes.thresholds(), sb.classes.intervals()], sb.Sample(range(10), y=labels)
    )
    rows = [
        [[1 if i >= a else -1 for i in range(10)] for a in range(11)],
        [[1 if a <= i < b else -1 for i in range(10)] for a, b in combinations(range(12), 2)],
    ]
    signs = np.array(list(product((-1, 1), repeat=10)))
    complexities = [(signs @ np.array(each).T).max(1).mean() / 10 for each in rows]
    expected = np.array([0.3, 0]) + complexities + 3 * math.sqrt(math.log(2 / 0.025) / 20)
    assert list(map(float, result.scores)) == pytest.approx(expected)
    assert result.best == 1
    assert sb.empirical_cost(result.formula, sb.Sample(range(10), y=labels)).value == 0
    assert "read as" in str(result) and "Every bound is vacuous" in str(result)


@pytest.mark.slow
def test_polynomials_with_bounded_weights_pay_by_the_squared_loss_theorem():
    points, labels = [-1, "-1/2", 0, "1/2", 1], [1, 0.25, 0, 0.25, 1]
    result = sb.select_class(POLYNOMIALS, sb.Sample(points, y=labels, where="x in [-1, 1]; y in [0, 1]"))
    for degree, penalty in zip((1, 2, 3), result.penalties):
        error = degree + 2
        deviation = 3 * error**2 * math.sqrt(math.log(2 / (0.05 / 3)) / 10)
        assert float(penalty) == pytest.approx(4 * error * box_complexity(points, degree) + deviation)
    assert (result.theorem, result.training_costs[1:]) == ("squared-loss", (0, 0))


@pytest.mark.slow
def test_the_sample_and_the_whole_of_delta_are_stated_once():
    union = sb.classes.thresholds() | sb.classes.constants()
    result = sb.select_class([union, sb.classes.thresholds()], sb.Sample([1, 2, 3], y=[0, 1, 1]), delta=0.1)
    labels = [given.label for given in result.derivation.givens]
    assert labels.count("Sample") == labels.count("Notation") == 1
    assert "may fail with probability δ = 0.1." in " ".join(str(result).split())


def test_it_says_when_there_is_no_fitted_predictor():
    sample = sb.Sample([1, 2], y=[1, 1], where="x in [0, 2]; y in [0, 1]")
    result = sb.select_class([sb.HypothesisClass("w*x", "w in (0, 1/10)")], sample)
    assert result.formula is None and "bounds the infimum" in " ".join(str(result).split())


def test_a_tie_is_reported_and_float_weights_may_miss_one_by_rounding():
    result = sb.select_class([SIZES[0]] * 11, empirical_costs=[0.1] * 11, n=50, weights=[1 / 11] * 11)
    assert result.best == 0 and "It ties with" in str(result)
    assert sum(result.weights) <= 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"weights": [0.5, 0.5, 0.5]}, "at most 1"),
        ({"weights": [0.5, 0, 0.5]}, "positive"),
        ({"weights": [1]}, "each of the 3"),
        ({"empirical_costs": [0.1]}, "each of the 3"),
        ({"empirical_costs": None}, "Give a sample"),
        ({"empirical_costs": [0.1, 2, 0.1]}, "Class 2: empirical_cost lies outside"),
        ({"n": "n"}, "depends on the symbols"),
        ({"theorem": "erm-excess-risk"}, "penalty"),
        ({"classes": SIZES[0]}, "list of classes"),
        ({"classes": POLYNOMIALS, "cost": "squared"}, "support"),
    ],
)
def test_refusals(arguments, cause):
    with pytest.raises(sb.SymboundError, match=cause):
        sb.select_class(**{"classes": SIZES, "empirical_costs": [0.3, 0.2, 0.1], "n": 100} | arguments)


def test_quadratics_against_lines():
    points = [-1, 2, 3]
    result = sb.compare_classes(POLYNOMIALS, points)
    sizes = [box_complexity(points, degree) for degree in (1, 2, 3)]
    assert [each.value for each in result.complexities] == sizes
    assert (result.kind, result.value) == ("exact", sizes[2] - sizes[0])
    assert list(result.ratios) == [size / sizes[0] for size in sizes]


def test_a_sampled_difference_is_enclosed_and_spends_delta_once():
    result = sb.compare_classes(POLYNOMIALS[:2], [-1, 2, 3], method="monte-carlo", delta=0.01)
    assert result.lower < box_complexity([-1, 2, 3], 2) - box_complexity([-1, 2, 3], 1) < result.upper
    assert (result.kind, result.confidence) == ("enclosure", sp.Rational(99, 100))
    assert [each.confidence for each in result.complexities] == [sp.Rational(199, 200)] * 2


def test_a_difference_in_symbols_and_an_infinite_one():
    bounded, free = ([sb.classes.polynomials(k, bound) for k in (1, 2)] for bound in ("B", None))
    assert str(sb.compare_classes(bounded, [1, 2]).value) == "2*B"
    assert sb.compare_classes([POLYNOMIALS[0], free[1]], [1, 2]).value is sp.oo
    with pytest.raises(sb.SymboundError, match="infinitely rich"):
        sb.compare_classes(free, [1, 2])


def test_classes_share_their_constants():
    plain, small, large = (
        sb.HypothesisClass("w*x", "w in [-B, B]", constants=c) for c in (None, "B < 1", "B > 2")
    )
    result = sb.compare_classes([plain, small], [1, 2])
    assert (result.value, result.ratios) == (0, (1, 1))
    with pytest.raises(sb.SymboundError, match="No values of the constants"):
        sb.compare_classes([small, large], [1, 2])


@pytest.mark.slow
def test_a_class_that_a_derivation_brings_in_keeps_a_name_of_its_own():
    weighted = sb.HypothesisClass("w*indicator(x >= t)", "w in [0, 2]; t in R")
    assert sb.verify(sb.compare_classes([weighted, POLYNOMIALS[0]], [-4, -1, 0, 1])).ok


@pytest.mark.slow
def test_the_members_of_two_unions_have_different_names():
    small = sb.classes.thresholds() | sb.classes.constants()
    result = sb.compare_classes([small, small | sb.classes.intervals()], [1, 2])
    assert "H1 = F11 ∪ F12" in str(result) and "H2 = F21 ∪ F22 ∪ F23" in str(result)
    assert sb.verify(result).ok
