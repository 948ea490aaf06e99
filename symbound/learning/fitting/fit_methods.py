"""Fit a class to a sample by the method that suits it, or each case of a union on its own."""

from collections.abc import Sequence
from dataclasses import replace

import sympy as sp
from sympy.core.symbol import Str

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.enclosed import between
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Proof, Table, say
from symbound.errors import InputError, UnsupportedError
from symbound.learning.fitting.convex_losses import convex_loss_name
from symbound.learning.fitting.enclosures import least_of
from symbound.learning.fitting.family import ClassCase
from symbound.learning.fitting.fit import NOT_EXACT, Fit
from symbound.learning.fitting.fit_notation import (
    COST,
    FUNCTION,
    SQUARED_WEIGHTS,
    objective_written,
    ordered_formula,
    over_cases,
    over_class,
    over_parameters,
    readable_value,
    written_point,
)
from symbound.learning.fitting.mean_cost import mean_cost
from symbound.learning.fitting.task import RIDGE, BestFit
from symbound.lemmas.fitting_lemmas import BEST_CASE, DEFINITION
from symbound.numerics.effort import Guarantee
from symbound.solving.planner import method, solve


def fit_task(task: BestFit) -> tuple[Fit, Proof]:
    """Fit the task. Returns the fit, and a proof that ends at the least value of the objective."""
    family = task.family
    if task.ridge != 0 and not family.cases:
        raise InputError(
            "ridge needs real-valued predictions from a formula with weights. Leave it out.", keys=["ridge"]
        )
    is_squares = (
        convex_loss_name(task.cost) == "squared"
        and family.cases
        and all(c.linear_form and c.sets for c in family.cases)
    )
    if not task.rows and not is_squares:
        raise UnsupportedError(
            "For a symbolic number of points, only least squares has a formula. Give points."
        )
    if task.cost._is_discrete and any(case.sets for case in family.cases):
        raise InputError(
            "This cost is for classifiers, and this class predicts real numbers. Type it as a condition, put "
            "sign(...) around it, or use the cost 'hinge' or 'logistic'."
        )
    proof = opened_fit(task)
    fit = solve(replace(task, proof=proof))
    if task.effort.method == "exact" and isinstance(proof.current, nt.Within):
        raise UnsupportedError(NOT_EXACT)
    if fit.attained is not True:
        infimum = {Str("min"): Str("inf")}
        proof.steps = [
            replace(s, left=s.left.xreplace(infimum), right=s.right.xreplace(infimum)) for s in proof.steps
        ]
    return replace(fit, point=(fit.case.pinned if fit.case else {}) | fit.point), proof


def opened_fit(task: BestFit) -> Proof:
    """Start the proof of a fit with its definition."""
    penalty = nt.product(RIDGE, SQUARED_WEIGHTS) if task.ridge != 0 else sp.S.Zero
    proof = Proof(over_class(nt.terms(st.EmpiricalRisk(COST, FUNCTION), penalty)))
    reason = say("The empirical cost is the mean cost on the sample.")
    written = over_class(objective_written(task))
    if case := task.family.only_case:
        reason += say(" Choosing a hypothesis is choosing its parameters, in their declared ranges.")
        written = over_parameters(task, case)
    proof.equals(written, DEFINITION, reason)
    return proof


@method(BestFit, Guarantee.EXACT, rank=50)
def best_case(task: BestFit) -> Fit | None:
    """Fit each case of a union on its own, and take the best."""
    if len(task.family.cases) < 2:
        return None
    cases, facts, fits, values = task.family.cases, task.facts, [], []
    for case in cases:
        own = replace(task, family=replace(task.family, cases=(case,)), proof=Proof(sp.S.Zero))
        fits.append(solve(own) if case.sets else Fit(case.formula, {}, case))
        values.append(own.proof.current if case.sets else _objective_of(task, case, fits[-1]))
    lower, upper, reached = least_of(values, facts)
    is_exact = lower == upper
    reason = say(
        "The class is a union of {} simpler ones. Fit each on its own, and take the best.", len(cases)
    )
    value = readable_value(lower) if is_exact else between(lower, upper)
    uses = over_cases(cases, objective_written(task))
    task.proof.equals(value, BEST_CASE, reason, table=_table(cases, values), bindings=uses)
    best = next((k for k in reached if fits[k].attained), reached[0])
    rivals = [k for k, each in enumerate(values) if k != best and facts.nonnegative(upper - nt.ends(each)[1])]
    fit = fits[best]
    if not rivals:
        return fit
    is_settled = (is_exact and fit.attained) or all(fits[k].attained == fit.attained for k in rivals)
    exact_rivals = [fits[k] for k in rivals if not isinstance(values[k], nt.Within)]
    is_tied = is_exact and any(other.attained and other.formula != fit.formula for other in exact_rivals)
    words = "Several cases tie, and the first is returned." if is_exact else "Another case may be as good."
    return replace(
        fit,
        attained=fit.attained if is_settled else None,
        unique=False if is_tied else None,
        remarks=(say(words), *fit.remarks),
    )


def _table(cases: Sequence[ClassCase], values: Sequence[sp.Expr]) -> Table | None:
    if len(cases) > limits.SHOWN_TERMS:
        return None
    names = [written_point(case.pinned) if case.pinned else ordered_formula(case) for case in cases]
    ranges = [
        nt.Listing(*(each.written() for each in case.sets)) if case.sets else nt.Mark("none")
        for case in cases
    ]
    return Table((say("case"), say("parameters"), say("least value")), tuple(zip(names, ranges, values)))


def _objective_of(task: BestFit, case: ClassCase, fit: Fit) -> sp.Expr:
    _, low, high = (end + task.ridge * case.penalty({}) for end in nt.ends(mean_cost(task, fit)))
    return between(low, high)
