"""Decide whether an answer equals the target value wherever the assumptions hold."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Literal

from flint import fmpq

from symbound.checking.grading.answer_assumptions import Assumptions
from symbound.checking.grading.rational_identity import are_identical
from symbound.checking.grading.term_values import (
    Arithmetic,
    OutOfTime,
    Point,
    Unsure,
    Value,
    at_enough_precision,
)
from symbound.checking.grading.trial_points import general_points, simplified_point, switching_points
from symbound.language.syntax import Node
from symbound.numerics.deadline import Deadline
from symbound.numerics.fold import NoValue, Pole

Outcome = Literal[
    "identical",  # by exact arithmetic or algebra
    "equal",  # at every point that was tried
    "near",  # within the tolerance
    "differs",
    "undefined",
    "pole",  # undefined at a point, and right at the others
    "wide",  # the target's enclosure leaves it open
    "unsure",
]
_FOR_POLES = 12  # points that are still tried after algebra has shown equality, since it cancels 0/0
AGREEING = ("identical", "equal", "near")


@dataclass(frozen=True)
class Target:
    """The right value, given by a lower and an upper term. They are the same if it is known exactly."""

    lower: Node
    upper: Node

    @classmethod
    def exactly(cls, term: Node) -> "Target":
        return cls(term, term)


@dataclass(frozen=True)
class Comparison:
    outcome: Outcome
    point: Point | None = None  # where the answer differs or is undefined
    count: int = 0  # how many points agreed


class Comparer:
    """Compares answers with targets, by algebra and by evaluating both at test points."""

    def __init__(self, assumptions: Assumptions, tolerance: fmpq) -> None:
        self.assumptions, self.tolerance = assumptions, tolerance
        self._points: list[Point] | None = None

    def points(self, terms: list[Node], deadline: Deadline) -> Iterator[Point]:
        if self._points is None:
            self._points = general_points(self.assumptions, deadline)
        return chain(self._points, switching_points(terms, self._points, self.assumptions, deadline))

    def compare(self, answer: Node, is_rounded: bool, target: Target, deadline: Deadline) -> Comparison:
        counts: Counter[str] = Counter()
        first: dict[str, Point] = {}
        is_identical = target.lower == target.upper and are_identical(answer, target.lower)
        points = self.points([answer, target.lower, target.upper], deadline)
        for known in islice(points, _FOR_POLES if is_identical else None):
            point = Point(dict(known.values), known.seed)
            try:
                outcome = at_enough_precision(partial(self._at, answer, is_rounded, target), point, deadline)
            except Unsure:
                outcome = "unsure"
            if outcome in ("differs", "undefined"):
                return Comparison("differs" if outcome == "differs" else "undefined", point)
            counts[outcome] += 1
            first.setdefault(outcome, point)
        agreed = counts["equal"] + counts["near"] + counts["blurred"]
        if counts["blurred"] > agreed / 2:
            return Comparison("differs", first["blurred"])
        if counts["pole"]:
            return Comparison(
                "pole" if agreed + counts["wide"] + counts["unsure"] else "undefined", first["pole"]
            )
        if counts["wide"]:
            return Comparison("wide")
        if agreed and is_identical:
            return Comparison("identical")
        if agreed <= counts["unsure"]:
            return Comparison("unsure")
        return Comparison("equal" if agreed == counts["equal"] else "near", count=agreed)

    def plain_difference(
        self, answer: Node, is_rounded: bool, target: Target, point: Point, deadline: Deadline
    ) -> Point:
        """Given a point at which the answer is wrong, find one with simpler numbers for the feedback."""

        def differs(at: Point) -> bool:
            with suppress(Unsure):
                return (
                    at_enough_precision(partial(self._at, answer, is_rounded, target), at, deadline)
                    == "differs"
                )
            return False

        with suppress(OutOfTime):
            return simplified_point(point, differs, self.assumptions, deadline)
        return point

    def _at(self, answer: Node, is_rounded: bool, target: Target, at: Arithmetic) -> str:
        """Compare at one point, and return an `Outcome` or one of two more values.

        "outside" means that the target is undefined there, and "blurred" that rounded decimals explain the
        difference.
        """
        try:
            low = at(target.lower)
            high = low if target.upper is target.lower else at(target.upper)
        except NoValue:
            return "outside"  # the problem has no answer here
        try:
            value = at(answer)
        except NoValue as failure:
            return "pole" if isinstance(failure, Pole) else "undefined"
        if high is not low and at.order(low, high) > 0:
            low, high = high, low

        def is_near(truth: Value) -> bool:
            if isinstance(truth, float) or isinstance(value, float):
                return at.order(value, truth) == 0
            return at.order(abs(value - truth), self.tolerance * abs(truth)) <= 0

        if is_rounded and is_near(low) and is_near(high):
            is_same = isinstance(value, fmpq | float) and type(low) is type(value) and low == value == high
            return "equal" if is_same else "near"
        if at.order(low, value) <= 0 <= at.order(high, value):
            if high is not low and at.order(low, high):
                return "near" if is_near(low) and is_near(high) else "wide"
            return "unsure" if at.has_extreme_ball else "equal"
        if is_rounded and (is_near(low) or is_near(high)):
            return "wide"
        if is_rounded and answer.free_names() and not any(isinstance(v, float) for v in (low, high, value)):
            # Where terms nearly cancel, well rounded coefficients miss by more than the tolerance.
            at.blur = self.tolerance
            try:
                blurred = at(answer)
            except (NoValue, Unsure):
                return "differs"
            if not isinstance(blurred, fmpq) and not (blurred < low or blurred > high):
                return "blurred"
        return "differs"
