"""A set that has no support function in closed form. Only numeric methods take it."""

from collections.abc import Sequence
from dataclasses import dataclass

import sympy as sp

from symbound.derivation import notation as nt
from symbound.numerics.facts import Facts


@dataclass(frozen=True)
class Region:
    symbols: tuple[sp.Symbol, ...]
    constraints: tuple[sp.Basic, ...]

    is_finite = False

    def conditions(self, facts: Facts) -> Sequence[sp.Basic]:
        return self.constraints

    def written(self) -> sp.Expr:
        return nt.Listing(*self.constraints)
