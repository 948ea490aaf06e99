"""Solve one variant of a problem, and verify its solutions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from symbound.assignments.blaming import culprits
from symbound.assignments.fields import Fields
from symbound.assignments.ledger import identity
from symbound.assignments.problem_file import Item, Problem
from symbound.assignments.substitution import names_in, put_in, spelled
from symbound.checking.proving.judgement import Judgement
from symbound.checking.verifying.verify import verify
from symbound.derivation.result import Result
from symbound.errors import SymboundError, UnsupportedError, nearest
from symbound.language.from_sympy import as_text
from symbound.questions.ask import outcome_for, result_in
from symbound.questions.remedies import KEYS, reworded


@dataclass(frozen=True)
class Answer:
    """One item of a problem, with its result."""

    item: Item
    result: Result | None = None  # None where there is only the author's text
    judgement: Judgement | None = None  # of a claim to prove or refute. `result` is then what settles it

    @property
    def question(self) -> Mapping[str, Any]:
        """The problem as it was solved. A counterexample's own is only the search that found it."""
        solved = self.judgement or self.result
        return solved.problem if solved else {}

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
        return str([(each.judgement or each.asked).problem for each in self.answers if each.asked])

    @cached_property
    def in_key(self) -> str:
        """A hash of this variant's questions in the answer key, or "" if it has none there."""
        questions = [answer.question for answer in self.answers if answer.is_in_key]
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
        size = spelled(drawn["n"]) if "n" in own and item.problem["ask"] == "prove" else ""
        filled = put_in(item.problem, drawn, own - {"n"} if size else own)
        answers.append(_answer(item, quiet | filled | keys, size))
    return Solved(problem, drawn, tuple(answers))


def _with_size(problem: dict[str, Any], size: str) -> dict[str, Any]:
    """Add a drawn n to a claim's premises. Put in its place, it would leave the sample's size arbitrary."""
    premises = as_text(problem.get("premises", ""), "premises", "; ")
    return problem | {"premises": "; ".join(filter(None, (premises, f"n = {size}")))}


def _answer(item: Item, problem: dict[str, Any], size: str) -> Answer:
    try:
        outcome = outcome_for(_with_size(problem, size) if size else problem)
        result = result_in(outcome)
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
    return Answer(item, result, outcome if isinstance(outcome, Judgement) else None)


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
