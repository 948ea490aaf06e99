"""Interval arithmetic on numpy arrays, rounded outward.

It assumes IEEE doubles, and that numpy's exp, log, sin and the like are within LIBRARY_ULPS of the truth.
An interval that is undefined somewhere comes back as the whole line.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

EPSILON = 2.0**-52
TINY = 1e-300
LIBRARY_ULPS = 8
_LARGEST = np.finfo(float).max


@dataclass(frozen=True, slots=True)
class Bounds:
    """An interval of floats, or an array of intervals."""

    low: Any
    high: Any

    def __add__(self, other: "Bounds") -> "Bounds":
        return outward(self.low + other.low, self.high + other.high)

    def __neg__(self) -> "Bounds":
        return Bounds(-self.high, -self.low)

    def __sub__(self, other: "Bounds") -> "Bounds":
        return self + -other

    def __mul__(self, other: "Bounds") -> "Bounds":
        a, b = self.low * other.low, self.low * other.high
        c, d = self.high * other.low, self.high * other.high
        # fmin and fmax pass over the NaN of 0·∞, where another corner bounds the product.
        return outward(np.fmin(np.fmin(a, b), np.fmin(c, d)), np.fmax(np.fmax(a, b), np.fmax(c, d)))

    def __getitem__(self, index: Any) -> "Bounds":
        return Bounds(self.low[index], self.high[index])

    def broadcast(self, shape: Any) -> "Bounds":
        return Bounds(np.broadcast_to(self.low, shape), np.broadcast_to(self.high, shape))

    @property
    def size(self) -> Any:
        """The largest absolute value."""
        return np.maximum(-self.low, self.high)


WHOLE_LINE = Bounds(-np.inf, np.inf)


def outward(low: Any, high: Any, ulps: int = 1) -> Bounds:
    """Return the interval widened to cover the rounding error of its ends. A NaN end becomes infinite."""
    slack = (ulps + 1) * EPSILON
    low, high = np.minimum(low, _LARGEST), np.maximum(high, -_LARGEST)  # an overflow is not infinite
    return Bounds(
        np.fmax(low - (np.abs(low) * slack + TINY), -np.inf),
        np.fmin(high + (np.abs(high) * slack + TINY), np.inf),
    )


def where(condition: Any, if_true: Bounds, if_false: Bounds) -> Bounds:
    """Choose between two intervals at each place, as `np.where` does between numbers."""
    return Bounds(
        np.where(condition, if_true.low, if_false.low), np.where(condition, if_true.high, if_false.high)
    )


def stack(parts: Sequence[Bounds], axis: int = 0) -> Bounds:
    return Bounds(np.stack([part.low for part in parts], axis), np.stack([part.high for part in parts], axis))


def clipped(x: Bounds, low: float, high: float) -> Bounds:
    return Bounds(np.maximum(x.low, low), np.minimum(x.high, high))


def increasing(
    function: Callable[[Any], Any], low: float = -np.inf, high: float = np.inf
) -> Callable[[Bounds], Bounds]:
    """Extend an increasing function with values in [low, high] to intervals."""
    return lambda x: clipped(outward(function(x.low), function(x.high), LIBRARY_ULPS), low, high)


def absolute(x: Bounds) -> Bounds:
    return Bounds(np.maximum(np.maximum(x.low, -x.high), 0.0), x.size)


def reciprocal(x: Bounds) -> Bounds:
    return outward(
        np.where((x.low >= 0) & (x.high > 0) | (x.high < 0), np.divide(1.0, x.high), -np.inf),
        np.where((x.low > 0) | (x.high <= 0) & (x.low < 0), np.divide(1.0, x.low), np.inf),
    )


def integer_power(x: Bounds, exponent: int) -> Bounds:
    if exponent < 0:
        return reciprocal(integer_power(x, -exponent))
    if exponent == 1:
        return x
    is_even = exponent % 2 == 0
    return increasing(lambda t: t**exponent, 0.0 if is_even else -np.inf)(absolute(x) if is_even else x)


exp = increasing(np.exp, 0.0)


def log(x: Bounds) -> Bounds:
    """The logarithm on the positive part of the interval. Callers check that the argument stays there."""
    return increasing(np.log)(clipped(x, 0.0, np.inf))


def power(base: Bounds, exponent: Bounds) -> Bounds:
    """The power of a base that is not negative. A base that reaches 0 may give 0^0 = 1."""
    value = exp(exponent * log(base))
    may_be_one = (base.low <= 0) & (exponent.low <= 0) & (exponent.high >= 0)
    return Bounds(
        np.where((exponent.low == 0) & (exponent.high == 0), 1.0, value.low),
        np.where(may_be_one, np.maximum(value.high, 1.0), value.high),
    )


def _reaches(x: Bounds, phase: float, period: float) -> Any:
    """Whether the interval may hold phase + k·period for a whole k."""
    slack = 8 * EPSILON * (x.size / period + 1)
    return ~(np.floor((x.high - phase) / period + slack) < np.ceil((x.low - phase) / period - slack))


def _wave(function: Callable[[Any], Any], crest: float) -> Callable[[Bounds], Bounds]:
    def apply(x: Bounds) -> Bounds:
        first, last = function(x.low), function(x.high)
        ends = clipped(outward(np.minimum(first, last), np.maximum(first, last), LIBRARY_ULPS), -1.0, 1.0)
        return Bounds(
            np.where(_reaches(x, crest + np.pi, 2 * np.pi), -1.0, ends.low),
            np.where(_reaches(x, crest, 2 * np.pi), 1.0, ends.high),
        )

    return apply


sin, cos = _wave(np.sin, np.pi / 2), _wave(np.cos, 0.0)


def tan(x: Bounds) -> Bounds:
    return where(_reaches(x, np.pi / 2, np.pi), WHOLE_LINE, increasing(np.tan)(x))


def maximum(a: Bounds, b: Bounds) -> Bounds:
    return Bounds(np.maximum(a.low, b.low), np.maximum(a.high, b.high))


def minimum(a: Bounds, b: Bounds) -> Bounds:
    return -maximum(-a, -b)


def summation_error(terms: int) -> float:
    """Return c such that c·Σ|a_i| bounds the rounding error of a sum or inner product, in any order."""
    return (terms + 2) * EPSILON


def around(middle: Any, radius: Any) -> Bounds:
    return outward(middle - radius, middle + radius)


def middle_and_radius(x: Bounds) -> tuple[Any, Any]:
    """Return the midpoint and the radius. An unbounded interval has midpoint 0."""
    with np.errstate(all="ignore"):
        middle = x.low / 2 + x.high / 2
        middle = np.where(np.isfinite(middle), middle, 0.0)
        return middle, np.maximum(x.high - middle, middle - x.low) * (1 + EPSILON)


def total(x: Bounds, axis: int = -1) -> Bounds:
    error = summation_error(x.low.shape[axis])
    return outward(
        x.low.sum(axis) - error * np.abs(x.low).sum(axis), x.high.sum(axis) + error * np.abs(x.high).sum(axis)
    )


def matrix_product(a: Bounds, b: Bounds) -> Bounds:
    (a_middle, a_radius), (b_middle, b_radius) = middle_and_radius(a), middle_and_radius(b)
    error = summation_error(a_middle.shape[-1])
    b_size = np.abs(b_middle)
    radius = np.abs(a_middle) @ (b_radius + error * b_size) + a_radius @ (b_size + b_radius)
    return around(a_middle @ b_middle, radius * (1 + 2 * error))


def sqrt(x: Bounds) -> Bounds:
    return increasing(np.sqrt, 0.0)(clipped(x, 0.0, np.inf))


def exactly(value: Any) -> Bounds:
    return Bounds(value, value)
