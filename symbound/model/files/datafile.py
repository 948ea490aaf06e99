"""Read the points and the labels of a sample from a data file."""

import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbound import limits
from symbound.errors import InputError, TooLargeError
from symbound.model.files.cells import Row, Table, cell_error, is_total
from symbound.model.files.heading import Heading, heading_of, holds_data, loose_column
from symbound.model.files.labelcolumn import LabelColumn
from symbound.model.files.numbercolumn import NumberColumn, is_number
from symbound.model.files.tablefile import errors_name_file, file_and_sheet, read_table
from symbound.model.grid import Grid
from symbound.model.index_columns import counters_among

_BLOCK_CELLS = 20_000
_CORRECT_IT = "Correct it or, if this column is no input, name it as the label or list the inputs."
_USE_SEMICOLONS = "If numbers have decimal commas, split the columns with semicolons."
_FILL_GAPS = "Spaces split the columns, so fill any gap, and put quotes around words that belong together."


@dataclass(frozen=True)
class Columns:
    """The points and labels read from a file, and where they came from."""

    points: Grid
    labels: list[Any] | None
    source: dict[str, Any]
    counters: tuple[str, ...]  # the columns that only number or name the rows, and so were left out


def read_columns(
    path: Path, inputs: Sequence[str | int] | str | int | None, label: str | int | None
) -> Columns:
    """Read the chosen columns. By default the inputs are all columns but the label and row counters."""
    with errors_name_file(path):
        if isinstance(inputs, str | int):
            inputs = str(inputs).split(",")
        if inputs is not None and not hasattr(inputs, "__len__"):
            raise InputError("inputs must be a list of the names or the numbers of columns.")
        sheet, columns, labels, counters = _texts(path, None if inputs is None else list(inputs), label)
        targets = labels.numerals() if labels else None
        spellings = {spelling for each in (*columns, targets) if each for spelling in each.seen}
        points = Grid.of_columns(_numbers(columns, spellings))
        values = labels.cells if labels else None
        if targets:
            values = Grid.of_columns(_numbers([targets], spellings)).as_data(flat=True)
        file = file_and_sheet(path)[0].name + (sheet and f"#{sheet}")
        names = [column.name for column in columns]
        source = {"file": file, "inputs": names, "label": labels and labels.name}
        return Columns(points, values, source, counters)


def _texts(
    path: Path, inputs: list[str | int] | None, label: str | int | None
) -> tuple[str, list[NumberColumn], LabelColumn | None, tuple[str, ...]]:
    """Return the sheet's name, the input columns, the label column, and the names of the row counters.

    Nothing else of the file stays in memory.
    """
    asked = (loose_column(str(each)) for each in (*(inputs or ()), label) if each is not None)
    wanted = {name for name in asked if not re.fullmatch("(column )?[0-9]*", name)}
    table = read_table(path, partial(holds_data, wanted=wanted), is_data=True)
    if table.delimiter == " " and table.may_be_grouped and inputs is None and label is None:
        _check_spaces_in_numbers(table)
    heading = heading_of(table, wanted)
    label_index = None if label is None else heading.column(label)
    indices = _inputs(table, heading, inputs, label_index)
    columns = [NumberColumn(heading.names[k], _CORRECT_IT) for k in indices]
    labels = None if label_index is None else LabelColumn(heading.names[label_index])
    readers: list[tuple[int, NumberColumn | LabelColumn]] = list(zip(indices, columns))
    if label_index is not None and labels:
        readers.append((label_index, labels))
    counters = sorted(set(range(len(heading.names))) - {*indices, label_index}) if inputs is None else []
    rows = _body(table, heading, 1 + max(heading.places[k] for k, _ in readers), is_counted=0 in counters)
    size = max(8, _BLOCK_CELLS // heading.widths[-1])
    while block := list(islice(rows, size)):
        lines = array("q", (line for line, _ in block))
        cells = list(zip(*(row for _, row in block)))
        for k, reader in readers:
            reader.add(lines, cells[heading.places[k]])
        values = len(columns) * columns[0].size
        if values - len(columns) * len(block) <= limits.FILE_EXACT_CELLS < values:  # refuse early
            for column in filter(NumberColumn.begins_beyond_floats, columns):
                raise _too_many_exact(column)
    return table.sheet, columns, labels, tuple(heading.names[k] for k in counters)


def _inputs(table: Table, heading: Heading, inputs: list[str | int] | None, label: int | None) -> list[int]:
    if inputs is None:
        indices = _all_but_counters(heading, label)
    else:
        indices = list(map(heading.column, inputs[: limits.DIMENSION + 1]))
    if len(indices) > limits.DIMENSION:
        raise TooLargeError(f"there are more than {limits.DIMENSION:,} input columns. List the inputs.")
    if not indices or label in indices:
        raise InputError("choose at least one input column, and another column for the label.")
    for k in indices if inputs is None else ():
        if heading.places[k] in table.hidden_columns:
            raise InputError(f"the column {heading.names[k][:60]!r} is hidden. Show it, or list the inputs.")
    return indices


def _all_but_counters(heading: Heading, label: int | None) -> list[int]:
    others = [k for k in range(len(heading.names)) if k != label]
    titles = [heading.names[k] if k else heading.first_title for k in others]

    def unclear(at: int) -> InputError:
        name, cells = heading.names[others[at]], heading.cells(others[at])
        odd = [(row[0], cell) for row, cell in zip(heading.body, cells) if not is_number(cell)]
        if 0 < 2 * len(odd) <= len(cells):
            line, cell = odd[0]
            problem = f"{cell[:40]!r} is not a number, so the row may hold totals or units"
            return cell_error(line, name, f"{problem}. Remove it, or list the inputs.")
        if name:
            return InputError(
                f"the column {name[:60]!r} may be an input, or just number the rows. List the inputs, with "
                "or without it."
            )
        return InputError(
            f"column {others[at] + 1} has no name and may be a row index. Name it, or list the inputs."
        )

    counters = counters_among(titles, lambda at: heading.cells(others[at]), unclear)
    if others and len(counters) == len(others):
        raise unclear(len(others) - 1)
    return [k for at, k in enumerate(others) if at not in counters]


def _check_spaces_in_numbers(table: Table) -> None:
    """Refuse a row in which a space may either separate columns or group digits, as in 12 345."""
    for line, cells in table:
        if len(cells) > 1 and is_number(cells[0]):
            raise InputError(
                f"row {line} holds {' '.join(cells)[:40]!r}, where a space may part two columns or stand "
                "inside one number. List the inputs if these are columns, or else remove the spaces."
            )


def _body(table: Table, heading: Heading, needed: int, is_counted: bool) -> Iterator[Row]:
    """Yield the rows of data, each padded to at least `needed` cells."""
    width, hidden = heading.widths[-1], table.hidden_rows
    line, cells = 0, None
    for number, row in islice(table, heading.skipped, None):
        if number > line + 1 and table.delimiter:
            _check_quotes(number, row, table.delimiter, width)
        line, cells = number, row
        if line in hidden:
            raise InputError(f"row {line} is hidden, so it may or may not be meant. Show it, or delete it.")
        if len(cells) != width:
            if any(cells[width:]) or len(cells) < heading.widths[0]:
                raise InputError(
                    f"row {line} has {len(cells)} cell(s), where {width} are expected. "
                    + (_FILL_GAPS if table.delimiter == " " else _USE_SEMICOLONS)
                )
            cells = cells + [""] * (needed - len(cells))
        yield line, cells
    if cells is None:
        raise InputError("there is no row under the header, so the sample is empty.")
    if width == 1 and table.quoted_blank:
        raise InputError(
            f"row {table.quoted_blank}, column {heading.names[0][:60]!r}: the cell is empty. Fill it in, or "
            "remove the row."
        )
    word = cells[heading.places[0]]
    is_odd = word.casefold() == "average" or (not is_number(word) and all(map(is_number, heading.cells(0))))
    if is_total(word) or (is_counted and is_odd):
        raise InputError(
            f"row {line} begins with {word!r}, so it may sum up the others. Remove or rename it."
        )


def _check_quotes(line: int, cells: list[str], delimiter: str, width: int) -> None:
    """Refuse a cell that seems to have swallowed later rows, because a quote was left open."""
    inner = (part.split(delimiter) for cell in cells for part in cell.split("\n")[1:])
    if any(len(parts) >= width and any(is_number(part.strip(' "')) for part in parts) for parts in inner):
        raise InputError(f"a cell that ends in row {line} runs over several rows. Is a quote left open?")


def _numbers(columns: list[NumberColumn], spellings: set[str]) -> list[NDArray[Any]]:
    arrays, size = [], len(columns) * columns[0].size
    for column in columns:
        blocks = []
        for block in column.values(spellings):
            blocks.append(block)
            if block.dtype == object and size > limits.FILE_EXACT_CELLS:
                raise _too_many_exact(column)
        arrays.append(np.concatenate(blocks))
    return arrays


def _too_many_exact(column: NumberColumn) -> TooLargeError:
    return TooLargeError(
        f"the column {column.name[:60]!r} holds fractions, or more digits than a float does, and such a "
        f"sample may have {limits.FILE_EXACT_CELLS:,} values. Save it with 15 digits."
    )
