"""Pickling of deeply nested kinks, which sympy would simplify as it loads them, in exponential time."""

from dataclasses import dataclass
from typing import Any

import sympy as sp

from symbound.language.nesting import built, has_deep_kinks


def for_pickle(formula: sp.Basic) -> Any:
    """The formula, or something that unpickles as the formula."""
    return _Recipe(formula) if has_deep_kinks(formula) else formula


@dataclass(frozen=True)
class _Recipe:
    formula: sp.Basic

    def __reduce__(self) -> tuple[Any, ...]:
        return rebuilt, (self.formula.func, *map(for_pickle, self.formula.args))


def rebuilt(head: type, *parts: sp.Basic) -> sp.Basic:
    """Pickles name this function."""
    return built(head, *parts)
