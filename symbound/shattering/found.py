"""The labelings that a search found, as bit masks with parameter values that give them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import sympy as sp

from symbound import limits
from symbound.derivation.steps import Lemma, Prose
from symbound.errors import TooLargeError
from symbound.model.classifier import Point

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
