"""Exact least squares for a class that is linear in its parameters."""

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Prose, say
from symbound.errors import UndecidedError
from symbound.language.numbers import substitute
from symbound.learning.fitting.candidate_fit import fit_by_candidates
from symbound.learning.fitting.convex_losses import convex_loss_name
from symbound.learning.fitting.exact_matrices import simplest
from symbound.learning.fitting.family import ClassCase
from symbound.learning.fitting.fit import Fit
from symbound.learning.fitting.fit_notation import readable_value, written_point
from symbound.learning.fitting.mean_cost import quadratic_of
from symbound.learning.fitting.normal_equations import Solution
from symbound.learning.fitting.quadratic import Minimum, minimum
from symbound.learning.fitting.set_geometry import contains_limit, is_free
from symbound.learning.fitting.task import BestFit
from symbound.model.distinct_points import require_rank
from symbound.numerics.effort import Guarantee
from symbound.numerics.facts import Facts
from symbound.solving.planner import method


@method(BestFit, Guarantee.EXACT, rank=60)
def least_squares(task: BestFit) -> Fit | None:
    """Fit a linear class under the squared cost, if the minimum has a closed form."""
    case = task.family.only_case
    if case is None or case.linear_form is None or convex_loss_name(task.cost) != "squared":
        return None
    errors = quadratic_of(task, case)
    if errors is None:
        return None
    quadratic = errors.with_ridge(task.ridges(case))
    try:
        found = minimum(quadratic, case.sets, task.setting.knowledge)
    except UndecidedError:
        used = sp.Tuple(*errors.gram, errors.moment, task.ridge, *(each.written() for each in case.sets))
        if used.has(sp.Sum, *task.setting.symbols.values()):  # floats cannot take over
            if fit := fit_by_candidates(task):
                return fit
            raise
        return None
    if found is None:
        return None
    if task.setting.count is None and task.ridge == 0:
        require_rank(task.setting, case.linear_form[0], len(found.point) - len(found.null))
    Solution(task, case, quadratic, found).write(task.proof)
    return _fit(case, found, task.facts)


def _fit(case: ClassCase, found: Minimum, facts: Facts) -> Fit:
    point = dict(zip(case.parameters, map(simplest, found.point)))
    inside = contains_limit(case.sets, found.point, facts)
    if not inside:
        attained = None if found.null or inside is None else False
        remark = say("The cost approaches this value at {}, on the edge of the set.", written_point(point))
        return Fit(attained=attained, unique=None, remarks=(remark,))
    formula = substitute(case.formula, point)
    if not found.null:
        return Fit(formula, point, case)
    unique = False if all(map(is_free, case.sets)) else None
    return Fit(formula, point, case, unique=unique, remarks=(_ties(case, found),))


def _ties(case: ClassCase, found: Minimum) -> Prose:
    shares = [AuxiliarySymbol(f"t{k}" if len(found.null) > 1 else "t") for k in range(1, len(found.null) + 1)]
    moves = (nt.Product(t, nt.Row(*map(readable_value, v))) for t, v in zip(shares, found.null))
    return say(
        "On this sample the features are linearly dependent, so the data do not determine the weights. The "
        "minimisers are {}, for all real {}{}. They agree on the sample, but may differ elsewhere. {}",
        nt.Chain(case.weights, "=", nt.Terms(st.Hat(case.weights), *moves)),
        nt.Listing(*shares),
        "" if all(map(is_free, case.sets)) else " that keep the constraints",
        "The one with the least Euclidean norm is returned."
        if found.how == "free"
        else "One of them is returned.",
    )
