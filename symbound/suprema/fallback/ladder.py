"""Enclose a quantity for all values of a constant, from a few values, if the classes are nested."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.result import Result
from symbound.derivation.steps import Prose, Table, say
from symbound.errors import SymboundError
from symbound.lemmas.proof_lemmas import SUBCLASS
from symbound.lemmas.supremum_lemmas import NESTED_CLASSES
from symbound.model.fixed_constants import with_constants, without_limits
from symbound.model.nested_classes import includes_zero, nesting_in
from symbound.model.spans import Span, span_of
from symbound.numerics.facts import Facts
from symbound.numerics.rounding import short_decimal
from symbound.suprema.fallback.quantity import (
    ABOVE,
    BELOW,
    Bound,
    Finding,
    Quantity,
    short_end,
    written_class,
)
from symbound.suprema.fallback.two_sided import ends_of, finding, with_steps, worth_stating
from symbound.suprema.rewrites import CLASS

_FIRST_VALUES = tuple(sp.Integer(10) ** k for k in (0, 1, -1))
_RUNGS, _COSTLY_RUNGS, _SAMPLED_RUNGS = 10, 6, 4
_FLAT = 0.01  # the share of its size by which the quantity must change for a step to be split
_UNBOUNDED_SECONDS = 1.0


@dataclass
class _Ladder:
    """The quantity at a few values of the constant, each as an interval with short ends."""

    quantity: Quantity
    constant: sp.Symbol
    answer: Callable[[Quantity], Result]
    most: int
    rungs: dict[sp.Expr, dict[int, sp.Expr]] = field(default_factory=dict)
    tried: set[sp.Expr] = field(default_factory=set)
    is_sampled: bool = False

    def climb(self) -> None:
        """Start with powers of ten, and split the steps that leave the most room on a logarithmic axis."""
        for value in self._first_values():
            self._add(value)
        most = min(self.most, _SAMPLED_RUNGS) if self.is_sampled else self.most
        while len(self.tried) < most and (splits := dict(self._splits())):
            self._add(max(splits, key=splits.__getitem__))

    def allows(self, *conditions: sp.Basic) -> bool:
        facts = self.quantity.setting.facts
        return all(facts.holds(each) is not False for each in conditions) and not (
            facts.relations and facts.given(conditions).is_contradictory()
        )

    def _first_values(self) -> Iterator[sp.Expr]:
        """The usual values that are allowed, and those at or near the declared limits of the constant."""
        relations = self.quantity.setting.facts.relations
        sides = (side for each in sp.Tuple(*relations).atoms(sp.Rel) for side in each.args)
        edges = sorted({side for side in sides if side.is_Rational and side > 0})
        near = ([edge, edge * sp.Rational(11, 10), edge * sp.Rational(9, 10)] for edge in edges)
        for choices in (*([value] for value in _FIRST_VALUES), *near):
            allowed = (each for each in choices if self.allows(sp.Eq(self.constant, each, evaluate=False)))
            if (value := next(allowed, None)) is not None:
                yield value

    def _add(self, value: sp.Expr) -> None:
        if value not in self.tried and len(self.tried) < self.most:
            if self.allows(sp.Eq(self.constant, value, evaluate=False)):
                self.measure(value)
            self.tried.add(value)

    def measure(self, value: sp.Expr) -> None:
        """Enclose the quantity at one value, in its share of the time. A value that fails is left out."""
        quantity, deadline = self.quantity, self.quantity.effort.deadline
        if deadline.has_passed:
            return
        with suppress(SymboundError):
            fixed = with_constants(quantity.hypotheses, {self.constant.name: value})
            seconds = deadline.left / (1 + self.most - len(self.tried))
            question = quantity.coarsely(fixed, seconds, self.most + 1)
            if value == 0:  # then the class has collapsed, often to one function, and is not worth sampling
                question = replace(question, effort=replace(question.effort, method="auto"))
            found = self.answer(question)
            ends = {side: short_end(found, side) for side in (BELOW, ABOVE)}
            if all(end.is_finite for end in ends.values()):
                self.rungs[value] = ends
                self.is_sampled |= found.confidence != 1

    def _splits(self) -> Iterator[tuple[sp.Expr, float]]:
        """Yield values to try next, each with the room that it may save."""
        ordered = sorted(self.rungs)
        size = max((abs(end) for ends in self.rungs.values() for end in ends.values()), default=0)
        for a, b in pairwise(ordered):
            one, other = self.rungs[a], self.rungs[b]
            change = max(one[BELOW] - other[ABOVE], other[BELOW] - one[ABOVE])
            own = max(abs(end) for end in (*one.values(), *other.values()))
            if change > _FLAT * own and (value := _round_between(a, b)) not in self.tried:
                yield value, float(change / own) * math.sqrt(max(own / size, _FLAT)) * math.log(b / a)


def _round_between(a: sp.Expr, b: sp.Expr) -> sp.Expr:
    """A number with few digits, near the geometric mean of two positive numbers."""
    middle = sp.Rational(math.sqrt(a * b))
    for digits in range(1, 8):
        near = (short_decimal(middle, side, digits) for side in (BELOW, ABOVE))
        if inside := [each for each in near if a < each < b]:
            return min(inside, key=lambda each: abs(math.log(each / middle)))
    return (a + b) / 2


def from_ladder(
    quantity: Quantity, bounds: Sequence[Bound], answer: Callable[[Quantity], Result]
) -> Finding | None:
    """Enclose the quantity piece by piece. None unless there is one constant, and the classes are nested."""
    if len(quantity.open_constants) != 1 or quantity.outside_names:
        return None
    (constant,) = quantity.open_constants.values()
    if not (nesting := nesting_in(constant, quantity.hypotheses, quantity.side_setting())):
        return None
    ladder = _Ladder(quantity, constant, answer, _COSTLY_RUNGS if quantity.is_costly else _RUNGS)
    ladder.climb()
    if not ladder.rungs:
        return None
    if nesting > 0 and includes_zero(constant, quantity.hypotheses, quantity.side_setting()):
        ladder.measure(sp.S.Zero)
    pieces = list(_pieces(ladder, nesting * quantity.direction, [*bounds, *_without_limits(ladder)]))
    used = [each for lows, highs, _ in pieces for each in (*lows, *highs)]
    proof, conditions = with_steps(quantity, sorted(used, key=lambda each: each.side)), [p[2] for p in pieces]
    ends = (_merged(values, conditions) for values in zip(*(ends_of(*piece[:2]) for piece in pieces)))
    breaks = sorted(ladder.rungs)
    rows = tuple(
        (nt.Decimal(value), nt.Span(*map(nt.Decimal, ladder.rungs[value].values()), "[]")) for value in breaks
    )
    proof.equals(
        nt.Within(*ends),
        NESTED_CLASSES,
        _reason(quantity, constant, nesting, any(each.steps for each in used)),
        checked=[say("{} occurs only in the limits on the parameters", constant)],
        table=Table(((constant,), say(quantity.noun)), rows),
    )
    return finding(quantity, proof, ladder.is_sampled or any(each.is_sampled for each in used))


def _pieces(
    ladder: _Ladder, trend: int, bounds: Sequence[Bound]
) -> Iterator[tuple[list[Bound], list[Bound], sp.Basic]]:
    """Yield the lower bounds, upper bounds and condition of each stretch. Only the outer two use formulas."""
    constant, breaks = ladder.constant, sorted(value for value in ladder.rungs if value > 0)
    for start, stop in pairwise([sp.S.Zero, *breaks, sp.oo]):
        condition = sp.Lt(constant, stop)
        if start == 0 and not ladder.allows(condition):
            continue
        sides = {value: -trend if value <= start else trend for value in ladder.rungs}
        known = [Bound(side, ladder.rungs[value][side]) for value, side in sides.items()]
        if start > 0 and not ladder.allows(sp.Gt(constant, start)):  # the piece is a single value
            known, probes = [Bound(side, end) for side, end in ladder.rungs[start].items()], [start]
        elif start == 0:
            known += [_linear_below(each, constant, stop) for each in bounds]
            probes = [stop / 3**k for k in range(5)]
        else:
            known += [each for each in bounds if stop is sp.oo or each.value.is_number]
            probes = [start * 3**k for k in range(5)]
        yield *worth_stating(known, [{constant: value} for value in probes]), condition


def _linear_below(bound: Bound, constant: sp.Symbol, stop: sp.Expr) -> Bound:
    """Weaken a long multiple of a positive constant to a plain one, for its values up to `stop`."""
    slope = bound.value / constant
    if constant.is_positive and not slope.is_number and constant in sp.Mul.make_args(bound.value):
        span = span_of(slope, {constant: Span(sp.S.Zero, stop)}, Facts())
        if span.is_bounded:
            end = span.high if bound.side == ABOVE else span.low
            return replace(bound, value=short_decimal(end, bound.side, 2) * constant)
    return bound


def _merged(values: Sequence[sp.Expr], conditions: Sequence[sp.Basic]) -> sp.Expr:
    """A formula by cases, in which equal neighbours are one case."""
    arms = zip(values, conditions, [*values[1:], None])
    return sp.Piecewise(*((value, condition) for value, condition, after in arms if value != after))


def _without_limits(ladder: _Ladder) -> Iterator[Bound]:
    """The bound from the class in which the constant limits nothing, if that is quick to compute."""
    quantity, side = ladder.quantity, ladder.quantity.direction
    with suppress(SymboundError):  # the formula may be undefined out there
        if whole := without_limits(quantity.hypotheses, ladder.constant.name, quantity.side_setting()):
            question = quantity.coarsely(whole, _UNBOUNDED_SECONDS, ladder.most + 1)
            found = question.computed()
            if found.confidence == 1 and not question.effort.deadline.has_passed:
                reason = say(
                    "Drop the limits that hold {}. That gives a class of which {} is a part, and whose {} "
                    "can be computed.",
                    ladder.constant,
                    CLASS,
                    quantity.noun,
                )
                use = quantity.inclusion(CLASS, written_class(found))
                yield quantity.bound(side, short_end(found, side), SUBCLASS, reason, use)


def _reason(quantity: Quantity, constant: sp.Symbol, nesting: int, has_bounds: bool) -> Prose:
    return say(
        "As {} grows, the class only {} functions, so the {} never {}. The table encloses it at a few "
        "values of {}, each computed on its own. Between two of them, it lies between their values.{}",
        constant,
        "gains" if nesting > 0 else "loses",
        quantity.noun,
        "falls" if nesting * quantity.direction > 0 else "rises",
        constant,
        " The earlier steps fill in where they are tighter." if has_bounds else "",
    )
