"""Take the logarithm of a growth bound without computing the bound, which may have 10^12 digits."""

from typing import NamedTuple

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.errors import TooLargeError
from symbound.model.setting import SIZE
from symbound.numerics.balls import ball
from symbound.numerics.binomials import BinomialSum
from symbound.numerics.facts import Facts
from symbound.numerics.leading_term import leading
from symbound.numerics.rounding import short_decimal
from symbound.numerics.tightest import smallest

_LONGEST_LOG = 200  # a sum with a larger logarithm is not worked out exactly
_LARGEST_EXPONENT = 1000  # the largest for which a power is written out, as 2^d is in (2n)^d + 1
_NESTED_DEGREE = 150  # up to this degree, sympy finds the roots of a bracketed sum in about a second


def log_of(count: sp.Expr) -> sp.Expr:
    # Unless it is asked this first, sympy may look for the roots of n^1000 + 1 to learn its sign.
    _ = count.is_extended_positive
    return sp.log(count)


def log_at(formula: sp.Expr, size: sp.Expr) -> tuple[sp.Expr, bool]:
    """Return the logarithm of a formula at n = size, and whether it is exact rather than rounded up."""
    if not formula.has(SIZE):
        return sp.log(formula), True
    if formula.is_Pow or isinstance(formula, sp.exp):
        base, exponent = formula.as_base_exp()
        if base.is_positive:
            inner, is_exact = log_at(base, size)
            if is_exact or exponent.is_positive:
                return exponent.xreplace({SIZE: size}) * inner, is_exact
    is_product = formula.is_Mul and all(part.is_positive for part in formula.args) and formula.has(sp.Pow)
    if is_product or isinstance(formula, sp.Min):
        logs, flags = zip(*(log_at(part, size) for part in formula.args))
        if is_product:
            return sp.Add(*logs), all(flags)
        is_settled = all(part.is_number for part in logs)
        return (smallest(logs, Facts()) if is_settled else sp.Min(*logs, evaluate=False)), all(flags)
    if size.is_number and formula.free_symbols == {SIZE} and not isinstance(formula, BinomialSum):
        with sp.evaluate(False):
            unevaluated = sp.log(formula.xreplace({SIZE: size}))
        if ball(unevaluated, 128) > _LONGEST_LOG:
            return short_decimal(unevaluated, 1, 20), False
    elif size.is_number and size > _LARGEST_EXPONENT and any(p.exp.has(SIZE) for p in formula.atoms(sp.Pow)):
        raise TooLargeError("At this n the growth bound is too large to write. Give its symbols values.")
    return log_of(formula.xreplace({SIZE: size})), True


def relaxed_log(formula: sp.Expr, points: sp.Expr) -> sp.Expr | None:
    """Write an upper bound on the logarithm of a polynomial too large for sympy; None for other formulas.

    sympy looks for the roots of a polynomial whenever it wants its sign. But c n^d plus lower terms, whose
    positive coefficients add up to b, is at most c n^d (1 + b/(c n)), and log(1 + t) is at most t.
    """
    if not formula.is_Add:
        return _relaxed_nested(formula, points)
    terms = dict(term.as_coeff_exponent(SIZE)[::-1] for term in formula.args)
    is_polynomial = len(terms) == len(formula.args) and all(
        power.is_Integer and coefficient.is_Rational for power, coefficient in terms.items()
    )
    if not is_polynomial:
        return _relaxed_nested(formula, points)
    degree, is_one_power = max(terms), len(terms.keys() - {0}) == 1
    top = terms.pop(degree)
    if top < 0 or degree <= (_LARGEST_EXPONENT if is_one_power else limits.DEGREE):
        return None
    rest = sp.Add(*(coefficient for coefficient in terms.values() if coefficient > 0)) / top
    return _written(_Majorant(top, degree, rest), points)


class _Majorant(NamedTuple):
    """The bound top·n^degree·exp(rest/n) on the absolute value of a polynomial, for all n >= 1."""

    top: sp.Expr
    degree: sp.Expr
    rest: sp.Expr


def _relaxed_nested(formula: sp.Expr, points: sp.Expr) -> sp.Expr | None:
    """Apply `relaxed_log`'s bound to an unexpanded polynomial that has a long sum of high degree."""
    whole, order = _majorant(formula), leading(formula, SIZE)
    sums = [found for part in formula.atoms(sp.Add) if len(part.args) > 2 and (found := _majorant(part))]
    degree = max((part.degree for part in sums), default=0)
    if whole is None and degree > limits.GROWTH_DEGREE:
        raise TooLargeError(
            f"A growth bound that is not a polynomial may hold sums of degree up to {limits.GROWTH_DEGREE}. "
            "Bound the sum by one power, such as 2*n^1000."
        )
    if whole is None or degree <= _NESTED_DEGREE or (order and order.coefficient.is_nonpositive):
        return None
    return _written(whole, points)


def _majorant(formula: sp.Expr) -> _Majorant | None:
    if formula == SIZE:
        return _Majorant(sp.S.One, sp.S.One, sp.S.Zero)
    if formula.is_Rational:
        return _Majorant(abs(formula), sp.S.Zero, sp.S.Zero)
    if formula.is_Pow and formula.exp.is_Integer and formula.exp > 0:
        base, power = _majorant(formula.base), formula.exp
        return base and _Majorant(base.top**power, base.degree * power, base.rest * power)
    parts = [found for part in formula.args if (found := _majorant(part))]
    if not (formula.is_Mul or formula.is_Add) or len(parts) < len(formula.args):
        return None
    tops, degrees, rests = zip(*parts)
    if formula.is_Mul:
        return _Majorant(sp.Mul(*tops), sp.Add(*degrees), sp.Add(*rests))
    top = sp.Add(*(part.top for part in parts if part.degree == max(degrees)))
    return _Majorant(top, max(degrees), max(rests) + sp.Add(*tops) / top - 1)


def _written(majorant: _Majorant, points: sp.Expr) -> sp.Expr:
    """Write the logarithm of a majorant."""
    top, degree, rest = majorant
    return nt.terms(
        st.Log(top) if top != 1 else sp.S.Zero,
        nt.Product(degree, st.Log(points)),
        nt.Over(rest.p, nt.product(rest.q, points)) if rest != 0 else sp.S.Zero,
    )
