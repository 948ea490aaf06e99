"""The labelings that a search found, as bit masks with parameter values that give them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

import sympy as sp

from symbound import limits
from symbound.derivation.steps import Lemma, Prose, say
from symbound.errors import TooLargeError, UnsupportedError
from symbound.model.classifier import Branch, Point
from symbound.numerics.effort import Guarantee
from symbound.solving.context import Context
from symbound.solving.planner import Goal

Answer = TypeVar("Answer")
Points: TypeAlias = list[dict[sp.Expr, sp.Expr]]
Inputs: TypeAlias = Sequence[Mapping[sp.Expr, sp.Expr]]
"""For each point, the value of each input."""
Witnesses: TypeAlias = dict[int, Callable[[], Point]]
"""Each labeling, with bit i set where point i is positive, and a way to get parameters that give it."""


@dataclass(frozen=True)
class Labelings:
    """The labelings of `size` points, with the methods that found them."""

    size: int
    witnesses: Witnesses
    methods: tuple[tuple[Lemma, Prose], ...]
    doubtful: frozenset[int] = frozenset()  # neither found nor ruled out

    def in_order(self) -> list[int]:
        """The labelings, sorted by the first point's label, then the second's, and so on."""
        return sorted(self.witnesses, key=lambda mask: f"{mask:0{self.size}b}"[::-1])


@dataclass(frozen=True)
class LabelledPoints:
    """Points, with their labelings unless those are too many to list."""

    points: Points
    found: Labelings | None
    how: Prose = ()

    @property
    def count(self) -> int:
        return len(self.found.witnesses) if self.found else 2 ** len(self.points)


@dataclass(frozen=True, eq=False)
class BranchLabelings(Goal[Labelings]):
    """The labelings that one branch of a classifier gives these points."""

    falls_back = False
    context: Context
    branch: Branch
    points: Inputs

    @property
    def guarantees(self) -> Sequence[Guarantee]:
        """An enclosure is always returned, since the caller's `method` is about another quantity."""
        return Guarantee.EXACT, Guarantee.ENCLOSURE

    def found(
        self, witnesses: Witnesses, lemma: Lemma, reason: str, doubtful: Iterable[int] = ()
    ) -> Labelings:
        return Labelings(len(self.points), witnesses, ((lemma, say(reason)),), frozenset(doubtful))

    def refusal(self, obstacles: Sequence[UnsupportedError]) -> UnsupportedError:
        return UnsupportedError(
            "The labelings of this class cannot be listed. The condition must be polynomial in the "
            "parameters, or hold a single parameter with a bounded range."
        )


def bits(mask: int, size: int) -> Iterator[int]:
    """The label, 0 or 1, of each point in a bit mask."""
    return map(int, reversed(f"{mask:0{size}b}"))


def mask_of(flags: Sequence[bool]) -> int:
    """The bit mask in which bit i is flag i."""
    return int("".join("01"[bool(flag)] for flag in reversed(flags)), 2)


def check_count(count: int) -> None:
    """Refuse a number of labelings that is too large to list."""
    if count > limits.LABELINGS:
        raise TooLargeError(
            f"There may be more than {limits.LABELINGS:,} labelings, too many to list.",
            remedy="Use fewer points, or ask for the growth function, which bounds their number.",
        )
