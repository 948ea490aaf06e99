"""An enclosure of E|Σ σ_i a_i| for any number of terms, from the Fourier series of the absolute value.

On [-A, A], |s| = A/2 - (4A/π²) Σ cos(kπs/A)/k² over odd k, and E cos(tS) is the product of the cos(t a_i).
"""

import math
from collections.abc import Callable

import numpy as np

from symbound.numerics import intervals as iv
from symbound.numerics.deadline import Deadline
from symbound.numerics.intervals import EPSILON, Bounds, Floats

_SMALL_ANGLE = 0.1
_LOG_COSINE = (1 / 2, 1 / 12, 1 / 45, 17 / 2520)  # -log cos x, in powers of x²
_SERIES_ERROR = 1e-10  # the relative error of truncating that series, for x up to the small angle
_BLOCK = 2**16
_MOST_FREQUENCY = 4 * 10**7
_MOST_COSINES = 2 * 10**8


def mean_absolute(
    values: Floats, tolerance: float, deadline: Deadline, report: Callable[[float], None]
) -> Bounds:
    """Enclose E|Σ σ_i a_i|. `tolerance` is the desired width, relative to the mean."""
    sizes, counts = np.unique(np.abs(values), return_counts=True)
    exponent = math.frexp(sizes[-1])[1]
    sizes, weights = np.ldexp(sizes, -exponent), counts.astype(float)  # so that no power overflows
    error = iv.summation_error(len(sizes) + 8)
    norm = math.sqrt(weights @ sizes**2) * (1 + error)
    tolerance = min(max(tolerance, 1e-15), 0.1)
    deviations = math.sqrt(2 * math.log(40 / tolerance))
    rest = math.sqrt(weights[:-1] @ sizes[:-1] ** 2) * (1 + error) + iv.TINY
    if counts[-1] == 1 and sizes[-1] >= deviations * rest:  # the largest term nearly always sets the sign
        found = iv.outward(sizes[-1], sizes[-1] + _beyond(sizes[-1], rest))
    else:
        whole = float(weights @ sizes) * (1 + error)
        half_period = min(whole, deviations * norm)
        series, doubt = _series(
            sizes, weights, half_period, tolerance * norm / math.sqrt(2), deadline, report
        )
        centre, radius = half_period / 2 - series, doubt + 8 * EPSILON * half_period
        found = iv.outward(
            centre - radius, centre + radius + (_beyond(half_period, norm) if half_period < whole else 0.0)
        )
    return iv.outward(np.ldexp(found.low, exponent), np.ldexp(found.high, exponent))


def _beyond(limit: float, norm: float) -> float:
    """Return an upper bound on 2 E max(|S| - limit, 0), by Hoeffding's inequality."""
    return 4.001 * norm**2 / limit * math.exp(-(min(limit / norm, 35.0) ** 2) / 2)


def _series(
    sizes: Floats,
    weights: Floats,
    half_period: float,
    width: float,
    deadline: Deadline,
    report: Callable[[float], None],
) -> tuple[float, float]:
    """Return (4A/π²) Σ E cos(kπS/A)/k², and a bound on its error."""
    scale = 4 * half_period / math.pi**2
    last = int(min(_MOST_FREQUENCY, 1.5 * scale / width + 3))
    negligible = 0.15 * width / scale / last
    powers = [
        np.concatenate([[0.0], np.cumsum(weights * sizes ** (2 * j + 2))]) for j in range(len(_LOG_COSINE))
    ]
    factors, mass = weights.sum(), weights @ sizes
    total = doubt = 0.0
    cosines, first = _MOST_COSINES, 1
    while first <= last and (first == 1 or (cosines > 0 and not deadline.has_passed)):
        k = np.arange(first, min(first + 2 * _BLOCK, last + 2), 2, dtype=float)
        t, share = k * (math.pi / half_period), 1 / k**2
        # The many small angles come in at once, through sums of powers.
        small = np.searchsorted(sizes, _SMALL_ANGLE / t)
        decay = sum(
            c * t ** (2 * j + 2) * power[small] for j, (c, power) in enumerate(zip(_LOG_COSINE, powers))
        )
        terms = np.exp(-decay) * share
        doubt += 1.1 * float(terms @ decay) * (_SERIES_ERROR + iv.summation_error(len(sizes) + 64))
        doubt += EPSILON * float(share @ (8 * t * mass + 2 * (iv.LIBRARY_ULPS + 2) * (factors + 1) + _BLOCK))
        exact, dropped, used = _multiply_in(terms, t, small, sizes, weights, negligible, cosines)
        total, doubt, cosines, first = total + exact, doubt + dropped, cosines - used, int(k[-1]) + 2
        report(min(1.0, first / last))
    return scale * total, scale * (doubt + 1 / (2 * (first - 1)) + 1000 * EPSILON) * (1 + 1e-9)


def _multiply_in(
    terms: Floats,
    t: Floats,
    small: np.ndarray,
    sizes: Floats,
    weights: Floats,
    negligible: float,
    cosines: int,
) -> tuple[float, float, int]:
    """Multiply each term by its cosines of large angles, largest first, dropping negligible terms.

    Return the sum of the finished terms, a bound on the dropped ones, and the number of cosines computed.
    """
    exact = dropped = 0.0
    top, used = len(sizes), 0
    while len(terms):
        done = small >= top
        leaves = ~done & ((np.abs(terms) <= negligible) | (used > cosines))
        exact, dropped = exact + float(terms[done].sum()), dropped + float(np.abs(terms[leaves]).sum())
        stays = ~(done | leaves)
        terms, t, small = terms[stays], t[stays], small[stays]
        indices = np.arange(max(0, top - max(2, _BLOCK // max(1, len(terms)))), top)
        factors = np.where(indices[:, None] >= small, np.cos(sizes[indices, None] * t), 1.0)
        if (weights[indices] > 1).any():
            factors **= weights[indices, None]
        terms, top, used = terms * factors.prod(axis=0), top - len(indices), used + factors.size
    return exact, dropped, used
