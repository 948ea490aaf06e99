"""The expected value of a cost: exact, or else enclosed by quadrature, or else simulated."""

from collections.abc import Sequence
from dataclasses import dataclass

import sympy as sp

from symbound import mentions
from symbound.derivation.steps import Proof
from symbound.errors import UnsupportedError
from symbound.learning.integration.expectation import expectation
from symbound.learning.integration.expectation_steps import write_steps
from symbound.learning.integration.simulated_mean import simulate
from symbound.model.distributions.joint import BayesianNetwork
from symbound.model.spans import Span, hull
from symbound.numerics.effort import Guarantee
from symbound.solving.context import Context
from symbound.solving.planner import Goal, method


@dataclass
class AverageCost(Goal[sp.Expr]):
    """The expected value of `formula`. A method adds its steps to `proof`, and returns their confidence."""

    context: Context
    formula: sp.Expr  # the cost of a predictor, in the distribution's variables
    proof: Proof

    def refusal(self, obstacles: Sequence[UnsupportedError]) -> UnsupportedError:
        last = obstacles[-1]
        advice = ("Leave out ", mentions.METHOD, " to try the other methods.")
        if self.effort.may_estimate:
            return last
        return UnsupportedError(last.cause, remedy=(last.remedy, " ", advice) if last.remedy else advice)


@method(AverageCost, Guarantee.EXACT, rank=10)
def by_integration(goal: AverageCost) -> sp.Expr:
    """Find a closed form. If a single integral has none, quadrature encloses it where that will do."""
    must_be_exact = Guarantee.ENCLOSURE not in goal.guarantees
    write_steps(goal.proof, expectation(goal.formula, goal.context.population.joint, exact=must_be_exact))
    return sp.S.One


@method(AverageCost, Guarantee.SAMPLED, rank=10)
def by_simulation(goal: AverageCost) -> sp.Expr:
    joint = goal.context.population.joint
    if not isinstance(joint, BayesianNetwork):
        raise UnsupportedError(
            "A table is summed exactly, and is not simulated. Leave out ", mentions.METHOD, "."
        )
    return simulate(goal.proof, goal.formula, joint, goal.effort, _cost_span(goal.context))


def _cost_span(context: Context) -> Span | None:
    """An interval that holds every value of a cost table or of the 0-1 cost."""
    cost = context.loss.given
    if cost._name == "table":
        entries = (context.loss.at(*pair) for pair in cost._entries)
        return hull((Span(entry, entry) for entry in entries), context.facts)
    return Span(sp.S.Zero, sp.S.One) if cost._name == "zero_one" else None
