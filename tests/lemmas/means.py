"""The mean over the signs, on a given sample."""

import math
from fractions import Fraction
from itertools import product

import numpy as np

import symbound as sb
from tests import classifier_oracle, oracle
from tests.lemmas import drawing as some
from tests.lemmas.drawing import encloses, estimates, exact
from tests.lemmas.ledger import attained, loose, valid
from tests.numerics.reference import mean_absolute
from tests.properties.checks import check_complexity, dot_case, number, put

H, C = sb.HypothesisClass, sb.classes
LINE = H("w*x", "w in [-1, 1]")


def one_sum(points):
    return exact(sb.empirical_rademacher(LINE, points), mean_absolute(points) / len(points))


@valid("walk-abs", examples=3)
def equal_sizes(draw):
    step = some.radius(draw)
    yield one_sum([step * sign for sign in some.signs(draw, draw.randint(9, 60))])


@valid("dominant-term")
def one_large_term(draw):
    small = [draw.randint(1, 9) for _ in range(draw.randint(9, 30))]
    yield one_sum([*small, -sum(small) - draw.randint(0, 1)])


@valid("sum-polynomial")
def whole_numbers(draw):
    yield one_sum([1, 2, *(draw.randint(-9, 9) for _ in range(draw.randint(30, 80)))])


@valid("meet-in-the-middle")
def long_decimals(draw):
    yield one_sum([Fraction(draw.randint(10**14, 2 * 10**14), 10**13) for _ in range(draw.randint(9, 12))])


@valid("fourier-series", examples=1)
def many_different_sizes(draw):
    wholes, scale = draw.sample(range(1, 120), 70), Fraction("0.7310585")
    result = sb.empirical_rademacher(LINE, np.array([float(a * scale) for a in wholes]), method="enclosure")
    yield encloses(result, mean_absolute(wholes) * scale / 70, slack=0)


@valid("enumeration")
def a_hull_on_nine_points(draw):
    corners = [(1, 0), (0, 2), (-1, -draw.randint(1, 3))]
    points = [(draw.randint(-(10**6), 10**6), draw.randint(-(10**6), 10**6)) for _ in range(9)]
    case = dot_case(f"w in hull{{{str(corners)[1:-1]}}}", oracle.Hull(corners), points)
    yield check_complexity(case, some.convention(draw))


@valid("odd-part", "linearity")
def an_off_centre_box(draw):
    low = some.radius(draw)
    box = oracle.Product(oracle.interval(low, low + 3), oracle.interval(-2, 1))
    case = dot_case(f"w1 in [{low}, {low + 3}]; w2 in [-2, 1]", box, some.vectors(draw, 9))
    yield check_complexity(case, draw.choice(oracle.CONVENTIONS[1:]))


def counted(hypotheses, sample, rows):
    return exact(sb.empirical_rademacher(hypotheses, sample), classifier_oracle.rademacher(rows, "standard"))


def cuts(points, outputs=(-1, 1)):
    return {tuple(outputs[x >= t] for x in points) for t in [*points, math.inf]}


@valid("walk-max", "recoding")
def thresholds_on_distinct_points(draw):
    points, outputs = draw.sample(range(30), draw.randint(9, 13)), draw.choice([(0, 1), (3, -2)])
    yield counted(H("x >= t", "t in R", outputs=outputs), points, cuts(points, outputs))


@valid("held-walk")
def intervals_on_tied_points(draw):
    points = [*range(10), *draw.choices(range(10), k=7)]
    rows = {tuple(1 if a <= x <= b else -1 for x in points) for a, b in product(range(10), repeat=2)}
    yield counted(C.intervals(), points, rows)


@valid("hamming-distance")
def stumps(draw):
    columns = [draw.sample(range(12), 12) for _ in range(2)]
    rows = {row for column in columns for outputs in ((-1, 1), (1, -1)) for row in cuts(column, outputs)}
    yield counted(C.stumps(2), list(zip(*columns)), rows)


@valid("best-cut", examples=1)
def thresholds_on_any_number_of_points(draw):
    result = sb.supremum(C.thresholds(), sb.Sample.symbolic("n"))
    for n in range(1, 9):
        signs = some.signs(draw, n)
        truth = classifier_oracle.supremum(cuts(range(n)), signs, "standard")
        assert number(put(result.value, {"n": n}, sigma=signs)) == truth
    yield result


@valid("zero-one-loss-class")
def errors_of_thresholds(draw):
    points, labels = draw.choices(range(5), k=6), [-1, 1, *some.signs(draw, 4)]
    rows = {tuple(int(f != y) for f, y in zip(row, labels)) for row in cuts(points)}
    yield counted(C.thresholds().loss_class("zero_one"), sb.Sample(points, y=labels), rows)


@valid("all-functions")
def all_functions(draw):
    points, low = draw.choices(range(4), k=6), some.ratio(draw)
    rows = {tuple(f[x] for x in points) for f in product((low, low + 3), repeat=4)}
    yield counted(C.all_functions(f"[{low}, {low + 3}]"), points, rows)


@valid("monte-carlo", examples=1)
def intervals_from_drawn_signs(draw):
    size, draws = draw.randint(25, 35), 2000
    options = {"method": "monte-carlo", "draws": draws, "delta": 0.3}
    results = [
        sb.empirical_rademacher(LINE, [1] * size, **options, rng=draw.getrandbits(30)) for _ in range(20)
    ]
    truth, width = mean_absolute([1] * size) / size, 4 * math.sqrt(math.log(2 / 0.3) / (2 * draws * size))
    assert sum(not result.lower <= truth <= result.upper for result in results) <= 6
    assert math.isclose(max(result.upper - result.lower for result in results), width, rel_tol=1e-4)
    yield from results


@valid("fitted-signs")
def a_black_box_that_finds_the_majority(draw):
    size, majority = draw.randint(5, 15), sb.BlackBoxClass(lambda x, s: np.full(len(s), np.sign(s.sum())))
    result = sb.empirical_rademacher(majority, range(size), draws=2000, rng=draw.getrandbits(30))
    yield estimates(result, mean_absolute([1] * size) / size, 5 / math.sqrt(2000 * size))


@attained("zero-one-loss-class")
def errors_on_one_point():
    return sb.rademacher_bound(sb.AbstractClass(size=2).loss_class(), n=1), 0.5


loose(
    "monte-carlo",
    reason="McDiarmid's inequality lets every sign move the supremum as far as it can, and lacks the "
    "factor in front of the normal tail. So the interval misses far less often than δ.",
)
