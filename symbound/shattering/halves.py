"""Find both bounds on a VC dimension: a shattered set, and a reason why no larger set is shattered."""

from dataclasses import dataclass
from functools import cached_property

import sympy as sp

from symbound import limits
from symbound.derivation.steps import Prose, say
from symbound.errors import InputError, UnsupportedError
from symbound.model.recognition.line import span_within
from symbound.numerics.deadline import Deadline
from symbound.shattering.candidates import Points, along_line, point_sets
from symbound.shattering.ceilings import Ceiling, ceiling, ceilings
from symbound.shattering.comparisons import as_inequality, is_linear_bound
from symbound.shattering.families import LineFamily, line_family
from symbound.shattering.found import Labelings
from symbound.shattering.lemmas import SOLVER
from symbound.shattering.linear import LinearFamily
from symbound.shattering.search import find_labelings
from symbound.shattering.subject import Subject


@dataclass(frozen=True)
class LabelledPoints:
    """Points, with their labelings unless those are too many to list."""

    points: Points
    found: Labelings | None
    how: Prose = ()

    @property
    def count(self) -> int:
        return len(self.found.witnesses) if self.found else 2 ** len(self.points)


class Halves:
    """The search for a lower and an upper bound on one classifier's VC dimension."""

    def __init__(self, subject: Subject, deadline: Deadline) -> None:
        self.subject, self.deadline, self.facts = subject, deadline, subject.setting.facts
        subject.check(deadline)

    @cached_property
    def line(self) -> LineFamily | None:
        family = line_family(self.subject.branches, self.facts, self.deadline)
        return (
            family if family and along_line(self.subject, family, family.vc_dimension) is not None else None
        )

    @cached_property
    def linear(self) -> LinearFamily | None:
        return LinearFamily.of(self.subject, self.deadline)

    @cached_property
    def is_sine(self) -> bool:
        """Whether the classifier is the sign of sin(c·w·x), with w free to be any small positive number."""
        subject, facts = self.subject, self.facts
        if len(subject.branches) != 1 or subject.domain is not sp.true:
            return False
        (branch,) = subject.branches
        if len(branch.parameters) != 1 or (relation := as_inequality(branch.condition)) is None:
            return False
        wave, (w,) = relation.excess.as_coeff_Mul()[1], branch.parameters
        if not isinstance(wave, sp.sin) or not any(
            (wave.args[0] / (w * x)).is_number for x in subject.inputs
        ):
            return False
        span = span_within(w, branch.constraints, facts)
        is_interval = all(is_linear_bound(c, {w}) for c in branch.constraints)
        return is_interval and facts.nonnegative(-span.low) and facts.positive(span.high)

    def label(self, points: Points) -> LabelledPoints | None:
        """List the labelings of these points within a short time, or return None."""
        deadline = self.deadline.within(limits.TRIAL_SECONDS)
        try:
            return LabelledPoints(
                points, find_labelings(self.subject.classifier, points, self.facts, deadline)
            )
        except (UnsupportedError, InputError):
            return None

    def most_labelled(self, size: int, enough: int, trials: int) -> LabelledPoints | None:
        """Return the candidate set with the most labelings, stopping at one that has `enough`."""
        best = None
        for points in point_sets(self.subject, size, trials):
            found = self.label(points)
            best = found if found and (best is None or found.count > best.count) else best
            if (best and best.count >= enough) or self.deadline.has_passed:
                break
        return best

    def ask_solver(self, size: int, wanted: int) -> LabelledPoints | bool | None:
        """Ask Z3 for points with at least `wanted` labelings. False if there are none; None if unknown."""
        from symbound.shattering.solving import points_with_labelings  # Z3 is slow to import

        if size > limits.SHATTERING_POINTS:
            return None
        subject, deadline = self.subject, self.deadline.within(limits.QUERY_SECONDS)
        answer = points_with_labelings(
            subject.classifier, subject.inputs, subject.domain, size, wanted, deadline
        )
        return (
            LabelledPoints(answer[0], Labelings(size, answer[1], ())) if isinstance(answer, tuple) else answer
        )

    @cached_property
    def both(self) -> tuple[LabelledPoints, Ceiling | None]:
        """The largest shattered set that was found, and the best upper bound, if there is one."""
        upper = min(ceilings(self.subject.branches, self.line), key=lambda each: each.value, default=None)
        shattered = self._by_family()
        most = min(limits.LISTED_SHATTERING, int(upper.value)) if upper else limits.LISTED_SHATTERING
        for size in range(len(shattered.points) + 1, most + 1):
            found: LabelledPoints | bool | None = self.most_labelled(size, 2**size, limits.TRIALS)
            if not isinstance(found, LabelledPoints) or found.count < 2**size:
                found = self.ask_solver(size, 2**size)
            if found is False:
                reason = say(
                    "This is the solver's refutation. Z3 was asked for {} points and a hypothesis for each "
                    "of the {} labelings, and proved that there are none.",
                    size,
                    2**size,
                )
                upper = ceiling(size - 1, SOLVER, reason)
            if not isinstance(found, LabelledPoints):
                break
            shattered = found
        return shattered, upper

    def _by_family(self) -> LabelledPoints:
        if self.line and (points := along_line(self.subject, self.line, self.line.vc_dimension)):
            how = say(
                "No labeling of them changes more than {} times, and the class can put that many changes "
                "anywhere.",
                len(points) - 1,
            )
            listed = self.label(points) if len(points) <= limits.LISTED_SHATTERING else None
            return listed or LabelledPoints(points, None, how)
        if linear := self.linear:
            size = len(linear.points)
            how = say(
                "Their feature vectors are independent, so some weights give the combination any values on "
                "them."
            )
            return LabelledPoints(
                linear.points,
                Labelings(size, linear.witnesses(), ()) if size <= limits.LISTED_SHATTERING else None,
                how,
            )
        return LabelledPoints([], None)
