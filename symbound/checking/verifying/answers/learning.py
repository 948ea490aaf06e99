"""The answers to the questions that find a predictor."""

from contextlib import suppress

import numpy as np
import sympy as sp

from symbound.checking.verifying.answers.case import Case
from symbound.checking.verifying.evaluation import arithmetic as ar
from symbound.checking.verifying.evaluation.arithmetic import Unknown, Wrong
from symbound.checking.verifying.evaluation.forms import CLASS, C, F, X, Y, kind, names_in
from symbound.checking.verifying.evaluation.scope import Trace
from symbound.checking.verifying.problems.declared import formula_of
from symbound.checking.verifying.quantities import fitting
from symbound.checking.verifying.quantities.costs import actions, bayes_cost, cost
from symbound.checking.verifying.quantities.datasets import OPTIMAL
from symbound.checking.verifying.steps import witnesses
from symbound.checking.verifying.steps.comparing import Side, demand
from symbound.checking.verifying.steps.judging import Verdict
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st

FIT = st.EmpiricalRisk(C, st.Hat(F))


def optimal(case: Case) -> Verdict:
    case.is_about("Risk")
    scope, value = case.scope, case.result.value
    if "formula" in case.result.parts:
        with suppress(Unknown):
            case.encloses(st.Risk(C, OPTIMAL))
    with suppress(Unknown):
        return case.encloses(bayes_cost())
    verdict, formula = case.encloses(st.Risk(C, OPTIMAL)), nt.Call(OPTIMAL, X)
    rivals = [nt.Call(OPTIMAL, nt.Terms(X, sp.Rational(k, 10))) for k in (-5, -1, 1, 5)]
    rivals += actions(scope) or [
        nt.Terms(formula, sp.Rational(k, 10))
        for k in (-5, -1, 1, 5)
        if "actions" not in scope.world.problem.data
    ]
    for rival in rivals[:20]:
        with suppress(Unknown):
            demand(scope, value, "≤", st.Expectation(cost(rival, Y)), "another predictor costs less")
    return verdict.as_tested("the predictor has this cost by simulation, and its neighbours cost no less")


def erm(case: Case) -> Verdict:
    case.is_about("Extremum", "EmpiricalRisk")
    scope = case.scope
    try:
        return _least_squares(case)
    except Unknown:
        if "ridge" in scope.world.problem.data:
            raise
        return case.encloses(st.Extremum("min", st.EmpiricalRisk(C, F), nt.Chain(F, "∈", CLASS)))


def _least_squares(case: Case) -> Verdict:
    scope, family, data = case.scope, formula_of(case.scope), case.scope.world.problem.data
    (offset,), (features,) = fitting.design(scope, family, scope.table("x").cells)
    targets = ar.floats(scope.table("y").cells)[0, :, 0] - offset
    price = ar.floats(scope.world.values["lambda"] if "ridge" in data else ar.ZERO)
    anywhere = scope.world.random(13).uniform(1, 2, (1, 5, scope.world.dimension))
    is_intercept = np.ptp(fitting.design(scope, family, anywhere)[1][0], axis=0) == 0
    prices = price * (~is_intercept | bool(data.get("penalise_bias")))
    rows = np.vstack([features, np.diag(np.sqrt(len(targets) * prices))])
    if (sizes := np.linalg.svd(rows, compute_uv=False))[-1] < 1e-7 * sizes[0]:
        raise Unknown("the features are too near dependent for floats")
    weights = np.linalg.lstsq(rows, np.append(targets, 0 * prices))[0]
    fit = np.mean((features @ weights - targets) ** 2)
    if kind(case.subject) == "Extremum":  # the penalty is part of what is minimised
        fit += prices @ weights**2
    return case.encloses(Side.known(np.array([fit]), Trace(scale=float(np.mean(targets**2)))))


def fitted(case: Case) -> Verdict:
    scope, result = case.scope, case.result
    witnesses.feasible(scope, formula_of(scope), result.witness)
    own = result.parts.get("cost", result)
    verdict = demand(scope, FIT, "≤", own.upper, "the fitted parameters cost more than is claimed")
    demand(scope, FIT, "≥", own.lower, "the fitted parameters cost less than is claimed")
    if result.parts.get("parameters", result.witness) != result.witness:
        raise Wrong("the parameters are not the witness")
    if isinstance(formula := result.parts.get("formula"), sp.Basic) and scope.world.points is not None:
        inner = scope.axis(len(x := scope.world.points[:50]))[0].bound({"x": x[:, None]})
        # Where the points are called x1, x2, …, those are no coordinates of x.
        inner = inner.bound({k: v for k, v in scope.world.values.items() if k in names_in(formula) - {"x"}})
        with suppress(Unknown):
            demand(
                inner, formula, "=", nt.Call(st.Hat(F), X), "the formula is not that of the fitted parameters"
            )
    return verdict.as_tested("the fitted parameters are in the class, and have the cost that is claimed")
