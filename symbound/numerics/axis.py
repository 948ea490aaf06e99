"""The values of one constant, with the exact places at which formulas in it change sign."""

import math
from bisect import bisect_left, bisect_right, insort
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby, pairwise

import sympy as sp
from flint import arb

from symbound.errors import UnsupportedError
from symbound.numerics.algebraic import BITS, as_algebraic
from symbound.numerics.balls import ball, constant_sign, sign_at
from symbound.numerics.functions import is_regular
from symbound.numerics.real_zeros import Zero, real_zeros

_RESOLUTION = 1e-12  # relative; two marks that are closer must be proved equal
_NO_SIGN = "The places where a formula changes sign have no closed form."
_Part = tuple[float, float, int | None]  # two ends, and the sign between them


@dataclass(eq=False)
class Axis:
    """The marks found so far on a constant's axis. Each is known by its nearest float, its position."""

    symbol: sp.Symbol
    _positions: list[float] = field(default_factory=list)
    _marks: dict[float, Zero] = field(default_factory=dict)
    _zeros: dict[sp.Expr, list[Zero] | None] = field(default_factory=dict)
    _charts: dict[sp.Expr, list[float]] = field(default_factory=dict)  # of formulas that are not periodic
    _signs: dict[tuple[sp.Expr, float, float], int | None] = field(default_factory=dict)

    def exact(self, position: float) -> sp.Expr:
        return self._marks[position].exact if position else sp.S.Zero

    def runs(self, formula: sp.Expr, low: float, high: float) -> list[tuple[float, int | None]] | None:
        """Cut a stretch where the formula changes sign, and return the left end and the sign of each part.

        The sign is None where the formula has no value. The result is None if the cuts have no closed form.
        """
        with suppress(UnsupportedError):
            return self._joined(self._parts(formula, low, high))
        with suppress(UnsupportedError):
            if is_regular(formula, [self.symbol], everywhere=True):
                parts = self._parts(formula.diff(self.symbol), low, high)
                return self._joined([(a, b, self._by_ends(formula, a, b, slope)) for a, b, slope in parts])
        return None

    def _parts(self, formula: sp.Expr, low: float, high: float) -> list[_Part]:
        if (chart := self._chart(formula, low, high)) is None:
            raise UnsupportedError(_NO_SIGN)
        parts = list(pairwise([low, *chart[bisect_right(chart, low) : bisect_left(chart, high)], high]))
        for start, stop in parts:
            if (key := (formula, start, stop)) not in self._signs:
                self._signs[key] = sign_at(formula, {self.symbol: arb(sample_in(start, stop))})
        return [(start, stop, self._signs[formula, start, stop]) for start, stop in parts]

    def _joined(self, parts: list[_Part]) -> list[tuple[float, int | None]]:
        runs = [(next(alike)[0], sign) for sign, alike in groupby(parts, key=lambda part: part[2])]
        for cut, _ in runs[1:]:
            self.exact(cut)  # which refuses a root whose polynomial is too long to state
        return runs

    def _by_ends(self, formula: sp.Expr, start: float, stop: float, slope: int | None) -> int:
        """Return the sign of a monotone formula, if its value at one end settles that."""
        for end, wanted in ((start, slope), (stop, -slope)) if slope else ():
            value = formula.xreplace({self.symbol: self.exact(end) if math.isfinite(end) else end * sp.oo})
            if not value.has(sp.nan, sp.zoo, sp.AccumBounds):
                level = formula.as_independent(self.symbol, as_Add=True)[0]
                if _sign_of_gap(value, level) in (0, wanted):
                    return wanted
        raise UnsupportedError(_NO_SIGN)

    def is_undefined(self, formula: sp.Expr, low: float, high: float) -> bool:
        """Whether the formula takes a root or a logarithm of a negative number inside one of its runs."""
        inner = [call.args[0] for call in formula.atoms(sp.log, sp.Pow) if not call.args[-1].is_Integer]
        return any(ball(each, BITS, {self.symbol: arb(sample_in(low, high))}) < 0 for each in inner)

    def _chart(self, formula: sp.Expr, low: float, high: float) -> list[float] | None:
        if formula in self._charts:
            return self._charts[formula]
        try:
            if formula not in self._zeros:
                self._zeros[formula] = None
                self._zeros[formula] = real_zeros(formula, self.symbol)
            if (zeros := self._zeros[formula]) is None:
                return None
            if any(zero.period is not None for zero in zeros):
                return sorted({self._position(each) for zero in zeros for each in zero.between(low, high)})
            self._charts[formula] = sorted(set(map(self._position, zeros)))
        except UnsupportedError:
            return None
        return self._charts[formula]

    def _position(self, zero: Zero) -> float:
        if zero.ball is None or not zero.ball.is_finite() or not abs(zero.ball) < 1e100:
            raise UnsupportedError("A break is beyond the range of floats.")
        if not zero.ball.rel_accuracy_bits() > 60 or abs(zero.ball) < 1e-100:
            if zero.ball.is_zero() or constant_sign(zero.exact) == 0:
                return 0.0
            raise UnsupportedError("A break cannot be told from 0.")
        position = float(zero.ball)
        place = bisect_left(self._positions, position)
        for near in self._positions[max(0, place - 1) : place + 1]:
            if abs(near - position) <= _RESOLUTION * abs(position):
                known = self._marks[near]
                if (zero.key and zero.key == known.key) or constant_sign(zero.exact - known.exact) == 0:
                    return near
                raise UnsupportedError("Two breaks cannot be told apart.")
        insort(self._positions, position)
        self._marks[position] = zero
        return position


def _sign_of_gap(value: sp.Expr, level: sp.Expr) -> int | None:
    """Return the sign of a number with the term `level`. Two roots are compared by their polynomials."""
    if value.is_infinite:
        return constant_sign(value)
    if level.has(sp.CRootOf) and ball(value, BITS).contains(0):
        root = as_algebraic(-level)
        return 0 if root and root == as_algebraic(value - level) else None
    return sign_at(value, {})


def sample_in(low: float, high: float) -> float:
    """Return a point well inside a stretch, whose ends may be infinite."""
    if math.isinf(low):
        return 0.0 if math.isinf(high) else high - 1 - abs(high)
    # Near the lower end, since values such as tanh(B) crowd together further out.
    return min(low / 2 + high / 2, low + 1 + abs(low))
