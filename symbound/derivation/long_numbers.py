"""Exact values that print their long numbers as decimals.

Python refuses to print an integer of over 4,300 digits, and nobody reads a fitted weight of 80.
"""

from contextlib import suppress
from functools import cache
from typing import Any

import sympy as sp

from symbound import limits
from symbound.derivation.notation import Notation

_SHOWN_DIGITS = 15


def with_decimals(formula: sp.Basic, digits: int) -> sp.Basic:
    """Return an equal formula that prints each number of more than `digits` digits as a decimal."""
    if isinstance(formula, _InDecimals) or not _long_numbers(formula, digits):
        return formula
    return _as(_decimal_subclass(formula.func, digits), formula)


def in_full(formula: sp.Basic) -> sp.Basic:
    """Undo `with_decimals`."""
    return _as(formula.func, formula) if isinstance(formula, _InDecimals) else formula


def printed_length(value: object) -> int:
    """Return the length of a value as text, for choosing a layout. Long numbers count as decimals."""
    is_plain = isinstance(value, sp.Basic) and not isinstance(value, Notation)
    return len(str(with_decimals(value, limits.NUMBER_DIGITS) if is_plain else value))


def _long_numbers(formula: sp.Basic, digits: int) -> list[sp.Rational]:
    bound = 10**digits
    return [number for number in formula.atoms(sp.Rational) if max(abs(number.p), number.q) >= bound]


class _InDecimals:
    """A mixin that prints a formula's long numbers as decimals.

    It goes on the whole formula, since sympy prints a fraction inside a product without asking the fraction.
    """

    __slots__ = ()
    func: type
    _digits: int

    def _sympystr(self, printer: Any) -> Any:
        formula = in_full(self)
        numbers = _long_numbers(formula, self._digits)
        return printer._print(formula.xreplace({each: each.evalf(_SHOWN_DIGITS) for each in numbers}))

    _latex = _pretty = _sympystr

    def __eq__(self, other: object) -> bool:
        return bool(in_full(self) == in_full(other))

    def __hash__(self) -> int:
        return hash(in_full(self))

    def __reduce_ex__(self, _: object) -> tuple[Any, ...]:
        return with_decimals, (in_full(self), self._digits)


@cache
def _decimal_subclass(kind: type, digits: int) -> type:
    """Return a subclass with the `_InDecimals` mixin. It keeps the name, by which sympy sorts expressions."""
    members = {"__slots__": (), "func": kind, "_digits": digits, "__new__": lambda _, *a, **k: kind(*a, **k)}
    return type(kind.__name__, (_InDecimals, kind), members)


def _as(kind: type, formula: sp.Basic) -> sp.Basic:
    """Copy a formula into an instance of another class, without evaluating it."""
    other: sp.Basic = object.__new__(kind)
    for name in (name for base in formula.func.__mro__ for name in getattr(base, "__slots__", ())):
        with suppress(AttributeError):  # a slot may be empty, or fixed as an integer's denominator is
            setattr(other, name, getattr(formula, name))
    return other
