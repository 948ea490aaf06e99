"""Grade a whole class's answers against an answer key."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

import sympy as sp

from symbound.checking.grading.answer_key import KeyRow
from symbound.checking.grading.claim_marker import ClaimMarker
from symbound.checking.grading.class_report import ClassGrade, Mark
from symbound.checking.grading.grade_report import Grade, excerpt, plain_text
from symbound.checking.grading.graded_problem import problem_of
from symbound.checking.grading.grading_options import GradingOptions
from symbound.checking.grading.marker import Marker
from symbound.checking.grading.papers import Papers
from symbound.checking.grading.spreadsheets import Sheet
from symbound.checking.grading.submissions import Submission, Submissions, loose_student
from symbound.derivation.result import Result
from symbound.derivation.saved_format import value_text
from symbound.derivation.style import Style
from symbound.errors import InputError, SymboundError
from symbound.questions.ask import ask

_EDITED = sp.Rational(1, 20)  # a key's decimal with a larger relative error was not merely rounded
_OTHER_VARIANT = "Undecided. It is wrong for the key's variant, but the student names another."
_DISPUTED = "Undecided. The answer that the key shows is not that of its question."
_ELSEWHERE = "Missing. No answer was found, but it may be in a row or a column that was not recognised."


def grade_class(
    key: Sequence[KeyRow] | Result | ClaimMarker, sheet: Sheet, rules: GradingOptions
) -> ClassGrade:
    only, rows = (key, [KeyRow("1", {})]) if isinstance(key, Result | ClaimMarker) else (None, key)
    submissions, papers = Submissions(sheet, rows, has_labels=only is None), Papers(rows)
    examiner = _Examiner(papers, rules, only)
    by_student: dict[str, list[Submission]] = {}
    for each in submissions:
        by_student.setdefault(papers.identity(each.student), []).append(each)
    examiner.answered = {each.label for given in by_student.values() for each in given}
    strangers = by_student.keys() - papers.students.keys() if papers.students else set()
    examiner.has_strays = bool(strangers) or submissions.has_open_quote
    marks = [mark for given in by_student.values() for mark in examiner.marks(given[0].student, given)]
    for identity, student in papers.students.items():
        if identity not in by_student:
            examiner.notices.append(f"{excerpt(student, 40)} is in the key, but has no row of answers.")
            marks += examiner.marks(student, [])
    if not marks:
        raise sheet.error("there are no answers under the header.")
    return ClassGrade(tuple(marks), (*submissions.notices(), *examiner.notices))


class _Examiner:
    """Solves each distinct problem once, and marks each distinct answer to it once."""

    def __init__(self, papers: Papers, rules: GradingOptions, only: Result | ClaimMarker | None) -> None:
        """If a single result is graded in place of a key, `only` is that result."""
        self.papers, self.rules = papers, rules
        self.notices: list[str] = []
        self.answered: set[str] = set()  # the problems that occur in the file of answers
        self.has_strays = False  # whether that file has unmatched rows, which may be an absent student's
        self._results: dict[str, Result | ClaimMarker] = {} if only is None else {"{}": only}
        self._markers: dict[tuple[str, str, str], Marker | ClaimMarker] = {}
        self._grades: dict[tuple[Marker | ClaimMarker, str], tuple[Grade, str]] = {}
        self._disputed: dict[tuple[Marker | ClaimMarker, str, str], bool] = {}

    def marks(self, student: str, given: list[Submission]) -> Iterator[Mark]:
        identity = self.papers.identity(student)
        variants = {loose_student(each.variant) for each in given} - {""}
        paper = self.papers.paper(identity, variants)
        assigned = {loose_student(row.variant) for row in paper.values()} - {""}
        if names_another := bool(assigned and variants - assigned):
            self.notices.append(
                f"{excerpt(student, 40)} names another variant than the key. The key's was used."
            )
        # Nobody gets 0 for an answer that may stand under a name or a label that was not recognised.
        is_misplaced = self.has_strays or any(each.answer and each.label not in paper for each in given)
        for label, row in paper.items():
            own = [each for each in given if each.label == label]
            mark = self._mark(student, row, own)
            if mark.verdict == "wrong" and names_another:
                mark = replace(mark, verdict="undecided", feedback=_OTHER_VARIANT, slips=())
            elif not own and (is_misplaced or label not in self.answered):
                mark = replace(mark, feedback=_ELSEWHERE, _may_be_elsewhere=True)
            yield mark
        unknown = "problem" if self.papers.is_placed(identity, variants) else "student or variant"
        for each in given:
            if each.label not in paper and (each.answer or not paper):
                reason = f"Undecided. The key has no row for this {unknown}."
                yield Mark(student, each.label, each.answer, "undecided", None, reason)

    def _mark(self, student: str, row: KeyRow, given: list[Submission]) -> Mark:
        answers = list(dict.fromkeys(each.answer for each in given if each.answer))
        fault = next((each.fault for each in given if each.fault), "")
        if len(given) > 1:
            lines = ", ".join(dict.fromkeys(str(each.line) for each in given))
            self.notices.append(
                f"{excerpt(student, 40)} has problem {row.label} more than once (row {lines})."
            )
        if len(answers) > 1 and not fault:
            verdicts = ", then ".join(self._grade(row, answer)[0].verdict for answer in answers)
            fault = f"There are {len(answers)} different answers: {verdicts}. Keep one."
        if fault:
            return Mark(
                student, row.label, " | ".join(answers), "undecided", row.marks, f"Undecided. {fault}"
            )
        if not answers:
            return Mark(student, row.label, "", "missing", row.marks, "Missing. No answer was given.")
        grade, feedback = self._grade(row, answers[0])
        if self._is_disputed(row) and grade.verdict == "wrong":
            return Mark(student, row.label, grade.answer, "undecided", row.marks, _DISPUTED)
        return Mark(student, row.label, grade.answer, grade.verdict, row.marks, feedback, grade.slips)

    def _grade(self, row: KeyRow, answer: str) -> tuple[Grade, str]:
        """Return the grade, and its feedback in the notation of the students' sheet."""
        marker = self._marker(row)
        if (marker, answer) not in self._grades:
            grade = marker.grade(answer)
            self._grades[marker, answer] = grade, plain_text(grade._words, Style(size=row.size_letter))
        return self._grades[marker, answer]

    def _marker(self, row: KeyRow) -> Marker | ClaimMarker:
        question = json.dumps(row.question, sort_keys=True)
        task = question, row.part, row.size_letter
        if task not in self._markers:
            try:
                if question not in self._results:
                    result, is_claim = ask(row.question), row.question["ask"] == "prove"
                    self._results[question] = ClaimMarker.of(result) if is_claim else result
                if isinstance(solved := self._results[question], Result):
                    problem = problem_of(solved, row.part, row.size_letter, bool(row.question))
                    self._markers[task] = Marker(problem, self.rules)
                else:
                    self._markers[task] = solved
            except SymboundError as error:
                raise InputError(f"Problem {row.label} of the key cannot be solved. ", error.pieces) from None
        return self._markers[task]

    def _is_disputed(self, row: KeyRow) -> bool:
        """Whether the answer shown in the key is wrong for its question, as in an edited or old key."""
        marker = self._marker(row)
        if (shown := (marker, row.decimal, row.answer)) not in self._disputed:
            lenient, cells = marker, {row.decimal, row.answer} - {""}
            if isinstance(marker, Marker):
                lenient = Marker(marker.problem, replace(self.rules, tolerance=_EDITED))
                cells -= {value_text(marker.problem.result.value)}
            other = next((cell for cell in sorted(cells) if lenient.grade(cell).verdict == "wrong"), "")
            self._disputed[shown] = bool(other)
            if other:
                remedy = (
                    "That gets the marks, and any other is left to you."
                    if isinstance(marker, Marker)
                    else "All are left to you."
                )
                self.notices.append(
                    f"The key gives {excerpt(other, 20)} for problem {row.label}, but its question has "
                    f"another answer. {remedy}"
                )
        return self._disputed[shown]
