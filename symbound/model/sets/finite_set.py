"""A finite set of parameter vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from symbound.derivation import notation as nt
from symbound.derivation.steps import Prose, say
from symbound.lemmas.support_lemmas import SUPPORT_FINITE
from symbound.model.sets.parameter_set import Maximiser, ParameterSet, at_corners, point_of_largest
from symbound.numerics.facts import Facts
from symbound.numerics.integer_scaling import as_integer_rows, as_integers
from symbound.numerics.polyhedra import Vector, inner

_MANY = 64


@dataclass(frozen=True)
class FiniteSet(ParameterSet):
    lemma = SUPPORT_FINITE
    is_finite = True
    points: tuple[Vector, ...]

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
        if (best := self._best_in_integers(v)) is not None:
            return inner(best, v)
        return facts.maximum([inner(point, v) for point in self.points])

    def maximiser(self, v: Vector, facts: Facts) -> Maximiser:
        if (best := self._best_in_integers(v)) is not None:
            return Maximiser(best)
        return Maximiser(point_of_largest(at_corners(self, v), self.points, facts))

    def _best_in_integers(self, v: Vector) -> Vector | None:
        """The first of the best points, if there are many and all numbers are rational."""
        if self._integer_points is None or not all(a.is_Rational for a in v):
            return None
        scaled = as_integers(v)
        assert scaled is not None
        return self.points[int(np.argmax(self._integer_points.dot(np.array(scaled[1], dtype=object))))]

    @cached_property
    def _integer_points(self) -> NDArray[np.object_] | None:
        """The points scaled by a positive number to integers, if they are many and rational."""
        if len(self.points) < _MANY or not all(a.is_Rational for point in self.points for a in point):
            return None
        scaled = as_integer_rows(self.points)
        return None if scaled is None else np.array(scaled[1], dtype=object)

    def written(self) -> sp.Expr:
        return self._member_of(self._braces())

    def _braces(self) -> sp.Expr:
        return nt.Braces(*map(nt.row, self.points))

    def written_support(self, v: Vector) -> sp.Expr:
        values = list(dict.fromkeys(nt.combination(point, v) for point in self.points))
        return values[0] if len(values) == 1 else nt.Largest(*values)

    def explanation(self, v: Vector) -> Prose:
        return say("There are finitely many choices, {}, so take the best of them.", self.written())
