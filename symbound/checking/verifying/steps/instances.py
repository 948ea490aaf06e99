"""Admissible values for a problem's symbols, and points where it gives none."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from types import MappingProxyType
from typing import Any

import numpy as np
import sympy as sp

from symbound.checking.verifying.evaluation import arithmetic as ar
from symbound.checking.verifying.evaluation import conditions, formulas, numerals, sums
from symbound.checking.verifying.evaluation.arithmetic import Array, Unknown, Wrong
from symbound.checking.verifying.evaluation.conditions import truth
from symbound.checking.verifying.evaluation.forms import comparisons, items, kind, link, names_in, nodes
from symbound.checking.verifying.evaluation.scope import Meaning, World
from symbound.checking.verifying.problems.labelling import coded_labels
from symbound.checking.verifying.problems.points import any_points
from symbound.checking.verifying.problems.problem import Problem, cells_of, notation_of
from symbound.checking.verifying.quantities import averages, costs, counting, extrema, thresholds
from symbound.checking.verifying.steps.judging import UNFORESEEN
from symbound.derivation.result import Result
from symbound.model.described import AbstractClass
from symbound.model.labels import labels_of
from symbound.model.written import written
from symbound.numerics.deadline import Deadline

_MEANINGS: Mapping[str, Meaning] = MappingProxyType(
    {
        name: meaning
        for module in (numerals, formulas, sums, conditions, averages, extrema, counting, thresholds, costs)
        for name, meaning in module.MEANINGS.items()
    }
)
_SHAPES = ((3, 2), (1, 1), (4, 3))  # points and coordinates. Many bounds are tight on one point.
_BOUNDS = ("rademacher-bound", "bound", "compare", "sample-size", "select-class", "compare-selection")
_FITTED = ("bias-variance", "expected-empirical-cost")
_SIZED = ("rademacher", "sup", "expected-rademacher", *_BOUNDS)
_DRAWN_POINTS = 300
_TRIES = 60
_CHANCES = ("delta", "prior", "empirical_cost", "gap")


class Instances:
    def __init__(
        self, problem: Problem, result: Result, seed: int, deadline: Deadline, shared: dict[Any, Any]
    ) -> None:
        self.shared = shared
        self.problem, self.result, self.seed, self.deadline = problem, result, seed, deadline
        self.stated = (
            {name: notation_of(value) for name, value in problem.data.get("values", {}).items()}
            if problem.ask == "invert"
            else {}
        )
        typed = [*problem.quantities.values(), *self.stated.values(), *problem.other_formulas]
        self.counts = names_in(problem.size) if problem.size is not None else set()
        names = problem.constants.names | {name for each in typed for name in names_in(each)}
        self.symbols = sorted(
            names
            - self.counts
            - self.stated.keys()
            - {problem.data.get("unknown")}
            - ({"n"} if problem.ask != "invert" else set())
        )
        derivation = result.derivation
        shown = [
            part for step in derivation for side in (step.left, step.right) for part in side.atoms(sp.Symbol)
        ]
        self.kinds = {
            s.name: s
            for s in sorted({*shown, *result.value.atoms(sp.Symbol)}, key=lambda s: len(s.assumptions0))
        }
        prose = [given.words for given in derivation.givens if given.label in ("Assumed", "Constants")]
        prose += [premise for step in derivation for premise in step.assumed if len(premise) == 1]
        self.conditions = [*map(written, problem.constants.clauses)]
        self.conditions += [
            k for words in prose for part in words if isinstance(part, sp.Basic) for k in items(part)
        ]

    def worlds(self, is_small: bool = False) -> list[World]:
        """With `is_small`, on few points, whatever number the problem names."""
        problem = self.problem
        has_points = bool(problem.sample and problem.sample._grid) or any(
            kind(k) == "FiniteClass" for k in problem.leaves
        )
        is_fixed = problem.size is not None and not self.counts and not is_small
        is_settled = problem.ask in ("invert", "holdout", "growth", "vc", "falsify") or bool(
            problem.distribution and problem.ask not in _BOUNDS
        )
        needs_size = not is_fixed and problem.ask in _SIZED
        is_example = bool(self.symbols or self.counts or needs_size) or not isinstance(problem.dimension, int)
        is_example |= not (has_points or is_settled) or (problem.ask == "sup" and "signs" not in problem.data)
        is_example |= any(kind(leaf) in ("AbstractClass", "ReluNetwork") for leaf in problem.leaves)
        # A bound on R_n passes through claims about every sample, of which the given one is one.
        is_example |= problem.ask in _BOUNDS and any(
            nodes(sp.Tuple(step.left, step.right), "ExpectedComplexity") for step in self.result.derivation
        )
        is_large = is_fixed and problem.size not in range(9)
        count = len(_SHAPES) if is_example else 1
        if is_large:
            count = min(count, 2 if self.symbols else 1)
        found = [next(self._admissible(slot, is_fixed), None) for slot in range(count)]
        return [replace(world, is_example=is_example) for world in found if world]

    def _admissible(self, slot: int, is_fixed: bool) -> Iterator[World]:
        random = np.random.default_rng([self.seed, slot])
        for attempt in range(_TRIES):
            world = World(
                self.problem, _MEANINGS, self.deadline, int(random.integers(2**31)), shared=self.shared
            )
            size, dimension = _SHAPES[slot]
            if attempt >= 10:
                size = int(random.integers(2, 9 if attempt < 30 else 200))
            elif self.problem.ask in _FITTED:
                size += 12  # the tails of a fit to few points are heavy
            try:
                self._name(world, random, attempt, None if is_fixed else size, dimension)
                if slot == 1 and attempt < 5:  # a special case of the answer is seldom drawn by chance
                    world.values |= dict.fromkeys(self._special(), ar.ZERO)
                if self._is_admissible(world):
                    self._draw(world)
                    if self._is_admissible(world):
                        yield world
            except (Unknown, Wrong, *UNFORESEEN):
                continue
            if not self.symbols and is_fixed and attempt > 3:
                return

    def _name(
        self, world: World, random: np.random.Generator, attempt: int, size: int | None, dimension: int
    ) -> None:
        problem = self.problem
        world.dimension = problem.dimension if isinstance(problem.dimension, int) else dimension
        world.values = (
            dict.fromkeys(problem.dimension_names, ar.number(world.dimension))
            if problem.ask != "invert"
            else {}
        )
        world.values |= dict.fromkeys(self.counts, ar.number(size or 1))
        world.values |= {name: self._constant(name, random, attempt) for name in self.symbols}
        scope = world.scope()
        world.values |= {name: scope.value(value) for name, value in self.stated.items()}
        if problem.ask != "invert":
            world.size = size if size and not self.counts else ar.whole(scope.value(problem.size))
            world.values.setdefault("n", ar.number(world.size))
            if "delta" in problem.quantities:
                world.values.setdefault("delta", problem.quantity(scope, "delta"))

    def _special(self) -> set[str]:
        """The constants of either sign that the answer compares with something."""
        compared = {k for each in self.result.value.atoms(sp.Eq) for k in each.free_symbols}
        return {k.name for k in compared if k.is_nonzero is None} & set(self.symbols)

    def _constant(self, name: str, random: np.random.Generator, attempt: int) -> Array:
        problem, symbol = self.problem, self.kinds.get(name, sp.Symbol(name))
        counted = [
            k for leaf in problem.leaves if isinstance(leaf, AbstractClass) for k in leaf._facts.values()
        ]
        if symbol.is_integer or any(name in node.names() for node in counted):
            return ar.number(int(random.integers(1, 5 + attempt)))
        is_chance = name == "delta" or any(
            name in names_in(problem.quantities.get(key, sp.S.One)) for key in _CHANCES
        )
        if (is_chance and attempt < 40) or attempt % 3 == 2:
            return ar.number(int(random.integers(1, 12)), 25)
        is_positive = (
            symbol.is_nonnegative
            or name in problem.constants.positive_by_default
            or name not in problem.constants.names
        )
        sign = 1 if is_positive or random.random() < 0.6 else -1
        return ar.number(sign * int(random.integers(1, 14 + attempt**2 // 4)), 4 if attempt % 5 < 4 else 1)

    def _is_admissible(self, world: World) -> bool:
        sample, scope = self.problem.sample, world.scope()
        if self.problem.data.get("points") and not self.symbols and not self.counts:
            return True  # nothing was drawn
        if world.points is not None:
            scope = scope.counting("i", 1, len(world.points)).bound({"x": world.points[:, None]})
            if world.labels is not None and not (sample and sample._labels):
                scope = scope.bound({"y": world.labels[:, None]})
        for condition in (*self.conditions, *map(written, sample._support if sample else ())):
            if link(condition) or comparisons(condition) or kind(condition) in ("And", "Or", "Not"):
                with suppress(Unknown):
                    if not truth(scope, condition).all():
                        return False
        return True

    def _draw(self, world: World) -> None:
        problem, sample, size = self.problem, self.problem.sample, world.size or 0
        if sample and sample._grid:
            world.points = cells_of(world.scope(), sample._grid)
            world.labels = coded_labels(world, labels_of(sample)) if sample._labels else None
        elif problem.ask not in ("invert", "holdout") and 0 < size <= _DRAWN_POINTS:
            world.points, world.labels = any_points(world, size)
            is_distinct = len(np.unique(ar.floats(world.points), axis=0)) == size
            if problem.ask in ("rademacher", "sup") and not is_distinct:
                raise Unknown("a formula in n concerns distinct points")
        if problem.ask == "sup":
            signs = problem.data.get("signs") or world.random(5).choice([-1, 1], size)
            world.signs = ar.rationals(np.array(signs, float)[:, None])
