"""Branch and bound, for many sign vectors at once. They share boxes, so each box is evaluated once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from symbound.numerics import intervals as iv
from symbound.numerics.curved_equations import near_solutions
from symbound.numerics.deadline import Deadline
from symbound.numerics.interval_evaluation import Evaluation
from symbound.numerics.intervals import Floats
from symbound.numerics.landscape import Landscape, halved, signed_sums
from symbound.numerics.relaxation import relax

_LEVEL_CELLS = 2**21  # numbers that one level may hold, which bounds the memory and the wait for Ctrl-C
_PAIR_SHARE = 16  # a (box, sign vector) pair costs about this many times less than a box
_DEEPEST = 2**-48


@dataclass
class Maxima:
    """Bounds on the maximum for each sign vector. `lower` is attained at the matching row of `points`.

    Under a curved equation it is attained within rounding of that row.
    """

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
        around, is_proved = iv.exactly(points), np.True_
        if landscape.equations:
            points, around, is_proved = near_solutions(landscape, points)
        at = landscape.on(around.low, around.high)
        values = least_values(landscape, at, len(points), signs, box, vector)
        is_allowed = is_proved & landscape.allows(at, len(points), equations=False)[0]
        self.offer(np.where(is_allowed[box], values, -np.inf), points, box, vector)


def least_values(
    landscape: Landscape, at: Evaluation, boxes: int, signs: Floats, box: Any, vector: Any
) -> Floats:
    """Bound the objective from below, for each pair of a box and a sign vector."""
    sums = signed_sums([at(term) for term in landscape.terms], boxes, signs, box, vector)
    return np.asarray(landscape.combined(iv.around(*sums)).low)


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
            live &= np.minimum(upper, settled[vector]) < np.inf  # one box was left unbounded, so more may be
            live = _worst(live, gap, box, max(2, min(_LEVEL_CELLS, budget // 4) // (2 * cost)))
            np.maximum.at(settled, vector[~live], upper[~live])
            kept, box = np.unique(box[live], return_inverse=True)
            axes = _axes_to_split((high - low)[kept] / widths, relaxed.smear[kept], relaxed.is_interior[kept])
            low, high = halved(low[kept], high[kept], axes)
            box = np.concatenate([box, box + len(kept)])
            vector, inherited = np.tile(vector[live], 2), np.tile(upper[live], 2)
    found.upper = np.maximum(settled, found.lower)


def retreat(landscape: Landscape, signs: Floats, found: Maxima, loss: float) -> None:
    """Move the point of one sign vector away from the open faces, as far as costs at most `loss`.

    On such a face a parameter is infinite or 0, and a reader is better served by 20 than by 10¹⁵.
    """
    outer, inner = landscape.outer, landscape.inner
    for margin in (outer.high - outer.low) * 2.0 ** -np.arange(2, 50)[:, None]:
        low = np.where(inner.low > outer.low, outer.low + margin, inner.low)
        high = np.where(inner.high < outer.high, outer.high - margin, inner.high)
        points, other = np.clip(found.points, low, high), Maxima.unknown(*found.points.shape)
        if (points == found.points).all():
            return
        with np.errstate(all="ignore"):
            other.try_points(
                landscape, np.clip(points, inner.low, inner.high), signs, *np.zeros((2, 1), np.intp)
            )
        if other.lower[0] >= found.lower[0] - loss:
            found.lower, found.points = other.lower, other.points
            return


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
