"""Typed access to one table of a problem file. Every error names the place and the key."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeVar

from symbound.errors import InputError, Piece, nearest

_T = TypeVar("_T")
_KINDS = {
    str: "text in quotes",
    bool: "true or false",
    int: "a whole number",
    dict: "a table",
    list: "a list",
}
_CENTIMETRES = {"cm": 1, "mm": 0.1, "in": 2.54, "pt": 0.03515}
_LARGEST_SPACE = 20


@dataclass(frozen=True)
class Words:
    """Text that the author wrote. It is escaped in the output unless it is marked as LaTeX."""

    text: str = ""
    is_latex: bool = False

    def __bool__(self) -> bool:
        return bool(self.text.strip())


@dataclass(frozen=True)
class Fields:
    """A TOML table, and its place in the file for error messages."""

    table: Mapping[str, Any]
    place: str

    def error(self, key: str, *complaint: Piece) -> InputError:
        return InputError(f"{self.place}, key {key[:60]!r}: ", complaint)

    def check(self, known: Collection[str]) -> None:
        """Refuse any key that is not among the known ones."""
        for key in self.table:
            if key not in known:
                raise self.error(key, f"there is no such key here. {nearest(key, known)}")

    def get(self, key: str, kind: type[_T], default: _T) -> _T:
        value = self.table.get(key, default)
        if type(value) is not kind:
            raise self.error(key, f"this must be {_KINDS[kind]}.")
        return value

    def choice(self, key: str, choices: Collection[str], default: str) -> str:
        if (value := self.get(key, str, default)) not in choices:
            raise self.error(key, f"{value[:40]!r} is not known. {nearest(value, choices)}")
        return value

    def inner(self, key: str) -> "Fields":
        """Return the table under this key, which is empty if the key is missing."""
        return Fields(self.get(key, dict, {}), f"{self.place}, table {key!r}")

    def tables(self, key: str, header: str) -> list[dict[str, Any]]:
        found = self.table.get(key, [])
        if not isinstance(found, list) or not all(isinstance(each, dict) for each in found):
            raise self.error(key, f"begin each one with the line [[{header}]], in double brackets.")
        return found

    def words(self, key: str) -> Words:
        """Return the text under this key, or the LaTeX under the key with the suffix _latex."""
        if key in self.table and f"{key}_latex" in self.table:
            raise self.error(key, f"give it or {key}_latex, not both.")
        if f"{key}_latex" not in self.table:
            value = self.table.get(key, "")  # TOML reads a bare date or year as something other than text
            return Words(self.get(key, str, "") if isinstance(value, list | dict | bool) else str(value))
        text = self.get(f"{key}_latex", str, "")
        if re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f]|\t[a-z]|\r[a-z]", text):
            raise self.error(
                f"{key}_latex", "in double quotes, TOML swallows backslashes. Use single quotes."
            )
        return Words(text, is_latex=True)

    def marks(self) -> Fraction | None:
        value = self.table.get("marks")
        if value is not None and (type(value) not in (int, float) or not 0 <= value < 10**6):
            raise self.error("marks", "this must be a number that is not negative, without quotes.")
        return None if value is None else Fraction(str(value))

    def space(self) -> str:
        """Return the room to leave for an answer, as a TeX length, or "" for none."""
        value = self.table.get("space", 0)
        match = re.fullmatch(r"\s*([0-9]+(?:\.[0-9]+)?)\s*(cm|mm|in|pt)?\s*", str(value))
        if not match or float(match[1]) * _CENTIMETRES[match[2] or "cm"] > _LARGEST_SPACE:
            raise self.error("space", f'give a length up to {_LARGEST_SPACE}cm, such as "4cm" or "2in".')
        return f"{match[1]}{match[2] or 'cm'}" if float(match[1]) else ""
