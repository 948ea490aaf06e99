"""Read tables as spreadsheets save them, and write CSV that a spreadsheet can open safely."""

import csv
import io
import re
import statistics
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from symbound.derivation.escaping import terminal_text
from symbound.errors import InputError, Words
from symbound.model.files.cells import Day, Row, Table, Uncomputed, cell_error, is_total, loose_name
from symbound.model.files.tablefile import all_rows, errors_name_file, first_rows, read_table

_FORMULA_START = r"(?='*\s*[=+\-@＝＋－＠])"
_CELL_START = "(^|;)"  # some spreadsheets split cells at semicolons
_NUMBER = re.compile(r"[0-9]{1,6}(\.[0-9]{1,20}|,(?![0-9]{3}$)[0-9]{1,20})?([eE][+-]?0?[0-9])?")
_UNIT = re.compile(r"[-–—%]?|[(\[]\D*[)\]]")
_MAXIMUM = re.compile(
    r"(points|marks) (possible|available)|(possible|available|max\.?|maximum) (points|marks?|score|grade)"
    r"|maximum|out of"
)
_OF_THE_CLASS = re.compile(
    r"((class|overall|group) )?(average|mean|median|total)( (points|marks?|score|grade))?|minimum"
    r"|standard deviation|(right|correct|model) answers?|answer key"
)
_OF_TIME = re.compile("dat|time|day|birth|submitted|due|start|finish|complet|modified")


@dataclass(frozen=True)
class Sheet:
    """A table of text cells, with its header and the name of its file."""

    name: str
    header: list[str]
    rows: list[Row]  # each at least as long as the header

    def columns(self, *titles: str) -> list[int]:
        """Return the indices of the columns with any of these titles, in the order of the titles."""
        return [k for title in titles for k, own in enumerate(self.header) if loose_title(own) == title]

    def column(self, *titles: str) -> int | None:
        found = self.columns(*titles)
        if len(found) > 1 and loose_title(self.header[found[0]]) == loose_title(self.header[found[1]]):
            raise self.error(f"two columns are called {self.header[found[0]]!r}. Rename one.")
        return found[0] if found else None

    def overflows(self, cells: list[str]) -> bool:
        return len(cells) > len(self.header)

    def error(self, *message: Words) -> InputError:
        return InputError(f"{self.name}: ", message)


def loose_title(text: str) -> str:
    """Normalise a title, so that different spellings of it compare equal."""
    return loose_name(unicodedata.normalize("NFKC", text).replace("-", " ")).rstrip(":*").strip()


def is_summary(cell: str) -> bool:
    """Whether a row that begins with this cell is about the whole class, such as a total or an average."""
    return is_total(cell) or gives_maximum(cell) or _OF_THE_CLASS.fullmatch(loose_title(cell)) is not None


def gives_maximum(cell: str) -> bool:
    return _MAXIMUM.fullmatch(loose_title(cell)) is not None


def is_no_student(name: str, is_vouched: bool) -> bool:
    """Whether the name marks a summary row. Sum and Mean are students if an id or the key confirms it."""
    return is_summary(name) and not (is_vouched and loose_title(name) in ("sum", "mean"))


def gives_units(cells: Iterable[str]) -> bool:
    return all(map(_UNIT.fullmatch, cells))


def number_in(cell: str) -> Decimal | None:
    """Read a nonnegative number of modest size, in any spreadsheet format. None for the ambiguous 1,500."""
    text = unicodedata.normalize("NFKC", cell[:60])
    return Decimal(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def read_sheet(path: Path, is_header: Callable[[list[str]], bool], wanted: str) -> Sheet:
    """Read a table from the first row that passes `is_header`. `wanted` describes that row in errors."""

    def header_in(table: Table) -> Row | None:
        for line, cells in first_rows(table):
            titles = list(filter(None, dict.fromkeys(cells)))
            if len(cells) - cells.count("") > 1 and is_header(titles):
                return line, cells
        return None

    with errors_name_file(path):
        table = read_table(path, lambda table: header_in(table) is not None)
        if (header := header_in(table)) is None:
            raise InputError(f"no row names the columns. {wanted}")
        rows = [row for row in all_rows(table) if row[0] > header[0]]
        _check_values(header[1], rows)
    return _padded(path.name, header[1], rows)


def _check_values(header: list[str], rows: list[Row]) -> None:
    """Refuse uncomputed formulas and answers that became dates, so that they cost no student marks."""
    for line, cells in rows:
        for title, cell in zip(header, cells):
            if title and (
                isinstance(cell, Uncomputed)
                or (isinstance(cell, Day) and not _OF_TIME.search(loose_title(title)))
            ):
                raise cell_error(line, title, cell.reason)


def _padded(name: str, header: list[str], rows: list[Row]) -> Sheet:
    """Pad or cut rows to the header's width. A row stays longer if a stray delimiter may have shifted it."""
    usual = max([len(header), *statistics.multimode(len(cells) for _, cells in rows)[:1]])
    width = max(k for k, title in enumerate(header, 1) if title)
    body = []
    for line, cells in rows:
        is_shifted = len(cells) > usual or any(cells[width:])
        padded = [*map(_restored, cells), *[""] * width]
        body.append((line, padded[: width + 1 if is_shifted else width]))
    return Sheet(name, header[:width], body)


def csv_text(rows: Iterable[Sequence[str]]) -> str:
    """Return the rows as CSV, with an apostrophe before whatever a spreadsheet would run as a formula."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [re.sub(_CELL_START + _FORMULA_START, r"\1'", terminal_text(cell)) for cell in row] for row in rows
    )
    return text.getvalue()


def _restored(cell: str) -> str:
    return re.sub(f"{_CELL_START}'{_FORMULA_START}", r"\1", cell) if "'" in cell else cell
