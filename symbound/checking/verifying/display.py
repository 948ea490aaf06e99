"""Check the display fields of saved JSON: those for people and other programs, which are never read back."""

import json
import re
from collections.abc import Iterator
from typing import Any

from symbound.checking.verifying.steps.verdicts import UNFORESEEN, Verdict
from symbound.derivation.result import Result

_DISPLAYED = ("value", "decimal", "lower", "upper", "confidence", "text")
_CONTENT = re.compile(r"\d+|[=≤≥≈-]")  # what stays when a formula is worded in another way


def check(saved: dict[str, Any], result: Result) -> Verdict:
    """Compare the saved display fields with the same fields written afresh from the file's expressions."""
    try:
        result.to_text()
        differences = list(_differences(saved, json.loads(result.to_json())))
    except UNFORESEEN:
        return Verdict("failed", "the derivation cannot be written out")
    for path, shown, anew in differences:
        is_text = isinstance(shown, str) and isinstance(anew, str)
        if not is_text or _CONTENT.findall(shown) != _CONTENT.findall(anew) or path.endswith("value"):
            return Verdict("failed", f"the field {path} does not show what the file's expressions hold")
    if differences:
        words = "has the right numbers, but is not worded as this release of symbound words it"
        return Verdict("not checked", f"the field {differences[0][0]} {words}")
    return Verdict("proved", "the text and the decimals are those of the file's expressions")


def _differences(saved: Any, anew: Any, path: str = "") -> Iterator[tuple[str, Any, Any]]:
    if isinstance(saved, dict) and isinstance(anew, dict):
        for key in sorted(saved.keys() & anew.keys() - {"problem", "exact"}):
            if key not in _DISPLAYED or isinstance(saved[key], dict | list):
                yield from _differences(saved[key], anew[key], f"{path}{key}.")
            elif not _shows_alike(saved[key], anew[key]):
                yield f"{path}{key}", saved[key], anew[key]
    elif isinstance(saved, list) and isinstance(anew, list):
        for index, pair in enumerate(zip(saved, anew)):
            yield from _differences(*pair, f"{path}{index}.")


def _shows_alike(saved: Any, anew: Any) -> bool:
    if isinstance(saved, float) and isinstance(anew, float):
        return abs(saved - anew) <= 1e-14 * abs(anew)
    return bool(saved == anew)
