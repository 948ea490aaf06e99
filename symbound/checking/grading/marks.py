"""A whole class's answers, marked against a key."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import sympy as sp

from symbound.checking.grading.keys import KeyRow, part_of
from symbound.checking.grading.marker import Marker, Rules
from symbound.checking.grading.reports import Grade, Report, all_of, excerpt
from symbound.checking.grading.sheets import Sheet, csv_text
from symbound.checking.grading.submissions import Submission, Submissions, loose_student
from symbound.derivation.outline import Block, Heading, Paragraph
from symbound.derivation.result import Result
from symbound.derivation.steps import Table, say
from symbound.errors import InputError, SymboundError
from symbound.questions.table import ask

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

    @property
    def correct(self) -> bool | None:
        return None if self.verdict == "undecided" else self.verdict == "correct"

    @property
    def marks(self) -> Decimal | None:
        return None if self.correct is None else self.out_of if self.correct else Decimal(0)


@dataclass(frozen=True, repr=False)
class ClassGrade(Report):
    rows: tuple[Mark, ...]
    notices: tuple[str, ...] = ()

    @property
    def correct(self) -> bool | None:
        return all_of(row.correct for row in self.rows)

    @property
    def totals(self) -> dict[str, Decimal | None]:
        """By student. None while one of their answers is undecided."""
        totals: dict[str, Decimal | None] = {}
        for row in self.rows:
            so_far = totals.get(row.student, Decimal(0))
            totals[row.student] = None if so_far is None or row.marks is None else so_far + row.marks
        return totals

    @property
    def feedback(self) -> str:
        counts, students = Counter(row.verdict for row in self.rows), len(self.totals)
        tally = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in _VERDICTS if counts[verdict])
        return f"{students:,} student{'s' * (students != 1)}: {tally}."

    def to_csv(self) -> str:
        """A row for each student and problem. No cell can begin a spreadsheet formula."""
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
            if row.verdict in ("undecided", "unreadable")
        ]
        notes = [*self.notices, *doubts]
        yield from (Paragraph("Check.", (note,)) for note in notes[:_SHOWN_NOTICES])
        if len(notes) > _SHOWN_NOTICES:
            yield Paragraph("Check.", say("{} more are in the CSV or the JSON.", len(notes) - _SHOWN_NOTICES))

    def _as_data(self) -> dict[str, Any]:
        return {"rows": list(map(_as_data, self.rows)), "notices": list(self.notices)}


def _as_data(row: Mark) -> dict[str, Any]:
    cells = {column: getattr(row, column) for column in _COLUMNS}
    return {k: (float(v) if v % 1 else int(v)) if isinstance(v, Decimal) else v for k, v in cells.items()}


def grade_class(key: Sequence[KeyRow] | Result, sheet: Sheet, rules: Rules) -> ClassGrade:
    rows = [KeyRow("1", {})] if isinstance(key, Result) else key
    submissions = Submissions(sheet, rows, has_labels=not isinstance(key, Result))
    examiner = _Examiner(rows, rules, key if isinstance(key, Result) else None)
    ids = _ids_by_name(rows)
    by_student: dict[str, list[Submission]] = {}
    for each in submissions:
        loose = loose_student(each.student)
        by_student.setdefault(ids.get(loose, loose), []).append(each)
    marks = [mark for who, own in by_student.items() for mark in examiner.marks(own[0].student, own, who)]
    absent = {loose_student(row.student): row.student for row in rows if row.student}
    for student in (name for loose, name in absent.items() if loose not in by_student):
        examiner.notices.append(f"{excerpt(student, 40)} is in the key, but has no row of answers.")
        marks += examiner.marks(student, [], loose_student(student))
    if not marks:
        raise sheet.error("there are no answers under the header.")
    return ClassGrade(tuple(marks), (*submissions.notices(), *examiner.notices))


def _ids_by_name(key: Sequence[KeyRow]) -> dict[str, str]:
    """For the names that only one student has, and that are nobody's id."""
    pairs = {(loose_student(row.name), loose_student(row.student)) for row in key if row.name and row.student}
    counts, ids = Counter(name for name, _ in pairs), {loose_student(row.student) for row in key}
    return {name: known for name, known in pairs if counts[name] == 1 and name not in ids}


class _Examiner:
    """Solves each distinct problem once, and marks each distinct answer to it once."""

    def __init__(self, key: Iterable[KeyRow], rules: Rules, only: Result | None) -> None:
        self.rules = rules
        self.notices: list[str] = []
        self._results: dict[str, Result] = {} if only is None else {"{}": only}
        self._markers: dict[tuple[str, str], Marker] = {}
        self._grades: dict[tuple[Marker, str], Grade] = {}
        self._checked: set[tuple[Marker, str]] = set()
        self._papers: dict[tuple[str, str], dict[str, KeyRow]] = {}
        self._places: dict[str, int] = {}
        for row in key:
            self._places.setdefault(row.label, len(self._places))
            owners = {"student": loose_student(row.student), "variant": loose_student(row.variant)}
            for owner in [(kind, who) for kind, who in owners.items() if who] or [("", "")]:
                earlier = self._papers.setdefault(owner, {}).setdefault(row.label, row)
                if (earlier.question, earlier.part, earlier.marks) != (row.question, row.part, row.marks):
                    whose = f" for {row.student or row.variant}" * bool(owner[0])
                    raise InputError(
                        f"The key has two different rows for problem {row.label}{whose}. Keep one."
                    )

    def marks(self, student: str, given: list[Submission], known_as: str) -> Iterator[Mark]:
        variants = {loose_student(each.variant) for each in given} - {""}
        own = self._papers.get(("student", known_as))
        if own is None and len(variants) == 1:
            own = self._papers.get(("variant", min(variants)))
        paper = self._papers.get(("", ""), {}) | (own or {})
        assigned = {loose_student(row.variant) for row in paper.values()} - {""}
        if assigned and variants - assigned:
            self.notices.append(
                f"{excerpt(student, 40)} names another variant than the key. The key's was used."
            )
        for label in sorted(paper, key=self._places.__getitem__):
            yield from self._marks(student, paper[label], [each for each in given if each.label == label])
        for each in given:
            if each.label not in paper and (each.answer or not paper):
                unknown = "student or variant" if own is None and {*self._papers} != {("", "")} else "problem"
                reason = f"Undecided. The key has no row for this {unknown}."
                yield Mark(student, each.label, each.answer, "undecided", None, reason)

    def _marks(self, student: str, row: KeyRow, given: list[Submission]) -> Iterator[Mark]:
        answers = list(dict.fromkeys(each.answer for each in given if each.answer))
        fault = next((each.fault for each in given if each.fault), "")
        if len(given) > 1:
            lines = ", ".join(dict.fromkeys(str(each.line) for each in given))
            self.notices.append(
                f"{excerpt(student, 40)} has problem {row.label} more than once (row {lines})."
            )
        if fault:
            yield Mark(student, row.label, " | ".join(answers), "undecided", row.marks, f"Undecided. {fault}")
        elif not answers:
            yield Mark(student, row.label, "", "missing", row.marks, "Missing. No answer was given.")
        elif len(answers) == 1:
            grade = self._grade(row, answers[0])
            yield Mark(
                student, row.label, grade.answer, grade.verdict, row.marks, grade.feedback, grade.slips
            )
        else:
            verdicts = ", then ".join(self._grade(row, answer).verdict for answer in answers)
            reason = f"Undecided. There are {len(answers)} different answers: {verdicts}. Keep one."
            yield Mark(student, row.label, " | ".join(answers), "undecided", row.marks, reason)

    def _grade(self, row: KeyRow, answer: str) -> Grade:
        marker = self._marker(row)
        if (marker, answer) not in self._grades:
            self._grades[marker, answer] = marker.grade(answer)
        return self._grades[marker, answer]

    def _marker(self, row: KeyRow) -> Marker:
        question = json.dumps(row.question, sort_keys=True)
        if (question, row.part) not in self._markers:
            try:
                if question not in self._results:
                    self._results[question] = ask(row.question)
                self._markers[question, row.part] = Marker(
                    part_of(self._results[question], row.part), self.rules
                )
            except SymboundError as error:
                raise InputError(f"Problem {row.label} of the key cannot be solved. {error}") from None
        marker = self._markers[question, row.part]
        if row.decimal and (marker, row.decimal) not in self._checked:
            self._checked.add((marker, row.decimal))
            if (
                Marker(marker.problem.result, Rules.of(0.05, self.rules.timeout)).grade(row.decimal).verdict
                == "wrong"
            ):
                self.notices.append(
                    f"The key gives {excerpt(row.decimal, 20)} for problem {row.label}, but its question has "
                    "another answer. The marks follow the question."
                )
        return marker
