"""Prove steps about n*, the least whole number from which on an inequality holds."""

from contextlib import suppress
from dataclasses import replace

import sympy as sp

from symbound.checking.verifying.evaluation.node_inspection import N, chain_operator, kind
from symbound.checking.verifying.steps.problem_terms import GIVES_UP
from symbound.derivation.steps import Step
from symbound.kernel import terms as t
from symbound.kernel.step_rules import Kernel
from symbound.kernel.terms import Term

_SOME, _LATER = (sp.Symbol(name, positive=True) for name in ("some count", "a later count"))


def is_shown(step: Step, inequality: sp.Basic | None, kernel: Kernel) -> bool:
    """`inequality` is what the problem asks to hold from n* on."""
    reader = replace(kernel.reader, needs=[])

    def at(condition: sp.Basic, count: Term) -> Term:
        statement = replace(reader, variables={N.name: count}).statement(condition)
        if any(map(t.is_quantity, t.parts_of(statement))):
            raise t.Unreadable("a quantity may change with the number of points")
        return statement

    def follows(goal: Term, *facts: Term) -> bool:
        known = kernel.premises.given(t.holds(_SOME, "≥", sp.S.One), t.holds(_LATER, "≥", _SOME))
        return known.proves(t.All(*reader.needs)) and known.given(*facts).proves(goal)

    def are_alike(first: Term, second: Term) -> bool:
        return follows(first, second) and follows(second, first)

    with suppress(*GIVES_UP):
        is_asked = kind(step.left) == "Star" and str(step.left.args[0]) == N.name
        if step.relation != "=" or inequality is None:  # without one, n need not be whole
            return False
        if is_asked and (fails := _failures(step.right)) is not None:
            return are_alike(at(inequality, _SOME), t.Not.of(at(fails, _SOME)))
        if is_asked and (meets := _condition(step.right, "Smallest")) is not None:
            return are_alike(at(inequality, _SOME), first := at(meets, _SOME)) and follows(
                at(meets, _LATER), first
            )
        if (fails := _failures(step.left)) is not None and step.right.is_Integer and step.right > 1:
            last, first = at(fails, step.right - 1), t.Not.of(at(fails, step.right))
            is_later = t.holds(_SOME, "≥", step.right)
            return follows(last) and follows(first) and follows(t.Not.of(at(fails, _SOME)), first, is_later)
    return False


def _condition(node: sp.Basic, extreme: str) -> sp.Basic | None:
    """The condition in min{n : ...} or in max{n : ...}."""
    is_one = kind(node) == extreme and len(node.args) == 1 and chain_operator(node.args[0]) == ":"
    return node.args[0].args[2] if is_one and str(node.args[0].args[0]) == N.name else None


def _failures(node: sp.Basic) -> sp.Basic | None:
    """The condition in 1 + max{n : ...}."""
    is_next = kind(node) == "Terms" and len(node.args) == 2 and node.args[0] == 1
    return _condition(node.args[1], "Largest") if is_next else None
