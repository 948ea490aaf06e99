"""Replace constants by rationals: floats exactly, and others by short decimals rounded up or down."""

import math

import sympy as sp

from symbound.errors import TooLargeError
from symbound.numerics.balls import rational_bounds


def short_decimal(constant: sp.Expr, side: int, digits: int = 10) -> sp.Rational:
    """Round the constant up (side 1) or down (side -1) to `digits` significant digits."""
    ends = (constant, constant) if constant.is_Rational else rational_bounds(constant)
    if ends is None:
        raise TooLargeError("A value is too large to be written as a decimal.", remedy="Rescale the data.")
    end = ends[side > 0]
    if end == 0:
        return end
    step = sp.Integer(10) ** (math.floor(math.log10(abs(end.p)) - math.log10(end.q)) + 1 - digits)
    return side * sp.ceiling(side * end / step) * step


def exact_end(end: float) -> sp.Expr:
    """An end of an enclosure as an exact number. It is infinite where nothing bounds that side."""
    return sp.Rational(float(end)) if math.isfinite(end) else sp.oo if end > 0 else -sp.oo


def without_floats(value: sp.Expr) -> sp.Expr:
    """Replace floats, such as an enclosure's ends, by equal rationals, so that arithmetic is exact."""
    return value.xreplace({number: sp.Rational(number) for number in value.atoms(sp.Float)})
