"""The total of |Σ σ_i a_i| over all 2^n sign vectors, for integers a_i, without visiting each vector."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from flint import fmpz, fmpz_poly
from numpy.typing import NDArray

Sizes = Mapping[int, int]
"""How often each positive |a_i| occurs."""


def walk_total(steps: int) -> int:
    """Return the total when all of the `steps` values a_i are 1."""
    return int(2 * steps * fmpz.bin_uiui(steps - 1, (steps - 1) // 2)) if steps else 0


def polynomial_bits(sizes: Sizes) -> int:
    """Estimate the size in bits of the polynomial that `polynomial_total` builds."""
    return sum(size * count for size, count in sizes.items()) * (sum(sizes.values()) + 64)


def polynomial_total(sizes: Sizes) -> int:
    """Return the total from the generating function, the product of the (1 + z^|a_i|).

    Its coefficient of z^k counts the sign vectors with sum A - 2k, where A = Σ|a_i|.
    """
    whole = sum(size * count for size, count in sizes.items())
    length = (whole + 1) // 2  # the sums are symmetric, so the positive ones are enough
    factors = [
        (fmpz_poly([1, 1]) ** count).inflate(size).truncate(length) for size, count in sorted(sizes.items())
    ]
    while len(factors) > 1:
        pairs = [a.mul_low(b, length) for a, b in zip(factors[::2], factors[1::2])]
        factors = pairs + factors[2 * len(pairs) :]
    return int(2 * (whole * factors[0](1) - 2 * factors[0].derivative()(1)))


def halves(sizes: Sizes) -> tuple[dict[int, int], dict[int, int]]:
    """Split the sizes into two parts with about equally many distinct signed sums."""
    parts: tuple[dict[int, int], dict[int, int]] = {}, {}
    weights = [0.0, 0.0]
    for size, count in sorted(sizes.items(), key=lambda item: -item[1]):
        lighter = int(weights[1] < weights[0])
        parts[lighter][size] = count
        weights[lighter] += math.log(count + 1)
    return parts


def half_length(sizes: Sizes) -> int:
    """Return the number of sums in the longer half. Past 2^64, the result may be just 2^64."""
    if len(sizes) > 128:
        return 2**64
    return max(math.prod(count + 1 for count in part.values()) for part in halves(sizes))


def meet_in_the_middle_total(sizes: Sizes) -> tuple[int, int]:
    """Return the total, found by meeting in the middle, and the smallest |sum| that is not zero."""
    whole = sum(size * count for size, count in sizes.items())
    (left, left_counts), (right, right_counts) = (_sorted_sums(part, whole < 2**62) for part in halves(sizes))
    below = np.searchsorted(right, -left)  # how many of the right sums make the whole negative
    count_below = np.concatenate([[0], np.cumsum(right_counts)])[below]
    sum_below = np.concatenate([[0], np.cumsum(right_counts * right.astype(object))])[below]
    # The right sums add up to 0, so Σ|l + r| = Σ(l + r) - 2·(its negative part) = l·N - 2·(l·count + sum).
    totals = left.astype(object) * (right_counts.sum() - 2 * count_below) - 2 * sum_below
    negative = below > 0
    return int(left_counts.dot(totals)), int(-(left[negative] + right[below[negative] - 1]).max())


def _sorted_sums(sizes: Sizes, fits: bool) -> tuple[NDArray[Any], NDArray[Any]]:
    sums, counts = np.zeros(1, dtype=np.int64 if fits else object), np.ones(1, dtype=object)
    for size, count in sizes.items():
        sums = np.concatenate([sums + size * (2 * k - count) for k in range(count + 1)])
        counts = np.concatenate([counts * ways if ways > 1 else counts for ways in binomials(count)])
        order = np.argsort(sums, kind="stable")  # which merges sorted runs in linear time
        sums, counts = sums[order], counts[order]
    return sums, counts


def binomials(count: int) -> list[int]:
    """Return C(count, 0), ..., C(count, count)."""
    return [int(ways) for ways in (fmpz_poly([1, 1]) ** count).coeffs()]
