"""Where the table in a data file begins, and what its columns are called."""

import difflib
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import compress, count

from symbound.errors import InputError
from symbound.model.files.numerals import is_number, means_missing
from symbound.model.files.rows import Doubtful, Row, Table, cell_error, loose_name
from symbound.model.files.tablefile import first_rows


@dataclass(frozen=True)
class Heading:
    skipped: int  # rows above the data
    widths: range  # how many cells a row of data may have; any beyond the last must be empty
    names: list[str]  # of the columns that hold anything
    places: list[int]  # of each of those in a row
    has_index: bool  # whether the first column just names the rows

    def column(self, wanted: str | int) -> int:
        text, names = str(wanted).strip(), self.names
        matches = [k for k, name in enumerate(names) if name == text]
        matches = matches or [k for k, name in enumerate(names) if loose_name(name) == loose_name(text)]
        if len(matches) > 1:
            raise InputError(
                f"several columns are called {text!r}. Give its number instead, counting from 1."
            )
        if matches:
            return matches[0]
        if re.fullmatch("[0-9]{1,6}", text) and 1 <= int(text) <= len(names):
            return int(text) - 1
        shown = [name[:60] for name in names[:1000]]
        near = difflib.get_close_matches(text[:60], shown, 1)
        hint = (
            f"Did you mean {near[0]!r}?" if near else f"The columns are {', '.join(map(repr, shown[:20]))}."
        )
        raise InputError(f"there is no column {text[:60]!r}. {hint}")


def holds_data(table: Table, wanted: Collection[str]) -> bool:
    """Whether it has numbers, and the columns that are asked for by name."""
    rows = first_rows(table)
    return any(map(_has_number, rows)) and any(_has_names(row, wanted) for row in rows)


def heading_of(table: Table, wanted: Collection[str]) -> Heading:
    """`wanted` holds the loose names of the columns that are asked for."""
    rows = first_rows(table)
    first = next((k for k, row in enumerate(rows) if _has_number(row)), None)
    if first is None:
        raise _no_numbers(rows)
    width = Counter(len(cells) for _, cells in rows[first:]).most_common(1)[0][0]
    at = _header_row(rows, first, width, wanted)
    if at is None:
        _check_unnamed(rows, first, width, table.delimiter)
    skipped = first if at is None else at + 1
    header, body = None if at is None else rows[at][1], rows[skipped:]
    _check_skipped(rows[:skipped], body[0][1] if body else [])
    if header and _has_row_names(table, len(header), body):
        header = ["", *header]
    expected = width if header is None else len(header)
    places = _filled(table, header or [""] * width, body)
    names = [header[k] if header else f"column {k + 1}" for k in places]
    has_index = len(names) > 1 and names[0] in ("", "Unnamed: 0") and _names_rows(body, places[0])
    return Heading(skipped, range(min(expected, width), expected + 1), names, places, has_index)


def _has_number(row: Row) -> bool:
    return any(map(is_number, row[1]))


def _has_names(row: Row, wanted: Collection[str]) -> bool:
    return not wanted or set(wanted) <= set(map(loose_name, row[1]))


def _count(row: Row) -> int:
    return sum(map(bool, row[1]))


def _header_row(rows: list[Row], first: int, width: int, wanted: Collection[str]) -> int | None:
    """`first` is the first row with a number."""
    full = Counter(map(_count, filter(_has_number, rows))).most_common(1)[0][0]
    data = next(k for k, row in enumerate(rows) if _has_number(row) and _count(row) >= full)
    if len(rows) > 1 and not rows[0][1][0] and _is_counting(rows[0][1][1:]):
        return 0  # pandas numbers the columns that have no names
    words = [k for k in range(data) if not _has_number(rows[k])]
    named = [k for k, row in enumerate(rows) if wanted and _has_names(row, wanted)]
    for k in named:
        is_wide = _count(rows[k]) >= min(full, 2) and len(rows[k][1]) >= len(rows[data][1]) - 1
        if is_wide and (k in words or named == [data]):  # a label may recur, and a title does not
            return k
    if width == 1:  # only an empty row sets a title off from the header
        is_set_off = first > 1 and rows[first - 1][0] > rows[first - 2][0] + 1
        return first - 1 if is_set_off else 0 if first else None
    for k in words:
        cells = rows[k][1]
        is_full = _count(rows[k]) > 1 and _count(rows[k]) + (not cells[0]) >= full
        if is_full and all(re.search(r"\w", cell) and not means_missing(cell) for cell in cells if cell):
            return k
    # Lines of words above the table are a title if they fill one cell.
    fuller = next((k for k in range(first) if _count(rows[k]) > 1), None)
    above = rows[first - 1][1]
    return first - 1 if fuller is None and first and len(above) == width and not above[0] else fuller


def _is_counting(cells: list[str]) -> bool:
    return bool(cells) and all(cell == str(k) for k, cell in enumerate(cells))


def _check_unnamed(rows: list[Row], first: int, width: int, delimiter: str) -> None:
    (line, cells), others = rows[first], rows[first + 1 :]
    if first and width == 2 and delimiter == "," and cells[-1].isdigit():
        raise InputError(
            f"row {line} could be two numbers under a title, or one with a decimal comma. Name both "
            "columns, or use decimal points."
        )
    if _is_counting(cells) and len(others) > 4:
        decimals = [all("." in cell for cell in column) for column in zip(*(row[1] for row in others))]
        if sum(decimals) > 1:
            raise InputError(
                f"row {line} counts from 0, so it could be a point, or the header that pandas writes for "
                "unnamed columns. Name the columns."
            )


def _check_skipped(rows: list[Row], point: list[str]) -> None:
    """A first point whose values are all missing must not pass for a title or a header."""
    numeric = [k for k, cell in enumerate(point) if is_number(cell)]
    for line, cells in rows:
        filled = [k for k in numeric if k < len(cells) and cells[k]]
        is_lost = line == rows[-1][0] and all(isinstance(cell, Doubtful) for cell in cells if cell)
        if filled and (is_lost or all(means_missing(cells[k]) for k in filled)):
            raise _unusable(line, filled[0], cells[filled[0]])


def _unusable(line: int, place: int, cell: str) -> InputError:
    problem = cell.reason if isinstance(cell, Doubtful) else "it is missing. Fill it in, or remove the row."
    return cell_error(line, f"column {place + 1}", problem)


def _no_numbers(rows: list[Row]) -> InputError:
    for line, cells in rows:
        for place, cell in enumerate(cells):
            if cell and isinstance(cell, Doubtful):
                return _unusable(line, place, cell)
    example = f" Row {rows[1][0]} begins with {rows[1][1][0][:40]!r}." if len(rows) > 1 else ""
    return InputError(
        f"there is no row of numbers near the top, so the sample is empty.{example} Give a row for each "
        "point, split by commas, semicolons or tabs."
    )


def _has_row_names(table: Table, titles: int, body: list[Row]) -> bool:
    """R's write.table gives their column no title at all. A decimal comma also adds a cell to each row."""
    are_words = table.delimiter != "," and not any(is_number(cells[0]) for _, cells in body)
    return (
        all(len(cells) == titles + 1 and cells[0] and cells[-1] for _, cells in body)
        and (table.quotes_first_cells or are_words)
        and _names_rows(body, 0)
    )


def _names_rows(body: list[Row], place: int) -> bool:
    names = [cells[place] if place < len(cells) else "" for _, cells in body]
    return len(set(names)) == len(names) and all(name.isdigit() or not is_number(name) for name in names)


def _filled(table: Table, header: list[str], body: list[Row]) -> list[int]:
    """Only a column with no title, and nothing in its first rows, makes it read the whole table."""
    empty = {k for k, title in enumerate(header) if not title}
    for rows in (body, table):
        for line, cells in rows:
            if not empty:
                break
            if body and line >= body[0][0]:
                empty.difference_update(compress(count(), cells))
    return [k for k in range(len(header)) if k not in empty]
