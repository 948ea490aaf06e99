"""Suprema and complexities of classifiers, against every sign vector and every labeling."""

from fractions import Fraction
from itertools import product

import pytest
import sympy as sp
from hypothesis import given

import symbound as sb
from tests import classifier_oracle as oracle
from tests.properties.checks import examples, lemmas, number, put
from tests.shattering import cases
from tests.shattering.cases import CONVENTIONS, plain, randoms

H, C = sb.HypothesisClass, sb.classes


def check(hypotheses, sample, rows, draw, convention=None):
    """Returns the complexity's lemmas, the signs that were tried, and their supremum."""
    convention = convention or draw.choice(CONVENTIONS)
    signs = [draw.choice((-1, 1)) for _ in next(iter(rows))]
    best = sb.supremum(hypotheses, sample, signs, convention=convention)
    assert (best.kind, number(best.value)) == ("exact", oracle.supremum(rows, signs, convention))
    mean = sb.empirical_rademacher(hypotheses, sample, convention=convention)
    assert (mean.kind, number(mean.value)) == ("exact", oracle.rademacher(rows, convention))
    if len(signs) <= 4:
        formula = sb.supremum(hypotheses, sample, convention=convention)
        assert put(formula.value, sigma=signs) == best.value
    return lemmas(mean), signs, best


def size_from(draw):
    """A table, a tally, or one of the counting methods."""
    return draw.choice([draw.randint(1, 4), draw.randint(5, 8), draw.randint(9, 11)])


@pytest.mark.slow
@pytest.mark.parametrize("convention", CONVENTIONS)
@examples(20)
@given(randoms)
def test_typed_classifiers(convention, draw):
    case, outputs = draw.choice(cases.DIRECT)(draw), draw.choice([(-1, 1), (-1, 1), (0, 1), (3, -2)])
    points = case.sample(draw, size_from(draw))
    rows = oracle.rows_of(case.truth(points), outputs)
    used, signs, best = check(case.typed(outputs=outputs), points, rows, draw, convention)
    assert ("recoding" in used) >= (outputs != (-1, 1))
    w = {name: plain(value) for name, value in best.witness.items()}
    assert case.allows(**w)
    row = [outputs[bool(case.predict(x, **w))] for x in points]
    assert oracle.score(row, signs, convention) == number(best.value)


@pytest.mark.slow
@examples(20)
@given(randoms)
def test_the_zero_one_loss(draw):
    case, outputs = draw.choice(cases.DIRECT)(draw), draw.choice([(-1, 1), (0, 1), (2, 5)])
    points = case.sample(draw, size_from(draw))
    labels = [draw.choice(outputs) for _ in points]
    rows = {
        tuple(int(a != b) for a, b in zip(row, labels)) for row in oracle.rows_of(case.truth(points), outputs)
    }
    used, *_ = check(
        case.typed(outputs=outputs).loss_class("zero_one"), sb.Sample(points, y=labels), rows, draw
    )
    assert "zero-one-loss-class" in used


@pytest.mark.slow
@pytest.mark.parametrize("operation", ["union", "sum", "multiple", "uneven union"])
@examples(10)
@given(randoms)
def test_combinations(operation, draw):
    first, second = (draw.choice(cases.ON_A_LINE[:3])(draw) for _ in range(2))
    points, outputs = first.sample(draw, size_from(draw)), draw.choice([(-1, 1), (0, 1)])
    F, G = first.typed(outputs=outputs), second.typed(outputs=outputs)
    fs, gs = (oracle.rows_of(case.truth(points), outputs) for case in (first, second))
    c = draw.choice([-1, 2, Fraction(-3, 2)])
    scaled = {tuple(c * a for a in f) for f in fs}
    hypotheses, rows = {
        "union": (F | G, fs | gs),
        "sum": (F + G, {tuple(a + b for a, b in zip(f, g)) for f in fs for g in gs}),
        "multiple": (c * F, scaled),
        "uneven union": (c * F | G, scaled | gs),
    }[operation]
    check(hypotheses, points, rows, draw)


@pytest.mark.slow
@examples(10)
@given(randoms)
def test_a_weight_times_a_sign(draw):
    points = [draw.randint(-2, 2) for _ in range(size_from(draw))]
    low, high = draw.choice([(-1, 1), (-1, 2), (0, 1), (-3, -1)])
    rows = {tuple(w if x >= t else -w for x in points) for w in (low, high) for t in range(-2, 4)}
    check(H("w*sign(x - t)", f"t in R; w in [{low}, {high}]"), points, rows, draw)


@pytest.mark.slow
@examples(20)
@given(randoms)
def test_two_valued_lists(draw):
    size, values = size_from(draw), draw.choice([(-1, 1), (0, 1), (-2, 5)])
    rows = {tuple(draw.choice(values) for _ in range(size)) for _ in range(draw.choice([1, 3, 80]))}
    c = draw.choice([1, 1, -2])
    finite = sb.FiniteClass(sorted(rows))
    check(finite if c == 1 else c * finite, None, {tuple(c * a for a in row) for row in rows}, draw)


@examples(12)
@given(randoms)
def test_all_functions(draw):
    text, ends = draw.choice(
        [("{-1, 1}", (-1, 1)), ("{0, 1}", (0, 1)), ("[-1, 2]", (-1, 2)), ("{1, 2, 4}", (1, 4))]
    )
    points = [draw.randint(0, 4) for _ in range(size_from(draw))]
    rows = {tuple(f[x] for x in points) for f in product(ends, repeat=5)}
    check(C.all_functions(text), points, rows, draw)


def _runs(points):
    return {tuple(1 if a <= x <= b else -1 for x in points) for a in [*points, 99] for b in points}


def _cuts(points, sides=(1,)):
    return {tuple(s if x >= t else -s for x in points) for t in [*points, 99] for s in sides}


TIED = [0, 0, 1, 2, 2, 2, 3, 4, 4, 5, 6, 7, 7, 8, 9, 10, 11]


@pytest.mark.parametrize(
    ("hypotheses", "points", "rows", "lemma"),
    [
        (C.thresholds(), list(range(11)), _cuts, "walk-max"),
        (C.thresholds(), TIED, _cuts, "held-walk"),
        (C.intervals(), TIED, _runs, "held-walk"),
        (-C.intervals(), TIED, lambda points: {tuple(-a for a in row) for row in _runs(points)}, "held-walk"),
        (C.thresholds(True), list(range(12)), lambda points: _cuts(points, (1, -1)), "hamming-distance"),
    ],
)
@examples(1)
@given(randoms)
def test_each_counting_method(hypotheses, points, rows, lemma, draw):
    points = draw.sample(points, len(points))
    assert lemma in check(hypotheses, points, rows(points), draw, "standard")[0]


@pytest.mark.slow
@examples(1)
@given(randoms)
def test_more_points_than_one_block_of_the_bitset(draw):
    columns = list(range(22)), draw.sample(range(22), 22)
    rows = _cuts(columns[0], (1, -1)) | _cuts(columns[1], (1, -1))
    assert "hamming-distance" in check(C.stumps(2), list(zip(*columns)), rows, draw, "standard")[0]


@pytest.mark.parametrize(
    ("hypotheses", "rows", "used"),
    [
        (C.thresholds(), _cuts, {"best-cut", "walk-max"}),
        (
            H("x < t", "t in R", outputs=(0, 1)),
            lambda x: {tuple(int(a < 0) for a in r) for r in _cuts(x)},
            set(),
        ),
        (-3 * C.thresholds(), lambda x: {tuple(-3 * a for a in row) for row in _cuts(x)}, {"best-cut"}),
        (C.constants(), lambda x: {(1,) * len(x), (-1,) * len(x)}, {"walk-abs"}),
        (C.all_functions("{0, 3}"), lambda x: set(product((0, 3), repeat=len(x))), set()),
    ],
)
@examples(1)
@given(randoms)
def test_closed_forms_in_n(hypotheses, rows, used, draw):
    result = sb.empirical_rademacher(hypotheses, sb.Sample.symbolic("n"))
    formulas = {c: sb.supremum(hypotheses, sb.Sample.symbolic("n"), convention=c).value for c in CONVENTIONS}
    assert result.kind == "exact" and used <= lemmas(result)
    for n in range(1, 9):
        truth, signs = rows(list(range(n))), [draw.choice((-1, 1)) for _ in range(n)]
        assert number(put(result.value, {"n": n})) == oracle.rademacher(truth, "standard")
        for convention, formula in formulas.items():
            assert number(put(formula, {"n": n}, sigma=signs)) == oracle.supremum(truth, signs, convention)
    for n in (100, 10_001):
        ratio = put(result.value, {"n": n}) / put(result.asymptotic, {"n": n})
        assert abs(sp.N(ratio) - 1) <= n**-0.5


def test_a_constant_named_k_is_not_the_place_of_the_cut():
    formula = sb.supremum(H("k*sign(x - t)", "t in R", constants="k > 0"), sb.Sample.symbolic("n")).value
    for signs in product((-1, 1), repeat=3):
        truth = 5 * oracle.supremum(_cuts([1, 2, 3]), signs, "standard")
        assert number(put(formula, {"n": 3, "k": 5}, sigma=signs)) == truth
    assert "k, n)" not in str(formula)
