"""Polyhedra whose vertices are known, and the simplex."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.steps import Prose, say
from symbound.errors import UndecidedError
from symbound.language.to_sympy import compare
from symbound.lemmas.support_lemmas import SUPPORT_POLYTOPE, SUPPORT_SIMPLEX
from symbound.model.recognition.constraints import Symbols
from symbound.model.sets.finite_set import FiniteSet
from symbound.model.sets.parameter_set import Maximiser, ParameterSet, Sparse, at_corners, point_of_largest
from symbound.numerics.facts import Facts
from symbound.numerics.interval_evaluation import constant_bounds
from symbound.numerics.intervals import Bounds
from symbound.numerics.max_over import MaxOver
from symbound.numerics.polyhedra import Vector, hull_facets, inner, unit_vector


@dataclass(frozen=True)
class Polytope(FiniteSet):
    """The set hull(points) + cone(rays), less the faces where a `strict` <row, w> < bound fails."""

    lemma = SUPPORT_POLYTOPE
    is_finite = False
    rays: tuple[Vector, ...] = ()
    strict: tuple[tuple[Vector, sp.Expr], ...] = ()
    condition: sp.Expr | None = None

    @property
    def is_closed(self) -> bool:
        return not self.strict

    def conditions(self, facts: Facts) -> Sequence[sp.Basic]:
        """The typed constraints or, for a hull that was typed by its corners, its facets."""
        if self.constraints:
            return self.constraints
        return [
            compare(inner(row, (sp.S.One, *self.symbols)), operator, sp.S.Zero)
            for rows, operator in zip(hull_facets(self.points, facts), (">=", "="))
            for row in rows
        ]

    def maximiser(self, v: Vector, facts: Facts) -> Maximiser:
        at_vertex = super().maximiser(v, facts)
        if not self.strict:
            return at_vertex
        try:
            middle = self._middle_of_best_face(v, facts)
            # A strict constraint that holds anywhere on a face holds in its middle.
            attained = all(facts.sign(bound - inner(row, middle)) > 0 for row, bound in self.strict)
        except UndecidedError:
            return Maximiser(at_vertex.point, None)
        return Maximiser(middle) if attained else Maximiser(at_vertex.point, False)

    def _middle_of_best_face(self, v: Vector, facts: Facts) -> Vector:
        best = self.support(v, facts)
        face = [point for point in self.points if facts.sign(best - inner(point, v)) == 0]
        level = [ray for ray in self.rays if facts.sign(inner(ray, v)) == 0]
        return tuple(
            sp.Add(*column) / len(face) + sp.Add(*(ray[k] for ray in level))
            for k, column in enumerate(zip(*face))
        )

    def written(self) -> sp.Expr:
        hull = self._member_of(nt.Product(nt.Mark("conv"), self._braces()))
        return hull if self.condition is None else self.condition

    def explanation(self, v: Vector) -> Prose:
        vertices = nt.Listing(*map(nt.row, self.points))
        if not self.rays:
            return say(
                "A linear function on a polytope is largest at a vertex. The vertices {} are {}.",
                "of its closure" if self.strict else say("for {}", nt.row(self.symbols)),
                vertices,
            )
        return say(
            "The set is spanned by the points {} and runs on without end in the directions {}. If the sum "
            "grows in none of those directions, it is largest at one of the points.",
            vertices,
            nt.Listing(*map(nt.row, self.rays)),
        )


@dataclass(frozen=True)
class Simplex(FiniteSet):
    """The set w >= 0 with sum(w) = total or, if it has slack, sum(w) <= total."""

    lemma = SUPPORT_SIMPLEX
    is_finite = False
    total: sp.Expr
    has_slack: bool

    @classmethod
    def of(cls, symbols: Symbols, total: sp.Expr, has_slack: bool) -> "Simplex":
        size = len(symbols)
        tips = tuple(unit_vector(k, size, total) for k in range(size))
        return cls(symbols, ((sp.S.Zero,) * size, *tips) if has_slack else tips, total, has_slack)

    @property
    def sparse_corners(self) -> Sequence[Sparse]:
        tips = [{k: self.total} if self.total != 0 else {} for k in range(len(self.symbols))]
        return [{}, *tips] if self.has_slack else tips

    @property
    def centre(self) -> Vector | None:
        return super().centre if len(self.points) <= 2 or self.total == 0 else None

    def normalised(self) -> tuple[sp.Expr, ParameterSet]:
        if self.total.is_number:
            return sp.S.One, self
        return sp.Abs(self.total), self.of(self.symbols, sp.S.One, self.has_slack)

    def enclose_support(self, v: Bounds) -> Bounds:
        least = 0.0 if self.has_slack else -math.inf
        largest = Bounds(v.low.max(axis=-1, initial=least), v.high.max(axis=-1, initial=least))
        return largest * constant_bounds(self.total)

    @property
    def support_operations(self) -> int:
        return 100 * len(self.symbols)

    def support(self, v: Vector, facts: Facts) -> sp.Expr:
        return self.total * facts.maximum(self._options(v))

    def maximiser(self, v: Vector, facts: Facts) -> Maximiser:
        return Maximiser(point_of_largest(at_corners(self, v), self.points, facts))

    def _options(self, v: Vector) -> Vector:
        return (sp.S.Zero, *v) if self.has_slack else v

    def written(self) -> sp.Expr:
        budget = nt.Chain(nt.Terms(*self.symbols), "≤" if self.has_slack else "=", self.total)
        return nt.Listing(nt.Chain(nt.Listing(*self.symbols), "≥", 0), budget)

    def written_support(self, v: Vector) -> sp.Expr:
        return nt.product(self.total, nt.Largest(*self._options(v)))

    def explanation(self, v: Vector) -> Prose:
        return say(
            "No weight is negative and they add up to {}{}, so it is best to put all of that on the largest "
            "coordinate of {}{}.",
            "at most " if self.has_slack else "",
            self.total,
            nt.row(v),
            ", or to use none of it if every coordinate is negative" if self.has_slack else "",
        )

    def in_any_dimension(self, v: sp.Expr, v_j: sp.Expr, j: sp.Symbol, d: sp.Expr) -> sp.Expr:
        largest = MaxOver(v_j, j, d)
        return nt.product(self.total, nt.Largest(0, largest) if self.has_slack else largest)
