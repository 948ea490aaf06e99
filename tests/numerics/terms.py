"""The terms of a complexity, as the methods for a mean get them."""

import symbound as sb
from symbound.complexity.mean_plans import TermGroup
from symbound.complexity.term_means import terms_of
from symbound.derivation.steps import Proof
from symbound.numerics.effort import Effort
from symbound.suprema.conventions import convention_named
from symbound.suprema.objective import Objective


def group_of(hypotheses, points, **effort):
    sample = None if points is None else sb.Sample(points)
    objective = Objective(hypotheses, sample, convention_named("standard"), Effort.of(**effort))
    return TermGroup(objective, terms_of(objective, Proof(objective.written()), lambda line: line))
