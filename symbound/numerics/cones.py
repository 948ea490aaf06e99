"""The double description method: a polyhedral cone's generators, updated for one half-space at a time."""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from symbound import limits
from symbound.errors import TooLargeError

Row = tuple[Any, ...]


@dataclass(frozen=True)
class Arithmetic:
    """The operations that the method needs on vectors of some type of number."""

    inner: Callable[[Sequence[Any], Sequence[Any]], Any]
    sign: Callable[[Any], int]
    shortened: Callable[[list[Any]], Row]  # a positive multiple with simpler entries


def _coprime(vector: list[int]) -> Row:
    common = math.gcd(*vector) or 1
    return tuple(a // common for a in vector)


INTEGERS = Arithmetic(lambda a, b: sum(map(operator.mul, a, b)), lambda a: (a > 0) - (a < 0), _coprime)


@dataclass(frozen=True)
class Cone:
    """The set span(lines) + cone(rays), without the faces on which a strict inequality fails."""

    numbers: Arithmetic
    lines: tuple[Row, ...]
    rays: tuple[tuple[Row, int], ...] = ()  # each with a bit for every cut that it lies on
    cuts: int = 0
    strict: int = 0

    @classmethod
    def everything(cls, numbers: Arithmetic, size: int, one: Any = 1) -> "Cone":
        return cls(numbers, tuple(tuple(one * int(j == k) for j in range(size)) for k in range(size)))

    @property
    def is_empty(self) -> bool:
        """Whether some strict cut fails on every ray. Otherwise they all hold on the sum of the rays."""
        return bool(reduce(operator.and_, (on for _, on in self.rays), self.strict))

    def side_of(self, row: Row) -> int:
        """Return 1 or -1 if <row, ·> has that sign on every ray and vanishes on the lines, else 0."""
        inner, sign = self.numbers.inner, self.numbers.sign
        sides = {sign(inner(row, ray)) for ray, _ in self.rays}
        return (
            sides.pop() if len(sides) == 1 and not any(sign(inner(row, line)) for line in self.lines) else 0
        )

    def sides_of(self, row: Row) -> set[int]:
        """Return the signs other than 0 that <row, ·> takes on the cone."""
        inner, sign = self.numbers.inner, self.numbers.sign
        if any(sign(inner(row, line)) for line in self.lines):
            return {-1, 1}
        return {sign(inner(row, ray)) for ray, _ in self.rays} - {0}

    def cut(self, row: Row, strict: bool = False) -> "Cone":
        """Return the part of the cone where <row, ·> >= 0, or > 0 if `strict`."""
        inner, sign, bit = self.numbers.inner, self.numbers.sign, 1 << self.cuts
        crossing = next((line for line in self.lines if sign(inner(row, line))), None)
        if crossing is None:
            lines, rays = self.lines, self._cut_rays(row, bit)
        else:
            pivot = tuple(a * sign(inner(row, crossing)) for a in crossing)
            lines = tuple(self._meet(pivot, line, row) for line in self.lines if line is not crossing)
            rays = [*((self._meet(pivot, ray, row), on | bit) for ray, on in self.rays), (pivot, bit - 1)]
        return Cone(self.numbers, lines, tuple(rays), self.cuts + 1, self.strict | bit * strict)

    def _cut_rays(self, row: Row, bit: int) -> list[tuple[Row, int]]:
        sides: dict[int, list[tuple[Row, int]]] = {-1: [], 0: [], 1: []}
        for ray, on in self.rays:
            sides[self.numbers.sign(self.numbers.inner(row, ray))].append((ray, on))
        kept = sides[1] + [(ray, on | bit) for ray, on in sides[0]]
        least = len(row) - len(self.lines) - 2
        for inside, inside_on in sides[1]:
            for outside, outside_on in sides[-1]:
                shared = inside_on & outside_on
                # Two rays span an edge when no third one lies on all the cuts that they share.
                if shared.bit_count() >= least and sum(on & shared == shared for _, on in self.rays) == 2:
                    kept.append((self._meet(inside, outside, row), shared | bit))
            if len(kept) > limits.POLYTOPE_VERTICES:
                raise TooLargeError(
                    f"The parameter set takes more than {limits.POLYTOPE_VERTICES} vertices to describe.",
                    remedy="Use fewer parameters or fewer constraints.",
                )
        return kept

    def _meet(self, inside: Row, other: Row, row: Row) -> Row:
        """Return the combination of two vectors that lies on the cut, with a positive weight on `other`."""
        height, depth = self.numbers.inner(row, inside), self.numbers.inner(row, other)
        return self.numbers.shortened([height * b - depth * a for a, b in zip(inside, other)])
