"""Fit a class with finitely many hypotheses, or the class of all functions."""

from collections.abc import Sequence
from dataclasses import replace

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Prose, Table, say
from symbound.errors import InputError, UnsupportedError
from symbound.learning.fitting.enclosures import smallest
from symbound.learning.fitting.fit import Fit
from symbound.learning.fitting.fit_notation import (
    COST,
    FUNCTION,
    readable_value,
    written_point,
)
from symbound.learning.fitting.mean_cost import mean_cost, mean_of_predictions
from symbound.learning.fitting.task import BestFit
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.fitting_lemmas import EVERY_HYPOTHESIS, POINT_BY_POINT
from symbound.model.function_classes import AllFunctions
from symbound.model.value_sets import finite_values
from symbound.numerics.effort import Guarantee
from symbound.solving.planner import method


@method(BestFit, Guarantee.EXACT, rank=20)
def best_row(task: BestFit) -> Fit | None:
    """Fit a class that is given as rows of predictions on the sample."""
    if not (rows := task.family.listed):
        return None
    fits = [Fit(predictions=row, index=index) for index, row in enumerate(rows)]
    names = [st.Sub(FUNCTION, k) for k in range(1, len(rows) + 1)]
    return _best_of(task, fits, names, [mean_cost(task, fit) for fit in fits])


@method(BestFit, Guarantee.EXACT, rank=40)
def best_element(task: BestFit) -> Fit | None:
    """Fit a class whose parameters take finitely many values, by trying each."""
    if not task.family.cases or any(case.sets for case in task.family.cases):
        return None
    fits = [Fit(case.formula, {}, case) for case in task.family.cases]
    exact = task.with_effort(method="exact")
    costs = [
        mean_cost(exact, fit) + task.ridge * case.penalty({}) for fit, case in zip(fits, task.family.cases)
    ]
    names = [written_point(case.pinned) if case.pinned else case.formula for case in task.family.cases]
    return _best_of(task, fits, names, costs)


def _best_of(task: BestFit, fits: Sequence[Fit], names: Sequence[sp.Expr], costs: Sequence[sp.Expr]) -> Fit:
    best, table = smallest(costs, task.facts), None
    if len(fits) <= limits.SHOWN_TERMS:
        title = say("objective") if task.ridge != 0 else (st.EmpiricalRisk(COST, FUNCTION),)
        table = Table((say("hypothesis"), title), tuple(zip(names, map(readable_value, costs))))
    reason = say("Work out the cost of each of the {} hypotheses, and take the smallest.", len(fits))
    task.proof.equals(readable_value(costs[best[0]]), EVERY_HYPOTHESIS, reason, table=table)
    remarks: tuple[Prose, ...] = ()
    if len(best) > 1:
        tied = nt.Listing(*(nt.Row(names[k]) if isinstance(names[k], nt.Listing) else names[k] for k in best))
        remarks = (say("{} hypotheses tie: {}. The first of them is returned.", len(best), tied),)
    return replace(fits[best[0]], unique=len(best) == 1, remarks=remarks)


@method(BestFit, Guarantee.EXACT, rank=30)
def best_function(task: BestFit) -> Fit | None:
    """Fit the class of all functions, by choosing the cheapest value at each distinct point."""
    functions, proof = task.family.hypotheses, task.proof
    if not isinstance(functions, AllFunctions):
        return None
    if len(task.rows) != task.setting.count:
        raise InputError(
            "A fit among all functions says nothing about a new point. Use a class with a formula."
        )
    if functions._range.kind == "interval":
        raise UnsupportedError('A fit among all functions needs a finite set of values, such as "{-1, 1}".')
    values = sorted(finite_values(functions, task.setting))
    chosen, total, ties = dict[int, sp.Expr](), [], 0
    for group in task.setting.equal_points():
        costs = [mean_of_predictions(task.on(group), [value] * len(group)) * len(group) for value in values]
        best = smallest(costs, task.facts)
        chosen |= dict.fromkeys(group, values[best[0]])
        total.append(costs[best[0]])
        ties += len(best) > 1
    reason = say(
        "Nothing links the predictions at different points. At each of the {} distinct points, predict the "
        "value that costs least over the labels seen there. The sum has a term for each.",
        len(total),
    )
    proof.equals(nt.Product(nt.Over(1, task.size), nt.Terms(*total)), POINT_BY_POINT, reason)
    proof.equals(readable_value(sp.Add(*total) / task.size), EVALUATION, say("Add up."))
    tied = say("Several values tie at {} of the points, and the smallest is returned.", ties)
    return Fit(
        predictions=tuple(chosen[row] for row in task.rows), unique=not ties, remarks=(tied,) if ties else ()
    )
