"""Recognise formulas that measure how large the parameters are, such as norms and quadratic forms."""

from dataclasses import dataclass

import sympy as sp

from symbound.model.recognition.constraints import Knowledge, Symbols, affine
from symbound.numerics.facts import Facts
from symbound.numerics.semidefinite import semidefinite_rank


@dataclass(frozen=True)
class Power:
    """The term weight·|slope·symbol + shift|^exponent."""

    symbol: sp.Symbol
    weight: sp.Expr
    slope: sp.Expr
    shift: sp.Expr
    exponent: sp.Expr


def require_radius(bound: sp.Expr, strict: bool, knowledge: Knowledge) -> None:
    knowledge.require_order(
        sp.S.Zero, bound, strict, "no point is that close to the centre. Check the sign of the radius."
    )


def isolated(
    excess: sp.Expr, symbols: Symbols, strict: bool, knowledge: Knowledge
) -> tuple[sp.Expr, sp.Expr]:
    """Rewrite excess <= 0 as body <= bound, with positive factors and outer roots moved to the bound."""
    constant, body = excess.as_independent(*symbols, as_Add=True)
    scale, core = body.as_independent(*symbols, as_Add=False)
    if not knowledge.facts.positive(scale):
        return body, -constant
    bound = -constant / scale
    increases = core.is_Pow and not core.exp.has(*symbols) and knowledge.facts.positive(core.exp)
    if increases and core.base.is_Add and is_never_negative(core.base, symbols, knowledge.facts):
        require_radius(bound, strict, knowledge)
        return isolated(core.base - bound ** (1 / core.exp), symbols, strict, knowledge)
    return core, bound


def is_never_negative(body: sp.Expr, symbols: Symbols, facts: Facts) -> bool:
    # Term by term first: sympy takes time quadratic in the length of a sum.
    if all(term.is_nonnegative for term in sp.Add.make_args(body)) or body.is_nonnegative:
        return True
    if not body.is_polynomial(*symbols) or (polynomial := sp.Poly(body, *symbols)).total_degree() != 2:
        return False
    return bool(
        polynomial.is_homogeneous and semidefinite_rank((sp.hessian(body, symbols) / 2).tolist(), facts)
    )


def as_powers(body: sp.Expr, symbols: Symbols, facts: Facts) -> list[Power] | None:
    """Split the pth power of a shifted and stretched lp norm into a term per symbol, or return None."""
    terms, names = sp.Add.make_args(body), frozenset(symbols)
    by_symbol = {power.symbol: power for term in terms if (power := _as_power(term, names))}
    if not len(by_symbol) == len(terms) == len(symbols):
        return None
    powers = [by_symbol[symbol] for symbol in symbols]
    p = powers[0].exponent
    is_norm = facts.positive(p) and all(
        each.exponent == p and facts.positive(each.weight) and facts.nonzero(each.slope) for each in powers
    )
    return powers if is_norm else None


def _as_power(term: sp.Expr, symbols: frozenset[sp.Symbol]) -> Power | None:
    moving = term.free_symbols & symbols
    weight, rest = term.as_independent(*moving, as_Add=False)
    bases, power = set(), sp.S.Zero
    for factor in sp.Mul.make_args(rest):  # sympy writes |w|^3 as w^2·|w|
        base, exponent = factor.as_base_exp()
        if isinstance(base, sp.Abs):
            base = base.args[0]
        elif not exponent.is_even:
            return None
        bases.add(-base if base.could_extract_minus_sign() else base)
        power += exponent
    form = affine(bases.pop(), symbols) if len(bases) == len(moving) == 1 and not power.has(*moving) else None
    if form is None or not form[0]:
        return None
    ((symbol, slope),) = form[0].items()
    return Power(symbol, weight, slope, form[1], power)


def root_of(bound: sp.Expr, p: sp.Expr, facts: Facts) -> sp.Expr:
    base, exponent = bound.as_base_exp()
    return base ** (exponent / p) if facts.nonnegative(base) else bound ** (1 / p)
