"""`grade`: whether a student's answer is right and, if not, what went wrong."""

import re
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, overload

from symbound import limits
from symbound.checking.grading.answer_key import KeyRow, read_key
from symbound.checking.grading.claim_marker import ClaimMarker
from symbound.checking.grading.class_report import ClassGrade
from symbound.checking.grading.grade_class import grade_class
from symbound.checking.grading.grade_report import Grade
from symbound.checking.grading.grade_table import grade_table
from symbound.checking.grading.graded_problem import problem_of
from symbound.checking.grading.grading_options import TOLERANCE, GradingOptions
from symbound.checking.grading.marker import Marker
from symbound.checking.grading.spreadsheets import Sheet, loose_title, read_sheet
from symbound.checking.grading.submissions import STUDENT_TITLES
from symbound.checking.grading.table_columns import sign_position
from symbound.checking.grading.table_report import TableGrade
from symbound.checking.proving.judgement import Judgement
from symbound.derivation.decoding import decoded
from symbound.derivation.files import read_text
from symbound.derivation.result import Result
from symbound.derivation.saved_text import saved_report
from symbound.errors import InputError
from symbound.model.aliases import FilePath, Formula
from symbound.model.files.tablefile import errors_name_file

_JSON = re.compile(r'\A\s*\{|"format_version"\s*:')


@overload
def grade(
    result: Result | Judgement | FilePath,
    answer: Formula | Mapping[str, Formula],
    *,
    tolerance: float = ...,
    timeout: float | None = ...,
) -> Grade: ...
@overload
def grade(
    result: Result | Judgement | FilePath,
    answer: list[Any] | tuple[Mapping[str, object], ...],
    *,
    tolerance: float = ...,
    timeout: float | None = ...,
) -> TableGrade: ...
@overload
def grade(
    result: Result | Judgement | FilePath,
    answer: PathLike[str],
    *,
    tolerance: float = ...,
    timeout: float | None = ...,
) -> Any: ...
def grade(
    result: Result | Judgement | FilePath,
    answer: Formula | Mapping[str, Formula] | Sequence[Mapping[str, object]] | PathLike[str],
    *,
    tolerance: float = TOLERANCE,
    timeout: float | None = limits.GRADING_SECONDS,
) -> Grade | TableGrade | ClassGrade:
    """Mark a typed answer, a worked table of sign vectors, or a file of a whole class's answers.

    Parameters
    ----------
    result
        A Result or what `prove` returns, its JSON, or the `Path` of a saved result or of an answer key.
    answer
        Text, a number or a sympy expression; `{"formula": text}` for a predictor; a verdict on a claim;
        a list of a table's rows; or the `Path` of a CSV file.
    tolerance
        The relative error that a decimal may have.
    timeout
        The seconds for each answer, or None for no limit.

    Returns
    -------
    Grade, TableGrade or ClassGrade
        The report on one answer, on a table or on a class. `.correct` is None where that is undecided.

    Examples
    --------
    >>> import symbound as sb
    >>> result = sb.empirical_rademacher(sb.classes.polynomials(1, "B"), [1, 2])
    >>> sb.grade(result, "1.5 B").correct, sb.grade(result, "3B").correct
    (True, False)
    """
    rules, key = GradingOptions.of(tolerance, timeout), _key(result)
    if isinstance(answer, PathLike):
        wanted = "A class's answers have a column 'student', and a worked table has 'sigma1' or 'signs'."
        sheet = read_sheet(Path(answer), lambda header: _has_signs(header) or _has_students(header), wanted)
        if not _has_signs(sheet.header):
            return grade_class(key, sheet, rules)
    if isinstance(key, ClaimMarker):
        if isinstance(answer, PathLike | list | tuple | Mapping):
            raise InputError('The answer to a claim is a verdict, such as "true" or "false".')
        return key.grade(answer)
    if not isinstance(key, Result):
        raise InputError(
            "An answer key goes with a class's answers. Pass the pathlib.Path of their CSV file."
        )
    if isinstance(answer, PathLike):
        return grade_table(key, _rows(sheet), rules)
    if isinstance(answer, list | tuple) and all(isinstance(row, Mapping) for row in answer):
        return grade_table(key, answer, rules)
    if isinstance(answer, Mapping) and answer.keys() == {"formula"}:
        return Marker(problem_of(key, "formula"), rules).grade(answer["formula"])
    return Marker(problem_of(key), rules).grade(answer)


def _key(result: object) -> Result | ClaimMarker | list[KeyRow]:
    """Read what the answers are marked against: one result, a claim's verdict, or an answer key."""
    if isinstance(result, PathLike):
        path = Path(result)
        return _saved_result(path) if _holds_json(path) else read_key(path)
    if isinstance(result, str) and "{" in result:
        return _from_json(result)
    if isinstance(result, Judgement):
        return ClaimMarker.of_verdict(result.verdict)
    if not isinstance(result, Result):
        raise InputError(
            "Grade against a Result, the text of its to_json(), or the pathlib.Path of that or of a key."
        )
    return ClaimMarker.of(result) if result.problem.get("ask") == "prove" else result


def _from_json(text: str) -> Result | ClaimMarker | list[KeyRow]:
    if (report := saved_report(text)) and "proof" in report:
        return ClaimMarker.of_verdict(report["verdict"])
    return _key(Result.from_json(text))


def _holds_json(path: Path) -> bool:
    """Whether the file's first bytes look like JSON, in any encoding.

    A pipe can be read only once, so it is taken for JSON unread.
    """
    try:
        if not path.is_file():
            return path.is_fifo()
        with path.open("rb") as file:
            start = decoded(file.read(4096), errors="replace")  # the last character may be cut
        return _JSON.search(start) is not None
    except (OSError, ValueError):
        return False  # the reader of keys names the cause


def _saved_result(path: Path) -> Result | ClaimMarker | list[KeyRow]:
    text = read_text(path, limits.SAVED_BYTES)
    with errors_name_file(path):
        return _from_json(text)


def _has_signs(header: list[str]) -> bool:
    return any(sign_position(title) is not None for title in header)


def _has_students(header: list[str]) -> bool:
    return any(loose_title(title) in STUDENT_TITLES for title in header)


def _rows(sheet: Sheet) -> list[dict[str, str]]:
    titles = list(filter(None, sheet.header))
    if len(set(titles)) < len(titles):
        raise sheet.error("two columns have the same name. Rename one.")
    for line, cells in sheet.rows:
        if sheet.overflows(cells):
            raise sheet.error(
                f"row {line} has more cells than the header. Quote any cell that holds a comma."
            )
    return [dict(zip(sheet.header, cells)) for _, cells in sheet.rows]
