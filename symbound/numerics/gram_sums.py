"""The mean of sqrt(σᵀGσ) over all sign vectors, in floats with an error bound."""

import math
from collections.abc import Callable

import numpy as np

from symbound.numerics import intervals as iv
from symbound.numerics.deadline import Deadline
from symbound.numerics.intervals import Bounds, Floats

_INNER_POINTS = 11
_ROWS = 32


def _vectors(size: int, start: int, stop: int) -> Floats:
    return 1.0 - 2.0 * (np.arange(start, stop)[:, None] >> np.arange(size) & 1)


def mean_root(gram: Bounds, deadline: Deadline, report: Callable[[float], None]) -> Bounds:
    """Enclose the mean. The points are split in two parts, so a block of values is one matrix product.

    Only one of σ and -σ is visited.
    """
    matrix, radius = iv.middle_and_radius(gram)
    size, mass = len(matrix), float(np.abs(matrix).sum())
    error = (float(radius.sum()) + iv.summation_error(3 * size + 8) * mass) * 1.001 + iv.TINY
    cut = min(_INNER_POINTS, size - 1)
    inner = _vectors(cut, 0, 1 << cut)
    right = np.vstack([inner.T, ((inner @ matrix[:cut, :cut]) * inner).sum(axis=1), np.ones(len(inner))])
    across, count = matrix[cut:, :cut] + matrix[:cut, cut:].T, 1 << (size - cut - 1)
    totals, doubt, done = [], 0.0, 0
    block = np.empty((min(_ROWS, count), len(inner)))
    while done < count and (done == 0 or not deadline.has_passed):
        outer = _vectors(size - cut, done, done + len(block))
        left = np.column_stack(
            [outer @ across, np.ones(len(outer)), ((outer @ matrix[cut:, cut:]) * outer).sum(axis=1)]
        )
        least = np.matmul(left, right, out=block).min()
        # |√a - √b| is at most √|a - b|, and at most |a - b|/√a.
        if least > 1e-6 * mass:
            doubt += block.size * error / math.sqrt(least)
        else:
            doubt += float((error / np.sqrt(np.maximum(np.maximum(block, 0, out=block), error))).sum())
        totals.append(float(np.sqrt(block, out=block).sum(axis=1).sum()))
        done += len(block)
        report(done / count)
    total, vectors = math.fsum(totals), count * len(inner)
    doubt = 1.001 * doubt + iv.summation_error(len(inner) + _ROWS + 8) * total
    unseen = (count - done) / count * math.sqrt(mass + error) * 1.001
    return iv.outward((total - doubt) / vectors, (total + doubt) / vectors + unseen, 4)
