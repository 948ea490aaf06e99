"""One problem with drawn values put in: its answers, and what to blame where there is none."""

import inspect
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from symbound.assignments.fields import Fields
from symbound.assignments.ranges import names_in, put_in
from symbound.assignments.source import Item, Problem
from symbound.checking.verifying.verify import verify
from symbound.derivation.result import Result
from symbound.errors import SymboundError, UnsupportedError, nearest
from symbound.questions.arguments import KEY_GROUPS, argument_for
from symbound.questions.table import QUESTIONS, ask


@dataclass(frozen=True)
class Answer:
    item: Item
    result: Result | None = None  # None where there is only the author's text

    @property
    def asked(self) -> Result | None:
        """The quantity that is asked for."""
        found: Result | None = (
            self.result.parts[self.item.answer] if self.result and self.item.answer else self.result
        )
        return found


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
        raise type(error)(f"{item.place}, {_culprits(problem, str(error))}: {error}") from None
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


def _culprits(problem: Mapping[str, Any], message: str) -> str:
    """The keys whose text the message quotes, or else whose name it uses, or else that fail on their own."""
    _, *excerpt = message.split("\n")
    first = message.split(". ")[0]
    quoted = excerpt[0].strip() if excerpt else None
    guesses = (
        [key for key, value in problem.items() if quoted and quoted in str(value)],
        [key for key, value in problem.items() if isinstance(value, str) and repr(value) in first],
        [key for key in problem if key != "ask" and re.search(rf"(^|'|key ){key}\b", first)],
    )
    keys = next(filter(None, guesses), None) or _failing(problem)
    return f"key{'s' * (len(keys) > 1)} {', '.join(map(repr, keys))}"


def _failing(problem: Mapping[str, Any]) -> list[str]:
    for name, group in KEY_GROUPS.items():
        keys = [key for key in group if key in problem]
        if keys and name in inspect.signature(QUESTIONS[problem["ask"]].answer).parameters:
            try:
                argument_for(name, problem, has_size=True)
            except SymboundError:
                return keys
    return [key for key in problem if key not in ("ask", "progress")] or ["ask"]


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
