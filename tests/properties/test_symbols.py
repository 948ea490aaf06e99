"""A symbolic answer, with values put in, is the answer for those values."""

import math
from fractions import Fraction
from functools import cache
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import symbound as sb
from tests import oracle
from tests.properties import strategies as some
from tests.properties.checks import assert_equal, examples, lemmas, put

POINTS = [(1, 2), (-2, 1), (1, 1)]


def ball(p, radius, size=2, centre=None, side=0):
    return oracle.Ball(p, radius, centre or (0,) * size, (1,) * size, (side,) * size)


def cube(low, high, size=2):
    return oracle.Product(*[oracle.interval(low, high)] * size)


def simplex(total, operator, size=2):
    floors = [([-(k == j) for k in range(size)], "<=", 0) for j in range(size)]
    return oracle.Polyhedron(size, [*floors, ([1] * size, operator, total)])


def wedge(a, b):
    return oracle.Polyhedron(
        2, [((-1, 0), "<=", 0), ((0, -1), "<=", 0), ((1, 2), "<=", a), ((3, 1), "<=", b)]
    )


# B is positive, and a and b are real. None marks values for which the set is empty.
SETS = {
    "w in [-B, B]^2": lambda B, a, b: cube(-B, B),
    "w in [a, b]^2": lambda B, a, b: cube(a, b) if a <= b else None,
    "w in [-1, 1]^2; w1 <= a": lambda B, a, b: (
        oracle.Product(oracle.interval(-1, min(a, 1)), oracle.interval(-1, 1)) if a >= -1 else None
    ),
    "w in R^2; norm(w, 1) <= B": lambda B, a, b: ball(1, B),
    "w in R^2; norm(w, 3) <= B": lambda B, a, b: ball(3, B),
    "w in R^2; (w1 - a)^2 + (w2 - b)^2 <= B^2": lambda B, a, b: ball(2, B, centre=(a, b)),
    "w in R^2; w1^2 + (w2 + a*w1)^2 <= B^2": lambda B, a, b: oracle.Ellipsoid([(1, 0), (a, 1)], (0, 0), B),
    "w in R^2; w >= 0; sum(w) = B": lambda B, a, b: simplex(B, "="),
    "w in {(a, b), (b, 1), (0, 0)}": lambda B, a, b: oracle.Points([(a, b), (b, 1), (0, 0)]),
    "w in hull{(a, b), (-a, 1), (0, B)}": lambda B, a, b: oracle.Hull([(a, b), (-a, 1), (0, B)]),
    "w in R^2; w >= 0; w1 + 2*w2 <= a; 3*w1 + w2 <= b": lambda B, a, b: (
        wedge(a, b) if min(a, b) >= 0 else None
    ),
}
CONSTANTS = {"B": "B > 0", "a": "a in R", "b": "b in R"}
VALUES = [(Fraction(3, 2), a, b) for a, b in product(map(Fraction, (-2, 0, "1/2", 3)), repeat=2)]


def declared(where):
    constants = "; ".join(text for name, text in CONSTANTS.items() if name in where.replace("abs", ""))
    return sb.HypothesisClass("dot(w, x)", where, constants=constants)


@pytest.mark.parametrize(("index", "where"), list(enumerate(SETS)))
def test_symbolic_sets(index, where):
    signs = [1, -1, 1]
    for convention in ("standard", oracle.CONVENTIONS[1 + index % 2]):
        best = sb.supremum(declared(where), POINTS, signs=signs, convention=convention)
        mean = sb.empirical_rademacher(declared(where), POINTS, convention=convention)
        for values in VALUES:
            if (parameters := SETS[where](*values)) is None:
                continue
            named, truth = dict(zip("Bab", values)), oracle.linear(parameters, POINTS)
            assert_equal(put(best.value, named), oracle.supremum(truth, signs, convention).value)
            assert_equal(put(mean.value, named), oracle.rademacher(truth, 3, convention).value)
            w = [float(put(best.witness[name], named)) for name in ("w1", "w2")]
            assert parameters.contains(w)
            assert_equal(
                put(best.value, named), oracle.score([oracle.dot(w, x) for x in POINTS], signs, convention)
            )


@pytest.mark.slow
def test_symbolic_bounds_of_a_polytope_go_by_duality():
    assert "support-duality" in lemmas(sb.empirical_rademacher(declared(list(SETS)[-1]), POINTS))


@pytest.mark.parametrize(
    ("where", "c", "parameters"),
    [
        ("w in {0, 1, 2}; w <= c", 1, oracle.Points([(0,), (1,)])),
        ("w in [0, 1] or w in [2, c]", 0, oracle.interval(0, 1)),
    ],
)
def test_a_union_is_not_empty_when_one_branch_is(where, c, parameters):
    try:
        result = sb.supremum(sb.HypothesisClass("w*x", where), [1], signs=[1])
    except sb.SymboundError as refusal:
        assert "constants" in str(refusal)
    else:
        assert_equal(put(result.value, {"c": c}), parameters.best((1,)).value)


FORMS = {
    "a": lambda a, b: a,
    "b": lambda a, b: b,
    "-2*a": lambda a, b: -2 * a,
    "a + b": lambda a, b: a + b,
    "a^2": lambda a, b: a**2,
    "1": lambda a, b: 1,
}


@pytest.mark.slow
@examples(15)
@given(some.boxes(["u", "v"]), some.samples(None, 1, 5, st.sampled_from(list(FORMS))), some.conventions)
def test_symbolic_points(box, sample, convention):
    (where, parameters), (points, signs) = box, sample
    hypotheses = sb.HypothesisClass("u*x + v*abs(x) + 1", where)
    best = sb.supremum(hypotheses, points, signs=signs, convention=convention)
    mean = sb.empirical_rademacher(hypotheses, points, convention=convention)
    for a, b in ((0, 0), (0, 2), (-1, 1), (3, -2), (-2, -1)):
        xs = [FORMS[point](a, b) for point in points]
        truth = oracle.linear(parameters, [(x, abs(x)) for x in xs], [1] * len(xs))
        assert_equal(put(best.value, {"a": a, "b": b}), oracle.supremum(truth, signs, convention).value)
        assert_equal(put(mean.value, {"a": a, "b": b}), oracle.rademacher(truth, len(xs), convention).value)


@pytest.mark.slow
@examples(12)
@given(some.any_sets(["u", "v"]), some.samples(None), some.conventions)
def test_any_number_of_points(declared, sample, convention):
    (where, parameters), (points, signs) = declared, sample
    hypotheses = sb.HypothesisClass("u + v*x + x^2", f"u, v in R; {where}")
    result = sb.supremum(hypotheses, sb.Sample.symbolic("n"), convention=convention)
    truth = oracle.linear(parameters, [(1, x) for x in points], [x**2 for x in points])
    found = put(result.value, {"n": len(points)}, sigma=signs, x=points)
    assert_equal(found, oracle.supremum(truth, signs, convention).value)


ANY_DIMENSION = {
    "w in [-1, 2]^d": lambda d: cube(-1, 2, d),
    "w in [1, inf)^d": lambda d: cube(1, math.inf, d),
    "w in R^d": lambda d: cube(-math.inf, math.inf, d),
    "w in R^d; norm(w, inf) <= 2": lambda d: cube(-2, 2, d),
    "w in R^d; norm(w, 1) <= 2": lambda d: ball(1, 2, d),
    "w in R^d; norm(w, 2) <= 2": lambda d: ball(2, 2, d),
    "w in R^d; norm(w - 1, 3) <= 2": lambda d: ball(3, 2, d, centre=(1,) * d),
    "w in R^d; norm(w, 2) <= 2; w <= 0": lambda d: ball(2, 2, d, side=-1),
    "w in R^d; w >= 0; sum(w) = 2": lambda d: simplex(2, "=", d),
    "w in R^d; w >= 0; sum(w) <= 2": lambda d: simplex(2, "<=", d),
}


@cache
def in_any_dimension(where, convention):
    hypotheses = sb.HypothesisClass("dot(w, x) + b", f"{where}; b in [0, 1]")
    return sb.supremum(hypotheses, sb.Sample.symbolic("n"), convention=convention).value


@pytest.mark.parametrize("where", ANY_DIMENSION)
@examples(6)
@given(st.data(), st.integers(1, 4), some.conventions)
def test_any_dimension(where, data, dimension, convention):
    points, signs = data.draw(some.samples(dimension, high=3))
    parameters = oracle.Product(ANY_DIMENSION[where](dimension), oracle.interval(0, 1))
    truth = oracle.linear(parameters, [(*x, 1) for x in points])
    found = put(
        in_any_dimension(where, convention), {"n": len(points), "d": dimension}, sigma=signs, x=points
    )
    assert_equal(found, oracle.supremum(truth, signs, convention).value)
