"""Find each student's paper: the rows of the answer key that apply to that student."""

from collections import Counter
from collections.abc import Collection, Sequence

from symbound.checking.grading.answer_key import KeyRow
from symbound.checking.grading.spreadsheets import is_no_student
from symbound.checking.grading.submissions import loose_student
from symbound.errors import InputError

Paper = dict[str, KeyRow]  # by label


class Papers:
    """The rows of a key, indexed by student and by variant in their `loose_student` spelling."""

    def __init__(self, key: Sequence[KeyRow]) -> None:
        self.students = {
            loose_student(row.student): row.student
            for row in key
            if row.student and not is_no_student(row.student, True)
        }
        self._places = {label: k for k, label in enumerate(dict.fromkeys(row.label for row in key))}
        self._common: Paper = {}
        self._of_student: dict[str, Paper] = {}
        self._of_variant: dict[str, Paper] = {}
        for row in key:
            if row.student:
                _enter(row, self._of_student.setdefault(loose_student(row.student), {}), row.student)
            if row.variant:
                variant = self._of_variant.setdefault(loose_student(row.variant), {})
                _enter(row, variant, f"variant {row.variant}")
            if not (row.student or row.variant):
                _enter(row, self._common, "everyone")
        named = {(loose_student(row.name), loose_student(row.student)) for row in key if row.name}
        counts = Counter(name for name, _ in named)
        self._ids = {
            name: known for name, known in named if known and counts[name] == 1 and name not in self.students
        }

    def identity(self, student: str) -> str:
        """Return the student's id. A name stands for an id if only one student has it and it is no id."""
        loose = loose_student(student)
        return self._ids.get(loose, loose)

    def is_placed(self, identity: str, variants: Collection[str]) -> bool:
        """Whether the key has all the rows that this student should have."""
        return not (self._of_student or self._of_variant) or bool(self._own(identity, variants))

    def paper(self, identity: str, variants: Collection[str]) -> Paper:
        """Return a student's rows in the order of the key. `variants` are those that the student named."""
        rows = self._common | self._own(identity, variants)
        return {label: rows[label] for label in sorted(rows, key=self._places.__getitem__)}

    def _own(self, identity: str, variants: Collection[str]) -> Paper:
        if identity in self._of_student:
            return self._of_student[identity]
        return self._of_variant.get(min(variants), {}) if len(variants) == 1 else {}


def _enter(row: KeyRow, paper: Paper, owner: str) -> None:
    earlier = paper.setdefault(row.label, row)
    if (earlier.question, earlier.part, earlier.marks) != (row.question, row.part, row.marks):
        raise InputError(f"The key has two different rows for problem {row.label} for {owner}. Keep one.")
