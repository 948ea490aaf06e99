"""The predictor with the least expected cost, and that cost."""

from collections.abc import Collection
from dataclasses import replace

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
from symbound.model.aliases import Formula, Formulas, Seed, SympyValue
from symbound.model.coding import coding_parts
from symbound.model.constants import Constants
from symbound.model.costs import CostLike, as_cost
from symbound.model.distributions.distribution import DistributionLike, as_distribution
from symbound.model.labels import Outcome, coding_givens


def optimal_predictor(
    distribution: DistributionLike,
    *,
    cost: CostLike = "zero_one",
    actions: str | Collection[Formula] | SympyValue | None = None,
    constants: Formulas | None = None,
    method: str = "auto",
    draws: int | None = None,
    delta: float = 1e-3,
    rng: Seed = 0,
) -> Result:
    """The predictor of least expected cost.

    That is the minimiser of C(f) among all functions of x, the Bayes predictor. It is always exact.

    Parameters
    ----------
    distribution, cost
        The law of (x, y), and the cost of a prediction.
    actions
        Limits the predictions, to a set such as "{1..10}", an interval such as "[0, 1]", or a list.
    constants
        What is known of the constants.
    method, draws, delta, rng
        How the predictor's cost is found, as in `expected_cost`.

    Returns
    -------
    Result
        The value is the expected cost. The parts are `.cost`; `.formula`, in x or x1, x2, ..., unless it
        would hold words; `.rule`, which pairs each point or condition with its prediction; `.thresholds`;
        and `.ties`, which pairs points or conditions with all predictions that are optimal there.

    Examples
    --------
    >>> import symbound as sb
    >>> r = sb.optimal_predictor("x ~ Uniform(0, 1); y = 2*x + e; e ~ Normal(0, 1)", cost="squared")
    >>> r.formula, r.value
    (2*x, 1)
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
    """The predictions to choose from, and how they match the labels."""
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
    """Refuse a cost that may have no value for some allowed prediction and some label."""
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
