"""The public question: the predictor with the least expected cost, and that cost."""

from dataclasses import replace
from typing import Any

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.result import Result
from symbound.derivation.steps import Derivation, Proof, say
from symbound.errors import InputError
from symbound.language.numbers import substitute
from symbound.learning.costs.matching import Match, matched
from symbound.learning.costs.population import Population, effort_of
from symbound.learning.costs.rules import Point, Tariff
from symbound.learning.costs.showing import Y
from symbound.learning.optimal.actions import Actions, Stretch
from symbound.learning.optimal.deciding import ACTION, GUESS, Decider, given_x
from symbound.learning.optimal.decision import POINTWISE, Decision
from symbound.learning.optimal.regions import decide_everywhere, least_over, write_decision
from symbound.learning.optimal.reporting import OPTIMUM, Report
from symbound.learning.optimal.tables import decide_each, write_rows
from symbound.model.coding import coding_parts
from symbound.model.constants import Constants
from symbound.model.costs import Cost, as_cost
from symbound.model.distributions.distribution import Distribution, as_distribution
from symbound.model.labels import Outcome, coding_givens


def optimal_predictor(
    distribution: Distribution | str,
    *,
    cost: Cost | Any = "zero_one",
    actions: Any = None,
    constants: Any = None,
    method: str = "auto",
    draws: int | None = None,
    delta: float = 1e-3,
    rng: Any = 0,
) -> Result:
    """The predictor that minimises C(f) among all functions of x. The value is its expected cost.

    `actions` limits the predictions, to "{1..10}", "[0, 1]" or a list. The result's parts are `cost`;
    `formula`, in x or x1, x2, ..., unless it would hold words; `rule`, which pairs each point or condition
    with its prediction; `thresholds`; and `ties`, which pairs them with all that is optimal there.
    The predictor is always exact. The other arguments concern its cost, as in `expected_cost`.
    """
    declared, stated = Actions(actions), Constants.declare(constants)
    effort, keys = effort_of(method, draws, delta, rng)
    population = Population(as_distribution(distribution), as_cost(cost), declared.constants | stated)
    allowed, match = _allowed(declared, population)
    tariff = Tariff(match.cost, population.setting.symbols)
    _check_defined(allowed, match, population)
    decider = Decider(
        tariff, allowed, population.facts, label_span=population.joint.span(population.joint.label)
    )
    proof, confidence = Proof(st.Risk(sp.Symbol("C"), OPTIMUM)), sp.S.One
    reason = say(
        "A predictor chooses its prediction {} at each point separately. So the best one, {}, takes the "
        "least expected cost given that point.",
        GUESS,
        OPTIMUM,
    )
    proof.equals(
        st.Expectation(least_over(given_x(nt.Call(nt.Mark("cost"), GUESS, Y)), allowed)), POINTWISE, reason
    )
    decisions: list[tuple[Point | None, Decision]]
    if population.points:
        if method == "monte-carlo":
            raise InputError(
                "Finitely many points are summed exactly, and are not simulated. Leave out method=."
            )
        rows = decide_each(population, decider, match.coding)
        write_rows(proof, rows)
        decisions = [(row.point, row.decision) for row in rows]
    else:
        conditional, decision = decide_everywhere(population, decider, match.coding)
        label = population.label(match.coding)
        write_decision(proof, conditional, decision, decider, label, population.names)
        confidence = population.average(proof, tariff.of_cases(decision.cases, label), effort)
        decisions = [(None, decision)]
    report = Report(decisions, population.joint.inputs, population.labels, population.names)
    givens = (*population.givens(), *declared.givens(), *coding_givens(match.coding))
    derivation = Derivation(
        "Optimal predictor", givens, tuple(proof.steps), (*report.remarks(), *match.remarks)
    )
    question = {
        "ask": "optimal-predictor",
        "distribution": population.distribution,
        "cost": population.cost,
        "actions": declared,
        "constants": stated.text or None,
    }
    parts = report.parts() | coding_parts(population.cost, match.coding, population.kinds or ())
    found = population.result(derivation, question | keys, confidence, parts=parts)
    return replace(found, parts={"cost": replace(found, parts={}), **found.parts})


def _allowed(declared: Actions, population: Population) -> tuple[list[Outcome] | Stretch, Match]:
    cost, labels, facts = population.cost, population.kinds, population.facts
    allowed = declared.read(population.setting.symbols, facts)
    if cost._is_discrete and not isinstance(allowed, list):
        known = cost._actions or labels or []  # only a table lists its own
        if allowed is not None and known:
            inside = {a: facts.holds(sp.And(*allowed.conditions(a))) for a in known if not isinstance(a, str)}
            if None in inside.values() or not (known := [a for a in inside if inside[a]]):
                raise InputError(
                    'With this cost, list the actions, as in actions="{0, 1}", or leave them out.'
                )
        allowed = known
    if isinstance(allowed, list):
        return allowed, matched(cost, allowed, labels)
    return allowed or Stretch(), matched(cost, (), labels)


def _check_defined(allowed: list[Outcome] | Stretch, match: Match, population: Population) -> None:
    """The cost must have a value for every prediction that is allowed, whatever the label."""
    if match.cost._is_discrete:
        return
    probe, label = Tariff(match.cost, population.setting.symbols), population.joint.label
    for action in allowed if isinstance(allowed, list) else [ACTION]:
        probe(action, label)
    inside = allowed.conditions(ACTION) if isinstance(allowed, Stretch) else []
    facts = population.facts.given(
        [*inside, *Stretch.holding(population.joint.span(label)).conditions(label)]
    )
    labels = [match.coding.get(y, y) for y in population.labels or [label]]
    for requirement in probe.requirements:
        if not requirement.condition.has(ACTION):
            population.require([requirement])
        elif not all(facts.holds(substitute(requirement.condition, {label: y})) for y in labels):
            raise requirement.place.error(
                f"'{requirement.place.text}' may be undefined for some predictions. Limit them, as in "
                'actions="(0, 1)".'
            )
