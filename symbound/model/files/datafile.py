"""The points and the labels in a data file."""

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
from symbound.model.files.heading import Heading, heading_of, holds_data
from symbound.model.files.labelcolumn import LabelColumn
from symbound.model.files.numerals import Numerals, is_number
from symbound.model.files.rows import Row, Table, is_total, loose_name
from symbound.model.files.tablefile import file_and_sheet, naming, read_table
from symbound.model.grid import Grid

_BLOCK_CELLS = 20_000
_CORRECT_IT = "Correct it or, if this column is no input, name it as the label or list the inputs."


@dataclass(frozen=True)
class Columns:
    points: Grid
    labels: list[Any] | None
    source: dict[str, Any]


def read_columns(
    path: Path, inputs: Sequence[str | int] | str | int | None, label: str | int | None
) -> Columns:
    with naming(path):
        if isinstance(inputs, str | int):
            inputs = str(inputs).split(",")
        if inputs is not None and not hasattr(inputs, "__len__"):
            raise InputError("inputs must be a list of the names or the numbers of columns.")
        sheet, columns, labels = _texts(path, None if inputs is None else list(inputs), label)
        targets = labels.numerals() if labels else None
        spellings = {spelling for each in (*columns, targets) if each for spelling in each.seen}
        points = Grid.of_columns(_numbers(columns, spellings))
        values = labels.cells if labels else None
        if targets:
            values = Grid.of_columns(_numbers([targets], spellings)).as_data(flat=True)
        file = file_and_sheet(path)[0].name + (sheet and f"#{sheet}")
        names = [column.name for column in columns]
        return Columns(points, values, {"file": file, "inputs": names, "label": labels and labels.name})


def _texts(
    path: Path, inputs: list[str | int] | None, label: str | int | None
) -> tuple[str, list[Numerals], LabelColumn | None]:
    """The name of the sheet, and the chosen columns. Nothing else of the file stays in memory."""
    asked = (loose_name(str(each)) for each in (*(inputs or ()), label) if each is not None)
    wanted = {name for name in asked if not re.fullmatch("(column )?[0-9]*", name)}
    table = read_table(path, partial(holds_data, wanted=wanted), is_streamed=True)
    heading = heading_of(table, wanted)
    label_index = None if label is None else heading.column(label)
    indices = _inputs(table, heading, inputs, label_index)
    columns = [Numerals(heading.names[k], _CORRECT_IT) for k in indices]
    labels = None if label_index is None else LabelColumn(heading.names[label_index])
    readers: list[tuple[int, Numerals | LabelColumn]] = list(zip(indices, columns))
    if label_index is not None and labels:
        readers.append((label_index, labels))
    rows = _body(table, heading, 1 + max(heading.places[k] for k, _ in readers))
    size = max(8, _BLOCK_CELLS // heading.widths[-1])
    while block := list(islice(rows, size)):
        lines = array("q", (line for line, _ in block))
        cells = list(zip(*(row for _, row in block)))
        for k, reader in readers:
            reader.add(lines, cells[heading.places[k]])
        values = len(columns) * columns[0].size
        if values - len(columns) * len(block) <= limits.FILE_EXACT_CELLS < values:  # so as not to read on
            for column in filter(Numerals.begins_beyond_floats, columns):
                raise _too_many_exact(column)
    return table.sheet, columns, labels


def _inputs(table: Table, heading: Heading, inputs: list[str | int] | None, label: int | None) -> list[int]:
    if inputs is None:
        indices = [k for k in range(heading.has_index, len(heading.names)) if k != label]
    else:
        indices = list(map(heading.column, inputs[: limits.DIMENSION + 1]))
    if len(indices) > limits.DIMENSION:
        raise TooLargeError(f"there are more than {limits.DIMENSION:,} input columns. List the inputs.")
    if not indices or label in indices:
        raise InputError("choose at least one input column, and another column for the label.")
    for k in indices if inputs is None else ():
        if not heading.names[k]:
            raise InputError(
                f"column {k + 1} has no name and may be a row index. Name it, or list the inputs."
            )
        if heading.places[k] in table.hidden_columns:
            raise InputError(f"the column {heading.names[k][:60]!r} is hidden. Show it, or list the inputs.")
    return indices


def _body(table: Table, heading: Heading, needed: int) -> Iterator[Row]:
    """The rows of data, each with at least the cells that are needed."""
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
                    "If numbers have decimal commas, split the columns with semicolons."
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
    if is_total(word := cells[heading.places[0]]):
        raise InputError(
            f"row {line} begins with {word!r}, so it may sum up the others. Remove or rename it."
        )


def _check_quotes(line: int, cells: list[str], delimiter: str, width: int) -> None:
    """A quote that is left open swallows the rows after it."""
    inner = (part.split(delimiter) for cell in cells for part in cell.split("\n")[1:])
    if any(len(parts) >= width and any(is_number(part.strip(' "')) for part in parts) for parts in inner):
        raise InputError(f"a cell that ends in row {line} runs over several rows. Is a quote left open?")


def _numbers(columns: list[Numerals], spellings: set[str]) -> list[NDArray[Any]]:
    arrays, size = [], len(columns) * columns[0].size
    for column in columns:
        blocks = []
        for block in column.values(spellings):
            blocks.append(block)
            if block.dtype == object and size > limits.FILE_EXACT_CELLS:
                raise _too_many_exact(column)
        arrays.append(np.concatenate(blocks))
    return arrays


def _too_many_exact(column: Numerals) -> TooLargeError:
    return TooLargeError(
        f"the column {column.name[:60]!r} holds fractions, or more digits than a float does, and such a "
        f"sample may have {limits.FILE_EXACT_CELLS:,} values. Save it with 15 digits."
    )
