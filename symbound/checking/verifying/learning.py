"""The answers to the learning questions, and counterexamples, against their problems."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from types import MappingProxyType

import numpy as np
import sympy as sp

from symbound.checking.verifying import arithmetic as ar
from symbound.checking.verifying import families as fa
from symbound.checking.verifying import fitting, witnesses
from symbound.checking.verifying.answers import CLASS, Answer, Case, bound, quantity
from symbound.checking.verifying.arithmetic import Array, Unknown, Wrong
from symbound.checking.verifying.costs import X, Y, actions, bayes_cost, cost
from symbound.checking.verifying.findings import OPTIMAL, C, F, chosen
from symbound.checking.verifying.formulas import truth
from symbound.checking.verifying.judging import Side, Verdict, demand
from symbound.checking.verifying.problem import notation_of
from symbound.checking.verifying.scope import Scope, Trace, kind, link, names_in, nodes, word
from symbound.checking.verifying.tables import is_rounding
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.model.classes import FunctionClass
from symbound.model.labels import labels_of

FIT = st.EmpiricalRisk(C, st.Hat(F))
_REFITTED = 20  # folds


def as_named(*kinds: str) -> Answer:
    """For a question with several parts: whichever quantity the chain begins with, recomputed."""

    def answer(case: Case) -> Verdict:
        if not nodes(case.subject, *kinds):
            raise Wrong("the last step's chain does not begin with a quantity that was asked for")
        return case.encloses(case.subject)

    return answer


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


def _least_cost(name: sp.Basic) -> sp.Expr:
    return st.Extremum("min", st.EmpiricalRisk(C, F), nt.Chain(F, "∈", name))


def erm(case: Case) -> Verdict:
    case.is_about("Extremum", "EmpiricalRisk")
    scope = case.scope
    try:
        return _least_squares(case)
    except Unknown:
        if "ridge" in scope.world.problem.data:
            raise
        return case.encloses(_least_cost(CLASS))


def _least_squares(case: Case) -> Verdict:
    scope = case.scope
    offset, features = (
        each[0] for each in fitting.design(scope, witnesses.formula_of(scope), scope.table("x").cells)
    )
    targets, price = (
        ar.floats(scope.table("y").cells)[0, :, 0] - offset,
        ar.floats(scope.world.values["lambda"] if "ridge" in scope.world.problem.data else ar.ZERO),
    )
    _, elsewhere = fitting.design(
        scope,
        witnesses.formula_of(scope),
        scope.world.random(13).uniform(1, 2, (1, 5, scope.world.dimension)),
    )
    is_intercept = np.ptp(elsewhere[0], axis=0) == 0
    prices = price * (~is_intercept | bool(scope.world.problem.data.get("penalise_bias")))
    rows = np.vstack([features, np.diag(np.sqrt(len(targets) * prices))])
    if (sizes := np.linalg.svd(rows, compute_uv=False))[-1] < 1e-7 * sizes[0]:
        raise Unknown("the features are too near dependent for floats")
    weights = np.linalg.lstsq(rows, np.append(targets, 0 * prices))[0]
    fit = np.mean((features @ weights - targets) ** 2)
    fit += prices @ weights**2 * (kind(case.subject) == "Extremum")
    return case.encloses(Side.known(np.array([fit]), Trace(scale=float(np.mean(targets**2)))))


def fitted(case: Case) -> Verdict:
    scope, result = case.scope, case.result
    witnesses.feasible(scope, witnesses.formula_of(scope), result.witness)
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


def _is_least(scope: Scope, scores: Sequence[sp.Expr], best: int, value: sp.Expr) -> None:
    demand(scope, scores[best], "=", value, "the value is not the chosen class's score")
    for score in scores:
        demand(scope, scores[best], "≤", score, "another class has a better score")


def _tabled(case: Case, rows: Sequence[Sequence[sp.Expr]]) -> None:
    """A table with a row for each class, and as many columns as there are findings, must show these."""
    for table in (step.table for step in case.result.derivation if step.table):
        if (
            len(table.rows) == len(rows)
            and len(table.header) == 1 + len(rows[0])
            and nodes(sp.Tuple(*(k for k in table.rows[0] if not isinstance(k, str))), "Script")
        ):
            for cell, found in (pair for row, each in zip(table.rows, rows) for pair in zip(row[1:], each)):
                if isinstance(cell, sp.Basic) and not is_rounding(case.scope, cell, found):
                    raise Wrong("the table of the classes does not show their scores")


def _for_class(scope: Scope, declared: FunctionClass) -> Scope:
    world = replace(scope.world, problem=scope.world.problem.about(declared), memory={})
    assert world.problem.sample is not None
    world.labels = world.problem.coded(world, labels_of(world.problem.sample))
    return replace(world.scope(), trace=scope.trace)


def _splits(scope: Scope, folds: Sequence[Sequence[int]]) -> list[tuple[list[int], list[int]]]:
    """The points to fit on and to test on. Only pairs that the problem gives need not divide the sample."""
    given, everything = scope.world.problem.data.get("folds"), range(scope.world.size or 0)
    if isinstance(given, list) and isinstance(given[0], list) and isinstance(given[0][0], list):
        if [sorted(test) for _, test in given] != list(map(sorted, folds)):
            raise Wrong("the folds are not those of the problem")
        return [(list(train), list(test)) for train, test in given]
    if sorted(k for fold in folds for k in fold) != list(everything):
        raise Wrong("the folds do not hold each point once")
    return [(np.setdiff1d(everything, fold).tolist(), list(fold)) for fold in folds[:_REFITTED]]


def _fold_costs(scope: Scope, family: fa.Family, rest: list[int], fold: list[int]) -> Array:
    """On the fold, of each hypothesis that is best on the rest."""
    x, y = scope.table("x").cells, scope.table("y").cells
    rows = family.listed_rows(scope, fa.Points(x)) if isinstance(family, fa.Formula) else None
    if rows is None:
        offset, features = fitting.design(scope, family, x)
        rows = offset + features @ fitting.least_squares(scope, family, fa.Points(x[:, rest], y[:, rest]))[0]
    costs = ar.floats(scope.world.problem.cost_at(scope, rows[..., None], y))[..., 0]
    training = costs[:, rest].mean(-1)
    return costs[training <= training.min() + 1e-12][:, fold].mean(-1)  # type: ignore[no-any-return]


def cross_validation(case: Case) -> Verdict:
    case.is_about("Extremum")
    scope, parts, problem = case.scope, case.result.parts, case.scope.world.problem
    splits = _splits(scope, parts["folds"])
    _is_least(scope, parts["scores"], parts["best"], case.result.value)
    _tabled(
        case,
        [
            (*each, *rest)
            for each, *rest in zip(parts["fold_scores"], parts["scores"], parts["training_costs"])
        ],
    )
    for listed in (k for step in case.result.derivation for k in nodes(step.right, "Smallest")):
        if not all(is_rounding(scope, shown, score) for shown, score in zip(listed.args, parts["scores"])):
            raise Wrong("a step lists other scores than those of the classes")
    refitted = 0
    for declared, score, each in zip(problem.classes, parts["scores"], parts["fold_scores"], strict=True):
        claimed = [ar.floats(scope.value(k)) for k in each]
        if not np.isclose(np.mean(claimed), ar.floats(scope.value(score)).item(), 1e-6):
            raise Wrong("a score is not the mean of its folds")
        with suppress(Unknown):
            own = _for_class(scope, declared)
            for split, value in zip(splits[:_REFITTED], claimed):
                possible = _fold_costs(own, own.world.problem.family(own.world), *split)
                if "ridge" not in problem.data and not np.isclose(possible, value, 1e-4, 1e-7).any():
                    raise Wrong("no best fit to the other points has the cost that is claimed on a fold")
            refitted += "ridge" not in problem.data
    if refitted < len(problem.classes):
        raise Unknown(
            f"the scores add up, but only {refitted} of {len(problem.classes)} classes could be fitted again"
        )
    return Verdict("tested", "each class was fitted again without each fold")


def selection(case: Case) -> Verdict:
    scope, parts, problem = case.scope, chosen(case.result).parts, case.scope.world.problem
    if "bounds" not in parts or not nodes(case.subject, "Risk", "Probability"):
        raise Unknown("the two ways to choose are verified as parts")
    _is_least(scope, parts["scores"], parts["best"], case.result.value)
    _tabled(case, list(zip(*(parts[name] for name in ("weights", "training_costs", "penalties", "scores")))))
    demand(scope, nt.Terms(*parts["weights"]), "≤", ar.ONE, "the weights add up to more than 1")
    for number, (inner, weight) in enumerate(zip(parts["bounds"], parts["weights"], strict=True)):
        share = nt.Product(weight, problem.quantities["delta"])
        demand(scope, inner.value, "=", parts["scores"][number], "a score is not its class's bound")
        demand(
            scope,
            notation_of(inner.problem["delta"]),
            "=",
            share,
            "a class has another share of δ than its weight",
        )
        if "empirical_costs" in problem.data:
            stated = notation_of(problem.data["empirical_costs"][number])
            demand(
                scope, inner.terms["empirical cost"], "=", stated, "an empirical cost is not the problem's"
            )
        if number == parts["best"]:
            demand(
                scope,
                np.array(scope.world.memory.get("levels", [0.0])[:1]),
                "≤",
                share,
                "the theorem takes more than its share of δ",
            )
    return bound(case).as_tested("the chosen class has the least of the bounds, whose shares of δ add up")


def _claim(node: sp.Basic, classes: Mapping[object, object]) -> sp.Basic:
    """From the language of claims to notation."""
    if node.is_Symbol:
        return nt.Script(node.name) if nt.Script(node.name) in classes else node
    if not node.args or kind(node) == "Mark":
        return node
    parts = [_claim(part, classes) for part in node.args]
    name, inner = word(parts[0]) if kind(node) == "Call" else None, parts[1:]
    if name == "union":
        return nt.joined("∪", inner)
    if name == "hull":
        return nt.Call(nt.Mark("conv"), *inner)
    if name in ("R", "size") and len(inner) == 1:
        return nt.Complexity(inner[0]) if name == "R" else nt.Bars(nt.Restriction(inner[0]))
    return node.func(*parts)


def counterexample(case: Case) -> Verdict:
    scope = case.scope
    case.encloses(case.subject)
    demand(scope, case.result.lower, "≥", ar.ZERO, "the claim does not fail by this amount")
    claim = _claim(notation_of(scope.world.problem.data["claim"]), scope.definitions)
    if not link(claim) or len(claim.args) != 3:
        raise Unknown("the claim is not one comparison")
    for side, name in zip(claim.args[::2], ("left", "right")):
        verdict = demand(scope, side, "=", case.result.witness[name], f"the {name} side has another value")
        if not verdict.has_passed:
            return verdict
    if truth(scope, nt.Chain(case.result.witness["left"], claim.args[1], case.result.witness["right"])).all():
        raise Wrong("the claim holds in this case")
    return Verdict(
        "tested", "the claim's two sides were recomputed, and it fails; its premises were not read"
    )


ANSWERS: Mapping[str, Answer] = MappingProxyType(
    {
        "expected-cost": quantity(st.Risk(C, F)),
        "empirical-cost": quantity(st.EmpiricalRisk(C, F)),
        "expected-empirical-cost": as_named("Risk", "EmpiricalRisk"),
        "optimal-predictor": optimal,
        "erm": erm,
        "excess-risk": as_named("Risk"),
        "bias-variance": as_named("Sub", "Overline", "Call"),
        "compare-classes": as_named("Complexity", "ExpectedComplexity"),
        "cross-validate": cross_validation,
        **dict.fromkeys(("select-class", "compare-selection"), selection),
        "falsify": counterexample,
    }
)
WITNESSES: Mapping[str, Answer] = MappingProxyType({"erm": fitted, "falsify": counterexample})
