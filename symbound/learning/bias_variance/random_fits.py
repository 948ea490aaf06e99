"""Draw random datasets and fit them, in floats and many at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp

from symbound import limits
from symbound.learning.bias_variance.batch_least_squares import Solver
from symbound.learning.bias_variance.bias_variance_goal import BiasVariance
from symbound.model.distributions.samples import draw_columns, finite
from symbound.numerics.intervals import Floats

Values = Mapping[sp.Expr, Any]


def columns_at(goal: BiasVariance, formulas: Sequence[sp.Expr], values: Values) -> Floats:
    """Evaluate the formulas on arrays of values. The last axis of the result runs over the formulas."""
    at, shape = goal.joint.on_draws(values), np.shape(next(iter(values.values())))
    return np.stack([np.broadcast_to(np.asarray(at(each), float), shape) for each in formulas], axis=-1)


def draw(goal: BiasVariance, shape: tuple[int, ...], rng: np.random.Generator) -> dict[sp.Expr, Floats]:
    """Draw an array of independent points with their labels."""
    variables = [*goal.inputs, goal.label]
    columns = draw_columns(goal.joint, variables, int(np.prod(shape)), rng)
    return {variable: column.reshape(shape) for variable, column in zip(variables, columns)}


@dataclass(frozen=True)
class Fits:
    """The fits to many datasets: a row of weights each for a linear class, and otherwise a formula each."""

    goal: BiasVariance
    weights: Floats | None = None
    formulas: Sequence[sp.Expr] = ()
    costs: Sequence[float] = ()  # of each fit on its own dataset

    def basis(self, points: Values) -> tuple[Floats, Floats]:
        """The values of the offset and the features at these points."""
        table = columns_at(self.goal, [self.goal.form.offset, *self.goal.form.features], points)
        return table[:, 0], table[:, 1:]

    def curves(self, points: Values) -> Floats:
        """The predictions, with a row for each dataset and a column for each point."""
        if self.weights is None:
            return columns_at(self.goal, self.formulas, points).T
        offset, features = self.basis(points)
        return offset + self.weights @ features.T

    def summary(self, points: Values, masses: Floats) -> tuple[Floats, Floats]:
        """The mean curve, and each curve's mean squared distance from it."""
        if self.weights is None:
            curves = self.curves(points)
            return curves.mean(axis=0), np.square(curves - curves.mean(axis=0)) @ masses
        (offset, features), mean = self.basis(points), self.weights.mean(axis=0)
        root = np.asarray(np.linalg.qr(finite(features) * np.sqrt(masses)[:, None], mode="r"))
        return offset + features @ mean, np.square((self.weights - mean) @ root.T).sum(axis=1)


def fit_random(goal: BiasVariance, solver: Solver | None, count: int, rng: np.random.Generator) -> Fits:
    n, linear = goal.context.count, goal.linear
    assert n is not None
    if solver is None or linear is None:
        datasets = np.stack(list(draw(goal, (count, n), rng).values()), axis=-1)
        fits = [goal.fit(rows.tolist()) for rows in datasets]
        return Fits(goal, None, list(map(goal.formula_of, fits)), [float(fit.cost) for fit in fits])
    p, blocks, costs = len(linear.features), [], []
    at_once = max(1, limits.FITTED_CELLS // ((n + p) * p))
    for start in range(0, count, at_once):
        drawn = draw(goal, (min(at_once, count - start), n), rng)
        table = finite(columns_at(goal, [*linear.features, goal.label - linear.offset], drawn))
        if goal.penalised:  # a penalty is p more points, whose labels are 0
            penalty = np.sqrt(n * np.array(goal.ridges, float))[:, None] * np.eye(p, p + 1)
            table = np.concatenate([table, np.broadcast_to(penalty, (len(table), p, p + 1))], axis=1)
        small = np.asarray(np.linalg.qr(table, mode="r"))  # the same problem, in at most p + 1 rows
        blocks.append(solver(small[..., :-1], small[..., -1]))
        residuals = np.einsum("mnp,mp->mn", table[:, :n, :-1], blocks[-1]) - table[:, :n, -1]
        costs += np.square(residuals).mean(axis=1).tolist()
    return Fits(goal, finite(np.concatenate(blocks)), (), costs)
