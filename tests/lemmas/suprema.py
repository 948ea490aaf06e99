"""Support functions, and the rules that reduce a class to them."""

from fractions import Fraction
from itertools import product

import numpy as np

import symbound as sb
from tests import oracle
from tests.lemmas import drawing as some
from tests.lemmas.drawing import exact
from tests.lemmas.ledger import attained, valid
from tests.numerics import reference
from tests.properties.checks import check_complexity, check_supremum, dot_case
from tests.properties.strategies import braces

H = sb.HypothesisClass
QUADRANT = [((-1, 0), "<=", 0), ((0, -1), "<=", 0)]


def linear(draw, where, parameters):
    size = draw.randint(2, 4)
    case = dot_case(where, parameters, some.vectors(draw, size), draw.choice([0, 1]))
    yield check_supremum(case, some.signs(draw, size), some.convention(draw))
    yield check_complexity(case, some.convention(draw))


def both_questions(draw, hypotheses, points, truth, size, convention=None, **values):
    signs, convention = some.signs(draw, size), convention or some.convention(draw)
    best = sb.supremum(hypotheses, points, signs, convention=convention)
    yield exact(best, oracle.supremum(truth, signs, convention).value, **values)
    mean = sb.empirical_rademacher(hypotheses, points, convention=convention)
    yield exact(mean, oracle.rademacher(truth, size, convention).value, **values)


@valid("support-box", "linear-reduction", "substitution", "supremum", "empirical-rademacher", "evaluation")
def boxes(draw):
    ends = [(low, low + some.radius(draw)) for low in (some.ratio(draw), some.ratio(draw))]
    where = "; ".join(f"w{k} in [{low}, {high}]" for k, (low, high) in enumerate(ends, 1))
    yield from linear(draw, where, oracle.Product(*(oracle.interval(*each) for each in ends)))


@valid("support-lp-ball", examples=4)
def balls(draw):
    p, radius = Fraction(draw.choice(["1/2", "1", "3/2", "2", "3"])), some.radius(draw)
    side = draw.randint(0, 1)
    where = f"norm(w, {p}) <= {radius}" + "; w >= 0" * (side and p != 1)
    yield from linear(draw, where, oracle.Ball(p, radius, (0, 0), (1, 1), (side * (p != 1),) * 2))


@valid("support-ellipsoid")
def ellipsoids(draw):
    a, b, c, radius = some.nonzero(draw), some.radius(draw), some.ratio(draw), some.radius(draw)
    where = f"(w1 - ({c}) + ({a})*w2)^2 + ({b}*w2)^2 <= {radius**2}"
    yield from linear(draw, where, oracle.Ellipsoid([(1, a), (0, b)], (c, 0), radius))


@valid("support-simplex")
def simplices(draw):
    total, mark = some.radius(draw), draw.choice(["=", "<="])
    shape = oracle.Polyhedron(2, [*QUADRANT, ((1, 1), mark, total)])
    yield from linear(draw, f"w >= 0; sum(w) {mark} {total}", shape)


@valid("support-polytope")
def polytopes(draw):
    slope, total = draw.randint(2, 4), some.radius(draw)
    shape = oracle.Polyhedron(2, [*QUADRANT, ((1, slope), "<=", total), ((slope, 1), "<=", total)])
    yield from linear(draw, f"w >= 0; w1 + {slope}*w2 <= {total}; {slope}*w1 + w2 <= {total}", shape)


@valid("support-duality", examples=1)
def polytopes_with_symbolic_bounds(draw):
    a, b, points = some.radius(draw), some.radius(draw), some.vectors(draw, 2)
    shape = oracle.Polyhedron(2, [*QUADRANT, ((1, 2), "<=", a), ((3, 1), "<=", b)])
    hypotheses = H("dot(w, x)", "w in R^2; w >= 0; w1 + 2*w2 <= a; 3*w1 + w2 <= b")
    yield from both_questions(draw, hypotheses, points, oracle.linear(shape, points), 2, a=a, b=b)


@valid("support-finite")
def finite_sets(draw):
    corners = [(k, some.ratio(draw)) for k in range(3)]
    yield from linear(draw, f"w in {braces(corners)}", oracle.Points(corners))


@valid("support-product", "absolute-value")
def a_ball_and_a_bias(draw):
    radius, low, points = some.radius(draw), some.radius(draw), some.vectors(draw, 3)
    hypotheses = H("dot(w, x) + b", f"w in R^2; norm(w, 2) <= {radius}; b in [{low}, {low + 1}]")
    shape = oracle.Product(oracle.Ball(2, radius, (0, 0), (1, 1), (0, 0)), oracle.interval(low, low + 1))
    truth = oracle.linear(shape, [(*x, 1) for x in points])
    yield from both_questions(draw, hypotheses, points, truth, 3, draw.choice(oracle.CONVENTIONS[1:]))


@valid("cases")
def unions_of_sets(draw):
    radius = some.radius(draw)
    balls = (oracle.Ball(p, radius * k, (0, 0), (1, 1), (0, 0)) for p, k in ((2, 4), (1, 5)))
    yield from linear(draw, f"norm(w, 2) <= {4 * radius} or norm(w, 1) <= {5 * radius}", oracle.Union(*balls))


@valid("unbounded-direction")
def rays(draw):
    low = some.ratio(draw)
    shape = oracle.Product(oracle.interval(low, np.inf, "[)"), oracle.interval(0, 1))
    yield from linear(draw, f"w1 >= {low}; w2 in [0, 1]", shape)


@valid("support-rkhs-ball")
def kernel_balls(draw):
    points, radius, power = some.vectors(draw, 3), some.radius(draw), draw.randint(2, 3)
    truth = oracle.kernel_ball([[(1 + oracle.dot(x, z)) ** power for z in points] for x in points], radius)
    yield from both_questions(draw, sb.KernelClass(f"(1 + dot(x, z))^{power}", radius), points, truth, 3)


@valid("minkowski-sum", "scaling", "union-supremum", "convex-hull", examples=3)
def combinations(draw):
    first, second, third = (some.vectors(draw, 2, 3) for _ in range(3))
    F, G, K = map(sb.FiniteClass, (first, second, third))
    c = draw.choice([-2, Fraction(-1, 2), 3])
    rows = [[a + c * b for a, b in zip(f, g)] for f, g in product(first, second)] + third
    yield from both_questions(draw, (F + c * G).hull() | K, None, oracle.listed(rows), 3)


@valid("reparametrisation")
def a_squared_weight(draw):
    left, right, points = some.radius(draw), some.radius(draw), [x for (x,) in some.vectors(draw, 3, 1)]
    truth = oracle.listed([[u * x + 1 for x in points] for u in (0, left**2, right**2)])
    yield from both_questions(draw, H("w^2*x + 1", f"w in [-{left}, {right}]"), points, truth, 3)


@valid("endpoints")
def a_scalar_times_a_ball(draw):
    low, points = some.ratio(draw), some.vectors(draw, 3)
    inner = oracle.linear(oracle.Ball(2, 1, (0, 0), (1, 1), (0, 0)), points, [1] * 3)
    truth = oracle.either(*(oracle.times(low + Fraction(k, 2), inner) for k in range(5)))
    hypotheses = H("a*dot(w, x) + a", f"a in [{low}, {low + 2}]; w in R^2; norm(w, 2) <= 1")
    yield from both_questions(draw, hypotheses, points, truth, 3)


def on_a_fine_grid(draw, text):
    x, signs = np.array(draw.sample([-1.5, -1, 0.5, 1, 2], 2)), reference.all_signs(2)
    truth = reference.maxima(lambda w: reference.function(text)(w=w, x=x), [(-2, 3)], signs)
    return sb.empirical_rademacher(H(text, "w in [-2, 3]"), x.tolist()), truth.mean()


@valid("kinks")
def piecewise_linear_formulas(draw):
    yield exact(*on_a_fine_grid(draw, f"abs(w - x) - {draw.randint(1, 3)}*relu(w*x - 1)"))


@valid("critical-points")
def rational_formulas(draw):
    yield exact(*on_a_fine_grid(draw, f"w^3*x - {draw.randint(1, 3)}*w*x^2"))


@valid("pieces")
def a_symbolic_bound(draw):
    text, bound = f"abs(w*x - {draw.randint(1, 3)})^2", Fraction(draw.randint(1, 12), 4)
    x, signs = np.array(draw.sample([0.5, 1, 2], 2)), reference.all_signs(2)
    truth = reference.maxima(
        lambda w: reference.function(text)(w=w, x=x), [(-float(bound), float(bound))], signs
    )
    result = sb.empirical_rademacher(H(text, "w in [-B, B]"), x.tolist())
    yield exact(result, truth.mean(), B=bound)


@attained("minkowski-sum", "scaling", "convex-hull", "combining")
def the_calculus_on_one_point():
    """On one point, Jensen's inequality loses nothing."""
    line, ball = H("b*x1", "b in [-1, 1]"), sb.KernelClass("dot(x, z)", 2)
    return sb.rademacher_bound((line - 3 * ball).hull(), [(3, 4)]), 3 + 3 * 2 * 5
