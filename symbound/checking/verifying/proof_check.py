"""Check a result of `prove`. The kernel must accept every step, so nothing is evaluated."""

from collections.abc import Iterator, Mapping
from typing import Any

import sympy as sp

from symbound.checking.stated_claim import FALLS_SHORT, INSTEAD, OPEN, StatedClaim, known_facts
from symbound.checking.verifying.evaluation.scope import OutOfTime
from symbound.checking.verifying.steps.kernel_check import by_lemma
from symbound.checking.verifying.steps.verdicts import Verdict
from symbound.checking.verifying.verification_report import ANSWER, VALUE
from symbound.derivation import notation as nt
from symbound.derivation.result import Result
from symbound.kernel.step_rules import Kernel, NotShown, WrongLemma
from symbound.kernel.terms import Unreadable
from symbound.numerics.deadline import Deadline

_OF_THE_BOUND = (
    "ask",
    "growth",
    "timeout",
    "lemma",
    "convention",
    "rng",
    "method",
    "tol",
    "atol",
    "draws",
    "delta",
)


def checks_of(result: Result, deadline: Deadline) -> tuple[list[Verdict], dict[str, Verdict]]:
    """Return a verdict on each step, and on each claim about the whole."""
    problem, known = result.problem, result.parts.get("known", {})
    stated = StatedClaim.of(problem["claim"], problem.get("premises", ""), result.parts["classes"])
    givens = result.derivation.givens
    claim = next((given.formula for given in givens if given.label == INSTEAD), stated.claim)
    kernel = Kernel.assuming((*stated.premises, *known_facts(known)), stated.claim)
    kernel, steps = kernel.with_positive(result.derivation.steps), []
    for step in result.derivation:
        if deadline.has_passed:
            raise OutOfTime
        try:
            kernel.check(step)
            steps.append(by_lemma(step))
        except (NotShown, WrongLemma, Unreadable) as fault:
            steps.append(Verdict("failed", str(fault)))
    shown = [given for given in givens if given.label in ("Claim", "Premises", "Names")]
    is_open = result.derivation.title == OPEN and result.derivation.remarks == (FALLS_SHORT,)
    *_, (_, relation, last) = result.derivation.conclusions()
    kind = {"=": "exact", "≤": "upper_bound", "≥": "lower_bound"}.get(relation)
    tests = {
        "Givens": (
            shown == list(stated.givens())
            and (claim is stated.claim or is_open)
            and all(_are_about(problem, stated, known)),
            "the claim and the premises that are shown are the problem's",
        ),
        VALUE: (
            result.kind == kind and str(result.value) == str(nt.plain(last.right)),
            "the value and the kind are those of the last step",
        ),
        ANSWER: (isinstance(claim, sp.Basic) and kernel.concludes(claim), "the steps add up to the claim"),
    }
    return steps, {
        name: Verdict("proved", words) if holds else Verdict("failed", f"it is not so that {words}")
        for name, (holds, words) in tests.items()
    }


def _are_about(
    problem: Mapping[str, Any], stated: StatedClaim, known: Mapping[str, Result]
) -> Iterator[bool]:
    """Whether each inner result is about the class that the problem binds, on its sample or its support."""
    values = problem.get("values", {})
    for letter, inner in known.items():
        name = next(old for old, new in stated.letters.items() if new == letter)
        own = {key: value for key, value in inner.problem.items() if key not in _OF_THE_BOUND}
        support = own.pop("support", "").split("; ") if "points" not in own else ()
        sample = values.get("sample", {}) if "points" in own else {"n": "n"} if "n" in own else {}
        yield set(support) <= {"", *problem.get("premises", "").split("; ")}
        yield own == sample | values[name]
        yield inner.convention == "standard" and inner.confidence == 1 and not inner.conditions
