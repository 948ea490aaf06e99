"""Read a class's answers from a sheet: long, with a row per answer, or wide, with a column per problem."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symbound.checking.grading.answer_key import KeyRow
from symbound.checking.grading.column_roles import (
    answer_columns,
    check_no_scores,
    holds_no_answers,
    without_role,
)
from symbound.checking.grading.grade_report import excerpt
from symbound.checking.grading.spreadsheets import Sheet, gives_units, is_no_student, number_in
from symbound.model.files.cells import Row

STUDENT_TITLES = (
    "student", "student id", "studentid", "student number", "id", "id number", "username", "user", "login",
    "student name", "name", "full name", "email", "email address", "e mail",
)  # fmt: skip
_PROBLEM_TITLES = ("problem", "question", "label", "exercise")
_ANSWER_TITLES = ("answer", "response", "student answer", "student response")


@dataclass(frozen=True)
class Submission:
    line: int
    student: str
    variant: str
    label: str
    answer: str
    fault: str = ""  # why it cannot be marked as it stands


def loose_student(name: str) -> str:
    """Normalise the name or id of a student or a variant, ignoring case and spacing."""
    return _without_point(" ".join(unicodedata.normalize("NFKC", name).casefold().split()))


def _without_point(text: str) -> str:
    """Turn 7.0 into 7. pandas saves whole numbers that way if their column has a gap."""
    return re.sub(r"^([0-9]+)\.0$", r"\1", text)


def loose_label(label: str) -> str:
    """Normalise a problem's label, so that 1a, Q1(a) and Problem 1 a compare equal."""
    if "e+" in label.lower() and (number := number_in(label)) is not None:
        label = f"{number.normalize():f}"
    bare = re.sub(r"^(problem|question|exercise|ex|q|p)[ .#]*(?=[0-9])", "", without_role(label))
    return _without_point(re.sub(r"[ ()]|(?<=[0-9])\.(?![0-9])", "", bare))


def _runs_on(cells: list[str]) -> bool:
    return any(re.search(r"\n.*[,;\t]", cell) for cell in cells)


class Submissions:
    """Works out the layout of a sheet, and iterates over the answers in it."""

    def __init__(self, sheet: Sheet, key: Sequence[KeyRow], has_labels: bool) -> None:
        """If `has_labels` is false there is one problem, under whatever name the sheet gives it."""
        self.sheet, self.has_labels = sheet, has_labels
        self.labels = list(dict.fromkeys(row.label for row in key))
        self._known = {loose_student(name) for row in key for name in (row.student, row.name)} - {""}
        self._by_loose_label: dict[str, list[str]] = {}
        for label in self.labels:
            self._by_loose_label.setdefault(loose_label(label), []).append(label)
        self.student, self.variant = self._student_column(key), sheet.column("variant")
        self.rows, self._set_aside = self._sorted_rows()
        if sheet.columns("format version"):
            raise sheet.error("this is an answer key. Give the students' answers after the key.")
        self.answer = sheet.column(*_ANSWER_TITLES)
        if len(rivals := sheet.columns(*_ANSWER_TITLES)) > 1:
            titles = " or ".join(repr(sheet.header[k]) for k in rivals)
            raise sheet.error(f"it is not clear if {titles} holds the students' answers. Rename the other.")
        self.problem = None if self.answer is None else sheet.column(*_PROBLEM_TITLES)
        self.answers = self._wide_columns() if self.answer is None else self._long_column(self.answer)

    def _student_column(self, key: Sequence[KeyRow]) -> int:
        """Return the column in which most of the key's students are found."""
        ids = {loose_student(row.student) for row in key} - {""}
        self.sheet.column(*STUDENT_TITLES)  # which refuses two of one title
        return max(
            self.sheet.columns(*STUDENT_TITLES),
            key=lambda k: [
                sum(loose_student(cells[k]) in known for _, cells in self.sheet.rows)
                for known in (ids, self._known)
            ],
        )

    def _sorted_rows(self) -> tuple[list[Row], list[str]]:
        """Return the rows with answers, and a notice for each row that gives units or totals."""
        rows: list[Row] = []
        notices = []
        for line, cells in self.sheet.rows:
            lead = cells[self.student] or next(filter(None, cells), "")
            if is_no_student(lead, loose_student(lead) in self._known):
                notices.append(
                    f"Row {line} was not marked, since {lead!r} seems to sum up the others. If that is a "
                    "student, give the full name."
                )
            elif not rows and gives_units(cells):
                notices.append(
                    f"Row {line} was not marked, since it names no student and seems to give units."
                )
            elif cells[: len(self.sheet.header)] != self.sheet.header:  # as where two files were joined
                rows.append((line, cells))
        return rows, notices

    def _long_column(self, column: int) -> dict[int, str]:
        """Map the column of answers to the label that applies unless the rows give their own."""
        if self.problem is None and len(self.labels) > 1:
            raise self.sheet.error("the key has several problems. Add a column 'problem' with their labels.")
        if self.problem is not None and not self.has_labels:
            given = {loose_label(cells[self.problem]) for _, cells in self.rows} - {""}
            if len(given) > 1:
                raise self.sheet.error(
                    "it holds answers to several problems. Grade it against an answer key."
                )
        return {column: self.labels[0]}

    def _wide_columns(self) -> dict[int, str]:
        """Map each column of answers to the label of its problem."""
        sheet = self.sheet
        taken = {*sheet.columns(*STUDENT_TITLES), self.variant}
        others = {k: title for k, title in enumerate(sheet.header) if k not in taken and title}
        others = {k: title for k, title in others.items() if not holds_no_answers(sheet.header, k, taken)}
        if not self.has_labels and len(others) != 1:
            raise sheet.error("it is not clear which column holds the answers. Call it 'answer'.")
        found = {k: self._label(title) for k, title in others.items() if self._label(title) in self.labels}
        if not found:
            raise sheet.error(
                f"no column is called 'answer', or after a problem: {', '.join(self.labels[:9])}."
            )
        found = answer_columns(sheet, found)
        check_no_scores(sheet, self.rows, found)
        return found

    def _label(self, text: str) -> str:
        if not self.has_labels:
            return self.labels[0]
        matches = self._by_loose_label.get(loose_label(text), [])
        return matches[0] if len(matches) == 1 else text

    def __iter__(self) -> Iterator[Submission]:
        for line, cells in self.rows:
            fault = ""
            if self.sheet.overflows(cells):
                fault = f"Row {line} has more cells than the header. Quote any answer that holds a comma."
            variant = "" if self.variant is None else cells[self.variant]
            for column, label in self.answers.items():
                label = label if self.problem is None else self._label(cells[self.problem])
                yield Submission(
                    line, cells[self.student] or f"(row {line})", variant, label, cells[column], fault
                )

    @property
    def has_open_quote(self) -> bool:
        return any(_runs_on(cells) for _, cells in self.rows)

    def notices(self) -> Iterator[str]:
        used = {self.student, self.variant, self.problem, *self.answers}
        unused = [
            excerpt(title, 30) or f"number {k + 1}, which has no title"
            for k, title in enumerate(self.sheet.header)
            if k not in used and (title or any(cells[k] for _, cells in self.rows))
        ]
        if unused:
            yield f"These columns were not read: {', '.join(unused)}."
        if self.answer is None and (absent := [k for k in self.labels if k not in self.answers.values()]):
            listed = excerpt(", ".join(absent), 200)
            yield f"These problems have no column, so they were not marked: {listed}."
        yield from self._set_aside
        for line, cells in self.rows:
            if not cells[self.student]:
                yield f"Row {line} names no student."
            if _runs_on(cells):
                yield f"A cell that ends in row {line} runs over several rows. Is a quote left open?"
