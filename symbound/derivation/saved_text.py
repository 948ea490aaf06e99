"""Parse the JSON of a saved result, which may stand in a Markdown fence, and refuse any other text."""

import json
import re
from collections import Counter
from typing import Any

from symbound.errors import InputError

_FENCE = re.compile(r"^[ \t]*(?:```|~~~).*$", re.MULTILINE)
_SAVE = "Save a result with to_json(), or with -o FILE.json."
# Texts that are no JSON at all, by how they begin.
_OTHER_TEXTS = (
    (r"\Z", "It is empty."),
    (r'(sep=.\s+)?"?format_version"?[,;\t]', "It is the answer key of a sheet, which holds no derivations."),
    (r"(?s:.*?)^\[\[problem\]\]", "It is a problem file, which holds no derivations."),
    (r".*\.json\Z", "It is the name of a file. Pass the file's text."),
)


def _object_in(text: str) -> dict[str, Any]:
    """Parse the JSON. A byte-order mark and a Markdown fence are ignored."""
    text = _unfenced(text.removeprefix("\ufeff"))
    try:
        data = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise _not_json(error) from None
    except (RecursionError, ValueError):
        raise _no_result("Its nesting is too deep, or a number in it is too long.") from None
    if isinstance(data, list):
        raise _no_result("It is a list, and results are checked one at a time.")
    if not isinstance(data, dict):
        raise _no_result("It is one text in quotes, or one value, and not an object in braces.")
    return data


def _is_report(data: dict[str, Any]) -> bool:
    return {"verdict", "counterexample"} <= data.keys() and data.get("format_version") == 1


def saved_report(text: str) -> dict[str, Any] | None:
    """Return the data of a report of `prove` or `falsify`, or None if the text holds other JSON."""
    return data if _is_report(data := _object_in(text)) else None


def saved_json(text: str) -> dict[str, Any]:
    """Return the data of a saved result."""
    if _is_report(data := _object_in(text)):
        raise InputError(
            "This is the report on a claim, and not a saved result. If it has one, that is under the key "
            "'proof' or 'counterexample'."
        )
    if "ok" in data and "checks" in data:
        raise _no_result("It is the report of a verification.")
    is_later = data.get("format_version", 1) != 1  # `saved_format.load` refuses that by name
    if not is_later and (missing := [key for key in ("format_version", "kind", "steps") if key not in data]):
        raise _no_result(
            "It is a problem without its answer." if "ask" in data else f"It has no {missing[0]!r}."
        )
    return data


def _no_result(cause: str) -> InputError:
    return InputError(f"This is not a saved result. {cause} {_SAVE}")


def _unfenced(text: str) -> str:
    """Return the JSON inside a Markdown fence. Earlier lines become empty, so line numbers stay right."""
    before, *blocks = _FENCE.split(text)
    objects = [k for k in range(0, len(blocks), 2) if blocks[k].lstrip().startswith("{")]
    if not objects or before.lstrip().startswith("{"):
        return text
    if len(objects) > 1:
        raise InputError(f"This text has {len(objects)} blocks of JSON. Check one result at a time.")
    return "\n" * sum(each.count("\n") for each in (before, *blocks[: objects[0]])) + blocks[objects[0]]


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Build a JSON object, refusing a repeated key: a person would read the first, and a program the last."""
    data = dict(pairs)
    if len(data) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"The JSON has the key {key[:40]!r} twice in one object. Save the result again.")
    return data


def _not_json(error: json.JSONDecodeError) -> InputError:
    """Return the refusal of a text that does not parse."""
    text = error.doc.strip()
    if not text.startswith("{"):
        for pattern, cause in _OTHER_TEXTS:
            if re.match(pattern, text[:10_000], re.MULTILINE):
                return _no_result(cause)
        if '"format_version"' not in text:
            return _no_result("It is not JSON, and a solution as text, Markdown or LaTeX cannot be checked.")
    if text.count("{") > text.count("}"):
        return InputError(
            "The JSON ends before it is complete, so it was cut off. Copy all of it, or save it again."
        )
    problem, excerpt = error.msg.removesuffix(" at"), error.doc[error.pos : error.pos + 20]
    return InputError(
        f"At line {error.lineno}, column {error.colno}, the JSON is damaged ({problem}): {excerpt!r}. "
        "Use one result, as it was saved. JSON allows no comments, trailing commas, curly quotes or wrapped "
        "lines."
    )
