"""Candidates for a supremum, and the contest that finds the highest one for each value of the constants."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import sympy as sp
from flint import arb

from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.errors import TooLargeError
from symbound.numerics.balls import ball
from symbound.numerics.chambers import Chamber, joined
from symbound.numerics.deadline import Deadline

Point = dict[sp.Symbol, sp.Expr]
FAR = AuxiliarySymbol("t", positive=True)  # grows without limit
_ATTAINMENT = (False, None, True)  # of equal heights, the last is preferred


@dataclass(frozen=True, eq=False)
class Candidate:
    """A point of the set, or a limit of such points, with the function's value there.

    A limit at infinity has FAR in its point. The candidate counts for the values of the constants at which
    none of its conditions is negative.
    """

    height: sp.Expr
    locate: Callable[[], Point]  # most candidates lose, and their points are never needed
    kind: str  # what a table calls it, such as "corner"
    conditions: tuple[sp.Expr, ...] = ()
    attained: bool | None = True
    escapes: bool = False  # whether the height is infinite, since the point runs along a ray of the set

    @cached_property
    def point(self) -> Point:
        return self.locate()

    @property
    def limit(self) -> Point:
        """The point as it is shown: ±∞ if one coordinate grows without limit, and a ray if several do."""
        if sum(at.has(FAR) for at in self.point.values()) > 1:
            return self.point
        return {w: sp.sign(at.diff(FAR)) * sp.oo if at.has(FAR) else at for w, at in self.point.items()}

    def provided(self, conditions: Sequence[sp.Expr]) -> "Candidate":
        return replace(self, conditions=tuple(dict.fromkeys([*conditions, *self.conditions])))

    def with_values(self, values: Callable[[Point], Point]) -> "Candidate":
        """Return the candidate with more parameters, whose values may depend on its own."""
        return replace(self, locate=lambda: self.point | values(self.point))


Leaders = tuple[Candidate, ...]
"""The highest candidate, or several if it is not known which of them is highest."""


@dataclass
class Budget:
    """The steps that a search for candidates may still take."""

    steps: int
    deadline: Deadline

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0 or self.deadline.has_passed:
            raise TooLargeError("There are too many candidates for an exact supremum.")


def contest(
    candidates: Iterable[Candidate], chamber: Chamber, budget: Budget | None = None
) -> list[tuple[Chamber, Leaders]]:
    """Split the chamber into the parts in which one candidate is highest. A part may have no candidate."""
    at = {symbol: arb(value) for symbol, value in chamber.sample().items()}

    def promise(candidate: Candidate) -> tuple[float, int, int]:
        height = math.inf if candidate.height is sp.oo else float(ball(candidate.height, at=at))
        rounded = -math.inf if math.isnan(height) else float(f"{height:.12g}")
        return -rounded, -_ATTAINMENT.index(candidate.attained), len(candidate.conditions)

    cases: list[tuple[Chamber, Leaders]] = [(chamber, ())]
    for candidate in sorted(distinct(candidates), key=promise):  # good ones first, so that most are dismissed
        if budget:
            budget.spend(0)  # which looks at the clock
        cases = joined(
            case for part, leaders in cases for case in part.split(partial(_entered, candidate, leaders))
        )
    return cases


def distinct(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Keep the first of the candidates that agree in all but their point."""
    kept: dict[object, Candidate] = {}
    for each in candidates:
        kept.setdefault((each.height, each.conditions, each.attained), each)
    return list(kept.values())


def winners(candidates: Iterable[Candidate], chamber: Chamber) -> list[Candidate]:
    """Return the candidates that may be highest somewhere in the chamber."""
    return list(dict.fromkeys(each for _, leaders in contest(candidates, chamber) for each in leaders))


def leaders_in(candidates: Iterable[Candidate], chamber: Chamber) -> Leaders:
    """Return the leaders, as part of some work that `Chamber.split` runs."""
    leaders: Leaders = ()
    for candidate in candidates:
        leaders = _entered(candidate, leaders, chamber)
    return leaders


def _entered(new: Candidate, leaders: Leaders, chamber: Chamber) -> Leaders:
    # What can be seen without dividing the chamber comes first.
    if any(chamber.glance(condition) <= {-1} for condition in new.conditions):
        return leaders
    if any(_loses(new, old, chamber.glance) for old in leaders) or not chamber.holds_all(new.conditions):
        return leaders
    # A comparison that a glance left open divides the chamber here, and each part starts again.
    return (*(old for old in leaders if not _loses(old, new, chamber.signs)), new)


def _loses(one: Candidate, other: Candidate, signs: Callable[[sp.Expr], frozenset[int]]) -> bool:
    if sp.oo in (one.height, other.height):
        return other.height is sp.oo
    is_first = one.height.compare(other.height) < 0  # so that a pair has one difference, which is cached
    gap = signs(one.height - other.height if is_first else other.height - one.height)
    if gap == {0}:
        return _ATTAINMENT.index(one.attained) <= _ATTAINMENT.index(other.attained)
    return gap == {-1 if is_first else 1}


def height_of(leaders: Leaders) -> sp.Expr:
    return sp.Max(*(each.height for each in leaders), evaluate=False)


def attainment(leaders: Leaders) -> bool | None:
    flags = {each.attained for each in leaders}
    return flags.pop() if len(flags) == 1 else None
