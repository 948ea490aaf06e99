"""Verify a saved result. Run as a program, it reads the JSON on stdin and writes the report as JSON."""

import json
import sys
from contextlib import suppress
from dataclasses import replace

from symbound import limits
from symbound.checking.verifying import display
from symbound.checking.verifying.all_checks import entry, examine
from symbound.checking.verifying.verification_report import Verification
from symbound.derivation.result import Result
from symbound.derivation.saved_text import saved_json
from symbound.errors import SymboundError
from symbound.numerics.deadline import Deadline


def examine_saved(text: str, seed: int) -> Verification:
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
