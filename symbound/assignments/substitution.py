"""Substitute the drawn values of a variant into a problem."""

from collections.abc import Collection, Iterator, Mapping
from decimal import Decimal
from typing import Any

from symbound.language.text_names import names_in_text, with_values

_NOT_FORMULAS = (
    "ask", "data", "label", "inputs", "theorem", "lemma", "convention", "method", "form", "unknown", "source",
)  # fmt: skip


def names_in(problem: Mapping[str, Any]) -> set[str]:
    """Return the names that occur in the problem's formulas."""

    def walk(value: Any) -> Iterator[str]:
        if isinstance(value, str):
            yield from names_in_text(value)
        elif isinstance(value, list | dict):
            for item in value if isinstance(value, list) else _formulas(value).values():
                yield from walk(item)

    return set(walk(dict(problem)))


def _formulas(problem: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in problem.items() if key not in _NOT_FORMULAS}


def put_in(problem: Mapping[str, Any], drawn: Mapping[str, Any], names: Collection[str]) -> dict[str, Any]:
    """Return the problem with the drawn value in place of each of these names, in every formula."""

    def filled(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(filled, value))
        if isinstance(value, dict):
            return value | {key: filled(item) for key, item in _formulas(value).items()}
        if not isinstance(value, str):
            return value
        if value.strip() in names:
            return drawn[value.strip()]
        return with_values(value, {name: spelled(drawn[name]) for name in names})

    found: dict[str, Any] = filled(dict(problem))
    return found


def spelled(value: Any) -> str:
    """Return a drawn value as text of the declaration language."""
    if isinstance(value, list):
        return ", ".join(f"({spelled(item)})" if isinstance(item, list) else spelled(item) for item in value)
    return f"{Decimal(repr(value)):f}" if isinstance(value, float) else str(value)
