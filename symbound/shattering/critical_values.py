"""List the labelings when each comparison has one parameter: thresholds, intervals, unions and boxes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cmp_to_key, partial, reduce
from itertools import accumulate, pairwise, product
from operator import and_, or_, xor

import sympy as sp

from symbound import limits
from symbound.errors import EmptySetError, TooLargeError
from symbound.language.numbers import substitute
from symbound.lemmas.counting_lemmas import CRITICAL_VALUES
from symbound.model.classifier import Branch, Point, holds
from symbound.model.recognition.constraints import Relation, affine, comparisons_in, connected_groups
from symbound.model.recognition.single_parameter import span_within
from symbound.model.roots import NoClosedFormError, zeros
from symbound.model.sets.interval import Interval
from symbound.numerics.balls import ball
from symbound.numerics.effort import Guarantee
from symbound.numerics.facts import Facts
from symbound.shattering.comparisons import is_order
from symbound.shattering.labeling_masks import (
    BranchLabelings,
    Inputs,
    Labelings,
    Witnesses,
    check_count,
    mask_of,
)
from symbound.solving.planner import method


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
        else:  # symbols go by their text, or the order of the set would pick the comparison that is refused
            ordered = sorted(
                critical, key=lambda v: (float(ball(v, 64)), "") if v.is_number else (0.0, str(v))
            )

        def order(a: sp.Expr, b: sp.Expr) -> int:
            return facts.sign(a - b)

        ordered.sort(key=cmp_to_key(order))  # exact, and linear on what is nearly sorted
        self.room, self.ends, self.rank = room, list[sp.Expr](), dict[sp.Expr, int]()
        for value in ordered:
            if not self.ends or facts.sign(value - self.ends[-1]):
                self.ends.append(value)
            else:  # the same number, written another way. The order of the set must not choose
                self.ends[-1] = min(self.ends[-1], value, key=str)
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


_REASON = (
    "A label changes only where a parameter passes a value at which some comparison is a tie. "
    "Trying those values, and one between each two of them, gives every labeling."
)
_Option = tuple[dict[sp.Basic, int], Point]
"""Each comparison's outcomes on the points, and parameter values that give them."""


class _TooManyCellsError(Exception):
    pass


@method(BranchLabelings, Guarantee.EXACT, rank=10)
def by_critical_values(goal: BranchLabelings) -> Labelings | None:
    """List the labelings by trying each critical value and the gaps between."""
    branch, points, facts = goal.branch, goal.points, goal.facts
    parameters = set(branch.parameters)
    comparisons = comparisons_in(branch.condition)
    links = [c for c in branch.constraints if len(c.free_symbols & parameters) > 1]
    if any(len(c.free_symbols & parameters) > 1 for c in comparisons) or not all(
        is_order(c, parameters) for c in links
    ):
        return None
    try:
        groups = connected_groups(branch.parameters, (link.free_symbols for link in links))
        options = {group: _options(group, branch, comparisons, points, facts) for group in groups}
        fixed = {
            c: mask_of([holds(substitute(c, point), facts) for point in points])
            for c in comparisons
            if not c.has(*parameters)
        }
        if not all(options.values()):
            return goal.found({}, CRITICAL_VALUES, _REASON)
        found = _Combiner(options, fixed, (1 << len(points)) - 1).labelings(branch.condition)
    except EmptySetError:
        return goal.found({}, CRITICAL_VALUES, _REASON)
    except (NoClosedFormError, _TooManyCellsError):
        return None
    anywhere = tuple(choices[0][1] for choices in options.values())
    witnesses: Witnesses = {mask: partial(_merged, anywhere + parts) for mask, parts in found.items()}
    return goal.found(witnesses, CRITICAL_VALUES, _REASON)


def _merged(parts: tuple[Point, ...]) -> Point:
    return {symbol: value for part in parts for symbol, value in part.items()}


@dataclass(frozen=True)
class _Combiner:
    options: dict[tuple[sp.Symbol, ...], list[_Option]]
    fixed: dict[sp.Basic, int]
    full: int

    def labelings(self, condition: sp.Basic) -> dict[int, tuple[Point, ...]]:
        """List a condition's labelings. Independent parts are solved separately, so repeats merge early."""
        parts = self._independent(condition)
        if len(parts) > 1:
            join = and_ if isinstance(condition, sp.And) else or_
            found = self.labelings(parts[0])
            for others in map(self.labelings, parts[1:]):
                check_count(len(found) * len(others) // limits.MERGING)
                found = {join(a, b): one + other for a, one in found.items() for b, other in others.items()}
                check_count(len(found))
            return found
        choices = [options for group, options in self.options.items() if condition.has(*group)]
        if math.prod(map(len, choices)) > limits.CELLS:
            raise _TooManyCellsError
        found = {}
        for choice in product(*choices):
            outcomes = reduce(or_, (masks for masks, _ in choice), self.fixed)
            found.setdefault(_outcome(condition, outcomes, self.full), tuple(point for _, point in choice))
        return found

    def _independent(self, condition: sp.Basic) -> list[sp.Basic]:
        if not isinstance(condition, sp.And | sp.Or):
            return [condition]
        parts = list(sp.ordered(condition.args))
        sharing = ([part for part in parts if part.has(*group)] for group in self.options)
        return [condition.func(*together) for together in connected_groups(parts, sharing)]


def _outcome(condition: sp.Basic, outcomes: dict[sp.Basic, int], full: int) -> int:
    if condition in outcomes:
        return outcomes[condition]
    if not condition.args:
        return full if condition else 0
    parts = (_outcome(part, outcomes, full) for part in condition.args)
    return reduce(and_ if isinstance(condition, sp.And) else or_, parts)


def _options(
    group: tuple[sp.Symbol, ...], branch: Branch, comparisons: list[sp.Basic], points: Inputs, facts: Facts
) -> list[_Option]:
    """List the distinct outcomes of the comparisons in a group of linked parameters, each with values."""
    own = {t: [c for c in branch.constraints if c.free_symbols.intersection(group) == {t}] for t in group}
    spans = {t: span_within(t, own[t], facts) for t in group}
    tests = {t: [c for c in comparisons if c.has(t)] for t in group}
    curves = {c: list(curves_of(c, spans[t], points, facts)) for t in group for c in tests[t]}
    walls = {t: comparisons_in(sp.And(*own[t])) for t in group}
    bounds = {c: list(curves_of(c, spans[t], [{}], facts)) for t in group for c in walls[t]}
    critical = {
        root for found in (*curves.values(), *bounds.values()) for curve in found for root in curve.roots
    }
    critical |= {end for span in spans.values() for end in (span.low, span.high) if not end.is_infinite}
    roots = sum(len({root for curve in found for root in curve.roots}) for found in curves.values())
    if roots * len(points) > limits.SWEPT_LABELS:
        raise TooLargeError(
            f"The labelings of {len(points):,} points are too long to list.",
            remedy="Use fewer points, or ask for the growth function.",
        )
    line = Line(critical, len(group), facts)
    outcomes = {c: outcomes_along(c, curves[c], spans[t], line, facts) for t in group for c in tests[t]}
    allowed = []
    for t in group:
        met = {c: outcomes_along(c, bounds[c], spans[t], line, facts) for c in walls[t]}
        condition = sp.And(*own[t])
        ranks = [r for r in line.ranks_in(spans[t]) if _outcome(condition, {c: met[c][r] for c in met}, 1)]
        allowed.append(sorted(ranks, key=line.is_critical))  # a witness between the points is easier to check
    orders = [Relation.of(c) for c in branch.constraints if len(c.free_symbols.intersection(group)) > 1]
    distinct: dict[tuple[int, ...], tuple[int, ...]] = {}
    for choice in _in_order(group, allowed, orders):
        distinct.setdefault(
            tuple(outcomes[c][rank] for t, rank in zip(group, choice) for c in tests[t]), choice
        )
    values = {rank: line[rank] for rank in {rank for chosen in distinct.values() for rank in chosen}}
    return [
        (dict(zip(outcomes, masks)), {t: values[r] for t, r in zip(group, chosen)})
        for masks, chosen in distinct.items()
    ]


def _in_order(
    group: tuple[sp.Symbol, ...], allowed: list[list[int]], orders: list[Relation]
) -> list[tuple[int, ...]]:
    """The choices of one rank for each parameter that meet the order constraints."""
    chosen: list[tuple[int, ...]] = [()]
    for place, (t, ranks) in enumerate(zip(group, allowed)):
        if len(chosen) * len(ranks) > limits.CELLS:
            raise _TooManyCellsError
        chosen = [(*earlier, rank) for earlier in chosen for rank in ranks]
        for order in orders:
            for other in (k for k in range(place) if order.excess.has(t) and order.excess.has(group[k])):
                side, signs = int(sp.sign(order.excess.coeff(t))), order.signs
                chosen = [c for c in chosen if side * ((c[-1] > c[other]) - (c[-1] < c[other])) in signs]
    return chosen
