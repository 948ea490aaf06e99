"""Fits and choices among classes, against lists of hypotheses, numpy and scipy's optimisers."""

import math
from fractions import Fraction
from itertools import combinations, product

import numpy as np
from scipy import optimize

import symbound as sb
from tests.lemmas import drawing as some
from tests.lemmas.drawing import encloses, exact
from tests.lemmas.ledger import valid
from tests.lemmas.means import cuts

H, C = sb.HypothesisClass, sb.classes
LINES = H("a + b*x", "a, b in R")


def data(draw, size=5):
    x, y = np.array(draw.sample(range(1, 9), size)), np.array([draw.randint(-5, 5) for _ in range(size)])
    return x, y, sb.Sample(x, y=y)


def least_squares(design, y, weights=1):
    root = np.sqrt(weights * np.ones(len(y)) / np.sum(weights * np.ones(len(y))))
    residuals = design @ np.linalg.lstsq(design * root[:, None], y * root)[0] - y
    return float(((root * residuals) ** 2).sum())


def least_errors(rows, labels):
    return Fraction(min(sum(f != y for f, y in zip(row, labels)) for row in rows), len(labels))


@valid("empirical-risk-minimisation", "matrix-form", "normal-equations")
def lines(draw):
    x, y, sample = data(draw)
    yield exact(sb.erm(LINES, sample), least_squares(x[:, None] ** [0, 1], y))


@valid("first-order-optimality")
def lines_in_a_box(draw):
    x, y, _ = data(draw)
    y = y + 20 * x  # so that the best free slope is outside the box
    truth = 2 * optimize.lsq_linear(x[:, None] ** [0, 1], y, (-1, 1), "bvls").cost / len(x)
    yield exact(sb.erm(H("a + b*x", "a, b in [-1, 1]"), sb.Sample(x, y=y)), float(truth))


@valid("subgradient-optimality")
def least_absolute_errors(draw):
    """Some best line passes through two of the points."""
    x, y, sample = data(draw)
    fits = (y[i] + (y[j] - y[i]) * (x - x[i]) / (x[j] - x[i]) for i, j in combinations(range(len(x)), 2))
    yield exact(sb.erm(LINES, sample, cost="absolute"), float(min(abs(f - y).mean() for f in fits)))


@valid("duality-gap")
def logistic_regression(draw):
    x, y = np.arange(6), np.array([1, -1, 1, *some.signs(draw, 3)])
    truth = optimize.minimize(lambda w: np.logaddexp(0, -y * (w[0] + w[1] * x)).mean(), [0, 0], tol=1e-10).fun
    yield encloses(sb.erm(LINES, sb.Sample(x, y=y), cost="logistic"), truth)


@valid("separation")
def labels_that_meet_at_one_point(draw):
    """A steep line through that point leaves only its own cost, which is the entropy of its labels."""
    up, down = draw.randint(1, 3), draw.randint(1, 3)
    sample = sb.Sample([0, *[1] * (up + down), 2], y=[-1] * (1 + down) + [1] * (up + 1))
    entropy = -sum(k * math.log(k / (up + down)) for k in (up, down))
    result = sb.erm(LINES, sample, cost="logistic")
    assert result.attained is False
    yield encloses(result, entropy / (up + down + 2))


@valid("representer", examples=1)
def a_kernel_ball(draw):
    """This kernel's features are 1 and x. The labels are large, so the best weights are on the rim."""
    (x, y, _), angles = data(draw, 3), np.linspace(0, 2 * np.pi, 200_001)[:, None]
    truth = ((np.cos(angles) + np.sin(angles) * x - (y + 20)) ** 2).mean(axis=1).min()
    yield encloses(sb.erm(sb.KernelClass("1 + x*z", radius=1), sb.Sample(x, y=y + 20)), truth, slack=1e-6)


@valid("branch-and-bound")
def waves(draw):
    x, y, sample = data(draw, 3)
    truth = ((np.sin(np.linspace(0, 3, 300_001)[:, None] * x) - y) ** 2).mean(axis=1).min()
    yield encloses(sb.erm(H("sin(w*x)", "w in [0, 3]"), sample), truth, slack=1e-7)


@valid("best-case")
def a_choice_of_power(draw):
    x, y, sample = data(draw)
    truth = min(least_squares(x[:, None] ** k, y) for k in (1, 2, 3))
    yield exact(sb.erm(H("a*x^k", "a in R; k in {1..3}"), sample), truth)


@valid("best-labeling", "cheapest-changes", "every-hypothesis", "point-by-point")
def classifiers(draw):
    x, y = [0, 0, 1, 2, *draw.choices(range(4), k=4)], [-1, 1, *some.signs(draw, 6)]
    sample, listed = sb.Sample(x, y=y), [some.signs(draw, 8) for _ in range(4)]
    anything = ([f[point] for point in x] for f in product((-1, 1), repeat=4))
    for hypotheses, rows in (
        (C.thresholds(), cuts(x)),
        (sb.FiniteClass(listed), listed),
        (C.all_functions(), anything),
    ):
        yield exact(sb.erm(hypotheses, sample), least_errors(rows, y))


@valid("cheapest-everywhere", examples=1)
def separable_points(draw):
    points = np.array([[draw.randint(-9, 9) for _ in range(3)] for _ in range(60)])
    labels = points @ [2, draw.randint(-2, 2), 1] > 0.5
    result = sb.erm(C.half_spaces(), sb.Sample(points, y=labels))
    *w, b = result.parameters.values()
    assert [bool(points[i] @ w + b >= 0) for i in range(60)] == labels.tolist()
    yield exact(result, 0)


@valid("k-fold", "least-score")
def folds(draw):
    x, y, sample = data(draw, 6)
    result = sb.cross_validate([H("c", "c in R"), LINES], sample, k=3, rng=draw.getrandbits(30))
    assert sorted(index for fold in result.folds for index in fold) == list(range(6))

    def score(degree, fold):
        return np.mean(
            (np.polyval(np.polyfit(np.delete(x, fold), np.delete(y, fold), degree), x[fold]) - y[fold]) ** 2
        )

    yield exact(
        result, float(min(np.mean([score(degree, list(fold)) for fold in result.folds]) for degree in (0, 1)))
    )


@valid("excess-risk-split", "second-moments", "excess-quadratic")
def lines_under_a_power(draw):
    """Gauss's rule with six nodes is exact for these polynomials."""
    power, slope, (x, weights) = draw.randint(2, 4), draw.randint(-2, 2), np.polynomial.legendre.leggauss(6)
    result = sb.excess_risk(LINES, f"x ~ Uniform(-1, 1); y = x^{power}", predictor={"a": 1, "b": slope})
    whole, best = (
        float(weights @ (1 + slope * x - x**power) ** 2 / 2),
        least_squares(x[:, None] ** [0, 1], x**power, weights),
    )
    exact(result.approximation, best)
    exact(result.estimation, whole - best)
    yield exact(result, whole)


@valid("proportional-sample")
def absolute_errors_on_a_table(draw):
    masses = some.masses(draw, [(x, draw.randint(-3, 3)) for x in range(1, 4)])
    truth = min(sum(p * abs(Fraction(b, a) * x - y) for (x, y), p in masses.items()) for a, b in masses)
    yield exact(sb.excess_risk(H("w*x", "w in R"), sb.Distribution.table(masses), cost="absolute"), truth)


@valid("cut-at-crossings", examples=1)
def thresholds_on_steps_and_on_points(draw):
    tenths = [draw.choice([1, 2, 3, 4]), *(draw.randint(1, 9) for _ in range(2)), draw.choice([6, 7, 8])]
    steps = " + ".join(f"{p}/10*indicator({k} <= x < {k + 1})" for k, p in enumerate(tenths))
    table = {(k, y): Fraction(p if y else 10 - p, 40) for k, p in enumerate(tenths) for y in (0, 1)}
    best = min(sum(10 - p if k >= cut else p for k, p in enumerate(tenths)) for cut in range(5))
    truth = Fraction(best - sum(min(p, 10 - p) for p in tenths), 40)
    for distribution in (f"x ~ Uniform(0, 4); y ~ Bernoulli({steps})", sb.Distribution.table(table)):
        yield exact(sb.excess_risk(C.thresholds(), distribution), truth)
