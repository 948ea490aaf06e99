"""Pickle deeply nested piecewise functions, which sympy would simplify on loading, in exponential time."""

from dataclasses import dataclass
from typing import Any

import sympy as sp

from symbound.numerics.nesting import build_quickly, has_deep_kinks


def for_pickle(formula: sp.Basic) -> Any:
    """Return the formula, or a stand-in that unpickles as the formula without being simplified."""
    return _Recipe(formula) if has_deep_kinks(formula) else formula


@dataclass(frozen=True)
class _Recipe:
    formula: sp.Basic

    def __reduce__(self) -> tuple[Any, ...]:
        return rebuilt, (self.formula.func, *map(for_pickle, self.formula.args))


def rebuilt(head: type, *parts: sp.Basic) -> sp.Basic:
    """Rebuild one node on unpickling. Pickles refer to this function by name."""
    return build_quickly(head, *parts)
