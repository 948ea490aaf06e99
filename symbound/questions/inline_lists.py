"""Parse lists, named values and tables that are typed on one line."""

import re
from typing import Any

from symbound import limits
from symbound.errors import InputError
from symbound.language.parser import parse_list

_OUTSIDE_BRACKETS = r",(?![^()]*\))"


def items(text: str) -> list[str]:
    """Split a list at its outermost commas."""
    return [node.place.text for node in parse_list(text)]


def whole_numbers(text: Any) -> list[int]:
    """Parse text such as "1, 2, 5" or "1..5". A list of integers is returned unchanged."""
    if isinstance(text, list) and all(type(item) is int for item in text):
        return text
    found: list[int] = []
    for item in str(text).split(","):
        match = re.fullmatch(r"\s*([0-9]{1,15})(?:\s*\.\.\s*([0-9]{1,15}))?\s*", item)
        numbers = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not 0 < len(numbers) <= limits.FINITE_SET:
            raise InputError(
                f'Expected whole numbers, such as "1, 2, 5" or "1..5", but got {item[:40]!r}.',
                quoted=str(text),
            )
        found += numbers
    return found


def assignments(text: str) -> dict[str, str]:
    """Parse text such as "a = 0, w = (1, 2)" into the text of each name's value."""
    nodes = parse_list(text.replace(";", ","))
    if not all(
        node.kind == "compare" and node.text == "=" and node.children[0].kind == "name" for node in nodes
    ):
        raise InputError('Give each value as name = value, as in "M = 10, eps = 0.05".')
    found = {node.children[0].text: node.children[1].place.text for node in nodes}
    if len(found) < len(nodes):
        raise InputError("A name is given two values. Give it one.")
    return found


def rows(text: Any) -> list[Any]:
    """Parse a table such as "1, yes: 0.5; (0, 2), no: 0.5" into rows. A list is returned unchanged."""
    if isinstance(text, list):
        return text
    entries = [entry.rpartition(":") for entry in str(text).split(";") if entry.strip()]
    if not entries or not all(keys.strip() for keys, _, _ in entries):
        raise InputError('Write a table as entries that are split by ";", as in "0, -1: 0.4; 1, 1: 0.6".')
    return [
        [part.strip() for part in (*re.split(_OUTSIDE_BRACKETS, keys), value)] for keys, _, value in entries
    ]
