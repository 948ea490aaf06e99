"""Detect separable data, on which the infimum of the logistic cost is not attained."""

from fractions import Fraction

import numpy as np
import sympy as sp

from symbound.learning.fitting import matrices as mx
from symbound.learning.fitting.duality import ConvexProblem
from symbound.learning.fitting.shapes import generators_of, is_polyhedral
from symbound.numerics import intervals as iv
from symbound.numerics.evaluation import array_bounds, matrix_bounds
from symbound.numerics.interrupts import interruptible
from symbound.numerics.polyhedra import Vector


def separating_direction(problem: ConvexProblem) -> tuple[Vector, list[int]] | None:
    """Find a direction of the weights that is proved to raise some margins and to leave the rest unchanged.

    Returns the direction and the points whose margin is unchanged, or None if none is found.
    """
    from scipy import sparse
    from scipy.optimize import linprog

    generators = generators_of(problem.sets)[0]
    rays = [
        each.vector
        for each in generators
        if each.is_ray
        and is_polyhedral(problem.sets[each.block])
        and not any(map(sp.Mul, each.vector, problem.ridge))
    ]
    if not rays or not mx.is_rational(rays):
        return None
    features = iv.middle_and_radius(problem.matrix)[0] @ matrix_bounds(rays).low.T
    size = len(problem.task.rows)
    lengths = np.maximum(np.abs(features).max(axis=0), 1e-150)
    found = interruptible(linprog)(
        np.append(np.zeros(len(rays)), -np.ones(size)),
        sparse.hstack([features / lengths, sparse.eye(size)]),
        np.zeros(size),
        bounds=[*[(0, None)] * len(rays), *[(0, 1)] * size],
    )
    if not found.success or -found.fun < 0.5:
        return None
    gains, guess = found.x[len(rays) :] > 0.5, found.x[: len(rays)] / lengths
    rest, used = np.flatnonzero(~gains).tolist(), [ray for ray, share in zip(rays, guess) if share > 0]
    level: list[Vector] = []
    if rest:
        if (columns := problem.exact_columns) is None:
            return None
        level = mx.echelon(mx.inner_products([[column[i] for column in columns[:-1]] for i in rest], used))[0]
    for denominator in (10, 10**3, 10**15):
        rounded = (Fraction(share).limit_denominator(denominator) for share in guess[guess > 0] / guess.max())
        shares = mx.without_part_along(tuple(map(sp.Rational, rounded)), level)
        direction = mx.times(mx.transposed(used), shares)
        falls = iv.matrix_product(problem.matrix, array_bounds(direction)).high < 0
        if falls[gains].all() and min(shares) >= 0:
            return direction, [problem.task.rows[i] for i in rest]
    return None
