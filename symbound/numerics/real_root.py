"""A real root of a polynomial whose coefficients may hold symbols or transcendental numbers."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import sympy as sp
from flint import acb_poly, arb, ctx, fmpq_poly

from symbound.numerics.polynomials import real_roots
from symbound.numerics.rationals import to_flint

_UNKNOWN = sp.Symbol("x")
_FLOAT_RESOLUTION = 24  # bits: rounding the coefficients to floats splits a double root by about this much


class RealRoot(sp.Function):  # type: ignore[misc]
    """RealRoot(k, c0, ..., cd): the k-th smallest distinct real root of c0 + c1 z + ... + cd z^d, from 0.

    A negative k counts from the right, so -1 is the largest. With rational coefficients it evaluates to the
    exact number. Where there is no such root it stays as it
    is and is no number, so that a case which does not apply can hold it.
    """

    is_real = True

    @classmethod
    def eval(cls, rank: sp.Expr, *coefficients: sp.Expr) -> sp.Expr | None:
        if not all(each.is_Rational or each.is_Float for each in coefficients):
            return None
        if any(each.is_Float for each in coefficients):
            value = _in_floats(rank, *coefficients)
            return None if math.isnan(value) else sp.Float(value)
        roots = real_roots(polynomial_in(_UNKNOWN, coefficients), _UNKNOWN) or []
        return roots[rank] if -len(roots) <= rank < len(roots) else None

    @property
    def is_number(self) -> bool:
        return self._eval_evalf(53) is not None

    def _eval_evalf(self, bits: int) -> sp.Expr | None:
        return _evaluated(self, max(bits, 64)) if all(part.is_number for part in self.args) else None

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        slope = polynomial_in(self, [power * each for power, each in enumerate(self.args[2:], 1)])
        return -(self ** (argindex - 2)) / slope

    @staticmethod
    def _imp_(*arguments: Any) -> Any:
        with np.errstate(all="ignore"):  # FLINT leaves floating-point flags set
            return np.vectorize(_in_floats, otypes=[float])(*arguments)[()]


def polynomial_in(unknown: sp.Expr, coefficients: Sequence[sp.Expr]) -> sp.Expr:
    """The polynomial with these coefficients, the constant first."""
    return sp.Add(*(each * unknown**power for power, each in enumerate(coefficients)))


def root_ball(rank: int, coefficients: Sequence[arb]) -> arb:
    """Enclose the root for all coefficients in these balls. It is NaN unless all roots can be told apart."""
    polynomial = acb_poly(list(coefficients))
    if polynomial.degree() < 1 or not all(each.is_finite() for each in coefficients):
        return arb.nan()
    if polynomial[polynomial.degree()].contains(0):
        return arb.nan()
    for tolerance in (arb(2) ** (16 - ctx.prec), arb(2) ** -(ctx.prec // 2), None):
        try:
            roots = polynomial.roots(tol=tolerance)
        except ValueError:
            continue
        near_axis = [root for root in roots if root.imag.contains(0)]
        # The conjugate of a root is a root. If it can lie in no other box, the two are the same.
        if all(sum(root.conjugate().overlaps(other) for other in roots) == 1 for root in near_axis):
            reals = sorted((root.real for root in near_axis), key=arb.mid)
            return reals[rank] if -len(reals) <= rank < len(reals) else arb.nan()
    return arb.nan()


@lru_cache(maxsize=1024)
def _evaluated(root: RealRoot, bits: int) -> sp.Expr | None:
    """Approximate the root. The spare digits let a root of multiplicity up to 4 be seen as one."""
    values = [each.evalf(2 * bits, maxn=4 * bits) for each in root.args[1:]]
    if not all(value.is_Float or value.is_Rational for value in values):
        return None
    # A zero in disguise comes back without a single correct digit.
    exact = [sp.Rational(value) if value.is_Float and value._prec > 1 else sp.S.Zero for value in values]
    found = _nearby_root(int(root.args[0]), exact, bits + 8)
    if found is None:
        return None
    mantissa, exponent = found.man_exp()
    return sp.Float(int(mantissa), precision=bits) * sp.Float(2, precision=bits) ** int(exponent)


def _in_floats(rank: Any, *coefficients: Any) -> float:
    values = list(map(float, coefficients))
    if not all(map(math.isfinite, values)):
        return math.nan
    found = _nearby_root(int(rank), list(map(sp.Rational, values)), _FLOAT_RESOLUTION)
    return math.nan if found is None else float(found)


def _nearby_root(rank: int, rounded: Sequence[sp.Rational], resolution: int) -> arb | None:
    """The root for rounded coefficients. Roots that agree to `resolution` bits count as one real root."""
    with ctx.workprec(resolution + 64):
        roots = [root for root, _ in fmpq_poly(list(map(to_flint, rounded))).numer().complex_roots()]
        blur = arb(2) ** -resolution
        reals = sorted(root.real.mid() for root in roots if not abs(root.imag) > blur * abs(root.real))
        distinct = reals[:1] + [high for low, high in pairwise(reals) if high - low > blur * abs(high)]
    return distinct[rank] if -len(distinct) <= rank < len(distinct) else None
