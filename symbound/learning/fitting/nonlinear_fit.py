"""Enclose the least cost by branch and bound, for nonlinear classes and any cost given as a formula."""

from dataclasses import replace

import numpy as np
import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.enclosed import between
from symbound.derivation.steps import say
from symbound.language.numbers import from_python, substitute
from symbound.learning.fitting.convex_losses import convex_loss_name
from symbound.learning.fitting.family import ClassCase
from symbound.learning.fitting.fit import Fit
from symbound.learning.fitting.mean_cost import mean_cost
from symbound.learning.fitting.set_geometry import contains_point
from symbound.learning.fitting.task import TARGET, BestFit
from symbound.lemmas.fitting_lemmas import BRANCH_AND_BOUND
from symbound.model.sets.parameter_set import ParameterSet
from symbound.numerics.derivatives import jumps
from symbound.numerics.effort import Guarantee
from symbound.numerics.intervals import Bounds
from symbound.numerics.rounding import exact_end
from symbound.solving.planner import method
from symbound.suprema.definedness import check_defined
from symbound.suprema.nonlinear_score import Nonlinear
from symbound.suprema.search_space import landscape_of


@method(BestFit, Guarantee.ENCLOSURE, rank=20)
def searched_fit(task: BestFit) -> Fit | None:
    if (case := task.family.only_case) is None or not task.rows:
        return None
    setting, effort, size = task.setting, task.effort, len(task.rows)
    loss = task.context.loss.using(setting.symbols)
    objective = loss(case.formula, TARGET) + task.ridge * case.penalty({})
    check_defined(loss.requirements, case.sets, setting)
    landscape, complete = landscape_of(-objective, case.sets, setting, linear=False)
    rows = np.asarray(task.rows)
    data = {x: Bounds(value.low[:, rows], value.high[:, rows]) for x, value in landscape.data.items()}
    score = Nonlinear(objective, (), replace(landscape, data=data, size=size), complete, effort)
    found = score.search_one(np.ones(size))
    low, high = (-exact_end(end[0]) / size for end in (found.upper, found.lower))
    if convex_loss_name(task.cost) or (score.range.high <= 0).all():  # the costs are never negative
        low = max(low, sp.S.Zero)
    point = complete(found.points[0], np.zeros(int(setting.size)))
    point, high = _shortened(task, case, {w: point[w] for w in case.parameters}, high)
    reason = say(
        "There is no closed form. {}The box of parameters is halved again and again, and a piece is dropped "
        "once interval arithmetic shows that it cannot beat a value that was reached.",
        score.preparation(),
    )
    if not score.is_certifiable:
        reason = say(
            "There is no closed form, and {} parameters are too many to search in full. The upper end comes "
            "from gradient descent with several starts, and the least cost may be well below it.",
            len(landscape.variables),
        )
    task.proof.equals(between(low, high), BRANCH_AND_BOUND, reason)
    is_compact = all(
        isinstance(each, ParameterSet) and each.is_closed and not each.rays for each in case.sets
    )
    attained = True if low == high or (is_compact and not jumps(objective, case.parameters)) else None
    return Fit(substitute(case.formula, point), point, case, attained=attained, unique=None)


def _shortened(
    task: BestFit, case: ClassCase, point: dict[sp.Symbol, sp.Expr], value: sp.Expr
) -> tuple[dict[sp.Symbol, sp.Expr], sp.Expr]:
    """Round the parameters to short decimals, if those are allowed and cost hardly more."""
    for digits in (2, 5, 9):
        short = {w: from_python(round(float(v), digits)) for w, v in point.items()}
        if contains_point(case.sets, tuple(short.values()), task.facts):
            cost = nt.ends(mean_cost(task, Fit(substitute(case.formula, short), short)))[2]
            own = cost + task.ridge * case.penalty(short)
            if own.is_number and own <= value + abs(value) * sp.Rational(task.effort.tol) / 20:
                return short, own
    return point, value
