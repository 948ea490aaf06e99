"""The methods that average over the signs once there are too many for a table."""

import math
import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import symbound as sb
from tests import oracle
from tests.properties import strategies as some
from tests.properties.checks import assert_equal, check_complexity, dot_case, examples, lemmas, linear_case

UNIT = oracle.interval(-1, 1)
randoms = st.integers(0, 10**6).map(random.Random)


def through_origin(points, convention, feature="x", function=lambda x: x):
    hypotheses = sb.HypothesisClass(f"w*{feature}", "w in [-1, 1]")
    case = linear_case(hypotheses, points, ["w"], UNIT, [(function(x),) for x in points])
    return lemmas(check_complexity(case, convention))


@pytest.mark.slow
@examples(5)
@given(some.samples(None, 9, 11, st.sampled_from([1, -1])), some.radii, st.integers(0, 1), some.conventions)
def test_equal_sizes_are_a_random_walk(sample, step, zeros, convention):
    assert "walk-abs" in through_origin([step * x for x in sample[0]] + [0] * zeros, convention)


@pytest.mark.slow
@examples(6)
@given(some.samples(None, 8, 10, some.numbers.filter(bool)), st.sampled_from([0, 1, -1]), some.conventions)
def test_a_term_dominates_from_the_sum_of_the_others_on(sample, excess, convention):
    large = sum(map(abs, sample[0])) + Fraction(excess, 2)
    assert ("dominant-term" in through_origin([*sample[0], -large], convention)) == (excess >= 0)


@pytest.mark.slow
@examples(4)
@given(randoms, st.integers(9, 12), some.conventions)
def test_long_decimals(rng, size, convention):
    points = [Fraction(rng.randint(-(10**14), 10**14), 10**13) for _ in range(size)]
    assert "meet-in-the-middle" in through_origin(points, convention)


@pytest.mark.parametrize(
    ("feature", "function", "points"),
    [
        ("sin(x)", math.sin, [1, 2, 3, -4, 5, 6, 0, 2, 9, 10]),
        ("exp(x/5)", lambda x: math.exp(x / 5), [1, 2, 3, -4, 5, 6, 0, 2, 9]),
        # Some signed sums of these are exactly 0, which no rounding can show.
        ("sqrt(x)", math.sqrt, [2, 8, 18, 3, 12, 27, 1, 4, 9]),
        ("log(x)", math.log, [2, 3, 6, 4, 9, 36, 5, 10, 2]),
        ("sin(x)^2", lambda x: math.sin(x) ** 2, [1, -1, 2, -2, 3, 3, 4, 4, 0]),
    ],
)
def test_irrational_features(feature, function, points):
    assert "meet-in-the-middle" in through_origin(points, "standard", feature, function)


@pytest.mark.slow
@examples(8)
@given(randoms, st.integers(30, 150), some.intervals("w", bounded=True), some.conventions)
def test_many_points_on_a_line(rng, size, span, convention):
    points = [rng.randint(-9, 9) for _ in range(size)]
    result = sb.empirical_rademacher(sb.HypothesisClass("w*x", span[0]), points, convention=convention)
    assert_equal(result.value, oracle.rademacher_by_counting(span[1], [(x,) for x in points], convention))
    assert result.value == 0 or "sum-polynomial" in lemmas(result)


@pytest.mark.slow
@examples(4)
@given(randoms, st.integers(30, 40), st.lists(some.vectors(2), min_size=2, max_size=4), some.conventions)
def test_many_points_in_the_plane(rng, size, corners, convention):
    points = [(rng.randint(-1, 2), rng.randint(-1, 1)) for _ in range(size)]
    for where, parameters in (
        (f"w in hull{some.braces(corners)}", oracle.Hull(corners)),
        ("w in R^2; w1^2 + (w1 + w2)^2 <= 4", oracle.Ellipsoid([(1, 0), (1, 1)], (0, 0), 2)),
    ):
        result = sb.empirical_rademacher(
            sb.HypothesisClass("dot(w, x)", where), points, convention=convention
        )
        assert_equal(result.value, oracle.rademacher_by_counting(parameters, points, convention))


@pytest.mark.slow
@examples(14)
@given(
    some.any_sets(some.names(2)),
    some.samples(2, 7, 10, some.wholes),
    st.sampled_from([0, 1]),
    some.conventions,
)
def test_any_set_on_a_middling_sample(declared, sample, offset, convention):
    check_complexity(dot_case(*declared, sample[0], offset), convention)


@pytest.mark.slow
@examples(3)
@given(
    randoms, st.sampled_from([10**3, 10**9, 10**18, 10**25]), some.simplices(some.names(3)), some.conventions
)
def test_sums_that_overflow_machine_integers(rng, reach, simplex, convention):
    points = [tuple(rng.randint(-reach, reach) for _ in range(3)) for _ in range(9)]
    assert "enumeration" in lemmas(check_complexity(dot_case(*simplex, points), convention))


@pytest.mark.slow
@pytest.mark.parametrize("convention", oracle.CONVENTIONS[1:])
def test_an_off_centre_box_keeps_its_centre_under_the_absolute_value(convention):
    box = oracle.Product(oracle.interval(0, 3), oracle.interval(-2, 1))
    points = [(k % 4 - 1, k % 3) for k in range(13 if convention == "absolute" else 6)]
    result = check_complexity(dot_case("w1 in [0, 3]; w2 in [-2, 1]", box, points, 1), convention)
    assert {"odd-part", "absolute-value", "linearity"} <= lemmas(result)
