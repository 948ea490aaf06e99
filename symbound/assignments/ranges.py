"""The ranges under a problem's `vary` table, from which its variants are drawn."""

import math
import random
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Any

from symbound import limits
from symbound.assignments.fields import Fields
from symbound.assignments.substitution import names_in
from symbound.errors import nearest
from symbound.numerics.bisection import bisect_integers

_NUMBER = r"\s*(-?[0-9]{1,15}(?:\.[0-9]{1,15})?)\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?:step{_NUMBER})?")
_LISTS = ("points", "y", "signs", "losses")
_SHUFFLED = 50_000


@dataclass(frozen=True)
class Range:
    """The possible draws for one name: one of `values`, or `count` points of `dimension` values each."""

    values: Sequence[Any]
    count: int | None = None
    dimension: int = 1
    distinct: bool = False  # such lists are sorted, so that two variants never differ in order alone

    @property
    def size(self) -> int:
        """The number of possible draws."""
        items: int = len(self.values) ** self.dimension
        if self.count is None:
            return items
        return math.comb(items, self.count) if self.distinct else int(items**self.count)

    def holds(self, value: Any) -> bool:
        """Whether the value is a possible draw."""
        if self.count is None:
            return value in self.values
        if not isinstance(value, list) or len(value) != self.count:
            return False
        rows = [row if self.dimension > 1 and isinstance(row, list) else [row] for row in value]
        is_within = all(len(row) == self.dimension and all(v in self.values for v in row) for row in rows)
        return is_within and not (self.distinct and len(set(map(repr, rows))) < len(rows))

    def at(self, index: int) -> Any:
        """Return the possible draw with this index, from 0 to size - 1."""
        if self.count is None:
            return self.values[index]
        items = len(self.values) ** self.dimension
        picks = _subset(index, items, self.count) if self.distinct else _digits(index, [items] * self.count)
        rows = [
            [self.values[k] for k in _digits(pick, [len(self.values)] * self.dimension)[::-1]]
            for pick in picks
        ]
        return [row if self.dimension > 1 else row[0] for row in rows]


def _digits(index: int, bases: Sequence[int]) -> list[int]:
    found = []
    for base in bases:
        index, digit = divmod(index, base)
        found.append(digit)
    return found


def _subset(index: int, items: int, count: int) -> list[int]:
    """Return the subset with this index among those of `count` items, by the combinatorial number system."""
    found = []
    for k in range(count, 0, -1):
        item = bisect_integers(items, k - 1, partial(_is_within, k, index))
        found.append(item)
        index -= math.comb(item, k)
    return found[::-1]


def _is_within(size: int, index: int, item: int) -> bool:
    return math.comb(item, size) <= index


def read_ranges(
    fields: Fields, keys: Collection[str], problems: Sequence[Mapping[str, Any]]
) -> dict[str, Range]:
    """Read a `vary` table. Each name must be one of `keys`, or occur in a formula of `problems`."""
    names = {name for problem in problems for name in names_in(problem)}
    ranges = {}
    for name, declared in fields.table.items():
        if name not in keys and name not in names:
            raise fields.error(name, f"no key or formula has this name. {nearest(name, [*names, *keys])}")
        is_key = name in ("n", "y") or name not in names
        if is_key and any(name in problem for problem in problems):
            raise fields.error(name, "it has a fixed value too. Leave out one of the two.")
        is_list = isinstance(declared, dict)
        if name in _LISTS and not is_list:
            raise fields.error(name, 'say how many to draw, as in { count = 3, values = "-3..3" }.')
        ranges[name] = _list(fields.inner(name), name) if is_list else Range(_values(fields, name))
    return ranges


def _list(fields: Fields, name: str) -> Range:
    fields.check(("count", "values", "dimension", "distinct"))
    count, dimension = fields.get("count", int, 0), fields.get("dimension", int, 1)
    if not (count > 0 and 0 < count * dimension <= limits.DRAWN_VALUES):
        raise fields.error("count", f"say how many to draw: from 1 to {limits.DRAWN_VALUES} numbers in all.")
    found = Range(_values(fields, "values"), count, dimension, fields.get("distinct", bool, name == "points"))
    if found.size == 0:
        raise fields.error(
            "count", "there are not that many distinct values. Widen them, or set distinct = false."
        )
    return found


def _values(fields: Fields, key: str) -> list[Any]:
    declared = fields.table.get(key)
    if isinstance(declared, list) and declared and all(type(v) in (int, float, str, list) for v in declared):
        return list({repr(value): value for value in declared}.values())
    if not isinstance(declared, str) or not (match := _RANGE.fullmatch(declared)):
        raise fields.error(key, 'give a list of values, or a range such as "1..5" or "0.1..0.5 step 0.1".')
    low, high, step = (Decimal(text) for text in match.groups("1"))
    if not (step > 0 and low <= high and (high - low) / step < limits.FINITE_SET):
        raise fields.error(key, f"a range must rise, and hold at most {limits.FINITE_SET:,} values.")
    numbers = (low + k * step for k in range(int((high - low) // step) + 1))
    return [int(number) if number == int(number) else float(number) for number in numbers]


def draws(ranges: Mapping[str, Range], seed: str) -> Iterator[dict[str, Any]]:
    """Yield every combination of values once, in a random order that the seed fixes."""
    sizes, chance = [each.size for each in ranges.values()], random.Random(seed)
    total = math.prod(sizes)

    def indices() -> Iterator[int]:
        if total <= _SHUFFLED:
            yield from chance.sample(range(total), total)
            return
        seen: set[int] = set()
        while len(seen) < total:
            if (index := chance.randrange(total)) not in seen:
                seen.add(index)
                yield index

    for index in indices():
        yield {name: each.at(k) for (name, each), k in zip(ranges.items(), _digits(index, sizes))}
