"""The cells of one sheet of a workbook, as the text that a CSV file would hold."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from operator import itemgetter
from typing import IO, Any
from xml.etree.ElementTree import Element, iterparse

from openpyxl.styles.numbers import is_date_format
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.datetime import from_excel
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import COL_TAG, FORMULA_TAG, MERGE_TAG, ROW_TAG, VALUE_TAG, WorkSheetParser

from symbound import limits
from symbound.errors import TooLargeError
from symbound.model.files.rows import Day, Doubtful, Row, Table, Uncomputed, tidy

TRUE = ("1", "true")
_ROWS, _COLUMNS = 1_048_576, 16_384  # of any sheet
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


@dataclass
class Book:
    """What the sheets of a workbook share: texts, number formats, and the count towards the size limits."""

    texts: list[str]
    formats: list[str]
    epoch: datetime
    has_placeholders: bool  # whether its writer computed no formulas, and may have saved 0 for each
    cells: int = 0
    characters: int = 0  # a shared text counts each time that it is used
    _dates: dict[str, bool] = field(default_factory=dict)

    def spend(self, cells: int, characters: int = 0) -> None:
        """Count cells and characters, and refuse the workbook once they pass a limit."""
        self.cells, self.characters = self.cells + cells, self.characters + characters
        if self.cells > limits.WORKBOOK_CELLS or self.characters > limits.WORKBOOK_BYTES:
            raise TooLargeError(
                f"its sheets span more than {limits.WORKBOOK_CELLS:,} cells, or {limits.WORKBOOK_BYTES:,} "
                "characters. Delete any stray cells far from the table, or save the sheet as CSV."
            )

    def text_of(self, cell: dict[str, Any], is_formula: bool) -> str:
        """Return the text for a cell that openpyxl has parsed."""
        value, kind = cell["value"], cell["data_type"]
        if value is None:
            return ""
        if kind == "n":
            return self._number(value, cell["style_id"] or 0, is_formula)
        if kind == "b":
            return "TRUE" if value else "FALSE"
        if kind == "e":
            return Doubtful.of(value, _IS_ERROR.format(ascii(value[:20])))
        if kind == "d":
            return _dated(str(value))
        return _plain(value)

    def is_uncomputed(self, formula_cell: Element) -> bool:
        """Whether a cell with a formula lacks its value, or holds a placeholder for it."""
        saved = formula_cell.findtext(VALUE_TAG)
        is_unsaved = saved is None or (not saved and formula_cell.get("t") != "str")
        return is_unsaved or (self.has_placeholders and saved in ("", "0", "0.0"))

    def _number(self, number: float, style: int, is_formula: bool) -> str:
        code = self.formats[style] if 0 <= style < len(self.formats) else ""
        if code not in self._dates:
            self._dates[code] = is_date_format(code)
        if self._dates[code]:
            return _dated(str(from_excel(number, self.epoch) if 0 <= number < 2e6 else number))
        # A spreadsheet shows 15 digits of what it computes, so =0.1+0.2 is 0.3.
        text = f"{number:.15g}" if is_formula and isinstance(number, float) else repr(number)
        text = text.removesuffix(".0")
        return text if code.strip("0") else text.zfill(len(code))  # an id such as 00123


def _dated(text: str) -> Doubtful:
    day = text.removesuffix(" 00:00:00")
    return (Doubtful if ":" in day else Day).of(day, _IS_DATE)


def _plain(text: str) -> str:
    return tidy(unescape(text).encode(errors="replace").decode() if "_x" in text else text).strip()


class Worksheet(Table):
    def __init__(self, book: Book, source: IO[bytes], name: str) -> None:
        self.sheet, self._book = name, book
        self._rows: list[Row] = []
        self._width = 0
        self._unfilled: list[str] = []  # the ranges of array formulas that were not computed
        merged = self._read(source)
        self._rows.sort(key=itemgetter(0))
        for _, cells in self._rows:
            cells += [""] * (self._width - len(cells))
        for cell_range in merged:
            self._merge(cell_range)
        for cell_range in self._unfilled:
            self._merge(cell_range, Uncomputed.of("=…", _IS_UNCOMPUTED))

    def __iter__(self) -> Iterator[Row]:
        return (row for row in self._rows if any(row[1]))

    def _read(self, source: IO[bytes]) -> list[str]:
        """Read the rows, note the hidden rows and columns, and return the merged ranges."""
        # Its own loop would also validate filters, views and the like, and fail on some that Excel writes.
        parser = WorkSheetParser(source, self._book.texts, data_only=True)
        merged, hidden_rows, hidden_columns = [], set(), set[int]()
        for _, element in iterparse(source):
            if element.tag == ROW_TAG:
                line, parsed = parser.parse_row(element)  # type: ignore[arg-type]
                if cells := self._cells(element, parsed):
                    self._add(line, cells)
                    if element.get("hidden") in TRUE:
                        hidden_rows.add(line)
                element.clear()  # to save memory
                parser.row_dimensions.clear()
            elif element.tag == COL_TAG and element.get("hidden") in TRUE:
                span = range(
                    max(0, int(element.attrib["min"]) - 1), min(int(element.attrib["max"]), _COLUMNS)
                )
                self._book.spend(len(span))
                hidden_columns.update(span)
            elif element.tag == MERGE_TAG:
                merged += [each.attrib["ref"] for each in element]
        self.hidden_rows, self.hidden_columns = frozenset(hidden_rows), frozenset(hidden_columns)
        return merged

    def _cells(self, row: Element, parsed: list[dict[str, Any]]) -> list[str]:
        cells: list[str] = []
        for element, cell in zip(row, parsed):
            formula = element.find(FORMULA_TAG)
            text = self._book.text_of(cell, formula is not None)
            if formula is not None and self._book.is_uncomputed(element):
                text = Uncomputed.of("=…", _IS_UNCOMPUTED)
                if formula.get("t") == "array":
                    self._unfilled.append(formula.attrib["ref"])
            if text:
                if not len(cells) < cell["column"] <= _COLUMNS:
                    raise ValueError("cells out of order")
                cells += [""] * (cell["column"] - 1 - len(cells))
                cells.append(text)
        return cells

    def _add(self, line: int, cells: list[str]) -> None:
        if not 1 <= line <= _ROWS:
            raise ValueError("no such row")
        before = len(self._rows) * self._width
        self._rows.append((line, cells))
        self._width = max(self._width, len(cells))
        self._book.spend(len(self._rows) * self._width - before, sum(map(len, cells)))

    def _merge(self, cell_range: str, filling: Doubtful | None = None) -> None:
        """Fill a merged range. A value merged down one column goes into each row.

        In a range of several columns, all cells but the first become `filling`, or are marked as merged.
        """
        left, top, right, bottom = range_boundaries(cell_range)
        if not (left and top and right and bottom) or left > self._width:
            return
        start = bisect_left(self._rows, top, key=itemgetter(0))
        rows = self._rows[start : bisect_right(self._rows, bottom, key=itemgetter(0))]
        count = max(1, min(right, self._width) - left + 1)
        value = rows[0][1][left - 1] if rows and rows[0][0] == top else ""
        self._book.spend(len(rows) * count, len(rows) * len(value))
        covered = filling or Doubtful.of("", _IS_MERGED)
        for line, cells in rows:
            first = value if line == top or left == right else covered
            cells[left - 1 : left - 1 + count] = [first, *[covered] * (count - 1)]
