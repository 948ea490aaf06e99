"""Constant sympy expressions as Arb balls: numbers whose error is bounded rigorously."""

import math
from collections.abc import Mapping
from contextlib import suppress
from functools import reduce

import sympy as sp
from flint import arb, ctx, fmpz_poly

from symbound.errors import UnsupportedError
from symbound.numerics.binomials import BinomialSum, binomial_ball, binomial_sum_ball
from symbound.numerics.fold import Algebra, Tree
from symbound.numerics.functions import Primitive
from symbound.numerics.polynomials import isolated_roots
from symbound.numerics.quotients import fraction
from symbound.numerics.rational_functions import ANGLES, Ring, exponentiated, linear_terms
from symbound.numerics.rationals import to_flint
from symbound.numerics.real_root import RealRoot, root_ball

_PRECISIONS = (64, 512, 4096)
_CONSTANTS = {sp.pi: arb.pi, sp.E: arb.const_e, sp.EulerGamma: arb.const_euler}


Values = Mapping[sp.Symbol, arb]


def ball(constant: sp.Expr, bits: int | None = None, at: Values | None = None) -> arb:
    """Enclose a constant in a ball, by default at the working precision. It is not finite on failure.

    `at` gives values to symbols, which is much quicker than substituting them.
    """
    with ctx.workprec(bits or ctx.prec):
        if constant.is_Rational:
            return arb(to_flint(constant))
        return _Balls(at)(constant)


class _Balls(Algebra[arb]):
    def leaf(self, tree: Tree) -> arb:
        if tree.is_Rational or tree.is_Float:
            return arb(to_flint(sp.Rational(tree)))
        if tree in _CONSTANTS:
            return _CONSTANTS[tree]()
        if isinstance(tree, sp.LambertW):
            return self(tree.args[0]).lambertw(-1 if tree.args[1:] == (-1,) else 0)
        if isinstance(tree, sp.binomial):
            return binomial_ball(*map(self, tree.args))
        if isinstance(tree, BinomialSum) and all(part.is_Integer for part in tree.args):
            return binomial_sum_ball(*map(int, tree.args))
        if isinstance(tree, sp.CRootOf):  # sympy numbers the real roots first
            roots = isolated_roots(fmpz_poly([int(each) for each in reversed(tree.poly.all_coeffs())]))
            return roots[tree.index] if tree.index < len(roots) else arb.nan()
        if isinstance(tree, RealRoot):
            return root_ball(int(tree.args[0]), list(map(self, tree.args[1:])))
        return arb.nan()

    def add(self, terms: list[arb]) -> arb:
        return reduce(arb.__add__, terms)

    def multiply(self, factors: list[arb]) -> arb:
        return reduce(arb.__mul__, factors)

    def power(self, base: Tree, exponent: Tree) -> arb:
        return self(base) ** (int(exponent) if exponent.is_Integer else self(exponent))

    def extreme(self, values: list[arb], side: int) -> arb:
        return reduce(arb.max if side > 0 else arb.min, values)

    def apply(self, function: Primitive, argument: arb) -> arb:
        return function.on_ball(argument) if hasattr(arb, function.in_arb or function.name) else arb.nan()

    def unknown(self, name: str) -> arb:
        return arb.nan()


def constant_sign(constant: sp.Expr) -> int | None:
    """Return the proved sign of a constant: -1, 0 or 1.

    Return None if the constant is too near zero to tell and no identity shows it to be zero.
    """
    if constant.is_Rational:
        return int(constant.p > 0) - int(constant.p < 0)
    if constant in (sp.oo, -sp.oo):
        return 1 if constant is sp.oo else -1
    if (sign := sign_at(constant, {})) is not None or constant.has(sp.CRootOf, RealRoot):
        return sign
    if constant.is_algebraic:
        return 0 if sp.minimal_polynomial(constant).is_Symbol else None
    return 0 if sp.expand(constant) == 0 or sp.simplify(constant) == 0 else None


def sign_at(formula: sp.Expr, at: Values) -> int | None:
    """Return the proved sign of a formula at exact values of its symbols, or None."""
    for bits in _PRECISIONS:
        value = ball(formula, bits, at)
        if value > 0 or value < 0:
            return 1 if value > 0 else -1
        if bits == _PRECISIONS[1] and value.is_finite() and (value.is_zero() or _is_zero(formula, at)):
            return 0
    return None


def _is_zero(formula: sp.Expr, at: Values) -> bool:
    """Prove that a value, which is known to be tiny, is 0. A sum of logarithms or angles is undone first."""
    with suppress(UnsupportedError):
        terms = linear_terms(formula)
        if any(isinstance(term, ANGLES) for term in terms):
            turns = 2 * math.lcm(*(multiple.q for multiple in terms.values()))
            if abs(ball(turns * formula, _PRECISIONS[1], at)) < 1:
                formula = sp.sin(turns * formula, evaluate=False)
        elif undone := exponentiated(formula):
            formula = undone[0] - 1
        ring = Ring(formula)
        if not (top := fraction(ring(formula))[0]):
            return True
        # The numerator is a root of z^k·Q(z). If Q is not 0 there, then z is.
        coefficients = ring.annihilator(top)
        if coefficients and not coefficients[0]:
            z, rest = ball(ring.expression(top), _PRECISIONS[2], at), arb(0)
            with ctx.workprec(_PRECISIONS[2]):
                for each in reversed(coefficients[next(k for k, c in enumerate(coefficients) if c) :]):
                    rest = rest * z + ball(ring.expression(each), at=at)
            return bool(rest > 0 or rest < 0)
    return False


def exact_value(point: arb) -> sp.Rational:
    """The value of a ball of radius zero."""
    mantissa, exponent = point.man_exp()
    return sp.Integer(int(mantissa)) * sp.Integer(2) ** int(exponent)


def rational_bounds(constant: sp.Expr, bits: int = 128) -> tuple[sp.Rational, sp.Rational] | None:
    value = ball(constant, bits)
    if not value.is_finite() or not abs(value) < arb(2) ** 100_000:
        return None
    radius = value.rad().max(arb(2) ** -100_000)
    middle = value.mid() if abs(value.mid()) > radius else arb(0)
    centre, reach = exact_value(middle), 2 * exact_value(radius.upper())
    return centre - reach, centre + reach


def accurate_ball(constant: sp.Expr) -> arb | None:
    """Return a ball accurate to about 18 digits, or None if the expression is not a finite number."""
    for bits in (128, 1024, 16384):
        value = ball(constant, bits)
        if value.is_finite() and value.rel_accuracy_bits() > 62:
            return value
    return arb(0) if value.is_finite() and abs(value) < arb(2) ** -8000 else None


def nearest_float(constant: sp.Expr) -> float | None:
    value = accurate_ball(constant) if constant.is_number else None
    nearest = math.inf if value is None else float(value)
    return nearest if math.isfinite(nearest) else None


def outward_float(constant: sp.Expr, direction: int) -> float | None:
    """A float that is at least (direction 1) or at most (direction -1) the constant."""
    constant = sp.Rational(constant) if constant.is_Float else constant
    is_plain = constant.is_Rational and max(abs(constant.p), constant.q).bit_length() < 1000
    nearest: float | None = constant.p / constant.q if is_plain else nearest_float(constant)
    if nearest is None:
        return None
    # Balls first: sympy's subtraction would work out a huge power that was left unevaluated.
    gap = ball(sp.Add(constant, -sp.Rational(nearest), evaluate=False), _PRECISIONS[1])
    error = 1 if gap < 0 else -1 if gap > 0 else constant_sign(sp.Rational(nearest) - constant)
    return nearest if error in (0, direction) else math.nextafter(nearest, direction * math.inf)
