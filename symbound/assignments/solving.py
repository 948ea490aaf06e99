"""The answers to one problem, with its drawn values put in."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from symbound.assignments.blaming import culprits
from symbound.assignments.fields import Fields
from symbound.assignments.filling import names_in, put_in
from symbound.assignments.source import Item, Problem
from symbound.checking.verifying.verify import verify
from symbound.derivation.result import Result
from symbound.errors import SymboundError, UnsupportedError, nearest
from symbound.questions.remedies import KEYS, reworded
from symbound.questions.table import ask


@dataclass(frozen=True)
class Answer:
    item: Item
    result: Result | None = None  # None where there is only the author's text

    @property
    def asked(self) -> Result | None:
        """The quantity that is asked for."""
        if self.result is None or not self.item.answer:
            return self.result
        part: Result = self.result.parts[self.item.answer]
        return part


@dataclass(frozen=True)
class Solved:
    problem: Problem
    drawn: Mapping[str, Any]
    answers: tuple[Answer, ...]


def solve(problem: Problem, drawn: Mapping[str, Any]) -> Solved:
    names = {name for item in problem.items for name in names_in(item.problem)} & drawn.keys() - {"n", "y"}
    answers = []
    for item in problem.items:
        if not item.problem:
            answers.append(Answer(item))
            continue
        keys = {key: value for key, value in drawn.items() if key not in names and key in item.keys}
        quiet = {"progress": False} if "progress" in item.keys else {}
        answers.append(Answer(item, _result(item, put_in(item.problem, drawn, names) | keys | quiet)))
    return Solved(problem, drawn, tuple(answers))


def _result(item: Item, problem: dict[str, Any]) -> Result:
    try:
        result = ask(problem)
    except SymboundError as error:
        message = reworded(str(error), item.keys, KEYS)
        raise type(error)(f"{item.place}, {culprits(problem, str(error))}: {message}") from None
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


def check(solved: Solved) -> int:
    """Verify each solution. Returns how many steps could be neither proved nor tested."""
    unchecked = 0
    for answer in solved.answers:
        if answer.result is not None:
            report = verify(answer.result)
            if not report.ok:
                raise UnsupportedError(
                    f"{answer.item.place}: the solution failed its own check, so nothing was written. "
                    f"This is a fault of symbound; please report it with this problem.\n{report}"
                )
            unchecked += sum(step.status == "not checked" for step in report.steps)
    return unchecked
