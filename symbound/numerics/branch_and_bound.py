"""Branch and bound, for many sign vectors at once. They share boxes, so each box is evaluated once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from symbound.numerics import intervals as iv
from symbound.numerics.deadline import Deadline
from symbound.numerics.intervals import Floats
from symbound.numerics.landscape import Landscape, halved, signed_sums
from symbound.numerics.relaxation import relax

_LEVEL_CELLS = 2**21  # numbers that one level may hold, which bounds the memory and the wait for Ctrl-C
_PAIR_SHARE = 16  # a (box, sign vector) pair costs about this many times less than a box
_DEEPEST = 2**-48


@dataclass
class Maxima:
    """Bounds on the maximum for each sign vector. `lower` is attained at the matching row of `points`."""

    lower: Floats
    upper: Floats
    points: Floats

    @classmethod
    def unknown(cls, vectors: int, axes: int) -> "Maxima":
        return cls(np.full(vectors, -np.inf), np.full(vectors, np.inf), np.zeros((vectors, axes)))

    def offer(self, values: Floats, points: Floats, box: Any, vector: Any) -> None:
        """Record each value that beats the lower bound of its sign vector, with the point that attains it."""
        better = np.flatnonzero(values > self.lower[vector])
        np.maximum.at(self.lower, vector[better], values[better])
        best = better[values[better] == self.lower[vector[better]]]
        self.points[vector[best]] = points[box[best]]

    def try_points(self, landscape: Landscape, points: Floats, signs: Floats, box: Any, vector: Any) -> None:
        at = landscape.on(points, points)
        sums = signed_sums([at(term) for term in landscape.terms], len(points), signs, box, vector)
        values = landscape.combined(iv.around(*sums)).low
        self.offer(np.where(landscape.allows(at, len(points))[0][box], values, -np.inf), points, box, vector)


def box_cost(landscape: Landscape) -> int:
    """Estimate the work of bounding the objective on one box."""
    return landscape.size * len(landscape.terms) * (len(landscape.variables) + 2)


def maximise(
    landscape: Landscape,
    signs: Floats,
    found: Maxima,
    tolerance: Callable[[Floats], float],
    budget: int,
    deadline: Deadline,
) -> None:
    """Tighten `found` until each gap is within the tolerance, or the budget or the time is spent."""
    low, high = landscape.outer.low[None, :], landscape.outer.high[None, :]
    box, vector = np.zeros(len(signs), dtype=np.intp), np.arange(len(signs))
    inherited, settled = found.upper.copy(), np.full(len(signs), -np.inf)
    widths, cost = np.maximum(high - low, iv.TINY), box_cost(landscape)
    with np.errstate(all="ignore"):
        while len(box):
            relaxed = relax(landscape, low, high, signs, box, vector)
            found.offer(relaxed.at_centre, low / 2 + high / 2, box, vector)
            upper = np.fmin(relaxed.upper, inherited)
            at_low, at_high = low <= landscape.inner.low, high >= landscape.inner.high
            # Where the sum keeps rising past a face, the maximum lies in another box.
            escapes = (relaxed.rises > 0) & ~at_high[box] | (relaxed.rises < 0) & ~at_low[box]
            upper[escapes.any(axis=1) & relaxed.is_interior[box]] = -np.inf
            rest = upper > found.lower[vector]
            _try_boundary(landscape, found, low, high, relaxed.is_interior, signs, box[rest], vector[rest])
            budget -= cost * (len(low) + len(box) // _PAIR_SHARE)
            gap = upper - found.lower[vector]
            live = (gap > tolerance(found.lower)) & (((high - low) / widths).max(axis=1) > _DEEPEST)[box]
            live &= budget > 0 and not deadline.has_passed
            live = _worst(live, gap, box, max(2, min(_LEVEL_CELLS, budget // 4) // (2 * cost)))
            np.maximum.at(settled, vector[~live], upper[~live])
            kept, box = np.unique(box[live], return_inverse=True)
            axes = _axes_to_split((high - low)[kept] / widths, relaxed.smear[kept], relaxed.is_interior[kept])
            low, high = halved(low[kept], high[kept], axes)
            box = np.concatenate([box, box + len(kept)])
            vector, inherited = np.tile(vector[live], 2), np.tile(upper[live], 2)
    found.upper = np.maximum(settled, found.lower)


def _axes_to_split(shares: Floats, smear: Floats, is_interior: Any) -> Any:
    """Choose for each box the axis whose width loosens the bound most.

    Relative width counts too, or an axis along which the objective is flat would never be split.
    """

    def relative(sizes: Floats) -> Floats:
        return np.asarray(sizes / (sizes.max(axis=1, keepdims=True, initial=0) + iv.TINY))

    has_smear = np.isfinite(smear).all(axis=1) & is_interior
    return (np.where(has_smear[:, None], relative(smear), 0.0) + relative(shares)).argmax(axis=1)


def _try_boundary(
    landscape: Landscape,
    found: Maxima,
    low: Floats,
    high: Floats,
    is_interior: Any,
    signs: Floats,
    box: Any,
    vector: Any,
) -> None:
    """Try points on the boundary, since a maximum there is not near the centre of its box."""
    at_low, at_high = low <= landscape.inner.low, high >= landscape.inner.high
    chosen = ((at_low != at_high).any(axis=1) | ~is_interior)[box]
    if chosen.any():
        kept, box = np.unique(box[chosen], return_inverse=True)
        points = np.where(at_low == at_high, low / 2 + high / 2, np.where(at_low, low, high))[kept]
        found.try_points(landscape, landscape.pulled_in(points), signs, box, vector[chosen])


def _worst(live: Any, gap: Floats, box: Any, boxes: int) -> Any:
    """Select the live (box, sign vector) pairs with the widest gaps, from at most `boxes` boxes."""
    if live.sum() > _PAIR_SHARE * boxes:
        live = live & _largest(np.where(live, gap, -np.inf), _PAIR_SHARE * boxes)
    widest = np.full(box.max() + 1, -np.inf)
    np.maximum.at(widest, box[live], gap[live])
    return live & _largest(widest, boxes)[box] if len(widest) > boxes else live


def _largest(values: Floats, count: int) -> Any:
    chosen = np.zeros(len(values), dtype=bool)
    chosen[np.argpartition(values, -count)[-count:]] = True
    return chosen
