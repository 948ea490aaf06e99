"""Columns from a delimited text file, as people save one."""

import csv
import difflib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from symbound.errors import InputError
from symbound.model.delimited import Row, decoded, delimiter_of, loose_name, split_rows

_DIGITS = r"[+-]?(?:[0-9]+{0}?[0-9]*|{0}[0-9]+)(?:[eE][+-]?[0-9]+)?"
_WITH_POINT, _WITH_COMMA = (re.compile(_DIGITS.format(mark)) for mark in (r"\.", ","))
_FRACTION = re.compile(r"[+-]?[0-9]+/0*[1-9][0-9]*")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")


@dataclass(frozen=True)
class Columns:
    points: list[list[Any]]
    labels: list[Any] | None
    input_names: list[str]
    label_name: str | None


def read_columns(path: Path, inputs: Sequence[str | int] | str | None, label: str | int | None) -> Columns:
    try:
        return _columns(decoded(path), inputs, label)
    except (InputError, csv.Error) as error:
        raise InputError(f"{path.name}: {error}") from None


def _is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in (_WITH_POINT, _WITH_COMMA, _FRACTION))


def _table(text: str) -> tuple[list[str], list[Row]]:
    """The names of the columns, and the rows of data."""
    rows = split_rows(text, delimiter_of(text))
    first = next((k for k, (_, cells) in enumerate(rows) if any(map(_is_number, cells))), None)
    if first is None:
        raise InputError("there is no row of numbers, so the sample is empty.")
    width = Counter(len(cells) for _, cells in rows[first:]).most_common(1)[0][0]
    # Lines of words above the table are a title if they fill one cell; the first fuller one is the header.
    start = next(
        (k for k, (_, cells) in enumerate(rows[:first]) if sum(map(bool, cells)) > 1),
        0 if width == 1 else first,
    )
    if start == first > 0 and len(rows[first - 1][1]) == width and not rows[first - 1][1][0]:
        start -= 1
    if start == first > 0 and width == 2 and delimiter_of(text) == "," and rows[first][1][-1].isdigit():
        raise InputError(
            f"row {rows[first][0]} could be two numbers under a title, or one with a decimal comma. Name "
            "both columns, or use decimal points."
        )
    header = rows[start][1] if start < first else None
    body = rows[start + (header is not None) :]
    expected = width if header is None else len(header)
    for line, cells in body:
        if (len(cells) != expected and any(cells[expected:])) or len(cells) < min(expected, width):
            raise InputError(
                f"row {line} has {len(cells)} cell(s), where {expected} are expected. "
                "If numbers have decimal commas, split the columns with semicolons."
            )
    filled = [
        k
        for k in range(expected)
        if (header and header[k]) or any(k < len(cells) and cells[k] for _, cells in body)
    ]
    names = [header[k] if header else f"column {k + 1}" for k in filled]
    return names, [(line, [cells[k] if k < len(cells) else "" for k in filled]) for line, cells in body]


def _index(wanted: str | int, names: list[str]) -> int:
    text = str(wanted).strip()
    matches = [k for k, name in enumerate(names) if name == text] or [
        k for k, name in enumerate(names) if loose_name(name) == loose_name(text)
    ]
    if len(matches) > 1:
        raise InputError(f"several columns are called {text!r}. Give its number instead, counting from 1.")
    if matches:
        return matches[0]
    if re.fullmatch("[0-9]{1,6}", text) and 1 <= int(text) <= len(names):
        return int(text) - 1
    near = difflib.get_close_matches(text, names, 1)
    hint = f"Did you mean {near[0]!r}?" if near else f"The columns are {', '.join(map(repr, names[:20]))}."
    raise InputError(f"there is no column {text!r}. {hint}")


def _numbers(cells: list[tuple[int, str]], name: str) -> list[Any]:
    """Floats where they print as the cell does; text where a float would round it."""
    for line, cell in cells:
        if not _is_number(cell):
            problem = f"{cell[:40]!r} is not a number" if cell else "the cell is empty"
            raise InputError(
                f"row {line}, column {name!r}: {problem}. Correct it or, if this column is no input, "
                "name it as the label or list the inputs."
            )
    commas = [(line, cell) for line, cell in cells if "," in cell]
    if commas and (
        all(_GROUPED.fullmatch(cell) for _, cell in commas) or any("." in cell for _, cell in cells)
    ):
        raise InputError(
            f"row {commas[0][0]}, column {name!r}: the comma in {commas[0][1]!r} could mark decimals or "
            "thousands. "
            "Save the file with decimal points and no thousands separators."
        )
    return [_number(cell.replace(",", ".")) for _, cell in cells]


def _number(cell: str) -> int | float | str:
    if len(cell) < 16 and cell.lstrip("+-").isdigit():
        return int(cell)
    if "/" in cell:
        return cell
    survives = (len(cell) <= 16 and "." in cell and "e" not in cell.lower()) or repr(float(cell)) == cell
    return float(cell) if survives else cell


def _columns(text: str, inputs: Sequence[str | int] | str | None, label: str | int | None) -> Columns:
    names, rows = _table(text)
    label_index = None if label is None else _index(label, names)
    if inputs is None:
        indices = [k for k in range(len(names)) if k != label_index]
        if unnamed := [k + 1 for k in indices if not names[k]]:
            raise InputError(
                f"column {unnamed[0]} has no name and may be a row index. Name it, or list the inputs."
            )
    else:
        indices = [_index(name, names) for name in (inputs.split(",") if isinstance(inputs, str) else inputs)]
    if not indices or label_index in indices:
        raise InputError("choose at least one input column, and another column for the label.")
    columns = [_numbers([(line, cells[k]) for line, cells in rows], names[k]) for k in indices]
    labels = (
        None
        if label_index is None
        else _labels([(line, cells[label_index]) for line, cells in rows], names[label_index])
    )
    label_name = None if label_index is None else names[label_index]
    return Columns(list(map(list, zip(*columns))), labels, [names[k] for k in indices], label_name)


def _labels(cells: list[tuple[int, str]], name: str) -> list[Any]:
    if all(_is_number(cell) or not cell for _, cell in cells):
        return _numbers(cells, name)
    for line, cell in cells:
        if not cell:
            raise InputError(
                f"row {line}, column {name!r}: the label is missing. Fill it in, or remove the row."
            )
    return [cell for _, cell in cells]
