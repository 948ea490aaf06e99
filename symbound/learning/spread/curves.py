"""The curves fitted to random datasets, for figures."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from symbound.errors import InputError
from symbound.learning.spread.fits import columns_at, fit_random
from symbound.learning.spread.planning import require_numbers
from symbound.learning.spread.solvers import solver_for
from symbound.learning.spread.study import Study
from symbound.learning.spread.training import Training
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
    study = Study(Training(hypotheses, distribution, n, Cost("squared"), ridge, penalise_bias, effort))
    require_numbers(study)
    cells = np.asarray(grid, float).reshape(len(grid), -1)
    if cells.shape[1] != len(study.inputs):
        raise InputError(f"Wrong dimension: each point of the grid needs {len(study.inputs)} coordinate(s).")
    points = dict(zip(study.inputs, cells.T))
    fits = fit_random(study, solver_for(study), effort.draws, np.random.default_rng(effort.seed))
    if study.is_tabulated:
        listed = {
            tuple(float(point[x]) for x in study.inputs): float(point[study.target])
            for point, _ in study.points or ()
        }
        return Curves(
            fits.curves(points), np.array([listed.get(tuple(row), np.nan) for row in cells.tolist()])
        )
    return Curves(fits.curves(points), columns_at([study.target], points)[:, 0])
