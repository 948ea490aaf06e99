"""What one predictor costs on average, over a distribution."""

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.derivation import Derivation
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.result import Result
from symbound.derivation.steps import Proof, Table, say
from symbound.learning.costs.average import AverageCost
from symbound.learning.costs.cost_display import COST, X, Y, cell, prediction_cell, substituted_cost
from symbound.learning.costs.declared_predictor import GUESS, Predictor
from symbound.learning.costs.label_matching import loss_for_rule
from symbound.learning.costs.population_question import (
    display_names,
    effort_of,
    labelled_population,
    points_of,
    population_givens,
    population_result,
)
from symbound.learning.costs.prediction_rule import Cases, Rule, cost_of_cases
from symbound.learning.integration.expectation_steps import SHOWN_OUTCOMES, shown_answer, write_sum
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.cost_lemmas import EXPECTED_COST, TOTAL_EXPECTATION
from symbound.model.aliases import Formulas, PredictorLike, Seed
from symbound.model.costs import CostLike, as_cost
from symbound.model.distributions.distribution import DistributionLike, as_distribution
from symbound.model.distributions.population import Rows
from symbound.model.label_coding import as_fitted
from symbound.numerics.expansion import shortest
from symbound.numerics.indicators import plain_cost
from symbound.solving.context import Context
from symbound.solving.planner import solve


def expected_cost(
    predictor: PredictorLike,
    distribution: DistributionLike,
    *,
    cost: CostLike = "zero_one",
    constants: Formulas | None = None,
    method: str = "auto",
    draws: int | None = None,
    delta: float = 1e-3,
    rng: Seed = 0,
) -> Result:
    """The expected cost of a predictor.

    That is C(f) = E[cost(f(x), y)], the generalization error. It is exact where the sums and integrals
    close, and an enclosure where one integral is left. Otherwise points are simulated: a bounded cost gives
    an enclosure with confidence 1 - δ, and any other an estimate.

    Parameters
    ----------
    predictor
        f. Its names other than x are real constants.
    distribution
        The law of (x, y).
    cost
        The cost of a prediction.
    constants
        What is known of the predictor's constants.
    method
        "auto", or one to insist on: "exact", "enclosure" or "monte-carlo".
    draws, delta, rng
        For a simulation: the number of points, the chance δ that the enclosure misses, and the seed.

    Returns
    -------
    Result

    Examples
    --------
    >>> import symbound as sb
    >>> sb.expected_cost("x >= 1/2", "x ~ Uniform(-1, 1); y = sign(x)").value
    1/4
    """
    declared = Predictor(predictor, constants)
    effort, keys = effort_of(method, draws, delta, rng)
    law, own_cost = as_distribution(distribution), as_fitted(as_cost(cost), predictor)
    population = labelled_population(law, declared.constants | own_cost._constants)
    rule, requirements = declared.read(population.setting.symbols, population.joint.inputs)
    population.require(requirements)
    points = points_of(population)
    loss = loss_for_rule(own_cost, rule, points, population.kinds, population.facts)
    context = Context(population.setting, effort, population, loss)
    proof, confidence = Proof(st.Risk(sp.Symbol("C"), sp.Symbol("f"))), sp.S.One
    proof.equals(st.Expectation(COST), EXPECTED_COST, say("Average the cost over the distribution."))
    if method != "monte-carlo" and population.rows:
        _by_rows(context, rule, population.rows, proof)
    else:
        confidence = _by_formula(context, rule.everywhere(points, population.facts), proof)
    givens = (declared.given(), *population_givens(context), *loss.givens())
    question = {"ask": "expected-cost", "predictor": declared, "distribution": law, "cost": own_cost}
    derivation = Derivation("Expected cost", givens, tuple(proof.steps), loss.remarks)
    return population_result(context, derivation, question | keys, confidence)


def _by_formula(context: Context, cases: Cases, proof: Proof) -> sp.Expr:
    """Finish the proof by averaging the cost as one formula, and return the confidence."""
    population, loss = context.population, context.loss
    label = population.label(loss.coding)
    formula = cost_of_cases(loss, cases, label)
    population.require(loss.requirements)
    if (shown := substituted_cost(loss.cost, cases, label, display_names(population))) is not None:
        proof.equals(st.Expectation(shown), EVALUATION, say("Put in the cost and the predictor."))
    return solve(AverageCost(context, formula, proof))


def _by_rows(context: Context, rule: Rule, rows: Rows, proof: Proof) -> None:
    """Finish the proof by a sum over the outcomes of a finite distribution."""
    population, loss, lines = context.population, context.loss, []
    for point, labels in rows.items():
        cases = rule.at(point, population.facts)
        for label, mass in labels.items():
            charge = plain_cost(cost_of_cases(loss, cases, loss.read(label)))
            lines.append((point, label, mass, cases, charge))
    population.require(loss.requirements)
    total = shortest(sp.Add(*(mass * charge for *_, mass, _, charge in lines)))
    reason = say("Weigh the cost of each of the {} outcomes by its probability.", len(lines))
    if len(lines) > SHOWN_OUTCOMES:
        proof.equals(shown_answer(total), TOTAL_EXPECTATION, reason)
        return
    header = ((X,), (Y,), say("probability"), (GUESS,), say("cost"))
    cells = [
        (nt.row(point), cell(loss.read(y)), mass, prediction_cell(cases), cell(charge))
        for point, y, mass, cases, charge in lines
    ]
    terms = [nt.product(mass, cell(charge)) for *_, mass, _, charge in lines if charge != 0]
    write_sum(proof, terms, total, reason, Table(header, tuple(cells)))
