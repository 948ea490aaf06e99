"""Arithmetic on costs that are either exact or enclosed in an interval."""

from collections.abc import Sequence

import sympy as sp

from symbound.derivation import notation as nt
from symbound.errors import UnsupportedError
from symbound.learning.fitting.matrices import simplest
from symbound.numerics.facts import Facts
from symbound.numerics.intervals import Bounds
from symbound.numerics.rounding import short_decimal


def enclosed(total: Bounds, size: sp.Expr) -> sp.Expr:
    """Divide an enclosed sum by `size`, and round the ends outward to short decimals."""
    if not abs(total.low) + abs(total.high) < float("inf"):
        raise UnsupportedError("The costs pass the range of floats. Rescale the data.")
    return between(*(sp.Rational(float(end)) / size for end in (total.low, total.high)))


def between(low: sp.Expr, high: sp.Expr) -> sp.Expr:
    """An enclosure with these ends, rounded outward if they are numbers. Equal ends give the exact value."""
    if low == high:
        return low
    if not (low.is_number and high.is_number):
        return nt.Within((low + high) / 2, low, high)
    low, high = short_decimal(low, -1, 14), short_decimal(high, 1, 14)
    return nt.within((low + high) / 2, low, high)


def average(values: Sequence[sp.Expr]) -> sp.Expr:
    """The mean of values that may be enclosures."""
    _, low, high = (sp.Add(*ends) / len(values) for ends in zip(*map(nt.ends, values)))
    return between(low, high) if low.is_number else simplest(low)


def smallest(values: Sequence[sp.Expr], facts: Facts) -> list[int]:
    """The indices of the least exact values. Refuses where that depends on symbols."""
    best = [0]
    for index, value in enumerate(values[1:], 1):
        gap = value - values[best[0]]
        if (sign := facts.sign(gap if gap.is_number else sp.factor(gap))) <= 0:
            best = [*best, index] if sign == 0 else [index]
    return best


def least_of(values: Sequence[sp.Expr], facts: Facts) -> tuple[sp.Expr, sp.Expr, list[int]]:
    """The lower and upper bound on the least value, and the indices of the values that attain the upper."""
    _, lows, highs = zip(*map(nt.ends, values))
    reached = smallest(highs, facts)
    return lows[smallest(lows, facts)[0]], highs[reached[0]], reached
