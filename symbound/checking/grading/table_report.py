"""The report on a worked table of sign vectors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import sympy as sp

from symbound.checking.grading.grade_report import Grade, Report, excerpt, plain_text
from symbound.checking.printed import counted
from symbound.derivation import notation as nt
from symbound.derivation.outline import Block, Heading, Paragraph
from symbound.derivation.saved_format import value_text
from symbound.derivation.steps import Prose, Table, say
from symbound.numerics.facts import all_hold

_SHOWN_VECTORS = 8
_TITLES = ("row", "signs", "stated", "supremum", "value right")
_WEIGHT_TITLES = ("feasible", "maximiser", "consistent")
_FINDINGS = {True: "yes", False: "no", None: "–"}

Signs = tuple[int, ...]


@dataclass(frozen=True)
class RowGrade:
    """The findings on one row. Each is None if it does not apply or could not be decided."""

    signs: Signs | None  # None if they cannot be read
    value: Grade  # of the stated value
    right_value: sp.Expr | None = None
    has_weights: bool = False
    feasible: bool | None = None
    maximiser: bool | None = None
    gives_value: bool | None = None  # whether the weights give the stated value
    _remarks: Prose = field(default=(), repr=False)

    @property
    def value_correct(self) -> bool | None:
        return self.value.correct

    @property
    def correct(self) -> bool | None:
        return all_hold([self.value.correct, self.maximiser]) if self.has_weights else self.value.correct

    @property
    def feedback(self) -> str:
        return plain_text(self._words)

    @property
    def _words(self) -> Prose:
        return say("The value is {}. {}{}", self.value.verdict, self.value._reason, self._remarks)


@dataclass(frozen=True, repr=False)
class TableGrade(Report):
    """The findings on each row, and the sign vectors that are missing or repeated."""

    rows: tuple[RowGrade, ...]
    missing: tuple[Signs, ...]
    repeated: tuple[Signs, ...]

    @property
    def correct(self) -> bool | None:
        return all_hold([not self.missing and not self.repeated, *(row.correct for row in self.rows)])

    @property
    def feedback(self) -> str:
        rows = self.rows
        findings = {
            "a wrong value": sum(row.value.verdict == "wrong" for row in rows),
            "a cell that cannot be read": sum(row.value.verdict == "unreadable" for row in rows),
            "weights that are not feasible": sum(row.feasible is False for row in rows),
            "weights that are not a maximiser": sum(row.maximiser is False for row in rows),
            "weights that do not give the stated value": sum(row.gives_value is False for row in rows),
            "an undecided verdict": sum(row.correct is None for row in rows),
        }
        faults = [
            f"{count} {'has' if count == 1 else 'have'} {what}" for what, count in findings.items() if count
        ]
        text = f"Of {counted(len(rows), 'row')}, {'; '.join(faults) or 'each is right'}."
        for title, vectors in (("Missing", self.missing), ("Repeated", self.repeated)):
            if vectors:
                text += f" {title} sign vectors: {_first_of(vectors)}."
        return text

    def _blocks(self) -> Iterator[Block]:
        yield Heading("A worked table, row by row")
        yield Paragraph("", (self.feedback,))
        titles = _TITLES + _WEIGHT_TITLES if any(row.has_weights for row in self.rows) else _TITLES
        lines = [_line(number, row)[: len(titles)] for number, row in enumerate(self.rows, 1)]
        for start in range(0, len(lines), 24):
            yield Table(tuple(map(say, titles)), tuple(lines[start : start + 24]))
        for number, row in enumerate(self.rows, 1):
            if not row.correct:
                yield Paragraph(f"Row {number}.", row._words)

    def _as_data(self) -> dict[str, Any]:
        keys = ("signs", "correct", "value_correct", "feasible", "maximiser", "gives_value", "feedback")
        rows = [
            {key: getattr(row, key) for key in keys}
            | {"value": row.value.answer, "slips": row.value.slips}
            | {"right_value": None if row.right_value is None else value_text(row.right_value)}
            for row in self.rows
        ]
        return {"rows": rows, "missing": self.missing, "repeated": self.repeated}


def _line(number: int, row: RowGrade) -> tuple[sp.Basic | str, ...]:
    signs = nt.Row(*map(nt.Signed, row.signs)) if row.signs else "–"
    right = (
        row.right_value if row.right_value is not None and len(plain_text((row.right_value,))) < 30 else "–"
    )
    findings = (_FINDINGS[each] for each in (row.value_correct, row.feasible, row.maximiser, row.gives_value))
    return sp.Integer(number), signs, excerpt(row.value.answer, 16), right, *findings


def _first_of(vectors: Sequence[Signs]) -> str:
    marks = (" ".join("+" if sign > 0 else "-" for sign in signs) for signs in vectors[:_SHOWN_VECTORS])
    shown = ", ".join(f"({each})" for each in marks)
    return f"{shown} and {len(vectors) - _SHOWN_VECTORS} more" if len(vectors) > _SHOWN_VECTORS else shown
