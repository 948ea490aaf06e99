"""Check how a step's right side is written, where its value cannot be checked."""

import sympy as sp

from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.node_inspection import kind, nodes
from symbound.checking.verifying.evaluation.scope import Scope, fixed
from symbound.checking.verifying.steps.relation_check import demand
from symbound.checking.verifying.steps.verdicts import Verdict
from symbound.derivation.steps import Step


def check(scope: Scope, step: Step) -> Verdict:
    if step.relation == "≈" and not nodes(step.right, "Within"):
        scope.value(step.right)  # an estimate may be off, but it must be the number that it shows
    if step.lemma.name == "centred-drawn-mean":
        _centred_mean(scope, step.right)
    return Verdict("tested", "as it is written")


def _centred_mean(scope: Scope, mean: sp.Basic) -> None:
    """With all signs +1 and all costs equal, it must be that cost less the middle of the range."""
    low, high = scope.cost_ends()
    signs = {each: sp.S.One for each in nodes(mean, "Indexed") if each.base.name == "sigma"}
    bare = mean.replace(lambda each: kind(each) == "Sup", lambda each: each.args[0]).xreplace(signs)
    top, bottom = (scope.knowing("cost", fixed(end)).value(bare) for end in (high, low))
    demand(scope, ar.subtract(top, bottom), "=", ar.subtract(high, low), "it is not a mean of the costs")
    if scope.world.problem.known_cost_range:
        demand(scope, top, "=", -bottom, "the costs are not centred")
