"""The data, in floats, that a score needs to enclose its supremum for many sign vectors at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import sympy as sp

from symbound.errors import UnsupportedError
from symbound.model.pointwise import stored_matrix
from symbound.numerics import intervals as iv
from symbound.numerics.deadline import Deadline
from symbound.numerics.intervals import Bounds, Floats
from symbound.numerics.sign_blocks import SignBlock
from symbound.suprema.signed_sums import SignedSums, position

_STRETCH = 2**12
_LARGEST_MASS = 2.0**1022  # the error bounds assume that no sum overflows, even when doubled


class Features:
    """The features of some named signed sums on the sample, as one matrix of floats."""

    def __init__(self, sums: SignedSums, symbols: Sequence[sp.Expr]) -> None:
        self.size = sums.setting.count or 0
        self.columns = {symbol: k for k, symbol in enumerate(dict.fromkeys(symbols))}
        floats = [sums.floats(symbol) for symbol in self.columns]
        self.radii = {k: radius for k, (_, radius) in enumerate(floats) if radius is not None}
        self._lengths: dict[tuple[sp.Expr, ...], Bounds] = {}
        stored = stored_matrix(sums.setting, [sums.features.get(symbol, symbol) for symbol in self.columns])
        self.matrix = np.empty((len(floats), self.size)) if stored is None else stored.T
        masses, self.totals = np.zeros((2, len(floats)))
        # Stored columns lie interleaved, so each stretch of points is read while it is in the cache.
        for points in (slice(start, start + _STRETCH) for start in range(0, self.size, _STRETCH)):
            for k, (middle, _) in enumerate(floats if stored is None else ()):
                self.matrix[k, points] = middle[points]
            stretch = self.matrix[:, points]
            ones = np.ones(stretch.shape[1])
            masses, self.totals = masses + np.abs(stretch) @ ones, self.totals + stretch @ ones
        if not (masses < _LARGEST_MASS).all():
            raise UnsupportedError("The values pass the range of floats. Rescale the data.")
        blur = np.array([self.radii[k].sum() if k in self.radii else 0.0 for k in range(len(masses))])
        self.errors = 4 * iv.summation_error(self.size) * masses + 1.001 * blur + self.size * iv.TINY

    def lengths(self, symbols: tuple[sp.Expr, ...]) -> Bounds:
        """The Euclidean norm of these features at each point, in few passes over the data."""
        if symbols not in self._lengths:
            places = [self.columns[symbol] for symbol in symbols]
            rows = self.matrix if places == list(range(len(self.matrix))) else self.matrix[places]
            length = np.sqrt(np.einsum("kn,kn->n", rows, rows))
            blur = sum(self.radii.get(k, 0.0) for k in places) + iv.summation_error(len(places)) * length
            # The last term allows for squares that underflow.
            self._lengths[symbols] = iv.clipped(iv.around(length, 1.001 * blur + 1e-150), 0.0, np.inf)
        return self._lengths[symbols]

    def at_points(self, symbols: Sequence[sp.Expr], points: slice) -> Bounds:
        """Return a row for each of these points: what multiplies its sign in each of the signed sums."""
        numbers = np.arange(self.size)[points]
        middle, radius = np.zeros((2, len(symbols), len(numbers)))
        for place, symbol in enumerate(symbols):
            if symbol in self.columns:
                k = self.columns[symbol]
                middle[place], radius[place] = (
                    self.matrix[k, points],
                    self.radii[k][points] if k in self.radii else 0.0,
                )
            elif symbol != 0:
                middle[place] = numbers == position(symbol)
        return iv.around(middle.T, radius.T)

    def linear_range(
        self, symbols: Sequence[sp.Expr], support: Callable[[Bounds], Bounds], points_at_once: int
    ) -> Bounds:
        """The range of <w, features> at each point, over the set that has this support function."""
        low, high = [], []
        for start in range(0, self.size, points_at_once):
            rows = self.at_points(symbols, slice(start, start + points_at_once))
            low.append(-support(-rows).high)
            high.append(support(rows).high)
        return Bounds(np.concatenate(low), np.concatenate(high))


@dataclass(frozen=True, eq=False)
class Batch:
    """A block of sign vectors, with the features and the accuracy and time allowed for their suprema."""

    signs: SignBlock
    features: Features
    tol: float
    atol: float
    budget: int  # how many numbers a search may compute
    deadline: Deadline

    @cached_property
    def _product(self) -> Floats:
        return self.signs.times(self.features.matrix.T, self.features.totals)

    def negated(self) -> "Batch":
        return replace(self, signs=self.signs.negated())

    def sums(self, symbols: Sequence[sp.Expr]) -> Bounds:
        """Enclose the signed sums: a row for each sign vector, a column for each symbol (which may be 0)."""
        middle, radius = np.zeros((len(symbols), len(self.signs))), np.zeros(len(symbols))
        for place, symbol in enumerate(symbols):
            if (k := self.features.columns.get(symbol)) is not None:
                middle[place], radius[place] = self._product[:, k], self.features.errors[k]
            elif symbol != 0:
                middle[place] = self.signs.dense[:, position(symbol)]
        return iv.around(middle.T, radius)
