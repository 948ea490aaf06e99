"""What the check of an answer is given."""

from collections.abc import Callable
from dataclasses import dataclass

import sympy as sp

from symbound.checking.verifying.evaluation.arithmetic import Wrong
from symbound.checking.verifying.evaluation.forms import kind, nodes
from symbound.checking.verifying.evaluation.scope import Scope
from symbound.checking.verifying.steps.comparing import Side, compare
from symbound.checking.verifying.steps.following import Facts
from symbound.checking.verifying.steps.judging import Verdict
from symbound.checking.verifying.steps.structure import subject_of
from symbound.derivation.result import Result


@dataclass(frozen=True)
class Case:
    """A result in one instance of its problem. The scope holds none of the steps' definitions."""

    scope: Scope
    result: Result
    final: Scope  # after the last step
    facts: Facts

    @property
    def subject(self) -> sp.Basic:
        return subject_of(self.result)[0]

    def is_about(self, *kinds: str) -> None:
        if kind(self.subject) not in kinds:
            raise Wrong("the last step's chain does not begin with the quantity that was asked for")

    def encloses(self, quantity: sp.Basic | Side) -> Verdict:
        found = quantity if isinstance(quantity, Side) else Side.of(self.scope, quantity)
        lower, upper = self.result.lower, self.result.upper
        if self.result.kind == "estimate":
            if (near := compare(found, "=", Side.of(self.scope, self.result.value))).has_passed:
                return near
            return Verdict("not checked", f"an estimate carries no guarantee; a recomputation gave {found}")
        claimed, relation = Side(self.scope.value(lower), self.scope.value(upper), self.scope.trace), "≈"
        if lower == -sp.oo:
            relation = "≤"
        elif upper == sp.oo and lower != sp.oo:
            relation = "≥"
        verdict = compare(found, relation, claimed)
        if verdict.status == "failed":
            raise Wrong(f"the quantity is {found}, but the result says {claimed}")
        return verdict.because(f"recomputed from the problem, {verdict.reason}")


Answer = Callable[[Case], Verdict]


def quantity(node: sp.Basic) -> Answer:
    def answer(case: Case) -> Verdict:
        case.is_about(kind(node))
        return case.encloses(node)

    return answer


def as_named(*kinds: str) -> Answer:
    """For a question with several parts: whichever quantity the chain begins with, recomputed."""

    def answer(case: Case) -> Verdict:
        if not nodes(case.subject, *kinds):
            raise Wrong("the last step's chain does not begin with a quantity that was asked for")
        return case.encloses(case.subject)

    return answer
