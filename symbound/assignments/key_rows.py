"""The rows of a sheet's answer key."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from symbound.assignments.rendering import Copy
from symbound.assignments.roster import Student
from symbound.assignments.solved_problem import Solved
from symbound.checking.grading.answer_key import KeyRow
from symbound.checking.grading.graded_problem import BY_A_THEOREM


def key_rows(copies: Sequence[Copy], students: Sequence[Student], size_letter: str) -> Iterator[KeyRow]:
    """Yield a row for each student and each question that can be marked automatically."""
    for copy, student in zip(copies, students):
        for solved in copy.problems:
            for answer, marks in zip(solved.answers, _marks(solved)):
                if answer.result and answer.is_in_key:
                    name = student.name if student.id else ""
                    who = {"student": student.key, "name": name, "variant": copy.variant}
                    item, result = answer.item, answer.result
                    if answer.judgement:
                        yield KeyRow.of_claim(item.label, answer.judgement, marks, size_letter, **who)
                        continue
                    row = KeyRow.of(
                        item.label, result, part=item.answer, marks=marks, size_letter=size_letter, **who
                    )
                    # Our own sentence names the theorem, so no other one answers it.
                    if result.theorem and item.problem["ask"] in BY_A_THEOREM and not item.question:
                        row = replace(row, question={**row.question, "theorem": result.theorem})
                    yield row


def _marks(solved: Solved) -> list[str]:
    """Return the marks for each part of a problem.

    If no part has marks, they share the problem's equally. If the problem has none either, each gets 1.
    """
    items, whole = solved.problem.items, solved.problem.own.marks
    if whole is None:
        usual = Fraction(1)
    elif all(item.marks is None for item in items):
        usual = whole / len(items)
    else:
        usual = Fraction(0)
    marks = (usual if item.marks is None else item.marks for item in items)
    return [f"{float(each):.6f}".rstrip("0").rstrip(".") for each in marks]
