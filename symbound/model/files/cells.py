"""Rows of text cells, the common form of a text file and a sheet of a workbook."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Self

from symbound.errors import InputError, Words

Row = tuple[int, list[str]]  # with the number that an editor or a spreadsheet shows for it

_MARKS = re.compile(r"(?<![^\w\x00-\x7f])[^\w\x00-\x7f]{500}")


class Table:
    """The non-empty rows of a file, which can be iterated more than once."""

    sheet = ""  # its name, if the file has several
    delimiter = ""
    quotes_first_cells = False  # but not all numbers, which is how R marks the names of rows
    may_be_grouped = False  # its spaces may stand inside numbers, as in 12 345
    quoted_blank = 0  # the first line that is just "", which is how pandas saves a gap in a single column
    hidden_rows: frozenset[int] = frozenset()
    hidden_columns: frozenset[int] = frozenset()  # from 0

    def __iter__(self) -> Iterator[Row]:
        raise NotImplementedError


class UnusableCell(str):
    """A workbook cell whose text is not a usable value, such as a date or an error. `reason` says why."""

    reason: str

    @classmethod
    def of(cls, text: str, reason: str) -> Self:
        cell = cls(text)
        cell.reason = reason
        return cell


class Day(UnusableCell):
    """A date with no time of day, which is what a spreadsheet makes of a typed 1/2."""


class Uncomputed(UnusableCell):
    """A formula whose value was not saved."""


def cell_error(line: int, column: str, problem: Words) -> InputError:
    return InputError(f"row {line}, column {column[:60]!r}: ", problem)


def tidy(text: str) -> str:
    """Normalise text that looks the same to one spelling: NFC, a plain minus, and no zero-width spaces."""
    if text.isascii():
        return text
    if len(text) >= 500 and _MARKS.search(text):  # normalizing a run of accents takes quadratic time
        raise InputError("it holds hundreds of symbols or accents in a row. Remove them.")
    return unicodedata.normalize("NFC", text.replace("−", "-").replace("\ufeff", "").replace("\u200b", ""))


def is_total(cell: str) -> bool:
    """Whether a row that begins with this cell may be a total of the other rows."""
    return cell.casefold().rstrip(":") in ("total", "totals", "grand total", "sum", "mean")


def loose_name(name: str) -> str:
    """Normalise a name for matching, ignoring case, spacing and underscores."""
    return re.sub(r"[\s_]+", " ", unicodedata.normalize("NFKC", name[:1000])).strip().casefold()
