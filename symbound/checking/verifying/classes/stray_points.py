"""Bring the best points of a search back into their set.

Floats let a point lie just outside. That gains much where the set is thin, or the function is steep.
"""

import numpy as np

from symbound.checking.verifying.classes import parameter_blocks as bl
from symbound.checking.verifying.classes.parameter_regions import Region
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown
from symbound.checking.verifying.evaluation.node_inspection import chain_operator

_SHARES = 4.0 ** np.arange(-26, 1)  # of the way from a stray point to one of the set
_FLAT_SHARES = _SHARES[:9]  # what flat faces let through is near the set
_ANCHORS = 4
_SPHERE_ROUNDING = 4e-15


def brought_in(region: Region, at: Array) -> Array:
    """Return two points near each row, of which the worse is no better than some point of the set."""
    near = np.array([at, at])
    for columns, block in region.blocks:
        if isinstance(block, bl.BallImage) and block.is_hollow:  # no float need lie on it, so take both sides
            offsets = _SPHERE_ROUNDING * (at[:, columns] - block.centre)
            near[..., columns] += [offsets, -offsets]
        elif not isinstance(block, bl.Interval) and all(k.listed is None for k in region.limits_on(columns)):
            near[..., columns] = _pulled(region, columns, block, at[:, columns])
    return near


def _pulled(region: Region, columns: list[int], block: bl.Block, points: Array) -> Array:
    """Move each stray point towards one of the set until it is inside, unless the way leads further out."""

    def is_inside(some: Array) -> Array:
        return region.encloses(columns, ar.as_typed(some)) if len(some) else np.zeros(0, bool)

    if not (is_stray := ~is_inside(points)).any():
        return points
    curved = [chain_operator(k.condition) for k in region.limits_on(columns) if k.row is None]
    cloud = region.cloud(64)[:, columns]
    if not len(anchors := cloud[is_inside(cloud)]):
        if curved and "=" not in curved:
            raise Unknown("the set is too thin for a search")
        return points
    middle = anchors.mean(0)[None]
    for anchor in np.vstack([middle[is_inside(middle)], anchors])[:_ANCHORS]:
        rows = np.flatnonzero(is_stray)
        for share in _SHARES if curved else _FLAT_SHARES:
            if not len(rows):
                break
            trials = (1 - share) * points[rows] + share * anchor
            is_kept = block.contains(trials)
            is_done = is_kept & (region.encloses(columns, trials) | (share == 1))
            is_done[is_done] = is_inside(trials[is_done])
            points[rows[is_done]], is_stray[rows[is_done]] = trials[is_done], False
            rows = rows[is_kept & ~is_done]
    return points
