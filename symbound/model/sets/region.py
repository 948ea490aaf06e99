"""A set that has no support function in closed form. Only numeric methods take it."""

from dataclasses import dataclass

import sympy as sp

from symbound.derivation import notation as nt


@dataclass(frozen=True)
class Region:
    symbols: tuple[sp.Symbol, ...]
    constraints: tuple[sp.Basic, ...]

    def written(self) -> sp.Expr:
        return nt.Listing(*self.constraints)
