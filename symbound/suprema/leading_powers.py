"""Take the powers of vanishing quantities out of a formula, so that intervals see its limit.

With c = u/t and s = v/t, the quotient (x - c)/s is ∞/∞ at t = 0. Written as (t·x - u)/v, it has a value.
"""

from collections.abc import Collection
from typing import TypeAlias

import sympy as sp

from symbound.language.to_sympy import compare
from symbound.numerics.nesting import build_quickly
from symbound.numerics.open_ends import Entropy

_Powers: TypeAlias = dict[sp.Symbol, sp.Expr]
_Split: TypeAlias = tuple[sp.Expr, _Powers]  # a core, and the powers that multiply it


def with_powers_cancelled(formula: sp.Basic, small: Collection[sp.Symbol]) -> sp.Basic:
    """Rewrite a formula or a condition. The symbols in `small` are positive, and may come near 0."""
    if formula.free_symbols.isdisjoint(small):
        return formula
    if formula.is_Relational:
        excess, _ = _split(formula.lhs - formula.rhs, small)
        return compare(excess, formula.rel_op.replace("==", "="), sp.S.Zero)
    if isinstance(formula, sp.Expr):
        return _joined(*_split(formula, small))
    return formula.func(*(with_powers_cancelled(part, small) for part in formula.args))


def _joined(core: sp.Expr, powers: _Powers) -> sp.Expr:
    return sp.Mul(core, *(t**power for t, power in powers.items()))


def _split(formula: sp.Expr, small: Collection[sp.Symbol]) -> _Split:
    if formula.free_symbols.isdisjoint(small):
        return formula, {}
    if formula.is_Symbol:
        return sp.S.One, {formula: sp.S.One}
    if formula.is_Pow and formula.exp.is_Rational:
        core, powers = _split(formula.base, small)
        return core**formula.exp, {t: power * formula.exp for t, power in powers.items()}
    if formula.is_Mul:
        return _split_product(formula, small)
    if isinstance(formula, sp.Add | sp.Max | sp.Min | sp.Abs):  # a positive factor comes out of these
        parts = [_split(part, small) for part in formula.args]
        least = {t: min(powers.get(t, sp.S.Zero) for core, powers in parts if core != 0) for t in small}
        poles = [t for t in small if least[t] < 0]
        if not any(all(own.get(t) == least[t] for t in poles) for _, own in parts):
            least = dict.fromkeys(small, sp.S.Zero)  # (s + t)/(s·t) would be 0/0 where 1/s + 1/t is plainly ∞
        cores = (_joined(core, {t: own.get(t, 0) - least[t] for t in small}) for core, own in parts)
        return build_quickly(formula.func, *cores), least
    return build_quickly(formula.func, *(with_powers_cancelled(part, small) for part in formula.args)), {}


def _split_product(formula: sp.Mul, small: Collection[sp.Symbol]) -> _Split:
    """Split a product. A pole moves into an exponential that may outweigh it, as in exp(-1/t)/t."""
    exponent = sp.Add(*(factor.exp for factor in formula.args if isinstance(factor, sp.exp)))
    parts = [_split(factor, small) for factor in formula.args if not isinstance(factor, sp.exp)]
    powers = {t: sp.Add(*(own.get(t, 0) for _, own in parts)) for t in small}
    rate, orders = _split(exponent, small)
    for t in small:
        if powers[t] < 0 and (order := orders.get(t, 0)) < 0:
            others = {other: -power for other, power in orders.items() if other != t}
            rate += _joined(powers.pop(t) / order * Entropy(t**-order), others)
    return sp.Mul(sp.exp(_joined(rate, orders)), *(core for core, _ in parts)), powers
