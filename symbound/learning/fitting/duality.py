"""A convex fit in interval arithmetic: an upper bound from weights, and a lower bound from slopes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import sympy as sp

from symbound import limits
from symbound.learning.fitting import matrices as mx
from symbound.learning.fitting.losses import Loss
from symbound.learning.fitting.newton import Stage
from symbound.learning.fitting.shapes import spans_of
from symbound.learning.fitting.task import Task
from symbound.model.sets.base import ParameterSet
from symbound.numerics import intervals as iv
from symbound.numerics.evaluation import array_bounds, matrix_bounds
from symbound.numerics.intervals import Bounds, Floats
from symbound.numerics.polyhedra import Vector


def part(bounds: Bounds, index: Any) -> Bounds:
    return Bounds(bounds.low[index], bounds.high[index])


def flipped(bounds: Bounds) -> Bounds:
    return Bounds(bounds.low.T, bounds.high.T)


@dataclass(frozen=True, eq=False)
class Convex:
    """Σ loss(u_i) + Σ ridge_j·w_j² over the sets, where u = features·w + offset at the task's points."""

    task: Task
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
        """The features and then the offset, if they are rational and not too many."""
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

    def lower(self, stage: Stage) -> float:
        """Tangents to the cost lie below it, and the least sum of tangents has a closed form. -∞ if it is."""
        centre, (least, most) = iv.exactly(stage.weights), self.loss.slopes
        slopes = iv.exactly(np.clip(stage.slopes, least, most))
        gradient = self._gradient(slopes, centre)
        level = np.zeros(len(self.features), dtype=bool)
        for each, place in spans_of(self.sets):
            is_loose = not _rises_along_rays(each, part(gradient, place), margin=100)
            level[place] = is_loose & (self.penalties.low[place] == 0)
        if level.any():
            room = np.minimum(
                stage.curvatures, np.where((least < slopes.low) & (slopes.low < most), np.inf, 0)
            )
            slopes = self._levelled(slopes.low, room, np.flatnonzero(level))
            if not ((slopes.low >= least) & (slopes.high <= most)).all():
                return -np.inf
            gradient = self._gradient(slopes, centre)
        total = iv.total(self.loss.tangent(slopes, self.arguments(centre))) + self._penalty(centre)
        for each, place in spans_of(self.sets):
            drop = _drop(
                each, part(gradient, place), part(centre, place), part(self.penalties, place), level[place]
            )
            total += iv.exactly(drop)
        return float(total.low)

    def _gradient(self, slopes: Bounds, weights: Bounds) -> Bounds:
        return iv.matrix_product(slopes, self.matrix) + iv.exactly(2.0) * self.penalties * weights

    def _levelled(self, slopes: Floats, room: Floats, columns: Any) -> Bounds:
        """Bounds on slopes nearby that are exactly orthogonal to these columns. Unbounded if none is proved.

        They are slopes - D·B·u, where B spans the columns, D holds `room`, and (BᵀDB)u = Bᵀ·slopes.
        """
        basis = self._basis(room, columns)
        if basis is not None and not basis.low.shape[1]:
            return iv.exactly(slopes)
        if basis is not None:
            scaled = basis * iv.exactly(room[:, None])
            gram = iv.matrix_product(flipped(basis), scaled) - iv.exactly(np.eye(basis.low.shape[1]))
            if (spread := float(iv.total(iv.absolute(gram)).high.max())) < 0.5:
                pull = iv.matrix_product(iv.exactly(slopes), basis)
                shift = pull + iv.around(0.0, 2.001 * spread * pull.size.max())
                moved = iv.exactly(slopes) - iv.matrix_product(scaled, shift)
                return Bounds(np.where(room == 0, slopes, moved.low), np.where(room == 0, slopes, moved.high))
        return iv.around(slopes * np.nan, 0.0)

    def _basis(self, room: Floats, columns: Any, is_reduced: bool = False) -> Bounds | None:
        """Combinations of the columns that are nearly orthonormal under `room`, and as many as their rank."""
        chosen = part(self.matrix, (slice(None), columns))
        if not len(columns):
            return chosen
        root = np.sqrt(room)[:, None] * iv.middle_and_radius(chosen)[0]
        lengths = np.sqrt((root * root).sum(axis=0))
        if len(root) >= len(columns) and (lengths > 1e-150).all() and np.isfinite(lengths).all():
            factor = np.linalg.qr(root / lengths, mode="r")
            if np.linalg.cond(factor) < 1e13:
                return iv.matrix_product(chosen, iv.exactly(np.linalg.inv(factor) / lengths[:, None]))
        if is_reduced or self.exact_columns is None:
            return None
        exact = [self.exact_columns[j] for j in columns]
        return self._basis(room, columns[mx.echelon(mx.inner_products(exact, exact))[1]], True)


def _rises_along_rays(shape: Any, gradient: Bounds, margin: float = 1) -> bool:
    if not shape.rays:
        return True
    middle, radius = iv.middle_and_radius(iv.matrix_product(matrix_bounds(shape.rays), gradient))
    return bool((middle > margin * radius).all())


def _drop(shape: Any, gradient: Bounds, centre: Bounds, ridge: Bounds, is_level: Any) -> float:
    """A lower bound on <gradient, w - centre> + Σ ridge·(w - centre)² over the set."""
    gradient = Bounds(np.where(is_level, 0.0, gradient.low), np.where(is_level, 0.0, gradient.high))
    found = [-np.inf]
    if (is_level | (ridge.low > 0)).all():
        curved = part(iv.integer_power(gradient, 2) * iv.reciprocal(iv.exactly(4.0) * ridge), ~is_level)
        found.append(-float(iv.total(curved).high))
    if _rises_along_rays(shape, gradient):
        found.append(-float((shape.enclose_support(-gradient) + iv.total(gradient * centre)).high))
    return max(found)
