"""Which method fits which class."""

from dataclasses import replace

import sympy as sp
from sympy.core.symbol import Str

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.steps import Lemma, Proof, Table, say
from symbound.errors import InputError, UnsupportedError
from symbound.learning.fitting.classifiers import best_classifier
from symbound.learning.fitting.family import Case
from symbound.learning.fitting.fit import (
    COST,
    FUNCTION,
    WEIGHTS,
    Fit,
    at_point,
    in_order,
    mean_cost_written,
    over_class,
    over_parameters,
    readable,
    written_point,
)
from symbound.learning.fitting.listed import best_element, best_function, best_row
from symbound.learning.fitting.measuring import between, kind_of, mean_cost, smallest
from symbound.learning.fitting.squares import least_squares
from symbound.learning.fitting.task import RIDGE, Task
from symbound.model.classes import AllFunctions, KernelClass

DEFINITION = Lemma(
    "empirical-risk-minimisation",
    "Definition",
    "Empirical risk minimisation picks a hypothesis whose mean cost on the sample is least.",
    ("the class is not empty",),
)
BEST_CASE = Lemma(
    "best-case",
    "Fit each case",
    "The least cost over a union of classes is the smallest of the least costs over each.",
)


def solve(task: Task) -> tuple[Fit, Proof]:
    """The proof ends at the least value of the objective."""
    family, hypotheses = task.family, task.family.hypotheses
    if task.ridge != 0 and not family.cases:
        raise InputError("ridge needs real-valued predictions from a formula with weights. Leave it out.")
    is_squares = (
        kind_of(task.cost) == "squared"
        and family.cases
        and all(c.linear_form and c.sets for c in family.cases)
    )
    if not task.rows and not is_squares:
        raise UnsupportedError(
            "For a symbolic number of points, only least squares has a formula. Give points."
        )
    penalty = nt.Product(RIDGE, nt.Power(nt.Norm(WEIGHTS, 2), 2)) if task.ridge != 0 else sp.S.Zero
    proof = Proof(over_class(task, nt.terms(st.EmpiricalRisk(COST, FUNCTION), penalty)))
    reason = say("The empirical cost is the mean cost on the sample.")
    if len(family.cases) == 1 and family.cases[0].sets:
        reason += say(" Choosing a hypothesis is choosing its parameters, in their declared ranges.")
        proof.equals(over_parameters(task, family.cases[0]), DEFINITION, reason)
    else:
        body = nt.terms(mean_cost_written(task, at_point(FUNCTION)), penalty)
        proof.equals(over_class(task, body), DEFINITION, reason)
    if family.classifier:
        fit = best_classifier(task, family.classifier, proof)
    elif family.listed:
        fit = best_row(task, proof)
    elif isinstance(hypotheses, AllFunctions):
        fit = best_function(task, hypotheses, proof)
    elif isinstance(hypotheses, KernelClass):
        from symbound.learning.fitting.kernels import best_in_ball

        fit = best_in_ball(task, hypotheses, proof)
    elif not any(case.sets for case in family.cases):
        fit = best_element(task, proof)
    else:
        fit = _one_case(task, family.cases[0], proof) if len(family.cases) == 1 else _best_case(task, proof)
    if task.effort.method == "exact" and isinstance(proof.current, nt.Within):
        raise UnsupportedError("No exact method applies to this fit. Leave out method= to get an enclosure.")
    if fit.attained is not True:
        infimum = {Str("min"): Str("inf")}
        proof.steps = [
            replace(s, left=s.left.xreplace(infimum), right=s.right.xreplace(infimum)) for s in proof.steps
        ]
    return replace(fit, point=(fit.case.pinned if fit.case else {}) | fit.point), proof


def _one_case(task: Task, case: Case, proof: Proof) -> Fit:
    from symbound.learning.fitting.convex import convex_fit
    from symbound.learning.fitting.searching import searched_fit

    kind = kind_of(task.cost)
    if kind in ("zero_one", "table"):
        raise InputError(
            "This cost is for classifiers, and this class predicts real numbers. Type it as a condition, put "
            "sign(...) around it, or use the cost 'hinge' or 'logistic'."
        )
    if case.linear_form and kind == "squared" and (fit := least_squares(task, case, proof)):
        return fit
    if not task.rows:
        raise UnsupportedError(
            "These constraints leave no formula for a symbolic number of points. Give points."
        )
    return (convex_fit(task, case, kind, proof) if case.linear_form else None) or searched_fit(
        task, case, proof
    )


def _best_case(task: Task, proof: Proof) -> Fit:
    cases, fits, values = task.family.cases, [], []
    for case in cases:
        own = Proof(sp.S.Zero)
        fits.append(_one_case(task, case, own) if case.sets else Fit(case.formula, {}, case))
        values.append(own.current if case.sets else _objective_of(task, case, fits[-1]))
    _, lows, highs = zip(*map(nt.ends, values))
    reached = smallest(highs, task.setting.facts)
    best = next((k for k in reached if fits[k].attained), reached[0])
    lower = lows[smallest(lows, task.setting.facts)[0]]
    rivals = [
        k for k in range(len(cases)) if k != best and task.setting.facts.nonnegative(highs[best] - lows[k])
    ]
    table = None
    if len(cases) <= limits.SHOWN_TERMS:
        names = [written_point(case.pinned) if case.pinned else in_order(case) for case in cases]
        ranges = [
            nt.Listing(*(each.written() for each in case.sets)) if case.sets else nt.Mark("none")
            for case in cases
        ]
        table = Table((say("case"), say("parameters"), say("least value")), tuple(zip(names, ranges, values)))
    reason = say(
        "The class is a union of {} simpler ones. Fit each on its own, and take the best.", len(cases)
    )
    is_exact = lower == highs[best]
    proof.equals(readable(lower) if is_exact else between(lower, highs[best]), BEST_CASE, reason, table=table)
    fit = fits[best]
    if not rivals:
        return fit
    words = "Several cases tie, and the first is returned." if is_exact else "Another case may be as good."
    attained = fit.attained if is_exact or all(fits[k].attained == fit.attained for k in rivals) else None
    is_tied = is_exact and any(
        lows[k] == highs[k] and fits[k].attained and fits[k].formula != fit.formula for k in rivals
    )
    return replace(
        fit, attained=attained, unique=False if is_tied else None, remarks=(say(words), *fit.remarks)
    )


def _objective_of(task: Task, case: Case, fit: Fit) -> sp.Expr:
    _, low, high = (end + task.ridge * case.penalty({}) for end in nt.ends(mean_cost(task, fit)))
    return between(low, high)
