"""Real algebraic numbers: find a constant's least polynomial, and write it in radicals where it has them."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import sympy as sp
from flint import arb, ctx, fmpq_poly, fmpz_poly

from symbound import limits
from symbound.errors import UnsupportedError
from symbound.numerics.balls import ball
from symbound.numerics.polynomials import isolated_roots
from symbound.numerics.quotients import Exact, as_rational
from symbound.numerics.rational_functions import ANGLES, Ring, exponentiated
from symbound.numerics.rationals import from_flint

BITS = 192
_UNKNOWN = sp.Symbol("x")
_UNDOING = (sp.log, sp.atanh, sp.acosh, sp.asinh, *ANGLES)


@dataclass(frozen=True)
class Algebraic:
    """The real root with this index, counted from the left, of an irreducible polynomial."""

    coefficients: tuple[int, ...]  # the constant first
    index: int

    @property
    def ball(self) -> arb:
        with ctx.workprec(BITS):
            return isolated_roots(fmpz_poly(list(self.coefficients)))[self.index]

    def in_radicals(self) -> sp.Expr | None:
        """Return the number in radicals, if its polynomial is quadratic in a power of the shifted unknown."""
        polynomial = fmpq_poly(list(self.coefficients))
        degree = polynomial.degree()
        for shift in (0 * polynomial[0], -polynomial[degree - 1] / polynomial[degree] / degree):
            moved = polynomial(fmpq_poly([shift, 1]))
            inner, power = moved.deflation() if moved[0] else (moved, 1)
            if inner.degree() <= 2:
                roots = quadratic_roots(list(map(from_flint, inner.coeffs())))
                sizes = (sp.root(sp.expand(sign * root), power) for root in roots for sign in (1, -1))
                forms = (from_flint(shift) + sign * size for size in sizes for sign in (1, -1))
                real = ((form, value) for form in forms if (value := ball(form, BITS)).is_finite())
                matches = {form for form, value in real if value.overlaps(self.ball)}
                return matches.pop() if len(matches) == 1 else None
        return None

    def exact(self) -> sp.Expr:
        """Return the number in radicals, or else as a root of its polynomial."""
        if (radicals := self.in_radicals()) is not None:
            return radicals
        has_long_numbers = max(map(abs, self.coefficients)) >= 10**limits.ROOT_DIGITS
        if has_long_numbers or len(self.coefficients) - 1 > limits.ROOT_DEGREE:
            raise UnsupportedError("A root has a polynomial that is too long to state.")
        return sp.CRootOf(sp.Poly(self.coefficients[::-1], _UNKNOWN), self.index)

    def logarithm(self) -> sp.Expr:
        """Return the logarithm, through its tanh or cosh if only those can be written in radicals."""
        if self.in_radicals() is None:
            tangent, cosine = self.mapped(lambda u: (u - 1) / (u + 1)), self.mapped(lambda u: (u + 1 / u) / 2)
            for factor, inverse, image in (
                (2, sp.atanh, tangent),
                (1 if self.ball > 1 else -1, sp.acosh, cosine),
            ):
                if image and (radicals := image.in_radicals()) is not None:
                    return factor * inverse(radicals)
        flipped = self.mapped(lambda u: 1 / u) if self.ball < 1 else None
        return -sp.log(flipped.exact()) if flipped else sp.log(self.exact())

    def mapped(self, function: Callable[[sp.Expr], sp.Expr]) -> "Algebraic | None":
        """Return the value of a rational function at this number."""
        ring, formula = Ring(), function(_UNKNOWN)
        ring.index(_UNKNOWN, *self.coefficients)
        return _root_in(ring.annihilator(ring(formula)), ball(formula, BITS, {_UNKNOWN: self.ball}))


def quadratic_roots(coefficients: list[sp.Expr]) -> list[sp.Expr]:
    """Return the roots of a polynomial of degree 1 or 2, the constant first. They need not be real."""
    if len(coefficients) == 2:
        return [-coefficients[0] / coefficients[1]]
    c, b, a = coefficients
    root = sp.sqrt(sp.factor(b**2 - 4 * a * c))
    return [(-b - root) / (2 * a), (-b + root) / (2 * a)]


def algebraic_roots(coefficients: list[Exact]) -> Iterator[Algebraic] | None:
    """Return the real roots of a polynomial, the constant first, or None unless it is rational and not 0."""
    rationals = list(map(as_rational, coefficients))
    if not rationals or any(each is None for each in rationals):
        return None
    factors = [factor for factor, _ in fmpq_poly(rationals).numer().factor()[1]]
    with ctx.workprec(BITS):
        counts = [len(isolated_roots(factor)) for factor in factors]
    return (
        Algebraic(tuple(map(int, p.coeffs())), k) for p, count in zip(factors, counts) for k in range(count)
    )


def _root_in(coefficients: list[Exact], enclosure: arb) -> Algebraic | None:
    inside = [root for root in algebraic_roots(coefficients) or () if root.ball.overlaps(enclosure)]
    return inside[0] if len(inside) == 1 and enclosure.is_finite() else None


def as_algebraic(constant: sp.Expr) -> Algebraic | None:
    """Return the constant as a root, or None if it is not found to be algebraic."""
    with suppress(UnsupportedError):
        ring = Ring(constant)
        return _root_in(ring.annihilator(ring(constant)), ball(constant, BITS))
    return None


def canonical(value: sp.Expr) -> sp.Expr:
    """Rewrite the numeric parts of a value that went through a substitution, such as tanh(2·atanh(1/3)).

    A part becomes radicals, one root of a polynomial, or the logarithm of those, where it can.
    """
    if value.is_Atom or isinstance(value, sp.CRootOf) or not _is_roundabout(value):
        return value
    if not value.free_symbols:
        with suppress(UnsupportedError):
            if number := as_algebraic(value):
                return number.exact()
            if (undone := exponentiated(value)) and (number := as_algebraic(undone[0])):
                return number.logarithm() / undone[1]
    elif value.is_Add or value.is_Mul:
        number, rest = value.as_independent(*value.free_symbols, as_Add=value.is_Add)
        return value.func(canonical(number), *map(canonical, value.func.make_args(rest)))
    return value.func(*map(canonical, value.args))


def _is_roundabout(value: sp.Expr) -> bool:
    """Whether a value holds a root of a polynomial, an inverse function of a number or a nested radical."""
    if value.has(sp.CRootOf) or any(not call.free_symbols for call in value.atoms(*_UNDOING)):
        return True
    powers = (power for power in value.atoms(sp.Pow) if power.base.is_Add and not power.free_symbols)
    return any(not power.base.has(sp.Function, sp.pi, sp.E) for power in powers)
