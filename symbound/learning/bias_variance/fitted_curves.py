"""The curves fitted to random datasets, for figures."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from symbound.errors import InputError
from symbound.learning.bias_variance.batch_least_squares import solver_for
from symbound.learning.bias_variance.bias_variance_goal import BiasVariance
from symbound.learning.bias_variance.random_fits import columns_at, fit_random
from symbound.learning.bias_variance.simulation_budget import require_numbers
from symbound.model.costs import Cost
from symbound.numerics.effort import Effort
from symbound.numerics.intervals import Floats


@dataclass(frozen=True)
class Curves:
    fitted: Floats  # a row for each dataset, and a column for each point of the grid
    optimal: Floats  # f* on the grid; nan where a table does not list the point


def fitted_curves(
    hypotheses: Any,
    distribution: Any,
    n: Any,
    grid: Any,
    *,
    draws: int = 100,
    ridge: Any = None,
    penalise_bias: bool = False,
    rng: Any = 0,
) -> Curves:
    """Fit the class to `draws` random datasets under the squared cost, and evaluate the fits on a grid.

    The grid holds numbers, or a row of coordinates for each point.
    """
    effort = Effort.of("monte-carlo", draws=draws, rng=rng)
    goal = BiasVariance.of(hypotheses, distribution, n, Cost("squared"), ridge, penalise_bias, effort)
    require_numbers(goal)
    cells = np.asarray(grid, float).reshape(len(grid), -1)
    if cells.shape[1] != len(goal.inputs):
        raise InputError(f"Wrong dimension: each point of the grid needs {len(goal.inputs)} coordinate(s).")
    points = dict(zip(goal.inputs, cells.T))
    fits = fit_random(goal, solver_for(goal), effort.draws, np.random.default_rng(effort.seed))
    if goal.is_tabulated:
        listed = {
            tuple(float(point[x]) for x in goal.inputs): float(point[goal.target])
            for point, _ in goal.points or ()
        }
        return Curves(
            fits.curves(points), np.array([listed.get(tuple(row), np.nan) for row in cells.tolist()])
        )
    return Curves(fits.curves(points), columns_at(goal, [goal.target], points)[:, 0])
