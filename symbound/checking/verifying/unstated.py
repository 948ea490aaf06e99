"""The verdict on a result that names a theorem which symbound does not have."""

from symbound.checking.verifying.steps import theorem_check
from symbound.checking.verifying.steps.verdicts import Verdict
from symbound.derivation.result import Result


def verdict(result: Result) -> Verdict | None:
    """Return None if each theorem that is used has a formula, and otherwise a failure."""
    if all(theorem_check.is_stated(step.lemma.name) for step in theorem_check.applied_in(result)):
        return None
    name = str(result.theorem)[:40]
    return Verdict(
        "failed", f"symbound has no theorem {name!r}. The result was altered, or comes from a later release"
    )
