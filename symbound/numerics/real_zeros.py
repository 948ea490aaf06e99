"""The places where a formula in one variable may be 0 or undefined, found exactly after a substitution."""

import math
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import sympy as sp
from flint import arb, ctx

from symbound import limits
from symbound.errors import UnsupportedError
from symbound.numerics.algebraic import BITS, Algebraic, algebraic_roots, canonical, quadratic_roots
from symbound.numerics.balls import ball, constant_sign
from symbound.numerics.functions import primitive_of
from symbound.numerics.quotients import by_powers, factors_of, fraction, variables_of
from symbound.numerics.rational_functions import Generator, Ring, exponentiated

_UNSOLVED = "An equation has no solution in closed form."
_MOST_TURNS = 64
_MOST_LAYERS = 4  # of functions that are undone, since undoing one need not make an equation simpler


@dataclass(frozen=True)
class Zero:
    """A real solution. Its formula is built only on demand, since most solutions are soon discarded."""

    build: Callable[[], sp.Expr]
    ball: arb | None  # None if it holds symbols
    conditions: tuple[sp.Expr, ...] = ()  # it exists where none of these is negative
    period: sp.Expr | None = None  # it repeats at this distance
    key: Hashable = None  # equal keys mean equal numbers

    @cached_property
    def exact(self) -> sp.Expr:
        return self.build()

    def __float__(self) -> float:
        return math.nan if self.ball is None else float(self.ball)

    @classmethod
    def of(cls, value: sp.Expr, *conditions: sp.Expr) -> "Zero":
        if value.free_symbols or conditions:
            return cls(lambda: value, None, conditions)
        return cls(partial(canonical, value), ball(value, BITS), key=value)

    def moved(self, scale: sp.Expr, shift: sp.Expr = sp.S.Zero) -> "Zero":
        """Return scale·zero + shift."""
        is_number = self.ball is not None and not scale.free_symbols | shift.free_symbols
        with ctx.workprec(BITS):
            moved = self.ball * ball(scale) + ball(shift) if is_number else None
        period = self.period and self.period * abs(scale)
        key = self.key and (self.key, scale, shift)
        return Zero(lambda: scale * self.exact + shift, moved, self.conditions, period, key)

    def between(self, low: float, high: float) -> Iterator["Zero"]:
        """Yield the repetitions that may lie in this range. The ends may be infinite."""
        if self.period is None:
            if self.ball is None or low - _slack(low) <= float(self.ball) <= high + _slack(high):
                yield self
            return
        if self.ball is None or self.period.free_symbols or not high - low < _MOST_TURNS * float(self.period):
            raise UnsupportedError("A periodic formula has too many critical points.")
        if not self.ball.is_finite():
            raise UnsupportedError(_UNSOLVED)
        first, last = ((end - float(self.ball)) / float(self.period) for end in (low, high))
        for turn in range(math.floor(first), math.ceil(last) + 1):
            yield from replace(self, period=None).moved(sp.S.One, turn * self.period).between(low, high)


def _slack(end: float) -> float:
    return 1e-9 * (1 + abs(end)) if math.isfinite(end) else 0.0


def real_zeros(formula: sp.Expr, variable: sp.Symbol, depth: int = 0) -> list[Zero]:
    """Return points between which the formula is continuous and keeps its sign, or else is undefined.

    Some of them may be neither zeros nor poles. Raises UnsupportedError if they have no closed form.
    """
    if depth > _MOST_LAYERS:
        raise UnsupportedError(_UNSOLVED)
    try:
        return _Solver(Ring(formula), variable, depth).all_zeros(formula)
    except UnsupportedError:
        if (undone := exponentiated(formula)) is None:
            raise
    return _Solver(Ring(undone[0] - 1), variable, depth).all_zeros(undone[0] - 1)


def polynomial_zeros(ring: Ring, polynomial: Any, variable: sp.Symbol) -> list[Zero]:
    """Return the values of the variable at which a polynomial in the ring's generators may be 0."""
    solver = _Solver(ring, variable)
    return [*solver.zeros(polynomial), *solver.breaks()]


def has_no_zero(ring: Ring, factor: Any) -> bool:
    """Whether all terms of a polynomial have one sign, and one of them cannot be 0."""
    if len({coefficient > 0 for coefficient in factor.coeffs()}) != 1:
        return False
    signed = [k for k in variables_of(factor) if not _is_positive(ring.generators[k])]
    powers = [[monomial[k] for k in signed] for monomial in factor.monoms()]
    return all(power % 2 == 0 for each in powers for power in each) and not all(map(any, powers))


def _is_positive(generator: Generator) -> bool:
    meaning = generator.meaning
    if generator.exponent is not None or meaning.free_symbols:
        return generator.exponent is not None or (generator.relation is None and bool(meaning.is_positive))
    return bool(ball(meaning) > 0)


@dataclass
class _Solver:
    ring: Ring
    variable: sp.Symbol
    depth: int = 0

    def all_zeros(self, formula: sp.Expr) -> list[Zero]:
        top, bottom = fraction(self.ring(formula))
        return [*self.zeros(top), *self.zeros(bottom), *self.breaks()]

    def breaks(self) -> Iterator[Zero]:
        """Yield the places where a generator is not continuous, or ceases to exist."""
        for index, generator in enumerate(self.ring.generators):
            meaning, function = generator.meaning, primitive_of(generator.meaning)
            if not meaning.has(self.variable) or meaning == self.variable:
                continue
            if generator.relation is not None:
                yield from self.zeros(by_powers(generator.relation, index)[-1])
                yield from self.zeros(generator.relation.discriminant(index))
            elif generator.angle is not None:
                yield from self._undone(generator.angle, replace(Zero.of(sp.pi), period=2 * sp.pi))
            elif not function or function.has_steps or function.divisor:
                raise UnsupportedError(_UNSOLVED)
            elif not (function.is_total and meaning.args[0].is_polynomial(self.variable)):
                for end in [end for end in function.domain if end not in (sp.oo, -sp.oo)] or [0]:
                    yield from real_zeros(meaning.args[0] - end, self.variable, self.depth + 1)

    def zeros(self, polynomial: Any) -> Iterator[Zero]:
        ring = self.ring
        for factor, _ in factors_of(polynomial):
            used = variables_of(factor)
            moving = [k for k in used if ring.generators[k].meaning.has(self.variable)]
            if not moving or has_no_zero(ring, factor):
                continue
            is_free = len(moving) == 1 and ring.generators[moving[0]].relation is None
            if is_free and (roots := self._roots(factor, moving[0])) is not None:
                yield from (zero for root in roots for zero in self._solved(moving[0], root))
                continue
            if all(ring.generators[k].relation is None for k in used):
                raise UnsupportedError(_UNSOLVED)
            # If the resultant is 0 throughout, so is some conjugate, and the next coefficient tells them
            # apart.
            norm = ring.without_roots(factor) or next(filter(None, ring.annihilator(factor)), None)
            if norm is None:
                raise UnsupportedError(_UNSOLVED)
            yield from self.zeros(norm)

    def _roots(self, factor: Any, index: int) -> list[Algebraic | Zero] | None:
        """Return the real roots in one generator. Unless the coefficients are rational, radicals must do."""
        coefficients = by_powers(factor, index)
        if len(coefficients) - 1 > limits.SUBSTITUTED_DEGREE:
            raise UnsupportedError(_UNSOLVED)
        if (roots := algebraic_roots(coefficients)) is not None:
            return list(roots)
        step = math.gcd(*(power for power, each in enumerate(coefficients) if each))
        short = list(map(self.ring.expression, coefficients[::step]))
        if len(short) > 3 or (not short[-1].free_symbols and not constant_sign(short[-1])):
            return None
        if len(short) == 3 and not sp.Tuple(*short).has(sp.Symbol, sp.Function, sp.pi, sp.E):
            return None  # algebraic numbers, which come out shorter through their least polynomial
        square = [sp.expand(short[1] ** 2 - 4 * short[0] * short[2])] if len(short) == 3 else []
        found: list[Algebraic | Zero] = []
        for root in quadratic_roots(short):
            for side in (1, -1) if step > 1 else (1,):
                inside = root if step % 2 == 0 else side * root
                value = side * sp.root(inside, step)
                found += _provided(value, *square, *([inside] if step > 1 else []))
        return found

    def _solved(self, index: int, root: Algebraic | Zero) -> Iterator[Zero]:
        """Yield the values of the variable at which a generator equals the root."""
        generator = self.ring.generators[index]
        plain = Zero(root.exact, root.ball, key=root) if isinstance(root, Algebraic) else root
        if generator.meaning == self.variable:
            yield plain
        elif generator.angle is not None:
            yield from self._undone(generator.angle, replace(_angle(root), period=2 * sp.pi))
        elif generator.exponent is None:
            function = primitive_of(generator.meaning)
            if not function or not function.is_monotone or not function.inverse or plain.ball is None:
                raise UnsupportedError(_UNSOLVED)
            if all(
                not side * (plain.ball - ball(sp.S(end))) < 0 for side, end in zip((1, -1), function.values)
            ):
                yield from self._undone(generator.meaning.args[0], Zero.of(function.inverse(plain.exact)))
        elif isinstance(root, Algebraic):
            with ctx.workprec(BITS):
                logarithm = root.ball.log()
            if root.ball > 0:
                yield from self._undone(generator.exponent, Zero(root.logarithm, logarithm, key=(root, 1)))
        elif not plain.exact.is_nonpositive and plain.exact != 0:
            for each in _provided(plain.exact, *plain.conditions, plain.exact):
                yield from self._undone(generator.exponent, Zero.of(sp.log(each.exact), *each.conditions))

    def _undone(self, inner: sp.Expr, value: Zero) -> Iterator[Zero]:
        """Yield the values of the variable at which an inner formula has this value."""
        shift, moving = inner.as_independent(self.variable, as_Add=True)
        scale, body = moving.as_independent(self.variable, as_Add=False)
        if body == self.variable:
            yield value.moved(1 / scale, -shift / scale)
        elif value.period is not None:
            raise UnsupportedError(_UNSOLVED)
        else:
            for zero in real_zeros(inner - value.exact, self.variable, self.depth + 1):
                yield replace(zero, conditions=(*zero.conditions, *value.conditions))


def _provided(value: sp.Expr, *conditions: sp.Expr) -> list[Zero]:
    """Return the value as a solution, or nothing if one of its conditions surely fails."""
    left = []
    for condition in conditions:
        if condition.free_symbols:
            if condition.is_negative:
                return []
            left += [] if condition.is_nonnegative else [condition]
        elif (sign := constant_sign(condition)) is None:
            raise UnsupportedError(_UNSOLVED)
        elif sign < 0:
            return []
    return [Zero.of(value, *left)]


def _angle(root: Algebraic | Zero) -> Zero:
    """Return the angle whose half has this tangent. Its cosine never has a higher degree."""
    if isinstance(root, Zero):
        return Zero.of(2 * sp.atan(root.exact), *root.conditions)

    def build() -> sp.Expr:
        cosine = root.mapped(lambda t: (1 - t**2) / (1 + t**2))
        return (-1 if root.ball < 0 else 1) * sp.acos(cosine.exact()) if cosine else 2 * sp.atan(root.exact())

    with ctx.workprec(BITS):
        return Zero(build, 2 * root.ball.atan(), key=(root, 2))
