"""Lipschitz constants, from the span of a derivative."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

import sympy as sp

from symbound.model.spans import Span
from symbound.numerics.derivatives import derivative, jumps
from symbound.numerics.facts import Facts
from symbound.numerics.functions import calls_in
from symbound.numerics.nesting import depth
from symbound.numerics.tightest import smallest


class Domain(Protocol):
    """What is known of the constants and the points."""

    @property
    def facts(self) -> Facts: ...

    def span_with(self, formula: sp.Expr, known: Mapping[sp.Expr, Span]) -> Span: ...


@dataclass(frozen=True)
class Slope:
    """A Lipschitz constant, and the interval on which it holds."""

    constant: sp.Expr
    on: Span


_FACTORED_DEPTH = 3  # exponentials in one another, past which factoring takes minutes


def lipschitz_constant(outer: sp.Expr, t: sp.Symbol, span: Span, domain: Domain) -> Slope:
    """Return a Lipschitz constant of `outer` in t, for t in the span.

    Textbooks use the constant for the whole line, so that is preferred, unless it is infinite or the constant
    for the span is a smaller number.
    """
    local, everywhere = (Slope(slope_bound(outer, t, {t: on}, domain), on) for on in (span, Span()))
    gains = local.constant.is_number and domain.facts.positive(everywhere.constant - local.constant)
    return local if everywhere.constant is sp.oo or gains else everywhere


def slope_bound(
    formula: sp.Expr, variable: sp.Symbol, box: Mapping[sp.Expr, Span], domain: Domain
) -> sp.Expr:
    """Bound the absolute slope in one variable over the box. The bound is ∞ if the formula may jump."""
    if not is_continuous(formula, box, domain):
        return sp.oo
    slope, facts = derivative(formula, variable), domain.facts
    sizes = [domain.span_with(slope, box).size(facts)]
    # exp(u)/(1 + exp(u))^2 is a polynomial in tanh(u/2), whose span has no cancellation in it.
    waves = [wave for wave in sp.ordered(slope.atoms(sp.exp)) if wave.has(*box)]
    is_shallow = bool(waves) and depth(slope, sp.exp) <= _FACTORED_DEPTH
    if is_shallow and any(power.exp.is_negative and power.has(waves[0]) for power in slope.atoms(sp.Pow)):
        u, tanh = waves[0].exp, sp.Dummy(real=True)
        ratios = {wave: sp.cancel(wave.exp / u) for wave in waves}
        rewritten = slope.xreplace(
            {w: ((1 + tanh) / (1 - tanh)) ** k for w, k in ratios.items() if k.is_Integer}
        )
        known = {**box, tanh: domain.span_with(sp.tanh(u / 2), box)}
        sizes.insert(0, domain.span_with(sp.factor(rewritten), known).size(facts))
    return smallest(sizes, facts)


def is_continuous(formula: sp.Expr, box: Mapping[sp.Expr, Span], domain: Domain) -> bool:
    """Whether the formula is surely continuous on the whole box.

    The box may be larger than the set on which the formula is known to be defined.
    """
    if jumps(formula, tuple(box)):
        return False
    divisors = [power.base for power in formula.atoms(sp.Pow) if not power.exp.is_positive]
    for function, argument in calls_in(formula):
        divisors += [function.divisor(argument)] if function.divisor else []
        divisors += [argument - end for end in function.domain if function.is_open and abs(end) is not sp.oo]
    return all(
        domain.facts.positive(domain.span_with(divisor, box).absolute(domain.facts).low)
        for divisor in divisors
        if divisor.has(*box)
    )
