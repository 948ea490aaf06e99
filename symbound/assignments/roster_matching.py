"""Match the students of a changed roster to those of earlier runs, so that each keeps their variant."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from difflib import SequenceMatcher
from itertools import count

from symbound.assignments.ledger import Ledger
from symbound.assignments.roster import Student
from symbound.checking.grading.submissions import loose_student
from symbound.errors import InputError

_RESPELT = 0.75  # the similarity from which one word counts as a misspelling of another


def assign_variants(students: Sequence[Student], ledger: Ledger, force: bool) -> tuple[list[int], list[str]]:
    """Return each student's variant, and notes on students who are new or whose name or id has changed."""
    known = dict(ledger.students)
    matches, unclear = _matched(students, known)
    if known and not force and (unclear or not matches):
        who = f"It is not clear if {unclear[0]} is" if unclear else "Nobody on the roster is"
        raise InputError(
            f"{who} one of those who have sheets in this folder. Nothing was written. Keep their names or "
            "ids as they were, or use --force to take them for new."
        )
    numbers = {new: known[old] for new, old in matches.items()}
    notes = [
        f"{new} is taken to be {old}, and keeps variant {known[old]}."
        for new, old in matches.items()
        if str(new) != str(old)
    ]
    owned = set(known.values())
    unused = (number for number in count(1) if number not in owned)
    seats: dict[int, Student] = {}
    for student in students:
        number = numbers.get(student) or next(unused)
        if number in seats:  # two who were taken for one, and have both been given this sheet
            notes.append(f"{student} and {seats[number]} have the same questions.")
            shared, number = ledger.sheets[number], max(*ledger.sheets, *seats, *owned) + 1
            ledger.sheets[number] = deepcopy(shared)
            owned.add(number)
        elif known and student not in numbers:
            notes.append(f"{student} is new, and has variant {number}.")
        seats[number] = student
    ledger.students = list((known | {student: number for number, student in seats.items()}).items())
    return list(seats), notes


def _matched(
    students: Sequence[Student], known: Mapping[Student, int]
) -> tuple[dict[Student, Student], list[Student]]:
    """Return the earlier entry of each student who has one, and the students whose match is ambiguous."""
    matches = {student: student for student in students if student in known}
    candidates = []
    for is_same in _SAMENESS:
        taken = {known[old] for old in matches.values()}
        free = [old for old in known if known[old] not in taken]
        pairs = [(new, old) for new in students if new not in matches for old in free if is_same(new, old)]
        candidates += pairs
        for new, old in pairs:
            if all((other == new) == (known[earlier] == known[old]) for other, earlier in pairs):
                matches[new] = old
    taken = {known[old] for old in matches.values()}
    return matches, [new for new, old in candidates if new not in matches and known[old] not in taken]


def _words(text: str) -> list[str]:
    """Return the sorted words of a name, without case, accents or punctuation."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return sorted(re.findall(r"\w+", bare.casefold().replace("'", "").replace("’", "")))


def _same_name(new: Student, old: Student) -> bool:
    return bool(_words(new.name)) and _words(new.name) == _words(old.name)


def _same_id(new: Student, old: Student) -> bool:
    """Whether the ids agree, apart from leading zeros, which a spreadsheet drops.

    A name stands in for a missing id, since an answer key does not say which of the two it holds.
    """
    first, second = (loose_student(each.key).lstrip("0") for each in (new, old))
    return first == second


def _respelt(new: Student, old: Student) -> bool:
    """Whether the names differ only by a middle name or a typing slip. If both have ids, those decide."""
    if new.id and old.id and new.name and old.name:
        return False
    first, second = (set(_words(each.name or each.id)) for each in (new, old))
    added, dropped = " ".join(sorted(first - second)), " ".join(sorted(second - first))
    if re.search("[0-9]", added + dropped):
        return False
    if not (added and dropped):
        return len(first & second) > 1
    return SequenceMatcher(None, added, dropped).ratio() >= _RESPELT


# The surest test comes first. Names come before ids, since an id may be just a row number.
_SAMENESS: tuple[Callable[[Student, Student], bool], ...] = (
    lambda new, old: _same_name(new, old) and _same_id(new, old),
    _same_name,
    _same_id,
    _respelt,
)
