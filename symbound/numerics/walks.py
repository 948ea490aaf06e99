"""Totals over all sign vectors of the best prefix and the best run of a walk. Tied points step together."""

from collections.abc import Sequence

import numpy as np
from flint import fmpz_poly

from symbound.numerics.absolute_sums import binomials


def best_prefix_total(groups: Sequence[int]) -> int:
    """The largest prefix sum, read backwards, is a walk that is held at 0: Lindley's recursion."""
    heights = fmpz_poly([1])
    for size in groups:
        spread = heights * fmpz_poly([1, 0, 1]) ** size
        heights = spread.right_shift(size) + spread.truncate(size)(1)
    return int(heights.derivative()(1))


def best_run_total(groups: Sequence[int]) -> int:
    """counts[b, h] is the number of walks, held at 0, that stand at h and have never passed b."""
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
    """For each row, the best Σ step·label. The labels start at -1 or +1 and change at most that often."""
    prefixes = np.concatenate([np.zeros((len(steps), 1)), np.cumsum(steps, axis=1)], axis=1)
    best = np.full(len(steps), -np.inf)
    for label, most in zip((-1, 1), changes):
        scores = label * prefixes  # the best score of each prefix, with the changes made so far
        for _ in range(most):
            label = -label
            scores = np.maximum.accumulate(scores - label * prefixes, axis=1) + label * prefixes
        best = np.maximum(best, scores[:, -1]) if most >= 0 else best
    return best
