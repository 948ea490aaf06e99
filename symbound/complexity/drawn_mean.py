"""The mean of the supremum over a fixed number of drawn sign vectors, rounded upward."""

import numpy as np
import sympy as sp

from symbound import limits
from symbound.errors import TooLargeError, UnsupportedError
from symbound.model.class_tree import FunctionClass
from symbound.model.sample import Sample
from symbound.numerics.effort import Effort
from symbound.numerics.intervals import Bounds
from symbound.numerics.rounding import short_decimal
from symbound.numerics.sign_blocks import random_signs
from symbound.solving.monte_carlo import monte_carlo
from symbound.suprema.batches import Batch, Features
from symbound.suprema.conventions import convention_named
from symbound.suprema.objective import Objective

_SIGNS_AT_ONCE = 2**20
_SLACK = 1e-3  # the relative tolerance of the search for each supremum


@np.errstate(all="ignore")  # an overflow widens an interval to infinity, and that is refused
def drawn_mean(hypotheses: FunctionClass, sample: Sample | None, centre: sp.Expr, effort: Effort) -> sp.Expr:
    """Return an upper bound on the mean, over the drawn signs, of sup (1/n) Σ σ_i (f(x_i) - centre)."""
    objective = Objective(hypotheses, sample, convention_named("standard"), effort)
    size = objective.setting.count
    if size is None or objective.setting.symbols or objective.escapes or not centre.is_number:
        raise UnsupportedError(
            "Drawing signs needs a bounded class, and numbers for all points and constants."
        )
    features = Features(objective.sums, objective.score.named_sums())
    source, sign_sums = np.random.PCG64(effort.seed), []

    def draw(count: int) -> Bounds:
        block, budget = random_signs(size, count, source), limits.SEARCH_CELLS * count // effort.draws
        sign_sums.append(int(block.dense.sum(dtype=np.int64)))
        return objective.score.enclose(Batch(block, features, _SLACK, 0.0, budget, effort.deadline))

    tally = monte_carlo(draw, effort.draws, max(1, _SIGNS_AT_ONCE // size), effort, "Draws", least=0)
    if tally.done < effort.draws:
        raise TooLargeError("Time ran out before the last draw. Use fewer draws, or a larger timeout.")
    total, signs = tally.total, sum(sign_sums)
    if not np.isfinite(total.high):
        raise UnsupportedError("No finite bound on the suprema was found. Rescale the data.")
    return short_decimal((sp.Rational(float(total.high)) - centre * signs) / (size * effort.draws), 1, 6)
