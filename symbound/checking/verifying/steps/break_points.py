"""Choose values of the constants inside each piece of an answer by cases, and on both sides of each break."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise

import numpy as np
import sympy as sp

from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array
from symbound.checking.verifying.evaluation.node_inspection import comparisons, names_in, nodes
from symbound.checking.verifying.evaluation.scope import ProblemInstance, Scope, once
from symbound.checking.verifying.evaluation.truth_values import truth
from symbound.checking.verifying.steps.instances import Instances

_SIZES = np.geomspace(1.01e-9, 1.01e9, 18 * 24 + 1)
_GRID = np.concatenate([-_SIZES[::-1], _SIZES])
_BESIDE = 1e-4  # how far from a break its two sides are tried, as a share of it
_LINES = 12  # the instances through which each of several constants is varied
_BORDERS = 14  # the most that are crossed where several constants vary
_LADDER = ((1, 29), (2, 13), (5, 7), (23, 7), (95, 7), (401, 7))  # where a break may have been left out
_RELATIONS = ("Chain", "LessThan", "StrictLessThan", "GreaterThan", "StrictGreaterThan", "Equality",
              "Unequality")  # fmt: skip
_Sight = tuple[int, frozenset[int]]  # a choice, and the pieces of it that a probe meets
_Stop = tuple[list[tuple[float, float]], float | None, set[_Sight]]  # values with their room, and the break


@dataclass(frozen=True)
class Probe:
    """An instance to try. If it lies beside a break at which the answer jumps, `jump` says where that is."""

    world: ProblemInstance
    jump: str = ""


@dataclass
class BreakPoints:
    """Finds the breaks by varying one constant at a time. `reached` collects the pieces that were met.

    `ranges` are further conditions, whose edges count as breaks.
    """

    instances: Instances
    answer: sp.Basic
    ranges: Sequence[sp.Basic] = ()
    finds_jumps: bool = True
    reached: set[tuple[int, int]] = field(default_factory=set)
    is_cut_short: bool = False  # whether some borders were left out

    def __post_init__(self) -> None:
        known = set(self.instances.symbols)
        stated = [[pair.cond for pair in cases.args] for cases in sp.ordered(self.answer.atoms(sp.Piecewise))]
        stated += [[each] for each in self.ranges]
        self.choices = [cases for cases in stated if names_in(sp.Tuple(*cases)) <= known]
        conditions = sp.Tuple(*(each for cases in self.choices for each in cases))
        links = (link for each in nodes(conditions, *_RELATIONS) for link in comparisons(each))
        sides = (sp.Tuple(left, right) for left, _, right in links)
        self.relations = {each: names_in(each) for each in sides}
        self.names = [name for name in self.instances.reals if name in names_in(conditions)]

    @property
    def missed(self) -> int:
        """How many pieces no probe has reached."""
        return sum(map(len, self.choices)) - sum(piece >= 0 for _, piece in self.reached)

    def probes(self) -> Iterator[Probe]:
        """Yield an instance within each piece, and a pair across each border between two pieces."""
        seen: set[_Sight] = set()
        borders = 0
        bases = self.instances.ordinary(_LINES if len(self.names) > 1 else 1)
        for count, base in enumerate(bases):
            if count >= _LINES and not self.missed:
                return
            for name in self.names:
                for near, place, sights in self._along(base, name):
                    if sights <= seen:
                        continue
                    if place is not None and borders >= _BORDERS and len(self.names) > 1:
                        self.is_cut_short = True
                        continue
                    values, jump = self._at_break(base.scope(), name, near, place)
                    worlds = [k for value in values if (k := self.instances.moved(base, name, value))]
                    if len(worlds) >= min(len(values), 2):
                        seen, borders = seen | sights, borders + (place is not None)
                        self.reached.update(
                            k for each in worlds for k in enumerate(self._pieces(each.scope()))
                        )
                        yield from (Probe(world, jump) for world in worlds)
                        if len(self.names) > 1 and len(bases) < 4 * _LINES:
                            bases += worlds[:2]  # a small piece may lie on none of the first lines

    def ladder(self, is_short: bool = False) -> Iterator[Probe]:
        """Yield small and large values of each constant, whatever the answer says of its breaks."""
        for base in self.instances.ordinary(1):
            moved = (
                self.instances.moved(base, name, ar.number(*value))
                for turn, name in enumerate(self.instances.reals)
                for value in (_LADDER if turn < 2 and not is_short else _LADDER[1::3])
            )
            yield from map(Probe, filter(None, moved) if self.instances.reals else [base])

    def _along(self, base: ProblemInstance, name: str) -> Iterator[_Stop]:
        """Yield the values around each crossing, and then one within each stretch between crossings."""
        scope = base.scope()
        moving = (each for each, names in self.relations.items() if name in names)
        found = sorted(place for each in moving for place in self._crossings(scope, each, name))
        places = [b for a, b in pairwise([-np.inf, *found]) if b - a > 1e-11 * abs(b)]
        if not places:
            return
        steps = [
            min(_BESIDE * (abs(place) or 1), (place - before) / 4, (after - place) / 4)
            for before, place, after in zip([-np.inf, *places], places, [*places[1:], np.inf])
        ]
        ends = [places[0] - 2 * (abs(places[0]) or 1), *places, places[-1] + 2 * (abs(places[-1]) or 1)]
        stretches = np.array(list(pairwise(sorted({0.0, *ends}))))
        spots = np.array(places) + np.outer([-1, 0, 1], steps)
        pieces = self._pieces_along(scope, name, np.concatenate([spots.T.ravel(), stretches.mean(1)]))
        for k, (place, step) in enumerate(zip(places, steps)):
            met = enumerate(map(frozenset, pieces[3 * k : 3 * k + 3].T.tolist()))
            if sights := {each for each in met if len(each[1]) > 1}:
                yield [(place + side * step, step / 4) for side in (-1, 1)], place, sights
        for (low, high), met in zip(stretches, pieces[spots.size :].tolist()):
            yield (
                [((low + high) / 2, (high - low) / 8)],
                None,
                {(k, frozenset([n])) for k, n in enumerate(met)},
            )

    def _at_break(
        self, scope: Scope, name: str, near: list[tuple[float, float]], place: float | None
    ) -> tuple[list[Array], str]:
        """Return short fractions near these values, with the break itself if it matters, and any jump."""
        values = [_short(*each) for each in near]
        if place is None:
            return values, ""
        exact = _short(place, 1e-14 * abs(place))
        jumps = self.finds_jumps and self.instances.result.kind == "exact" and self._jumps(scope, name, place)
        own, *beside = (self._pieces(scope.bound({name: value})) for value in (exact, *values))
        if exact.item().height_bits() < 20 and (jumps or own not in beside):
            values.append(exact)
        return values, f"{name} = {place:.10g}" * jumps

    def _pieces_along(self, scope: Scope, name: str, values: Array) -> Array:
        """Like `_pieces`, in floats, with a row for each value of one constant."""
        inner = scope.axis(len(values))[0].bound({name: values[:, None, None]})
        tests = ([inner.along(truth(inner, each)).ravel() for each in cases] for cases in self.choices)
        return np.array([np.select(each, range(len(each)), -1) for each in tests]).T

    def _crossings(self, scope: Scope, sides: sp.Basic, name: str) -> list[float]:
        """The crossings along one line, which many steps share."""
        others = [str(scope.world.values[each]) for each in sorted(self.relations[sides] - {name})]
        key = _crossings, sides, name, *others
        return once(self.instances.shared, key, lambda: list(_crossings(scope, sides, name)))

    def _pieces(self, scope: Scope) -> tuple[int, ...]:
        """The number of the piece that applies, for each choice in the answer."""
        return tuple(
            next((k for k, condition in enumerate(cases) if truth(scope, condition).all()), -1)
            for cases in self.choices
        )

    def _jumps(self, scope: Scope, name: str, place: float) -> bool:
        """Whether the gap between the answer's two sides stays as they come closer to the break."""
        offsets = np.array([-1e-10, 1e-10, -1e-12, 1e-12]) * (abs(place) or 1)
        sides = [scope.bound({name: ar.rationals(np.array([place + each]))}) for each in offsets]
        values = np.array([ar.floats(side.value(self.answer)) for side in sides])
        far, near = np.abs(values[0] - values[1]), np.abs(values[2] - values[3])
        return bool(((near > far / 2) & (near > 1e-9 * np.abs(values[2]))).any())


def _crossings(scope: Scope, relation: sp.Basic, name: str) -> Iterator[float]:
    """Yield the values of one constant at which the two sides of a relation change their order."""

    def gaps(values: Array) -> Array:
        inner = scope.axis(len(values))[0].bound({name: values[:, None, None]})
        return ar.floats(inner.along(ar.subtract(*map(inner.value, relation.args)))).ravel()

    def is_above(gap: Array) -> Array:
        return np.where(np.isnan(gap), np.nan, gap > 0)

    first = gaps(_GRID)
    for k in np.flatnonzero(np.abs(np.diff(is_above(first))) == 1):
        low, high = _GRID[k : k + 2]
        chord = low + (high - low) * first[k] / (first[k] - first[k + 1])  # most relations are linear
        if low * high > 0 and np.prod(gaps(chord * np.array([1 - 4e-15, 1 + 4e-15]))) < 0:
            yield float(chord)
            continue
        for _ in range(10):
            grid = np.linspace(low, high, 33)
            sides = is_above(gaps(grid))
            low, high = grid[max(int((sides != sides[0]).argmax()), 1) - 1 :][:2]
        yield 0.0 if abs(low) < 1e-20 else float(low)


def _short(value: float, room: float) -> Array:
    """A fraction with few digits that is within `room` of the value."""
    near = (Fraction(value).limit_denominator(10**digits) for digits in range(40))
    found = next((each for each in near if abs(each - Fraction(value)) <= room), Fraction(value))
    return ar.number(found.numerator, found.denominator)
