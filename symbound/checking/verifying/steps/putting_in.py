"""Check that a step which puts in earlier findings has them to put in."""

from collections.abc import Sequence

import sympy as sp

from symbound.checking.verifying.evaluation.array_arithmetic import Wrong
from symbound.checking.verifying.evaluation.node_inspection import kind
from symbound.checking.verifying.steps.earlier_steps import StepRelations
from symbound.derivation.steps import Step

_QUANTITIES = ("Sup", "MaxOf", "Mean", "Expectation", "Complexity", "ExpectedComplexity", "Growth")
# What a step by each lemma cannot work out by itself.
_NEEDED = {
    **dict.fromkeys(("combining", "three-terms", "every-sample"), _QUANTITIES),
    "evaluation": (),
}


def require_findings(steps: Sequence[Step]) -> None:
    """Raise `Wrong` if such a step replaces a quantity whose own chain is missing or breaks off."""
    found = StepRelations()
    for number, step in enumerate(steps, 1):
        for equation in step.equations:
            found.add(equation.left, "=", equation.right)
        left, directions, needed = step.left, "≤≥", _NEEDED.get(step.lemma.name)
        if step.lemma.name == "every-sample":
            is_mean = kind(left) == "Expectation" and step.relation != "="
            left, directions = (left.args[0], step.relation) if is_mean else (step.right, directions)
        encloses = step.lemma.name == "evaluation" and step.relation == "≈"  # which a search does in place
        if needed is not None and not encloses and _lacks(left, step.right, found, directions, needed):
            raise Wrong(f"step {number} puts in what the steps before it have not found")
        found.add(step.left, step.relation, step.right)


def _lacks(
    node: sp.Basic, right: sp.Basic, found: StepRelations, directions: str, needed: Sequence[str]
) -> bool:
    if right.has(node):
        return False
    if ends := {found.end(node, direction)[0] for direction in directions} - {node}:
        rest = StepRelations({key: value for key, value in found.stated.items() if key != node})
        unfinished = ("Sup", "MaxOf", *["Total"] * (kind(node) == "EmpiricalRisk"))
        return all(_lacks(end, right, rest, directions, (*needed, *unfinished)) for end in ends)
    if kind(node) in needed and not any(node.args[0].has(each) for each in found.stated if not each.is_Atom):
        return True
    return any(_lacks(part, right, found, directions, needed) for part in node.args)
