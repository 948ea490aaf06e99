"""A growth function is reached on good points and never exceeded, and a bound is labelled as one."""

import math
from fractions import Fraction
from itertools import permutations, product

import pytest
import sympy as sp
from hypothesis import given

import symbound as sb
from tests import classifier_oracle as oracle
from tests.properties.checks import examples, lemmas, put
from tests.shattering import cases
from tests.shattering.cases import randoms

H = sb.HypothesisClass


def at(result, **values):
    return put(result.value, values).doit()


@pytest.mark.parametrize("family", [*cases.ON_A_LINE, cases.polynomials])
@examples(4)
@given(randoms)
def test_no_sample_exceeds_the_growth_function_or_sauers_bound(family, draw):
    case = family(draw)
    growth, vc = sb.growth_function(case.typed()), sb.vc_dimension(case.typed())
    for points in (case.sample(draw, 4), [-2, -1, 0, 1, 2]):
        truth, n = case.truth(points), len(points)
        assert len(truth) <= at(growth, n=n) <= oracle.sauer(n, int(vc.upper)), case
        assert oracle.vc_dimension(truth) <= vc.upper
    if growth.kind == "exact" and family is not cases.polynomials:
        # Every range holds (0, 1), and only the order of the points matters.
        inside = [Fraction(k, 7) for k in range(1, 7)]
        assert sb.labelings(case.typed(), inside).value == at(growth, n=6), case


def _curve(n, d):
    """Points in general position, whose alternating signs surround the origin."""
    return [tuple((-1) ** k * k**j for j in range(d)) for k in range(1, n + 1)]


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("d", [1, 2, 3])
def test_half_spaces_without_bias(d, strict):
    hypotheses = H(f"dot(w, x) {'>' if strict else '>='} 0", "w in R^d")
    general, fixed = sb.growth_function(hypotheses), sb.growth_function(hypotheses, dimension=d)
    assert "cover-count" in lemmas(general) & lemmas(fixed)
    for n in range(1, 7):
        count = len(oracle.linear([(0, *x) for x in _curve(n, d)], strict))
        assert at(general, n=n, d=d) == at(fixed, n=n) == count
        assert sb.growth_function(hypotheses, n, dimension=d).value == count
    opposite = [tuple(side * a for a in x) for x in _curve(3, d) for side in (1, -1)]
    assert len(oracle.linear([(0, *x) for x in opposite], strict)) <= at(fixed, n=6)


@pytest.mark.parametrize(
    ("hypotheses", "row"),
    [
        (sb.classes.half_spaces(2), lambda k: (0, 1, k, k * k)),
        (sb.classes.polynomial_thresholds(1), lambda k: (0, 1, k)),
        (sb.classes.polynomial_thresholds(3), lambda k: (0, 1, k, k**2, k**3)),
        (H("a + b*x >= x^2", "a, b in R"), lambda k: (-k * k, 1, k)),
        (H("w*x + B > 0", "w in R", constants="B > 0"), lambda k: (1, k)),
        (H("a + b*sqrt(x) >= 0", "a, b in R"), lambda k: (0, 1, k)),
    ],
)
def test_covers_count_is_reached(hypotheses, row):
    result = sb.growth_function(hypotheses)
    assert (result.kind, "cover-count" in lemmas(result)) == ("exact", True)
    for n in range(1, 7):
        assert at(result, n=n) == len(oracle.linear(map(row, range(1, n + 1))))


def test_the_lemmas_of_a_line():
    result = sb.growth_function(sb.classes.intervals(2))
    assert {"growth-function", "growth-line", "pascal"} <= lemmas(result)
    assert [at(result, n=n) for n in range(1, 9)] == [oracle.sauer(n, 4) for n in range(1, 9)]


@pytest.mark.parametrize("n", [2, 3, 4, 5])
def test_quadrants_against_every_order_of_the_points(n):
    def count(order):
        cuts = product(range(n + 1), repeat=2)
        return len({tuple(x < a and y < b for x, y in enumerate(order)) for a, b in cuts})

    result = sb.growth_function(H("x1 <= a and x2 <= b", "a, b in R"), n)
    assert (result.kind, result.value) == ("exact", max(map(count, permutations(range(n)))))
    others = {"evaluation"} if n == 2 else {"sauer-shelah", "example", "both-halves"}
    assert others <= lemmas(result) and ("every part of it" in result.derivation[1].reason[-1]) == (n == 2)


@pytest.mark.slow
def test_stumps_against_every_order_of_the_points():
    def count(order):
        cuts = product((range(4), order), range(5), (False, True))
        return len({tuple((x >= t) == side for x in axis) for axis, t, side in cuts})

    result = sb.growth_function(sb.classes.stumps(2), 4, timeout=2)
    assert result.lower <= max(map(count, permutations(range(4)))) <= result.upper
    assert result.kind == ("exact" if result.lower == result.upper else "enclosure")
    assert sb.labelings(sb.classes.stumps(2), list(result.witness["points"])).value == result.lower


@pytest.mark.parametrize(
    ("hypotheses", "n"),
    [
        (sb.classes.rectangles(), "n"),
        (sb.classes.rectangles(), 100),
        (sb.classes.boxes(), 100),
        (H("sign(x) >= t", "t in R"), "n"),  # three labelings at most, whatever n is
        (H("sqrt(x^2 + 2*x + 1)/(x + 1) >= t", "t in R"), "n"),
        (H("w0 + w1*x + w2*sqrt(x^2 + 2*x + 1) >= 0", "w0, w1, w2 in R"), 50),
        (H("w*x + B >= 0", "w in R", constants="B in R"), "n"),  # three at B = 0
        (H("x >= t + 0*sqrt(-x^2)", "t in R"), "n"),  # defined at one point
        (H("w*x >= 0", "w in R; sqrt(w) <= 1"), "n"),
    ],
)
def test_sauers_bound_is_never_called_exact(hypotheses, n):
    result = sb.growth_function(hypotheses, n)
    assert (result.kind, result.lower, "sauer-shelah" in lemmas(result)) == ("upper_bound", -sp.oo, True)


@examples(10)
@given(randoms)
def test_listed_classes(draw):
    rows = {tuple(draw.choice((-1, 1)) for _ in range(5)) for _ in range(draw.randint(1, 20))}
    finite, n = sb.FiniteClass(sorted(rows)), draw.randint(1, 5)
    growth, vc = sb.growth_function(finite, n), sb.vc_dimension(finite)
    assert (growth.value, vc.value) == (oracle.most_on_subsets(rows, n), oracle.vc_dimension(rows))
    assert growth.value <= oracle.sauer(n, int(vc.value))
    assert "every-subset" in lemmas(growth) & lemmas(vc)
    assert len({tuple(row[k - 1] for k in vc.witness["points"]) for row in rows}) == 2**vc.value


def test_a_negative_multiple_has_the_opposite_labelings():
    result = sb.growth_function(-sb.classes.intervals() | sb.classes.intervals(), 4)
    runs = {tuple(a <= k < b for k in range(4)) for a, b in product(range(5), repeat=2)}
    assert (result.kind, result.value) == (
        "exact",
        len(runs | {tuple(not bit for bit in row) for row in runs}),
    )


def test_a_size_named_k_is_not_the_index_of_the_sum():
    result = sb.growth_function(sb.classes.half_spaces(), "k")
    assert at(result, k=5, d=2) == len(oracle.linear((0, 1, k, k * k) for k in range(1, 6)))


@pytest.mark.parametrize(
    ("declared", "form", "count"),
    [
        ({"vc_dimension": 10**4}, "polynomial", lambda n: n ** (10**4) + 1),
        ({"growth": "n^1000 - n^500 + 1"}, "best", lambda n: n**1000 - n**500 + 1),
        ({"growth": "n^60/2 + 7*n^59 + 3"}, "best", lambda n: n**60 // 2 + 7 * n**59 + 3),
    ],
)
def test_a_polynomial_of_high_degree_is_bounded_through_its_leading_term(declared, form, count):
    bound = sb.rademacher_bound(sb.AbstractClass(**declared), sb.Sample.symbolic("n"), growth=form).value
    for n in (2, 10, 10**4):
        logarithm = float(put(bound, {"n": n}) ** 2 * n / 2)  # the bound is Massart's
        assert math.log(count(n)) <= logarithm <= math.log(count(n)) + 21 / n
