"""No hypothesis beats the fit, and the fit is allowed and has its value. The oracles are plain numpy."""

from itertools import combinations, product

import numpy as np
import pytest
import sympy as sp
from scipy.optimize import minimize

import symbound as sb
from tests.seeding import seeds

COSTS = {
    "squared": lambda f, y: (f - y) ** 2,
    "absolute": lambda f, y: abs(f - y),
    "hinge": lambda f, y: np.maximum(0, 1 - y * f),
    "logistic": lambda f, y: np.logaddexp(0, -y * f),
}
# Each set is where all of its functions are at least 0.
SETS = {
    "a, b, c in R": lambda a, b, c: [1 + 0 * a],
    "a, b, c in [-1, 1]": lambda a, b, c: [1 - a, 1 + a, 1 - b, 1 + b, 1 - c, 1 + c],
    "a in R; b >= 0; c <= 1/2": lambda a, b, c: [b, 0.5 - c],
    "a in R; abs(b) + abs(c) <= 1": lambda a, b, c: [1 - b - c, 1 - b + c, 1 + b - c, 1 + b + c],
    "a, b, c >= 0; a + b + c <= 2": lambda a, b, c: [a, b, c, 2 - a - b - c],
    "a in [0, 1]; b + 2*c >= 1; b - c <= 2": lambda a, b, c: [a, 1 - a, b + 2 * c - 1, 2 - b + c],
    "a^2 + b^2 + c^2 <= 1": lambda a, b, c: [1 - a * a - b * b - c * c],
    "a in R; (b - 1)^2 + b*c + 2*c^2 <= 1": lambda a, b, c: [1 - (b - 1) ** 2 - b * c - 2 * c * c],
}


@pytest.mark.parametrize("cost", COSTS)
@pytest.mark.parametrize("seed", seeds(16))
def test_convex_fits(seed, cost):
    draw = np.random.default_rng(seed)
    where, size, ridge = list(SETS)[seed % len(SETS)], draw.integers(1, 9), draw.choice([0, 0, 0.25])
    points = draw.integers(-4, 5, size) / 2
    y = draw.choice([-1, 1], size) if cost in ("hinge", "logistic") else draw.integers(-5, 6, size)
    method = draw.choice(["auto", "auto", "enclosure"])
    hypotheses = sb.HypothesisClass("a + b*x + c*x^2", where)
    fit = sb.erm(hypotheses, sb.Sample(points, y=y), cost=cost, ridge=ridge, method=str(method))

    def objective(w):
        return COSTS[cost](w[0] + w[1] * points + w[2] * points**2, y).mean() + ridge * (
            w[1] ** 2 + w[2] ** 2
        )

    def room(w):
        return np.array(SETS[where](*w))

    found = [
        minimize(objective, start, method="SLSQP", constraints={"type": "ineq", "fun": room}, tol=1e-12).x
        for start in draw.normal(size=(3, 3))
    ]
    rivals = [objective(w) for w in (*found, *draw.normal(size=(60, 3))) if room(w).min() > -1e-10]
    assert float(fit.lower) <= min(rivals, default=np.inf) + 1e-7
    if fit.upper - fit.lower > 1e-5 * (1 + fit.upper):  # only exact arithmetic settles a degenerate kink
        assert (
            cost in ("absolute", "hinge")
            and method == "enclosure"
            and "wider than" in " ".join(str(fit).split())
        )
    if fit.parameters is None:
        assert (cost, fit.attained) == ("logistic", False)
        assert min(rivals) <= float(fit.upper) + 1e-2
    else:
        exact = [fit.parameters[name] for name in "abc"]
        assert all(sp.Rational(value) >= 0 for value in SETS[where](*exact))
        assert float(fit.lower) - 1e-9 <= objective(np.array(exact, dtype=float)) <= float(fit.upper) + 1e-9


def intervals(places, k):
    for count in range(k + 1):
        for ends in combinations(places, 2 * count):
            yield lambda x, ends=ends: np.searchsorted(ends, x[:, 0]) % 2 == 1


PLACES = np.arange(-1, 6) + 0.5
RAYS = [lambda x, t=t, s=s, j=j: s * (x[:, j] - t) > 0 for j in (0, 1) for s in (1, -1) for t in PLACES]
BOXES = [
    lambda x, a=a, b=b: (a[0] < x[:, 0]) & (x[:, 0] < a[1]) & (b[0] < x[:, 1]) & (x[:, 1] < b[1])
    for a, b in product(combinations(PLACES, 2), repeat=2)
]
CLASSES = [
    (sb.classes.thresholds(), 1, RAYS[:7]),
    (sb.classes.thresholds(both_directions=True), 1, RAYS[:14]),
    (sb.HypothesisClass("x > t", "t in [1.5, 3.5]"), 1, RAYS[2:5]),
    (sb.HypothesisClass("3 - 2*x > t", "t in [-10, 10]"), 1, RAYS[7:14]),
    (sb.classes.intervals(), 1, list(intervals(PLACES, 1))),
    (sb.classes.intervals(2), 1, list(intervals(PLACES, 2))),
    (sb.HypothesisClass("a < x < b", "a < b"), 1, list(intervals(PLACES, 1))),
    (sb.classes.stumps(2), 2, RAYS),
    (sb.classes.rectangles(), 2, [*BOXES, lambda x: x[:, 0] > 9]),
]


@pytest.mark.parametrize("seed", seeds(45))
def test_classifiers(seed):
    draw = np.random.default_rng(seed)
    (hypotheses, dimension, members), size = CLASSES[seed % len(CLASSES)], int(draw.integers(1, 12))
    points, y = draw.integers(0, 6, (size, dimension)), draw.choice([-1, 1], size)
    table = dict(
        zip(product((-1, 1), repeat=2), draw.integers(0, 4, 4).tolist() if seed % 2 else (0, 1, 1, 0))
    )
    fit = sb.erm(hypotheses, sb.Sample(points, y=y), cost=table)

    def total(flags):
        return sum(table[2 * int(flag) - 1, label] for flag, label in zip(flags, y))

    totals = {tuple(member(points)): total(member(points)) for member in members}
    inputs = sp.symbols("x1 x2") if dimension == 2 else [sp.Symbol("x")]
    flags = tuple(fit.formula.subs(dict(zip(inputs, point))) == 1 for point in points.tolist())
    assert fit.kind == "exact" and fit.value * size == min(totals.values()) == totals[flags]
    assert fit.unique == (list(totals.values()).count(totals[flags]) == 1)
