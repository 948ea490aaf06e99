"""The cells of one sheet of a workbook, as the text that a CSV file would hold."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from operator import itemgetter

from openpyxl.styles.numbers import is_date_format
from openpyxl.utils.cell import column_index_from_string, range_boundaries
from openpyxl.utils.datetime import from_excel
from openpyxl.utils.escape import unescape

from symbound import limits
from symbound.errors import TooLargeError
from symbound.model.files.rows import Day, Doubtful, Row, Table, Uncomputed, tidy
from symbound.model.files.zipped import Element

_TRUE = ("1", "true")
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
    """What the sheets share, the limit on cells included."""

    texts: list[str]
    formats: list[str]
    epoch: datetime
    has_placeholders: bool  # a program that computes nothing wrote it, and may give each formula a 0
    cells: int = 0
    characters: int = 0  # a shared text counts each time that it is used
    _dates: dict[str, bool] = field(default_factory=dict)

    def spend(self, cells: int, characters: int = 0) -> None:
        self.cells, self.characters = self.cells + cells, self.characters + characters
        if self.cells > limits.WORKBOOK_CELLS or self.characters > limits.WORKBOOK_BYTES:
            raise TooLargeError(
                f"its sheets span more than {limits.WORKBOOK_CELLS:,} cells, or {limits.WORKBOOK_BYTES:,} "
                "characters. Delete any stray cells far from the table, or save the sheet as CSV."
            )

    def cell(self, attributes: dict[str, str], value: str | None, is_formula: bool) -> str:
        kind = attributes.get("t", "n")
        is_unsaved = value is None or (not value and kind != "str")
        if is_formula and (is_unsaved or (self.has_placeholders and value in ("", "0", "0.0"))):
            return Uncomputed.of("=…", _IS_UNCOMPUTED)
        if not value:
            return ""
        if kind == "n":
            return self._number(value, int(attributes.get("s") or 0), is_formula)
        if kind == "s":
            return self.texts[abs(int(value))]
        if kind == "b":
            return "TRUE" if value in _TRUE else "FALSE"
        if kind == "e":
            return Doubtful.of(value, _IS_ERROR.format(ascii(value[:20])))
        if kind == "d":
            return _dated(value.replace("T", " "))
        return _plain(value)

    def _number(self, value: str, style: int, is_formula: bool) -> str:
        number, code = float(value), self.formats[style] if 0 <= style < len(self.formats) else ""
        if code not in self._dates:
            self._dates[code] = is_date_format(code)
        if self._dates[code]:
            return _dated(str(from_excel(number, self.epoch)) if 0 <= number < 2e6 else value)
        # A spreadsheet shows 15 digits of what it computes, so =0.1+0.2 is 0.3.
        text = value if value.isdigit() else f"{number:.15g}" if is_formula else repr(number)
        text = text.removesuffix(".0")
        return text if code.strip("0") else text.zfill(len(code))  # an id such as 00123


def _dated(text: str) -> Doubtful:
    day = text.removesuffix(" 00:00:00")
    return (Doubtful if ":" in day else Day).of(day, _IS_DATE)


def _plain(text: str) -> str:
    return tidy(unescape(text).encode(errors="replace").decode() if "_x" in text else text).strip()


def texts_of(elements: Iterable[Element]) -> Iterator[Element]:
    """With each text joined from its runs, and without its phonetic reading."""
    runs: list[str] = []
    for element in elements:
        if element[0] == "t":
            runs.append(element[2])
        elif element[0] == "rPh":
            del runs[-1:]
        elif element[0] in ("si", "is"):
            yield element[0], element[1], _plain("".join(runs))
            runs.clear()
        else:
            yield element


class Worksheet(Table):
    def __init__(self, book: Book, elements: Iterable[Element], name: str) -> None:
        self.sheet, self._book = name, book
        self._rows: list[Row] = []
        self._width = 0
        merged, unfilled = self._read(elements)
        self._rows.sort(key=itemgetter(0))
        for _, cells in self._rows:
            cells += [""] * (self._width - len(cells))
        for cell_range in merged:
            self._merge(cell_range)
        for cell_range in unfilled:
            self._merge(cell_range, Uncomputed.of("=…", _IS_UNCOMPUTED))

    def __iter__(self) -> Iterator[Row]:
        return (row for row in self._rows if any(row[1]))

    def _read(self, elements: Iterable[Element]) -> tuple[list[str], list[str]]:
        """Returns the merged ranges, and those that an array formula has yet to fill."""
        merged, unfilled, hidden_rows, hidden_columns = [], [], set(), set[int]()
        cells: list[str] = []
        line, column, value, formula = 0, 0, None, None
        for tag, attributes, text in texts_of(elements):
            if tag == "v" or tag == "is":
                value = text
            elif tag == "f":
                formula = attributes
            elif tag == "c":
                letters = attributes.get("r", "").rstrip("0123456789")
                column = column_index_from_string(letters) if letters else column + 1
                if cell := self._book.cell(attributes, value, formula is not None):
                    if not len(cells) < column <= _COLUMNS:
                        raise ValueError("cells out of order")
                    cells += [""] * (column - 1 - len(cells))
                    cells.append(cell)
                if formula and formula.get("t") == "array" and isinstance(cell, Uncomputed):
                    unfilled.append(formula["ref"])
                value, formula = None, None
            elif tag == "row":
                line = int(attributes.get("r") or line + 1)
                if cells:
                    self._add(line, cells)
                    if attributes.get("hidden") in _TRUE:
                        hidden_rows.add(line)
                cells, column = [], 0
            elif tag == "col" and attributes.get("hidden") in _TRUE:
                span = range(max(0, int(attributes["min"]) - 1), min(int(attributes["max"]), _COLUMNS))
                self._book.spend(len(span))
                hidden_columns.update(span)
            elif tag == "mergeCell":
                merged.append(attributes["ref"])
        self.hidden_rows, self.hidden_columns = frozenset(hidden_rows), frozenset(hidden_columns)
        return merged, unfilled

    def _add(self, line: int, cells: list[str]) -> None:
        if not 1 <= line <= _ROWS:
            raise ValueError("no such row")
        before = len(self._rows) * self._width
        self._rows.append((line, cells))
        self._width = max(self._width, len(cells))
        self._book.spend(len(self._rows) * self._width - before, sum(map(len, cells)))

    def _merge(self, cell_range: str, filling: Doubtful | None = None) -> None:
        """A value that is merged down a column belongs to each of its rows. One across columns does not."""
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
