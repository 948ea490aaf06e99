"""Identify and read the columns of a worked table: the signs, the optional weights, and the value."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from symbound.checking.grading.answers import text_of
from symbound.errors import InputError
from symbound.language.tokens import canonical_name

_VALUE_TITLES = ("value", "supremum", "sup", "max", "maximum", "score", "answer")
_SIGN = re.compile(r"[-+]1(?:[.,]0+(?![0-9]))?|1(?:\.0+)?|[-+]")


def bare_title(title: object) -> str:
    """Normalise a column title: w0 for $w_{0}$, and sigma1 for σ₁."""
    text = re.sub(r"[\s$\\{}]", "", str(title)).translate(str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789"))
    return canonical_name(text) if text[:1].isalpha() else text


def sign_position(title: object) -> int | None:
    """Return i for the column of σ_i, 0 for a column with all the signs, and None for any other."""
    match = re.fullmatch("(?:sigmas?|signs?|signvector)([1-9][0-9]{0,5})?", bare_title(title).lower())
    return int(match[1] or 0) if match else None


@dataclass(frozen=True)
class Columns:
    """The titles of a worked table, sorted by what their columns hold."""

    signs: list[object]
    weights: dict[object, list[str]]  # from a title to the parameters in its column
    value: object

    @classmethod
    def of(cls, titles: Sequence[object], size: int, vectors: Mapping[str, list[str]]) -> "Columns":
        names = {name: [name] for vector in vectors.values() for name in vector}
        held = {**names, **vectors}
        held |= {name.upper(): held[name] for name in held if name.upper() not in held}
        weights = {title: held[bare_title(title)] for title in titles if bare_title(title) in held}
        signs = sorted(
            (t for t in titles if t not in weights and sign_position(t) is not None), key=_position
        )
        if list(map(sign_position, signs)) not in ([0], list(range(1, size + 1))):
            raise InputError(f"The table needs the columns sigma1 to sigma{size}, or one column 'signs'.")
        given = sorted(name for own in weights.values() for name in own)
        if given and given != sorted(names):
            raise InputError(f"Give each of {', '.join(names)} one column, or leave them all out.")
        others = [title for title in titles if title not in weights and title not in signs and title != ""]
        values = [title for title in others if bare_title(title).lower() in _VALUE_TITLES] or others
        if len(values) != 1:
            raise InputError("The table needs one column of values. Call it 'value'.")
        return cls(signs, weights, values[0])


def _position(title: object) -> int:
    return sign_position(title) or 0


def read_signs(cells: Sequence[object], size: int) -> tuple[int, ...] | None:
    """Read a sign vector from "-+", "(-1, +1)", a list, or one cell for each sign. None if unreadable."""
    items = cells[0] if len(cells) == 1 and isinstance(cells[0], list | tuple) else cells
    text = re.sub("[−–]", "-", " ".join(map(text_of, items)))
    found = _SIGN.findall(text)
    is_plain = not _SIGN.sub("", text).strip(" ,;()[]$'=") and not re.search(r"11|\(1\)", text)
    return tuple(-1 if sign[0] == "-" else 1 for sign in found) if is_plain and len(found) == size else None


def coordinates(cell: object, count: int) -> list[object]:
    """Split a cell into the `count` coordinates of a vector."""
    if count == 1:
        return [cell]
    parts = list(cell) if isinstance(cell, list | tuple) else re.split("[,;]", text_of(cell).strip()[1:-1])
    if len(parts) != count or not (isinstance(cell, list | tuple) or text_of(cell).strip()[0] in "(["):
        raise InputError(f"A vector needs {count} coordinates in brackets.")
    return parts
