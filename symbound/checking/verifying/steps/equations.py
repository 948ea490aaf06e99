"""Sort the equations beside a step into definitions and claims."""

from dataclasses import replace

import sympy as sp

from symbound.checking.verifying.evaluation.node_inspection import (
    chain_operator,
    head,
    kind,
    mark_name,
    names_in,
    nodes,
    parameters_of,
)
from symbound.checking.verifying.evaluation.scope import ProblemInstance, Scope
from symbound.derivation.steps import Equation, Step

Claim = tuple[sp.Basic, str, sp.Basic]


def _key_of(left: sp.Basic, world: ProblemInstance) -> object | None:
    """Return the key of what an equation defines, or None if its left side has a meaning already."""
    if left.is_Symbol:
        return None if left.name in world.values and left.name not in ("d", "d'") else left.name
    if kind(left) == "Indexed" and left.base.name != "K":
        return (left.base.name, len(left.indices)) if all(k.is_Symbol for k in left.indices) else None
    if kind(left) == "Call" and mark_name(left.args[0]) == "M":
        return "M", 0
    if kind(left) == "Call" and mark_name(left.args[0]) == "KL":
        return left  # type: ignore[no-any-return]
    if (
        kind(left) == "Call"
        and mark_name(left.args[0]) not in ("Var", "VC", "cost")
        and all(k.is_Symbol for k in parameters_of(left))
    ):
        return head(left.args[0]), len(parameters_of(left))
    return left if kind(left) in ("Script", "Hat", "Overline", "Sub", "Star") else None


def _links(equation: Equation) -> list[Claim]:
    right = equation.right
    marks = [mark.name for mark in right.args[1::2]] if chain_operator(right) else []
    if not marks or not set(marks) <= {"=", "≤", "≥", "≈"}:
        return [(equation.left, "≈" if nodes(right, "Within") else "=", right)]
    return [(equation.left, "=", right.args[0]), *zip(right.args[::2], marks, right.args[2::2])]


def defining(scope: Scope, step: Step) -> Scope:
    """Return the scope with the definitions in the step's equations added."""
    definitions, edition = dict(scope.definitions), scope.edition
    for equation in step.equations:
        (left, _, right), *others = _links(equation)
        if others and "c" not in scope.tables and "c" in names_in(right) and nodes(right, "Total"):
            right = others[-1][2]  # the costs are not listed, so only the value is known
        is_circular = right.has(left) or (kind(left) == "Indexed" and left.base.name in names_in(right))
        if (key := _key_of(left, scope.world)) is not None and not is_circular:
            edition += key in definitions and definitions[key].right != right
            definitions[key] = Equation(left, right)
    return replace(scope, definitions=definitions, edition=edition)


def claims_of(step: Step, world: ProblemInstance) -> list[Claim]:
    """Return all that the step's equations claim, besides what they define."""
    return [
        claim
        for each in step.equations
        for claim in (_links(each) if _key_of(each.left, world) is None else _links(each)[1:])
    ]
