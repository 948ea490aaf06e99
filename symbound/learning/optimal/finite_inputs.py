"""The optimal predictor for finitely many points, one point at a time."""

from dataclasses import dataclass
from functools import partial

import sympy as sp

from symbound import limits, mentions
from symbound.derivation import notation as nt
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Proof, Table, listed, say
from symbound.errors import TooLargeError, UndecidedError
from symbound.learning.costs.cost_display import X, Y, cell
from symbound.learning.costs.prediction_rule import Point, as_formula
from symbound.learning.integration.expectation_steps import SHOWN_OUTCOMES, write_sum
from symbound.learning.optimal.actions import ActionInterval
from symbound.learning.optimal.best_prediction import BestPrediction, Choices, decide, given_x
from symbound.learning.optimal.conditional_law import (
    Conditional,
    given_point,
    listed_labels,
)
from symbound.learning.optimal.decision import Decision
from symbound.learning.optimal.optimal_report import BEST
from symbound.model.distributions.almost_surely import coinciding
from symbound.model.labels import Outcome, shown_outcome
from symbound.model.losses import BoundLoss
from symbound.numerics.expansion import shortest
from symbound.numerics.indicators import plain_cost
from symbound.solving.context import Context

_SHOWN_ACTIONS = 4
_INTEGRAL_COST = 1_000  # a label that cannot be listed counts as this many outcomes


@dataclass(frozen=True)
class Row:
    """A point, its probability, and the best prediction there."""

    point: Point
    mass: sp.Expr
    decision: Decision
    least: sp.Expr  # the conditional cost of the best prediction


def decide_each(
    context: Context, allowed: list[Outcome] | ActionInterval, masses: dict[Point, sp.Expr]
) -> list[Row]:
    """Find the best prediction at each point. `masses` are the probabilities of the points."""
    population, points = context.population, {point: shortest(mass) for point, mass in masses.items()}
    points = {point: mass for point, mass in points.items() if not population.facts.zero(mass)}
    if pair := coinciding(points, population.facts):
        first, second = map(nt.row, pair)
        raise UndecidedError(
            f"The points {first} and {second} may be equal.", remedy=("Give ", mentions.CONSTANTS, ".")
        )
    population.assume(sp.Gt(mass, 0, evaluate=False) for mass in points.values())
    outcomes = sum(map(len, population.rows.values())) if population.rows else _INTEGRAL_COST * len(points)
    if outcomes * (len(allowed) if isinstance(allowed, list) else 1) > limits.COMPARED_COSTS:
        raise TooLargeError(
            "There are too many outcomes and actions to compare.", remedy="Allow fewer, or an interval."
        )
    order = list(points) if sp.Tuple(*points).free_symbols else sorted(points)
    choices, rows = Choices(context.loss, allowed, context.facts), []
    for point in order:
        law = given_point(population, point, points[point])
        conditional = listed_labels(law, population.labels, context.loss.coding)
        decision = decide(BestPrediction(context, choices, conditional))
        rows.append(Row(point, points[point], decision, _least(decision, conditional, context.loss)))
    return rows


def _least(decision: Decision, conditional: Conditional, loss: BoundLoss) -> sp.Expr:
    if decision.scores:
        return sp.Min(*(decision.scores[action] for _, action in decision.cases), evaluate=False)
    values = [(where, shortest(conditional.weigh(partial(loss, best)))) for where, best in decision.cases]
    return plain_cost(as_formula([*values]))


def write_rows(proof: Proof, rows: list[Row]) -> None:
    decisions = {row.decision.lemma: row.decision for row in rows}
    first = next(iter(decisions.values()))
    actions = list(first.scores) if len(first.scores) <= _SHOWN_ACTIONS else []
    reason = say("The law of the label at each point is {}. ", _posterior())
    reason += listed([decision.reason for decision in decisions.values()], " ")
    table = None
    if len(rows) <= SHOWN_OUTCOMES:
        reason += say(
            " The table gives the conditional cost of {} prediction.", "each" if actions else "the best"
        )
        columns = [say("predict {}", shown_outcome(action)) for action in actions]
        columns = [*columns, (BEST,)] if actions else [(BEST,), say("cost")]
        header = ((X,), (nt.Call(AuxiliarySymbol("p"), X),), *columns)
        table = Table(header, tuple(_cells(row, bool(actions)) for row in rows))
    total = shortest(sp.Add(*(row.mass * row.least for row in rows)))
    terms = [nt.product(row.mass, cell(row.least)) for row in rows if row.least != 0]
    weighed = st.Summation(
        nt.Product(nt.Call(AuxiliarySymbol("p"), X), given_x(nt.Call(nt.Mark("cost"), BEST, Y))), X
    )
    proof.equals(weighed, first.lemma, reason, table=table)
    reason = say("Weigh the least cost at each point by the probability of that point.")
    write_sum(proof, terms if table else [], total, reason)


def _posterior() -> sp.Expr:
    p = AuxiliarySymbol("p")
    return nt.Chain(nt.Call(p, nt.Chain(Y, "|", X)), "=", nt.Over(nt.Call(p, X, Y), nt.Call(p, X)))


def _cells(row: Row, has_scores: bool) -> tuple[sp.Basic | str, ...]:
    cases, scores = row.decision.cases, row.decision.scores
    best = cell(cases[0][1]) if len(cases) == 1 else "see below"
    if has_scores:
        return nt.row(row.point), row.mass, *(cell(plain_cost(score)) for score in scores.values()), best
    return nt.row(row.point), row.mass, best, cell(row.least)
