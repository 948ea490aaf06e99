"""A class of each kind on one sample, with its suprema for rows of signs."""

import itertools

import numpy as np

import symbound as sb
from tests.numerics.reference import maxima

POINTS = np.random.default_rng(0).normal(size=(7, 2)).round(2) + np.array([1, 0])
ROWS = np.random.default_rng(1).integers(-3, 4, size=(5, 7))
GRAM = np.exp(-((POINTS[:, None] - POINTS) ** 2).sum(axis=2) / 2)


def linear(where, support):
    return sb.HypothesisClass("dot(w, x)", where), lambda signs: support(signs @ POINTS) / 7


def length(v, q=2):
    return np.linalg.norm(v, q, axis=1)


def best(signs, rows):
    return (signs @ np.array(rows).T).max(axis=1) / signs.shape[1]


def stump_rows(points):
    cuts = [np.where(column >= t, 1, -1) for column in points.T for t in np.unique(column)]
    return [side * row for row in cuts for side in (1, -1)]


def half_plane_rows(points):
    """For points in general position: the line through two of them, moved a little."""
    rows = []
    for i, j in itertools.permutations(range(len(points)), 2):
        along = points[j] - points[i]
        side = np.sign((points - points[i]) @ [-along[1], along[0]])
        for ends in itertools.product((1, -1), repeat=2):
            side[[i, j]] = ends
            rows.append(side.copy())
    return rows


FAMILIES = {
    "box": linear("w1 in [-1, 3]; w2 in [2, 3]", lambda v: v @ [1, 2.5] + abs(v) @ [2, 0.5]),
    "l2": linear("norm(w) <= 2", lambda v: 2 * length(v)),
    "shifted l2": linear("norm(w - (5, -2)) <= 1", lambda v: v @ [5, -2] + length(v)),
    "sphere": linear("norm(w) = 1", length),
    "orthant": linear("w >= 0; norm(w) <= 1", lambda v: length(v.clip(0))),
    "l1": linear("norm(w, 1) <= 1", lambda v: length(v, np.inf)),
    "shifted l3": linear("norm(w - (1, 4), 3) <= 2", lambda v: v @ [1, 4] + 2 * length(v, 1.5)),
    "l1.25": linear("norm(w, 1.25) <= 1", lambda v: length(v, 5)),
    "ellipsoid": linear(
        "(w1 - 3)^2 + (w1 - 3)*w2 + w2^2 <= 1",
        lambda v: 3 * v[:, 0] + np.sqrt((v @ np.linalg.inv([[1, 0.5], [0.5, 1]]) * v).sum(axis=1)),
    ),
    "simplex": linear("w >= 0; sum(w) = 1", lambda v: v.max(axis=1)),
    "polytope": linear("w >= 0; w1 + 2*w2 <= 2", lambda v: (v * [2, 1]).clip(0).max(axis=1)),
    "kernel": (
        sb.KernelClass("exp(-norm(x - z)^2/2)", radius=3),
        lambda signs: 3 * np.sqrt((signs @ GRAM * signs).sum(axis=1)) / 7,
    ),
    "finite": (sb.FiniteClass(ROWS.tolist()), lambda signs: best(signs, ROWS)),
    "union": (
        sb.FiniteClass(ROWS[:1].tolist()) | sb.HypothesisClass("w*x1", "w in [0, 1]"),
        lambda signs: best(signs, [ROWS[0], 0 * ROWS[0], POINTS[:, 0]]),
    ),
    "stumps": (sb.classes.stumps(2), lambda signs: best(signs, stump_rows(POINTS))),
    "half-planes": (sb.classes.half_spaces(2), lambda signs: best(signs, half_plane_rows(POINTS))),
    "tanh": (
        sb.HypothesisClass("tanh(w*x1 + x2)", "w in [-1/2, 1]"),
        lambda signs: maxima(lambda w: np.tanh(w * POINTS[:, 0] + POINTS[:, 1]), [(-0.5, 1)], signs),
    ),
}
