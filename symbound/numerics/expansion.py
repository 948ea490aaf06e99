"""Expand a formula into a sum of terms in some variables. Unlike sympy's expand, this leaves denominators
alone.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import reduce

import sympy as sp

from symbound import limits
from symbound.errors import TooLargeError
from symbound.numerics.balls import constant_sign

_SHORT = 60  # operations; a larger quotient is not cancelled
Terms = dict[sp.Expr, sp.Expr]
"""The coefficient of each product of factors that contain a variable. The key 1 has the constant term."""


def collect_terms(formula: sp.Expr, variables: Sequence[sp.Symbol]) -> Terms:
    """Expand the formula, and collect its terms by their factors in these variables."""
    if not formula.has(*variables):
        return summed([(sp.S.One, formula)])
    if formula.is_Add:
        return summed(term for part in formula.args for term in collect_terms(part, variables).items())
    if formula.is_Mul:
        return reduce(_times, (collect_terms(part, variables) for part in formula.args))
    if formula.is_Pow and formula.exp.is_Integer and formula.exp > 1 and not formula.base.is_Symbol:
        if formula.exp > limits.DEGREE:
            raise TooLargeError(f"A power is multiplied out only up to the exponent {limits.DEGREE}.")
        return reduce(_times, [collect_terms(formula.base, variables)] * int(formula.exp))
    if formula.is_Pow and formula.exp.has(*variables) and formula.base.is_positive:
        return _exponential(formula.exp * sp.log(formula.base), variables)
    if isinstance(formula, sp.exp):
        return _exponential(formula.exp, variables)
    return {formula: sp.S.One}


def _exponential(exponent: sp.Expr, variables: Sequence[sp.Symbol]) -> Terms:
    terms = collect_terms(exponent, variables)
    fixed = terms.pop(sp.S.One, sp.S.Zero)
    return {sp.exp(sp.expand_mul(sum_terms(terms))): sp.exp(sp.expand(fixed))}


def sum_terms(terms: Terms) -> sp.Expr:
    """Add the terms up into one formula."""
    return sp.Add(*(unit * coefficient for unit, coefficient in terms.items()))


def summed(terms: Iterable[tuple[sp.Expr, sp.Expr]]) -> Terms:
    """Add up the values of the pairs that share a key, and drop the sums that are 0."""
    parts = defaultdict(list)
    for unit, coefficient in terms:
        parts[unit].append(coefficient)
    return {unit: whole for unit, each in parts.items() if (whole := sp.Add(*each)) != 0}


def _times(left: Terms, right: Terms) -> Terms:
    if len(left) * len(right) > limits.EXPANDED_TERMS:
        raise TooLargeError(f"The formula has over {limits.EXPANDED_TERMS:,} terms when multiplied out.")
    products = ((split_exponent(u * v), a * b) for u, a in left.items() for v, b in right.items())
    return summed((rest * sp.exp(exponent), coefficient) for (exponent, rest), coefficient in products)


def split_exponent(unit: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """Split a product exp(q)·r into q and r."""
    factors = sp.Mul.make_args(unit)
    return (
        sp.Add(*(factor.exp for factor in factors if isinstance(factor, sp.exp))),
        sp.Mul(*(factor for factor in factors if not isinstance(factor, sp.exp))),
    )


def coefficients(formula: sp.Expr, variable: sp.Symbol) -> list[sp.Expr] | None:
    """The coefficients of a polynomial, constant term first, or None for any other formula."""
    if not formula.is_polynomial(variable):
        return None
    by_order = {int(sp.degree(unit, variable)): c for unit, c in collect_terms(formula, [variable]).items()}
    return [by_order.get(order, sp.S.Zero) for order in range(max(by_order, default=0) + 1)]


def affine_coefficients(formula: sp.Expr, variable: sp.Symbol) -> tuple[sp.Expr, sp.Expr] | None:
    """The intercept and the slope, or None unless the formula has degree exactly 1 in the variable."""
    found = coefficients(formula, variable)
    return (found[0], found[1]) if found and len(found) == 2 else None


def multiply_out(value: sp.Expr) -> sp.Expr:
    """Multiply out, without expanding logarithms."""
    return sp.expand(value, log=False)


def tidy(value: sp.Expr) -> sp.Expr:
    """Multiply out, with one exponential in each term, and normal tails as erfc of a positive number."""
    if isinstance(value, sp.Piecewise):
        return sp.Piecewise(*((tidy(case.expr), case.cond) for case in value.args))
    value = value.replace(lambda part: isinstance(part, sp.erf | sp.erfc), _as_tail)
    held = {part: sp.Dummy() for part in value.atoms(sp.Function, sp.Max, sp.Min, sp.Pow) if _is_whole(part)}
    back = {stand_in: part for part, stand_in in held.items()}
    opened = sp.expand(value.xreplace(held), power_exp=False, power_base=False, log=False)
    terms = map(split_exponent, sp.Add.make_args(opened))
    merged = sp.Add(*(rest * sp.exp(_reduced(exponent.xreplace(back))) for exponent, rest in terms))
    neat = merged.xreplace(back)
    if _has_quotient(neat) and not neat.has(sp.exp, sp.erfc, sp.Piecewise) and neat.count_ops() < _SHORT:
        return shortest_of(neat, sp.factor)
    return neat


def _has_quotient(value: sp.Expr) -> bool:
    return any(
        part.base.is_Add and part.exp.is_negative and part.free_symbols for part in value.atoms(sp.Pow)
    )


def _reduced(exponent: sp.Expr) -> sp.Expr:
    is_cancelled = _has_quotient(exponent) and exponent.count_ops() < _SHORT
    return sp.cancel(exponent) if is_cancelled else sp.expand(exponent)


def shortest_of(value: sp.Expr, *rewritings: Callable[[sp.Expr], sp.Expr]) -> sp.Expr:
    """The value or one of its rewritings, whichever has the fewest operations. A tie goes to the first."""
    return min([value, *(rewrite(value) for rewrite in rewritings)], key=sp.count_ops)


def shortest(value: sp.Expr) -> sp.Expr:
    """Tidy the value, unless it is shorter as it stands, as (a - c)² + 1 is."""
    neat = tidy(value)
    return (
        value
        if not value.is_number and not value.has(sp.erf) and value.count_ops() < neat.count_ops()
        else neat
    )


def _is_whole(part: sp.Expr) -> bool:
    if part.is_Pow:
        return bool(part.base.is_Add and not (part.exp.is_Integer and 0 < part.exp <= limits.DEGREE))
    return not isinstance(part, sp.exp)


def _as_tail(call: sp.Expr) -> sp.Expr:
    argument = multiply_out(call.args[0])
    is_negative = constant_sign(argument) == -1 if argument.is_number else argument.could_extract_minus_sign()
    size = sp.factor_terms(-argument if is_negative else argument)
    tail = 2 - sp.erfc(size, evaluate=size == 0) if is_negative else sp.erfc(size, evaluate=size == 0)
    return tail if isinstance(call, sp.erfc) else 1 - tail
