"""Bound how fast a formula can grow, in order to bound the tails of its mean."""

from collections.abc import Mapping
from functools import partial, reduce
from typing import NamedTuple

import sympy as sp
from flint import arb

from symbound.model.distributions.joint import BayesianNetwork, Joint
from symbound.model.distributions.laws import Exponential, Mixture
from symbound.model.spans import Span, span_of
from symbound.numerics.balls import ball
from symbound.numerics.facts import Facts
from symbound.numerics.fold import Algebra, Arm, Tree
from symbound.numerics.functions import Primitive, primitive_of


def _keeps_size(function: Primitive | None) -> bool:
    """Whether |f(t)| <= |t| + 1, as for rounding and for the absolute value."""
    return function is not None and (function.has_steps or function.inverse is sp.Id)


def has_all_moments(formula: sp.Expr, joint: Joint, spans: Mapping[sp.Expr, Span]) -> bool:
    """Whether all moments of the formula are proved finite. `spans` must hold everything that varies.

    They are finite if the formula is bounded, or grows like a polynomial in variables that have all moments.
    """
    if not formula.has(*spans) or ((function := primitive_of(formula)) and function.is_bounded):
        return True
    if isinstance(joint, BayesianNetwork) and formula in joint.laws:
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
        is_slow = isinstance(formula, sp.Add | sp.Mul | sp.Max | sp.Min) or _keeps_size(primitive_of(formula))
        inside = list(formula.args) if is_slow else []
    if inside and all(has_all_moments(part, joint, spans) for part in inside):
        return True
    return span_of(formula, spans, joint.facts).is_bounded


class Growth(NamedTuple):
    """The bound scale·(1 + |t|)^power·exp(rate·|t|)."""

    scale: arb
    power: sp.Expr = sp.S.Zero
    rate: arb = arb(0)


class Growths(Algebra[Growth]):
    """Bounds the growth of formulas for t in the span, at Arb's working precision.

    The scale is not finite where no bound is known.
    """

    def __init__(self, t: sp.Symbol, span: Span) -> None:
        super().__init__({t: Growth(arb(1), sp.S.One)})
        self._span = partial(span_of, known={t: span}, facts=Facts())

    def fold(self, tree: Tree) -> Growth:
        if tree.is_number:
            return Growth(abs(ball(tree)))
        if (function := primitive_of(tree)) and function.is_bounded:
            return Growth(ball(sp.Max(*map(abs, function.values))))
        if isinstance(tree, sp.exp) and (top := self._span(tree.exp).high) is not sp.oo:
            return Growth(ball(top).exp())
        if isinstance(tree, sp.log):
            inner, least = self(tree.args[0]), ball(self._span(tree.args[0]).low)
            return Growth(
                abs(least.log()) + abs(inner.scale.log()) + ball(inner.power) + inner.rate, sp.S.One
            )
        return super().fold(tree)

    def unknown(self, name: str) -> Growth:
        return Growth(arb.nan())

    def add(self, terms: list[Growth]) -> Growth:
        scales, powers, rates = zip(*terms)
        return Growth(sum(scales, arb(1)), max(powers), reduce(arb.max, rates))

    def multiply(self, factors: list[Growth]) -> Growth:
        scales, powers, rates = zip(*factors)
        return Growth(reduce(arb.__mul__, scales), sum(powers), sum(rates, arb(0)))

    def power(self, base: Tree, exponent: Tree) -> Growth:
        if not exponent.is_number:
            return self(sp.exp(exponent * sp.log(base), evaluate=False))
        if not exponent > 0:
            return Growth(ball(self._span(base).absolute(Facts()).low) ** ball(exponent))
        inner = self(base)
        return Growth(
            (inner.scale + 1) ** ball(exponent), inner.power * exponent, inner.rate * ball(exponent)
        )

    def extreme(self, values: list[Growth], side: int) -> Growth:
        return self.add(values)

    def apply(self, function: Primitive, argument: Growth) -> Growth:
        if _keeps_size(function):
            return self.add([argument])
        if function.is_exponential and argument.power <= 1 and argument.rate.is_zero():
            return Growth(argument.scale.exp(), sp.S.Zero, argument.scale)
        return Growth(arb.nan())

    def cases(self, arms: list[Arm]) -> Growth:
        return self.add([self(value) for _, value in arms])
