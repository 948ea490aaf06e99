"""Exact means on a few points with many coordinates, in time that is linear in the dimension."""

from collections.abc import Sequence

import numpy as np

from symbound.numerics.vector_sums import VectorSums

WIDE = 64  # with more coordinates than this, no matrix with a row for each coordinate is built
Pick = tuple[int, int]  # the index of a coordinate, and its weight


def largest_pick(sums: VectorSums, picks: Sequence[Pick]) -> int:
    """Return an upper bound on |weight·coordinate|, over all picks and all signed sums."""
    return max(sums.reach, 1) * max(1, *(abs(weight) for _, weight in picks))


def total_of_largest_pick(sums: VectorSums, picks: Sequence[Pick]) -> int:
    """Return the total, over sign vectors, of the largest weight·coordinate among the picks."""
    axes = [axis for axis, _ in picks]
    total, base = 0, None
    for block, counts, shift, ways in sums.blocks(largest_pick(sums, picks)):
        if base is None:
            weights = np.array([weight for _, weight in picks], dtype=block.dtype)
            base = block[:, axes] * weights
        largest = (base + shift[axes] * weights).max(axis=1)
        total += ways * int(largest.astype(object).dot(counts.astype(object)))
    return total


def gram_coordinates(
    points: Sequence[Sequence[int]], weights: Sequence[int]
) -> tuple[list[list[int]], list[list[int]]]:
    """Rewrite Σ weight_j v_j² with one coordinate for each distinct point.

    Return the points in those coordinates, and their Gram matrix. A point and its negative count as the same,
    which only permutes the sign vectors.
    """
    signless = [max(tuple(point), tuple(-a for a in point)) for point in points]
    distinct = list(dict.fromkeys(signless))
    rows = np.array(distinct, dtype=object)
    gram = (rows * np.array(weights, dtype=object)) @ rows.T
    return [[int(point == other and any(point)) for other in distinct] for point in signless], gram.tolist()
