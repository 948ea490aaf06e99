"""Grade a bound that differs from the result's, when the question names no lemma or theorem."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from symbound.bounds import concentration
from symbound.bounds.guarantees.catalogue import THEOREMS
from symbound.checking.grading.equivalence import AGREEING, Comparer, Target
from symbound.checking.grading.feedback import at_point
from symbound.checking.grading.grade_report import Verdict
from symbound.checking.grading.graded_problem import BY_A_THEOREM, Problem, target_of
from symbound.checking.grading.inert_terms import build, number
from symbound.checking.grading.term_conversion import of_sympy
from symbound.checking.grading.term_values import OutOfTime
from symbound.derivation.result import Result
from symbound.derivation.steps import Prose, say
from symbound.errors import SymboundError
from symbound.language.syntax import Node
from symbound.lemmas.inequality_lemmas import CLOPPER_PEARSON
from symbound.numerics.deadline import Deadline

_INFINITY = build("infinity")
_NOT_KNOWN = " This is another bound, which could be shown neither valid nor invalid."
_LOOSE = " This bound is valid, but looser than any that a lemma here gives."
_ON_A_SHEET = " This bound is valid too, but no lemma here gives it, and the sheet may have asked for one."


class OtherBounds:
    """Judges any number of answers to one problem, computing the other known bounds only once."""

    def __init__(self, problem: Problem, comparer: Comparer) -> None:
        self.problem, self.comparer = problem, comparer
        self._is_named = not problem.data.keys().isdisjoint(("lemma", "theorem"))
        self._is_named |= problem.data.get("growth", "best") != "best"
        self.is_open = problem.asks_for_bound and not self._is_named
        self._known: list[Result] | None = None

    def verdict(self, answer: Node, deadline: Deadline) -> tuple[Verdict, Prose] | None:
        """Return the verdict and its feedback, or None if only the result's own value is acceptable."""
        problem = self.problem
        if self._is_named or not (self.is_open or problem.ask == "sample-size"):
            return None
        known, is_rounded = self._results(deadline), problem.is_rounded(answer)

        def outcome(target: Target) -> str:
            return self.comparer.compare(answer, is_rounded, target, deadline).outcome

        if any(outcome(target_of(each)) in AGREEING for each in known if self._bounds_above(each)):
            return "correct", say(" This is another valid bound.")
        if not self.is_open:
            return None
        uppers = [of_sympy(each.upper) for each in (problem.result, *known) if self._bounds_above(each)]
        passed = [outcome(Target(each, _INFINITY)) == "wide" for each in uppers]
        if not answer.has("infinity") and any(passed):
            if all(passed):  # as any large number is
                return "undecided", say(_LOOSE)
            if problem.is_on_sheet:
                return "undecided", say(_ON_A_SHEET)
            return "correct", say(" This is another valid bound.")
        for floor in self._floors(known):
            found = self.comparer.compare(answer, is_rounded, Target(floor, _INFINITY), deadline)
            if found.outcome == "differs" and (problem.assumptions.is_complete or not floor.free_names()):
                return "wrong", say(" This is too small to be a bound{}.", at_point(found.point))
        return "undecided", say(_NOT_KNOWN)

    def _bounds_above(self, known: Result) -> bool:
        """Whether `known` is an upper bound. The value for n points in general position need not be."""
        data = self.problem.data
        return known.kind == "upper_bound" or "n" not in data or "distribution" in data

    def _floors(self, known: list[Result]) -> Iterator[Node]:
        """Yield values that no valid bound can be less than."""
        result = self.problem.result
        if self.problem.ask in BY_A_THEOREM:  # its `lower` is the other side of a bound, and proves nothing
            if result.theorem == CLOPPER_PEARSON.name and not self.problem.data["two_sided"]:
                yield self.problem.target.lower  # the exact tail, which nothing beats
            if "cost_range" not in self.problem.data and "cost" not in self.problem.data:
                yield number(0)
        else:
            yield from (of_sympy(each.lower) for each in (result, *known))

    def _results(self, deadline: Deadline) -> list[Result]:
        """Return the other results that assume no more than this one, and have at least its confidence."""
        if self._known is None:
            own, found = self.problem.result, list(self.problem.result.alternatives)
            for changes in self._questions():
                with suppress(SymboundError):
                    found.append(self.problem.again(deadline, "growth", **changes))
                if deadline.has_passed:
                    raise OutOfTime
            self._known = [
                each
                for each in found
                if each.kind != "estimate"
                and each.confidence >= own.confidence
                and {*each.conditions} <= {*own.conditions}
                and each.upper.free_symbols <= own.value.free_symbols
            ]
        return self._known

    def _questions(self) -> list[dict[str, Any]]:
        problem = self.problem
        if problem.ask == "rademacher-bound":
            return [{"ask": problem.complexity_question}]
        if problem.ask == "holdout":
            return [{"theorem": name} for name in concentration.THEOREMS]
        own = THEOREMS.get(str(problem.result.theorem))
        return [{"theorem": name} for name, each in THEOREMS.items() if own and each.about == own.about]
