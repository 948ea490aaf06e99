"""What calamine does not report of a sheet: its size, formulas, hidden cells and leading zeros."""

from dataclasses import dataclass, field

from symbound import limits
from symbound.errors import TooLargeError
from symbound.model.files.zipped import Attributes, Scan, refuse_xml

TRUE = ("1", "true")
_ROWS, _COLUMNS = 1_048_576, 16_384  # of any sheet
_DIGITS = "0123456789"
_FLOAT_DIGITS = 15


@dataclass
class Book:
    """What the sheets of a workbook share, and their count towards the size limits."""

    text_lengths: list[int]  # of the shared texts
    paddings: dict[str, int]  # the number of digits of each cell style with a format such as 00000
    has_placeholders: bool  # whether its writer computed no formulas, and may have saved 0 for each
    cells: int = 0
    characters: int = 0  # a shared text counts each time that it is used, since calamine copies it

    def spend(self, cells: int, characters: int = 0) -> None:
        """Count cells and characters, and refuse the workbook once they pass a limit."""
        self.cells, self.characters = self.cells + cells, self.characters + characters
        if self.cells > limits.WORKBOOK_CELLS or self.characters > limits.WORKBOOK_BYTES:
            raise TooLargeError(
                f"its sheets span more than {limits.WORKBOOK_CELLS:,} cells, or {limits.WORKBOOK_BYTES:,} "
                "characters. Delete any stray cells far from the table, or save the sheet as CSV."
            )


@dataclass(frozen=True, slots=True)
class Note:
    """What a cell's value alone does not tell."""

    column: int
    is_formula: bool
    is_uncomputed: bool
    padding: int
    digits: str  # of a whole number that is too long for a float


def _column_of(letters: str) -> int:
    if not (len(letters) <= 3 and letters.isascii() and letters.isalpha()):
        raise ValueError("no such column")
    column = 0
    for letter in letters.upper():
        column = 26 * column + ord(letter) - ord("A") + 1
    return column


def corners(cell_range: str) -> tuple[int, int, int, int]:
    """Return the left, top, right and bottom of a range such as A1:C3, counting from 1."""
    numbers = []
    for cell in cell_range.replace("$", "").split(":"):
        letters = cell.rstrip(_DIGITS)
        numbers += [_column_of(letters), int(cell[len(letters) :])]
    return numbers[0], numbers[1], numbers[-2], numbers[-1]


@dataclass
class _Row:
    """The row that is being scanned."""

    column: int = 0  # of the latest cell
    width: int = 0  # up to the latest cell that holds something
    characters: int = 0
    numbers: set[str] = field(default_factory=set)  # of the row, according to its cells
    notes: list[Note] = field(default_factory=list)


class Survey(Scan):
    """A scan of a sheet. It refuses one that is too large, since calamine builds the whole grid from A1."""

    def __init__(self, book: Book) -> None:
        super().__init__({
            "col": self._note_hidden_columns, "sheetData": self._end_cells, "row": self._end_row,
            "c": self._end_cell, "v": self._note_value, "is": self._note_value, "f": self._note_formula,
        })  # fmt: skip
        self.height = self.width = 0
        self.notes: dict[int, list[Note]] = {}  # by row
        self.hidden_rows: set[int] = set()
        self.hidden_columns: set[int] = set()
        self.merged: list[str] = []
        self.unfilled: list[str] = []  # the ranges of array formulas that were not computed
        self._book, self._line, self._row = book, 0, _Row()
        self._columns: dict[str, int] = {}
        self._value: str | None = None
        self._formula: Attributes | None = None

    def _note_hidden_columns(self, attributes: Attributes, _: str) -> None:
        if attributes.get("hidden") in TRUE:
            span = range(max(0, int(attributes["min"]) - 1), min(int(attributes["max"]), _COLUMNS))
            self._book.spend(len(span))
            self.hidden_columns.update(span)

    def _note_value(self, _: Attributes, text: str) -> None:
        self._value = text

    def _note_formula(self, attributes: Attributes, _: str) -> None:
        self._formula = attributes

    def _end_cell(self, attributes: Attributes, _: str) -> None:
        row, value = self._row, self._value
        if len(self.ancestors) != 3:
            refuse_xml()
        if name := attributes.get("r"):
            letters = name.rstrip(_DIGITS)
            row.column = self._columns.get(letters) or self._columns.setdefault(letters, _column_of(letters))
            row.numbers.add(name[len(letters) :])
        else:
            row.column += 1
        if value is None and self._formula is None:
            return
        if not row.width < row.column <= _COLUMNS:
            raise ValueError("cells out of order")
        row.width = row.column
        if value and attributes.get("t") == "s":
            if not value.isdigit():  # calamine would take the first shared text
                raise ValueError("no such text")
            row.characters += self._book.text_lengths[int(value)]
        digits = value if value and len(value) > _FLOAT_DIGITS and value.isdigit() else ""
        padding = self._book.paddings.get(attributes.get("s", "0"), 0)
        if self._formula is not None or padding or digits:
            self._note_cell(attributes, padding, digits)
        self._value = self._formula = None

    def _note_cell(self, attributes: Attributes, padding: int, digits: str) -> None:
        value, formula, is_uncomputed = self._value, self._formula, False
        if formula is not None:
            is_unsaved = value is None or (not value and attributes.get("t") != "str")
            is_uncomputed = is_unsaved or (self._book.has_placeholders and value in ("", "0", "0.0"))
            if is_uncomputed and formula.get("t") == "array":
                self.unfilled.append(formula["ref"])
        self._row.notes.append(Note(self._row.column, formula is not None, is_uncomputed, padding, digits))

    def _end_row(self, attributes: Attributes, _: str) -> None:
        row, self._row = self._row, _Row()
        if len(self.ancestors) != 2:
            refuse_xml()
        if "r" in attributes:
            row.numbers.add(attributes["r"])
        (line,) = map(int, row.numbers or [self._line + 1])
        if not self._line < line <= _ROWS:
            raise ValueError("rows out of order")
        self._line = line
        if not row.width:
            return
        before = self.height * self.width
        self.height, self.width = line, max(self.width, row.width)
        self._book.spend(self.height * self.width - before, row.characters)
        if row.notes:
            self.notes[line] = row.notes
        if attributes.get("hidden") in TRUE:
            self.hidden_rows.add(line)

    def _end_cells(self, *_: object) -> None:
        if len(self.ancestors) != 1 or self._row.column:
            refuse_xml()
        # Further on, the tags "row" and "f" have other meanings.
        self.handlers = {"mergeCell": lambda attributes, _: self.merged.append(attributes["ref"])}
