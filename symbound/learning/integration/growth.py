"""How fast a formula can grow, which bounds the tails of its mean."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce

import sympy as sp
from flint import arb

from symbound.learning.integration.kinks import IsNotZero, IsZero
from symbound.model.distributions.joint import Joint, Network
from symbound.model.distributions.laws import Exponential, Mixture
from symbound.model.spans import Span, span_of
from symbound.numerics.balls import ball
from symbound.numerics.facts import Facts

_BOUNDED = (sp.sin, sp.cos, sp.tanh, sp.atan, sp.erf, sp.erfc, sp.sign, IsZero, IsNotZero)  # by 2
_SLOW = (sp.Add, sp.Mul, sp.Abs, sp.Max, sp.Min, sp.floor)


def is_tame(formula: sp.Expr, joint: Joint, spans: Mapping[sp.Expr, Span]) -> bool:
    """True only if it has all moments: it is bounded, or grows like a polynomial in such variables.

    `spans` holds all that varies.
    """
    if not formula.has(*spans) or formula.func in _BOUNDED:
        return True
    if isinstance(joint, Network) and formula in joint.laws:
        law = joint.laws[formula]
        parts = law.parts if isinstance(law, Mixture) else [law]
        if any(isinstance(part, Mixture) for part in parts):
            return spans[formula].is_bounded
        inside = [1 / p if isinstance(part, Exponential) else p for part in parts for p in part.parameters]
    elif isinstance(formula, sp.Piecewise):
        inside = [case.expr for case in formula.args]
    elif formula.is_Pow and formula.exp.is_Rational and formula.exp > 0:
        inside = [formula.base]
    else:
        inside = list(formula.args) if formula.func in _SLOW else []
    if inside and all(is_tame(part, joint, spans) for part in inside):
        return True
    return span_of(formula, spans, joint.facts).is_bounded


@dataclass(frozen=True)
class Growth:
    """The bound scale·(1 + |t|)^power·exp(rate·|t|)."""

    scale: arb
    power: sp.Expr = sp.S.Zero
    rate: arb = field(default_factory=arb)


def growth_of(formula: sp.Expr, t: sp.Symbol, span: Span) -> Growth:
    """For t in the span, at Arb's working precision. The scale is not finite where no bound is known."""
    if formula.is_number:
        return Growth(abs(ball(formula)))
    if formula == t:
        return Growth(arb(1), sp.S.One)
    if formula.func in _BOUNDED:
        return Growth(arb(2))
    if formula.is_Pow and not formula.exp.is_number:
        return growth_of(sp.exp(formula.exp * sp.log(formula.base), evaluate=False), t, span)
    if formula.is_Pow and not formula.exp > 0:
        least = span_of(formula.base, {t: span}, Facts()).absolute(Facts()).low
        return Growth(ball(least) ** ball(formula.exp))
    if isinstance(formula, sp.exp) and (top := span_of(formula.exp, {t: span}, Facts()).high) is not sp.oo:
        return Growth(ball(top).exp())
    inside = [case.expr for case in formula.args] if isinstance(formula, sp.Piecewise) else formula.args
    parts = [growth_of(part, t, span) for part in inside]
    scales, powers, rates = zip(*((part.scale, part.power, part.rate) for part in parts))
    if formula.is_Mul:
        return Growth(reduce(arb.__mul__, scales), sum(powers), sum(rates, arb(0)))
    if isinstance(formula, sp.Add | sp.Piecewise | sp.Max | sp.Min | sp.Abs | sp.floor):
        return Growth(sum(scales, arb(1)), max(powers), reduce(arb.max, rates))
    if formula.is_Pow:
        exponent = ball(formula.exp)
        return Growth((scales[0] + 1) ** exponent, powers[0] * formula.exp, rates[0] * exponent)
    if isinstance(formula, sp.exp | sp.sinh | sp.cosh) and powers[0] <= 1 and rates[0].is_zero():
        return Growth(scales[0].exp(), sp.S.Zero, scales[0])
    if isinstance(formula, sp.log):
        least = ball(span_of(formula.args[0], {t: span}, Facts()).low)
        scale = abs(least.log()) + abs(scales[0].log()) + ball(powers[0]) + rates[0]
        return Growth(scale, sp.S.One)
    return Growth(arb.nan())
