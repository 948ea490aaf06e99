"""Arithmetic on values that are either exact or enclosed in a `Within`."""

from collections.abc import Iterable

import sympy as sp

from symbound.derivation import notation as nt
from symbound.errors import UnsupportedError
from symbound.numerics.intervals import Bounds
from symbound.numerics.rounding import short_decimal

_DIGITS = 14


def ends_of_sum(
    added: Iterable[sp.Expr], subtracted: Iterable[sp.Expr] = ()
) -> tuple[sp.Expr, sp.Expr, sp.Expr]:
    """Return (best, lower, upper) for the sum of the `added` values less that of the `subtracted`."""
    negated = [(-best, -high, -low) for best, low, high in map(nt.ends, subtracted)]
    best, low, high = (sp.Add(*ends) for ends in zip(*map(nt.ends, added), *negated))
    return best, low, high


def between(low: sp.Expr, high: sp.Expr, digits: int = _DIGITS) -> sp.Expr:
    """An enclosure with these ends, rounded outward if they are numbers. Equal ends give the exact value."""
    if low == high:
        return low
    if low is -sp.oo:
        return nt.Within(high := short_decimal(high, 1, digits), low, high)
    if not (low.is_number and high.is_number):
        return nt.Within((low + high) / 2, low, high)
    low, high = short_decimal(low, -1, digits), short_decimal(high, 1, digits)
    return nt.within((low + high) / 2, low, high)


def mean_of_total(total: Bounds, size: sp.Expr, digits: int = _DIGITS) -> sp.Expr:
    """Divide an enclosed sum of costs by `size`, and round the ends outward to short decimals."""
    if not abs(total.low) + abs(total.high) < float("inf"):
        raise UnsupportedError("The costs pass the range of floats. Rescale the data.")
    low, high = (sp.Rational(float(end)) / size for end in (total.low, total.high))
    return between(low, high, digits)
