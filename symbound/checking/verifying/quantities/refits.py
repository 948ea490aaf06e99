"""Fit a class to a sample, by least squares or by search."""

import numpy as np

from symbound.checking.verifying.classes import function_families as fa
from symbound.checking.verifying.classes.combined import formulas_of
from symbound.checking.verifying.classes.parameter_blocks import Interval
from symbound.checking.verifying.classes.supremum_search import Objective, differential_evolution, search
from symbound.checking.verifying.classes.z3_labelings import is_stepwise
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown
from symbound.checking.verifying.evaluation.node_inspection import SQUARED
from symbound.checking.verifying.evaluation.scope import Scope
from symbound.checking.verifying.evaluation.symbolic_checks import degree
from symbound.checking.verifying.problems import listed_outcomes
from symbound.checking.verifying.problems.cost_formula import cost_at
from symbound.checking.verifying.problems.random_outcomes import draw
from symbound.checking.verifying.problems.recoding import as_read


def design(scope: Scope, family: fa.Family, x: Array) -> tuple[Array, Array]:
    """Return the offset and the feature matrix of a linear class under the squared cost."""
    problem = scope.world.problem
    if not isinstance(family, fa.Formula) or (problem.cost and not problem.has_cost(SQUARED)):
        raise Unknown("only fits by least squares are repeated")
    region = family.region(scope)
    if degree(region.scope.definitions, family.formula, region.moves) > 1:
        raise Unknown("only fits of linear classes are repeated")
    values = ar.floats(family.predictions(scope, ar.floats(region.probes)[:, None], fa.Points(ar.floats(x))))
    return values[0], np.moveaxis(values[1:] - values[0], 0, -1)


def ridge_coefficients(scope: Scope, family: fa.Formula) -> Array:
    """Return the ridge coefficient of each parameter. That of a bias is 0, unless `penalise_bias` is set."""
    problem, region = scope.world.problem, family.region(scope)
    if "ridge" not in problem.quantities:
        return np.zeros(region.size)
    at = region.cloud(1)[0] + ar.floats(region.probes)
    anywhere = fa.Points(scope.world.random(13).uniform(1, 2, (1, 5, scope.world.dimension)))
    start, *moved = ar.floats(family.predictions(scope, at[:, None], anywhere))[:, 0]
    is_bias = np.array([np.ptp(each - start) < 1e-9 * np.abs(each - start).max() for each in moved])
    return ar.floats(scope.quantity("ridge")) * (~is_bias | bool(problem.data.get("penalise_bias")))  # type: ignore[no-any-return]


def least_squares(scope: Scope, family: fa.Family, points: fa.Points, masses: Array | None = None) -> Array:
    """Fit each sample, with free weights or weights in a box. Free ties go to the least norm."""
    offset, features = design(scope, family, points.x)
    assert points.y is not None and isinstance(family, fa.Formula)
    region, roots = family.region(scope), np.sqrt(1 / features.shape[1] if masses is None else masses)
    ridge = np.broadcast_to(
        np.diag(np.sqrt(ridge_coefficients(scope, family))), (len(features), region.size, region.size)
    )
    rows = np.concatenate([features * roots, ridge], 1)
    targets = np.concatenate([(ar.floats(points.y) - offset[..., None]) * roots, 0 * ridge[..., :1]], 1)
    left, sizes, right = np.linalg.svd(rows, full_matrices=False)
    is_kept = sizes > 1e-14 * sizes[:, :1]
    if (is_kept & (sizes < 1e-11 * sizes[:, :1])).any():
        raise Unknown("the features are too near dependent for floats")
    weights = (np.where(is_kept, (targets * left).sum(1) / sizes, 0)[:, None] @ right)[:, 0]
    solved: dict[bytes, Array] = {}  # a distribution with few outcomes gives the same sample again and again
    for k in np.flatnonzero(~region.holds(weights)):
        if not is_kept[k].all() or not all(isinstance(block, Interval) for _, block in region.blocks):
            raise Unknown("only fits with free weights, or with one best in a box, are repeated")
        from scipy.optimize import lsq_linear

        ends = np.array([(block.low[0], block.high[0]) for _, block in region.blocks])
        if (key := np.round(rows[k].T @ np.hstack([rows[k], targets[k]]), 12).tobytes()) not in solved:
            solved[key] = lsq_linear(
                rows[k], targets[k, :, 0], (ends[:, 0], ends[:, 1] + 1e-13), "bvls", 1e-13
            ).x
        weights[k] = solved[key]
    return weights  # type: ignore[no-any-return]


def mean_costs(scope: Scope, family: fa.Formula, at: Array, points: fa.Points) -> Array:
    """Map parameters of shape (candidate, sample, parameter) to empirical costs (candidate, sample)."""
    assert points.y is not None
    rough = fa.Points(ar.floats(points.x))
    costs = cost_at(scope, family.predictions(scope, at, rough)[..., None], ar.floats(points.y))
    return ar.floats(costs)[..., 0].mean(-1)  # type: ignore[no-any-return]


def fit_objective(scope: Scope, family: fa.Formula, points: fa.Points) -> Objective:
    """Return the objective that a fit maximises: minus the empirical cost and the ridge penalty."""
    price = ridge_coefficients(scope, family)
    return lambda at: -mean_costs(scope, family, at, points) - ar.floats(at) ** 2 @ price


def smooth_parts(scope: Scope, family: fa.Family) -> list[fa.Formula]:
    """Return the formulas that make up a class, or [] if its members are better listed than searched."""
    parts = formulas_of(scope, family)
    regions = [each.region(scope) for each in parts]
    is_listed = any(is_stepwise(each.formula, k) for each, k in zip(parts, regions)) or all(
        k.members is not None for k in regions
    )
    return [] if is_listed and "ridge" not in scope.world.problem.quantities else parts


def fit(scope: Scope, family: fa.Formula, points: fa.Points) -> Array:
    """The best parameters for one sample."""
    try:
        return least_squares(scope, family, points)[0]  # type: ignore[no-any-return]
    except Unknown:
        scope.trace.may_be_lower = True
    region, objective = family.region(scope), fit_objective(scope, family, points)
    return differential_evolution(region, objective, search(region, objective, points.x.shape[1])[1])[1]


def best_in_class(scope: Scope, family: fa.Formula) -> Array:
    """The parameters of least expected cost, as far as draws from the distribution tell."""
    outcomes = listed_outcomes.listed(scope.world) or draw(scope.world, 4000, 1, purpose=8)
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
    (best,), (at,) = search(family.region(scope), objective, len(masses))
    if outcomes.masses is None:  # about one standard error of its mean cost
        scope.trace.shortfall = max(scope.trace.shortfall, abs(best) ** 0.5 / len(masses))
    return at  # type: ignore[no-any-return]
