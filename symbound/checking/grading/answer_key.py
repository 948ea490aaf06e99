"""The answer key: a CSV file with a row for each problem of each student. docs/grade.md describes it."""

import csv
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

import sympy as sp

from symbound.checking.grading.claim_marker import ClaimMarker
from symbound.checking.grading.graded_problem import problem_of
from symbound.checking.grading.spreadsheets import csv_text, is_summary, loose_title, number_in, read_sheet
from symbound.checking.proving.judgement import Judgement
from symbound.derivation.decimals import decimal_text, rounded_outward, terminating_text
from symbound.derivation.result import Result
from symbound.derivation.saved_format import value_text
from symbound.derivation.style import Style
from symbound.errors import InputError, TooLargeError

KEY_VERSION = 1
_COLUMNS = (
    "format_version", "student", "name", "variant", "problem", "part", "marks", "answer", "decimal",
    "question", "size_letter",
)  # fmt: skip
_SIZE_LETTERS = ("n", "m", "N")
_SHOWN_ANSWER = 2_000


@dataclass(frozen=True)
class KeyRow:
    """One problem of the answer key. With neither a student nor a variant, it applies to everyone."""

    label: str
    question: Mapping[str, Any] = field(hash=False)  # as `ask` takes it
    part: str = ""  # of the result, such as "variance"
    marks: Decimal = Decimal(1)
    student: str = ""
    variant: str = ""
    answer: str = ""  # this and `decimal` are for people to read
    decimal: str = ""
    name: str = ""  # of a student whom the key knows by an id
    size_letter: str = "n"  # for the sample size, on the sheet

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
        size_letter: str = "n",
    ) -> "KeyRow":
        problem, style = problem_of(result, part, is_on_sheet=True), Style(size=size_letter)
        value = problem.result.value
        letters = {
            s: sp.Symbol(style.name(s.name), **s.assumptions0)
            for s in value.atoms(sp.Symbol)
            if style.name(s.name) != s.name
        }
        answer, decimal = value_text(value.xreplace(letters)), terminating_text(value) or decimal_text(value)
        if problem.doubt:
            ends = map(_end_text, rounded_outward(problem.result.lower, problem.result.upper))
            known = "" if problem.result.kind == "estimate" else ", from {} to {}".format(*ends)
            answer, decimal = f"none: {problem.doubt}{known}", ""
        return cls(
            label=label,
            question=result.problem,
            part=part,
            marks=_marks(str(marks)),
            student=student,
            variant=variant,
            answer=answer[:_SHOWN_ANSWER],
            decimal=decimal or "",
            name=name,
            size_letter=size_letter,
        )

    @classmethod
    def of_claim(cls, label: str, judgement: Judgement, marks: str, size_letter: str, **who: str) -> "KeyRow":
        answer = ClaimMarker.of_verdict(judgement.verdict).answer
        return cls(
            label, judgement.problem, marks=_marks(marks), answer=answer, size_letter=size_letter, **who
        )


def _end_text(end: sp.Expr) -> str:
    return terminating_text(end) or value_text(end)


def key_text(rows: Iterable[KeyRow]) -> str:
    """Return the key as CSV text, which should be saved as UTF-8."""
    lines: list[tuple[str, ...]] = [_COLUMNS]
    for row in rows:
        question = json.dumps(row.question, allow_nan=False)
        if len(question) >= csv.field_size_limit():
            raise TooLargeError(f"Problem {row.label} is too large for a cell of the key. Use fewer points.")
        who, answers = (row.student, row.name, row.variant), (row.answer, row.decimal)
        lines.append(
            (str(KEY_VERSION), *who, row.label, row.part, str(row.marks), *answers, question, row.size_letter)
        )
    is_usual = all(line[-1] == "n" for line in lines[1:])
    return csv_text(line[:-1] if is_usual else line for line in lines)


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
            raise sheet.error(f"row {line}: ", error.pieces) from None
    if not rows:
        raise sheet.error("the key has no rows.")
    return rows


def _row(cells: dict[str, str]) -> KeyRow:
    _check_version(cells)
    if not cells["problem"]:
        raise InputError("It needs a label under 'problem'.")
    if cells["size_letter"] not in ("", *_SIZE_LETTERS):
        raise InputError(f"The size_letter must be one of {', '.join(_SIZE_LETTERS)}, or empty.")
    return KeyRow(
        label=cells["problem"],
        question=_question(cells["question"]),
        marks=_marks(cells["marks"]),
        size_letter=cells["size_letter"] or "n",
        **{title: cells[title] for title in ("part", "student", "variant", "answer", "decimal", "name")},
    )


def _check_version(cells: dict[str, str]) -> None:
    text = cells["format_version"]
    if (version := number_in(text)) == KEY_VERSION:
        return
    if not cells["question"].startswith("{") and (version is None or any(map(is_summary, cells.values()))):
        raise InputError("It holds no question. If it gives totals, units or a remark, remove it.")
    if version is None:
        raise InputError(f"The format_version must be {KEY_VERSION}, not {text[:20]!r}.")
    raise InputError(
        f"It has format version {text!r}, and this symbound reads version {KEY_VERSION}. Correct it, or "
        "upgrade symbound."
    )


def _question(text: str) -> dict[str, Any]:
    fault = ""
    try:
        if isinstance(question := json.loads(text), dict):
            return question
    except json.JSONDecodeError as error:
        fault = f" It breaks off at {text[error.pos :][:20]!r}." if text[error.pos :] else " It ends early."
    except (ValueError, RecursionError):
        fault = " It is too large or too deep."
    raise InputError(f"The cell under 'question' must be a JSON object, as the sheet wrote it.{fault}")


def _marks(text: str) -> Decimal:
    if (marks := number_in(text)) is None:
        raise InputError(f"The marks must be a number such as 2 or 0.5, not {text[:20]!r}.")
    return Decimal(f"{marks:f}")
