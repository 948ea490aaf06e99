"""The problem's cost, as one formula in the prediction f and the label y."""

from dataclasses import replace

import sympy as sp

from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown
from symbound.checking.verifying.evaluation.node_inspection import ZERO_ONE, F, Y
from symbound.checking.verifying.evaluation.scope import ProblemInstance, Scope
from symbound.checking.verifying.problems.label_policy import cost_entries
from symbound.derivation import notation as nt
from symbound.derivation.typed_notation import written


def cost_formula(world: ProblemInstance) -> sp.Basic:
    if "cost_range" in world.problem.data:
        raise Unknown("the cost is known only by its range")
    return world.remembered("cost", lambda: _formula(world))


def _formula(world: ProblemInstance) -> sp.Basic:
    if not (entries := cost_entries(world)):
        return written(world.problem.cost._node) if world.problem.cost else ZERO_ONE
    formula: sp.Basic = sp.nan
    for pair, node in entries.items():
        formula = nt.Cases(written(node), nt.Chain(nt.Row(F, Y), "=", nt.Row(*pair)), formula)
    return formula


def cost_at(scope: Scope, prediction: Array, label: Array) -> Array:
    return replace(scope, names={"f": prediction, "y": label}, definitions={}).value(
        cost_formula(scope.world)
    )
