"""Confidence limits for a mean in [0, 1], as short decimals that are proved to err on the safe side."""

import math
from collections.abc import Callable

import sympy as sp
from flint import arb, ctx

from symbound.errors import InputError
from symbound.numerics.balls import ball, constant_sign
from symbound.numerics.bisection import bisect_integers

DIGITS = 10
_DECADES = 100  # a limit below 10^-100 is rounded to that, or to 0
_BITS = 512
_BLOCKS_PER_DEVIATION = 200


def kl_inverse(mean: sp.Expr, level: sp.Expr, side: int = 1) -> sp.Rational:
    """Return an upper bound on max{p : kl(mean‖p) ≤ level}, or with side -1 a lower bound on the least p."""
    if any(constant_sign(part) not in (0, 1) for part in (mean, 1 - mean, level)):
        raise InputError("To invert kl, the mean must be a number in [0, 1] and the level one from 0 on.")
    ceiling = ball(level, _BITS)

    def is_outside(p: sp.Rational) -> bool:
        return bool(side * ball(p - mean, _BITS) > 0 and _kl(mean, p) > ceiling)

    with ctx.workprec(_BITS):
        return _outer_decimal(is_outside, side)


def binomial_limit(errors: int, n: int, delta: sp.Expr, side: int = 1) -> sp.Rational:
    """Return an upper bound on max{p : P(Bin(n, p) ≤ errors) ≥ delta}, the Clopper-Pearson limit.

    With side -1, return a lower bound on min{p : P(Bin(n, p) ≥ errors) ≥ delta}.
    """
    k = errors if side == 1 else n - errors  # the lower limit is the upper one for the successes
    mean = sp.Rational(k, n)
    if k == n:
        return sp.Integer(side == 1)

    def is_outside(candidate: sp.Rational) -> bool:
        p = candidate if side == 1 else 1 - candidate
        # Chernoff's bound settles whatever is far from the limit, where the sum would be long.
        chernoff = (-n * _kl(mean, p)).exp()
        if p > mean and chernoff < chance:
            return True
        if p < mean and chernoff < 1 - chance:
            return False
        return bool(_lower_tail_at_most(k, n, p) < chance)

    with ctx.workprec(128 + 2 * n.bit_length()):
        chance = ball(delta)
        return _outer_decimal(is_outside, side)


def _kl(mean: sp.Expr, p: sp.Rational) -> arb:
    total = arb(0)
    for observed, true in ((mean, p), (1 - mean, 1 - p)):
        if observed != 0:
            weight = ball(observed)
            total += weight * (weight / ball(true)).log()
    return total


def _lower_tail_at_most(k: int, n: int, p: sp.Rational) -> arb:
    """An upper bound on P(Bin(n, p) ≤ k).

    The ratio of each term to the one above it falls as we go down from k. So a geometric series bounds
    a block of terms, and another all that remain. Blocks are single terms unless the variance is large.
    """
    hit, miss = ball(p), ball(1 - p)
    block = max(1, math.isqrt(k * (n - k) // n) // _BLOCKS_PER_DEVIATION)
    common, log_odds = arb(n + 1).lgamma() + n * miss.log(), (hit / miss).log()
    total, term = arb(0), arb(0)
    for j in range(k, -1, -block):
        if block > 1 or j == k:
            term = (common + j * log_odds - arb(j + 1).lgamma() - arb(n - j + 1).lgamma()).exp()
        ratio = (j * miss / ((n - j + 1) * hit)).upper()
        if ratio < 1 and term / (1 - ratio) < total / 2**44:
            return total + term / (1 - ratio)
        total += term * (block if block == 1 or ratio == 1 else (1 - ratio**block) / (1 - ratio))
        term *= ratio
    return total


def _outer_decimal(is_outside: Callable[[sp.Rational], bool], side: int) -> sp.Rational:
    """Bisect to the nearest short decimal that is proved to lie beyond the limit, or else 0 or 1."""
    per_decade = 9 * 10 ** (DIGITS - 1)
    last = _DECADES * per_decade

    def decimal(index: int) -> sp.Rational:
        decade, offset = divmod(index, per_decade)
        return sp.Rational(10 ** (DIGITS - 1) + offset, 10 ** (DIGITS - 1 + _DECADES - decade))

    inner, outer = (-1, last) if side == 1 else (last, -1)
    outer = bisect_integers(inner, outer, lambda index: is_outside(decimal(index)))
    return decimal(outer) if outer >= 0 else sp.S.Zero
