"""The JSON of a result, out of the text that someone brings. Anything else is refused with its cause."""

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
# Mistakes within JSON, by the text from where the reader stopped.
_MISTAKES = (
    (r"//|/\*|#", "JSON allows no comments. Remove this one."),
    (r",\s*[]}]", "JSON allows no comma before a closing bracket. Remove it."),
    (r"['“”„‘]", "JSON takes straight double quotes only. Use the file as it was saved."),
    (r"[\r\n]", "a line is broken inside a text, as mail programs do. Use the file as it was saved."),
    (r"\u00a0", "JSON allows no non-breaking spaces. Use the file as it was saved."),
)


def saved_json(text: str) -> tuple[str, dict[str, Any]]:
    """Without a byte-order mark or a Markdown fence, as text and as data."""
    text = _unfenced(text.removeprefix("\ufeff"))
    try:
        data = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(_cause(error)) from None
    except (RecursionError, ValueError):
        raise _no_result("Its nesting is too deep, or a number in it is too long.") from None
    if isinstance(data, list):
        raise _no_result("It is a list, and results are checked one at a time.")
    if not isinstance(data, dict):
        raise _no_result("It is one text in quotes, or one value, and not an object in braces.")
    if "ok" in data and "checks" in data:
        raise _no_result("It is the report of a verification.")
    is_later = data.get("format_version", 1) != 1  # which its reader will say
    if not is_later and (missing := [key for key in ("format_version", "kind", "steps") if key not in data]):
        raise _no_result(
            "It is a problem without its answer." if "ask" in data else f"It has no {missing[0]!r}."
        )
    return text, data


def _no_result(cause: str) -> InputError:
    return InputError(f"This is not a saved result. {cause} {_SAVE}")


def _unfenced(text: str) -> str:
    """The lines before the fence are kept as empty ones, so that a message counts lines as the file does."""
    before, *blocks = _FENCE.split(text)
    objects = [k for k in range(0, len(blocks), 2) if blocks[k].lstrip().startswith("{")]
    if not objects or before.lstrip().startswith("{"):
        return text
    if len(objects) > 1:
        raise InputError(f"This text has {len(objects)} blocks of JSON. Check one result at a time.")
    return "\n" * sum(each.count("\n") for each in (before, *blocks[: objects[0]])) + blocks[objects[0]]


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A person reads the first of two equal keys, and a program the last."""
    data = dict(pairs)
    if len(data) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"The JSON has the key {key[:40]!r} twice in one object. Save the result again.")
    return data


def _cause(error: json.JSONDecodeError) -> str:
    text, before, rest = error.doc, error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    for pattern, cause in _OTHER_TEXTS if "{" not in before else ():
        if re.match(pattern, text.strip()[:10_000], re.MULTILINE):
            return str(_no_result(cause))
    if before.endswith(",") and rest.startswith(("]", "}")):  # some versions of Python stop after the comma
        error, rest = json.JSONDecodeError(error.msg, text, len(before) - 1), "," + rest
    place = f"At line {error.lineno}, column {error.colno},"
    if error.msg == "Extra data" and rest.startswith("{"):
        return f"{place} a second result begins. Check one result at a time."
    if before and error.msg != "Extra data" and _is_cut_off(error, rest):
        return "The JSON ends before it is complete, so it was cut off. Copy all of it, or save it again."
    for pattern, cause in _MISTAKES:
        if re.match(pattern, rest) and (before or '"format_version"' in text):
            return f"{place} {cause}"
    if before:
        return f"{place} the JSON is damaged ({error.msg.removesuffix(' at')}). Save the result again."
    if '"format_version"' in text:
        return f"{place} other text comes before the JSON. Remove it."
    return str(_no_result("It is not JSON, and a solution as text, Markdown or LaTeX cannot be checked."))


def _is_cut_off(error: json.JSONDecodeError, rest: str) -> bool:
    """Whether all that is left is the beginning of one text, word or number."""
    return error.msg.startswith("Unterminated") or bool(re.fullmatch(r"[\w.+\\-]*+\s*+", rest))
