"""Verify a saved result. Run as a program, it reads the JSON on stdin and writes the report as JSON."""

import json
import sys
from contextlib import suppress
from dataclasses import replace
from typing import Any

from symbound import limits
from symbound.checking.stated_claim import INSTEAD
from symbound.checking.verifying import display
from symbound.checking.verifying.all_checks import entry, examine
from symbound.checking.verifying.steps.verdicts import Verdict
from symbound.checking.verifying.verification_report import ANSWER, Verification
from symbound.derivation.result import Result
from symbound.derivation.saved_text import saved_json, saved_report
from symbound.errors import InputError, SymboundError
from symbound.numerics.deadline import Deadline

_VERDICTS = {"proof": "proved", "counterexample": "refuted", "nearest": "open"}  # by the key of the result
_STATED = ("claim", "premises", "values")


def examine_saved(text: str, seed: int) -> Verification:
    """Verify a saved result, or the one in a report of `prove` or `falsify`."""
    report = saved_report(text)
    return _examine_result(text, seed) if report is None else _examine_report(report, seed)


def _examine_report(report: dict[str, Any], seed: int) -> Verification:
    """Verify the result in the report, and check that it bears out the verdict on the report's claim."""
    keys = [key for key in _VERDICTS if report.get(key) is not None]
    if not keys:
        raise InputError(
            "This report holds neither a proof nor a counterexample, so there is nothing to check."
        )
    if not isinstance(report.get("problem"), dict):
        raise InputError("This report has no 'problem'. Save it again.")
    text = json.dumps(report[keys[0]])
    result, checked = Result.from_json(text), _examine_result(text, seed)
    is_instead = any(given.label == INSTEAD for given in result.derivation.givens)
    held = "nearest" if is_instead else "proof" if result.problem.get("ask") == "prove" else "counterexample"
    differing = {key for key in _STATED if report["problem"].get(key) != result.problem.get(key)}
    if keys != [held] or str(report["verdict"]).partition(" in ")[0] != _VERDICTS[held]:
        verdict = Verdict("failed", "the report's verdict is not what its result shows")
    elif differing or "claim" not in result.problem:
        verdict = Verdict("failed", "the report's result is about another claim")
    else:
        verdict = Verdict("proved", "the report's verdict is what its result shows")
    # What is proved of an open claim must not pass for the claim itself.
    short = entry(ANSWER, Verdict("not checked", "the claim is open, and the steps fall short of it"))
    checks = [
        short if is_instead and c.name == ANSWER and c.status != "failed" else c for c in checked.checks
    ]
    return replace(checked, checks=(*checks, entry("Verdict", verdict)))


def _examine_result(text: str, seed: int) -> Verification:
    """Verify the result in the JSON, and check that its displayed fields agree with its exact ones."""
    result = Result.from_json(text)
    report = examine(result, seed, Deadline())
    return replace(report, checks=(*report.checks, entry("Display", display.check(saved_json(text), result))))


def _limit_memory() -> None:
    with suppress(ImportError, ValueError, OSError):  # not every system has such a limit
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or soft > limits.VERIFY_BYTES:
            resource.setrlimit(resource.RLIMIT_DATA, (limits.VERIFY_BYTES, hard))


def main() -> None:
    _limit_memory()
    try:
        answer = examine_saved(sys.stdin.buffer.read().decode("utf-8"), int(sys.argv[1]))._as_data()
    except SymboundError as error:
        answer = {"refusal": str(error)}
    except MemoryError:
        answer = {
            "refusal": "Checking this saved result takes more memory than there is. Use a smaller sample."
        }
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    main()
