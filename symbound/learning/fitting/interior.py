"""Reparametrise convex parameter sets by coordinates z that suit a barrier method."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import sympy as sp

from symbound.learning.fitting import exact_matrices as mx
from symbound.learning.fitting.newton import Barrier, Curved, ball_slack, ellipsoid_slack
from symbound.learning.fitting.set_geometry import is_free, is_polyhedral, padded, parameter_slices
from symbound.model.sets.ball import Ball
from symbound.model.sets.ellipsoid import Ellipsoid
from symbound.model.sets.parameter_set import ParameterSet, Shape
from symbound.numerics.interval_evaluation import array_bounds, matrix_bounds
from symbound.numerics.intervals import Floats
from symbound.numerics.polyhedra import Vector, unit_vector


def is_convex(shape: Shape) -> bool:
    """Whether the set is a polyhedron, or a round convex set with an interior for the barrier method."""
    if isinstance(shape, Ball | Ellipsoid) and not is_polyhedral(shape):
        is_round = isinstance(shape, Ellipsoid) or (shape.p.is_Rational and shape.p > 1)
        return bool(is_round and shape.operator != "=" and shape.radius != 0)
    return is_polyhedral(shape)


@dataclass(frozen=True)
class Interior:
    """The weights are origin + Σ z_k·moves[k], where each of `slacks` times (z, 1) is positive.

    For a polyhedron, z holds the shares of its corners and rays. Round sets add conditions to the barrier.
    """

    origin: Vector
    moves: list[Vector]
    slacks: list[Vector]
    barrier: Barrier

    @classmethod
    def of(cls, sets: Sequence[ParameterSet], lengths: Floats) -> "Interior":
        """Choose coordinates for these sets. `lengths` gives the typical size of each weight."""
        origin: list[sp.Expr] = []
        moves: list[Vector] = []
        start: list[float] = []
        conditions: list[tuple[dict[int, int], int]] = []
        curved: list[tuple[slice, Curved]] = []
        endless: list[int] = []
        for each, place in parameter_slices(sets):
            first, width = len(moves), len(each.symbols)
            if isinstance(each, Ball | Ellipsoid) and not is_polyhedral(each):
                base, own = each.middle, [unit_vector(k, width) for k in range(width)]
                signs, slack = _round(each)
                curved.append((slice(first, first + width), slack))
                conditions += [({first + k: sign}, 0) for k, sign in enumerate(signs) if sign]
                reach = _floats([each.radius * s for s in each.scales]) if isinstance(each, Ball) else 0.0
                start += list(np.array(signs) * reach / (2 * width))
            elif is_free(each):
                base, own = (sp.S.Zero,), [(sp.S.One,)]
                start.append(0.0)
            else:
                assert isinstance(each, ParameterSet) and each.corners
                base, *corners = each.corners
                own = [*(tuple(a - b for a, b in zip(corner, base)) for corner in corners), *each.rays]
                conditions += [({first + k: 1}, 0) for k in range(len(own))]
                if corners:
                    conditions.append(({first + k: -1 for k in range(len(corners))}, 1))
                start += [1 / (len(corners) + 1)] * len(corners)
                start += [1 / np.abs(_floats(ray) / lengths[place]).max() for ray in each.rays]
                endless += range(first + len(corners), first + len(own))
            origin += base
            moves += [padded(move, place, len(lengths)) for move in own]
        rows = [[*(weights.get(k, 0) for k in range(len(moves))), level] for weights, level in conditions]
        flat = np.array(rows, dtype=float).reshape(len(rows), len(moves) + 1)
        lift = matrix_bounds(moves).low.T if moves else np.zeros((len(origin), 0))
        barrier = Barrier(_floats(origin), lift, np.array(start), flat, curved, endless)
        return cls(tuple(origin), moves, [tuple(map(sp.Integer, row)) for row in rows], barrier)

    def weights(self, z: Sequence[sp.Expr]) -> Vector:
        return mx.times(mx.transposed([*self.moves, self.origin]), (*z, sp.S.One))


def _floats(values: Sequence[sp.Expr]) -> Floats:
    return np.asarray(array_bounds(values).low)


def _round(shape: Ball | Ellipsoid) -> tuple[Sequence[int], Curved]:
    if isinstance(shape, Ball):
        return shape.signs, ball_slack(_floats([shape.radius * s for s in shape.scales]), float(shape.p))
    form = matrix_bounds(shape.matrix).low / _floats([shape.radius**2])
    return [0] * len(shape.symbols), ellipsoid_slack(form)
