"""Represent exact values as integers, so that integer algorithms can work on them.

One such algorithm is here: a quick proof that some rational vectors span the whole space.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import sympy as sp
from flint import nmod_mat

from symbound.numerics.balls import rational_bounds

_BITS = 192


def as_integers(values: Sequence[sp.Expr]) -> tuple[sp.Expr, list[int]] | None:
    """Return (unit, integers) with values = unit·integers, or None if there is no common unit."""
    rests, ratios = set(), []
    for value in values:
        ratio, rest = (value, sp.S.One) if value.is_Rational else value.primitive()
        if not value.is_Rational and rest.could_extract_minus_sign():
            ratio, rest = -ratio, -rest
        ratios.append(ratio)
        if ratio.p:
            rests.add(rest)
    if len(rests) > 1:
        return None
    denominator = math.lcm(*{ratio.q for ratio in ratios})
    integers = [ratio.p * (denominator // ratio.q) for ratio in ratios]
    common = math.gcd(*integers) or 1
    return sp.Rational(common, denominator) * sp.Mul(*rests), [a // common for a in integers]


def as_integer_rows(rows: Sequence[Sequence[sp.Expr]]) -> tuple[sp.Expr, list[list[int]]] | None:
    scaled, width = as_integers([value for row in rows for value in row]), len(rows[0])
    if scaled is None:
        return None
    unit, integers = scaled
    return unit, [integers[k * width : (k + 1) * width] for k in range(len(rows))]


@dataclass(frozen=True)
class Packing:
    """An encoding of irrational constants as long integers, which preserves sums.

    The high digits of each integer approximate its constant. The low digits hold the exact coefficient of
    each irrational part. So a signed sum has its sign at the top and its exact value at the bottom.
    """

    integers: list[int]
    parts: list[sp.Expr]
    base: int
    denominator: int
    doubt: int  # a nonzero signed sum that is this small might have the wrong sign

    @classmethod
    def of(cls, values: Sequence[sp.Expr]) -> "Packing | None":
        if not all(value.is_number for value in values):
            return None
        rows = [sp.expand_mul(sp.expand_log(value, factor=True)).as_coefficients_dict() for value in values]
        parts = list(dict.fromkeys(part for row in rows for part in row))
        bounds = [found for part in parts if (found := rational_bounds(part, 2 * _BITS))]
        if len(bounds) < len(parts):
            return None
        denominator = math.lcm(*(sp.S(share).q for row in rows for share in row.values()))
        shares = [[int(row.get(part, 0) * denominator) for part in parts] for row in rows]
        mass = sum(abs(share) for row in shares for share in row) + 1
        base = mass << (len(values) + 1)
        top = base ** len(parts)
        # Tiny parts, such as exp(-500), need more digits after the point.
        scale = 2**_BITS * math.ceil(max([1, *(1 / abs(low) for low, _ in bounds if low)]))
        digits = [int(low * scale) * top + base**k for k, (low, _) in enumerate(bounds)]
        error = max(int((high - low) * scale) for low, high in bounds) + 3
        integers = [sum(share * digit for share, digit in zip(row, digits)) for row in shares]
        return cls(integers, parts, base, denominator, mass * error * top)

    def unpack(self, total: int) -> sp.Expr:
        """Decode the exact value of a total of signed sums over at most 2^n sign vectors."""
        terms = []
        for part in self.parts:
            share = (total + self.base // 2) % self.base - self.base // 2
            total = (total - share) // self.base
            terms.append(sp.Rational(share, self.denominator) * part)
        return sp.Add(*terms)


_PRIME = 2**61 - 1


def spanning_rows(rows: Sequence[Sequence[sp.Expr]]) -> list[int] | None:
    """Return the indices of rows that form a basis, or None if no basis is found.

    It works modulo a prime to keep the numbers short: vectors independent modulo a prime are independent.
    """
    if not rows or len(rows) < len(rows[0]) or not all(a.is_Rational for row in rows for a in row):
        return None
    residues = [[a % _PRIME for a in scaled[1]] for row in rows if (scaled := as_integers(row))]
    echelon, rank = nmod_mat(residues, _PRIME).transpose().rref()
    if rank < len(rows[0]):
        return None
    return [next(k for k, a in enumerate(row) if int(a)) for row in echelon.tolist()]
