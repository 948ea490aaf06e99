"""The options of a simulation under a distribution, and the wording of its results."""

from collections.abc import Sequence

import sympy as sp

from symbound.derivation import notation as nt
from symbound.language.numbers import from_python


def give_values(names: Sequence[str]) -> str:
    """The remedy where a simulation meets symbols."""
    return f"give {', '.join(names)} {'a value' if len(names) == 1 else 'values'}"


def rounded(number: float, digits: int) -> sp.Expr:
    return sp.Float(float(f"{number:.{digits}g}")) if number else sp.S.Zero


def as_decimals(value: sp.Expr) -> sp.Expr:
    """Show a float with just the digits that it was rounded to."""
    return nt.Shown(nt.Decimal(from_python(value)), value) if value.is_Float else value
