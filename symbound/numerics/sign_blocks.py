"""Sign vectors in blocks, packed as bits, and their products with a matrix."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from symbound.numerics.intervals import Floats

_TILE_CELLS = 2**16


@dataclass(frozen=True, eq=False)
class SignBlock:
    packed: NDArray[np.uint8]
    size: int

    def __len__(self) -> int:
        return len(self.packed)

    def negated(self) -> "SignBlock":
        return SignBlock(~self.packed, self.size)

    @cached_property
    def dense(self) -> Floats:
        return 2.0 * np.unpackbits(self.packed, axis=1, count=self.size, bitorder="little") - 1.0

    def times(self, matrix: Floats, totals: Floats) -> Floats:
        """Return signs @ matrix, computed in tiles that fit the cache. `totals` is the sum of its rows."""
        width = max(64, _TILE_CELLS // len(self) // 8 * 8)
        product, tile = np.zeros((len(self), matrix.shape[1])), np.empty((len(self), min(width, self.size)))
        for start in range(0, self.size, width):
            rows = matrix[start : start + width]
            bits = tile[:, : len(rows)]
            bits[:] = np.unpackbits(
                self.packed[:, start // 8 : (start + width) // 8], axis=1, count=len(rows), bitorder="little"
            )
            product += bits @ rows
        return 2 * product - totals


def every_vector(size: int, rows: int) -> Iterator[SignBlock]:
    """Yield all sign vectors in blocks. Each block also holds the negatives of its vectors."""
    half = 1 << (size - 1)
    for start in range(0, half, max(1, rows // 2)):
        numbers = np.arange(start, min(start + max(1, rows // 2), half), dtype="<u8")
        yield SignBlock(np.concatenate([numbers, ~numbers]).view(np.uint8).reshape(-1, 8), size)


def random_signs(size: int, count: int, source: np.random.BitGenerator) -> SignBlock:
    raw = source.random_raw((count, (size + 63) // 64))
    return SignBlock(raw.astype("<u8", copy=False).view(np.uint8), size)
