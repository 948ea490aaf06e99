"""The mean of a formula in one variable as a certified ball, by Arb's integration."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise

import sympy as sp
from flint import acb, arb, ctx

from symbound import limits
from symbound.errors import UnsupportedError
from symbound.learning.integration.kinks import IsNotZero, IsZero, kinks
from symbound.model.distributions.laws import Exponential, Law, Normal, Uniform
from symbound.model.spans import Span, span_of
from symbound.numerics.balls import ball
from symbound.numerics.facts import Facts

_BITS = 96
_TOLERANCE = 2.0**-44
_REACHES = (10, 20, 40, 80, 160, 640)
_ENTIRE = (sp.exp, sp.sin, sp.cos, sp.tan, sp.sinh, sp.cosh, sp.tanh, sp.erf, sp.erfc)  # or with poles only
_BOUNDED = (sp.sin, sp.cos, sp.tanh, sp.atan, sp.erf, sp.erfc, sp.sign, IsZero, IsNotZero)  # by 2
_UNKNOWN = acb(arb.nan(), arb.nan())
_Function = Callable[[acb, bool], acb]


def enclosed_mean(formula: sp.Expr, variable: sp.Symbol, law: Law) -> arb:
    t = sp.Dummy(real=True)
    if isinstance(law, Uniform):
        placed, density = law.low + (law.high - law.low) * t, sp.S.One
    elif isinstance(law, Normal):
        placed, density = law.mean + law.deviation * t, Normal(sp.S.Zero, sp.S.One).density(t)
    elif isinstance(law, Exponential):
        placed, density = t / law.rate, sp.exp(-t)
    else:
        raise UnsupportedError("No quadrature is known for this law.")
    with ctx.workprec(_BITS):
        cuts, found = [0, 1], arb(0)
        if not isinstance(law, Uniform):
            reach, found = _tails(formula, variable, placed, t, density, isinstance(law, Normal))
            cuts = [-reach, -2, 0, 2, reach] if isinstance(law, Normal) else [0, 2, 4, 8, reach]
        inner, outer, weight = _compiled(placed, t), _compiled(formula, variable), _compiled(density, t)

        def integrand(at: acb, analytic: bool) -> acb:
            return outer(inner(at, analytic), analytic) * weight(at, analytic)

        for low, high in pairwise(cuts):
            options = {
                "rel_tol": _TOLERANCE,
                "abs_tol": _TOLERANCE,
                "eval_limit": limits.INTEGRAND_EVALUATIONS,
            }
            found += acb.integral(integrand, low, high, use_heap=True, **options).real
    if not found.is_finite() or not found.rad() < (1 + abs(found.mid())) / 1000:
        raise UnsupportedError("An integral has no closed form, and quadrature cannot bound it closely.")
    return found


def _compiled(formula: sp.Expr, variable: sp.Symbol) -> _Function:
    """With `analytic`, Arb needs no finite value wherever the formula may fail to be holomorphic."""
    if formula == variable:
        return lambda at, _: at
    if formula.is_number:
        constant = acb(ball(formula, _BITS))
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
            known[sign] = _compiled(formula.xreplace({kink.part: kink.given(sign)}), variable)
        return known[sign]

    def value(at: acb, analytic: bool) -> acb:
        found = test(at, analytic)
        if found.is_zero() or (found.is_finite() and abs(found.real) > 0):
            return given(0 if found.is_zero() else 1 if found.real > 0 else -1)(at, analytic)
        if analytic:
            return _UNKNOWN
        return reduce(acb.union, (given(sign)(at, False) for sign in (-1, 0, 1)))

    return value


@dataclass(frozen=True)
class _Growth:
    """The bound scale·(1 + |t|)^power·exp(rate·|t|)."""

    scale: arb
    power: sp.Expr = sp.S.Zero
    rate: arb = field(default_factory=arb)


def _tails(
    formula: sp.Expr, variable: sp.Symbol, placed: sp.Expr, t: sp.Symbol, density: sp.Expr, is_normal: bool
) -> tuple[int, arb]:
    """How far to integrate, and a ball that holds the rest. Past there the integrand falls exponentially."""
    formula = formula.xreplace({variable: placed})
    for reach in _REACHES:
        rest = arb(0)
        for span in [Span(sp.Integer(reach), sp.oo), Span(-sp.oo, sp.Integer(-reach))][: 1 + is_normal]:
            growth = _growth(formula, t, span)
            power = ball(growth.power, _BITS)
            decay = (reach if is_normal else 1) - growth.rate - power / (1 + reach)
            height = growth.scale * arb(1 + reach) ** power * (growth.rate * reach).exp()
            rest += height * ball(density.subs(t, reach), _BITS) / decay if decay > 0 else arb.nan()
        if rest < _TOLERANCE:
            return reach, arb(0, rest.upper())
    raise UnsupportedError("An integral has no closed form, and no bound is known on its tails.")


def _growth(formula: sp.Expr, t: sp.Symbol, span: Span) -> _Growth:
    if formula.is_number:
        return _Growth(abs(ball(formula, _BITS)))
    if formula == t or formula.func in _BOUNDED:
        return _Growth(arb(1), sp.S.One) if formula == t else _Growth(arb(2))
    if formula.is_Pow and not (formula.exp.is_number and formula.exp > 0):
        if not formula.exp.is_number:
            return _growth(sp.exp(formula.exp * sp.log(formula.base), evaluate=False), t, span)
        least = span_of(formula.base, {t: span}, Facts()).absolute(Facts()).low
        return _Growth(ball(least, _BITS) ** ball(formula.exp, _BITS))
    if isinstance(formula, sp.exp) and (top := span_of(formula.exp, {t: span}, Facts()).high) is not sp.oo:
        return _Growth(ball(top, _BITS).exp())
    inside = [case.expr for case in formula.args] if isinstance(formula, sp.Piecewise) else formula.args
    parts = [_growth(part, t, span) for part in inside]
    scales, powers, rates = zip(*((part.scale, part.power, part.rate) for part in parts))
    if formula.is_Mul:
        return _Growth(reduce(arb.__mul__, scales), sum(powers), sum(rates, arb(0)))
    if isinstance(formula, sp.Add | sp.Piecewise | sp.Max | sp.Min | sp.Abs | sp.floor):
        return _Growth(sum(scales, arb(1)), max(powers), reduce(arb.max, rates))
    if formula.is_Pow:
        exponent = ball(formula.exp, _BITS)
        return _Growth((scales[0] + 1) ** exponent, powers[0] * formula.exp, rates[0] * exponent)
    if isinstance(formula, sp.exp | sp.sinh | sp.cosh) and powers[0] <= 1 and rates[0].is_zero():
        return _Growth(scales[0].exp(), sp.S.Zero, scales[0])
    if isinstance(formula, sp.log):
        least = ball(span_of(formula.args[0], {t: span}, Facts()).low, _BITS)
        scale = abs(least.log()) + abs(scales[0].log()) + ball(powers[0], _BITS) + rates[0]
        return _Growth(scale, sp.S.One)
    return _Growth(arb.nan())
