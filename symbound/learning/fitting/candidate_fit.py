"""The exact least cost from a few candidates, as a function of the constants."""

from contextlib import suppress

import sympy as sp

from symbound import limits
from symbound.derivation.notation.textbook_form import factored
from symbound.errors import UnsupportedError
from symbound.language.numbers import substitute
from symbound.learning.fitting.family import ClassCase
from symbound.learning.fitting.fit import Fit
from symbound.learning.fitting.task import TARGET, BestFit
from symbound.lemmas.supremum_lemmas import CANDIDATES
from symbound.numerics.effort import Guarantee
from symbound.solving.planner import method
from symbound.suprema.closed_forms.candidate_score import best_of, highest_point
from symbound.suprema.closed_forms.contest_steps import (
    candidate_table,
    how_candidates_arise,
    value_of,
    where_stationary,
    who_wins,
)
from symbound.suprema.closed_forms.maximisation import Maximisation, Supremum, has_constants
from symbound.suprema.closed_forms.pieces import piecewise
from symbound.suprema.closed_forms.vertices import is_within_reach
from symbound.suprema.definedness import check_defined
from symbound.suprema.rewrites import sentences


@method(BestFit, Guarantee.EXACT, rank=65)
def with_constants(task: BestFit) -> Fit | None:
    """Fit a class whose bounds or data hold symbols, which no numeric method can."""
    case = task.family.only_case
    return fit_by_candidates(task) if case and task.rows and _has_constants(task, case) else None


@method(BestFit, Guarantee.EXACT, rank=80)
def on_few_points(task: BestFit) -> Fit | None:
    """Fit a class that is not convex, on a sample that is small enough to work by hand."""
    case = task.family.only_case
    is_small = task.effort.method == "exact" or (
        len(task.rows) <= limits.TALLY_POINTS and task.effort.tries_exact_first
    )
    return (
        fit_by_candidates(task)
        if case and task.rows and is_small and not _has_constants(task, case)
        else None
    )


def _has_constants(task: BestFit, case: ClassCase) -> bool:
    cost = task.context.loss(case.formula, TARGET)
    return has_constants([task.ridge], case.sets, task.setting) or task.has_symbols(cost)


def fit_by_candidates(task: BestFit) -> Fit | None:
    case, setting, loss = task.family.only_case, task.setting, task.context.loss
    if case is None or not 0 < len(task.rows) <= limits.CANDIDATE_POINTS_ONE_VECTOR:
        return None
    cost = loss(case.formula, TARGET)
    if not is_within_reach(cost, case.sets, len(task.rows)):
        return None
    check_defined(loss.requirements, case.sets, setting)
    with suppress(UnsupportedError):
        terms = [*task.values(cost), *sp.Add.make_args(task.size * task.ridge * case.penalty({}))]
        search = Maximisation(case.sets, setting, task.effort, 1, _has_constants(task, case))
        found = search.supremum(sp.Add(*(-term for term in terms)))
        fit = _fit(case, found)
        scale, parameters = -1 / task.size, case.parameters
        reason = sentences(
            how_candidates_arise([found], is_least=True),
            where_stationary(found, parameters),
            who_wins(found, parameters, "least value"),
        )
        table = candidate_table(found, parameters, scale)
        search.assume_points()
        task.proof.equals(factored(value_of(found, scale)), CANDIDATES, reason, table=table)
        return fit
    return None


def _fit(case: ClassCase, found: Supremum) -> Fit:
    cases = [(part, leaders) for part, leaders in found.cases if leaders]
    best = best_of(cases, found.chamber)
    if not best.attained or best.point is None:
        return Fit(attained=best.attained, unique=None)
    formulas = [(part, substitute(case.formula, highest_point(leaders))) for part, leaders in cases]
    return Fit(piecewise(formulas, found.chamber), dict(best.point), case, unique=None)
