"""The score of a linear class over one parameter set: the set's support function."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import sympy as sp

from symbound.model.sets.ball import Ball
from symbound.model.sets.parameter_set import ParameterSet
from symbound.numerics import intervals as iv
from symbound.numerics.facts import Facts
from symbound.numerics.interval_evaluation import constant_bounds
from symbound.numerics.intervals import Bounds
from symbound.numerics.polyhedra import Vector
from symbound.suprema.batches import Batch, Features
from symbound.suprema.linear_forms import SumValues, SumWeights
from symbound.suprema.scores import Best, Point, Score, UnboundedDirection

_OPERATIONS_AT_ONCE = 2**23


@dataclass(frozen=True)
class SupportScore(Score):
    """The support function of one set at `v`, which holds a signed sum, or zero, for each coordinate.

    Where the set's coordinates are not the declared parameters, `recover` turns a maximiser into parameter
    values, and `meanings` gives each coordinate as a formula in the parameters.
    """

    set: ParameterSet
    v: Vector
    recover: Callable[[Vector, SumValues], Point | None] | None = None
    meanings: tuple[sp.Expr, ...] = ()

    def _vector(self, at: SumValues) -> Vector:
        return tuple(symbol if symbol == 0 else at[symbol] for symbol in self.v)

    def _form(self, weights: Vector) -> SumWeights:
        return {symbol: weight for symbol, weight in zip(self.v, weights) if symbol != 0 and weight != 0}

    def value(self, at: SumValues, facts: Facts) -> sp.Expr:
        return self.set.support(self._vector(at), facts)

    def best(self, at: SumValues, facts: Facts) -> Best:
        found = self.set.maximiser(self._vector(at), facts)
        if found.point is None:
            return Best(None, found.attained)
        if self.recover is None or found.attained is False:
            return Best(dict(zip(self.set.symbols, found.point)), found.attained)
        return Best(self.recover(found.point, at), found.attained)

    def written(self) -> sp.Expr:
        return self.set.written_support(self.v)

    def symbols(self) -> list[sp.Expr]:
        return [symbol for symbol in self.v if symbol != 0]

    def escapes(self) -> Iterator[UnboundedDirection]:
        for ray in self.set.rays:
            yield UnboundedDirection(dict(zip(self.meanings or self.set.symbols, ray)), self._form(ray))

    def is_closed(self) -> bool:
        return self.set.is_closed

    def odd_part(self) -> SumWeights | None:
        centre = self.set.centre
        return None if centre is None else self._form(centre)

    def corners(self) -> list[SumWeights] | None:
        corners = self.set.sparse_corners
        if corners is None:
            return None
        return [{self.v[k]: a for k, a in corner.items() if self.v[k] != 0} for corner in corners]

    @property
    def uses_single_signs(self) -> bool:
        return any(symbol.is_Indexed for symbol in self.v)

    @property
    def is_root_of_square(self) -> bool:
        """Whether the set is Euclidean and centred at 0, so that the score is sqrt(σᵀGσ) for some G."""
        return self.set.is_euclidean and not any(self.set.centre or ())

    def normalised(self) -> tuple[sp.Expr, Score]:
        unit, shape = self.set.normalised()
        return unit, replace(self, set=shape)

    def operations(self) -> int:
        return self.set.support_operations

    def enclose(self, batch: Batch) -> Bounds:
        return self.set.enclose_support(batch.sums(self.v))

    def prediction_range(self, features: Features) -> Bounds:
        if self.is_root_of_square:
            reach = self.reach(features).high
            return Bounds(-reach, reach)
        if self.uses_single_signs:
            return Bounds(self.set.corner_bounds.low.min(axis=1), self.set.corner_bounds.high.max(axis=1))
        step = max(1, _OPERATIONS_AT_ONCE // self.operations())
        return features.linear_range(self.v, self.set.enclose_support, step)

    def reach(self, features: Features) -> Bounds:
        """Enclose the largest prediction at each point. Needs `is_root_of_square`, or an interval about 0."""
        if self.uses_single_signs:
            return iv.sqrt(Bounds(np.diag(self.set.form_bounds.low), np.diag(self.set.form_bounds.high)))
        if isinstance(self.set, Ball) and set(self.set.scales) == {1}:
            return features.lengths(tuple(self.symbols())) * constant_bounds(self.set.radius)
        return self.set.enclose_support(features.at_points(self.v, slice(None)))

    def gram(self, features: Features) -> Bounds:
        """Enclose the matrix G for which the score is sqrt(σᵀGσ). Needs `is_root_of_square`."""
        if self.uses_single_signs:
            return self.set.form_bounds
        rows = features.at_points(self.v, slice(None))
        return iv.matrix_product(
            iv.matrix_product(rows, self.set.form_bounds), Bounds(rows.low.T, rows.high.T)
        )
