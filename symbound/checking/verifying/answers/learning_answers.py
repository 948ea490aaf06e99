"""Check the answers for optimal predictors, ERM, excess risk, and bias and variance."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import sympy as sp

from symbound.checking.verifying.answers.answer_case import Answer, Case, as_named
from symbound.checking.verifying.classes import function_families as fa
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Unknown, Wrong
from symbound.checking.verifying.evaluation.node_inspection import (
    CLASS,
    UNDEFINED,
    C,
    F,
    X,
    Y,
    kind,
    names_in,
)
from symbound.checking.verifying.evaluation.scope import Scope, Trace
from symbound.checking.verifying.problems.declared_families import declared_family, formula_of
from symbound.checking.verifying.quantities import refits
from symbound.checking.verifying.quantities.dataset_means import OPTIMAL, tail_index
from symbound.checking.verifying.quantities.extrema import points_of
from symbound.checking.verifying.quantities.risk_values import actions, bayes_cost, cost
from symbound.checking.verifying.steps import witnesses
from symbound.checking.verifying.steps.relation_check import Side, compare, demand
from symbound.checking.verifying.steps.verdicts import Verdict
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st

FIT = st.EmpiricalRisk(C, st.Hat(F))


def optimal(case: Case) -> Verdict:
    """Check the cost of the optimal predictor: recompute it, or else compare it with nearby predictors."""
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
    case.speaks_of("EmpiricalRisk")
    return case.encloses(_least_cost(case))


def excess(case: Case) -> Verdict:
    """Check an excess risk. A fitted predictor is taken as shown, since several may fit equally well."""
    if "f" in case.scope.functions:
        least = _least_cost(replace(case, scope=replace(case.scope, functions={})))
        verdict = compare(Side.of(case.scope, st.EmpiricalRisk(C, F)), "=", least)
        if not verdict.has_passed:
            return replace(
                verdict, reason=f"the predictor must have the least empirical cost: {verdict.reason}"
            )
    return as_named("Risk")(case)


def _least_cost(case: Case) -> Side:
    scope = replace(case.scope, trace=Trace())
    family, points = declared_family(scope.world), points_of(scope)
    if isinstance(family, fa.Kernel):
        family, points = _in_features(scope, family, points, (case.outer or case.result).witness)
    if not (formulas := refits.smooth_parts(scope, family)):
        return Side.of(scope, st.Extremum("min", st.EmpiricalRisk(C, F), nt.Chain(F, "∈", CLASS)))
    fits = [(each, refits.fit(scope, each, points)[None, None]) for each in formulas]
    best, at = max(fits, key=lambda pair: refits.fit_objective(scope, pair[0], points)(pair[1]).item())
    if kind(case.subject) == "Extremum":  # a penalty is part of what is minimised
        found = -refits.fit_objective(scope, best, points)(at)
    else:
        found = refits.mean_costs(scope, best, at, points)
        scope.trace.may_be_higher = scope.trace.may_be_lower and "ridge" in scope.world.problem.data
    scope.trace.scale = float(np.mean(ar.floats(scope.table("y").cells) ** 2))
    return Side.known(found[0], scope.trace)


def _in_features(
    scope: Scope, family: fa.Kernel, points: fa.Points, fitted: Any
) -> tuple[fa.Family, fa.Points]:
    """Rewrite a kernel class as a ball of linear functions on its sample. Searches start at `fitted`."""
    features, w = family.features(scope, points), sp.Symbol("w")
    linear = fa.Formula(nt.Inner(w, X), (nt.Chain(nt.Norm(w, 2), "≤", 1),), {"w": features.shape[-1]})
    start = np.array([float(value) for value in (fitted or {}).values()])
    if len(start) == features.shape[1]:
        start = start @ features[0] / ar.floats(scope.value(family.radius)) ** 2
        linear.region(scope).offered = [start / max(1, np.linalg.norm(start))]
    return linear, fa.Points(features, points.y)


def mean_of_empirical_cost(case: Case) -> Verdict:
    """Check an expected empirical cost. For a fixed predictor, it equals the expected cost."""
    if case.scope.world.problem.classes or kind(case.subject) != "Expectation":
        return or_infinite(as_named("Risk", "EmpiricalRisk"))(case)
    return case.encloses(st.Risk(C, F))


def bias_or_variance(case: Case) -> Verdict:
    case.is_about("Expectation", "Call", "Power")
    return as_named("Sub", "Overline", "Call")(case)


def or_infinite(finite: Answer) -> Answer:
    """Extend a check to infinite or undefined answers, which a simulation can test only by its tail index."""

    def answer(case: Case) -> Verdict:
        if case.result.value not in (sp.oo, UNDEFINED):
            return finite(case)
        # The variance is infinite up to the index 1, and the mean up to 1/2. One more point adds 1/2.
        index, limit = tail_index(case.scope), 1 if case.result.value == sp.oo else 0.5
        tail = f"in a simulation, the chance of a squared error above t falls as t^-{index:.2f}"
        if index > limit + 0.25:
            raise Unknown(f"{tail}, which does not bear that out")
        return Verdict("tested", f"{tail}, too slowly for this to be finite")

    return answer


def fitted(case: Case) -> Verdict:
    """Check that the fitted parameters are in the class, and have the claimed cost."""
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
