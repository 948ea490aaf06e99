"""Exact means on a few points with many coordinates, in time that is linear in the dimension."""

from collections.abc import Sequence

import numpy as np

from symbound.numerics.vector_sums import VectorSums

WIDE = 64  # coordinates, past which no matrix with a row for each of them is built
Pick = tuple[int, int]  # a coordinate, and what it is multiplied by


def largest_pick(sums: VectorSums, picks: Sequence[Pick]) -> int:
    return max(sums.reach, 1) * max(1, *(abs(weight) for _, weight in picks))


def total_of_largest_pick(sums: VectorSums, picks: Sequence[Pick]) -> int:
    """The total over sign vectors of the largest multiple of one coordinate."""
    axes = [axis for axis, _ in picks]
    total, base = 0, None
    for block, counts, shift, ways in sums.blocks(largest_pick(sums, picks)):
        if base is None:
            weights = np.array([weight for _, weight in picks], dtype=block.dtype)
            base = block[:, axes] * weights
        largest = (base + shift[axes] * weights).max(axis=1)
        total += ways * int(largest.astype(object).dot(counts.astype(object)))
    return total


def in_own_span(
    points: Sequence[Sequence[int]], weights: Sequence[int]
) -> tuple[list[list[int]], list[list[int]]]:
    """Points and a matrix that give the same Σ weight_j v_j², with a coordinate for each different point.

    A point and its negative count as the same, which only renames the sign vectors.
    """
    signless = [max(tuple(point), tuple(-a for a in point)) for point in points]
    distinct = list(dict.fromkeys(signless))
    rows = np.array(distinct, dtype=object)
    gram = (rows * np.array(weights, dtype=object)) @ rows.T
    return [[int(point == other and any(point)) for other in distinct] for point in signless], gram.tolist()
