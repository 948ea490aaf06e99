"""Function classes, represented by their predictions and their largest weighted sum on given points."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations, islice, product

import numpy as np
import sympy as sp

from symbound.checking.verifying.classes.parameter_regions import Region
from symbound.checking.verifying.classes.supremum_search import TooLong, near_landmarks, supremum
from symbound.checking.verifying.classes.z3_labelings import exact_predictions, is_stepwise
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown
from symbound.checking.verifying.evaluation.name_lookup import kernel_at
from symbound.checking.verifying.evaluation.node_inspection import kind
from symbound.checking.verifying.evaluation.scope import Scope, T, once
from symbound.checking.verifying.evaluation.symbolic_checks import degree

LISTED_POINTS = 16
MEMBERS = 20_000
_CROSSINGS = 12


@dataclass(frozen=True)
class Points:
    """A batch of samples. Inputs and labels both have the axes (sample, point, coordinate)."""

    x: Array
    y: Array | None = None

    @classmethod
    def one(cls, x: Array, y: Array | None = None) -> "Points":
        """Make a batch of one sample, from its rows."""
        return cls(x[None], None if y is None else y[None])

    def distinct(self) -> tuple["Points", Array]:
        """Return one sample of the distinct labelled points, and each original point's index in it."""
        both = ar.floats(self.x if self.y is None else ar.stack([self.x, self.y]))
        _, first, places = np.unique(both.reshape(-1, both.shape[-1]), True, True, axis=0)
        x, y = (None if t is None else t.reshape(-1, t.shape[-1])[None, first] for t in (self.x, self.y))
        assert x is not None
        return Points(x, y), places.reshape(both.shape[:2])


class Family:
    """A function class, as `verify` represents it."""

    is_by_position = False  # whether predictions go with a point's number, and not with its value

    def rows(self, scope: Scope, points: Points) -> Array:
        """Return each member's predictions on one sample. The trace says if some may be missing."""
        raise Unknown("the members of this class cannot be listed")

    def outputs(self, scope: Scope) -> tuple[Array, Array] | None:
        """Return a classifier's outputs for false and for true, or None if it is not written as one."""
        return None

    def support(self, scope: Scope, weights: Array, points: Points) -> Array:
        """Return the supremum of Σ weight·prediction over the class, for each row of weights."""
        if len(points.x) > 1 and not self.is_by_position:
            points, weights = _pooled(points, weights)
        rows = self.rows(scope, points)
        if len(rows) * len(weights) > ar.CELLS:
            raise Unknown("the class has too many members to try")
        if len(rows) * weights.size > 100_000:
            rows = ar.floats(rows)
        rows, weights = ar.alike(rows, weights)
        sums = rows @ weights.T
        if scope.trace.may_be_higher and not ar.is_precise(sums):  # a search must not gain from rounding
            sums = sums - 1e-15 * np.abs(rows).sum(-1, keepdims=True) * np.abs(weights).max(initial=0)
        return ar.peak(sums)


def _pooled(points: Points, weights: Array) -> tuple[Points, Array]:
    distinct, places = points.distinct()
    if distinct.x.shape[1] > LISTED_POINTS:
        raise Unknown("the samples have too many distinct points")
    pooled = [ar.choose(places == k, weights, 0 * weights).sum(-1) for k in range(distinct.x.shape[1])]
    return distinct, np.array(pooled).T


@dataclass(eq=False)
class Formula(Family):
    """A class that is given by a formula and conditions on its parameters."""

    formula: sp.Basic
    conditions: tuple[sp.Basic, ...] = ()
    sizes: Mapping[str, int] = field(default_factory=dict)
    inputs: tuple[str, ...] = ("x",)

    def region(self, scope: Scope) -> Region:
        return scope.world.remembered(self, lambda: Region(scope, self.sizes, self.conditions))

    def predict(self, scope: Scope, names: Mapping[str, Array], x: Array, y: Array | None = None) -> Array:
        inputs = [x] if len(self.inputs) == 1 else [x[..., k : k + 1] for k in range(len(self.inputs))]
        given = {**names, **dict(zip(self.inputs, inputs)), **({} if y is None else {"y": y})}
        shape = np.broadcast_shapes(*(value.shape[:-1] for value in given.values()), (1,))
        values = replace(scope, names=given, shape=shape).value(self.formula)
        return np.broadcast_to(values, (*shape, 1))

    def outputs(self, scope: Scope) -> tuple[Array, Array] | None:
        if kind(self.formula) != "Cases":
            return None
        return scope.value(self.formula.args[2]), scope.value(self.formula.args[0])

    def predictions(self, scope: Scope, at: Array, points: Points) -> Array:
        """Map parameters with axes (candidate, sample, parameter) to (candidate, sample, point)."""
        names = self.region(scope).names(at[:, :, None])
        labels = None if points.y is None else points.y[None]
        return self.predict(scope, names, points.x[None], labels)[..., 0]

    def listed_rows(self, scope: Scope, points: Points) -> Array | None:
        """Return the predictions of all members, or None if they cannot all be listed."""
        region = self.region(scope)
        if region.members is not None:
            return self.predictions(scope, region.members[:, None], points)[:, 0]
        if points.x.shape[1] > LISTED_POINTS or not is_stepwise(self.formula, region):
            return None
        return self._once(scope, points, exact_predictions)

    def _once(self, scope: Scope, points: Points, compute: Callable[[Scope, "Formula", Points], T]) -> T:
        """Cache the computed rows, since many steps and the result's other parts ask for them."""
        cells = [ar.floats(each).tobytes() for each in (points.x, points.y) if each is not None]
        key = compute, scope.world.key, self.formula, self.conditions, scope.edition, *cells
        return once(scope.world.shared, key, lambda: compute(scope, self, points))

    def rows(self, scope: Scope, points: Points) -> Array:
        if (listed := self.listed_rows(scope, points)) is not None:
            return listed
        scope.trace.may_be_higher = True
        rows = self._once(scope, points, _searched_rows)
        for point in scope.world.memory.get(("offered", self), ()):
            rows = np.vstack([rows, ar.floats(self.predictions(scope, point[None, None], points)[0])])
        return rows

    def support(self, scope: Scope, weights: Array, points: Points) -> Array:
        region = self.region(scope)
        is_linear = degree(region.scope.definitions, self.formula, region.moves) <= 1
        is_listed = not is_linear and is_stepwise(self.formula, region)
        if is_listed and (len(points.x) == 1 or len(np.unique(ar.floats(points.x))) <= LISTED_POINTS):
            return super().support(scope, weights, points)

        def objective(at: Array) -> Array:
            values, factors = ar.alike(self.predictions(scope, at, points), weights)
            return values[:, 0] @ factors.T if values.shape[1] == 1 else (values * factors).sum(-1)

        try:
            found = supremum(scope, region, objective, is_linear, weights.size)
        except TooLong:
            if len(points.x) > 1:
                raise
            found = np.array([-np.inf])
        else:
            if is_listed and region.members is None:  # each sample has its steps in other places
                landmarks = ar.floats(points.x).reshape(len(points.x), -1)
                return ar.largest(found, near_landmarks(region, objective, weights.size, landmarks))
            if is_linear or len(points.x) > 1 or weights.size < 1000:
                return found
        # Many cases leave each a short search, but one large cloud of members serves them all.
        return ar.largest(found, super().support(scope, weights, points))


def _searched_rows(scope: Scope, family: Formula, points: Points) -> Array:
    """Return the predictions of random members. Step functions are crossed, to find labelings between."""
    region, count = family.region(scope), int(np.clip(500_000 // points.x.size, 16, 4000))
    cloud, found = region.cloud(count, points.x[0]), dict[bytes, tuple[Array, Array]]()
    for _ in range(_CROSSINGS if is_stepwise(family.formula, region) else 1):
        rows, known = ar.floats(family.predictions(scope, cloud[:, None], points)[:, 0]), len(found)
        found |= {row.tobytes(): (row, at) for row, at in zip(rows, cloud) if np.isfinite(row).all()}
        if not known < len(found) < MEMBERS:
            break
        random = scope.world.random(len(found))
        a, b = np.array([at for _, at in found.values()])[random.integers(len(found), size=(2, count))]
        shares = np.where(
            random.random((count, 1)) < 0.5, random.random((count, 1)) ** 2, random.random(a.shape) < 0.5
        )
        cloud = a + shares * (b - a)
        if not len(cloud := cloud[region.holds(cloud, 0)]):
            break
    return np.array([row for row, _ in found.values()])


@dataclass(eq=False)
class Table(Family):
    """A finite class, with a row of predictions for each member."""

    cells: Array
    is_by_position = True

    def rows(self, scope: Scope, points: Points) -> Array:
        if self.cells.shape[1] != points.x.shape[1]:
            raise Unknown("the class is listed on another sample")
        return self.cells

    def outputs(self, scope: Scope) -> tuple[Array, Array] | None:
        values = np.unique(ar.floats(self.cells))
        return (ar.rationals(values[:1]), ar.rationals(values[1:])) if len(values) == 2 else None


@dataclass(eq=False)
class AbstractExample(Family):
    """An example of an abstract class: as many labelings as it may have, those with the fewest +1 first."""

    count: Callable[[Scope, Array], Array]
    is_by_position = True

    def outputs(self, scope: Scope) -> tuple[Array, Array] | None:
        return -ar.ONE, ar.ONE

    def rows(self, scope: Scope, points: Points) -> Array:
        size = points.x.shape[1]
        if size > 12:
            raise Unknown("the class is not given by a formula")
        chosen = (subset for k in range(size + 1) for subset in combinations(range(size), k))
        count = ar.whole(ar.floor(self.count(scope, ar.number(size))))
        return np.array(
            [[1.0 if i in subset else -1.0 for i in range(size)] for subset in islice(chosen, count)]
        )


@dataclass(eq=False)
class Everything(Family):
    """The class of all functions with values in a given set."""

    values: Formula  # the constant functions

    def support(self, scope: Scope, weights: Array, points: Points) -> Array:
        if weights.size * weights.shape[1] > ar.CELLS:
            raise Unknown("the sample is too large")
        x = ar.floats(points.x)
        same = (x[:, :, None] == x[:, None]).all(-1)
        pooled = ar.choose(same, weights[:, None], 0 * weights[:, None]) + 0 * weights[:, :, None]
        once = ar.choose(~np.tril(same, -1).any(-1), pooled.sum(-1), 0 * weights) + 0 * weights
        each = self.values.support(scope, once.reshape(-1, 1), Points(np.zeros((1, 1, 1))))
        return each.reshape(once.shape).sum(-1)  # type: ignore[no-any-return]

    def outputs(self, scope: Scope) -> tuple[Array, Array] | None:
        members = self.values.region(scope).members
        return None if members is None else Table(members).outputs(scope)

    def rows(self, scope: Scope, points: Points) -> Array:
        distinct, places = Points(points.x).distinct()
        values, size = self.values.region(scope).members, distinct.x.shape[1]
        if values is None or len(values) ** size > MEMBERS:
            return super().rows(scope, points)
        return np.array(list(product(values[:, 0], repeat=size)))[:, places[0]]


@dataclass(eq=False)
class Kernel(Family):
    """A ball in the Hilbert space of a kernel."""

    kernel: sp.Basic
    radius: sp.Basic

    def features(self, scope: Scope, points: Points) -> Array:
        """Return the coordinates of the points in the kernel's feature space, times the radius."""
        x = ar.floats(points.x)
        if x.size * x.shape[1] > 2_000_000:
            raise Unknown("the Gram matrix is too large")
        gram = ar.floats(kernel_at(scope, self.kernel, x[:, :, None], x[:, None]))[..., 0] + np.zeros(
            (x.shape[1],) * 2
        )
        lengths, axes = np.linalg.eigh(gram)
        if lengths.min() < -1e-9 * lengths.max():
            raise Unknown("the kernel is not positive semidefinite in this instance")
        return axes * np.sqrt(lengths.clip(0))[..., None, :] * ar.floats(scope.value(self.radius))  # type: ignore[no-any-return]

    def rows(self, scope: Scope, points: Points) -> Array:
        features, scope.trace.may_be_higher = self.features(scope, points)[0], True
        pulls = scope.world.random(21).normal(size=(2000, len(features))) @ features
        return pulls / np.linalg.norm(pulls, axis=-1, keepdims=True).clip(1e-300) @ features.T  # type: ignore[no-any-return]

    def support(self, scope: Scope, weights: Array, points: Points) -> Array:
        features, weights = self.features(scope, points), ar.floats(weights)
        # The features are roots, so a rounding error in a zero eigenvalue has only half the digits.
        scope.trace.scale = max(scope.trace.scale, 2 * np.abs(features).max() * np.abs(weights).sum(-1).max())
        pulls = (weights[:, None] @ features)[:, 0]
        return np.linalg.norm(pulls, axis=-1)  # type: ignore[no-any-return]
