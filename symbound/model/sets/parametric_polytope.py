"""A polyhedron whose bounds are symbols, so that which of its corners are vertices is not known."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.steps import Prose, say
from symbound.errors import UnsupportedError
from symbound.lemmas.support_lemmas import SUPPORT_DUALITY
from symbound.model.sets.parameter_set import Maximiser, ParameterSet, point_of_largest
from symbound.numerics.facts import Facts
from symbound.numerics.intervals import Bounds
from symbound.numerics.polyhedra import Vector, inner


@dataclass(frozen=True)
class ParametricPolytope(ParameterSet):
    lemma = SUPPORT_DUALITY
    rows: tuple[Vector, ...]
    bounds: Vector
    condition: sp.Expr
    rays: tuple[Vector, ...] = ()

    @cached_property
    def _bases(self) -> list[tuple[list[list[sp.Expr]], Vector]]:
        """The multipliers and the corner for each choice of as many constraints as there are parameters."""
        bases = []
        for chosen in combinations(range(len(self.rows)), len(self.symbols)):
            matrix = sp.Matrix([self.rows[k] for k in chosen])
            if matrix.det() != 0:
                inverse = matrix.inv()
                corner = inverse * sp.Matrix([self.bounds[k] for k in chosen])
                bases.append((inverse.T.tolist(), tuple(corner.expand())))
        return bases

    def _bounding_corners(self, v: Vector, facts: Facts) -> list[Vector]:
        return [
            corner
            for multipliers, corner in self._bases
            if all(facts.sign(inner(row, v)) >= 0 for row in multipliers)
        ]

    def support(self, v: Vector, facts: Facts) -> sp.Expr:
        values = [inner(corner, v) for corner in self._bounding_corners(v, facts)]
        return sp.Min(*(values[k] for k in facts.contenders([-value for value in values])), evaluate=False)

    def maximiser(self, v: Vector, facts: Facts) -> Maximiser:
        # A corner that bounds the sum from above and is feasible is optimal, and one always is.
        corners = list(dict.fromkeys(self._bounding_corners(v, facts)))
        slacks = [
            [bound - inner(row, corner) for row, bound in zip(self.rows, self.bounds)] for corner in corners
        ]
        feasibility = [-facts.maximum([sp.S.Zero, *(-slack for slack in row)]) for row in slacks]
        return Maximiser(point_of_largest(feasibility, corners, facts))

    def enclose_support(self, v: Bounds) -> Bounds:
        raise UnsupportedError(
            "A numeric method needs numbers for the bounds of this set. Give its constants values."
        )

    def written(self) -> sp.Expr:
        return self.condition

    def written_support(self, v: Vector) -> sp.Expr:
        return nt.Call(sp.Symbol("h"), *v)

    def explanation(self, v: Vector) -> Prose:
        return say(
            "The constraints are {}. Adding them up with weights that are not negative, so that the left "
            "side becomes {}, gives an upper bound. By linear programming duality the least such bound, {}, "
            "is the supremum.",
            nt.Listing(
                *(
                    nt.Chain(nt.combination(row, self.symbols), "≤", b)
                    for row, b in zip(self.rows, self.bounds)
                )
            ),
            nt.combination(self.symbols, v),
            self.written_support(v),
        )
