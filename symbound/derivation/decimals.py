"""Print numbers as decimals."""

import decimal
import math

import sympy as sp

from symbound import limits
from symbound.numerics.balls import accurate_ball, rational_bounds
from symbound.numerics.rounding import short_decimal

DIGITS = 11
BRIEF_DIGITS = 6  # for numbers that are only read, not used in further steps
_EXACT_DIGITS = 18


def decimal_text(value: sp.Expr, digits: int = DIGITS) -> str | None:
    """Return a constant rounded to significant digits, or None if it is not a finite number."""
    ball = accurate_ball(value) if value.is_number else None
    if ball is None:
        return None
    mantissa, _, exponent = ball.mid_rad_10exp(25)
    context = decimal.Context(prec=digits, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)
    if abs(int(exponent)) > 10**15:
        return None
    return _written(context.create_decimal(f"{mantissa}e{exponent}"))


def terminating_text(value: sp.Expr) -> str | None:
    """Return the exact decimal of a rational, or None if it has no short one."""
    if not value.is_Rational or max(abs(value.p), value.q).bit_length() > 1100:
        return None
    context = decimal.Context(prec=_EXACT_DIGITS)
    quotient = context.divide(decimal.Decimal(value.p), decimal.Decimal(value.q))
    return None if context.flags[decimal.Inexact] else _written(quotient.normalize(context))


def rounded_outward(lower: sp.Expr, upper: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """Round an interval outward, to one digit more than it takes to tell its ends apart."""
    lower, upper = (sp.Rational(end) if end.is_Float else end for end in (lower, upper))
    if lower.is_Rational and upper is sp.oo:
        return short_decimal(lower, -1, 7), upper
    if upper.is_Rational and lower is -sp.oo:
        return lower, short_decimal(upper, 1, 7)
    outer = [end.is_number and rational_bounds(end) for end in (lower, upper)]
    if (lower.is_Integer and upper.is_Integer) or not (outer[0] and outer[1]):
        return lower, upper
    low, high = lower if lower.is_Rational else outer[0][0], upper if upper.is_Rational else outer[1][1]
    gap = max(high - low, max(abs(low), abs(high)) / 10**15)
    step = sp.Integer(10) ** (math.floor(math.log10(gap.p) - math.log10(gap.q)) - 1)
    return sp.floor(low / step) * step, sp.ceiling(high / step) * step


def _written(number: decimal.Decimal) -> str:
    if not number:
        return "0"
    return f"{number:f}" if -6 <= number.adjusted() < DIGITS else f"{number:e}".replace("e+", "e")


def is_huge(number: sp.Basic) -> bool:
    """Whether a rational is too long to read, and so is shown as a decimal."""
    if not number.is_Rational:
        return False
    digits = limits.SHOWN_DIGITS * (2 if number.is_Integer else 1)
    return bool(max(abs(number.p), number.q) >= 10**digits)
