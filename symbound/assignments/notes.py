"""Warnings for the author of a sheet, about things that did not stop it from being made."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress

from symbound.assignments.ledger import Ledger
from symbound.assignments.problem_file import Source
from symbound.assignments.rendering import Copy
from symbound.assignments.roster import Student
from symbound.assignments.solved_problem import Solved, check
from symbound.assignments.tasks.learning_tasks import gaps_in_task
from symbound.checking.grading.grade_report import excerpt
from symbound.checking.grading.graded_problem import Problem
from symbound.errors import SymboundError
from symbound.questions.ask import ask


def on_gaps(copy: Copy) -> Iterator[str]:
    """Warn where an answer depends on something that the generated question does not tell the student.

    Items with the author's own text are skipped, since that text may say it.
    """
    for solved in copy.problems:
        for answer in solved.answers:
            item = answer.item
            if answer.result and not (item.text.text or item.question.text or solved.problem.own.text.text):
                for gap in gaps_in_task(answer.result, item.answer):
                    yield f"{item.place}: {gap}. Tell the students in the key 'text'."


def on_answers(copies: Sequence[Copy], advance: Callable[[], None]) -> Iterator[str]:
    """Verify each solution once, and warn of answers that need a person. Each note names its variants."""
    findings: dict[int, list[str]] = {}
    variants: dict[str, list[str]] = {}
    for copy in copies:
        for solved in copy.problems:
            if id(solved) not in findings:
                findings[id(solved)] = [*check(solved), *_for_a_person(solved)]
            for finding in findings[id(solved)]:
                variants.setdefault(finding, []).append(copy.variant)
        advance()
    for finding, own in variants.items():
        yield f"{finding}{_which(own, copies)}."


def _for_a_person(solved: Solved) -> Iterator[str]:
    for answer in solved.answers:
        item = answer.item
        if answer.asked is None and item.answer:
            yield f"{item.place}: your answer is in the solutions, and not in the key, so mark it by hand"
        elif answer.judgement:
            continue  # the key has its verdict, and an argument always needs a reader
        elif answer.asked and answer.is_in_key and (doubt := Problem(answer.asked, is_on_sheet=True).doubt):
            yield f"{item.place}: the key has no answer, since {doubt}. Expect to mark it by hand"


def on_changes(changed: Mapping[str, Sequence[str]], copies: Sequence[Copy]) -> Iterator[str]:
    """Warn of problems that differ from an earlier run. `changed` has each one's affected variants."""
    for label, variants in changed.items():
        which = _which(variants, copies)
        yield f"Problem {label} has changed{which}. The key no longer fits sheets that are already out."


def on_absent(ledger: Ledger, numbers: Collection[int]) -> Iterator[str]:
    """Warn of students who had a sheet before and are not in this run's key."""
    owners = {number: student for student, number in ledger.students}
    left = (owners.get(k, Student(f"variant {k}")) for k in sorted(ledger.sheets) if k and k not in numbers)
    if absent := [str(each) for each in left if each.is_person]:
        listed = excerpt(", ".join(absent), 300)
        yield f"Left out of the key, until a later run has them again: {listed}."


def _which(variants: Sequence[str], copies: Sequence[Copy]) -> str:
    return "" if len(variants) == len(copies) else f" (variant {', '.join(variants)})"


def on_unused_keys(source: Source, copy: Copy) -> Iterator[str]:
    """Warn of keys in the problem file that have no effect."""
    unused = [(source.path.name, key) for key in source.unused]
    for answer in (answer for solved in copy.problems for answer in solved.answers):
        if answer.result and answer.item.problem.get("growth", "best") != "best":
            with suppress(SymboundError):  # only solving shows whether a growth function comes into it
                if ask(answer.result.problem | {"growth": "best"}).derivation == answer.result.derivation:
                    unused.append((answer.item.place, "growth"))
    for place, key in unused:
        yield f"{place}: the key {key!r} has nothing to act on, so it makes no difference."


def on_glyphs(files: dict[str, bytes]) -> Iterator[str]:
    """Warn of characters that pdflatex cannot print."""
    texts = (content for name, content in files.items() if name.endswith(".tex"))
    codes = sorted({code for text in texts for code in re.findall(rb"\{\[\}U\+([0-9A-F]+)", text)})
    if codes:
        letters = " ".join(chr(int(code, 16)) for code in codes[:12] if chr(int(code, 16)).isprintable())
        yield f"pdflatex has no glyph for {letters or 'some characters'}, so the LaTeX has code points."
