"""The record of an optimal prediction, at one point or at all points, and the lemmas that justify it."""

from dataclasses import dataclass, field

import sympy as sp

from symbound.derivation.steps import Equation, Lemma, Prose
from symbound.learning.costs.prediction_rule import Cases
from symbound.learning.optimal.actions import ActionInterval
from symbound.model.labels import Outcome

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
