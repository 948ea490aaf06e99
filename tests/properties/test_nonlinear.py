"""Formulas that are not linear in their parameters."""

import math
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import symbound as sb
from tests import oracle
from tests.properties import strategies as some
from tests.properties.checks import (
    Case,
    assert_equal,
    check_all,
    check_complexity,
    check_supremum,
    examples,
    lemmas,
    number,
)

INF = math.inf
# A coefficient, the interval of w, and the range that calculus gives.
RANGES = [
    ("w^2", lambda w: w**2, (-1, 2, "()"), (0, 4, "[)")),
    ("w^2", lambda w: w**2, (-2, 2, "[)"), (0, 4, "[]")),
    ("w^2", lambda w: w**2, (-INF, -1, "()"), (1, INF, "()")),
    ("(w^3 - 3*w)", lambda w: w**3 - 3 * w, (-2, 2, "()"), (-2, 2, "[]")),
    ("w*(1 - w)", lambda w: w * (1 - w), (0, 1, "()"), (0, Fraction(1, 4), "(]")),
    ("exp(w)", math.exp, (-INF, 0, "(]"), (0, 1, "(]")),
    ("exp(-w^2)", lambda w: math.exp(-(w**2)), (-INF, INF, "()"), (0, 1, "(]")),
    ("tanh(w)", math.tanh, (-INF, INF, "()"), (-1, 1, "()")),
    ("1/w", lambda w: 1 / w, (-2, 0, "[)"), (-INF, Fraction(-1, 2), "(]")),
    ("1/(1 + w^2)", lambda w: 1 / (1 + w**2), (-1, 3, "[]"), (Fraction(1, 10), 1, "[]")),
    ("log(w)", math.log, (0, 1, "(]"), (-INF, 0, "(]")),
    ("sqrt(w)", math.sqrt, (0, 4, "[)"), (0, 2, "[)")),
    ("sin(w)", math.sin, (0, 3, "()"), (0, 1, "(]")),
    ("cos(w)", math.cos, (-INF, 1, "()"), (-1, 1, "[]")),
    ("abs(w - 1)", lambda w: abs(w - 1), (-2, 2, "(]"), (0, 3, "[)")),
    ("max(w, 0)", lambda w: max(w, 0), (-1, 1, "()"), (0, 1, "[)")),
    ("2^(-w)", lambda w: 2**-w, (-1, INF, "[)"), (0, 2, "(]")),
]


@pytest.mark.parametrize(("coefficient", "function", "domain", "image"), RANGES, ids=[r[0] for r in RANGES])
def test_a_coefficient_ranges_over_its_image(coefficient, function, domain, image):
    low, high, brackets = domain
    hypotheses = sb.HypothesisClass(f"{coefficient}*x + 1", f"w in {brackets[0]}{low}, {high}{brackets[1]}")
    points = [1, -3]
    truth = oracle.linear(oracle.interval(*image), [(x,) for x in points], [1, 1])
    case = Case(
        hypotheses,
        points,
        truth,
        ["w"],
        oracle.interval(*domain),
        lambda w: [function(*w) * x + 1 for x in points],
    )
    for signs, convention in zip(([1, 1], [1, -1], [-1, -1]), ("standard", "standard", "absolute")):
        if oracle.supremum(truth, signs, convention).value == INF:
            assert sb.supremum(hypotheses, points, signs=signs, convention=convention).value.is_infinite
        else:
            assert "reparametrisation" in lemmas(check_supremum(case, signs, convention))
    assert_equal(sb.empirical_rademacher(hypotheses, points).value, oracle.rademacher(truth, 2).value)


def ends(span):
    return -span.best((-1,)).value, span.best((1,)).value


@pytest.mark.slow
@examples(20)
@given(some.boxes(["a", "b", "c"], bounded=True), st.booleans(), some.samples(None), some.conventions)
def test_a_product_of_intervals(box, three, sample, convention):
    (where, parameters), (points, signs) = box, sample

    def predict(w):
        return [(w[0] * w[1] * w[2] if three else w[0] * w[1] - w[2]) * x for x in points]

    # A multilinear function that is largest inside a box is as large at the middle of that face.
    grid = list(
        product(
            *(
                (low, (low + high) / 2, high, *[0] * (low < 0 < high))
                for low, high in map(ends, parameters.sets)
            )
        )
    )

    def truth(c):
        return max(oracle.Best(oracle.dot(c, predict(w)), parameters.contains(w)) for w in grid)

    hypotheses = sb.HypothesisClass("a*b*c*x" if three else "(a*b - c)*x", where)
    check_all(Case(hypotheses, points, truth, ["a", "b", "c"], parameters, predict), signs, convention)


@pytest.mark.slow
@examples(12)
@given(some.numbers, some.radii, some.any_sets(some.names(2)), some.samples(2, high=5), some.conventions)
def test_a_scalar_times_a_vector(low, width, declared, sample, convention):
    (where, parameters), (points, signs) = declared, sample
    hypotheses = sb.HypothesisClass("a*dot(w, x) + a", f"a in [{low}, {low + width}]; w in R^2; {where}")
    inner = oracle.linear(parameters, points, [1] * len(points))
    truth = oracle.either(*(oracle.times(low + width * Fraction(k, 3), inner) for k in range(4)))

    def predict(w):
        return [w[0] * (oracle.dot(w[1:], x) + 1) for x in points]

    whole = oracle.Product(oracle.interval(low, low + width), parameters)
    case = Case(hypotheses, points, truth, ["a", "w1", "w2"], whole, predict)
    expected = oracle.rademacher(truth, len(points), convention).value
    if expected == INF:
        assert sb.empirical_rademacher(hypotheses, points, convention=convention).value.is_infinite
    else:
        check_supremum(case, signs, convention)
        assert "endpoints" in lemmas(check_complexity(case, convention))


FORMULAS = {
    "abs(x - s)*t + s^2": lambda s, t, x: abs(x - s) * t + s**2,
    "max(s*x, t)": lambda s, t, x: max(s * x, t),
    "sign(s*x - t)": lambda s, t, x: 1 if s * x - t >= 0 else -1,
    "(x - s)^2/(1 + t^2)": lambda s, t, x: (x - s) ** 2 / (1 + t**2),
    "floor(s*x + t)": lambda s, t, x: math.floor(s * x + t),
}
values = st.lists(some.numbers, min_size=1, max_size=3, unique=True)


@pytest.mark.slow
@examples(15)
@given(st.sampled_from(list(FORMULAS)), values, values, some.samples(None), some.conventions)
def test_any_formula_over_finite_sets(formula, first, second, sample, convention):
    (points, signs), pairs = sample, list(product(first, second))
    where = "; ".join(
        f"{name} in {{{', '.join(map(str, each))}}}" for name, each in (("s", first), ("t", second))
    )

    def predict(w):
        return [FORMULAS[formula](*w, x) for x in points]

    truth = oracle.listed(list(map(predict, pairs)))
    case = Case(sb.HypothesisClass(formula, where), points, truth, ["s", "t"], oracle.Points(pairs), predict)
    check_all(case, signs, convention)


OUTER = {
    "({})^2": lambda u: u**2,
    "({})^3": lambda u: u**3,
    "abs({})": abs,
    "(1 - 2*{})": lambda u: 1 - 2 * u,
    "min({}, 1)": lambda u: min(u, 1),
    "sin({})": math.sin,
    "cos({})": math.cos,
    "tanh({})": math.tanh,
    "exp(-abs({}))": lambda u: math.exp(-abs(u)),
}


@pytest.mark.slow
@examples(25)
@given(
    st.lists(st.sampled_from(list(OUTER)), min_size=1, max_size=2), some.intervals("w", True), st.booleans()
)
def test_no_point_of_a_fine_grid_beats_a_composition(layers, declared, upwards):
    (where, span), sign, text = declared, 1 if upwards else -1, "w"
    for layer in layers:
        text = layer.format(text)

    def score(w):
        for layer in layers:
            w = OUTER[layer](float(w))
        return sign * w

    result = sb.supremum(sb.HypothesisClass(f"{text}*x", where), [1], signs=[sign])
    low, high = ends(span)
    highest = max(score(low + (high - low) * k / 600) for k in range(601))
    assert number(result.value) >= highest - oracle.ROUNDING
    if result.attained:
        assert span.contains([number(result.witness["w"])])
        assert_equal(result.value, score(number(result.witness["w"])))
    else:
        assert_equal(result.value, max(score(end) for end in (low, high) if not span.contains([end])))
