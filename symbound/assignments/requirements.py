"""The conditions under the key `require`, which the answers of a variant must meet."""

from collections.abc import Iterator
from dataclasses import dataclass

import sympy as sp

from symbound.assignments.fields import Fields
from symbound.derivation.result import Result
from symbound.numerics.facts import Facts

_FLAGS = ("exact", "finite", "nonzero", "rational", "not_vacuous")
_BY_HAND = ("exact", "finite", "nonzero")
_HAND_DENOMINATOR = 16


@dataclass(frozen=True)
class Requirements:
    flags: frozenset[str] = frozenset()
    max_denominator: int = 0  # for no limit

    @classmethod
    def read(cls, fields: Fields) -> "Requirements":
        fields.check(("by_hand", "max_denominator", *_FLAGS))
        by_hand = fields.get("by_hand", bool, False)
        flags = frozenset(flag for flag in _FLAGS if fields.get(flag, bool, by_hand and flag in _BY_HAND))
        largest = fields.get("max_denominator", int, _HAND_DENOMINATOR * by_hand)
        if "max_denominator" in fields.table and largest < 1:
            raise fields.error("max_denominator", "this must be at least 1.")
        return cls(flags, largest)

    def faults(self, result: Result) -> Iterator[str]:
        """Yield each way in which the answer fails, as words that complete "an answer that is ..."."""
        value = result.value
        is_infinite, is_numeric = value.has(sp.oo, -sp.oo), result.kind in ("enclosure", "estimate")
        if "finite" in self.flags and is_infinite:
            yield "infinite"
        if ({"exact", "rational"} & self.flags or self.max_denominator) and is_numeric:
            yield "only numeric"
        if "nonzero" in self.flags and Facts().zero(value):
            yield "zero"
        if "not_vacuous" in self.flags and result.vacuous:
            yield "vacuous"
        if is_infinite or is_numeric or not (self.max_denominator or "rational" in self.flags):
            return
        terms = sp.expand(value).as_coefficients_dict()
        if "rational" in self.flags and any(
            f.is_number for term in terms if term != 1 for f in sp.Mul.make_args(term)
        ):
            yield "irrational"
        if 0 < self.max_denominator < sp.ilcm(1, *(sp.Rational(number).q for number in terms.values())):
            yield f"over a denominator above {self.max_denominator}"
