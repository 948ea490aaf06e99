"""The verdict on a result whose theorem has no second statement to be compared with."""

from symbound.checking.verifying.steps import theorem_check
from symbound.checking.verifying.steps.verdicts import Verdict
from symbound.derivation.result import Result


def verdict(result: Result) -> Verdict | None:
    """Return None if every theorem used has a second statement, and otherwise a verdict that never passes."""
    if all(theorem_check.is_stated(step.lemma.name) for step in theorem_check.applied_in(result)):
        return None
    name = str(result.theorem)
    # The only use of the code under check. Without it, a made-up name would excuse any bound.
    from symbound.bounds.guarantees.catalogue import lemma_of

    try:
        lemma_of(name)
    except KeyError:
        return Verdict(
            "failed",
            f"symbound has no theorem {name[:40]!r}. The result was altered, or comes from a later release",
        )
    return Verdict("not checked", f"there is no second statement of {name!r}, so the bound is taken on trust")
