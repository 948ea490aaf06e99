"""The supremum over parameters that have no closed form, enclosed by branch and bound."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import sympy as sp

from symbound import limits
from symbound.derivation.steps import Prose, say
from symbound.errors import EmptySetError, UnsupportedError
from symbound.numerics import intervals as iv
from symbound.numerics.branch_and_bound import Maxima, box_cost, least_values, maximise, retreat
from symbound.numerics.deadline import Deadline
from symbound.numerics.effort import Effort
from symbound.numerics.exact_member import EMPTY, exact_member
from symbound.numerics.facts import Facts
from symbound.numerics.gradient_ascent import climb
from symbound.numerics.intervals import Bounds, Floats
from symbound.numerics.landscape import Landscape
from symbound.numerics.polyhedra import Vector
from symbound.numerics.rounding import exact_end
from symbound.suprema.batches import Batch, Features
from symbound.suprema.linear_forms import SumValues
from symbound.suprema.scores import Best, Point, WrittenScore

_RANGE_CELLS = 2**20
_OPEN_SHARE = 4  # a box next to a pole costs about this many times more
_UNBOUNDED_SHARE = 20
_COMPARED_POINTS = 64  # with more points, hardly any sign vector cancels on equal ones


@dataclass(frozen=True, eq=False)
class Nonlinear(WrittenScore):
    """The score of a formula that is not linear in its parameters, enclosed by a numeric search."""

    landscape: Landscape
    complete: Callable[[Floats, Floats], Point]  # all parameters, from the searched ones and the signs
    effort: Effort
    columns: Callable[[], list[Vector]] | None = None  # the exact inputs, which show the points that repeat
    _solved: dict[tuple[int, ...], Maxima] = field(default_factory=dict)

    @property
    def is_certifiable(self) -> bool:
        return len(self.landscape.variables) <= limits.BRANCHED_PARAMETERS

    def search(self, signs: Floats, tol: float, atol: float, budget: int, deadline: Deadline) -> Maxima:
        with np.errstate(all="ignore"):
            return self._search(
                signs, tol, atol, budget // (_OPEN_SHARE if self.landscape.is_open else 1), deadline
            )

    def search_one(self, signs: Floats) -> Maxima:
        """Search for one sign vector, whose point will be shown."""
        effort, atol = self.effort, self.effort.atol * len(signs)
        found = self.search(signs[None, :], effort.tol, atol, limits.SEARCH_CELLS, effort.deadline)
        if self.landscape.is_open:
            retreat(self.landscape, signs[None, :], found, 0.04 * max(atol, effort.tol * abs(found.lower[0])))
        return found

    def _search(self, signs: Floats, tol: float, atol: float, budget: int, deadline: Deadline) -> Maxima:
        landscape, signs = self.landscape, self._net(signs)
        found = Maxima.unknown(len(signs), len(landscape.variables))
        middle, radius = iv.middle_and_radius(self.range)
        found.upper = iv.around(
            signs @ middle, (radius + iv.summation_error(len(middle)) * np.abs(middle)).sum() * 1.000001
        ).high
        found.upper[~signs.any(axis=1)] = 0.0
        if len(landscape.variables) > 2 or landscape.constraints or budget < 200 * box_cost(landscape):
            climb(landscape, signs, found, budget // (4 if self.is_certifiable else 1), deadline)
        if (
            landscape.constraints
            and (found.lower == -np.inf).all()
            and (member := exact_member(landscape, deadline))
        ):
            pairs = np.zeros(len(signs), dtype=np.intp), np.arange(len(signs))
            values = least_values(landscape, landscape.on(member.low, member.high), 1, signs, *pairs)
            found.offer(values, member.low, *pairs)

        def tolerance(lower: Floats) -> float:
            return 0.9 * max(atol, tol * abs(float(lower.mean())) if np.isfinite(lower).all() else 0.0)

        maximise(landscape, signs, found, tolerance, budget if self.is_certifiable else 0, deadline)
        if (found.upper == -np.inf).any():
            raise EmptySetError(EMPTY)
        if (found.lower == -np.inf).any():
            if not np.isfinite(found.lower).any():
                raise UnsupportedError(
                    "No parameter value was found that surely meets the constraints. Loosen them."
                )
            some = found.points[np.isfinite(found.lower)][:1]
            found.try_points(
                landscape, some, signs, np.zeros(len(signs), dtype=np.intp), np.arange(len(signs))
            )
        return found

    def _net(self, signs: Floats) -> Floats:
        """Put 0 for opposite signs on equal points. Their terms cancel, which bisection cannot prove."""
        repeats = [places for places in self._repeats if len(places) > 1]
        signs = signs.copy() if repeats else signs
        for places in repeats:
            total = signs[:, places].sum(axis=1, keepdims=True)
            signs[:, places] = np.sign(total) * (np.arange(len(places)) < np.abs(total))
        return signs

    @cached_property
    def _repeats(self) -> list[list[int]]:
        """The indices in the sample of each distinct point, or nothing if the points are not compared."""
        if self.columns is None or self.landscape.size > _COMPARED_POINTS:
            return []
        places = defaultdict(list)
        for place, point in enumerate(zip(*self.columns())):
            places[point].append(place)
        return list(places.values())

    @cached_property
    def range(self) -> Bounds:
        most = max(0, (_RANGE_CELLS // (self.landscape.size * len(self.landscape.terms))).bit_length() - 1)
        for halvings in (min(most, 7), min(most + 2, 14)):
            found = self.landscape.prediction_range(halvings)
            if (found.high == -np.inf).any():
                raise EmptySetError(EMPTY)
            if np.isfinite(found.size).all():
                break
        return found

    def _solve(self, at: SumValues) -> tuple[Floats, Maxima]:
        key = tuple(int(at[sign]) for sign in self.sums)
        signs = np.array(key, dtype=float)
        if key not in self._solved:
            self._solved[key] = self.search_one(signs)
        return signs, self._solved[key]

    def value(self, at: SumValues, facts: Facts) -> sp.Expr:
        return sp.Rational(float(self._solve(at)[1].lower[0]))

    def upper_value(self, at: SumValues, facts: Facts) -> sp.Expr:
        return exact_end(self._solve(at)[1].upper[0])

    def best(self, at: SumValues, facts: Facts) -> Best:
        signs, found = self._solve(at)
        return Best(self.complete(found.points[0], signs), None)

    def enclose(self, batch: Batch) -> Bounds:
        # If some prediction has no bound then the mean will hardly get one, however long the search.
        budget = batch.budget // (1 if np.isfinite(self.range.size).all() else _UNBOUNDED_SHARE)
        found = self.search(batch.signs.dense, batch.tol, batch.atol, budget, batch.deadline)
        return Bounds(found.lower, found.upper)

    def prediction_range(self, features: Features) -> Bounds:
        return self.range

    def operations(self) -> int:
        return (200_000 << 2 * min(len(self.landscape.variables), 4)) * (1 + self.landscape.size // 16)

    def preparation(self) -> Prose:
        """Say how the search deals with unbounded ranges and with equations."""
        words: Prose = ()
        if self.landscape.was_unbounded:
            words += say(
                "A change of variables first makes each unbounded range finite, and loses no hypothesis. "
            )
        if self.landscape.equations:
            words += say(
                "Rounded numbers miss an equation, so a value counts as reached only if it holds throughout "
                "a tiny box that is proved to contain a solution. "
            )
        return words

    def method(self) -> Prose:
        if self.is_certifiable:
            return self.preparation() + say(
                "Each supremum is enclosed by branch and bound: the parameters' box is halved again and "
                "again, and a piece is dropped once interval arithmetic shows that it cannot beat a value "
                "that was reached."
            )
        return say(
            "{} parameters are too many to certify. The lower end comes from gradient ascent with several "
            "starts, and the supremum may be well above it. The upper end is the best bound that is known.",
            len(self.landscape.variables),
        )

    def is_tight(self) -> bool:
        return self.is_certifiable

    def is_exact(self) -> bool:
        return False
