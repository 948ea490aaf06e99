"""Prove that equations have a solution in a tiny box, since floats hardly ever meet them exactly."""

from typing import Any

import numpy as np

from symbound.numerics import intervals as iv
from symbound.numerics.intervals import Bounds, Floats
from symbound.numerics.landscape import Landscape

_NEWTON_STEPS = 4


def near_solutions(landscape: Landscape, points: Floats) -> tuple[Floats, Bounds, Any]:
    """Move the points onto the equations g = 0. Return them, a box around each, and which surely hold a zero.

    This is Krawczyk's test. With A an approximate right inverse of g' at p, if z ↦ z - g(p + A·z) maps a cube
    into itself then it has a fixed point, by Brouwer's theorem, and g vanishes there.
    """
    equations, inner = landscape.equations, landscape.inner
    with np.errstate(all="ignore"):
        for _ in range(_NEWTON_STEPS):
            here = landscape.near(points)
            inverse = _right_inverse(landscape, points)
            residual = np.hstack([np.broadcast_to(here(g), (len(points), 1)) for g in equations])
            step = np.nan_to_num((inverse * residual[:, None, :]).sum(axis=2), posinf=0.0, neginf=0.0)
            points = np.clip(points - step, inner.low, inner.high)
        miss = _columns([landscape.on(points, points)(g) for g in equations], len(points)).size
        radius = 4 * miss.max(axis=1, keepdims=True) + iv.TINY
        reach = np.abs(inverse).sum(axis=2) * radius * 1.001
        boxes = iv.where(inverse.any(axis=2), iv.around(points, reach + iv.TINY), iv.exactly(points))
        is_proved = ((boxes.low >= inner.low) & (boxes.high <= inner.high)).all(axis=1)
        boxes = iv.where(is_proved[:, None], boxes, iv.exactly(points))
        over = landscape.on(boxes.low, boxes.high)
        slopes = iv.stack(
            [_columns(list(map(over, landscape.gradients[g])), len(points)) for g in equations], 1
        )
        drift = iv.exactly(np.eye(len(equations))) - iv.matrix_product(slopes, iv.exactly(inverse))
        return points, boxes, is_proved & (drift.size.sum(axis=2) < 0.5).all(axis=1)


def _columns(values: list[Bounds], rows: int) -> Bounds:
    return iv.stack([value.broadcast((rows, 1))[:, 0] for value in values], axis=1)


def _right_inverse(landscape: Landscape, points: Floats) -> Floats:
    """Return an approximate right inverse of g' at each point, which moves no variable that is on a face."""
    here = landscape.near(points)
    rows = [
        np.hstack([np.broadcast_to(here(partial), (len(points), 1)) for partial in landscape.gradients[g]])
        for g in landscape.equations
    ]
    is_free = (points > landscape.inner.low) & (points < landscape.inner.high)
    slopes = np.nan_to_num(np.stack(rows, axis=1), posinf=0.0, neginf=0.0) * is_free[:, None, :]
    if len(rows) == 1:  # the same, without a decomposition for each point
        return np.asarray(slopes.swapaxes(1, 2) / ((slopes**2).sum(axis=2, keepdims=True) + iv.TINY))
    return np.asarray(np.linalg.pinv(slopes) * is_free[:, :, None])
