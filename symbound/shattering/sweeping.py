"""Sweep one parameter along the real line, to find where each comparison changes its outcome."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cmp_to_key
from itertools import accumulate, pairwise
from operator import xor

import sympy as sp

from symbound.language.numbers import substitute
from symbound.model.recognition.constraints import Relation, affine
from symbound.model.roots import zeros
from symbound.model.sets.interval import Interval
from symbound.numerics.balls import ball
from symbound.numerics.facts import Facts
from symbound.shattering.found import Inputs


@dataclass(frozen=True)
class Curve:
    """One comparison at one point, as a function of its parameter."""

    roots: list[sp.Expr]
    slope: int | None  # for a line: the sign of its slope or, if it has no root, of its value
    excess: sp.Expr | None


def curves_of(comparison: sp.Basic, span: Interval, points: Inputs, facts: Facts) -> Iterator[Curve]:
    (t,) = span.symbols
    excess = Relation.of(comparison).excess
    line = affine(excess, {t})
    for point in points:
        here = None if line else substitute(excess, point)
        form = line or affine(here, {t})
        if form is None:
            yield Curve(zeros(here, span, facts), None, here)
            continue
        slope, level = (
            substitute(part, point) if line else part for part in (form[0].get(t, sp.S.Zero), form[1])
        )
        if direction := facts.sign(slope):
            yield Curve([-level / slope], direction, None)
        else:
            yield Curve([], facts.sign(level), None)


class Line:
    """The critical values in order, with `room` test values in each gap. A rank is an index in that list."""

    def __init__(self, critical: set[sp.Expr], room: int, facts: Facts) -> None:
        if all(value.is_Rational for value in critical):
            ordered = sorted(critical, key=lambda value: (value.p // value.q, value.p % value.q / value.q))
        else:
            ordered = sorted(critical, key=lambda value: float(ball(value, 64)) if value.is_number else 0.0)

        def order(a: sp.Expr, b: sp.Expr) -> int:
            return facts.sign(a - b)

        ordered.sort(key=cmp_to_key(order))  # exact, and linear on what is nearly sorted
        self.room, self.ends, self.rank = room, list[sp.Expr](), dict[sp.Expr, int]()
        for value in ordered:
            if not self.ends or facts.sign(value - self.ends[-1]):
                self.ends.append(value)
            self.rank[value] = len(self.ends) * (room + 1) - 1
        self.length = len(self.ends) * (room + 1) + room

    def is_critical(self, rank: int) -> bool:
        return rank % (self.room + 1) == self.room

    def __getitem__(self, rank: int) -> sp.Expr:
        gap, step = divmod(rank, self.room + 1)
        if step == self.room:
            return self.ends[gap]
        if not self.ends:
            return sp.Integer(1 - self.room + step)
        if gap == 0:
            return self.ends[0] - self.room + step
        if gap == len(self.ends):
            return self.ends[-1] + step + 1
        before, after = self.ends[gap - 1], self.ends[gap]
        return before + (after - before) * sp.Rational(step + 1, self.room + 1)

    def ranks_in(self, span: Interval) -> range:
        first = 0 if span.low.is_infinite else self.rank[span.low] + (not span.low_closed)
        return range(first, self.length if span.high.is_infinite else self.rank[span.high] + span.high_closed)


def outcomes_along(
    comparison: sp.Basic, curves: Sequence[Curve], span: Interval, line: Line, facts: Facts
) -> list[int]:
    """Return, for each rank, the bit mask of the points at which the comparison holds."""
    wanted, inside = Relation.of(comparison).signs, line.ranks_in(span)
    flips = [0] * (line.length + 1)
    for index, curve in enumerate(curves):
        roots = sorted({line.rank[root] for root in curve.roots})
        stretches = [(rank, rank + 1) for rank in roots] if 0 in wanted else []
        for number, (before, after) in enumerate(pairwise([-1, *roots, line.length])):
            start, stop = max(before + 1, inside.start), min(after, inside.stop)
            if start >= stop:
                continue
            if curve.slope is not None:
                sign = -curve.slope if roots and number == 0 else curve.slope
            else:
                sign = facts.sign(substitute(curve.excess, {span.symbols[0]: line[(start + stop) // 2]}))
            if sign in wanted:
                stretches.append((start, stop))
        for start, stop in stretches:
            flips[start] ^= 1 << index
            flips[stop] ^= 1 << index
    return list(accumulate(flips, xor))
