"""Classes that are made of other classes."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np
import sympy as sp

from symbound.checking.verifying.classes.function_families import MEMBERS, Family, Formula, Points
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown
from symbound.checking.verifying.evaluation.scope import Scope
from symbound.checking.verifying.evaluation.symbolic_checks import degree
from symbound.derivation import notation as nt
from symbound.model.function_classes import HypothesisClass


def formulas_of(scope: Scope, family: Family) -> list[Formula]:
    """Return formulas whose union is the class, or [] if there are none. They are found once an instance."""
    return scope.world.remembered(("formulas", family), lambda: _formulas_in(family) or [])


def _formulas_in(family: Family) -> list[Formula] | None:
    """Return formulas whose union is the class, or None if there are none."""
    if isinstance(family, Formula):
        return [family]
    if isinstance(family, Combined) and family.operation != "hull":
        parts = dict(zip((f"f_{k}" for k in range(len(family.parts))), family.parts))
        outer = nt.Terms(*map(sp.Symbol, parts)) if family.operation == "sum" else None
    elif isinstance(family, Mapped):
        parts, outer = dict(family.parts), family.formula
    else:
        return None
    if not all(lists := [_formulas_in(part) or [] for part in parts.values()]):
        return None
    if outer is None:
        return [formula for each in lists for formula in each]
    found = []
    for choice in map(_with_names_apart, product(*lists)):
        sizes = {name: size for each in choice for name, size in each.sizes.items()}
        if len({each.inputs for each in choice}) > 1:
            return None
        formula = outer.xreplace({sp.Symbol(name): each.formula for name, each in zip(parts, choice)})
        found.append(Formula(formula, sum((each.conditions for each in choice), ()), sizes, choice[0].inputs))
    return found


def _with_names_apart(formulas: Iterable[Formula]) -> list[Formula]:
    """Rename each parameter that an earlier formula has too, since each part picks its own member."""
    found: list[Formula] = []
    for each in formulas:
        taken = {name for earlier in found for name in earlier.sizes}
        # A name that is longer than all the others is new.
        new = {
            name: name + "q" * len(max([*taken, *each.sizes], key=len))
            for name in each.sizes
            if name in taken
        }
        ends = {name: ["", *map(str, range(1, each.sizes[name] + 1))] for name in new}
        symbols = {sp.Symbol(name + end): sp.Symbol(new[name] + end) for name in new for end in ends[name]}
        sizes = {new.get(name, name): size for name, size in each.sizes.items()}
        conditions = tuple(condition.xreplace(symbols) for condition in each.conditions)
        found.append(Formula(each.formula.xreplace(symbols), conditions, sizes, each.inputs))
    return found


@dataclass(eq=False)
class Combined(Family):
    """The sum, the union or the convex hull of classes."""

    operation: str  # sum, union or hull
    parts: list[Family]

    def __post_init__(self) -> None:
        self.is_by_position = any(part.is_by_position for part in self.parts)

    def support(self, scope: Scope, weights: Array, points: Points) -> Array:
        found = [part.support(scope, weights, points) for part in self.parts]
        return (ar.add if self.operation == "sum" else ar.largest)(*found)

    def outputs(self, scope: Scope) -> tuple[Array, Array] | None:
        each = [part.outputs(scope) for part in self.parts]
        return each[0] if self.operation == "union" and len(set(map(str, each))) == 1 else None

    def rows(self, scope: Scope, points: Points) -> Array:
        if self.operation == "sum":
            letters = [sp.Symbol(f"f{k}") for k in range(len(self.parts))]
            return Mapped(nt.Terms(*letters), dict(zip(map(str, letters), self.parts))).rows(scope, points)
        scope.trace.may_be_higher |= self.operation == "hull"
        return np.vstack(ar.alike(*(part.rows(scope, points) for part in self.parts)))


@dataclass(eq=False)
class Mapped(Family):
    """A formula in one member of each of some classes, and in the point and its label."""

    formula: sp.Basic
    parts: Mapping[str, Family]

    def __post_init__(self) -> None:
        self.is_by_position = any(part.is_by_position for part in self.parts.values())

    def _at(self, scope: Scope, values: Mapping[str, Array], points: Points) -> Array:
        return Formula(self.formula).predict(scope, values, points.x, points.y)[..., 0]

    def outputs(self, scope: Scope) -> tuple[Array, Array] | None:
        pairs = [pair for part in self.parts.values() if (pair := part.outputs(scope))]
        if len(pairs) < len(self.parts) or self.formula.has(sp.Symbol("y"), sp.Symbol("x")):
            return None
        values = [scope.bound(dict(zip(self.parts, each))).value(self.formula) for each in product(*pairs)]
        if pairs[1:]:
            values = [value for _, value in sorted({ar.floats(k).item(): k for k in values}.items())]
        return (values[0], values[1]) if len(values) == 2 else None

    def rows(self, scope: Scope, points: Points) -> Array:
        if len(points.x) > 1:
            is_typed = any(isinstance(leaf, HypothesisClass) for leaf in scope.world.problem.leaves)
            if is_typed or self.formula.has(sp.Symbol("y"), sp.Symbol("x")):
                raise Unknown("the members of this class can be listed on one sample only")
            points = Points(points.x[:1])  # its predictions are the same on each
        lists = [part.rows(scope, points) for part in self.parts.values()]
        if (count := math.prod(map(len, lists))) > MEMBERS:
            scope.trace.may_be_higher = True
            picks = [scope.world.random(k).integers(len(rows), size=3000) for k, rows in enumerate(lists)]
        else:
            picks = list(np.unravel_index(np.arange(count), list(map(len, lists))))
        return self._at(
            scope, {k: rows[at][..., None] for k, rows, at in zip(self.parts, lists, picks)}, points
        )

    def support(self, scope: Scope, weights: Array, points: Points) -> Array:
        (name, inner), *others = self.parts.items()
        is_affine = (
            degree(scope.definitions, self.formula, lambda node: node.is_Symbol and node.name == name) <= 1
        )
        if not others and (pair := (ar.ZERO, ar.ONE) if is_affine else inner.outputs(scope)):
            # On two values, any function is affine.
            low, high = (self._at(scope, {name: value}, points) for value in pair)
            slope = ar.divide(ar.subtract(high, low), ar.subtract(pair[1], pair[0]))
            offset = ar.multiply(weights, ar.subtract(low, ar.multiply(slope, pair[0]))).sum(-1)
            return ar.add(offset, inner.support(scope, ar.multiply(weights, slope), points))
        if formulas := formulas_of(scope, self):
            return ar.largest(*(each.support(scope, weights, points) for each in formulas))
        return super().support(scope, weights, points)
