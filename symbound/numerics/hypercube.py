"""The total Hamming distance from all 2^n sign vectors to a set of them."""

from collections.abc import Collection, Iterator

import numpy as np

_WORD_BITS = 6
_LOW_HALVES = [np.uint64(sum(1 << k for k in range(64) if not k >> axis & 1)) for axis in range(_WORD_BITS)]
_CACHED_WORDS = 2**14


def uncovered_counts(masks: Collection[int], size: int) -> Iterator[int]:
    """Yield, for each radius from 0, how many sign vectors lie further than that from the set.

    These counts add up to the total distance. The set is a bitset over the cube, which grows by one step of
    Hamming distance in each pass. `size` must be at least 6.
    """
    covered = np.zeros(1 << (size - _WORD_BITS), dtype=np.uint64)
    places = np.fromiter(masks, dtype=np.uint64, count=len(masks))
    np.bitwise_or.at(covered, places >> np.uint64(6), np.uint64(1) << (places & np.uint64(63)))
    grown = np.empty_like(covered)
    length = min(len(covered), _CACHED_WORDS)
    blocks = len(covered) // length
    while missing := (1 << size) - int(np.bitwise_count(covered).sum(dtype=np.int64)):
        yield missing
        sources, targets = covered.reshape(blocks, length), grown.reshape(blocks, length)
        for index, target in enumerate(targets):
            target[:] = sources[index]
            if target.min() == np.iinfo(np.uint64).max:
                continue
            for axis in range(blocks.bit_length() - 1):
                target |= sources[index ^ 1 << axis]
            _add_neighbours(sources[index], target)
        covered, grown = grown, covered


def _add_neighbours(source: np.ndarray, target: np.ndarray) -> None:
    for axis, low in enumerate(_LOW_HALVES):
        shift = np.uint64(1 << axis)
        target |= (source & low) << shift | (source >> shift) & low
    for axis in range(len(source).bit_length() - 1):
        run = 1 << axis
        if run < 8:  # numpy is slow on so short an innermost loop
            for start in range(2 * run):
                target[start :: 2 * run] |= source[start ^ run :: 2 * run]
        else:
            target.reshape(-1, 2, run)[:] |= source.reshape(-1, 2, run)[:, ::-1]
