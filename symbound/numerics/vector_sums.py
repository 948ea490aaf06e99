"""The exact distribution of Σ σ_i a_i for integer vectors a_i, a block at a time."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbound.numerics.absolute_sums import binomials

_BLOCK_CELLS = 2**21
_Group = tuple[tuple[int, ...], int]  # a vector up to its sign, and how many points have it
Array = NDArray[Any]


@dataclass(frozen=True)
class VectorSums:
    """The signed sums of integer vectors, with the vectors split into an inner and an outer part.

    Each sum of the outer part is added to all sums of the inner part at once.
    """

    inner: tuple[_Group, ...]
    outer: tuple[_Group, ...]
    dimension: int

    @classmethod
    def of(cls, vectors: Sequence[Sequence[int]], width: int) -> "VectorSums":
        """Split the vectors. `width` is how many numbers the caller will compute for each sum."""
        signless = Counter(max(tuple(vector), tuple(-a for a in vector)) for vector in vectors if any(vector))
        groups = tuple(sorted(signless.items(), key=lambda group: sum(map(abs, group[0]))))
        room = max(_BLOCK_CELLS // max(width, len(vectors[0])), 1024)
        cut = len(groups)
        while cut > 1 and _most_sums(groups[:cut]) > room:
            cut = cut - 1 if cut < 64 else cut * 7 // 8
        return cls(groups[:cut], groups[cut:], len(vectors[0]))

    @property
    def points(self) -> int:
        """The number of points that are not zero. The counts add up to 2^points."""
        return sum(count for _, count in self.inner + self.outer)

    @property
    def reach(self) -> int:
        """An upper bound on the absolute value of any coordinate of a sum."""
        return sum(max(map(abs, vector)) * count for vector, count in self.inner + self.outer)

    def cost(self, width: int, largest: int) -> int:
        """Estimate the operations for `width` results per sum, each of size up to `largest`."""
        building = sum(
            _most_sums(part) * sum(count + 1 for _, count in part) for part in (self.inner, self.outer)
        )
        per_sum = width * (1 if largest < 2**62 else 40) + (10 if self.points < 62 else 100)
        return 40 * building * self.dimension + _most_sums(self.inner) * _most_sums(self.outer) * per_sum

    def blocks(self, largest: int) -> Iterator[tuple[Array, Array, Array, int]]:
        """Yield (inner sums, their counts, one outer sum, its count), in a dtype that holds `largest`."""
        kind = np.int64 if max(largest, self.reach) < 2**62 else object
        sums, counts = self._distribution(self.inner, kind)
        for shift, ways in zip(*self._distribution(self.outer, kind)):
            yield sums, counts, shift, int(ways)

    def _distribution(self, groups: Sequence[_Group], kind: Any) -> tuple[Array, Array]:
        sums = np.zeros((1, self.dimension), dtype=kind)
        counts = np.ones(1, dtype=np.int64 if sum(count for _, count in groups) < 62 else object)
        for vector, count in groups:
            step = np.array(vector, dtype=kind)
            sums = np.concatenate([sums + step * (2 * k - count) for k in range(count + 1)])
            counts = np.concatenate([counts * ways for ways in binomials(count)])
            order = np.lexsort(sums.T)
            sums = sums[order]
            starts = np.flatnonzero(np.concatenate([[True], (sums[1:] != sums[:-1]).any(axis=1)]))
            sums, counts = sums[starts], np.add.reduceat(counts[order], starts)
        return sums, counts


def _most_sums(groups: Sequence[_Group]) -> int:
    """Bound the number of distinct sums by that of the sign choices and that of the lattice points."""
    if not groups:
        return 1
    choices = math.prod(count + 1 for _, count in groups[:200])
    spans = (sum(abs(vector[j]) * count for vector, count in groups) + 1 for j in range(len(groups[0][0])))
    return min(choices, math.prod(spans))


def _weighted(values: Array, counts: Array, largest: int) -> int:
    fits = counts.dtype != object and largest * int(counts.sum()) < 2**63
    return int(values.dot(counts) if fits else values.astype(object).dot(counts.astype(object)))


def largest_form(sums: VectorSums, forms: Sequence[Sequence[int]]) -> int:
    """Return an upper bound on |<form, sum>| over all forms and sums."""
    return max(sums.reach, 1) * max(1, *(sum(map(abs, form)) for form in forms))


def total_of_maximum(sums: VectorSums, forms: Sequence[Sequence[int]]) -> int:
    """The total over sign vectors of the largest <form, sum>."""
    largest = largest_form(sums, forms)
    total, base = 0, None
    for block, counts, shift, ways in sums.blocks(largest):
        if base is None:
            matrix = np.array(forms, dtype=block.dtype)
            base = matrix @ block.T
        total += ways * _weighted((base + (matrix @ shift)[:, None]).max(axis=0), counts, largest)
    return total


def largest_square(sums: VectorSums, matrix: Sequence[Sequence[int]]) -> int:
    """Return an upper bound on the numbers that arise in computing sumᵀ·matrix·sum."""
    return 4 * max(sums.reach, 1) ** 2 * max(1, sum(abs(a) for row in matrix for a in row))


def tally_of_squares(sums: VectorSums, matrix: Sequence[Sequence[int]], most: int) -> Counter[int] | None:
    """Count the sign vectors for each value of sumᵀ·matrix·sum. None if there are over `most` values."""
    tally: Counter[int] = Counter()
    base = None
    for block, counts, shift, ways in sums.blocks(largest_square(sums, matrix)):
        if base is None:
            form = np.array(matrix, dtype=block.dtype)
            base = ((block @ form) * block).sum(axis=1)
        squares = base + block @ (2 * form @ shift) + shift @ form @ shift
        order = np.argsort(squares)
        values, starts = np.unique(squares[order], return_index=True)
        if len(values) > most:
            return None
        tally.update(
            dict(zip(values.tolist(), (ways * c for c in np.add.reduceat(counts[order], starts).tolist())))
        )
        if len(tally) > most:
            return None
    return tally
