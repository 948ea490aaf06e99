"""Find the common mistakes (slips) that would lead to a given wrong answer."""

from collections.abc import Iterator
from contextlib import suppress

from symbound.checking.grading.equivalence import AGREEING, Comparer, Target
from symbound.checking.grading.graded_problem import Problem
from symbound.checking.grading.inert_terms import apply, minus
from symbound.checking.grading.slips import SLIPS, Slip
from symbound.checking.grading.term_values import OutOfTime, Point, Unsure, at_enough_precision
from symbound.errors import SymboundError
from symbound.language.syntax import Node
from symbound.numerics.deadline import Deadline
from symbound.numerics.fold import NoValue


class Diagnosis:
    """Diagnoses any number of answers to one problem, computing the result of each slip only once."""

    def __init__(self, problem: Problem, comparer: Comparer) -> None:
        self.problem, self.comparer = problem, comparer
        self._worked: dict[str, list[tuple[str, Target]]] = {}

    def slips(self, answer: Node, deadline: Deadline) -> Iterator[tuple[str, str]]:
        """Yield the name and the description of each slip that leads to this answer."""
        if self._is_coarse(answer, deadline):
            yield "rounding", "rounding to too few digits"
        for slip in (slip for slip in SLIPS if self.problem.ask in slip.asks):
            undone = apply(slip.undo, answer) if slip.undo else answer
            is_rounded = self.problem.is_rounded(undone)
            for words, target in self._outcomes(slip, deadline):
                if self.comparer.compare(undone, is_rounded, target, deadline).outcome in AGREEING:
                    yield slip.name, words
                    break

    def _is_coarse(self, answer: Node, deadline: Deadline) -> bool:
        """Whether the answer is a correct rounding, but to too few digits."""
        if answer.operation != "decimal" or self.problem.is_whole or self.problem.result.value.free_symbols:
            return False
        _, half_place = answer.value
        excess = minus(apply("abs", minus(answer, self.problem.target.upper)), half_place)
        with suppress(NoValue, Unsure):
            return at_enough_precision(lambda at: at.sign(at(excess)) <= 0, Point({}), deadline)
        return False

    def _outcomes(self, slip: Slip, deadline: Deadline) -> list[tuple[str, Target]]:
        if slip.name not in self._worked:
            if deadline.has_passed:
                raise OutOfTime
            found, names = [], {*self.problem.assumptions.names}
            # A slip does not apply if the changed problem has no answer, or lacks a key that it reads.
            with suppress(SymboundError, KeyError, Unsure):
                for words, target in slip.work(self.problem, deadline):
                    if target.lower.free_names() | target.upper.free_names() <= names:
                        found.append((words, target))
            self._worked[slip.name] = found
        return self._worked[slip.name]
