"""The marks of a whole class, as a report."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import sympy as sp

from symbound.checking.grading.grade_report import Report, excerpt
from symbound.checking.grading.spreadsheets import csv_text
from symbound.checking.printed import counted
from symbound.derivation.outline import Block, Heading, Paragraph
from symbound.derivation.steps import Table, say
from symbound.numerics.facts import all_hold

_VERDICTS = ("correct", "wrong", "unreadable", "missing", "undecided")
_COLUMNS = ("student", "problem", "answer", "verdict", "marks", "out_of", "slips", "feedback")
_SHOWN_NOTICES = 20


@dataclass(frozen=True)
class Mark:
    """One student's answer to one problem. `marks` is None where a person must decide."""

    student: str
    problem: str
    answer: str
    verdict: str
    out_of: Decimal | None
    feedback: str
    slips: tuple[str, ...] = ()
    _may_be_elsewhere: bool = False  # a missing answer may be in a row or column that was not recognised

    @property
    def correct(self) -> bool | None:
        is_open = self.verdict in ("undecided", "unreadable") or self._may_be_elsewhere
        return None if is_open else self.verdict == "correct"

    @property
    def marks(self) -> Decimal | None:
        if self.correct is None:
            return None
        return self.out_of if self.correct else Decimal(0)


@dataclass(frozen=True, repr=False)
class ClassGrade(Report):
    """The marks of a whole class, with notices of anything that a person should check."""

    rows: tuple[Mark, ...]
    notices: tuple[str, ...] = ()

    @property
    def correct(self) -> bool | None:
        return all_hold({row.correct for row in self.rows})

    @property
    def totals(self) -> dict[str, Decimal | None]:
        """The total marks of each student, or None while a person has yet to mark one of the answers."""
        totals: dict[str, Decimal | None] = {}
        for row in self.rows:
            so_far = totals.get(row.student, Decimal(0))
            totals[row.student] = None if so_far is None or row.marks is None else so_far + row.marks
        return totals

    @property
    def feedback(self) -> str:
        counts, students = Counter(row.verdict for row in self.rows), len(self.totals)
        tally = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in _VERDICTS if counts[verdict])
        return f"{counted(students, 'student')}: {tally}."

    def to_csv(self) -> str:
        """Return CSV with a row for each student and problem. No cell can start a spreadsheet formula."""
        rows = ({**_as_data(row), "slips": " ".join(row.slips)} for row in self.rows)
        return csv_text([_COLUMNS, *(["" if v is None else str(v) for v in row.values()] for row in rows)])

    def _blocks(self) -> Iterator[Block]:
        yield Heading("Marks")
        yield Paragraph("", say("{}", self.feedback))
        lines = []
        for label in dict.fromkeys(row.problem for row in self.rows if row.out_of is not None):
            rows = [row for row in self.rows if row.problem == label]
            counts = Counter(row.verdict for row in rows)
            slips = Counter(slip for row in rows for slip in row.slips).most_common(1)
            commonest = "".join(f"{slip} ({count})" for slip, count in slips)
            lines.append(
                (excerpt(label, 20), *(sp.Integer(counts[verdict]) for verdict in _VERDICTS), commonest)
            )
        header = tuple(map(say, ("problem", *_VERDICTS, "commonest slip")))
        yield from (Table(header, tuple(lines[k : k + 25])) for k in range(0, len(lines), 25))
        doubts = [
            f"{excerpt(row.student, 40)}, problem {excerpt(row.problem, 20)}: {row.feedback}"
            for row in self.rows
            if row.correct is None
        ]
        notes = [*self.notices, *doubts]
        yield from (Paragraph("Check.", (note,)) for note in notes[:_SHOWN_NOTICES])
        if len(notes) > _SHOWN_NOTICES:
            yield Paragraph("Check.", say("{} more are in the CSV or the JSON.", len(notes) - _SHOWN_NOTICES))

    def _as_data(self) -> dict[str, Any]:
        return {"rows": list(map(_as_data, self.rows)), "notices": list(self.notices)}


def _as_data(row: Mark) -> dict[str, Any]:
    cells = {column: getattr(row, column) for column in _COLUMNS}
    return cells | {"marks": _as_number(row.marks), "out_of": _as_number(row.out_of)}


def _as_number(marks: Decimal | None) -> float | None:
    if marks is None:
        return None
    return float(marks) if marks % 1 else int(marks)
