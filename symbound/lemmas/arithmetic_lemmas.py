"""Arithmetic."""

from symbound.derivation.steps import Lemma

EVALUATION = Lemma(
    "evaluation",
    "Evaluate",
    "Equal values may be put in for names.",
    is_rule=True,
)
COMBINING = Lemma(
    "combining",
    "Put in the bounds",
    "A formula that increases with a quantity can only grow if a bound replaces it.",
    is_rule=True,
)
ALGEBRA = Lemma(
    "algebra",
    "Simplify",
    "Algebra and the premises turn one side into the other, or show that it is no larger.",
    is_rule=True,
)
