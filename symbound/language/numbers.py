"""Exact numbers from text and from Python values, and arithmetic that refuses results too large to hold."""

import math
import numbers
import re
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

import sympy as sp

from symbound import limits
from symbound.errors import InputError, TooLargeError
from symbound.numerics.functions import calls_in, primitive_of
from symbound.numerics.nesting import build_quickly, has_deep_kinks

_CANCELLING = 10  # terms and factors may exceed the limit on digits by this factor, since they may cancel
_LARGEST_ARGUMENT = sp.Float(10) ** limits.NUMBER_DIGITS
_DECIMAL = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE]([+-]?[0-9]+))?")


def from_decimal(text: str) -> sp.Rational:
    match = _DECIMAL.fullmatch(text)
    if match is None:
        raise InputError(f"{text[:40]!r} is not a finite number.")
    if len(text) > limits.NUMBER_DIGITS or abs(int(match.group(1) or 0)) > limits.NUMBER_DIGITS:
        raise InputError(f"The number {text[:40]} has more than {limits.NUMBER_DIGITS:,} digits.")
    return sp.Rational(*Decimal(text).as_integer_ratio())


def from_python(value: object) -> sp.Rational:
    """Convert a number to a rational. A float counts as the decimal that it prints as: 0.1 is 1/10."""
    if isinstance(value, numbers.Rational):
        top, bottom = int(value.numerator), int(value.denominator)
        if max(abs(top), bottom).bit_length() > limits.NUMBER_DIGITS * math.log2(10):
            raise InputError(f"A number may have {limits.NUMBER_DIGITS:,} digits.")
        return sp.Rational(top, bottom)
    if isinstance(value, sp.Float):
        return from_decimal(repr(float(value)) if value._prec <= 53 else str(value))
    if isinstance(value, numbers.Real | Decimal):
        if math.isnan(value):
            raise InputError("NaN is not a number. Remove it or fill it in.")
        return from_decimal(str(value))
    raise InputError(f"Expected a real number, but got {type(value).__name__} {str(value)[:40]!r}.")


def power(base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
    if exponent.is_Rational and base not in (0, 1, -1):
        too_long = _digits(base) * abs(exponent) > limits.NUMBER_DIGITS
        if too_long or (not base.is_Rational and abs(exponent) > limits.EXPONENT):
            raise TooLargeError(
                f"A power is too large: a number may have {limits.NUMBER_DIGITS:,} digits, "
                f"and the exponent of a formula may reach {limits.EXPONENT:,}."
            )
    return sp.Pow(base, exponent)


def sum_of(*terms: sp.Expr) -> sp.Expr:
    common = 1
    for denominator in {term.as_coeff_Mul(rational=True)[0].q for term in terms}:
        common = math.lcm(common, denominator)
        _check_digits(math.log10(common) / _CANCELLING)
    return _checked(sp.Add(*terms))


def product_of(*factors: sp.Expr) -> sp.Expr:
    _check_digits(sum(map(_digits, factors)) / _CANCELLING)
    return _checked(build_quickly(sp.Mul, *factors))


def check_root(radicand: sp.Expr) -> None:
    """Refuse a very long number under a root, since sympy would try to factor it."""
    if _digits(radicand) > limits.ROOT_DIGITS:
        raise TooLargeError(f"A number under a root is too large: it may have {limits.ROOT_DIGITS:,} digits.")


def check_argument(argument: sp.Basic) -> None:
    """Refuse an argument such as exp(exp(99)), all of whose digits the function would need."""
    if argument.is_number and any(function.is_exponential for function, _ in calls_in(argument)):
        size = abs(argument.evalf(3))
        if size.is_Float and size > _LARGEST_ARGUMENT:
            raise TooLargeError(f"A power is too large: a number may have {limits.NUMBER_DIGITS:,} digits.")


def _digits(expression: sp.Expr) -> float:
    coefficient = expression.as_coeff_Mul(rational=True)[0]
    return math.log10(max(abs(coefficient.p), coefficient.q))


def _check_digits(digits: float) -> None:
    if digits > limits.NUMBER_DIGITS:
        raise TooLargeError(f"A number is too large: it may have {limits.NUMBER_DIGITS:,} digits.")


def _checked(expression: sp.Expr) -> sp.Expr:
    _check_digits(max(map(_digits, sp.Add.make_args(expression))))
    return expression


def renamed(expression: sp.Basic, values: Mapping[sp.Basic, sp.Basic]) -> sp.Basic:
    """Substitute like `xreplace`, but skip the slow re-evaluation of Piecewise and nested abs, max, min."""
    if isinstance(expression, sp.Piecewise):
        cases = ((renamed(value, values), renamed(condition, values)) for value, condition in expression.args)
        return sp.Piecewise(*cases, evaluate=False)
    if expression in values or not has_deep_kinks(expression):
        return expression.xreplace(values)
    return build_quickly(expression.func, *(renamed(part, values) for part in expression.args))


def substitute(expression: sp.Basic, values: Mapping[sp.Basic, sp.Basic]) -> sp.Basic:
    """Substitute all the values at once and evaluate, checking the size of each power first."""
    if expression in values:
        return values[expression]
    if expression.is_Atom or expression.is_Indexed:
        return expression
    if isinstance(expression, sp.Piecewise):
        return sp.Piecewise(*((substitute(e, values), substitute(c, values)) for e, c in expression.args))
    if isinstance(expression, sp.ITE):  # at a point, only one of very many branches is needed
        test = substitute(expression.args[0], values)
        if test in (sp.true, sp.false):
            return substitute(expression.args[1 if test else 2], values)
        return sp.ITE(test, *(substitute(branch, values) for branch in expression.args[1:]))
    arguments = [substitute(argument, values) for argument in expression.args]
    if all(new is old for new, old in zip(arguments, expression.args)):
        return expression
    function = primitive_of(expression)
    if expression.is_Pow or (
        function and (function.is_exponential or function.is_periodic or function.has_steps)
    ):
        check_argument(arguments[-1])
    try:
        return power(*arguments) if expression.is_Pow else build_quickly(expression.func, *arguments)
    except (TypeError, ValueError):  # how sympy refuses to order 1/0 or a complex number
        raise InputError(
            "The formula is undefined for some of the given values. Narrow their ranges."
        ) from None


def plainness(value: Fraction | sp.Expr) -> tuple[int, int, int, bool]:
    """A sort key that gives the order 0, 1, -1, 2, -2, 1/2, ..., with irrational numbers last."""
    if not isinstance(value, Fraction | sp.Rational):
        return 10**6, len(str(value)), sum(map(ord, str(value))), False
    top, bottom = value.numerator, value.denominator
    return max(abs(top), bottom), bottom, abs(top), top < 0


def nearly(value: Any) -> float:
    """A quick approximation of a number, for use as a sort key."""
    is_short = isinstance(value, sp.Rational) and abs(value.p) < 10**300
    return float(value.p / value.q if is_short else value)
