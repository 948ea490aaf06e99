"""Proofs that a class is unbounded on a sample of positive probability."""

import numpy as np
import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.indices import INPUT, POINT
from symbound.derivation.steps import Prose, say
from symbound.errors import UnsupportedError
from symbound.model.distributions.joint import BayesianNetwork
from symbound.numerics.interval_evaluation import Evaluation, constant_bounds
from symbound.numerics.intervals import Bounds
from symbound.solving.context import Context
from symbound.suprema.objective import Objective, written_direction
from symbound.suprema.scores import FormulaScore

_BOXES = 500
_WIDTH = 1e-6


def unbounded_direction(context: Context, objective: Objective) -> Prose | None:
    """Describe an unbounded direction that changes a prediction with positive probability, if any."""
    for escape in objective.escapes:
        (rate,) = objective.sums.weights(escape.gain)
        if _may_differ_from_zero(context, rate):
            return say(
                "As {}, the prediction at {} changes at the rate {}.",
                written_direction(escape),
                INPUT[POINT],
                rate,
            )
    for part in objective.signed.summands():
        if not (isinstance(part, FormulaScore) and isinstance(part.form, nt.Cases) and len(part.sums) == 2):
            continue
        rate, vector = (objective.sums.features[symbol] for symbol in part.sums)
        if _may_differ_from_zero(context, vector):
            return say("Each weight can move without limit, which changes a prediction at the rate {}.", rate)
    return None


def _may_differ_from_zero(context: Context, feature: sp.Expr) -> bool:
    """Whether the feature is provably nonzero with positive probability."""
    joint, formula = context.population.joint, context.population.in_variables(feature)
    if isinstance(joint, BayesianNetwork) and (
        joint.is_never_zero(formula) or _avoids_zero_on_a_box(joint, formula)
    ):
        return True
    return (mean := joint.mean(formula**2)) is not None and context.facts.positive(mean)


@np.errstate(all="ignore")
def _avoids_zero_on_a_box(joint: BayesianNetwork, formula: sp.Expr) -> bool:
    """Whether a search finds a small box in the support on which the formula is never 0.

    The variables must be independent, each with a density on one interval, so the box has positive
    probability.
    """
    formula, rng = joint.in_drawn_variables(formula), np.random.default_rng(0)
    boxes = {}
    try:
        for symbol in joint.variables_in([formula]):
            if (law := joint.law(symbol)) is None or not law.is_atomless or len(law.ends()) != 1:
                return False
            ((low, high),) = law.ends()
            first = -np.inf if low.is_infinite else float(constant_bounds(low).high)
            last = np.inf if high.is_infinite else float(constant_bounds(high).low)
            if not first < last:
                return False
            centres = np.clip(np.sinh(4 * rng.standard_normal(_BOXES)), first, last)
            if np.isfinite(last - first):
                centres = rng.uniform(first, last, _BOXES)
            radii = _WIDTH * (1 + abs(centres))
            boxes[symbol] = Bounds(centres - radii, centres + radii)
        values = Evaluation(boxes)(formula)
    except UnsupportedError:
        return False
    return bool(np.any((values.low > 0) | (values.high < 0)))
