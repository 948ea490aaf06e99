"""The mean of a formula in one variable as a certified ball, by Arb's integration."""

from collections.abc import Callable
from functools import reduce
from itertools import pairwise

import sympy as sp
from flint import acb, arb, ctx

from symbound import limits
from symbound.errors import UnsupportedError
from symbound.language.numbers import renamed
from symbound.learning.integration.growth import growth_of
from symbound.learning.integration.kinks import IsZero, kinks
from symbound.model.distributions.laws import Exponential, Law, Normal, Uniform
from symbound.model.spans import Span
from symbound.numerics.balls import ball

_BITS = 96
_TOLERANCE = 2.0**-44
_REACHES = (10, 20, 40, 80, 160, 640)
_ENTIRE = (sp.exp, sp.sin, sp.cos, sp.tan, sp.sinh, sp.cosh, sp.tanh, sp.erf, sp.erfc)  # or with poles only
_UNKNOWN = acb(arb.nan(), arb.nan())
_Function = Callable[[acb, bool], acb]


def enclosed_mean(formula: sp.Expr, variable: sp.Symbol, law: Law) -> arb:
    """The variable is written in one, t, whose law is the standard one of its family."""
    t = sp.Dummy(real=True)
    with ctx.workprec(_BITS):
        if isinstance(law, Uniform):
            placed, density = law.low + (law.high - law.low) * t, sp.S.One
            cuts, found = [0, 1], arb(0)
        elif isinstance(law, Normal):
            placed, density = law.mean + law.deviation * t, Normal(sp.S.Zero, sp.S.One).density(t)
            reach, found = _tails(renamed(formula, {variable: placed}), t, density, is_normal=True)
            cuts = [-reach, -2, 0, 2, reach]
        elif isinstance(law, Exponential):
            placed, density = t / law.rate, sp.exp(-t)
            reach, found = _tails(renamed(formula, {variable: placed}), t, density, is_normal=False)
            cuts = [0, 2, 4, 8, reach]
        else:
            raise UnsupportedError("No quadrature is known for this law.")
        inner, outer, weight = _compiled(placed, t), _compiled(formula, variable), _compiled(density, t)

        def integrand(at: acb, analytic: bool) -> acb:
            return outer(inner(at, analytic), analytic) * weight(at, analytic)

        options = {"rel_tol": _TOLERANCE, "abs_tol": _TOLERANCE, "eval_limit": limits.INTEGRAND_EVALUATIONS}
        for low, high in pairwise(cuts):
            found += acb.integral(integrand, low, high, use_heap=True, **options).real
    if not found.is_finite() or not found.rad() < (1 + abs(found.mid())) / 1000:
        raise UnsupportedError("An integral has no closed form, and quadrature cannot bound it closely.")
    return found


def _compiled(formula: sp.Expr, variable: sp.Symbol) -> _Function:
    """With `analytic`, Arb needs no finite value wherever the formula may fail to be holomorphic."""
    if formula == variable:
        return lambda at, _: at
    if formula.is_number:
        constant = acb(ball(formula))
        return lambda *_: constant
    if isinstance(formula, sp.Piecewise | sp.Abs | sp.Max | sp.Min | sp.sign | IsZero):
        return _by_sign(formula, variable)
    parts = [_compiled(part, variable) for part in formula.args]
    if formula.is_Add or formula.is_Mul:
        fold = acb.__add__ if formula.is_Add else acb.__mul__
        return lambda *point: reduce(fold, (part(*point) for part in parts))
    if formula.is_Pow and formula.exp.is_Integer:
        return lambda *point: parts[0](*point) ** int(formula.exp)
    if formula.is_Pow and formula.exp.is_Rational and formula.exp.q == 2:
        return lambda at, analytic: parts[0](at, analytic).sqrt(analytic=analytic) ** int(formula.exp.p)
    if formula.is_Pow:
        return lambda at, analytic: parts[0](at, analytic).pow(parts[1](at, analytic), analytic=analytic)
    if formula.func in _ENTIRE:
        method = getattr(acb, formula.func.__name__)
        return lambda *point: method(parts[0](*point))
    if formula.func in (sp.log, sp.floor):
        method = acb.log if formula.func is sp.log else acb.real_floor
        return lambda at, analytic: method(parts[0](at, analytic), analytic=analytic)
    if formula.func is sp.atan:
        return lambda *point: _atan(parts[0](*point))
    raise UnsupportedError(f"No quadrature is known for {formula.func.__name__}.")


def _atan(value: acb) -> acb:
    return value.atan() if abs(value.imag) < 1 or abs(value.real) > 0 else _UNKNOWN


def _by_sign(formula: sp.Expr, variable: sp.Symbol) -> _Function:
    kink = next(kinks(formula.args[0].cond if isinstance(formula, sp.Piecewise) else formula))
    test, known = _compiled(kink.test, variable), dict[int, _Function]()

    def given(sign: int) -> _Function:
        if sign not in known:
            known[sign] = _compiled(kink.resolved(formula, sign), variable)
        return known[sign]

    def value(at: acb, analytic: bool) -> acb:
        found = test(at, analytic)
        if found.is_zero() or (found.is_finite() and abs(found.real) > 0):
            return given(0 if found.is_zero() else 1 if found.real > 0 else -1)(at, analytic)
        if analytic:
            return _UNKNOWN
        return reduce(acb.union, (given(sign)(at, False) for sign in (-1, 0, 1)))

    return value


def _tails(formula: sp.Expr, t: sp.Symbol, density: sp.Expr, is_normal: bool) -> tuple[int, arb]:
    """How far to integrate, and a ball that holds the rest. Past there the integrand falls exponentially."""
    for reach in _REACHES:
        rest = arb(0)
        right, left = Span(sp.Integer(reach), sp.oo), Span(-sp.oo, sp.Integer(-reach))
        for span in (right, left) if is_normal else (right,):
            growth = growth_of(formula, t, span)
            power = ball(growth.power)
            decay = (reach if is_normal else 1) - growth.rate - power / (1 + reach)
            height = growth.scale * arb(1 + reach) ** power * (growth.rate * reach).exp()
            rest += height * ball(density.subs(t, reach)) / decay if decay > 0 else arb.nan()
        if rest < _TOLERANCE:
            return reach, arb(0, rest.upper())
    raise UnsupportedError("An integral has no closed form, and no bound is known on its tails.")
