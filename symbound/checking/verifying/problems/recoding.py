"""Recode the labels of a distribution that is given as text, the way its cost reads them."""

import numpy as np
import sympy as sp

from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array
from symbound.checking.verifying.evaluation.scope import ProblemInstance
from symbound.checking.verifying.problems.label_policy import coded_labels
from symbound.checking.verifying.problems.listed_outcomes import listed
from symbound.checking.verifying.problems.random_outcomes import draw


def as_read(world: ProblemInstance, labels: Array) -> Array:
    """Recode labels with two values as a classification cost reads them. Others stay as they are."""
    cost = world.problem.cost
    if not world.problem.laws or (cost and not cost._is_classification):
        return labels
    if not 0 < len(kinds := world.remembered("labels", lambda: _kinds(world))) <= 2:
        return labels
    seen, stated = [sp.Rational(str(value)) for value in kinds], world.problem.stated_coding
    if len(seen) == 1 and len(stated) == 2 and seen[0] in stated:  # the other label has probability 0
        seen, kinds = sorted(stated), np.array(sorted(stated), float)
    values = coded_labels(world, seen)
    # Draws may have missed a rare label, which then stays as it is.
    other = values[1] if len(kinds) == 2 else labels
    return ar.add(ar.choose(ar.floats(labels) == kinds[0], values[0], other), 0 * labels)


def _kinds(world: ProblemInstance) -> Array:
    outcomes = listed(world) or draw(world, 2000, 1, 15)
    return np.unique(ar.floats(outcomes.names["y"]) if "y" in outcomes.names else [])


def is_recoded(world: ProblemInstance) -> bool:
    """Whether the cost reads the labels of a typed distribution as other numbers."""
    if not world.problem.laws:
        return False
    labels = world.remembered("labels", lambda: _kinds(world))[:, None]
    return bool((ar.floats(as_read(world, labels)) != labels).any())
