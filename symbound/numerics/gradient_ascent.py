"""Gradient ascent from several starts. The points that it finds are then evaluated in interval arithmetic."""

import numpy as np

from symbound.numerics import intervals as iv
from symbound.numerics.branch_and_bound import Maxima, box_cost
from symbound.numerics.deadline import Deadline
from symbound.numerics.intervals import Floats
from symbound.numerics.landscape import Landscape

_STEPS = 60
_MOST_STARTS = 24
_BLOCK_CELLS = 2**16
_CHEAPER = 40  # one step in plain floats is this many times cheaper than bounding a box


def climb(landscape: Landscape, signs: Floats, found: Maxima, budget: int, deadline: Deadline) -> None:
    """Raise the lower bounds in `found` by gradient ascent, for each sign vector in `signs`."""
    draw = np.random.default_rng(0)
    affordable = budget * _CHEAPER // (box_cost(landscape) * len(signs))
    starts, steps = min(_MOST_STARTS, max(1, affordable // _STEPS)), min(_STEPS, max(5, affordable))
    vectors = np.tile(np.arange(len(signs)), starts)
    block = max(1, _BLOCK_CELLS // landscape.size)
    low, high = landscape.inner.low, landscape.inner.high
    for first in range(0, len(vectors), block):
        vector = vectors[first : first + block]
        # Large weights saturate an activation, so starts lie at all distances from the middle.
        offsets = draw.uniform(-0.5, 0.5, (len(vector), len(low))) * draw.uniform(0.05, 1, (len(vector), 1))
        points = landscape.pulled_in((low + high) / 2 + offsets * (high - low))
        momentum = np.zeros_like(points)
        with np.errstate(all="ignore"):
            for step in range(steps):
                if deadline.has_passed:
                    break
                gradient = _gradient(landscape, points, signs[vector])
                slope = np.nan_to_num(gradient, posinf=0.0, neginf=0.0) * (high - low)
                slope[(points <= low) & (slope < 0) | (points >= high) & (slope > 0)] = 0
                momentum = 0.6 * momentum + slope / (np.abs(slope).max(axis=1, keepdims=True) + iv.TINY)
                points = landscape.pulled_in(points + 0.1 * 0.003 ** (step / steps) * (high - low) * momentum)
            found.try_points(landscape, points, signs, np.arange(len(vector)), vector)
        if deadline.has_passed and first + block >= len(signs):
            return


def _gradient(landscape: Landscape, points: Floats, signs: Floats) -> Floats:
    here = landscape.near(points)

    def summed(expressions: list[object]) -> Floats:
        return np.stack(
            [np.einsum("mn,mn->m", np.broadcast_to(here(each), signs.shape), signs) for each in expressions],
            axis=1,
        )

    gradient = summed(landscape.gradients[landscape.terms[0]])
    if landscape.support is not None:
        sums = summed(list(landscape.terms[1:]))
        level, nudge = landscape.support(iv.exactly(sums)).high, 1e-6 * (np.abs(sums).max(axis=1) + iv.TINY)
        for unit, term in zip(np.eye(sums.shape[1]), landscape.terms[1:]):
            weight = (landscape.support(iv.exactly(sums + nudge[:, None] * unit)).high - level) / nudge
            gradient += weight[:, None] * summed(landscape.gradients[term])
    return gradient
