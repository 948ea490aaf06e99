"""A counterexample, against the claim that it refutes."""

from collections.abc import Mapping

import sympy as sp

from symbound.checking.verifying.answers.case import Case
from symbound.checking.verifying.evaluation import arithmetic as ar
from symbound.checking.verifying.evaluation.arithmetic import Unknown, Wrong
from symbound.checking.verifying.evaluation.conditions import truth
from symbound.checking.verifying.evaluation.forms import kind, link, word
from symbound.checking.verifying.problems.problem import notation_of
from symbound.checking.verifying.steps.comparing import demand
from symbound.checking.verifying.steps.judging import Verdict
from symbound.derivation import notation as nt


def _claim(node: sp.Basic, classes: Mapping[object, object]) -> sp.Basic:
    """From the language of claims to notation."""
    if node.is_Symbol:
        return nt.Script(node.name) if nt.Script(node.name) in classes else node
    if not node.args or kind(node) == "Mark":
        return node
    parts = [_claim(part, classes) for part in node.args]
    name, inner = word(parts[0]) if kind(node) == "Call" else None, parts[1:]
    if name == "union":
        return nt.joined("∪", inner)
    if name == "hull":
        return nt.Call(nt.Mark("conv"), *inner)
    if name in ("R", "size") and len(inner) == 1:
        return nt.Complexity(inner[0]) if name == "R" else nt.Bars(nt.Restriction(inner[0]))
    return node.func(*parts)


def counterexample(case: Case) -> Verdict:
    scope = case.scope
    case.encloses(case.subject)
    demand(scope, case.result.lower, "≥", ar.ZERO, "the claim does not fail by this amount")
    claim = _claim(notation_of(scope.world.problem.data["claim"]), scope.definitions)
    if not link(claim) or len(claim.args) != 3:
        raise Unknown("the claim is not one comparison")
    for side, name in zip(claim.args[::2], ("left", "right")):
        verdict = demand(scope, side, "=", case.result.witness[name], f"the {name} side has another value")
        if not verdict.has_passed:
            return verdict
    if truth(scope, nt.Chain(case.result.witness["left"], claim.args[1], case.result.witness["right"])).all():
        raise Wrong("the claim holds in this case")
    return Verdict(
        "tested", "the claim's two sides were recomputed, and it fails; its premises were not read"
    )
