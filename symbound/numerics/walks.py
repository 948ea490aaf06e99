"""Totals over all sign vectors of the largest prefix sum, the largest interval sum and similar maxima.

The signs are the steps of a random walk. Tied points form a group, whose steps are taken together.
"""

from collections.abc import Sequence

import numpy as np
from flint import fmpz_poly

from symbound.numerics.absolute_sums import binomials


def best_prefix_total(groups: Sequence[int]) -> int:
    """Return the total of the largest prefix sum, for groups of tied points of these sizes.

    Read backwards, that sum is the height of a walk that cannot go below 0 (Lindley's recursion).
    """
    heights = fmpz_poly([1])
    for size in groups:
        heights = _held(heights * fmpz_poly([1, 0, 1]) ** size, size)
    return int(heights.derivative()(1))


def _held(spread: fmpz_poly, zero: int) -> fmpz_poly:
    """Raise negative heights to 0 in a generating function whose power `zero` stands for height 0."""
    return spread.right_shift(zero) + spread.truncate(zero)(1)


def drawn_prefix_total(weights: Sequence[int], points: int) -> int:
    """Sum `best_prefix_total` over all ways to put the points in groups with these integer weights."""
    heights = [fmpz_poly([1])] + [fmpz_poly([])] * points  # by the number of points placed
    for weight in weights:
        steps = [fmpz_poly([weight, 0, weight]) ** size for size in range(points + 1)]
        heights = [
            sum(
                (
                    _held(heights[m - size] * steps[size], size) * ways
                    for size, ways in enumerate(binomials(m))
                ),
                fmpz_poly([]),
            )
            for m in range(points + 1)
        ]
    return int(heights[points].derivative()(1))


def best_run_total(groups: Sequence[int]) -> int:
    """Return the total of the largest sum over a run of consecutive groups.

    counts[b, h] is the number of walks, kept from going below 0, that stand at h and have never passed b.
    """
    points = sum(groups)
    counts = np.zeros((points + 1, points + 1), dtype=object)
    counts[0, 0], reach = 1, 0
    for size in groups:
        before = counts[: reach + 1, : reach + 1]
        # A cap above the walk's reach so far has made no difference yet.
        before = np.concatenate([before, np.repeat(before[-1:], size, axis=0)])
        reach += size
        after = np.zeros((reach + 1, reach + 1 + size), dtype=object)  # column k is the height k - size
        for k, ways in enumerate(binomials(size)):
            after[:, 2 * k : 2 * k + before.shape[1]] += before if ways == 1 else ways * before
        after[:, size] = after[:, : size + 1].sum(axis=1)
        counts[: reach + 1, : reach + 1] = np.tril(after[:, size:])
    return int(((1 << points) - counts.sum(axis=1)).sum())


def best_with_changes(steps: np.ndarray, changes: tuple[int, int]) -> np.ndarray:
    """Return each row's largest Σ step·label, over labelings with a limited number of changes.

    `changes` gives the limits for labelings that start at -1 and for those that start at +1.
    """
    prefixes = np.concatenate([np.zeros((len(steps), 1)), np.cumsum(steps, axis=1)], axis=1)
    best = np.full(len(steps), -np.inf)
    for label, most in zip((-1, 1), changes):
        scores = label * prefixes  # the best score of each prefix, with the changes made so far
        for _ in range(most):
            label = -label
            scores = np.maximum.accumulate(scores - label * prefixes, axis=1) + label * prefixes
        best = np.maximum(best, scores[:, -1]) if most >= 0 else best
    return best


def best_cut_either_way_total(points: int) -> int:
    """Return the total of max_k |2 S_k - S_n|, which is at most r if S stays within r/2 of S_n/2."""
    ways, total = binomials(points), 0
    for ups in range(points + 1):
        end = 2 * ups - points
        total += abs(end) * ways[ups]
        for reach in range(abs(end), points, 2):
            # By repeated reflection, the walks that touch either wall.
            width, wall = reach + 2, (end + reach) // 2 + 1
            staying = sum(ways[ups % width :: width]) - sum(ways[(ups - wall) % width :: width])
            total += 2 * (ways[ups] - staying)
    return total


def best_with_changes_total(points: int, changes: tuple[int, int], budget: int) -> int | None:
    """Return the total of `best_with_changes`, or None if it takes over `budget` states.

    The two limits in `changes` may differ by at most 1. A state holds, for each number of changes, how far
    its best score lies below the best of all.
    """
    starts = [(label, min(most, points)) for label, most in zip((-1, 1), changes) if most == max(changes)]
    labels = np.array([[label * (-1) ** c for c in range(most + 1)] for label, most in starts])
    gaps, counts, total = np.zeros((1, *labels.shape), dtype=np.int64), np.ones(1, dtype=object), 0
    for _ in range(points):
        if (budget := budget - len(counts) * labels.size) < 0:
            return None
        scores = np.maximum.accumulate(np.concatenate([labels - gaps, -labels - gaps]), axis=2)
        gains, counts = scores.max(axis=(1, 2)), np.concatenate([counts, counts])
        total = 2 * total + counts[gains > 0].sum() - counts[gains < 0].sum()
        gaps = gains[:, None, None] - scores
        rows = gaps.reshape(len(gaps), -1)
        order = np.lexsort(rows.T)
        firsts = np.flatnonzero(np.concatenate([[True], (rows[order[1:]] != rows[order[:-1]]).any(axis=1)]))
        gaps, counts = gaps[order[firsts]], np.add.reduceat(counts[order], firsts)
    return int(total)
