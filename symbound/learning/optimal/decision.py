"""The record of an optimal prediction, at one point or at all points, and the lemmas that justify it."""

from dataclasses import dataclass, field

import sympy as sp

from symbound.derivation.steps import Equation, Lemma, Prose
from symbound.learning.costs.prediction_rule import Cases
from symbound.learning.optimal.actions import ActionInterval
from symbound.model.labels import Outcome

POINTWISE = Lemma(
    "bayes-cost",
    "Decide at each point",
    "C(f) is the mean over x of E[cost(f(x), y) | x]. So a predictor is optimal if it minimises this "
    "conditional cost at each x, and the least expected cost is the mean of the minimum.",
)
POSTERIOR = Lemma(
    "label-given-point",
    "Condition on the point",
    "The law of y given x is p(x, y)/p(x). The divisor is the same for all predictions, so it does not "
    "affect which is best.",
)
CHEAPEST = Lemma(
    "cheapest-action",
    "Compare the predictions",
    "Among finitely many predictions, one is optimal at x exactly if its conditional cost is at most that "
    "of every other.",
)
CONDITIONAL_MEAN = Lemma(
    "conditional-mean",
    "Take the conditional mean",
    "If cost(f, y) = A(y) f² + B(y) f + C(y) with A > 0, the conditional cost is least at "
    "-E[B | x]/(2 E[A | x]), and on an interval at the nearest point to that. For the squared cost it "
    "is E[y | x].",
    ("the conditional means are finite",),
)
CONDITIONAL_QUANTILE = Lemma(
    "conditional-quantile",
    "Take a conditional quantile",
    "If a unit of underestimate costs u > 0 and a unit of overestimate costs v > 0, the optimal predictions "
    "are the u/(u + v)-quantiles of y given x. For the absolute cost they are the medians.",
)
CORNERS = Lemma(
    "corner-actions",
    "Compare the corners",
    "A continuous piecewise linear function that is bounded below on a closed interval is least at a kink "
    "or at an end.",
)
TURNING_POINTS = Lemma(
    "turning-points",
    "Follow the slope",
    "A piecewise smooth function can be least only at a jump, at an end, where it is flat, or where its "
    "slope turns from negative to positive.",
)

Tie = tuple[sp.Basic, tuple[Outcome | ActionInterval, ...]]
"""Where several predictions are optimal, and which."""


@dataclass
class Decision:
    """The optimal predictions with their conditions, and the reasoning to show for them."""

    cases: Cases  # each prediction is optimal wherever its condition holds, and one of them does
    lemma: Lemma
    reason: Prose
    ties: list[Tie] = field(default_factory=list)
    scores: dict[Outcome, sp.Expr] = field(default_factory=dict)  # the conditional costs that were compared
    thresholds: list[sp.Expr] = field(default_factory=list)
    equations: list[Equation] = field(default_factory=list)
    remarks: list[Prose] = field(default_factory=list)
