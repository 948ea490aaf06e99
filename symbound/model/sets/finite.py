"""A finite set of parameter vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.steps import Lemma, Prose, say
from symbound.model.sets.base import Maximiser, ParameterSet, point_of_largest
from symbound.numerics.facts import Facts
from symbound.numerics.polyhedra import Vector, inner
from symbound.numerics.scaling import as_integer_rows

SUPPORT_FINITE = Lemma(
    "support-finite",
    "Try each element",
    "Over a finite set, the supremum is the largest of the values.",
    ("the set is not empty",),
)


@dataclass(frozen=True)
class FiniteSet(ParameterSet):
    lemma = SUPPORT_FINITE
    points: tuple[Vector, ...]

    @property
    def is_finite(self) -> bool:
        return True

    @property
    def corners(self) -> Sequence[Vector]:
        return self.points

    @property
    def centre(self) -> Vector | None:
        distinct = set(self.points)
        centre = tuple(sp.Add(*column) / len(distinct) for column in zip(*distinct))
        mirrored = (tuple(2 * c - a for c, a in zip(centre, point)) for point in distinct)
        return centre if all(point in distinct for point in mirrored) else None

    def normalised(self) -> tuple[sp.Expr, ParameterSet]:
        scaled = as_integer_rows(self.points)
        if scaled is None or scaled[0].is_number:
            return sp.S.One, self
        return sp.Abs(scaled[0]), FiniteSet(
            self.symbols, tuple(tuple(map(sp.Integer, row)) for row in scaled[1])
        )

    def support(self, v: Vector, facts: Facts) -> sp.Expr:
        return facts.maximum([inner(point, v) for point in self.points])

    def maximiser(self, v: Vector, facts: Facts) -> Maximiser:
        return Maximiser(point_of_largest([inner(point, v) for point in self.points], self.points, facts))

    def written(self) -> sp.Expr:
        return self._member_of(self._braces())

    def _braces(self) -> sp.Expr:
        return nt.Braces(*map(nt.row, self.points))

    def written_support(self, v: Vector) -> sp.Expr:
        values = list(dict.fromkeys(nt.combination(point, v) for point in self.points))
        return values[0] if len(values) == 1 else nt.Largest(*values)

    def explanation(self, v: Vector) -> Prose:
        return say("There are finitely many choices, {}, so take the best of them.", self.written())
