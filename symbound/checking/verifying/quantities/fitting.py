"""Fits by least squares or by search."""

import numpy as np

from symbound.checking.verifying.classes import families as fa
from symbound.checking.verifying.classes.searching import search
from symbound.checking.verifying.evaluation import arithmetic as ar
from symbound.checking.verifying.evaluation.algebra import degree
from symbound.checking.verifying.evaluation.arithmetic import Array, Unknown
from symbound.checking.verifying.evaluation.forms import SQUARED
from symbound.checking.verifying.evaluation.scope import Scope
from symbound.checking.verifying.problems import laws
from symbound.checking.verifying.problems.drawing import draw
from symbound.checking.verifying.problems.pricing import cost_at
from symbound.checking.verifying.problems.recoding import as_read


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
    outcomes = laws.listed(scope.world) or draw(scope.world, 4000, 1, purpose=8)
    points = fa.Points(
        ar.floats(outcomes.x)[None], ar.floats(as_read(scope.world, outcomes.names["y"]))[None]
    )
    masses = np.ones((len(outcomes.x), 1)) if outcomes.masses is None else ar.floats(outcomes.masses)

    def objective(at: Array) -> Array:
        assert points.y is not None
        costs = cost_at(scope, family.predictions(scope, at, points)[..., None], points.y)
        return -(ar.floats(costs) * masses).sum((-1, -2))  # type: ignore[no-any-return]

    scope.trace.may_be_lower |= outcomes.masses is None
    try:
        return least_squares(scope, family, points, masses)[0]  # type: ignore[no-any-return]
    except Unknown:
        scope.trace.may_be_lower = True
        return search(family.region(scope), objective, len(masses))[1][0]  # type: ignore[no-any-return]
