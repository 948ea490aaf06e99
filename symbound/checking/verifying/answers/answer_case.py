"""The input to the check of an answer, and the checks that several questions share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import sympy as sp

from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Wrong
from symbound.checking.verifying.evaluation.node_inspection import kind, mark_name, nodes
from symbound.checking.verifying.evaluation.scope import Scope, Trace
from symbound.checking.verifying.steps.consistency import subject_of
from symbound.checking.verifying.steps.earlier_steps import StepRelations
from symbound.checking.verifying.steps.relation_check import Side, compare, is_doubtful, with_more_draws
from symbound.checking.verifying.steps.verdicts import Verdict, attempt
from symbound.derivation.result import Result

_ESTIMATE_ERRORS = 4  # standard errors, by which an estimate may be off
_USUAL_DRAWS = 10_000


@dataclass(frozen=True)
class Case:
    """A result in one instance of its problem. `scope` holds none of the steps' definitions."""

    scope: Scope
    result: Result
    final: Scope  # after the last step
    facts: StepRelations
    doubted: Sequence[sp.Basic]  # for each step that did not pass, what its chain began with
    outer: Result | None  # the result of which this one is a part

    @property
    def subject(self) -> sp.Basic:
        return subject_of(self.result)[0]

    def is_about(self, *kinds: str) -> None:
        """Raise `Wrong` unless the derivation's final chain begins with a quantity of one of these kinds."""
        if kind(self.subject) not in kinds:
            raise Wrong("the last step's chain does not begin with the quantity that was asked for")

    def speaks_of(self, *kinds: str) -> None:
        """Like `is_about`, but the quantity may stand anywhere in what the chain begins with."""
        if not nodes(self.subject, *kinds):
            raise Wrong("the last step's chain does not begin with a quantity that was asked for")

    def encloses(self, quantity: sp.Basic | Side) -> Verdict:
        """Recompute the quantity, and check that it lies between the result's lower and upper ends."""
        found = quantity if isinstance(quantity, Side) else Side.of(self.scope, quantity)
        lower, upper = self.result.lower, self.result.upper
        if self.result.kind == "estimate":
            return self._is_near(found)
        claimed, relation = Side(self.scope.value(lower), self.scope.value(upper), self.scope.trace), "≈"
        if lower == -sp.oo:
            relation = "≤"
        elif upper == sp.oo and lower != sp.oo:
            relation = "≥"
        verdict = compare(found, relation, claimed)
        if isinstance(quantity, sp.Basic) and is_doubtful(found, relation, claimed, verdict):
            found = with_more_draws(self.scope, quantity, found)
            verdict = compare(found, relation, claimed)
        if verdict.status == "failed":
            raise Wrong(f"the quantity is {found}, but the result says {claimed}")
        return verdict.because(f"recomputed from the problem, {verdict.reason}")

    def _is_near(self, found: Side) -> Verdict:
        """Compare a recomputed value with an estimate, allowing for the estimate's own error."""
        value = ar.floats(self.scope.value(self.result.value))
        error = self.result.parts.get("standard_error")
        draws = self.scope.world.problem.data.get("draws", _USUAL_DRAWS)
        typical = np.maximum(np.abs(value), found.trace.scale) / draws**0.5
        room = _ESTIMATE_ERRORS * float(error) if error is not None else _ESTIMATE_ERRORS * typical
        if (near := compare(found, "≈", Side(value - room, value + room, Trace()))).has_passed:
            return Verdict("tested", f"a recomputation {near.reason} agrees with the estimate")
        return Verdict("not checked", f"an estimate carries no guarantee; a recomputation gave {found}")


Answer = Callable[[Case], Verdict]


def quantity(node: sp.Basic) -> Answer:
    """Return a check that recomputes `node` and compares it with the result."""

    def answer(case: Case) -> Verdict:
        case.is_about(kind(node))
        return case.encloses(node)

    return answer


def or_by_steps(direct: Answer) -> Answer:
    """Extend a check to accept an answer that is too large to recompute, if all of its steps passed.

    Steps that are written in n can be tried on a small sample.
    """

    def answer(case: Case) -> Verdict:
        verdict = attempt(lambda: direct(case))
        if (
            verdict.status != "not checked"
            or case.doubted
            or mark_name(case.subject.args[0]) not in ("F", "H")
        ):
            return verdict
        return Verdict(
            "tested", "it cannot be recomputed at this size, but every step that leads to it passed"
        )

    return answer


def as_named(*kinds: str) -> Answer:
    """Return a check that recomputes whichever quantity the chain begins with, for questions with parts."""

    def answer(case: Case) -> Verdict:
        case.speaks_of(*kinds)
        return case.encloses(case.subject)

    return answer
