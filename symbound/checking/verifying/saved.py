"""Checking saved JSON. As a program it reads the text on stdin, and writes the report as JSON."""

import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from symbound.derivation.result import Result
from symbound.errors import SymboundError
from symbound.numerics.deadline import Deadline

from symbound import limits
from symbound.checking.verifying.examining import entry, examine
from symbound.checking.verifying.judging import UNFORESEEN, Verdict
from symbound.checking.verifying.report import Verification

_DISPLAYED = ("value", "decimal", "lower", "upper", "confidence", "text")


def examine_saved(text: str, seed: int) -> Verification:
    result = Result.from_json(text)
    report = examine(result, seed, Deadline())
    return replace(report, checks=(*report.checks, entry("Display", _display(text, result))))


def _display(text: str, result: Result) -> Verdict:
    """The fields for people and for other programs are not read back, so they are written anew."""
    try:
        result.to_text()
        differences = list(_differences(json.loads(text), json.loads(result.to_json())))
    except UNFORESEEN:
        return Verdict("failed", "the derivation cannot be written out")
    if differences:
        return Verdict("failed", f"the field {differences[0]} does not show what the file's expressions hold")
    return Verdict("proved", "the text and the decimals are those of the file's expressions")


def _differences(saved: Any, anew: Any, path: str = "") -> Iterator[str]:
    if isinstance(saved, dict) and isinstance(anew, dict):
        for key in sorted(saved.keys() & anew.keys() - {"problem", "exact"}):
            if key in _DISPLAYED and not isinstance(saved[key], dict | list):
                yield from [f"{path}{key}"] * (not _shows_alike(saved[key], anew[key]))
            else:
                yield from _differences(saved[key], anew[key], f"{path}{key}.")
    elif isinstance(saved, list) and isinstance(anew, list):
        for index, pair in enumerate(zip(saved, anew)):
            yield from _differences(*pair, f"{path}{index}.")


def _shows_alike(saved: Any, anew: Any) -> bool:
    if isinstance(saved, float) and isinstance(anew, float):
        return abs(saved - anew) <= 1e-14 * abs(anew)
    return bool(saved == anew)


def main() -> None:
    with suppress(ImportError, ValueError, OSError):  # not every system has such a limit
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (limits.VERIFY_BYTES, limits.VERIFY_BYTES))
    try:
        answer = examine_saved(sys.stdin.buffer.read().decode("utf-8"), int(sys.argv[1]))._as_data()
    except SymboundError as error:
        answer = {"refusal": str(error)}
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    main()
