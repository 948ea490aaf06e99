"""Tables as spreadsheets save them, and as they may safely open them."""

import csv
import io
import re
import statistics
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from symbound.derivation.escaping import terminal_text
from symbound.errors import InputError
from symbound.model.delimited import Row, decoded, delimiter_of, loose_name, split_rows

_FORMULA_START = r"(?='*\s*[=+\-@＝＋－＠])"
_CELL_START = "(^|;)"  # some spreadsheets split cells at semicolons


@dataclass(frozen=True)
class Sheet:
    name: str
    header: list[str]
    rows: list[Row]  # each at least as long as the header

    def columns(self, *titles: str) -> list[int]:
        """Those with one of these titles, in the order of the titles."""
        return [k for title in titles for k, own in enumerate(self.header) if loose_title(own) == title]

    def column(self, *titles: str) -> int | None:
        found = self.columns(*titles)
        if len(found) > 1 and loose_title(self.header[found[0]]) == loose_title(self.header[found[1]]):
            raise self.error(f"two columns are called {self.header[found[0]]!r}. Rename one.")
        return found[0] if found else None

    def overflows(self, cells: list[str]) -> bool:
        return len(cells) > len(self.header)

    def error(self, message: str) -> InputError:
        return InputError(f"{self.name}: {message}")


def loose_title(text: str) -> str:
    return loose_name(unicodedata.normalize("NFKC", text).replace("-", " ")).rstrip(":*").strip()


def read_sheet(path: Path, is_header: Callable[[list[str]], bool], wanted: str) -> Sheet:
    """From the first row that passes for the header. `wanted` says what that needs."""
    try:
        text = decoded(path)
        for delimiter in dict.fromkeys((delimiter_of(text), *",;\t|")):
            rows = [row for row in split_rows(text, delimiter) if not row[1][0].startswith("```")]
            for start, (_, header) in enumerate(rows):
                if sum(map(bool, header)) > 1 and is_header(header):
                    return _squared(path.name, header, rows[start + 1 :])
    except (InputError, csv.Error) as error:
        raise InputError(f"{path.name}: {error}") from None
    raise InputError(f"{path.name}: no row names the columns. {wanted}")


def _squared(name: str, header: list[str], rows: list[Row]) -> Sheet:
    """A row stays longer than the header only where a stray delimiter may have shifted its cells."""
    usual = max([len(header), *statistics.multimode(len(cells) for _, cells in rows)[:1]])
    width = max(k for k, title in enumerate(header, 1) if title)
    body = []
    for line, cells in rows:
        is_shifted = len(cells) > usual or any(cells[width:])
        body.append((line, [*map(_restored, cells), *[""] * width][: width + is_shifted]))
    return Sheet(name, header[:width], body)


def csv_text(rows: Iterable[Sequence[str]]) -> str:
    """An apostrophe goes before whatever a spreadsheet would run as a formula."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [re.sub(_CELL_START + _FORMULA_START, r"\1'", terminal_text(cell)) for cell in row] for row in rows
    )
    return text.getvalue()


def _restored(cell: str) -> str:
    return re.sub(f"{_CELL_START}'{_FORMULA_START}", r"\1", cell)
