"""Solve one variant of a problem, and verify its solutions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from symbound.assignments.blaming import culprits
from symbound.assignments.fields import Fields
from symbound.assignments.ledger import identity
from symbound.assignments.problem_file import Item, Problem
from symbound.assignments.substitution import names_in, put_in
from symbound.checking.verifying.verify import verify
from symbound.derivation.result import Result
from symbound.errors import SymboundError, UnsupportedError, nearest
from symbound.questions.ask import ask
from symbound.questions.remedies import KEYS, reworded


@dataclass(frozen=True)
class Answer:
    """One item of a problem, with its result."""

    item: Item
    result: Result | None = None  # None where there is only the author's text

    @property
    def asked(self) -> Result | None:
        """The result, or the part of it that the item asks for."""
        if self.result is None or not self.item.answer:
            return self.result
        part: Result = self.result.parts[self.item.answer]
        return part

    @property
    def is_in_key(self) -> bool:
        """Whether the key has a row for this. A person marks counterexamples, since there are many."""
        return self.result is not None and self.item.problem["ask"] != "falsify"


@dataclass(frozen=True)
class Solved:
    """One variant of a problem: its drawn values and its answers."""

    problem: Problem
    drawn: Mapping[str, Any]
    answers: tuple[Answer, ...]

    @cached_property
    def identity(self) -> str:
        """Text that is equal for two variants exactly if they ask the same questions."""
        return str([answer.asked.problem for answer in self.answers if answer.asked])

    @cached_property
    def in_key(self) -> str:
        """A hash of this variant's questions in the answer key, or "" if it has none there."""
        questions = [answer.result.problem for answer in self.answers if answer.result and answer.is_in_key]
        return identity(questions) if questions else ""


def solve(problem: Problem, drawn: Mapping[str, Any]) -> Solved:
    """Put the drawn values into the problem, and answer each of its items."""
    names = {name for item in problem.items for name in names_in(item.problem)} & drawn.keys() - {"n", "y"}
    answers = []
    for item in problem.items:
        if not item.problem:
            answers.append(Answer(item))
            continue
        keys = {key: value for key, value in drawn.items() if key not in names and key in item.keys}
        quiet = {"progress": False} if "progress" in item.keys else {}
        own = names | (drawn.keys() & {"n"} if "n" not in item.keys else set())  # as in an inequality
        answers.append(Answer(item, _result(item, quiet | put_in(item.problem, drawn, own) | keys)))
    return Solved(problem, drawn, tuple(answers))


def _result(item: Item, problem: dict[str, Any]) -> Result:
    try:
        result = ask(problem)
    except SymboundError as error:
        message = reworded(error, item.keys, KEYS)
        raise type(error)(f"{item.place}, {culprits(problem, error)}: {message}") from None
    quantities = [name for name, part in result.parts.items() if isinstance(part, Result)]
    if item.answer and item.answer not in quantities:
        advice = nearest(item.answer, quantities) if quantities else "Leave it out."
        fault = (
            "that part is not a quantity to mark"
            if item.answer in result.parts
            else "the result has no such part"
        )
        raise Fields({}, item.place).error("answer", f"{fault}. {advice}")
    return result


def check(solved: Solved) -> Iterator[str]:
    """Verify each solution. Raise if one fails, and yield a note for each that was not fully confirmed."""
    for answer in solved.answers:
        if answer.result is not None:
            report = verify(answer.result)
            if report.failures:
                raise UnsupportedError(
                    f"{answer.item.place}: the solution failed its own check, so nothing was written. "
                    f"This is a fault of symbound; please report it with this problem.\n{report}"
                )
            if not report.ok:
                yield f"{answer.item.place}: verify could not confirm the answer, so check it yourself"
            elif any(step.status == "not checked" for step in report.steps):
                yield f"{answer.item.place}: verify confirmed the answer, but could not check every step"
