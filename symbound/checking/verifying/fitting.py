"""Fits by least squares or by search, and what they do over many datasets."""

from dataclasses import dataclass

import numpy as np

from symbound.checking.verifying import arithmetic as ar
from symbound.checking.verifying import families as fa
from symbound.checking.verifying import laws
from symbound.checking.verifying.arithmetic import Array, Unknown
from symbound.checking.verifying.averages import REPEATS
from symbound.checking.verifying.formulas import degree
from symbound.checking.verifying.problem import SQUARED
from symbound.checking.verifying.scope import Scope

_DATASETS = 512  # in each repeat


def design(scope: Scope, family: fa.Family, x: Array) -> tuple[Array, Array]:
    """The fixed part and the features of a linear class with free weights, under the squared cost."""
    problem = scope.world.problem
    if not isinstance(family, fa.Formula) or (problem.cost and not problem.has_cost(SQUARED)):
        raise Unknown("only fits by least squares are repeated")
    region = family.region(scope)
    if region.limits or degree(region.scope, family.formula, region.moves) > 1:
        raise Unknown("only fits of linear classes with free weights are repeated")
    values = ar.floats(family.predictions(scope, ar.floats(region.probes)[:, None], fa.Points(ar.floats(x))))
    return values[0], np.moveaxis(values[1:] - values[0], 0, -1)


def least_squares(scope: Scope, family: fa.Family, points: fa.Points, masses: Array | float = 1.0) -> Array:
    """The weights for each sample. Where several fit best, nothing may be concluded from these."""
    offset, features = design(scope, family, points.x)
    assert points.y is not None
    scaled = features * np.sqrt(masses)
    left, sizes, right = np.linalg.svd(scaled, full_matrices=False)
    if features.shape[1] < features.shape[2] or (sizes[:, -1] <= 1e-11 * sizes[:, 0]).any():
        raise Unknown("the fit is not unique")
    targets = (ar.floats(points.y) - offset[..., None]) * np.sqrt(masses)
    return (((targets * left).sum(1) / sizes)[:, None] @ right)[:, 0]  # type: ignore[no-any-return]


def best_in_class(scope: Scope, family: fa.Formula) -> Array:
    """The parameters of least expected cost, as far as draws from the distribution tell."""
    outcomes = laws.listed(scope.world) or laws.draw(scope.world, 4000, 1, purpose=8)
    points = fa.Points(
        ar.floats(outcomes.x)[None], ar.floats(laws.coded(scope.world, outcomes.names["y"]))[None]
    )
    masses = np.ones((len(outcomes.x), 1)) if outcomes.masses is None else ar.floats(outcomes.masses)

    def objective(at: Array) -> Array:
        assert points.y is not None
        costs = scope.world.problem.cost_at(scope, family.predictions(scope, at, points)[..., None], points.y)
        return -(ar.floats(costs) * masses).sum((-1, -2))  # type: ignore[no-any-return]

    scope.trace.may_be_lower |= outcomes.masses is None
    try:
        return least_squares(scope, family, points, masses)[0]  # type: ignore[no-any-return]
    except Unknown:
        scope.trace.may_be_lower = True
        return family.region(scope).search(objective, len(masses))[1][0]  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Spread:
    """Terms as (dataset, repeat), whose means are the quantities."""

    total: Array
    variance: Array
    training: Array
    bias_and_noise: Array


def spread(scope: Scope) -> Spread:
    if (key := ("spread", scope.world.key)) not in scope.world.shared:
        scope.world.shared[key] = _spread(scope)
    return scope.world.shared[key]  # type: ignore[no-any-return]


def _spread(scope: Scope) -> Spread:
    """Two fits to independent datasets meet the same test point, so each term is unbiased."""
    world, size = scope.world, scope.world.size or 0
    if not 0 < size <= 400 or world.problem.data.keys() & {"ridge", "points", "design"}:
        raise Unknown("fits of this kind are not repeated")
    family, count = world.problem.family(world), min(_DATASETS, 3000 // size)
    given = (
        {"x": np.tile(ar.floats(world.values["x"]), (count * REPEATS, 1))}
        if "at" in world.problem.data
        else None
    )
    test = laws.draw(world, count, REPEATS, 9, given)
    offset, features = design(scope, family, test.x[:, None])
    errors, training = [], []
    for purpose in (10, 11):
        drawn = laws.draw(world, 1, count * REPEATS * size, purpose)
        x, y = (values.reshape(count * REPEATS, size, -1) for values in (drawn.x, drawn.names["y"]))
        weights, (fixed, seen) = least_squares(scope, family, fa.Points(x, y)), design(scope, family, x)
        errors.append(offset[:, 0] + (features[:, 0] * weights).sum(-1) - test.names["y"][:, 0])
        training.append(((fixed + (seen * weights[:, None]).sum(-1) - y[..., 0]) ** 2).mean(-1))
    first, second = errors
    terms = (first**2 + second**2) / 2, (first - second) ** 2 / 2, np.mean(training, axis=0), first * second
    return Spread(*(each.reshape(count, REPEATS, 1) for each in terms))
