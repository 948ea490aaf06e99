"""Evaluate the empirical and expected costs of predictors."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from math import prod
from types import MappingProxyType

import numpy as np
import sympy as sp

from symbound.checking.verifying.classes import function_families as fa
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown
from symbound.checking.verifying.evaluation.node_inspection import (
    ABSOLUTE,
    SQUARED,
    ZERO_ONE,
    N,
    X,
    Y,
    as_prediction,
    chain_operator,
    coordinate,
    head,
    kind,
    nodes,
)
from symbound.checking.verifying.evaluation.scope import Meaning, Scope
from symbound.checking.verifying.evaluation.truth_values import elements, truth
from symbound.checking.verifying.problems import listed_outcomes
from symbound.checking.verifying.problems.class_notation import family_of
from symbound.checking.verifying.problems.cost_formula import cost_at
from symbound.checking.verifying.problems.declared_families import declared_family, parameters
from symbound.checking.verifying.problems.label_policy import cost_entries, rule_by_cases
from symbound.checking.verifying.problems.random_outcomes import draw, joint_densities
from symbound.checking.verifying.problems.recoding import as_read, is_recoded
from symbound.checking.verifying.quantities.extrema import extremum, member
from symbound.checking.verifying.quantities.mean_values import REPEATS, average
from symbound.checking.verifying.quantities.refits import best_in_class
from symbound.derivation import notation as nt
from symbound.derivation.indices import INPUT, LABEL, POINT
from symbound.derivation.notation import probability_nodes as st

# The questions in which the expected cost is computed. In the others it is only bounded, and by chance.
COMPUTED = ("expected-cost", "expected-empirical-cost", "optimal-predictor", "excess-risk", "bias-variance")
_ACTION = sp.Symbol("the action")


def cost(prediction: sp.Basic, label: sp.Basic) -> sp.Expr:
    return nt.Call(nt.Mark("cost"), prediction, label)


def _predictor(scope: Scope, node: sp.Basic) -> Array:
    world, x = scope.world, scope.value(node.args[1])
    problem, given = world.problem, world.problem.data.get("predictor")
    if problem.cases:
        return world.remembered("cases", lambda: rule_by_cases(world)).predict(scope, {}, x)
    family = declared_family(world, problem.predictor)
    if isinstance(family, fa.Table) and isinstance(given, int) and kind(node.args[1]) == "Indexed":
        return family.cells[given][ar.positions(scope.value(node.args[1].indices[0]))]  # type: ignore[no-any-return]
    if given is None or not isinstance(family, fa.Formula):
        raise Unknown("no predictor is given")
    names = (
        {}
        if problem.predictor
        else family.region(scope).names(parameters(world.scope(), family.region(world.scope()), given))
    )
    return family.predict(scope, names, x)


def _cost(scope: Scope, node: sp.Basic) -> Array:
    # The optimal predictor is found in the declared labels, and the class is fitted in the recoded ones.
    is_mixed = scope.world.problem.ask == "excess-risk" and any(each.is_number for each in node.args[1:])
    if is_mixed and is_recoded(scope.world):
        raise Unknown("it is not plain whether a label is meant as declared or as recoded")
    prediction, label = map(scope.value, node.args[1:])
    is_drawn = node.args[2].is_Symbol and scope.world.problem.laws
    return cost_at(scope, prediction, as_read(scope.world, label) if is_drawn else label)


def observed_cost(scope: Scope) -> Array:
    """The empirical cost of the problem's own predictor."""
    problem = scope.world.problem
    if "empirical_cost" in problem.quantities:
        return scope.quantity("empirical_cost")
    if "errors" in problem.quantities:
        return ar.divide(scope.quantity("errors"), scope.value(N))
    if problem.losses:
        return ar.divide(ar.add(*map(scope.value, problem.losses)), scope.value(N))
    return _mean_cost(scope, sp.Symbol("f"))


def _mean_cost(scope: Scope, predictor: sp.Basic) -> Array:
    problem, prediction = scope.world.problem, nt.Call(predictor, INPUT[POINT])
    is_own = kind(predictor) == "Sub" and head(predictor) in scope.functions  # a fit to the scope's sample
    if not (problem.sample and problem.sample._grid) and "drawn signs" not in scope.tables and not is_own:
        raise Unknown("the sample is not given")
    each = cost(prediction, LABEL[POINT])
    if "margin" in problem.quantities:
        shortfall = nt.Terms(
            1, nt.Over(nt.Product(-1, LABEL[POINT], prediction), problem.quantities["margin"])
        )
        each = nt.Smallest(1, nt.Largest(0, shortfall))
    return scope.value(nt.Over(nt.Total(each, POINT, N), N))


def _empirical_risk(scope: Scope, node: sp.Basic) -> Array:
    is_own = head(node.args[1]) in ("f", "Q") and "f" not in scope.functions
    return observed_cost(scope) if is_own else _mean_cost(scope, node.args[1])


def _risk(scope: Scope, node: sp.Basic) -> Array:
    if scope.world.problem.ask not in COMPUTED:
        raise Unknown("the expected cost is not known")
    # Beside a class, f* is shown in the labels as they were typed, and the cost may read them otherwise.
    is_shown = (head(node.args[1]), 1) in scope.definitions and "bayes" not in scope.world.memory
    if kind(node.args[1]) == "Star" and not is_shown:
        try:
            return scope.value(bayes_cost())
        except Unknown:
            if (found := scope.world.memory.get("bayes")) is None:
                raise
            return scope.value(found)  # of a part, which is verified on its own
    return replace(scope, shape=(1,), names={}).value(st.Expectation(cost(nt.Call(node.args[1], X), Y)))


def actions(scope: Scope) -> list[sp.Expr]:
    """Return all the predictions that may be optimal. The list is empty unless they are few."""
    problem = scope.world.problem
    if (domain := problem.actions) is not None:
        return (
            [sp.Rational(str(k)) for k in elements(scope, domain).ravel()] if kind(domain) == "Braces" else []
        )
    declared = problem.data.get("actions")
    if declared is None and problem.cost and problem.cost._entries:
        return list(dict.fromkeys(action for action, _ in cost_entries(scope.world)))
    if declared is None and problem.has_cost(ZERO_ONE, ABSOLUTE):
        outcomes = listed_outcomes.listed(scope.world) or draw(scope.world, 2000, 1)
        labels = set(map(str, as_read(scope.world, outcomes.names["y"]).ravel()))
        return sorted(map(sp.Rational, labels)) if outcomes.masses is not None or len(labels) <= 20 else []
    return []


def _conditional_cost() -> sp.Expr:
    return st.Expectation(nt.Chain(cost(st.Hat(Y), Y), "|", X))


def bayes_cost() -> sp.Expr:
    """The mean over x of the least conditional cost."""
    return st.Expectation(st.Extremum("min", _conditional_cost(), st.Hat(Y)))


def _least(scope: Scope, node: sp.Basic) -> Array:
    """Evaluate a minimum over actions, or the least expected cost in a class."""
    _, body, under = node.args
    if kind(under) == "Hat":
        problem = scope.world.problem
        if (
            problem.has_cost(SQUARED)
            and "actions" not in problem.data
            and str(body) == str(_conditional_cost())
        ):
            return scope.value(nt.Call(nt.Mark("Var"), nt.Chain(Y, "|", X)))
        if not (listed_outcomes.listed(scope.world) or _label_branches(scope)):
            raise Unknown("the cheapest action is found only for a label with few values")
        if not 0 < len(options := actions(scope)) <= 200:
            if not listed_outcomes.listed(scope.world) or isinstance(problem.data.get("actions"), list):
                raise Unknown("the cheapest of many actions is searched for only at a few points")
            among = nt.Chain(_ACTION, "∈", nt.Mark("R") if problem.actions is None else problem.actions)
            return extremum(scope, st.Extremum("min", body.xreplace({under: _ACTION}), among))
        choices = (scope.bound({_ACTION.name: scope.value(action)}) for action in options)
        return ar.smallest(*(each.value(body.xreplace({under: _ACTION})) for each in choices))
    if kind(body) != "Risk":
        return extremum(scope, node)
    family = family_of(scope, under.args[2])
    if scope.world.problem.ask not in COMPUTED or not isinstance(family, fa.Formula):
        raise Unknown("the least expected cost in the class is not known")
    names = family.region(scope).names(best_in_class(scope, family))
    return member(scope, head(body.args[1]), family, names).value(body)


def _label_branches(scope: Scope) -> list[tuple[Array, Array]] | None:
    """Return the label's (probability, value) pairs given x, if it is finite and tied to inputs alone."""
    with suppress(Unknown):
        if joint := joint_densities(scope):  # by Bayes' rule
            return [(each / sum(other for other, _ in joint), label) for each, label in joint]
    *inputs, (name, mark, law) = list(listed_outcomes.in_order(scope.world)) or [("", "", X)]
    if name != "y" or any(coordinate(each)[0] != "x" for each, _, _ in inputs):
        return None
    return (
        listed_outcomes.branches_of(scope, law)
        if mark == "∼"
        else [(ar.ONE, scope.value(as_prediction(law)))]
    )


def density_at(scope: Scope, node: sp.Basic) -> Array:
    """Evaluate p(x) or p(x, y = label)."""
    _, point, *events = node.args
    inner = scope.bound({"x": scope.value(point)})
    if not (joint := joint_densities(inner)):
        raise Unknown("the density of the input is not known")
    labelled = ((each, inner.bound({"y": as_read(scope.world, label)})) for each, label in joint)
    return ar.add(*(each * truth(there, nt.Listing(*events)) for each, there in labelled))


def _drawn_given_point(scope: Scope, body: sp.Basic) -> Array:
    """Average the body given x, by drawing the other variables again. x must be drawn before them."""
    world, x = scope.world, ar.floats(scope.value(X))
    inputs = [name for name, _, _ in listed_outcomes.in_order(world) if coordinate(name)[0] == "x"]
    if branches := _label_branches(scope):
        terms = (ar.multiply(mass, scope.bound({"x": x, "y": label}).value(body)) for mass, label in branches)
        return ar.add(*terms)
    if len(scope.shape) > 2:
        raise Unknown("the label cannot be drawn for a given point")
    scope.trace.is_simulated = True
    inner, _ = replace(scope, shape=(*scope.shape[:-1], REPEATS)).axis(12 if len(scope.shape) > 1 else 512)
    points = np.broadcast_to(x, (*inner.shape, x.shape[-1])).reshape(-1, x.shape[-1])
    given = (
        {"x": points} if inputs == ["x"] else {name: points[:, [coordinate(name)[1] - 1]] for name in inputs}
    )
    outcomes = draw(world, inner.shape[0], prod(inner.shape[1:]), 14, given)
    names = {name: values.reshape(*inner.shape, -1) for name, values in outcomes.names.items()}
    return average(scope, inner.along(inner.bound(names).value(body)))


def _conditional_mean(scope: Scope, node: sp.Basic) -> Array:
    body, _, condition = node.args
    if chain_operator(condition) == "=" and str(condition.args[0]) == "x":
        scope = scope.bound({"x": scope.value(condition.args[2])})
    elif str(condition) != "x":
        there = nt.Call(nt.Mark("indicator"), condition)
        return ar.divide(*(scope.value(st.Expectation(each)) for each in (nt.Product(body, there), there)))
    outcomes = listed_outcomes.listed(scope.world)
    if outcomes is None or outcomes.masses is None:
        return _drawn_given_point(scope, body)
    inner, which = scope.axis(len(outcomes.x))
    rows = which[..., 0]
    is_there = (ar.order(outcomes.x[rows], scope.value(X)) == 0).all(-1, keepdims=True)
    if not is_there.any() and scope.world.problem.laws:
        return _drawn_given_point(scope, body)
    masses = inner.along(ar.choose(is_there, outcomes.masses[rows], ar.ZERO))
    values = inner.bound({**outcomes.picked(rows), "x": outcomes.x[rows]}).value(body)
    return ar.divide(ar.multiply(masses, values).sum(axis=0), masses.sum(axis=0))


def _variance(scope: Scope, node: sp.Basic) -> Array:
    body, *given = node.args[1].args if kind(node.args[1]) == "Chain" else node.args[1:]
    if nodes(body, "Call", "Sub"):
        raise Unknown("it would take a fit to every dataset")
    first, second = (st.Expectation(nt.Chain(t, *given) if given else t) for t in (body, nt.Power(body, 2)))
    # The mean twice, from separate draws, since the square of one estimate is too large on average.
    again = replace(scope, world=replace(scope.world, seed=scope.world.seed + 1, memory={}))
    return ar.subtract(scope.value(second), ar.multiply(scope.value(first), again.value(first)))


def _over_inputs(scope: Scope, node: sp.Basic) -> Array:
    """Evaluate Σ_x p(x)·term as the mean of the term."""
    term, variable = node.args
    if variable.is_Symbol and variable.name == "x" and term.has(mass := nt.Call(sp.Symbol("p"), variable)):
        return scope.value(st.Expectation(term.xreplace({mass: sp.S.One})))
    raise Unknown("it is not plain what a sum ranges over")


MEANINGS: Mapping[str, Meaning] = MappingProxyType(
    {
        "Risk": _risk,
        "EmpiricalRisk": _empirical_risk,
        "Extremum": _least,
        "cost()": _cost,
        "f()": _predictor,
        "Var()": _variance,
        "conditional mean": _conditional_mean,
        "sum over outcomes": _over_inputs,
    }
)
