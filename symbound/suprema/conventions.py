"""The three definitions of Rademacher complexity that books use."""

from dataclasses import dataclass

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.steps import Given, say
from symbound.errors import InputError


@dataclass(frozen=True)
class Convention:
    """A definition of the complexity: its factor numerator/n, and whether it takes an absolute value."""

    name: str
    numerator: int
    is_absolute: bool

    def factor(self, size: sp.Expr) -> sp.Expr:
        return sp.S.One if size == self.numerator == 1 else nt.Over(self.numerator, size)

    def given(self) -> Given:
        absolute = "the absolute value of the sum" if self.is_absolute else "no absolute value"
        factor = nt.Over(self.numerator, sp.Symbol("n"))
        return Given(f"Convention ({self.name})", say("The factor {}, and {}.", factor, absolute))


_CONVENTIONS = (
    Convention("standard", 1, False),
    Convention("absolute", 1, True),
    Convention("bartlett-mendelson", 2, True),
)


def convention_named(name: object) -> Convention:
    for convention in _CONVENTIONS:
        if convention.name == name:
            return convention
    raise InputError(
        f"Unknown convention {name!r}. Choose {', '.join(repr(c.name) for c in _CONVENTIONS)}.",
        keys=["convention"],
    )
