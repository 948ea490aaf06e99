"""Split the values of the constants into chambers, in each of which a computation goes one way.

A chamber is open, and ignores isolated zeros. So it serves only for quantities that are continuous in the
constants, as the supremum of a continuous function over a set that moves continuously is.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import TypeVar

import sympy as sp

from symbound import limits
from symbound.errors import TooLargeError, UnsupportedError
from symbound.numerics.axis import Axis, sample_in
from symbound.numerics.balls import rational_bounds
from symbound.numerics.cones import INTEGERS, Cone
from symbound.numerics.facts import Facts
from symbound.numerics.quotients import factors_of, fraction
from symbound.numerics.rational_functions import Ring, linear_terms

T = TypeVar("T")
_ANY = {-1, 0, 1}
_MOST_DIVISIONS = 60  # in one another
_TOO_MANY = "The answer splits into too many cases. Give some of the constants values."
_PRODUCT = sp.Symbol("#product", real=True)  # a name that no user can type


class _Divide(Exception):
    """A sign differs within the chamber. The two halves take its place."""

    def __init__(self, *halves: "Chamber") -> None:
        self.halves = halves


@dataclass(frozen=True, eq=False)
class Chamber(Facts):
    """The constants' values for which each lies in its stretch, and every wall is positive.

    Ask it for signs only inside `split`, which divides the chamber when an answer is not the same throughout.
    """

    stretches: Mapping[sp.Symbol, tuple[float, float]] = field(default_factory=dict)
    walls: tuple[sp.Expr, ...] = ()  # formulas in several constants, or with no known zeros
    axes: Mapping[sp.Symbol, Axis] = field(default_factory=dict)
    _factors: dict[sp.Expr, list[sp.Expr]] = field(default_factory=dict)

    __eq__, __hash__ = object.__eq__, object.__hash__

    @classmethod
    def of(cls, symbols: Iterable[sp.Symbol], facts: Facts) -> "Chamber":
        """Return one chamber that holds all values of these constants that the facts allow."""
        ordered = sorted(symbols, key=str)
        stretches = {
            each: (0.0 if each.is_nonnegative else -math.inf, 0.0 if each.is_nonpositive else math.inf)
            for each in ordered
        }
        chamber = cls(stretches=stretches, axes={each: Axis(each) for each in ordered})
        for relation in (part for each in facts.relations for part in sp.And.make_args(each)):
            if isinstance(relation, sp.Ge | sp.Gt | sp.Le | sp.Lt) and relation.free_symbols <= set(ordered):
                allowed = chamber.where([relation.gts - relation.lts])
                chamber = allowed[0] if len(allowed) == 1 else chamber
        return chamber

    def split(self, work: Callable[["Chamber"], T], depth: int = 0) -> list[tuple["Chamber", T]]:
        """Run `work` on as many parts of the chamber as it needs, and join neighbours with equal results."""
        try:
            return [(self, work(self))]
        except _Divide as division:
            halves = division.halves
        if depth > _MOST_DIVISIONS:
            raise TooLargeError(_TOO_MANY)
        return joined(case for half in halves for case in half.split(work, depth + 1))

    def where(self, conditions: Sequence[sp.Expr]) -> list["Chamber"]:
        """Return the parts in which no condition is negative."""
        return [part for part, holds in self.split(lambda part: part.holds_all(conditions)) if holds]

    def glance(self, value: sp.Expr) -> frozenset[int]:
        """Return the signs of a value without dividing the chamber."""
        try:
            return self.signs(value)
        except _Divide:
            return frozenset(_ANY)

    def holds_all(self, conditions: Sequence[sp.Expr]) -> bool:
        """Whether no condition is negative or undefined. This is always decided, if need be by a new wall."""
        for condition in conditions:
            signs = self.signs(condition)
            if signs == _ANY:
                signs = frozenset({self.sign(condition)})
            if not signs or -1 in signs:
                return False
        return True

    def sign(self, value: sp.Expr) -> int:
        if self.signs(value) != _ANY or not value.free_symbols:
            return super().sign(value)
        factors = self._factored(value)
        return math.prod(self._side(f) if self.signs(f) == _ANY else Facts.sign(self, f) for f in factors)

    def _possible_signs(self, value: sp.Expr) -> set[int]:
        """The sign in the chamber: none if the value is undefined there, and all if it is not known."""
        symbols = value.free_symbols
        if not symbols or not symbols <= self.axes.keys():
            return super()._possible_signs(value)
        if len(symbols) == 1:
            return self._on_axis(value, *symbols)
        if (factors := self._factored(value)) != [value]:
            parts = list(map(self.signs, factors))
            return _ANY if _ANY in parts else {math.prod(map(min, parts))} if all(parts) else set()
        if known := self._known_side(value):
            return {known}
        if (signs := self._by_product(value)) is not None:
            return signs
        is_short = value.is_polynomial() and (len(value.args) == 2 or sp.total_degree(value) == 1)
        return {self._side(value)} if is_short else _ANY

    def _on_axis(self, value: sp.Expr, symbol: sp.Symbol) -> set[int]:
        low, high = self.stretches[symbol]
        if (runs := self.axes[symbol].runs(value, low, high)) is None:
            return {known} if (known := self._known_side(value)) else _ANY
        if len(runs) == 1:
            if runs[0][1] is None:  # no value, or one that is too near 0 to tell
                return set() if self.axes[symbol].is_undefined(value, low, high) else _ANY
            return {runs[0][1]}
        if self.walls and (known := self._known_side(value)):
            return {known}
        cut = runs[len(runs) // 2][0]
        raise _Divide(*(self._with({**self.stretches, symbol: part}) for part in ((low, cut), (cut, high))))

    def _by_product(self, value: sp.Expr) -> set[int] | None:
        """Return the sign of a function of the product of its symbols, such as tanh(2·B·a) - tanh(B·a)."""
        first, *others = sorted(value.free_symbols, key=str)
        alone = value.xreplace({first: _PRODUCT / sp.Mul(*others)})
        if value.is_polynomial() or alone.free_symbols != {_PRODUCT}:
            return None
        axis = Axis(_PRODUCT)
        if (runs := axis.runs(alone, -math.inf, math.inf)) is None:
            return None
        passed = [
            sign
            for cut, sign in runs
            if cut == -math.inf or self.sign(sp.Mul(first, *others) - axis.exact(cut)) > 0
        ]
        return None if passed[-1] is None else {passed[-1]}

    def _side(self, wall: sp.Expr) -> int:
        if known := self._known_side(wall):
            return known
        if len(self.walls) >= 2 * limits.OPEN_COMPARISONS:
            raise TooLargeError(_TOO_MANY)
        raise _Divide(*(self._with(self.stretches, (*self.walls, side * wall)) for side in (-1, 1)))

    def _known_side(self, value: sp.Expr) -> int:
        return self._reasoner.side(value)

    def _factored(self, value: sp.Expr) -> list[sp.Expr]:
        """Return irreducible factors whose product has the sign of the value."""
        if value not in self._factors:
            self._factors[value] = [value]
            with suppress(UnsupportedError):
                ring = Ring(value, size=24)
                top, bottom = map(ring.polynomial, fraction(ring(value)))
                odd = [ring.expression(f) for part in (top, bottom) for f, k in factors_of(part) if k % 2]
                content = ring.expression(top.factor()[0] * bottom.factor()[0])
                self._factors[value] = odd if content > 0 and odd else [sp.sign(content), *odd]
                self._factors.update({factor: [factor] for factor in odd})
        return self._factors[value]

    def _with(
        self, stretches: Mapping[sp.Symbol, tuple[float, float]], walls: tuple[sp.Expr, ...] | None = None
    ) -> "Chamber":
        return Chamber((), {}, stretches, self.walls if walls is None else walls, self.axes, self._factors)

    @cached_property
    def _bounds(self) -> tuple[sp.Expr, ...]:
        return (*self.walls, *(gap for symbol in self.stretches for gap in self._gaps(symbol)))

    @cached_property
    def _reasoner(self) -> "_Bounds":
        return _Bounds(self._bounds)

    def _gaps(
        self, symbol: sp.Symbol, outer: tuple[float, float] = (-math.inf, math.inf)
    ) -> Iterator[sp.Expr]:
        for end, limit, side in zip(self.stretches[symbol], outer, (1, -1)):
            if end != limit:
                yield side * (symbol - self.axes[symbol].exact(end))

    def conditions(self, whole: "Chamber") -> list[sp.Expr]:
        """Return the formulas that are positive in this part of `whole`, without those that others imply."""
        kept = [gap for symbol, outer in whole.stretches.items() for gap in self._gaps(symbol, outer)]
        kept += [wall for wall in self.walls if wall not in whole.walls]
        for gap in list(kept) if self.walls else ():
            if _Bounds([*whole._bounds, *(other for other in kept if other != gap)]).side(gap) > 0:
                kept.remove(gap)
        return kept

    def sample(self) -> dict[sp.Symbol, float]:
        """Return typical values of the constants. They need not respect the walls."""
        return {symbol: sample_in(*stretch) for symbol, stretch in self.stretches.items()}

    def union(self, following: "Chamber") -> "Chamber | None":
        """Return the chamber that this and the next make up, if they are the two sides of one cut."""
        differing = [each for each in self.stretches if self.stretches[each] != following.stretches[each]]
        if self.walls == following.walls and len(differing) == 1:
            (low, cut), (start, high) = (each.stretches[differing[0]] for each in (self, following))
            return self._with({**self.stretches, differing[0]: (low, high)}) if cut == start else None
        mine, theirs = set(self.walls) - set(following.walls), set(following.walls) - set(self.walls)
        if differing or len(mine) != 1 or {-wall for wall in mine} != theirs:
            return None
        return self._with(self.stretches, tuple(wall for wall in self.walls if wall not in mine))


def joined(cases: Iterable[tuple[Chamber, T]]) -> list[tuple[Chamber, T]]:
    """Join the neighbours in a list of cases that have equal results."""
    kept: list[tuple[Chamber, T]] = []
    for chamber, result in cases:
        while kept and kept[-1][1] == result and (union := kept[-1][0].union(chamber)):
            chamber = union
            kept.pop()
        kept.append((chamber, result))
    return kept


def _enclosing(term: sp.Expr) -> list[dict[sp.Expr, sp.Rational]]:
    """Return two positive forms that hold an irrational number between rationals."""
    ends = rational_bounds(term, 40) if term.is_number and not term.is_Rational else None
    return [{term: sp.S(side), sp.S.One: -side * end} for side, end in zip((1, -1), ends or ())]


class _Bounds:
    """Formulas that are positive. Reasoning from them is linear, with each product or function an unknown."""

    def __init__(self, formulas: Iterable[sp.Expr]) -> None:
        self._forms = list(map(linear_terms, formulas))
        self._terms = dict.fromkeys([sp.S.One, *(term for form in self._forms for term in form)])
        self._cones: dict[tuple[sp.Expr, ...], Cone] = {}

    def side(self, value: sp.Expr) -> int:
        """Return the sign of a value wherever all the bounds hold, or 0 if that does not follow."""
        form = linear_terms(value)
        unknowns = tuple(self._terms | form)

        def row(terms: Mapping[sp.Expr, sp.Rational]) -> tuple[int, ...]:
            scale = math.lcm(*(each.q for each in terms.values()))
            return tuple(a.p * scale // a.q for a in (terms.get(term, sp.S.Zero) for term in unknowns))

        if unknowns not in self._cones:
            signed = [{term: sp.S.One} for term in unknowns if term.is_nonnegative]
            cuts = map(
                row, (*self._forms, *signed, *(form for term in unknowns for form in _enclosing(term)))
            )
            self._cones[unknowns] = reduce(Cone.cut, cuts, Cone.everything(INTEGERS, len(unknowns)))
        sides = self._cones[unknowns].sides_of(row(form))
        return 0 if len(sides) > 1 else sides.pop() if sides else 1
