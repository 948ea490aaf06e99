"""The splits of a sample into points to fit on and points to test on."""

import numbers
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from symbound.errors import InputError
from symbound.model.sample import Sample

_FORMS = (
    "folds must be a list of lists of test indices, a fold number for each point, or pairs (train, test) "
    "such as a scikit-learn splitter gives."
)


@dataclass(frozen=True)
class Folds:
    """The test and training indices of each fold, counted from 0."""

    size: int
    tests: tuple[tuple[int, ...], ...]
    trains: tuple[tuple[int, ...], ...] | None = None  # None if each fold is fitted on all other points
    seed: int | None = None  # None if they were given

    def train(self, fold: int) -> tuple[int, ...]:
        return self.trains[fold] if self.trains else _rest(self.tests[fold], self.size)

    def as_data(self) -> list[Any]:
        if self.trains is None:
            return list(map(list, self.tests))
        return [[list(train), list(test)] for train, test in zip(self.trains, self.tests)]


def drawn_folds(size: int, k: object, seed: int) -> Folds:
    if isinstance(k, bool) or not isinstance(k, numbers.Integral) or int(k) < 2:
        raise InputError(
            "k must be a whole number from 2 on: one fold is held out while the others are fitted.",
            keys=["k"],
        )
    if int(k) > size:
        remedy = (
            f"Use k = {size} to leave one point out, or a smaller k." if size > 1 else "Give more points."
        )
        raise InputError(
            f"k = {k} is more than the n = {size} points, so a fold would be empty. {remedy}", keys=["k"]
        )
    parts = np.array_split(np.random.default_rng(seed).permutation(size), int(k))
    return Folds(size, tuple(tuple(sorted(part.tolist())) for part in parts), seed=seed)


def given_folds(folds: Any, sample: Sample) -> Folds:
    size = sample.size or 0
    if hasattr(folds, "get_n_splits"):
        try:
            folds = list(folds.split(np.zeros((size, 1)), np.array(sample._labels)))
        except (TypeError, ValueError) as error:
            raise InputError(
                f"The splitter failed: {str(error)[:200]} Pass its pairs (train, test)."
            ) from None
    items = _listed(folds)
    if items and all(map(_is_index, items)):
        if len(items) != size or min(items) < 0:
            raise InputError(f"Give each of the {size} points one fold number, from 0 or from 1 on.")
        items = [np.flatnonzero(np.array(items) == number) for number in sorted(set(items))]
    items = list(map(_listed, items))
    if items and all(len(item) == 2 and not any(map(_is_index, item)) for item in items):
        trains, tests = (tuple(_indices(item[side], size) for item in items) for side in (0, 1))
        if any(set(train) & set(test) for train, test in zip(trains, tests)):
            raise InputError("A fold tests on a point that it is fitted on. Keep train and test apart.")
        is_plain = _is_partition(tests, size) and all(a == _rest(b, size) for a, b in zip(trains, tests))
        found = Folds(size, tests, None if is_plain else trains)
    else:
        found = Folds(size, tuple(_indices(item, size) for item in items))
        if len(items) > 1 and not _is_partition(found.tests, size):
            raise InputError(f"The folds must hold each index from 0 to {size - 1} exactly once.")
    if len(found.tests) < 2:
        raise InputError(
            "Cross-validation needs at least 2 folds. A generator of folds can be used only once."
        )
    return found


def _listed(items: Any) -> list[Any]:
    if (
        isinstance(items, str | bytes | Mapping)
        or not isinstance(items, Iterable)
        or not getattr(items, "ndim", 1)
    ):
        raise InputError(_FORMS, keys=["folds"])
    return list(items)


def _is_index(item: object) -> bool:
    return isinstance(item, numbers.Integral) and not isinstance(item, bool)


def _indices(items: Any, size: int) -> tuple[int, ...]:
    found = _listed(items)
    if not all(map(_is_index, found)):
        raise InputError(_FORMS, keys=["folds"])
    if not found or len(set(found)) < len(found) or min(found) < 0 or max(found) >= size:
        raise InputError(f"Each fold needs at least one index, none twice, and all from 0 to {size - 1}.")
    return tuple(sorted(map(int, found)))


def _rest(test: Sequence[int], size: int) -> tuple[int, ...]:
    return tuple(np.delete(np.arange(size), test).tolist())


def _is_partition(tests: Sequence[Sequence[int]], size: int) -> bool:
    return sorted(index for test in tests for index in test) == list(range(size))
