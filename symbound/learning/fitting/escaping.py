"""A direction along which the logistic cost falls for ever, so that its infimum is not attained."""

from fractions import Fraction

import numpy as np
import sympy as sp

from symbound.learning.fitting import matrices as mx
from symbound.learning.fitting.duality import Convex
from symbound.learning.fitting.shapes import spans_of
from symbound.model.sets.interval import Interval
from symbound.numerics import intervals as iv
from symbound.numerics.evaluation import array_bounds
from symbound.numerics.polyhedra import Vector


def escape_of(problem: Convex) -> tuple[Vector, list[int]] | None:
    """A direction that raises the margin of some points, and the other points, whose margin stays. Proved."""
    from scipy import sparse
    from scipy.optimize import linprog

    sides = {
        place.start: [ray for (ray,) in each.rays]
        for each, place in spans_of(problem.sets)
        if isinstance(each, Interval) and each.rays and problem.ridge[place.start] == 0
    }
    if not sides:
        return None
    moving, size = list(sides), len(problem.task.rows)
    features = iv.middle_and_radius(problem.matrix)[0][:, moving]
    lengths = np.maximum(np.abs(features).max(axis=0), 1e-150)
    ranges = [(None if -1 in rays else 0, None if 1 in rays else 0) for rays in sides.values()]
    found = linprog(
        np.append(np.zeros(len(moving)), -np.ones(size)),
        sparse.hstack([features / lengths, sparse.eye(size)]),
        np.zeros(size),
        bounds=[*ranges, *[(0, 1)] * size],
    )
    if not found.success or -found.fun < 0.5:
        return None
    gains, guess = found.x[len(moving) :] > 0.5, found.x[: len(moving)] / lengths
    rest, used = np.flatnonzero(~gains).tolist(), [j for j, value in zip(moving, guess) if value]
    level: list[Vector] = []
    if rest:
        if (columns := problem.exact_columns) is None:
            return None
        level = mx.echelon([[columns[j][i] for j in used] for i in rest])[0]
    for denominator in (10, 10**3, 10**15):
        rounded = (
            Fraction(v).limit_denominator(denominator) for v in guess[guess != 0] / np.abs(guess).max()
        )
        steps = dict(zip(used, mx.without_part_along(tuple(map(sp.Rational, rounded)), level)))
        direction = tuple(steps.get(j, sp.S.Zero) for j in range(len(problem.features)))
        falls = iv.matrix_product(problem.matrix, array_bounds(direction)).high < 0
        if falls[gains].all() and all(sp.sign(step) in (0, *sides[j]) for j, step in steps.items()):
            return direction, [problem.task.rows[i] for i in rest]
    return None
