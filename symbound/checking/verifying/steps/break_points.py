"""Choose values of the constants inside each piece of an answer by cases, and on both sides of each break."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise

import numpy as np
import sympy as sp

from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array
from symbound.checking.verifying.evaluation.node_inspection import names_in
from symbound.checking.verifying.evaluation.scope import ProblemInstance, Scope
from symbound.checking.verifying.evaluation.truth_values import truth
from symbound.checking.verifying.steps.instances import Instances

_SIZES = np.geomspace(1.01e-9, 1.01e9, 18 * 24 + 1)
_GRID = np.concatenate([-_SIZES[::-1], _SIZES])
_BESIDE = 1e-4  # how far from a break its two sides are tried, as a share of it
_LINES = 12  # the instances through which each of several constants is varied


@dataclass(frozen=True)
class Probe:
    """An instance to try. If it lies beside a break at which the answer jumps, `jump` says where that is."""

    world: ProblemInstance
    jump: str = ""


@dataclass
class BreakPoints:
    """Finds the breaks by varying one constant at a time. `reached` collects the pieces that were met."""

    instances: Instances
    answer: sp.Basic
    reached: set[tuple[int, ...]] = field(default_factory=set)

    def __post_init__(self) -> None:
        known = set(self.instances.symbols)
        self.choices = [
            cases
            for cases in sp.ordered(self.answer.atoms(sp.Piecewise))
            if all(names_in(pair.cond) <= known for pair in cases.args)
        ]
        conditions = sp.Tuple(*(pair.cond for cases in self.choices for pair in cases.args))
        self.relations = list(sp.ordered(conditions.atoms(sp.Rel)))
        self.names = [name for name in self.instances.reals if name in names_in(conditions)]

    @property
    def missed(self) -> int:
        """How many pieces no probe has reached."""
        met = {each for pieces in self.reached for each in enumerate(pieces)}
        return sum(len(cases.args) for cases in self.choices) - len(met)

    def probes(self) -> Iterator[Probe]:
        crossed: set[tuple[tuple[int, ...], ...]] = set()
        for base in self.instances.ordinary(_LINES if len(self.names) > 1 else 1):
            for name in self.names:
                for values, jump in self._along(base, name):
                    worlds = [k for value in values if (k := self.instances.moved(base, name, value))]
                    pieces = tuple(self._pieces(world.scope()) for world in worlds)
                    is_break = len(set(pieces)) > 1
                    if worlds and pieces not in crossed and (is_break or len(worlds) == 1):
                        crossed.add(pieces)
                        self.reached.update(pieces)
                        yield from (Probe(world, jump * is_break) for world in worlds)

    def _along(self, base: ProblemInstance, name: str) -> Iterator[tuple[list[Array], str]]:
        """Yield the values around each crossing, and then one within each stretch between crossings."""
        scope = base.scope()
        found = sorted(
            place
            for each in self.relations
            if name in names_in(each)
            for place in _crossings(scope, each, name)
        )
        places = [b for a, b in pairwise([-np.inf, *found]) if b - a > 1e-11 * abs(b)]
        for before, place, after in zip([-np.inf, *places], places, [*places[1:], np.inf]):
            step = min(_BESIDE * (abs(place) or 1), (place - before) / 4, (after - place) / 4)
            values = [_short(place + side * step, step / 4) for side in (-1, 1)]
            exact = _short(place, 1e-14 * abs(place))
            jumps = self.instances.result.kind == "exact" and self._jumps(scope, name, place)
            is_own_case = self._pieces(scope.bound({name: exact})) not in [
                self._pieces(scope.bound({name: value})) for value in values
            ]
            if exact.item().height_bits() < 20 and (jumps or is_own_case):
                values.append(exact)
            yield values, f"{name} = {place:.10g}" * jumps
        if places:
            ends = [places[0] - 2 * (abs(places[0]) or 1), *places, places[-1] + 2 * (abs(places[-1]) or 1)]
            for low, high in pairwise(sorted({0.0, *ends})):
                yield [_short((low + high) / 2, (high - low) / 8)], ""

    def _pieces(self, scope: Scope) -> tuple[int, ...]:
        """The number of the piece that applies, for each choice in the answer."""
        return tuple(
            next((k for k, pair in enumerate(cases.args) if truth(scope, pair.cond).all()), -1)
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

    def is_above(values: Array) -> Array:
        inner = scope.axis(len(values))[0].bound({name: values[:, None, None]})
        gap = ar.floats(inner.along(ar.subtract(*map(inner.value, relation.args)))).ravel()
        return np.where(np.isnan(gap), np.nan, gap > 0)

    for k in np.flatnonzero(np.abs(np.diff(is_above(_GRID))) == 1):
        low, high = _GRID[k : k + 2]
        for _ in range(10):
            grid = np.linspace(low, high, 33)
            sides = is_above(grid)
            low, high = grid[max(int((sides != sides[0]).argmax()), 1) - 1 :][:2]
        yield 0.0 if abs(low) < 1e-20 else float(low)


def _short(value: float, room: float) -> Array:
    """A fraction with few digits that is within `room` of the value."""
    near = (Fraction(value).limit_denominator(10**digits) for digits in range(40))
    found = next((each for each in near if abs(each - Fraction(value)) <= room), Fraction(value))
    return ar.number(found.numerator, found.denominator)
