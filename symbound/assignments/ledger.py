"""The record, kept in an output folder, of every sheet that was made there and which student had it."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from typing import Any

from symbound.assignments.output_folder import Folder, digest
from symbound.assignments.problem_file import Problem
from symbound.assignments.roster import Student
from symbound.checking.grading.answer_key import read_key
from symbound.errors import InputError, SymboundError

# These keys leave the mathematics as it is, or an answer key may state their default values.
_INCIDENTAL = ("source", "timeout", "theorem", "cost_coding")


@dataclass
class SheetRecord:
    """The record of one sheet: its drawn values and its questions."""

    drawn: dict[str, dict[str, Any]] = field(default_factory=dict)  # by the `fingerprints` of the problems
    questions: dict[str, str] = field(default_factory=dict)  # each problem's `identity`, by its label
    is_from_key: bool = False  # rebuilt from an answer key, so its drawn values are not yet known


@dataclass
class Ledger:
    """The record of all sheets and students of an assignment."""

    seed: int | None = None
    problems: list[str] = field(default_factory=list)  # `fingerprints`, also of removed problems
    sheets: dict[int, SheetRecord] = field(default_factory=dict)  # by variant; 0 is a sheet without one
    students: list[tuple[Student, int]] = field(default_factory=list)  # each spelling, with its variant

    def as_data(self) -> dict[str, Any]:
        return {
            "seed": self.seed,
            "problems": self.problems,
            "sheets": {str(number): vars(each) for number, each in self.sheets.items()},
            "students": [[*astuple(student), number] for student, number in self.students],
        }

    def follow(self, problems: Sequence[Problem]) -> None:
        """Update the record after an edit of the file.

        A new problem takes over the drawn values of a problem that is gone, if both draw the same names.
        """
        now = fingerprints(problems)
        gone = [each for each in self.problems if each not in now]
        for new in (each for each in now if each not in self.problems):
            if old := next((each for each in gone if each.split(":")[0] == new.split(":")[0]), None):
                gone.remove(old)
                for sheet in self.sheets.values():
                    sheet.drawn = {new if key == old else key: drawn for key, drawn in sheet.drawn.items()}
        self.problems = now + gone


def fingerprints(problems: Sequence[Problem]) -> list[str]:
    """Identify each problem by the names it draws and what it asks, whatever its place in the file."""
    plain = [
        f"{','.join(sorted(each.ranges))}:{identity({**item.problem, 'data': ''} for item in each.items)}"
        for each in problems
    ]
    return [f"{each}:{plain[:k].count(each)}" for k, each in enumerate(plain)]


def identity(questions: Iterable[Mapping[str, Any]]) -> str:
    """Return a short hash of the questions, which ignores keys that do not change the mathematics."""
    essential = [{key: each[key] for key in each if key not in _INCIDENTAL} for each in questions]
    return digest(json.dumps(essential, sort_keys=True, default=str).encode())[:16]


def read_ledger(folder: Folder, stem: str, force: bool) -> Ledger:
    """Read the folder's ledger. If it has none, rebuild who has which sheet from the answer key."""
    try:
        data = folder.record["dealt"]
        sheets = {int(number): SheetRecord(**each) for number, each in data["sheets"].items()}
        students = [(Student(name, known), number) for name, known, number in data["students"]]
        return Ledger(data["seed"], data["problems"], sheets, students)
    except (LookupError, TypeError, ValueError, AttributeError):
        pass
    try:
        return _from_key(folder, stem)
    except SymboundError as error:
        numbered = (name for name in folder.digests if re.match(rf"{re.escape(stem)}-[0-9]{{3}}", name))
        if force or not any((folder.path / name).exists() for name in numbered):
            return Ledger()
        raise InputError(
            f"{folder.path} holds variants, and only their key says who has which. ",
            error.pieces,
            remedy="Put the key back, or use --force to deal them afresh.",
        ) from None


def _from_key(folder: Folder, stem: str) -> Ledger:
    ledger = Ledger()
    questions: dict[tuple[int, str], dict[str, Mapping[str, Any]]] = {}
    for row in read_key(folder.path / f"{stem}-key.csv"):
        number = int(row.variant) if row.variant.isdecimal() else 0
        questions.setdefault((number, re.sub("[a-z]$", "", row.label)), {})[row.label] = row.question
        student = Student(row.name, row.student) if row.name else Student(row.student)
        if student.key and number and (student, number) not in ledger.students:
            ledger.students.append((student, number))
    for (number, label), parts in questions.items():
        sheet = ledger.sheets.setdefault(number, SheetRecord(is_from_key=True))
        sheet.questions[label] = identity(parts[part] for part in sorted(parts))
    return ledger
