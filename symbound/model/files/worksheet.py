"""The cells of one sheet of a workbook, as the text that a CSV file would hold."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from operator import itemgetter
from typing import Any

from python_calamine import CalamineWorkbook, CellError

from symbound.model.files.cells import Day, Row, Table, Uncomputed, UnusableCell, tidy
from symbound.model.files.sheet_survey import Book, Note, Survey, corners

_LABELS = 1_000
_IS_DATE = (
    "the cell is a date or a time, which is what a spreadsheet makes of a typed 1/2. Format the column as "
    "text, and type it again."
)
_IS_ERROR = "the cell holds the error {}. Correct its formula."
_IS_UNCOMPUTED = (
    "the value of its formula was not saved. Open the workbook in a spreadsheet, recalculate it (in "
    "LibreOffice, with Ctrl+Shift+F9), and save it."
)
_IS_MERGED = "the cell is merged with another. Unmerge them, and fill it in."


def _text_of(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, str):
        return tidy(value).strip()
    if isinstance(value, int):  # a bool too
        return str(value).upper()
    if isinstance(value, CellError):
        return UnusableCell.of(value.value, _IS_ERROR.format(ascii(value.value[:20])))
    day = str(value).removesuffix(" 00:00:00")
    return (UnusableCell if ":" in day else Day).of(day, _IS_DATE)


def _noted_text_of(value: object, note: Note) -> str:
    if note.is_uncomputed:
        return Uncomputed.of("=…", _IS_UNCOMPUTED)
    if not isinstance(value, float):
        return _text_of(value)
    # A spreadsheet shows 15 digits of what it computes, so =0.1+0.2 is 0.3.
    text = note.digits or (f"{value:.15g}" if note.is_formula else _text_of(value))
    return text.zfill(note.padding)  # an id such as 00123


class Worksheet(Table):
    def __init__(self, workbook: CalamineWorkbook, name: str, book: Book, survey: Survey) -> None:
        self._book, self._width = book, survey.width
        self.hidden_rows, self.hidden_columns = (
            frozenset(survey.hidden_rows),
            frozenset(survey.hidden_columns),
        )
        grid: list[list[Any]] = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(
            skip_empty_area=False, preserve_errors=True
        )
        # The grid ends at the last value, and a formula without one may lie beyond.
        grid += [[] for _ in range(survey.height - len(grid))]
        self._rows: list[Row] = []
        label = lru_cache(_LABELS)(_text_of)  # so that the rows share a repeated text
        for line, values in enumerate(grid, 1):
            values += [""] * (self._width - len(values))
            cells = [label(value) if type(value) is str else _text_of(value) for value in values]
            for note in survey.notes.pop(line, ()):
                cells[note.column - 1] = _noted_text_of(values[note.column - 1], note)
            if any(cells):
                self._rows.append((line, cells))
            grid[line - 1] = []  # to save memory
        for cell_range in survey.merged:
            self._merge(cell_range)
        for cell_range in survey.unfilled:
            self._merge(cell_range, Uncomputed.of("=…", _IS_UNCOMPUTED))

    def __iter__(self) -> Iterator[Row]:
        return (row for row in self._rows if any(row[1]))

    def _merge(self, cell_range: str, filling: UnusableCell | None = None) -> None:
        """Fill a merged range. A value merged down one column goes into each row.

        In a range of several columns, all cells but the first become `filling`, or are marked as merged.
        """
        left, top, right, bottom = corners(cell_range)
        if left > self._width:
            return
        start = bisect_left(self._rows, top, key=itemgetter(0))
        rows = self._rows[start : bisect_right(self._rows, bottom, key=itemgetter(0))]
        count = max(1, min(right, self._width) - left + 1)
        value = rows[0][1][left - 1] if rows and rows[0][0] == top else ""
        self._book.spend(len(rows) * count, len(rows) * len(value))
        covered = filling or UnusableCell.of("", _IS_MERGED)
        for line, cells in rows:
            first = value if line == top or left == right else covered
            cells[left - 1 : left - 1 + count] = [first, *[covered] * (count - 1)]
