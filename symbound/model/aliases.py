"""The types of the public functions' arguments.

`SampleLike`, `DistributionLike` and `CostLike` stand beside their classes. The text under an alias is its
entry in docs/reference.md.
"""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from os import PathLike
from typing import Any, Protocol, TypeAlias

import numpy as np

from symbound.derivation.result import Result

# Protocols stand in for other packages' classes: sympy ships no types, pandas is optional, and
# numpy.random is slow to import.


class SympyValue(Protocol):
    """A sympy expression, condition, set or matrix."""

    @property
    def free_symbols(self) -> object: ...


class Array(Protocol):
    """A numpy array, a pandas frame or series, or anything else that converts to an array."""

    def __array__(self) -> object: ...


class RandomGenerator(Protocol):
    """A `numpy.random.Generator`."""

    @property
    def bit_generator(self) -> object: ...


class Splitter(Protocol):
    """A cross-validation splitter of scikit-learn, such as `KFold`."""

    def get_n_splits(self, *arguments: Any, **options: Any) -> int: ...


Number: TypeAlias = int | float | Fraction | Decimal | np.integer | np.floating
"""A float counts as the decimal that it prints as, so 0.1 is 1/10."""

Formula: TypeAlias = str | Number | SympyValue
"""Text in the declaration language, such as `"2*B"`, or a number, or a sympy expression."""

Formulas: TypeAlias = Formula | Sequence[Formula]
"""Several formulas or conditions, in one text or in a list or tuple."""

TableLike: TypeAlias = str | Iterable[Formula | Iterable[Formula]] | Array | SympyValue
"""A column or rows of values: a list, a range, an array, a data frame, or text such as `"(1, 0), (0, a)"`."""

PredictorLike: TypeAlias = Formula | Result | Mapping[Any, Formula] | Sequence[Sequence[object]]
"""A formula or a condition in x, a result that holds one, or the prediction for each point or condition,
as a dict or as pairs."""

HypothesisLike: TypeAlias = Mapping[Any, Formula | TableLike] | Result | int | np.integer
"""One member of a class: a dict of parameter values, a result of `erm`, or the index of a row of a
`FiniteClass`."""

FoldsLike: TypeAlias = Iterable[int | np.integer | Iterable[object]] | Array | Splitter
"""Each point's fold number, each fold's indices, pairs (train, test), or a splitter of scikit-learn."""

Seed: TypeAlias = int | np.integer | RandomGenerator | None
"""A seed from 0 on, a numpy `Generator`, or `None` for a fresh seed."""

FilePath: TypeAlias = str | PathLike[str]
"""The path of a file or a folder."""
