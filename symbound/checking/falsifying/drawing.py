"""Cases that are built to meet the premises."""

from dataclasses import replace
from functools import cached_property

import sympy as sp

from symbound.checking.falsifying.arithmetic import Undefined
from symbound.checking.falsifying.bench import Bench, Case
from symbound.checking.falsifying.choices import Pick, extremes, pick_palette
from symbound.checking.falsifying.constants import Unknowns
from symbound.checking.falsifying.listed import Rows
from symbound.checking.falsifying.points import admitted_values, draw_point
from symbound.checking.falsifying.trial import Trial
from symbound.errors import InputError
from symbound.language.meaning import Vector
from symbound.model.grid import Grid

_CLOSURE_ROUNDS = 3


class Drawer:
    def __init__(self, bench: Bench) -> None:
        self.bench, self.claim = bench, bench.claim
        self.unknowns = Unknowns(bench)

    def draw(self, size: int, pick: Pick) -> Case:
        """Raises Unmet where the choices so far leave nothing to choose."""

        def choose(_: str, options: list[sp.Expr]) -> sp.Expr:
            if len(options) <= 4:
                return pick(options)
            return pick(pick((options[:4], options, options, extremes(options))))

        case = Case(size, pick(self.unknowns.dimensions(size)))
        case = self._with_sample(self.unknowns.fill(case, self.unknowns.early, choose), pick)
        # A class that must lie in an expression such as 2*F is chosen from it, and so has to wait for F.
        chosen = {each.inner.node.text for each in self.claim.inclusions if each.outer.kind != "named"}
        for name in sorted(self.claim.drawn_classes, key=chosen.__contains__):
            case = replace(case, classes={**case.classes, name: self._members(name, case, pick)})
        return self.unknowns.fill(self.closed(case), self.unknowns.late, choose)

    def given_sample(self, case: Case) -> Case:
        """With the points and labels that `values` gave."""
        sample = self.claim.bindings.sample
        if sample is None or (grid := sample._grid) is None:
            return case
        constants = {name: case.constants[name] for name in sorted(sample._constants.names)}
        try:
            points = self.bench.once(
                ("sample", *constants.values()),
                lambda: tuple(grid.exact(row, constants) for row in grid.cells),
            )
        except InputError as error:
            raise Undefined(str(error)) from None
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

    def _with_sample(self, case: Case, pick: Pick) -> Case:
        case, space = self.given_sample(case), self.claim.space
        if space.has_points and not case.points:
            trial, palette = Trial(self.bench, case), pick_palette(pick)
            case = replace(case, points=tuple(draw_point(trial, palette, pick) for _ in range(case.size)))
        if space.has_labels and not case.labels:
            trial = Trial(self.bench, case)
            labels = (pick(admitted_values(self.bench, [("y", 1)], trial.at(i))) for i in range(case.size))
            case = replace(case, labels=tuple(labels))
        return case

    def _members(self, name: str, case: Case, pick: Pick) -> Rows:
        trial, count = Trial(self.bench, case), pick((1, 2, 2, 2, 3, 4, case.size + 1, min(8, 2**case.size)))
        for inclusion in self.claim.inclusions:
            # A larger class that is drawn is given the members later. Any other has to be chosen from.
            waiting = set(self.claim.drawn_classes)
            if inclusion.outer.kind != "named":
                waiting -= case.classes.keys()
            if inclusion.inner.node.text == name and waiting.isdisjoint(inclusion.outer.class_names):
                return tuple(dict.fromkeys(pick(trial.rows(inclusion.outer)) for _ in range(count)))
        palette, holders = pick_palette(pick), self._holders(name)
        admitted = [admitted_values(self.bench, holders, trial.at(index)) for index in range(case.size)]
        options = list(map(palette, admitted))
        first = [case.points.index(point) for point in case.points] or range(case.size)
        rows = [tuple(map(pick, options)) for _ in range(count)]
        rows = [tuple(row[index] for index in first) for row in rows]  # equal points get equal values
        if pick(range(4)) == 0:
            mirrored = [tuple(-value for value in row) for row in rows]
            rows += [row for row in mirrored if all(value in each for value, each in zip(row, admitted))]
        return tuple(dict.fromkeys(rows))

    def _holders(self, name: str) -> list[tuple[str, int]]:
        """The classes that must hold the members of this one, or with the sign -1 their negatives."""
        found = [(name, 1)]
        for inner, sign in found:
            for inclusion in self.claim.inclusions:
                outer = inclusion.outer.node.text if inclusion.outer.kind == "named" else None
                if inclusion.is_symmetry and outer == inner:
                    found += {(inner, -sign)}.difference(found)
                elif inclusion.inner.node.text == inner and outer in self.claim.drawn_classes:
                    found += {(str(outer), sign)}.difference(found)
        return found

    def closed(self, case: Case) -> Case:
        """With the members that the premises demand, and without those that they forbid."""
        inclusions = self.claim.inclusions
        for inclusion in inclusions:
            if inclusion.outer.kind != "named" and (name := inclusion.inner.node.text) in case.classes:
                allowed = Trial(self.bench, case).rows(inclusion.outer)
                rows = tuple(row for row in case.classes[name] if row in allowed) or allowed[:1]
                case = replace(case, classes={**case.classes, name: rows})
        for inclusion in inclusions * min(_CLOSURE_ROUNDS, len(inclusions)):
            if inclusion.outer.kind == "named" and (name := inclusion.outer.node.text) in case.classes:
                rows = (*case.classes[name], *Trial(self.bench, case).rows(inclusion.inner))
                case = replace(case, classes={**case.classes, name: tuple(dict.fromkeys(rows))})
        return case
