"""Exact arithmetic on rationals, polynomials and their quotients, in FLINT."""

from dataclasses import dataclass
from typing import Any, TypeAlias

from flint import fmpq

Exact: TypeAlias = Any  # fmpq | fmpq_mpoly | Quotient, which mix freely under +, - and *
ZERO, ONE = fmpq(0), fmpq(1)


@dataclass(frozen=True, slots=True)
class Quotient:
    """A quotient of polynomials in lowest terms, whose denominator is not constant. `divide` makes one."""

    top: Any
    bottom: Any

    def __add__(self, other: Exact) -> Exact:
        top, bottom = fraction(other)
        return divide(self.top * bottom + top * self.bottom, self.bottom * bottom)

    def __mul__(self, other: Exact) -> Exact:
        top, bottom = fraction(other)
        return divide(self.top * top, self.bottom * bottom)

    def __neg__(self) -> "Quotient":
        return Quotient(-self.top, self.bottom)

    def __sub__(self, other: Exact) -> Exact:
        return self + -other

    def __rsub__(self, other: Exact) -> Exact:
        return -self + other

    __radd__, __rmul__ = __add__, __mul__


def fraction(value: Exact) -> tuple[Any, Any]:
    """Return the numerator and the denominator."""
    return (value.top, value.bottom) if isinstance(value, Quotient) else (value, ONE)


def as_rational(value: Exact) -> fmpq | None:
    """Return the value as a rational, or None if it is not constant."""
    if isinstance(value, fmpq):
        return value
    if isinstance(value, Quotient) or not value.is_constant():
        return None
    return value.leading_coefficient() if value else ZERO


def divide(dividend: Exact, divisor: Exact) -> Exact:
    if isinstance(dividend, Quotient) or isinstance(divisor, Quotient):
        (a, b), (c, d) = fraction(dividend), fraction(divisor)
        dividend, divisor = a * d, b * c
    if (constant := as_rational(divisor)) is not None:
        return dividend / constant
    top = dividend + 0 * divisor
    common = top.gcd(divisor) * divisor.leading_coefficient()
    top, bottom = top / common, divisor / common
    return top if bottom.is_one() else Quotient(top, bottom)


def raised(base: Exact, exponent: int) -> Exact:
    top, bottom = fraction(base)[:: 1 if exponent >= 0 else -1]
    return divide(top ** abs(exponent), bottom ** abs(exponent))


def by_powers(polynomial: Any, index: int) -> list[Any]:
    """Return the coefficient of each power of one variable, the constant term first."""
    found, variable = [], polynomial.context().gen(index)
    while polynomial:
        found.append(polynomial.subs({index: 0}))
        polynomial = (polynomial - found[-1]) / variable
    return found


def variables_of(value: Exact) -> set[int]:
    """Return the indices of the variables that occur in the value."""
    parts = (part for part in fraction(value) if not isinstance(part, fmpq))
    return {index for part in parts for index, degree in enumerate(part.degrees()) if degree > 0}


def factors_of(polynomial: Any) -> list[tuple[Any, int]]:
    """Return the irreducible factors of a polynomial or a rational, each with its multiplicity."""
    return [] if isinstance(polynomial, fmpq) else polynomial.factor()[1]
