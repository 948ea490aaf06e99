"""Certified bounds on a convex minimum, in interval arithmetic.

Any allowed weights give an upper bound, and the slopes of the cost give a lower bound by duality.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import sympy as sp

from symbound import limits
from symbound.learning.fitting import exact_matrices as mx
from symbound.learning.fitting.convex_losses import Loss
from symbound.learning.fitting.newton import NewtonStage
from symbound.learning.fitting.set_geometry import padded, parameter_slices
from symbound.learning.fitting.task import BestFit
from symbound.model.sets.parameter_set import ParameterSet
from symbound.numerics import intervals as iv
from symbound.numerics.integer_scaling import spanning_rows
from symbound.numerics.interval_evaluation import array_bounds, matrix_bounds
from symbound.numerics.intervals import Bounds, Floats
from symbound.numerics.polyhedra import Vector, unit_vector


def transpose_bounds(bounds: Bounds) -> Bounds:
    """Transpose a matrix of intervals."""
    return Bounds(bounds.low.T, bounds.high.T)


@dataclass(frozen=True, eq=False)
class ConvexProblem:
    """The problem of minimising Σ loss(u_i) + Σ ridge_j·w_j² over w in the sets.

    Here u = features·w + offset at the task's points.
    """

    task: BestFit
    loss: Loss
    features: Vector
    offset: sp.Expr
    ridge: Vector
    sets: Sequence[ParameterSet]

    @cached_property
    def matrix(self) -> Bounds:
        columns = list(map(self.task.bounds, self.features))
        return Bounds(*(np.column_stack([getattr(c, end) for c in columns]) for end in ("low", "high")))

    @cached_property
    def offsets(self) -> Bounds:
        return self.task.bounds(self.offset)

    @cached_property
    def penalties(self) -> Bounds:
        return array_bounds(self.ridge)

    @cached_property
    def exact_columns(self) -> list[list[sp.Expr]] | None:
        """The exact values of each feature and then the offset. None if irrational or too many."""
        if self.task.setting.size * len(self.features) > limits.EXACT_POINTS:
            return None
        columns = list(map(self.task.values, (*self.features, self.offset)))
        return columns if mx.is_rational(columns) else None

    def arguments(self, weights: Bounds) -> Bounds:
        return iv.matrix_product(self.matrix, weights) + self.offsets

    def _penalty(self, weights: Bounds) -> Bounds:
        return iv.total(self.penalties * iv.integer_power(weights, 2))

    def upper(self, weights: Vector) -> float:
        bounds = array_bounds(weights)
        return float((iv.total(self.loss.enclose(self.arguments(bounds))) + self._penalty(bounds)).high)

    def lower(self, stage: NewtonStage) -> float:
        """A lower bound on the minimum, or -∞ if the stage's slopes prove none.

        Tangents to the cost lie below it, and the least sum of tangents has a closed form.
        """
        centre, (least, most) = iv.exactly(stage.weights), self.loss.slopes
        slopes = iv.exactly(np.clip(stage.slopes, least, most))
        gradient = self._gradient(slopes, centre)
        places = [place for _, place in parameter_slices(self.sets)]
        level = [self._loose(each, place, gradient) for each, place in zip(self.sets, places)]
        if any(level):
            room = np.minimum(
                stage.curvatures, np.where((least < slopes.low) & (slopes.low < most), np.inf, 0)
            )
            directions = [
                padded(direction, place, len(self.features))
                for place, own in zip(places, level)
                for direction in own
            ]
            slopes = self._levelled(slopes.low, room, directions)
            if not ((slopes.low >= least) & (slopes.high <= most)).all():
                return -np.inf
            gradient = self._gradient(slopes, centre)
        total = iv.total(self.loss.tangent(slopes, self.arguments(centre))) + self._penalty(centre)
        for each, place, own in zip(self.sets, places, level):
            drop = _drop(each, gradient[place], centre[place], self.penalties[place], own)
            total += iv.exactly(drop)
        return float(total.low)

    def _loose(self, shape: ParameterSet, place: slice, gradient: Bounds) -> list[Vector]:
        """The unpenalised directions of a set along which the gradient must be made exactly zero."""
        loose: list[Vector] = []
        for ray in shape.rays:
            if not _rises([ray], gradient[place], margin=100) and _opposite(ray) not in loose:
                loose.append(ray)
        ridge = self.ridge[place]
        if not loose or not any(ridge):
            return loose
        return [unit_vector(k, len(ridge)) for k, weight in enumerate(ridge) if weight == 0]

    def _gradient(self, slopes: Bounds, weights: Bounds) -> Bounds:
        return iv.matrix_product(slopes, self.matrix) + iv.exactly(2.0) * self.penalties * weights

    def _levelled(self, slopes: Floats, room: Floats, directions: list[Vector]) -> Bounds:
        """Bounds on slopes nearby that are exactly orthogonal to the features in these directions.

        They are slopes - D·B·u, where B spans those features, D holds `room`, and (BᵀDB)u = Bᵀ·slopes.
        The bounds are infinite where that is not proved to have a solution.
        """
        basis = self._basis(room, directions)
        if basis is not None and not basis.low.shape[1]:
            return iv.exactly(slopes)
        if basis is not None:
            scaled = basis * iv.exactly(room[:, None])
            gram = iv.matrix_product(transpose_bounds(basis), scaled) - iv.exactly(np.eye(basis.low.shape[1]))
            if (spread := float(iv.total(iv.absolute(gram)).high.max())) < 0.5:
                pull = iv.matrix_product(iv.exactly(slopes), basis)
                shift = pull + iv.around(0.0, 2.001 * spread * pull.size.max())
                moved = iv.exactly(slopes) - iv.matrix_product(scaled, shift)
                return iv.where(room == 0, iv.exactly(slopes), moved)
        return iv.around(slopes * np.nan, 0.0)

    def _basis(self, room: Floats, columns: list[Vector], is_reduced: bool = False) -> Bounds | None:
        """A basis of the features in these directions that is nearly orthonormal under the weights `room`."""
        if not columns:
            return self.matrix[:, :0]
        axes = [[k for k, a in enumerate(direction) if a] for direction in columns]
        is_axial = all(len(each) == 1 for each in axes)
        if is_axial:  # selecting columns needs no rounding
            chosen = self.matrix[:, [k for (k,) in axes]]
        else:
            chosen = iv.matrix_product(self.matrix, transpose_bounds(matrix_bounds(columns)))
        root = np.sqrt(room)[:, None] * iv.middle_and_radius(chosen)[0]
        lengths = np.sqrt((root * root).sum(axis=0))
        if len(root) >= len(columns) and (lengths > 1e-150).all() and np.isfinite(lengths).all():
            factor = np.linalg.qr(root / lengths, mode="r")
            if np.linalg.cond(factor) < 1e13:
                return iv.matrix_product(chosen, iv.exactly(np.linalg.inv(factor) / lengths[:, None]))
        if is_reduced or self.exact_columns is None or not mx.is_rational(columns):
            return None
        exact: Sequence[Sequence[sp.Expr]]
        if is_axial:
            exact = [self.exact_columns[k] for (k,) in axes]
        else:
            exact = mx.inner_products(columns, mx.transposed(self.exact_columns[:-1]))
        kept = spanning_rows(exact) or mx.echelon(mx.inner_products(exact, exact))[1]
        return self._basis(room, [columns[k] for k in kept], True)


def _opposite(ray: Vector) -> Vector:
    return tuple(-step for step in ray)


def _rises(rays: Sequence[Vector], gradient: Bounds, margin: float = 1) -> bool:
    if not rays:
        return True
    middle, radius = iv.middle_and_radius(iv.matrix_product(matrix_bounds(rays), gradient))
    return bool((middle > margin * radius).all())


def _drop(shape: ParameterSet, gradient: Bounds, centre: Bounds, ridge: Bounds, level: list[Vector]) -> float:
    """A lower bound on <gradient, w - centre> + Σ ridge·(w - centre)² over the set.

    The gradient is exactly zero in the `level` directions.
    """
    found, flat = [-np.inf], {*level, *map(_opposite, level)}
    is_level = np.array([unit_vector(k, len(shape.symbols)) in flat for k in range(len(shape.symbols))])
    if (is_level | (ridge.low > 0)).all():
        curved = (iv.integer_power(gradient, 2) * iv.reciprocal(iv.exactly(4.0) * ridge))[~is_level]
        found.append(-float(iv.total(curved).high))
    if _rises([ray for ray in shape.rays if ray not in flat], gradient):
        found.append(-float((shape.enclose_support(-gradient) + iv.total(gradient * centre)).high))
    elif (ridge.low > 0).all() and mx.is_rational(shape.rays):
        # The penalty pays for the part of the gradient that points down a ray.
        loose = mx.echelon([ray for ray in shape.rays if not _rises([ray], gradient, margin=100)])[0]
        kept = mx.without_part_along(tuple(map(sp.Rational, iv.middle_and_radius(gradient)[0])), loose)
        if min(mx.times(shape.rays, kept)) >= 0:
            linear = array_bounds(kept)
            paid = iv.total(iv.integer_power(gradient - linear, 2) * iv.reciprocal(iv.exactly(4.0) * ridge))
            found.append(-float((shape.enclose_support(-linear) + iv.total(linear * centre) + paid).high))
    return max(found)
