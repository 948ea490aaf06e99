"""The exact minimum of a convex quadratic: over all weights, or over a product of polyhedra."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import sympy as sp

from symbound.errors import UndecidedError
from symbound.learning.fitting import exact_matrices as mx
from symbound.learning.fitting.set_geometry import Generator, contains_point, generators_of
from symbound.model.case_splits import least_by
from symbound.model.recognition.constraints import Knowledge
from symbound.model.sets.ball import Ball
from symbound.model.sets.interval import Interval
from symbound.model.sets.parameter_set import Shape
from symbound.numerics.facts import Facts
from symbound.numerics.polyhedra import Vector


@dataclass(frozen=True)
class Quadratic:
    """wᵀ·gram·w - 2·momentᵀ·w + square: a sum or a mean of squares."""

    gram: Sequence[Vector]
    moment: Vector
    square: sp.Expr

    @classmethod
    def of(cls, products: Sequence[Vector]) -> "Quadratic":
        """Build from the matrix of inner products of the features and the target, which comes last."""
        *rows, last = products
        return cls([row[:-1] for row in rows], last[:-1], last[-1])

    def with_ridge(self, weights: Sequence[sp.Expr]) -> "Quadratic":
        gram = [
            tuple(a + weights[j] * int(j == k) for k, a in enumerate(row)) for j, row in enumerate(self.gram)
        ]
        return replace(self, gram=gram)

    def half_gradient(self, w: Vector) -> Vector:
        return mx.times([(*row, -b) for row, b in zip(self.gram, self.moment)], (*w, sp.S.One))

    def __call__(self, w: Vector) -> sp.Expr:
        slope = [a - b for a, b in zip(self.half_gradient(w), self.moment)]
        return mx.times([(*slope, self.square)], (*w, sp.S.One))[0]


@dataclass(frozen=True)
class Minimum:
    point: Vector  # in the closure of the sets
    free: Vector  # the shortest minimiser, if nothing limits the weights
    null: Sequence[Vector]
    how: Literal["free", "clipped", "projected", "active"]


def minimum(quadratic: Quadratic, sets: Sequence[Shape], knowledge: Knowledge) -> Minimum | None:
    """Minimise the quadratic over the sets. Returns None if a curved set leaves no closed form."""
    some, null, pivots = mx.solutions(quadratic.gram, quadratic.moment)
    if not mx.is_rational(quadratic.gram):
        _require_rank(mx.determinant([[quadratic.gram[j][k] for k in pivots] for j in pivots]), knowledge)
    free, facts = mx.without_part_along(some, null), knowledge.facts
    inside = contains_point(sets, free, facts)
    if inside:
        return Minimum(free, free, null, "free")
    if len(free) == 1 and isinstance(span := sets[0], Interval) and inside is None and span.is_closed:
        return Minimum((sp.Min(sp.Max(free[0], span.low), span.high),), free, null, "clipped")
    generators, is_complete = generators_of(sets)
    if not is_complete and (projected := _projection(quadratic, sets, free, facts)):
        return Minimum(projected, free, null, "projected")
    point = _active_set(quadratic, generators, facts)
    return Minimum(point, free, null, "active") if is_complete or contains_point(sets, point, facts) else None


def _require_rank(minor: sp.Expr, knowledge: Knowledge) -> None:
    """Check or assume that this minor of the Gram matrix is nonzero, so that the rank is the generic one."""
    if minor.is_number and not knowledge.facts.positive(minor):
        raise UndecidedError(
            "The rank hinges on an identity among irrational numbers. Drop a repeated feature."
        )
    top = sp.factor_list(sp.numer(sp.together(minor)))[1] if not minor.is_number else []
    for factor, _ in top:
        if not knowledge.facts.nonzero(factor):
            knowledge.assumed.append(sp.Ne(factor, 0, evaluate=False))
    if top and knowledge.facts.relations and knowledge.facts.given(knowledge.assumed).is_contradictory():
        raise UndecidedError(
            "The declarations make the features linearly dependent, though their formulas do not show it. "
            "Write equal values alike."
        )


def _projection(quadratic: Quadratic, sets: Sequence[Shape], free: Vector, facts: Facts) -> Vector | None:
    """Project the free minimiser onto a Euclidean ball. None unless the Gram matrix is a multiple of I."""
    ball, scale = sets[0], quadratic.gram[0][0]
    is_round = isinstance(ball, Ball) and ball.is_euclidean and len(set(ball.scales)) == 1
    is_even = all(a == scale * int(j == k) for j, row in enumerate(quadratic.gram) for k, a in enumerate(row))
    if len(sets) > 1 or not is_round or not is_even or scale == 0:
        return None
    assert isinstance(ball, Ball)
    offset = [w - c for w, c in zip(free, ball.middle)]
    length, radius = sp.sqrt(mx.times([offset], offset)[0]), ball.radius * ball.scales[0]
    if facts.sign(length - radius) < 0:
        return None
    return tuple(c + radius * u / length for c, u in zip(ball.middle, offset))


def _active_set(quadratic: Quadratic, generators: Sequence[Generator], facts: Facts) -> Vector:
    """Minimise over the polyhedra by Wolfe's active-set method.

    The point is a mixture of corners and rays, and each round adds the one of steepest descent. The value
    falls in each round and the point is the minimum over a face, so no face comes up twice.
    """
    mixture = dict.fromkeys({g.block: g for g in generators if not g.is_ray}.values(), sp.S.One)
    while True:
        point = mx.times(mx.transposed([each.vector for each in mixture]), list(mixture.values()))
        heights = dict(
            zip(generators, mx.times([g.vector for g in generators], quadratic.half_gradient(point)))
        )
        level = {each.block: heights[each] for each in mixture if not each.is_ray}
        slopes = {
            g: height if g.is_ray else mx.lowest_terms(height - level[g.block])
            for g, height in heights.items()
        }
        falling = [each for each, slope in slopes.items() if facts.signs(slope) == {-1}]
        if not falling:
            for slope in (slope for slope in slopes.values() if not facts.nonnegative(slope)):
                facts.sign(slope)  # raises, since the sign is undecided
            return point
        is_numeric = all(slopes[each].is_Rational for each in falling)
        mixture[min(falling, key=slopes.__getitem__) if is_numeric else falling[0]] = sp.S.Zero
        mixture = _best_on_a_face(quadratic, mixture, facts)


def _best_on_a_face(
    quadratic: Quadratic, mixture: dict[Generator, sp.Expr], facts: Facts
) -> dict[Generator, sp.Expr]:
    while True:
        bases = {each.block: each for each in mixture if not each.is_ray}
        others = [each for each in mixture if bases[each.block] is not each]
        start = tuple(sp.Add(*column) for column in zip(*(base.vector for base in bases.values())))
        moves = [
            g.vector if g.is_ray else tuple(a - b for a, b in zip(g.vector, bases[g.block].vector))
            for g in others
        ]
        aim = dict.fromkeys(bases.values(), sp.S.One)
        if moves:
            curvature = mx.inner_products(mx.inner_products(moves, quadratic.gram), moves)
            for each, share in zip(
                others, mx.solutions(curvature, mx.times(moves, quadratic.half_gradient(start)))[0]
            ):
                aim[each] = -share
                aim[bases[each.block]] += sp.S.Zero if each.is_ray else share
        room = [
            mixture[g] / (mixture[g] - share)
            for g, share in aim.items()
            if facts.sign(mx.lowest_terms(share)) < 0
        ]
        if not room:
            return {each: share for each in mixture if facts.sign(share := mx.lowest_terms(aim[each]))}
        step = room[least_by(room, lambda gap: facts.sign(mx.lowest_terms(gap)))[0]]
        moved = {each: mx.lowest_terms(share + step * (aim[each] - share)) for each, share in mixture.items()}
        mixture = {each: share for each, share in moved.items() if facts.sign(share)}
