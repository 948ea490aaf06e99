"""Check steps that hold with some probability, by comparing them with a second statement of the theorem.

Such steps cannot be tested by evaluation.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import sympy as sp

from symbound.checking.verifying.classes.combined import Mapped
from symbound.checking.verifying.classes.outputs import output_pair
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown, Wrong
from symbound.checking.verifying.evaluation.node_inspection import ZERO_ONE, kind, nodes
from symbound.checking.verifying.evaluation.scope import Scope, Trace
from symbound.checking.verifying.problems.cost_formula import cost_formula
from symbound.checking.verifying.problems.declared_families import declared_family
from symbound.checking.verifying.problems.verified_problem import Problem
from symbound.checking.verifying.quantities.extrema import points_of
from symbound.checking.verifying.quantities.risk_values import observed_cost
from symbound.checking.verifying.steps import gaps
from symbound.checking.verifying.steps.earlier_steps import StepRelations, fixed
from symbound.checking.verifying.steps.relation_check import Side, compare, demand
from symbound.checking.verifying.steps.second_statements import STATEMENTS, binomial_limit, kl_limit
from symbound.checking.verifying.steps.verdicts import Verdict
from symbound.derivation.result import Result
from symbound.derivation.steps import Step
from symbound.numerics.sign_blocks import random_signs

LIMITS = ("clopper-pearson", "kl-inversion")  # theorems that give a limit, and not a gap
_DRAWS = 100  # unless the problem says otherwise
_QUESTIONS = ("bound", "compare", "sample-size", "holdout", "select-class", "compare-selection")


def is_stated(name: str | None) -> bool:
    """Whether there is a second statement of the theorem."""
    return name in STATEMENTS or name in LIMITS


def applied_in(result: Result) -> list[Step]:
    """The steps that apply a probability theorem."""
    named = result.theorem if result.theorem and result.problem.get("ask") in _QUESTIONS else None
    return [step for step in result.derivation if is_stated(step.lemma.name) or step.lemma.name == named]


def concerns(problem: Problem, step: Step, applied: Sequence[Step]) -> bool:
    """Whether the step is for this module to check, rather than for direct evaluation."""
    is_on_cost = kind(step.left) in ("Risk", "Probability")
    is_own = is_given(problem, step) or step.lemma.name == "drawn-suprema"
    return problem.ask in _QUESTIONS and (step in applied or is_on_cost or is_own)


def is_given(problem: Problem, step: Step) -> bool:
    """Whether the step only repeats a number from the question, or names the mean over drawn signs."""
    if step.lemma.name == "centred-drawn-mean":
        return kind(step.left) == "Sub" and step.relation == "=" and bool(nodes(step.right, "Sup"))
    return step.lemma.name == "supplied-complexity" and "complexity" in problem.quantities


def check(scope: Scope, step: Step, so_far: Sequence[Step], facts: StepRelations) -> Verdict:
    """Check a theorem's step or a consequence of one. `so_far` are the theorems' steps up to this one."""
    name = step.lemma.name
    if step in so_far:
        if name in LIMITS:
            return _limit(scope, step)
        if name in STATEMENTS:
            return gaps.check(scope, step, STATEMENTS[name], facts)
        raise Unknown(f"there is no second statement of the theorem {name[:40]!r} to compare it with")
    if kind(step.left) in ("Risk", "Probability"):
        return _consequence(scope, step, so_far, facts)
    if name == "drawn-suprema":
        inner = replace(scope, trace=Trace())
        return compare(
            Side.known(_drawn_mean(inner, step.left), inner.trace), "≤", Side.of(scope, step.right)
        )
    if name == "centred-drawn-mean":
        raise Unknown("it only gives a name")
    supplied = scope.quantity("complexity")
    demand(scope, supplied, "≤", step.right, "the complexity is not the one supplied")
    raise Unknown("the complexity was supplied with the question")


def _drawn_mean(scope: Scope, mean: sp.Basic) -> Array:
    """Recompute the mean of the suprema, with the signs drawn again from the problem's seed."""
    world, data, family = scope.world, scope.world.problem.data, declared_family(scope.world)
    points, draws = points_of(scope), int(data.get("draws", _DRAWS))
    signs = random_signs(points.x.shape[1], draws, np.random.PCG64(data["rng"])).dense.astype(float)
    is_zero_one = not world.problem.cost or world.problem.has_cost(ZERO_ONE)
    if is_zero_one and (pair := output_pair(scope, family)):  # each sign was drawn for a prediction
        offset, width = -ar.floats(ar.add(*pair)) / 2, np.ptp(ar.floats(np.array(pair)))
    else:
        centred, family = nodes(mean, "Row")[0], Mapped(cost_formula(world), {"f": family})
        offset, width = ar.floats(scope.value(centred.xreplace({nodes(centred, "Call")[0]: sp.S.Zero}))), 1
    suprema = ar.floats(family.support(scope, signs, points)) + offset * signs.sum(-1)
    return np.array([suprema.mean() / (width * signs.shape[1])])


def _fraction(scope: Scope, cost: Array) -> float:
    """Return the position of a cost within the range of the costs, from 0 to 1."""
    low, high = scope.cost_ends()
    return float(ar.floats(ar.divide(ar.subtract(cost, low), ar.subtract(high, low))).item())


def _cost_from(scope: Scope, fraction: float) -> Array:
    low, high = scope.cost_ends()
    return ar.add(low, ar.multiply(ar.subtract(high, low), np.array([fraction])))


def _limit(scope: Scope, step: Step) -> Verdict:
    problem, size = scope.world.problem, float(scope.world.size or 0)
    delta = ar.floats(scope.quantity("delta")).item() / (2 if problem.data.get("two_sided") else 1)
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


def _consequence(scope: Scope, step: Step, earlier: Sequence[Step], facts: StepRelations) -> Verdict:
    """Check a bound on the expected cost against the last theorem's bound on a gap or a divergence."""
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
