"""Read the students of a course from a list of names or a table."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from symbound.checking.grading.spreadsheets import gives_units, is_no_student, is_summary, loose_title
from symbound.checking.grading.submissions import STUDENT_TITLES, loose_student
from symbound.errors import InputError
from symbound.model.files.cells import Row, Table, UnusableCell, cell_error
from symbound.model.files.tablefile import all_rows, errors_name_file, first_rows, read_table

_NAMES = ("name", "full name", "student name", "student")
_HALVES = (("first name", "firstname", "given name"), ("last name", "lastname", "surname", "family name"))
_IDS = tuple(title for title in STUDENT_TITLES if title not in _NAMES)
_TITLES = frozenset({*STUDENT_TITLES, *_HALVES[0], *_HALVES[1]})


@dataclass(frozen=True)
class Student:
    name: str
    id: str = ""

    @property
    def key(self) -> str:
        """The id, or else the name, by which the answer key identifies the student."""
        return self.id or self.name

    @property
    def is_person(self) -> bool:
        """Whether this is a student, and not a row such as "Average" that is about the whole class."""
        return not is_no_student(self.name or self.id, is_vouched=bool(self.name and self.id))

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name and self.id else self.key


def slug(text: str) -> str:
    """Reduce text to letters, digits and hyphens, so that it can be read as neither a path nor an option."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[^A-Za-z0-9]+", "-", plain)[:40].strip("-")


def read_roster(path: Path) -> list[Student]:
    """Return the roster's entries, including summary rows, so that the caller can report those."""
    with errors_name_file(path):
        listed = _students(read_table(path, lambda table: _header_in(table) is not None))
    students = [each for each in listed if each.is_person]
    if not students:
        raise InputError(f"{path.name}: the roster has no students.")
    for key, count in Counter(loose_student(student.key) for student in students).items():
        if count > 1:
            raise InputError(
                f"{path.name}: {key[:60]!r} is listed {count} times. Tell them apart by a column 'id'."
            )
    return listed


def _header_in(table: Table) -> Row | None:
    return next((row for row in first_rows(table) if not _TITLES.isdisjoint(map(loose_title, row[1]))), None)


def _students(table: Table) -> list[Student]:
    rows = all_rows(table)
    if found := _header_in(table):
        start, header = found
        titles = list(map(loose_title, header))
        width = max(k for k, title in enumerate(titles, 1) if title)
        body = [row for row in rows if row[0] > start and row[1] != header and not gives_units(row[1])]
        return [_student(row, titles[:width]) for row in body]
    if any(sum(map(bool, cells)) > 1 for _, cells in rows):
        raise InputError("no row names the columns. Call one of them 'name', 'student' or 'id'.")
    return [Student(_whole(line, "name", max(cells))) for line, cells in rows]


def _student(row: Row, titles: list[str]) -> Student:
    line, cells = row
    if any(cells[len(titles) :]):
        raise InputError(f"row {line} has more cells than the header. Quote any name that holds a comma.")

    def cell(*wanted: str) -> str:
        found = next((title for title in wanted if title in titles), None)
        if found and titles.count(found) > 1:
            raise InputError(f"two columns are called {found!r}. Rename one.")
        return _whole(line, found, [*cells, *[""] * len(titles)][titles.index(found)]) if found else ""

    name = cell(*_NAMES) or " ".join(filter(None, (cell(*half) for half in _HALVES)))
    student = Student(name, re.sub(r"^([0-9]+)\.0$", r"\1", cell(*_IDS)))  # as pandas saves ids with a gap
    if not student.key and is_summary(lead := next(filter(None, cells))):
        return Student(lead)
    if not student.key:
        raise InputError(f"row {line} has no name and no id. Fill it in, or remove the row.")
    return student


def _whole(line: int, title: str, cell: str) -> str:
    if cell and isinstance(cell, UnusableCell):
        raise cell_error(line, title, cell.reason)
    if re.search(r"\n.*[,;\t]|\n.*\n", cell):
        raise InputError(f"a cell that ends in row {line} runs over several rows. Is a quote left open?")
    return " ".join(cell.split())
