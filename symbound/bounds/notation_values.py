"""Evaluate formulas in display notation safely: sympy would fill the memory with (2n)^1000000."""

import math
from collections.abc import Iterator, Mapping

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.errors import UnsupportedError
from symbound.numerics.balls import ball, constant_sign
from symbound.numerics.binomials import BinomialSum
from symbound.numerics.functions import FUNCTIONS

_HEADS = {
    nt.Terms: sp.Add, nt.Product: sp.Mul, nt.Power: sp.Pow, nt.Bars: sp.Abs, nt.Floor: sp.floor,
    nt.Largest: sp.Max, nt.Smallest: sp.Min, nt.Binomial: sp.binomial, st.Log: sp.log, st.Exp: sp.exp,
    nt.Ceiling: sp.ceiling, nt.Binomials: BinomialSum,
}  # fmt: skip
_EXACT_ON_RATIONALS = (sp.Add, sp.Mul, sp.Abs, sp.floor, sp.ceiling, sp.Max, sp.Min, BinomialSum)
_PRECISIONS = (192, 1024, 8192)


def put_values(form: sp.Basic, values: Mapping[sp.Symbol, sp.Expr]) -> sp.Basic:
    """Replace symbols, and evaluate nothing."""
    if form in values or not form.has(*values):
        return values.get(form, form)
    parts = [put_values(part, values) for part in form.args]
    if isinstance(form, nt.Notation | sp.Piecewise | sp.Sum | sp.Indexed) or not isinstance(form, sp.Expr):
        return form.func(*parts)
    return form.func(*parts, evaluate=False)


def unevaluated(form: sp.Expr) -> sp.Expr:
    """Convert notation to a sympy tree that is unevaluated, but for short rational arithmetic.

    The tree is for interval evaluation with Arb, and not for algebra.
    """
    if isinstance(form, nt.Shown | nt.Decimal | nt.Row):
        return unevaluated(form.args[-1])
    if isinstance(form, nt.Over):
        return _node(
            sp.Mul, unevaluated(form.args[0]), _node(sp.Pow, unevaluated(form.args[1]), sp.S.NegativeOne)
        )
    if isinstance(form, nt.Root):
        return _node(sp.Pow, unevaluated(form.args[0]), sp.S.Half)
    if isinstance(form, nt.Call) and isinstance(form.args[0], nt.Mark):
        function = FUNCTIONS.get(form.args[0].args[0].name)
        if function and isinstance(function.apply, sp.FunctionClass):
            return _node(function.apply, unevaluated(form.args[1]))
    if isinstance(form, nt.Cases):
        return sp.Piecewise(
            (unevaluated(form.args[0]), nt.plain(form.args[1])), (unevaluated(form.args[2]), True)
        )
    if isinstance(form, nt.Notation) and form.func not in _HEADS:
        raise UnsupportedError(f"An inequality with {form} in it cannot be solved. Give that a formula.")
    if not form.args or not all(isinstance(part, sp.Expr) for part in form.args):
        return form
    return _node(_HEADS.get(form.func, form.func), *map(unevaluated, form.args))


def is_arithmetic(form: sp.Expr) -> bool:
    """Whether a formula in notation is all arithmetic, with no part that only names a quantity."""
    try:
        unevaluated(form)
    except UnsupportedError:
        return False
    return True


def _node(head: type, *parts: sp.Expr) -> sp.Expr:
    if all(part.is_Rational for part in parts):
        if head in _EXACT_ON_RATIONALS:
            return head(*parts)
        is_defined = head is sp.Pow and parts[1].is_Integer and parts[0] != 0
        if is_defined and _digits(*parts) <= limits.SHOWN_DIGITS:
            return head(*parts)
    return head(*parts, evaluate=False)


def _digits(base: sp.Expr, exponent: sp.Expr) -> float:
    """About how many digits sympy would write out for a power."""
    size = max((max(abs(number.p), number.q) for number in base.atoms(sp.Rational)), default=1)
    degree = min(abs(exponent), 10**100) if exponent.is_Rational else 0
    return float(degree) * math.log10(max(size, 2))


def value_of(form: sp.Expr) -> sp.Expr:
    """Return the sympy value of a formula in notation.

    Logarithms of huge powers are expanded. Any other huge power leaves the whole formula unevaluated.
    """
    value = small_value(form)
    return unevaluated(form) if value is None else value


def small_value(form: sp.Expr) -> sp.Expr | None:
    """Return the sympy value, or None if it holds a power that is too large for algebra."""
    try:
        return _evaluated(unevaluated(form))
    except OverflowError:
        return None


def _evaluated(tree: sp.Expr) -> sp.Expr:
    if not tree.args or not all(isinstance(part, sp.Expr) for part in tree.args):
        return tree
    if isinstance(tree, sp.log):
        factors = list(_factors(tree.args[0], sp.S.One))
        is_long = any(_digits(*factor) > limits.SHOWN_DIGITS and abs(factor[1]) > 1 for factor in factors)
        if is_long and all(base.is_positive for base, _ in factors):
            short = sp.Mul(*(base**degree for base, degree in factors if abs(degree) == 1))
            return sp.log(short) + sp.Add(*(k * sp.log(base) for base, k in factors if abs(k) != 1))
    parts = list(map(_evaluated, tree.args))
    powers = [tuple(parts)] if tree.is_Pow or isinstance(tree, sp.binomial) else []
    if isinstance(tree, sp.exp):  # sympy turns exp(k log b) into b^k
        terms = (term.as_coeff_Mul() for term in sp.Add.make_args(parts[0]))
        powers = [(rest, k) for k, rest in terms if isinstance(rest, sp.log)]
    if any(_digits(*power) > limits.NUMBER_DIGITS / 4 and abs(power[1]) > 1 for power in powers):
        raise OverflowError
    if isinstance(tree, sp.Max | sp.Min) and not all(part.is_Rational for part in parts):
        return tree.func(*parts, evaluate=False)
    return tree.func(*parts)


def _factors(tree: sp.Expr, degree: sp.Expr) -> Iterator[tuple[sp.Expr, sp.Expr]]:
    if tree.is_Mul and abs(degree) == 1:
        for part in tree.args:
            yield from _factors(part, degree)
    elif tree.is_Pow and tree.exp.is_Rational and abs(degree) == 1:
        yield from _factors(tree.base, degree * tree.exp)
    else:
        yield _evaluated(tree), degree


def sign_of(constant: sp.Expr) -> int | None:
    """Return the proved sign of a constant, or None if it is undefined or too near zero to tell."""
    tree = unevaluated(constant)
    for bits in _PRECISIONS:
        value = ball(tree, bits)
        if value > 0 or value < 0:
            return 1 if value > 0 else -1
    exact = small_value(constant)
    return constant_sign(exact) if exact is not None and ball(exact, bits).is_finite() else None
