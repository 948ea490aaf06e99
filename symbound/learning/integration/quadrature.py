"""The mean of a formula in one variable as a certified ball, by Arb's integration."""

from collections.abc import Callable
from functools import cache, reduce
from itertools import pairwise

import sympy as sp
from flint import acb, arb, ctx

from symbound import limits
from symbound.errors import UnsupportedError
from symbound.language.numbers import renamed
from symbound.learning.integration.kinks import kink_of, kinks
from symbound.learning.integration.tail_growth import Growths
from symbound.model.distributions.laws import Exponential, Law, Normal, Uniform
from symbound.model.spans import Span
from symbound.numerics.balls import ball
from symbound.numerics.fold import Algebra, Tree
from symbound.numerics.functions import Primitive

_BITS = 96
_TOLERANCE = 2.0**-44
_REACHES = (10, 20, 40, 80, 160, 640)
_UNKNOWN = acb(arb.nan(), arb.nan())
_Function = Callable[[acb, bool], acb]


def enclosed_mean(formula: sp.Expr, variable: sp.Symbol, law: Law) -> arb:
    """Enclose the mean of a formula in one uniform, normal or exponential variable.

    The integral is over a variable t that has the standard law of the same family.
    """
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
        inner, outer, weight = _Integrand(t)(placed), _Integrand(variable)(formula), _Integrand(t)(density)

        def integrand(at: acb, analytic: bool) -> acb:
            return outer(inner(at, analytic), analytic) * weight(at, analytic)

        options = {"rel_tol": _TOLERANCE, "abs_tol": _TOLERANCE, "eval_limit": limits.INTEGRAND_EVALUATIONS}
        for low, high in pairwise(cuts):
            found += acb.integral(integrand, low, high, use_heap=True, **options).real
    if not found.is_finite() or not found.rad() < (1 + abs(found.mid())) / 1000:
        raise UnsupportedError("An integral has no closed form, and quadrature cannot bound it closely.")
    return found


class _Integrand(Algebra[_Function]):
    """Turns formulas into functions of a complex ball, for Arb to integrate.

    If Arb passes `analytic`, the value must be non-finite wherever the formula may fail to be holomorphic.
    """

    def __init__(self, variable: sp.Symbol) -> None:
        super().__init__({variable: lambda at, _: at})

    def fold(self, tree: Tree) -> _Function:
        if tree.is_number:
            constant = acb(ball(tree))
            return lambda *_: constant
        if isinstance(tree, sp.Piecewise) or kink_of(tree):
            return self._by_sign(tree)
        return super().fold(tree)

    def add(self, terms: list[_Function]) -> _Function:
        return lambda *point: reduce(acb.__add__, (term(*point) for term in terms))

    def multiply(self, factors: list[_Function]) -> _Function:
        return lambda *point: reduce(acb.__mul__, (factor(*point) for factor in factors))

    def power(self, base: Tree, exponent: Tree) -> _Function:
        bottom, top = self(base), self(exponent)
        if exponent.is_Integer:
            return lambda *point: bottom(*point) ** int(exponent)
        if exponent.is_Rational and exponent.q == 2:
            return lambda at, analytic: bottom(at, analytic).sqrt(analytic=analytic) ** int(exponent.p)
        return lambda at, analytic: bottom(at, analytic).pow(top(at, analytic), analytic=analytic)

    def apply(self, function: Primitive, argument: _Function) -> _Function:
        if function.is_meromorphic:
            return lambda *point: function.on_ball(argument(*point))
        if function.apply in (sp.log, sp.floor):
            method = acb.log if function.apply is sp.log else acb.real_floor
            return lambda at, analytic: method(argument(at, analytic), analytic=analytic)
        if function.apply is sp.atan:
            return lambda *point: _atan(argument(*point))
        return self.unknown(function.apply.__name__)

    def unknown(self, name: str) -> _Function:
        raise UnsupportedError(f"No quadrature is known for {name}.")

    def _by_sign(self, formula: sp.Expr) -> _Function:
        kink = next(kinks(formula.args[0].cond if isinstance(formula, sp.Piecewise) else formula))
        test, given = self(kink.test), cache(lambda sign: self(kink.resolved(formula, sign)))

        def value(at: acb, analytic: bool) -> acb:
            found = test(at, analytic)
            if found.is_zero() or (found.is_finite() and abs(found.real) > 0):
                return given(0 if found.is_zero() else 1 if found.real > 0 else -1)(at, analytic)
            if analytic:
                return _UNKNOWN
            return reduce(acb.union, (given(sign)(at, False) for sign in (-1, 0, 1)))

        return value


def _atan(value: acb) -> acb:
    return value.atan() if abs(value.imag) < 1 or abs(value.real) > 0 else _UNKNOWN


def _tails(formula: sp.Expr, t: sp.Symbol, density: sp.Expr, is_normal: bool) -> tuple[int, arb]:
    """Return where to cut off the integral, and a ball that holds the tails, which decay exponentially."""
    for reach in _REACHES:
        rest = arb(0)
        right, left = Span(sp.Integer(reach), sp.oo), Span(-sp.oo, sp.Integer(-reach))
        for span in (right, left) if is_normal else (right,):
            growth = Growths(t, span)(formula)
            power = ball(growth.power)
            decay = (reach if is_normal else 1) - growth.rate - power / (1 + reach)
            height = growth.scale * arb(1 + reach) ** power * (growth.rate * reach).exp()
            rest += height * ball(density.subs(t, reach)) / decay if decay > 0 else arb.nan()
        if rest < _TOLERANCE:
            return reach, arb(0, rest.upper())
    raise UnsupportedError("An integral has no closed form, and no bound is known on its tails.")
