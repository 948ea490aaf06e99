"""Steps that hold with some probability cannot be tried out. They are compared with a second statement."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from symbound.checking.verifying.evaluation import arithmetic as ar
from symbound.checking.verifying.evaluation.arithmetic import Array, Unknown, Wrong
from symbound.checking.verifying.evaluation.forms import kind, nodes
from symbound.checking.verifying.evaluation.scope import Scope
from symbound.checking.verifying.problems.problem import Problem
from symbound.checking.verifying.quantities.costs import observed_cost
from symbound.checking.verifying.steps import gaps
from symbound.checking.verifying.steps.comparing import demand
from symbound.checking.verifying.steps.following import Facts, fixed
from symbound.checking.verifying.steps.judging import Verdict
from symbound.checking.verifying.steps.statements import STATEMENTS, binomial_limit, kl_limit
from symbound.derivation.result import Result
from symbound.derivation.steps import Step

LIMITS = ("clopper-pearson", "kl-inversion")  # theorems that give a limit, and not a gap
_QUESTIONS = ("bound", "compare", "sample-size", "holdout", "select-class", "compare-selection")


def is_stated(name: str | None) -> bool:
    """Whether there is a second statement of the theorem."""
    return name in STATEMENTS or name in LIMITS


def applied_in(result: Result) -> list[Step]:
    """The steps that apply a probability theorem."""
    named = result.theorem if result.theorem and result.problem.get("ask") in _QUESTIONS else None
    return [step for step in result.derivation if is_stated(step.lemma.name) or step.lemma.name == named]


def concerns(problem: Problem, step: Step, applied: Sequence[Step]) -> bool:
    is_on_cost = kind(step.left) in ("Risk", "Probability")
    return problem.ask in _QUESTIONS and (step in applied or is_on_cost or _is_supplied(problem, step))


def _is_supplied(problem: Problem, step: Step) -> bool:
    return step.lemma.name == "supplied-complexity" and "complexity" in problem.data


def check(scope: Scope, step: Step, so_far: Sequence[Step], facts: Facts) -> Verdict:
    """`so_far` are the steps that apply a theorem, up to this one."""
    problem, name = scope.world.problem, step.lemma.name
    if step in so_far:
        if name in LIMITS:
            return _limit(scope, step)
        if name in STATEMENTS:
            return gaps.check(scope, step, STATEMENTS[name], facts)
        raise Unknown(f"there is no second statement of the theorem {name[:40]!r} to compare it with")
    if kind(step.left) in ("Risk", "Probability"):
        return _consequence(scope, step, so_far, facts)
    if "complexity" in problem.quantities:
        supplied = problem.quantity(scope, "complexity")
        demand(scope, supplied, "≤", step.right, "the complexity is not the one supplied")
    raise Unknown("the complexity was supplied with the question")


def _fraction(scope: Scope, cost: Array) -> float:
    """How far up the range of the costs this one lies."""
    low, high = scope.world.problem.cost_ends(scope)
    return float(ar.floats(ar.divide(ar.subtract(cost, low), ar.subtract(high, low))).item())


def _cost_from(scope: Scope, fraction: float) -> Array:
    low, high = scope.world.problem.cost_ends(scope)
    return ar.add(low, ar.multiply(ar.subtract(high, low), np.array([fraction])))


def _limit(scope: Scope, step: Step) -> Verdict:
    problem, size = scope.world.problem, float(scope.world.size or 0)
    delta = ar.floats(problem.quantity(scope, "delta")).item() / (2 if problem.data.get("two_sided") else 1)
    mean, end = _fraction(scope, observed_cost(scope)), float(step.relation == "≤")
    errors = round(mean * size)
    if step.lemma.name == "kl-inversion":
        limit = kl_limit(mean, -np.log(delta) / size, end)
    else:
        limit = binomial_limit(errors, size, delta, end)
    scope.world.values["k"] = ar.number(errors)  # the letter is explained only in words
    if kind(step.left) != "Risk" or step.relation not in "≤≥":
        raise Wrong("the theorem bounds the expected cost")
    demand(scope, step.right, "=", _cost_from(scope, limit), "the theorem gives another limit")
    return gaps.AGREES


def _consequence(scope: Scope, step: Step, earlier: Sequence[Step], facts: Facts) -> Verdict:
    """A bound on the expected cost, from the last theorem's bound on a gap or on a divergence."""
    if not earlier or step.relation not in "≤≥":
        raise Wrong("no theorem before it gives such a bound on the expected cost")
    problem, theorem, is_upper = scope.world.problem, earlier[-1], step.relation == "≤"
    if kind(theorem.left) != "Bars" and not gaps.is_on_divergence(theorem):
        if not is_stated(theorem.lemma.name):
            raise Unknown("it is not plain how it follows from the theorem")
        if not is_upper:
            raise Wrong("no theorem before it gives such a bound on the expected cost")
    gap = replace(scope, pins=facts.pins({}), end=2).value(facts.end(theorem.right)[0])
    empirical = gaps.empirical_cost(scope, facts)
    if not gaps.is_on_divergence(theorem):
        limit = ar.add(empirical, gap if is_upper else -gap)
    elif problem.known_cost_range:
        limit = _cost_from(
            scope, kl_limit(_fraction(scope, empirical), ar.floats(gap).item(), float(is_upper))
        )
    else:
        raise Unknown("the range by which the costs are rescaled is not declared")
    inner = replace(scope, pins=dict.fromkeys(nodes(step.right, "EmpiricalRisk"), fixed(empirical)))
    verdict = demand(inner, limit, step.relation, step.right, "the theorem gives a weaker bound")
    return verdict.as_tested("from the theorem's step")
