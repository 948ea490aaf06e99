"""Labelings, growth functions and VC dimensions."""

import math
from itertools import permutations, product

import sympy as sp

import symbound as sb
from tests import classifier_oracle as oracle
from tests.lemmas import drawing as some
from tests.lemmas.drawing import exact
from tests.lemmas.ledger import attained, loose, valid
from tests.shattering import cases

H, C = sb.HypothesisClass, sb.classes


def listed_labelings(draw, family):
    case = family(draw)
    points = case.sample(draw, draw.randint(3, 5))
    result, truth = sb.labelings(case.typed(), points), case.truth(points)
    assert cases.labelings_in(result.witness) == truth
    cases.check_witnesses(case, points, result.witness)
    return exact(result, len(truth))


@valid("labelings", "critical-values", examples=3)
def labelings_by_cuts(draw):
    yield listed_labelings(draw, draw.choice([cases.thresholds, cases.two_way, cases.boxes]))


@valid("arrangement", examples=3)
def labelings_by_hyperplanes(draw):
    yield listed_labelings(draw, draw.choice([cases.half_planes, cases.without_bias]))


@valid("solver")
def labelings_by_the_solver(draw):
    yield listed_labelings(draw, cases.squares)


@valid("subdivision", "monotonicity")
def labelings_that_change_at_a_transcendental_root(draw):
    """Both labels change where cos(w) = c·w, so one labeling occurs only there."""
    mark = draw.choice([">=", ">"])
    hypotheses = H(f"x*(cos(w) - {draw.randint(1, 4)}*w) {mark} 0", "w in [0, 1]")
    points, rows = (
        [1, -draw.randint(1, 3)],
        oracle.rows_of({(True, False), (False, True), (mark == ">=",) * 2}),
    )
    yield some.encloses(sb.labelings(hypotheses, points), 3, slack=0, width=0.5)
    truth = oracle.rademacher(rows, "standard")
    yield some.encloses(sb.empirical_rademacher(hypotheses, points), truth, slack=0, width=0.5)


@valid("distinct-rows", "every-subset", "growth-function", "vc-dimension", examples=3)
def listed_classes(draw):
    rows = [(1,) * 5, (-1,) * 5, *(tuple(some.signs(draw, 5)) for _ in range(draw.randint(1, 20)))]
    finite, n = sb.FiniteClass(rows), draw.randint(1, 5)
    yield exact(sb.labelings(finite), len(set(rows)))
    yield exact(sb.growth_function(finite, n), oracle.most_on_subsets(set(rows), n))
    yield exact(sb.vc_dimension(finite), oracle.vc_dimension(set(rows)))


def unions_of_intervals(k, n):
    return {row for row in product((0, 1), repeat=n) if sum(b > a for a, b in zip((0, *row), row)) <= k}


@valid("growth-line", "pascal", "shattered-set", "both-halves")
def intervals(draw):
    k, n = draw.randint(1, 2), draw.randint(5, 9)
    yield exact(sb.growth_function(C.intervals(k)), len(unions_of_intervals(k, n)), n=n)
    yield exact(sb.vc_dimension(C.intervals(k)), oracle.vc_dimension(unions_of_intervals(k, n)))


@valid("cover-count", "vc-vector-space")
def half_spaces(draw):
    """Points on the moment curve are in general position."""
    d, n = draw.randint(2, 3), draw.randint(5, 6)
    truth = oracle.linear([(0, *(t**j for j in range(d + 1))) for t in draw.sample(range(-9, 9), n)])
    yield exact(sb.growth_function(C.half_spaces(d)), len(truth), n=n)
    yield exact(sb.vc_dimension(C.half_spaces(d)), oracle.vc_dimension(truth))


def in_every_order(n, predict, parameters):
    """The labelings of each order type of n points in the plane. Ties only lose labelings."""
    for order in permutations(range(n)):
        choices = product(range(n + 1), repeat=parameters)
        yield {tuple(predict(x, y, *w) for x, y in enumerate(order)) for w in choices}


def quadrants(draw):
    first, second = (draw.choice(["<", "<=", ">", ">="]) for _ in range(2))
    return H(f"x1 {first} a and x2 {second} b", "a, b in R")


def most_in_quadrants(n):
    return max(map(len, in_every_order(n, lambda x, y, a, b: x < a and y < b, 2)))


@valid("sauer-shelah", "example")
def growth_of_quadrants(draw):
    n = draw.randint(3, 5)
    yield exact(sb.growth_function(quadrants(draw), n), most_in_quadrants(n))


@valid("vc-extreme-points")
def dimension_of_quadrants(draw):
    truth = max(n for n in range(1, 5) if most_in_quadrants(n) == 2**n)
    yield exact(sb.vc_dimension(quadrants(draw)), truth)


def dimension_of_stumps():
    def stump(x, y, t, k):
        return ((x, y)[k % 2] >= t) == (k < 2)

    return max(map(oracle.vc_dimension, in_every_order(4, stump, 2)))


@valid("vc-nested", examples=1)
def stumps(draw):
    mark, scale = draw.choice([">", ">="]), draw.randint(1, 4)
    formula = f"(k = 1 and s*({scale}*x1 - t) {mark} 0) or (k = 2 and s*(x2 - t) {mark} 0)"
    yield exact(sb.vc_dimension(H(formula, "t in R; s in {-1, 1}; k in {1, 2}")), dimension_of_stumps())


def coordinates(count):
    """The signs of `count` coordinates, whose values on a sample are free."""
    formula = " or ".join(f"(k = {k} and x{k} > 0)" for k in range(1, count + 1))
    return sb.vc_dimension(H(formula, f"k in {{1..{count}}}"))


@valid("vc-finite")
def few_hypotheses(draw):
    count = draw.randint(2, 3)
    classes = product(product((0, 1), repeat=2), repeat=count)
    yield exact(coordinates(count), max(oracle.vc_dimension(set(rows)) for rows in classes))


@valid("vc-counting", examples=1)
def a_condition_that_no_rule_fits(draw):
    """exp keeps the solver out, and leaves the order of the points as it is."""
    formula = f"(exp({draw.randint(1, 3)}*x1) >= a and x2 >= b) or x2 <= c"
    classes = in_every_order(4, lambda x, y, a, b, c: (x >= a and y >= b) or y < c, 3)
    truth = max(map(oracle.vc_dimension, classes))
    assert truth < 4  # so no larger set is shattered either
    yield some.encloses(sb.vc_dimension(H(formula, "a, b, c in R"), timeout=1), truth, slack=0, width=3)


@valid("vc-sine")
def waves_shatter_points_that_grow_fast(draw):
    low, level = draw.randint(-3, 3), draw.choice([0, 0.5, -0.5])
    result = sb.vc_dimension(H(f"cos(w*x) >= {level}", f"w in [{low}, {low + 1}]"))
    frequencies = [float(each["parameters"]["w"]) for each in result.witness["labelings"]]
    found = {tuple(math.cos(w * x) >= level for x in result.witness["points"]) for w in frequencies}
    assert low <= min(frequencies) and max(frequencies) <= low + 1 and len(found) == 2**6
    assert (result.kind, result.value) == ("exact", sp.oo)
    yield result


def polygons(count, word="and"):
    sides = [f"a{j}*x1 + b{j}*x2 >= c{j}" for j in range(count)]
    return H(f" {word} ".join(sides), "; ".join(f"a{j}, b{j}, c{j} in R" for j in range(count)))


def by_half_planes(points, count):
    one = oracle.linear([(0, 1, *point) for point in points])
    return oracle.joined(all, *[one] * count)


@attained("vc-polygons")
def two_half_planes():
    assert len(by_half_planes([(k, k * k) for k in range(5)], 2)) == 2**5
    return sb.vc_dimension(polygons(2)), 5


@valid("vc-polygons")
def no_six_points_are_shattered_by_two_half_planes(draw):
    spread = draw.choice([0, 3])  # at 0, the points are in convex position
    points = [(k, k * k + draw.randint(-spread, spread)) for k in draw.sample(range(-5, 6), 6)]
    assert len(by_half_planes(points, 2)) < 2**6
    yield exact(sb.vc_dimension(polygons(2, draw.choice(["and", "or"]))), 5)


@attained("sauer-shelah", "example", "both-halves", "growth-function")
def quadrants_reach_sauers_bound():
    return sb.growth_function(H("x1 <= a and x2 <= b", "a, b in R"), 4), most_in_quadrants(4)


@attained("growth-line", "shattered-set")
def two_intervals():
    return sb.vc_dimension(C.intervals(2)), oracle.vc_dimension(unions_of_intervals(2, 6))


@attained("vc-vector-space")
def half_planes():
    return sb.vc_dimension(C.half_spaces(2)), oracle.vc_dimension(
        oracle.linear((0, 1, t, t * t) for t in range(4))
    )


@attained("cover-count")
def points_on_a_parabola():
    return sb.growth_function(C.half_spaces(2), 6), len(oracle.linear((0, 1, t, t * t) for t in range(6)))


@attained("vc-extreme-points")
def rectangles_shatter_a_diamond():
    diamond, ends = [(0, 1), (1, 0), (2, 1), (1, 2)], product(range(3), repeat=4)
    found = {tuple(a <= x <= b and c <= y <= d for x, y in diamond) for a, b, c, d in ends}
    return sb.vc_dimension(C.rectangles()), oracle.vc_dimension(found)


@attained("vc-nested")
def stumps_in_the_plane():
    return sb.vc_dimension(C.stumps(2)), dimension_of_stumps()


@attained("vc-finite")
def two_hypotheses():
    return coordinates(2), oracle.vc_dimension({(0,), (1,)})


@attained("every-subset")
def a_full_cube():
    rows = {(*row, 1) for row in product((-1, 1), repeat=3)}
    return sb.vc_dimension(sb.FiniteClass(sorted(rows))), oracle.vc_dimension(rows)


@attained("solver")
def squares():
    return sb.vc_dimension(C.squares()), oracle.vc_dimension(oracle.squares([(-1, 0), (0, 2), (2, -1)], 2))


loose(
    "vc-counting",
    reason="The product counts a labeling once for each way in which the comparisons give it. It is "
    "cited only where no sharper rule applies.",
)
