"""Find where the table in a data file begins, and what its columns are called."""

import difflib
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import compress, count, dropwhile

from symbound.errors import InputError
from symbound.model.files.cells import Row, Table, UnusableCell, cell_error, loose_name
from symbound.model.files.numbercolumn import is_number, means_missing
from symbound.model.files.tablefile import first_rows
from symbound.model.index_columns import ROW_NAMES, UNCLEAR, counts_rows, names_rows

_OF_INDEX = re.compile(r"|index|level_0|Unnamed: 0[.0-9]*")


@dataclass(frozen=True)
class Heading:
    """The layout of a table: the rows to skip, and the names and positions of its columns."""

    skipped: int  # rows above the data
    widths: range  # how many cells a row of data may have; any beyond the last must be empty
    names: list[str]  # of the non-empty columns
    places: list[int]  # the position of each of those columns in a row
    first_title: str  # the first column's name, or ROW_NAMES or UNCLEAR if the layout suggests a counter
    body: list[Row]  # the first rows of data

    def cells(self, column: int) -> list[str]:
        """Return a column's cells in the first rows of data."""
        return _cells(self.body, self.places[column])

    def column(self, wanted: str | int) -> int:
        """Return the index of the column with this name, or with this number counted from 1."""
        text, names = str(wanted).strip(), self.names
        matches = [k for k, name in enumerate(names) if name == text]
        matches = matches or [k for k, name in enumerate(names) if loose_column(name) == loose_column(text)]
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
        raise InputError(f"there is no column {text[:60]!r}. {hint}", quoted=text)


def loose_column(name: str) -> str:
    """Normalise a column name as `loose_name` does, and drop a leading "# "."""
    return loose_name(name).removeprefix("# ")


def holds_data(table: Table, wanted: Collection[str]) -> bool:
    """Whether the table has numbers, and the columns that are asked for by name."""
    rows = first_rows(table)
    return any(map(_has_number, rows)) and any(_has_names(row, wanted) for row in rows)


def heading_of(table: Table, wanted: Collection[str]) -> Heading:
    """Find the table's layout. `wanted` holds the normalised names of the columns that are asked for."""
    rows = first_rows(table)
    first = next((k for k, row in enumerate(rows) if _has_number(row)), None)
    if first is None:
        raise _no_numbers(rows)
    width = Counter(len(cells) for _, cells in rows[first:]).most_common(1)[0][0]
    is_spaced = table.delimiter == " "
    at = _spaced_header(rows, wanted) if is_spaced else _header_row(rows, first, width, wanted)
    if at is None:
        _check_unnamed(rows, first, width, table.delimiter)
    skipped = first if at is None else at + 1
    header, body = None if at is None else rows[at][1], rows[skipped:]
    _check_skipped(rows[:skipped], body[0][1] if body else [])
    if header and _has_row_names(table, rows[skipped - 1], body):
        header = ["", *header]
    elif header and is_spaced and len(header) != width:
        raise InputError(
            f"row {rows[skipped - 1][0]} has {len(header)} word(s), above {width} columns split by spaces. "
            "Name each column, with quotes around a name that has a space, or begin a title with '# '."
        )
    expected = width if header is None else len(header)
    places = _filled(table, header or [""] * width, body)
    names = [header[k] if header else f"column {k + 1}" for k in places]
    own = names[0] if header and names else None
    title = _first_title(table, own, _cells(body, min(places, default=0)), wanted)
    return Heading(skipped, range(min(expected, width), expected + 1), names, places, title, body)


def _first_title(table: Table, name: str | None, cells: list[str], wanted: Collection[str]) -> str:
    if table.quotes_first_cells and (name == "" or (name is None and names_rows(cells))):
        return ROW_NAMES
    if name is None:  # five rows in order are hardly chance
        is_counting = len(cells) > 4 and counts_rows(cells) and cells == sorted(cells, key=float)
        return UNCLEAR if is_counting else "column 1"
    return UNCLEAR if name == "#" and table.delimiter == " " and not wanted else name  # or it is a comment


def _cells(rows: list[Row], place: int) -> list[str]:
    return [cells[place] if place < len(cells) else "" for _, cells in rows]


def _has_number(row: Row) -> bool:
    return any(map(is_number, row[1]))


def _has_names(row: Row, wanted: Collection[str]) -> bool:
    return not wanted or set(wanted) <= set(map(loose_column, row[1]))


def _count(row: Row) -> int:
    return sum(map(bool, row[1]))


def _header_row(rows: list[Row], first: int, width: int, wanted: Collection[str]) -> int | None:
    """Return the index of the header row, or None. `first` is that of the first row with a number."""
    top = rows[0][1]
    full = Counter(map(_count, filter(_has_number, rows))).most_common(1)[0][0]
    data = next(k for k, row in enumerate(rows) if _has_number(row) and _count(row) >= full)
    if len(rows) > 1 and _is_counting(list(dropwhile(_OF_INDEX.fullmatch, top))) and top[0] != "0":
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


def _spaced_header(rows: list[Row], wanted: Collection[str]) -> int | None:
    """Return the index of the header in a file split by spaces, or None.

    Spaces split a title too, so the header is the last row of words above the data. If equally wide rows
    stand directly above that, it is the first of them.
    """
    if len(rows) > 1 and _is_counting(rows[0][1]) and len(rows[1][1]) == len(rows[0][1]) + 1:
        return 0  # as pandas prints columns that have no names
    numbers = Counter(sum(map(is_number, row[1])) for row in filter(_has_number, rows)).most_common()
    usual = max(numbers, key=lambda each: each[::-1])[0]
    data = next(k for k, row in enumerate(rows) if sum(map(is_number, row[1])) >= usual)
    named = [k for k, row in enumerate(rows) if wanted and _has_names(row, wanted)]
    if named == [data] or (named and named[0] < data):
        return max(k for k in named if k <= data)
    at = max((k for k in range(data) if not _has_number(rows[k])), default=None)
    while at and rows[at - 1][0] + 1 == rows[at][0] and len(rows[at - 1][1]) == len(rows[at][1]):
        at -= 1
    return at


def _is_counting(cells: list[str]) -> bool:
    return bool(cells) and all(cell == str(k) for k, cell in enumerate(cells))


def _check_unnamed(rows: list[Row], first: int, width: int, delimiter: str) -> None:
    """Refuse a table that seems to have no header, if its first row can also be read another way."""
    (line, cells), others = rows[first], rows[first + 1 :]
    if first and width == 2 and delimiter == "," and cells[-1].isdigit():
        raise InputError(
            f"row {line} could be two numbers under a title, or one with a decimal comma. Name both "
            "columns, or use decimal points."
        )
    for place, cell in enumerate(cells if len(others) > 1 else ()):
        is_word = cell and not (is_number(cell) or means_missing(cell) or isinstance(cell, UnusableCell))
        if is_word and all(map(is_number, _cells(others, place))):
            raise InputError(
                f"row {line} has {cell[:40]!r} above numbers, but it holds a number too, so it could be a "
                "header or a point. Ask for a column by its name, or correct the row."
            )
    if _is_counting(cells) and len(others) > 4:
        decimals = [all("." in cell for cell in column) for column in zip(*(row[1] for row in others))]
        if sum(decimals) > 1:
            raise InputError(
                f"row {line} counts from 0, so it could be a point, or the header that pandas writes for "
                "unnamed columns. Name the columns."
            )


def _check_skipped(rows: list[Row], point: list[str]) -> None:
    """Refuse a first point whose values are all missing, which would pass for a title or a header."""
    numeric = [k for k, cell in enumerate(point) if is_number(cell)]
    for line, cells in rows:
        filled = [k for k in numeric if k < len(cells) and cells[k]]
        is_lost = line == rows[-1][0] and all(isinstance(cell, UnusableCell) for cell in cells if cell)
        if filled and (is_lost or all(means_missing(cells[k]) for k in filled)):
            raise _unusable(line, filled[0], cells[filled[0]])


def _unusable(line: int, place: int, cell: str) -> InputError:
    problem = (
        cell.reason if isinstance(cell, UnusableCell) else "it is missing. Fill it in, or remove the row."
    )
    return cell_error(line, f"column {place + 1}", problem)


def _no_numbers(rows: list[Row]) -> InputError:
    for line, cells in rows:
        for place, cell in enumerate(cells):
            if cell and isinstance(cell, UnusableCell):
                return _unusable(line, place, cell)
    example = f" Row {rows[1][0]} begins with {rows[1][1][0][:40]!r}." if len(rows) > 1 else ""
    return InputError(
        f"there is no row of numbers near the top, so the sample is empty.{example} Give a row for each "
        "point, split by commas, semicolons, tabs or spaces."
    )


def _has_row_names(table: Table, header: Row, body: list[Row]) -> bool:
    """Whether the rows begin with a name that the header has no cell for, as R's write.table saves them.

    A decimal comma also adds a cell to each row, so between commas the names must be quoted.
    """
    is_plain = table.delimiter != "," and not table.may_be_grouped and names_rows(_cells(body, 0))
    is_set_off = bool(body) and body[0][0] > header[0] + 1 and table.delimiter == " "  # and so a title
    return (table.quotes_first_cells or (is_plain and not is_set_off)) and all(
        len(cells) == len(header[1]) + 1 and cells[0] and cells[-1] for _, cells in body
    )


def _filled(table: Table, header: list[str], body: list[Row]) -> list[int]:
    """Return the positions of the columns that have a title or any content.

    The whole table is read only if a column has no title and nothing in its first rows.
    """
    empty = {k for k, title in enumerate(header) if not title}
    for rows in (body, table):
        for line, cells in rows:
            if not empty:
                break
            if body and line >= body[0][0]:
                empty.difference_update(compress(count(), cells))
    return [k for k in range(len(header)) if k not in empty]
