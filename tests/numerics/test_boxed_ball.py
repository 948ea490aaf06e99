"""A ball cut by a box, in more dimensions than a search could certify, against scipy's optimisers."""

from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog, minimize

import symbound as sb
from tests.seeding import seeds

DIMENSION = 12


def optimum(v, low, high, p, centre, radius):
    """In the positive and negative parts of w - centre, where the norm is smooth."""
    bounds = [(0, high - centre)] * DIMENSION + [(0, centre - low)] * DIMENSION
    cost = np.concatenate([-v, v]).astype(float)
    if p == 1:
        found = linprog(cost, A_ub=np.ones((1, len(cost))), b_ub=[radius], bounds=bounds)
    else:
        ball = {"type": "ineq", "fun": lambda z: radius**p - (np.abs(z) ** p).sum()}
        start = np.array([top for _, top in bounds]) / 100
        found = minimize(
            cost.dot,
            start,
            jac=lambda _: cost,
            bounds=bounds,
            constraints=ball,
            tol=1e-12,
            options={"maxiter": 1000},
        )
    return centre * v.sum() - found.fun


@pytest.mark.parametrize(("p", "radius"), [(1, 3.5), (1.5, 2.5), (2, 2), (3, 1.5), (2, 3.4)])
@pytest.mark.parametrize(("low", "high", "centre"), [(-1, 1, 0), (0, 0.75, 0), (-0.25, 1.5, 0.5)])
@pytest.mark.parametrize("seed", seeds(1))
def test_enclosures_hold_the_optimum_and_the_witness_is_feasible(p, radius, low, high, centre, seed):
    points = np.random.default_rng(seed).integers(-3, 4, (3, DIMENSION))
    hypotheses = sb.HypothesisClass(
        "dot(w, x)", f"w in [{low}, {high}]^d; norm(w - {centre}, {p}) <= {radius}"
    )
    vectors = list(product((-1, 1), repeat=3))
    truths = [optimum(np.array(signs) @ points, low, high, p, centre, radius) / 3 for signs in vectors]
    mean, single = sb.empirical_rademacher(hypotheses, points), sb.supremum(hypotheses, points, vectors[2])
    for result, truth in ((mean, np.mean(truths)), (single, truths[2])):
        assert result.confidence == 1
        assert result.lower - 1e-6 <= truth <= result.upper + 1e-6  # the optimiser's own accuracy
        assert result.upper - result.lower <= 1e-8
    w = np.array([float(value) for value in single.witness.values()])
    assert low <= w.min() and w.max() <= high and np.linalg.norm(w - centre, p) <= radius
    assert np.array(vectors[2]) @ points @ w / 3 == pytest.approx(float(single.lower), abs=1e-9)
