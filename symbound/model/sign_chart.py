"""The sign chart: where a formula in one variable is positive, and where negative. Roots are exact."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import sympy as sp

from symbound.errors import UnsupportedError
from symbound.model.case_splits import at_most, sign
from symbound.model.roots import NoClosedFormError, zeros_inside
from symbound.model.sets.interval import Interval
from symbound.numerics.expansion import coefficients, collect_terms, multiply_out, split_exponent
from symbound.numerics.facts import Facts
from symbound.numerics.functions import primitive_of
from symbound.numerics.polynomials import real_roots

_FACTORED_SIZE = 120  # in operations, since factoring can take very long


class Run(NamedTuple):
    """An open interval, and the sign that a formula has on all of it."""

    low: sp.Expr
    high: sp.Expr
    sign: int


def sign_chart(
    formula: sp.Expr, variable: sp.Symbol, low: sp.Expr, high: sp.Expr, facts: Facts, algebraic: bool = False
) -> list[Run]:
    """List the intervals of constant sign of a formula without kinks or jumps, from left to right.

    Every root and pole ends an interval. If the chart depends on the constants, this raises UndecidedSign, on
    which `each_case` splits. A root that cannot be written in radicals is refused, unless `algebraic`.
    """
    runs = [Run(low, high, 1)]
    for factor in sign_factors(formula, [variable], facts):
        parts = ((run, _runs(factor, variable, run.low, run.high, facts, algebraic)) for run in runs)
        runs = [Run(a, b, run.sign * sign) for run, inside in parts for a, b, sign in inside]
    return runs


def sign_factors(formula: sp.Expr, variables: Sequence[sp.Symbol], facts: Facts) -> list[sp.Expr]:
    """Return simpler formulas whose product has the sign of the formula, wherever that is defined."""
    if not formula.has(*variables) or (formula.is_Add and formula.is_polynomial(*variables)):
        return [formula]
    if formula.is_positive or isinstance(formula, sp.exp):
        return []
    if formula.is_Mul:
        return [factor for part in formula.args for factor in sign_factors(part, variables, facts)]
    if formula.is_Pow and formula.exp.is_Rational:
        return sign_factors(formula.base, variables, facts) * (1 if formula.exp.is_odd else 2)
    simpler = _unwrapped(formula, variables, facts)
    if simpler is None:
        simpler = _factored(formula, variables)
    return [formula] if simpler is None else sign_factors(simpler, variables, facts)


def _unwrapped(formula: sp.Expr, variables: Sequence[sp.Symbol], facts: Facts) -> sp.Expr | None:
    """Return a simpler formula of the same sign by undoing a monotone function, or None.

    For example, exp(u) - 2 becomes u - log(2).
    """
    terms = {unit: c for unit, c in collect_terms(formula, variables).items() if not facts.zero(c)}
    if all(split_exponent(unit)[1] == 1 for unit in terms):
        signs = {unit: sign(c, facts) for unit, c in terms.items()}
        if len(set(signs.values())) < 2:
            return sp.Integer(min(signs.values(), default=0))
        if len(terms) > 2:
            return None
        down, up = sorted(terms, key=signs.__getitem__)
        number, rest = (sp.factor_terms(terms[up]) / sp.factor_terms(-terms[down])).as_content_primitive()
        exponent, rest = split_exponent(rest)
        ratio = exponent + _log(sp.factor(number * rest) if rest.is_rational_function() else number * rest)
        return split_exponent(up)[0] - split_exponent(down)[0] + ratio
    fixed = terms.pop(sp.S.One, sp.S.Zero)
    if len(terms) != 1:
        return None
    ((unit, scale),) = terms.items()
    function = primitive_of(unit)
    if function and function.is_monotone and function.inverse:
        side, level = sign(scale, facts), -fixed / scale
        takes_its_ends = not (function.is_total or function.is_open)  # as acos is 0 at 1
        for end, limit in zip((1, -1), function.values[::-1]):
            if limit is not end * sp.oo and sign(end * (level - limit), facts) >= int(takes_its_ends):
                return sp.Integer(-end * side)
        root = function.inverse(level)
        return (
            side
            * function.direction
            * (unit.args[0] - (root.replace(sp.atanh, lambda t: sp.log((1 + t) / (1 - t)) / 2)))
        )
    if unit.is_Pow and unit.exp.is_Rational and unit.exp > 0 and not unit.exp.is_Integer:
        side, level = sign(scale, facts), -fixed / scale
        return side * (unit.base - level ** (1 / unit.exp) if sign(level, facts) >= 0 else sp.S.One)
    if (
        function
        and function.is_monotone
        and not function.has_steps
        and facts.zero(scale * unit.func(0) + fixed)
    ):
        return scale * unit.args[0] * function.direction
    return None


def _log(value: sp.Expr) -> sp.Expr:
    """Return log(value), as -log(1/value) for a number below 1, so that equal roots are written alike."""
    return -sp.log(1 / value) if value.is_number and value < 1 else sp.log(value)


def _factored(formula: sp.Expr, variables: Sequence[sp.Symbol]) -> sp.Expr | None:
    if not formula.is_Add or formula.count_ops() > _FACTORED_SIZE:
        return None
    # exp(1000·x) must not become a polynomial of degree 1000.
    names: dict[sp.Expr, sp.Expr] = {}
    for part in sp.ordered(formula.atoms(sp.exp)):
        mirror = names.get(1 / part)
        names[part] = sp.Dummy(positive=True) if mirror is None else 1 / mirror
    back = {name: part for part, name in names.items() if name.is_Symbol}
    factors = [each.xreplace(back) for each in sp.Mul.make_args(sp.factor(formula.xreplace(names)))]
    moving = [factor for factor in factors if factor.has(*variables)]
    return None if len(moving) == 1 and moving[0].is_Add else sp.Mul(*factors, evaluate=False)


def _runs(
    factor: sp.Expr, variable: sp.Symbol, low: sp.Expr, high: sp.Expr, facts: Facts, algebraic: bool
) -> Iterator[Run]:
    polynomial = coefficients(factor, variable)
    if polynomial is None:
        yield from _between_zeros(factor, Interval((variable,), low, high), facts, algebraic)
        return
    while polynomial and sign(polynomial[-1], facts) == 0:
        polynomial.pop()
    roots = _roots(polynomial, facts, algebraic)
    current = sign(polynomial[-1], facts) * (-1) ** len(roots) if polynomial else 0
    for root in roots:
        if not at_most(root, low, facts):
            if at_most(high, root, facts):
                break
            yield Run(low, root, current)
            low = root
        current = -current
    yield Run(low, high, current)


def _roots(polynomial: list[sp.Expr], facts: Facts, algebraic: bool) -> list[sp.Expr]:
    """Return the real roots in order, each repeated by its multiplicity."""
    if len(polynomial) < 3:
        return [multiply_out(-polynomial[0] / polynomial[1])] if len(polynomial) == 2 else []
    if len(polynomial) == 3:
        c, b, a = polynomial
        middle, square = multiply_out(-b / (2 * a)), multiply_out((b**2 - 4 * a * c) / (4 * a**2))
        if not at_most(sp.S.Zero, square, facts):
            return []
        return [middle - sp.sqrt(square), middle + sp.sqrt(square)]
    t = sp.Dummy()
    monic = sp.Add(*(multiply_out(each / polynomial[-1]) * t**power for power, each in enumerate(polynomial)))
    roots = real_roots(monic, t, repeated=True)
    if roots is None or (not algebraic and sp.Tuple(*roots).has(sp.CRootOf)):
        raise UnsupportedError("The roots of a polynomial have no short exact form.")
    return roots


def _between_zeros(factor: sp.Expr, span: Interval, facts: Facts, algebraic: bool) -> Iterator[Run]:
    """Yield the runs of a non-polynomial: find its zeros by inverting its functions, and test each gap."""
    cuts = [span.low, *zeros_inside([factor], span, facts), span.high]
    if not algebraic and sp.Tuple(*cuts).has(sp.CRootOf):
        raise NoClosedFormError
    for low, high in pairwise(cuts):
        value = factor.xreplace({span.symbols[0]: Interval(span.symbols, low, high).inside})
        if not value.is_real:
            raise NoClosedFormError
        yield Run(low, high, sign(value, facts))
