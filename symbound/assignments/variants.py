"""Find enough variants of one problem that meet its requirements."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from symbound import limits
from symbound.assignments.problem_file import Problem
from symbound.assignments.ranges import draws
from symbound.assignments.solved_problem import Solved, solve
from symbound.errors import SymboundError

_FIRST_ERRORS = 20  # if this many first draws all fail, the problem is at fault, and not its values


@dataclass
class Pool:
    """The usable variants of one problem that have been found so far."""

    problem: Problem
    seed: int
    variants: list[Solved] = field(default_factory=list)  # no two alike
    shortage: str = ""  # why there are fewer than were wanted

    def _draws(self) -> Iterator[dict[str, Any]]:
        return draws(self.problem.ranges, f"{self.seed}/{self.problem.own.label}")

    def _fault(self, solved: Solved) -> str:
        results = (answer.asked for answer in solved.answers if answer.asked and answer.item.has_value)
        return next((fault for each in results for fault in self.problem.requirements.faults(each)), "")

    def _add(self, solved: Solved) -> bool:
        """Add the variant unless an equal one is there, and return whether it was added."""
        if is_new := all(each.identity != solved.identity for each in self.variants):
            self.variants.append(solved)
        return is_new

    def keep(self, drawn: Mapping[str, Any]) -> Solved | None:
        """Add and return the variant with an earlier run's values, or None if it is now ruled out."""
        if not all(each.holds(drawn[name]) for name, each in self.problem.ranges.items()):
            return None
        try:
            solved = next((each for each in self.variants if each.drawn == drawn), None) or solve(
                self.problem, drawn
            )
        except SymboundError:
            return None
        if self._fault(solved):
            return None
        self._add(solved)
        return solved

    def search(self, wanted: Collection[str]) -> dict[str, Mapping[str, Any]]:
        """Find, where possible, the drawn values that give the answer key's questions with these hashes."""
        found: dict[str, Mapping[str, Any]] = {}
        for tried, drawn in enumerate(self._draws()):
            if len(found) == len(wanted) or tried > limits.REJECTED_DRAWS * (len(found) + 1):
                break
            try:
                if (questions := solve(self.problem, drawn).in_key) in wanted:
                    found.setdefault(questions, drawn)
            except SymboundError:
                continue
        return found

    def fill(self, wanted: int, advance: Callable[[], None]) -> None:
        """Draw until there are `wanted` variants, or too many fail. `wanted` does not affect their order."""
        rejected: Counter[str] = Counter()
        first_error, tried, extent = None, 0, "possible"
        kept = [each.drawn for each in self.variants]
        for drawn in self._draws():
            if len(self.variants) >= wanted:
                break
            if rejected.total() >= limits.REJECTED_DRAWS * (len(self.variants) + 1):
                extent = "tried"
                break
            tried += 1
            if drawn in kept:
                continue
            try:
                solved = solve(self.problem, drawn)
            except SymboundError as error:
                first_error = first_error or error
                rejected["no answer"] += 1
                if rejected["no answer"] == tried >= _FIRST_ERRORS and not kept:
                    break
                continue
            if fault := self._fault(solved):
                rejected[f"an answer that is {fault}"] += 1
            elif self._add(solved):
                advance()
            else:
                rejected["the same problem as another"] += 1
        if first_error and rejected["no answer"] == tried and not kept:
            raise first_error
        reasons = "".join(f"; {count:,} gave {reason}" for reason, count in rejected.most_common())
        counts = f"{len(self.variants):,} of the {tried:,} {extent}"
        self.shortage = f"{self.problem.own.place}: {counts} variants will do{reasons}."
