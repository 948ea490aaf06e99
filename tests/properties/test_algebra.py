"""Listed classes, kernel balls, and sums, multiples, unions and hulls of classes."""

import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import symbound as sb
from tests import oracle
from tests.properties import strategies as some
from tests.properties.checks import Case, assert_equal, check_all, examples, lemmas, number, put

KERNELS = {
    "exp(-norm(x - z, 2)^2/2)": lambda x, z: math.exp(-(math.dist(x, z) ** 2) / 2),
    "(1 + dot(x, z))^2": lambda x, z: (1 + oracle.dot(x, z)) ** 2,
    "dot(x, z)": oracle.dot,
}


def check_values(hypotheses, truth, points, signs, convention):
    expected = oracle.supremum(truth, signs, convention)
    best = sb.supremum(hypotheses, points, signs=signs, convention=convention)
    assert_equal(best.value, expected.value)
    assert best.attained is expected.attained
    assert_equal(
        put(sb.supremum(hypotheses, points, convention=convention).value, sigma=signs), expected.value
    )
    mean = sb.empirical_rademacher(hypotheses, points, convention=convention)
    assert_equal(mean.value, oracle.rademacher(truth, len(signs), convention).value)
    return best


@pytest.mark.slow
@examples(12)
@given(st.data(), st.sampled_from([1, 2, 3, 4, 6, 9]), some.conventions)
def test_listed_classes(data, size, convention):
    rows = data.draw(st.lists(some.vectors(size), min_size=1, max_size=5))
    signs = data.draw(some.sign_vectors(size))
    best = check_values(sb.FiniteClass(rows), oracle.listed(rows), None, signs, convention)
    row = tuple(map(number, best.witness["f"]))
    assert row in rows
    assert_equal(best.value, oracle.score(row, signs, convention))


@pytest.mark.slow
@examples(9)
@given(st.sampled_from(list(KERNELS)), some.radii, some.samples(2, high=5), some.conventions)
def test_kernel_balls(kernel, radius, sample, convention):
    points, signs = sample
    gram = [[KERNELS[kernel](x, z) for z in points] for x in points]
    best = check_values(sb.KernelClass(kernel, radius), oracle.kernel_ball(gram, radius), *sample, convention)
    assert "support-rkhs-ball" in lemmas(best)
    alpha = list(map(number, best.witness["alpha"]))
    predictions = [oracle.dot(alpha, row) for row in gram]
    assert oracle.dot(alpha, predictions) <= radius**2 + oracle.ROUNDING
    assert_equal(best.value, oracle.score(predictions, signs, convention))


@st.composite
def expressions(draw, points, depth):
    """A class, the oracle's version of it, and the lemma of its outermost operation."""
    if depth == 0:
        if draw(st.integers(0, 2)) == 0:
            rows = draw(st.lists(some.vectors(len(points)), min_size=1, max_size=3))
            return sb.FiniteClass(rows), oracle.listed(rows), None
        (where, span), power, shift = draw(some.intervals("w")), draw(st.integers(1, 2)), draw(some.numbers)
        truth = oracle.linear(span, [(x**power,) for x in points], [shift] * len(points))
        return sb.HypothesisClass(f"w*x^{power} + ({shift})", where), truth, None
    lemma = draw(st.sampled_from(["minkowski-sum", "union-supremum", "scaling", "convex-hull"]))
    first, truth, _ = draw(expressions(points, depth - 1))
    if lemma == "convex-hull":
        return first.hull(), truth, lemma
    if lemma == "scaling":
        factor = draw(some.numbers)
        return factor * first, oracle.times(factor, truth), lemma
    second, other, _ = draw(expressions(points, draw(st.integers(0, depth - 1))))
    if lemma == "minkowski-sum":
        return first + second, oracle.plus(truth, other), lemma
    return first | second, oracle.either(truth, other), lemma


@pytest.mark.slow
@examples(25)
@given(st.data(), some.samples(None) | some.samples(None, 9, 9), st.integers(1, 3), some.conventions)
def test_combinations(data, sample, depth, convention):
    hypotheses, truth, lemma = data.draw(expressions(sample[0], depth))
    assert lemma in lemmas(check_values(hypotheses, truth, *sample, convention))


@pytest.mark.slow
@examples(8)
@given(some.intervals("w"), some.intervals("w"), some.numbers, some.samples(None), some.conventions)
def test_a_sum_keeps_clashing_parameters_apart(first, second, factor, sample, convention):
    points, signs = sample
    hypotheses = sb.HypothesisClass("w*x", first[0]) + factor * sb.HypothesisClass("w*x^2", second[0])
    box, features = oracle.Product(first[1], second[1]), [(x, factor * x**2) for x in points]

    def predict(w):
        return [oracle.dot(w, row) for row in features]

    case = Case(hypotheses, points, oracle.linear(box, features), ["w", "w'"], box, predict)
    assert {"minkowski-sum", "scaling"} <= check_all(case, signs, convention)


def test_the_four_operations_each_name_their_lemma():
    rows, points = [(1, 0, 2), (-1, Fraction(1, 2), 0)], [1, 2, 3]
    listed, line = sb.FiniteClass(rows), sb.HypothesisClass("w*x", "w in [0, 1]")
    truths = oracle.listed(rows), oracle.linear(oracle.interval(0, 1), [(x,) for x in points])
    truth = oracle.either(oracle.plus(truths[0], oracle.times(-2, truths[1])), truths[0])
    best = check_values((listed + -2 * line).hull() | listed, truth, points, [1, -1, -1], "standard")
    assert {"minkowski-sum", "scaling", "union-supremum", "convex-hull"} <= lemmas(best)
