"""How the rules write their means and finish their proofs."""

from collections.abc import Sequence
from dataclasses import dataclass

import sympy as sp

from symbound.complexity.absolute import walk_mean
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.arranging import factored
from symbound.derivation.decimals import decimal_text
from symbound.derivation.steps import Equation, Lemma, Prose, Table
from symbound.model.setting import SIZE
from symbound.numerics.absolute_sums import walk_total

_READABLE_OPERATIONS = 40


@dataclass(frozen=True)
class TermMean:
    """A mean over the points and the signs. `form` is written in n, and `value` is for the size asked."""

    form: sp.Expr | None
    value: sp.Expr
    lemma: Lemma
    reason: Prose
    checked: Sequence[Prose] = ()
    asymptotic: sp.Expr | None = None
    equations: Sequence[Equation] = ()
    table: Table | None = None


def readable(value: sp.Expr) -> sp.Expr:
    """A constant with a long formula is shown as a decimal. The result keeps the formula."""
    is_long = value.is_number and sp.count_ops(value) > _READABLE_OPERATIONS and decimal_text(value)
    return nt.Decimal(value) if is_long else factored(value)


def walk_value(steps: sp.Expr) -> sp.Expr:
    """E|σ_1 + ... + σ_m|"""
    if steps.is_Integer:
        return sp.Rational(walk_total(int(steps)), 2 ** int(steps))
    return nt.plain(walk_mean(steps))


def by_central_limit(mean_square: sp.Expr) -> sp.Expr:
    """What E|Σ σ_i a_i| approaches, for independent a_i with this mean square."""
    return sp.sqrt(2 * SIZE * mean_square / sp.pi)


def sum_from_zero(term: sp.Expr, index: sp.Symbol, last: sp.Expr) -> sp.Expr:
    return st.Summation(term, nt.Chain(0, "≤", index, "≤", last))


def summed(term: sp.Expr, index: sp.Symbol, last: sp.Expr) -> sp.Expr:
    """The value of `sum_from_zero`. sympy's own evaluation of such sums is not to be trusted."""
    if last.is_Integer:
        return sp.Add(*(term.xreplace({index: sp.Integer(k)}) for k in range(last + 1)))
    return sp.Sum(term, (index, 0, last))
