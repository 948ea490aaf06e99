"""The score of a classifier whose labelings are listed."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import sympy as sp

from symbound import limits
from symbound.errors import UnsupportedError
from symbound.numerics.facts import Facts
from symbound.numerics.interval_evaluation import constant_bounds
from symbound.numerics.intervals import Bounds
from symbound.shattering.labeling_masks import Labelings, bits, mask_of
from symbound.suprema.batches import Batch, Features
from symbound.suprema.linear_forms import SumValues, SumWeights, evaluated
from symbound.suprema.scores import Best, WrittenScore


@dataclass(frozen=True, eq=False)
class LabelingScore(WrittenScore):
    """The score scale·max Σ σ_i·flip_i·h_i over the labelings h. flip_i is -1 at the bits set in `flips`."""

    found: Labelings
    scale: sp.Expr
    flips: int

    @property
    def masks(self) -> list[int]:
        return [mask ^ self.flips for mask in self.found.witnesses]

    def _target(self, at: SumValues) -> int | None:
        """The labeling that would agree with every sign, or None if the signs are symbols."""
        values = [at[sign] for sign in self.sums]
        return mask_of([value == 1 for value in values]) ^ self.flips if set(values) <= {1, -1} else None

    def _correlations(self, at: SumValues) -> list[sp.Expr]:
        if len(self.found.witnesses) * self.found.size > limits.EXPANDED_TERMS:
            raise UnsupportedError(
                "The formula in the signs would be too long. Give the signs, or use fewer points."
            )
        return [evaluated(form, at) for form in self._forms(sp.S.One)]

    def _forms(self, scale: sp.Expr) -> list[SumWeights]:
        """Return scale·Σ σ_i h_i for each labeling h, as a linear form in the signs."""
        return [
            {sign: (2 * bit - 1) * scale for bit, sign in zip(bits(mask, self.found.size), self.sums)}
            for mask in self.masks
        ]

    def _agreement(self, target: int, masks: Iterable[int]) -> sp.Expr:
        return self.scale * (self.found.size - 2 * min((mask ^ target).bit_count() for mask in masks))

    def value(self, at: SumValues, facts: Facts) -> sp.Expr:
        if (target := self._target(at)) is None:
            return self.scale * sp.Max(*self._correlations(at), evaluate=False)
        return self._agreement(target, self.found.witnesses)

    def upper_value(self, at: SumValues, facts: Facts) -> sp.Expr:
        target = self._target(at)
        assert target is not None
        return self._agreement(target, [*self.found.witnesses, *self.found.doubtful])

    def best(self, at: SumValues, facts: Facts) -> Best:
        if (target := self._target(at)) is None:
            return Best(None)
        nearest = min(self.found.witnesses, key=lambda mask: (mask ^ target).bit_count())
        return Best(dict(self.found.witnesses[nearest]()))

    @cached_property
    def _packed(self) -> np.ndarray:
        """The labelings that were found and then the doubtful ones, as rows of 64-bit words."""
        length = (self.found.size + 63) // 64 * 8
        rows = b"".join(
            (mask ^ self.flips).to_bytes(length, "little")
            for mask in (*self.found.witnesses, *self.found.doubtful)
        )
        return np.frombuffer(rows, dtype="<u8").reshape(-1, length // 8)

    def enclose(self, batch: Batch) -> Bounds:
        size, known = self.found.size, len(self.found.witnesses)
        words = np.zeros((len(batch.signs), self._packed.shape[1] * 8), dtype=np.uint8)
        words[:, : (size + 7) // 8] = np.packbits(batch.signs.dense > 0, axis=1, bitorder="little")
        step, low, high = max(1, 2**18 // self._packed.size), [], []
        for start in range(0, len(words), step):
            distances = np.bitwise_count(words[start : start + step].view("<u8")[:, None] ^ self._packed).sum(
                axis=2, dtype=np.int32
            )
            low.append(distances[:, :known].min(axis=1))
            high.append(distances.min(axis=1))
        return Bounds(size - 2.0 * np.concatenate(low), size - 2.0 * np.concatenate(high)) * constant_bounds(
            self.scale
        )

    def prediction_range(self, features: Features) -> Bounds:
        ends = (join.reduce(self._packed, axis=0).view(np.uint8) for join in (np.bitwise_and, np.bitwise_or))
        low, high = (2.0 * np.unpackbits(end, count=self.found.size, bitorder="little") - 1 for end in ends)
        return Bounds(low, high) * constant_bounds(self.scale)

    def operations(self) -> int:
        return 4 * len(self.found.witnesses) * (1 + self.found.size // 64)

    def is_exact(self) -> bool:
        return not self.found.doubtful

    def odd_part(self) -> SumWeights | None:
        full, known = (1 << self.found.size) - 1, self.found.witnesses
        return {} if self.is_exact() and all(mask ^ full in known for mask in known) else None

    def corners(self) -> list[SumWeights] | None:
        if not self.is_exact() or len(self.found.witnesses) * self.found.size > 20 * limits.EXPANDED_TERMS:
            return None
        return self._forms(self.scale)
