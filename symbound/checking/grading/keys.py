"""The answer key: a CSV file with a row for each problem of each student. docs/grade.md describes it."""

import csv
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

from symbound.checking.grading.sheets import csv_text, loose_title, read_sheet
from symbound.derivation.decimals import decimal_text, terminating_text
from symbound.derivation.result import Result
from symbound.derivation.saving import value_text
from symbound.errors import InputError, TooLargeError

KEY_VERSION = 1
_COLUMNS = (
    "format_version",
    "student",
    "name",
    "variant",
    "problem",
    "part",
    "marks",
    "answer",
    "decimal",
    "question",
)
_SHOWN_ANSWER = 2_000


@dataclass(frozen=True)
class KeyRow:
    """With neither a student nor a variant, it is for everyone."""

    label: str
    question: Mapping[str, Any] = field(hash=False)  # as `ask` takes it
    part: str = ""  # of the result, such as "variance"
    marks: Decimal = Decimal(1)
    student: str = ""
    variant: str = ""
    answer: str = ""  # this and `decimal` are for people to read
    decimal: str = ""
    name: str = ""  # of a student whom the key knows by an id

    @classmethod
    def of(
        cls,
        label: str,
        result: Result,
        *,
        part: str = "",
        marks: object = 1,
        student: str = "",
        variant: str = "",
        name: str = "",
    ) -> "KeyRow":
        value = part_of(result, part).value
        answer, decimal = (
            value_text(value)[:_SHOWN_ANSWER],
            terminating_text(value) or decimal_text(value) or "",
        )
        return cls(label, result.problem, part, _marks(str(marks)), student, variant, answer, decimal, name)


def part_of(result: Result, part: str) -> Result:
    found = result.parts.get(part) if part else result
    if not isinstance(found, Result):
        known = [name for name, each in result.parts.items() if isinstance(each, Result)]
        advice = f"Use {', '.join(known)}." if known else "Leave the part empty."
        raise InputError(f"The result has no part {part[:40]!r} with a value. {advice}")
    return found


def key_text(rows: Iterable[KeyRow]) -> str:
    """The key as CSV. Save it as UTF-8."""
    lines: list[tuple[str, ...]] = [_COLUMNS]
    for row in rows:
        question = json.dumps(row.question, allow_nan=False)
        if len(question) >= csv.field_size_limit():
            raise TooLargeError(f"Problem {row.label} is too large for a cell of the key. Use fewer points.")
        who = row.student, row.name, row.variant
        lines.append(
            (str(KEY_VERSION), *who, row.label, row.part, str(row.marks), row.answer, row.decimal, question)
        )
    return csv_text(lines)


def read_key(path: Path) -> list[KeyRow]:
    needed = {"format version", "problem", "question"}
    sheet = read_sheet(
        path,
        lambda header: needed <= set(map(loose_title, header)),
        "An answer key has the columns format_version, problem and question.",
    )
    columns = {title: sheet.column(loose_title(title)) for title in _COLUMNS}
    rows = []
    for line, cells in sheet.rows:
        try:
            if sheet.overflows(cells):
                raise InputError("It has more cells than the header. Quote any cell that holds a comma.")
            given = {title: cells[k] for title, k in columns.items() if k is not None}
            rows.append(_row(dict.fromkeys(_COLUMNS, "") | {"marks": "1"} | given))
        except InputError as error:
            raise sheet.error(f"row {line}: {error}") from None
    if not rows:
        raise sheet.error("the key has no rows.")
    return rows


def _row(cells: dict[str, str]) -> KeyRow:
    if not re.fullmatch(f"{KEY_VERSION}([.,]0*)?", cells["format_version"]):
        raise InputError(
            f"It has format version {cells['format_version'][:20]!r}, and this symbound reads version "
            f"{KEY_VERSION}. Correct it, or upgrade symbound."
        )
    try:
        question = json.loads(cells["question"])
    except (ValueError, RecursionError):
        question = None
    if not isinstance(question, dict) or not cells["problem"]:
        raise InputError("It needs a label under 'problem', and a JSON object under 'question'.")
    others = (cells[title] for title in ("student", "variant", "answer", "decimal", "name"))
    return KeyRow(cells["problem"], question, cells["part"], _marks(cells["marks"]), *others)


def _marks(text: str) -> Decimal:
    if not re.fullmatch(r"[0-9]{1,6}(\.[0-9]{1,6}|,[0-9]{1,2})?", text):
        raise InputError(f"The marks must be a number such as 2 or 0.5, not {text[:20]!r}.")
    return Decimal(text.replace(",", "."))
