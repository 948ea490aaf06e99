"""Sort the equations beside a step into definitions and claims."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import sympy as sp

from symbound.checking.verifying.evaluation.array_arithmetic import Unknown
from symbound.checking.verifying.evaluation.node_inspection import (
    X,
    chain_operator,
    head,
    kind,
    mark_name,
    names_in,
    nodes,
    parameters_of,
)
from symbound.checking.verifying.evaluation.scope import ProblemInstance, Scope
from symbound.checking.verifying.problems.declared_families import formula_of
from symbound.derivation import notation as nt
from symbound.derivation.notation.matrix_nodes import Array
from symbound.derivation.steps import Equation, Step

Claim = tuple[sp.Basic, str, sp.Basic]
_NAMING = ("support-duality", "recoding", "critical-values", "arrangement", "subdivision")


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
        if _is_new_square(left, scope):
            left, right = left.args[0], nt.Root(right)
        is_circular = right.has(left) or (kind(left) == "Indexed" and left.base.name in names_in(right))
        if (key := _key_of(left, scope.world)) is not None and not is_circular:
            edition += key in definitions and definitions[key].right != right
            definitions[key] = Equation(left, right)
    with suppress(Unknown):
        definitions = dict(_named_in_words(scope, step)) | definitions
    return replace(scope, definitions=definitions, edition=edition)


def _is_new_square(left: sp.Basic, scope: Scope) -> bool:
    """Whether this is r² for a letter r that has no meaning yet."""
    is_square = kind(left) in ("Power", "Pow") and left.args[0].is_Symbol and left.args[1] == 2
    return is_square and left.args[0].name not in scope.definitions


def _named_in_words(scope: Scope, step: Step) -> Iterator[tuple[object, Equation]]:
    """Define the names that a step explains only in its reason.

    A matrix is followed there by its diagonal. A function in the place of a supremum stands for it, and a
    class for the hypotheses that it ranges over.
    """
    for name, words, entries in zip(step.reason, step.reason[1:], step.reason[2:]):
        if isinstance(name, sp.Symbol) and isinstance(entries, sp.Basic) and words == ", with diagonal ":
            rows = sp.diag(*entries.args).tolist()
            yield name.name, Equation(name, Array(*(nt.Row(*row) for row in rows)))
    if step.lemma.name not in _NAMING:
        return
    gone = [each for each in nodes(step.left, "Sup") if not step.right.has(each)]
    new = [each for each in dict.fromkeys(nodes(step.right, "Call", "Script")) if not step.left.has(each)]
    if len(set(gone)) != 1 or nodes(gone[0].args[2], "Script"):
        return
    for name in new:
        if kind(name) == "Call" and name.args[0].is_Symbol:
            yield name, Equation(name, gone[0])
        elif re.fullmatch("H[0-9]+", mark_name(name) or "") and "classes" not in scope.world.problem.data:
            rule = nt.Chain(X, "↦", formula_of(scope).formula)
            yield name, Equation(name, nt.Braces(nt.Chain(rule, ":", gone[0].args[2])))


def claims_of(step: Step, world: ProblemInstance) -> list[Claim]:
    """Return all that the step's equations claim, besides what they define."""
    return [
        claim
        for each in step.equations
        for claim in (_links(each) if _key_of(each.left, world) is None else _links(each)[1:])
    ]
