"""A strategy for the cases of a claim: the public strategies, on the values that the premises allow."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TypeVar

import sympy as sp
from hypothesis import strategies as st

from symbound import strategies
from symbound.checking.falsifying.allowed_points import (
    SHAPES,
    admitted_values,
    coordinate_values,
    into_support,
)
from symbound.checking.falsifying.calculator import Undefined
from symbound.checking.falsifying.class_expressions import class_names
from symbound.checking.falsifying.listed_quantities import Rows
from symbound.checking.falsifying.outcomes import outcome_count
from symbound.checking.falsifying.quantities import Nested
from symbound.checking.falsifying.search_state import Case
from symbound.checking.falsifying.trial import Trial
from symbound.checking.falsifying.unknowns import Unknowns
from symbound.errors import InputError
from symbound.language.to_sympy import Vector
from symbound.model.grid import Grid

_CLOSURE_ROUNDS = 3
_SMALL_CLASS, _LARGE_CLASS = 3, 16  # the most hypotheses that are drawn
_NESTED_CLASS = 6  # and the most where a formula is worked out for each of them
_WIDER = (3, 4)  # sizes of a support, besides 1 and 2
_OUTCOMES = 21  # the most samples for which such a support is drawn
_WEIGHTS = (1, 2, 3, 9, 99)  # of the points of a support

_Element = TypeVar("_Element")


def _spread(width: int, size: int) -> tuple[int, ...]:
    """The sample with the most different points. A constant that depends on a quantity is chosen for it."""
    return tuple(sorted(index % width for index in range(size)))


class Cases:
    """Draws cases that meet the premises of a claim.

    Each number is one of the `plainest` that the premises allow, or from any shortlist if that is None.
    Strategies are slow to build. So they draw indices, and are cached by the lengths of the lists of values.
    """

    def __init__(self, unknowns: Unknowns, size: int, plainest: int | None) -> None:
        self.unknowns, self.state, self.claim = unknowns, unknowns.state, unknowns.claim
        self.size, self.plainest = size, plainest
        self._has_members = any(
            isinstance(k, Nested) and k.ranges for k in self.claim.quantities.found.values()
        )

    def draw(self, draw: st.DrawFn) -> Case:
        """Draw a case. Raise PremisesUnmet if the draws so far leave no value for the next."""
        constant = partial(self._constant, draw, {})
        # Shrinking cannot take a coordinate out of every point, so plain cases have few.
        dimensions = self.unknowns.dimensions(self.size)[: 2 if self.plainest else None]
        case = self._with_masses(Case(self.size, self._element(draw, dimensions)), draw)
        case = self._with_sample(self.unknowns.fill(case, self.unknowns.early, constant), draw)
        for name in self.claim.functions:
            case = replace(case, functions={**case.functions, name: self._function(name, case, draw)})
        # A class that must lie in an expression such as 2*F is chosen from it, and so has to wait for F.
        chosen = {inner for inner, outer in (each.names for each in self.claim.inclusions) if not outer}
        for name in sorted(self.claim.drawn_classes, key=chosen.__contains__):
            case = replace(case, classes={**case.classes, name: self._members(name, case, draw)})
        return self.unknowns.fill(self._closed(case), self.unknowns.late, constant)

    def draw_part(self, larger: Case, draw: st.DrawFn) -> Case:
        """Draw a case that is `larger` without one point. Its constants stay where the premises allow."""
        has_columns = larger.points or larger.labels or larger.classes or larger.functions
        gone = self._element(draw, range(larger.width if has_columns else 1))
        kept = [k for k in range(larger.width) if k != gone or (larger.masses and self.size < larger.size)]
        case = larger.restricted(kept)
        if larger.masses:
            masses = tuple(larger.masses[k] / sum(larger.masses[j] for j in kept) for k in kept)
            case = replace(case, size=self.size, masses=masses, sample=_spread(len(kept), self.size))
        case = replace(case, constants={})
        constant = partial(self._constant, draw, larger.constants)
        case = self.unknowns.fill(case, self.unknowns.early, constant)
        return self.unknowns.fill(case, self.unknowns.late, constant)

    def _constant(
        self, draw: st.DrawFn, preferred: Mapping[str, sp.Expr], name: str, values: list[sp.Expr]
    ) -> sp.Expr:
        if name in preferred and preferred[name] in values:
            return preferred[name]
        (options,) = self._shortlists(draw, [values])
        return self._element(draw, options)

    def _indices(self, count: int) -> st.SearchStrategy[int]:
        return self.state.once(("indices", count), lambda: strategies.elements(range(count)))

    def _element(self, draw: st.DrawFn, values: Sequence[_Element]) -> _Element:
        return values[draw(self._indices(len(values)))]

    def _shortlists(self, draw: st.DrawFn, columns: Sequence[Sequence[sp.Expr]]) -> Rows:
        values = tuple(tuple(column[: self.plainest]) for column in columns)
        if self.plainest or max(map(len, values)) <= 3:
            return values
        distinct = tuple(dict.fromkeys(values))
        parts = draw(self.state.once(("shortlists", distinct), lambda: strategies.shortlists(*distinct)))
        return tuple(parts[distinct.index(column)] for column in values)

    def _rows(self, draw: st.DrawFn, columns: Sequence[Sequence[sp.Expr]], least: int, most: int) -> Rows:
        """Draw rows with an entry from each column."""
        values = self._shortlists(draw, columns)
        indices = tuple(range(len(column)) for column in values)
        rows = self.state.once(
            ("points", indices, least, most),
            lambda: strategies.points(least, most, dimension=len(indices), values=list(map(list, indices))),
        )
        return tuple(tuple(column[int(k)] for column, k in zip(values, row)) for row in draw(rows))

    def _with_masses(self, case: Case, draw: st.DrawFn) -> Case:
        """Add a distribution for a random claim, on as many points as leave few samples to list."""
        if not self.claim.is_random:
            return case
        has_ghost = any(each.function == "ghost" for each in self.claim.quantities.found.values())
        wide = (k for k in _WIDER if outcome_count(k, self.size, has_ghost) <= _OUTCOMES)
        width = self._element(draw, [2, 1, *wide])
        weights = [self._element(draw, _WEIGHTS[: 2 if self.plainest else None]) for _ in range(width)]
        masses = tuple(sp.Rational(weight, sum(weights)) for weight in weights)
        return replace(case, masses=masses, sample=_spread(width, self.size))

    def _function(self, name: str, case: Case, draw: st.DrawFn) -> Vector:
        (row,) = self._rows(draw, self._admitted([(name, 1)], case), 1, 1)
        labelled = list(zip(case.points, case.labels or case.points))
        return tuple(row[labelled.index(point)] for point in labelled) or row

    def _with_given_sample(self, case: Case) -> Case:
        """Add the points and labels that the caller gave in `values`."""
        sample = self.claim.bindings.sample
        if sample is None or (grid := sample._grid) is None:
            return case
        constants = {name: case.constants[name] for name in sorted(sample._constants.names)}
        try:
            points = self.state.once(
                ("sample", *constants.values()),
                lambda: tuple(grid.exact(row, constants) for row in grid.cells),
            )
        except InputError as error:
            raise Undefined(error.pieces) from None
        return replace(case, points=points, labels=self._given_labels or case.labels)

    @cached_property
    def _given_labels(self) -> Vector:
        sample = self.claim.bindings.sample
        if not (sample and sample._labels and self.claim.space.has_labels):
            return ()
        grid = Grid.of(sample._labels, "label")
        if grid.names() - {"pi"}:
            raise InputError("The claim uses the labels as numbers, but they are words. Use numbers.")
        return grid.exact(grid.cells[:, 0], {})

    def _with_sample(self, case: Case, draw: st.DrawFn) -> Case:
        case, space = self._with_given_sample(case), self.claim.space
        if space.has_points and not case.points:
            trial = Trial(self.state, case)
            points = self._rows(draw, [coordinate_values(trial)] * case.dimension, case.width, case.width)
            if case.dimension > 1 and self.claim.about("x"):
                shapes = self._indices(SHAPES)
                points = tuple(into_support(trial, point, draw(shapes)) for point in points)
            case = replace(case, points=points)
        if space.has_labels and not case.labels:
            (labels,) = self._rows(draw, self._admitted([("y", 1)], case), 1, 1)
            case = replace(case, labels=labels)
        return case

    def _admitted(self, subjects: Sequence[tuple[str, int]], case: Case) -> list[list[sp.Expr]]:
        trial = Trial(self.state, case)
        return [admitted_values(self.state, subjects, trial.at(index)) for index in range(case.width)]

    def _members(self, name: str, case: Case, draw: st.DrawFn) -> Rows:
        may_be_large = case.width > 2 or not self.plainest
        large = _NESTED_CLASS if self._has_members else _LARGE_CLASS
        most = large if may_be_large and draw(st.booleans()) else _SMALL_CLASS
        for inclusion in self.claim.inclusions:
            # A larger class that is drawn is given the members later. Any other has to be chosen from.
            (inner, outer), waiting = inclusion.names, set(self.claim.drawn_classes)
            if not outer:
                waiting -= case.classes.keys()
            if inner == name and waiting.isdisjoint(class_names(inclusion.outer)):
                allowed = Trial(self.state, case).rows(inclusion.outer)
                indices = draw(st.lists(self._indices(len(allowed)), min_size=1, max_size=most))
                return tuple(dict.fromkeys(allowed[index] for index in indices))
        admitted = self._admitted(self._holders(name), case)
        rows = self._rows(draw, admitted, 1, most)
        # On several points, chance would rarely give the class {f, -f}.
        if len(rows) == 1 < case.width and draw(st.booleans()):
            mirrored = (tuple(-value for value in row) for row in rows)
            rows += tuple(row for row in mirrored if all(value in each for value, each in zip(row, admitted)))
        # Equal points must get equal predictions.
        first = [case.points.index(point) for point in case.points] or range(case.width)
        return tuple(dict.fromkeys(tuple(row[index] for index in first) for row in rows))

    def _holders(self, name: str) -> list[tuple[str, int]]:
        """Return the classes that must contain this class (sign 1) or its negative (sign -1)."""
        found = [(name, 1)]
        for holder, sign in found:
            for inclusion in self.claim.inclusions:
                inner, outer = inclusion.names
                if inclusion.is_symmetry and outer == holder:
                    found += {(holder, -sign)}.difference(found)
                elif inner == holder and outer in self.claim.drawn_classes:
                    found += {(outer, sign)}.difference(found)
        return found

    def _closed(self, case: Case) -> Case:
        """Add the members that the premises require, and remove those that they forbid."""
        inclusions = self.claim.inclusions
        for inclusion in inclusions:
            inner, outer = inclusion.names
            if inner in case.classes and not outer:
                allowed = Trial(self.state, case).rows(inclusion.outer)
                rows = tuple(row for row in case.classes[inner] if row in allowed) or allowed[:1]
                case = replace(case, classes={**case.classes, inner: rows})
        for inclusion in inclusions * min(_CLOSURE_ROUNDS, len(inclusions)):
            _, outer = inclusion.names
            if outer in case.classes:
                rows = (*case.classes[outer], *Trial(self.state, case).rows(inclusion.inner))
                case = replace(case, classes={**case.classes, outer: tuple(dict.fromkeys(rows))})
        return case
