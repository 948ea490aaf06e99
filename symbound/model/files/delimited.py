"""Rows of cells from a text file, whatever its encoding and its delimiter."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from symbound import limits
from symbound.errors import InputError, TooLargeError
from symbound.model.files.rows import Row, Table, tidy

_DELIMITERS = ",;\t|"
_DECLARED = re.compile(r'"?sep=([^\w\n"])"?[,;\t ]*\n', re.IGNORECASE)
_NOT_TEXT = "this is not a text file. Save it as CSV or .xlsx."


def content_of(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            size = path.stat().st_size  # which is 0 for a pipe
            content = file.read((size or most_bytes) + 1) if size <= most_bytes else None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"cannot read the file: {cause}. Check the path.") from None
    if content is None or len(content) > most_bytes:
        raise InputError(f"the file is larger than {most_bytes:,} bytes. Use a part of it.")
    return content


def _encodings(content: bytes) -> list[str]:
    if content.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return ["utf-32"]
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return ["utf-16"]
    if b"\0" not in content:
        return ["utf-8-sig", "cp1252"]
    even, odd = content[:2000:2], content[1:2000:2]
    for encoding, high, low in (("utf-16-le", odd, even), ("utf-16-be", even, odd)):
        if 2 * high.count(0) > len(high) and 0 not in low:
            return [encoding]
    if at := re.match(rb"[\t\n\r -~\x80-\xff]{8,100000}\0", content):
        line = at[0].count(b"\n") + 1
        raise InputError(
            f"this is not a text file: row {line} holds a NUL. Remove it, or save the file as CSV."
        )
    return []


@dataclass
class _Text(Table):
    content: bytes
    encoding: str
    is_declared: bool  # whether the first line names the delimiter
    delimiter: str
    quoted_blank: int
    quotes_first_cells: bool

    def __iter__(self) -> Iterator[Row]:
        lines = _opened(self.content, self.encoding)
        if self.is_declared:
            next(lines)
        return _split(lines, self.delimiter, self.is_declared)


def _opened(content: bytes, encoding: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(content), encoding, newline=None)


def _split(lines: Iterable[str], delimiter: str, skipped: int = 0) -> Iterator[Row]:
    reader = csv.reader(map(tidy, lines), delimiter=delimiter, skipinitialspace=True)
    line = skipped
    try:
        for row in reader:
            line, cells = reader.line_num + skipped, list(map(str.strip, row))
            if any(cells) and not cells[0].startswith("```"):
                yield line, cells
    except csv.Error:
        raise InputError(
            f"row {line + 1} has a cell of more than {csv.field_size_limit():,} characters. Is a quote left "
            "open?"
        ) from None


def splittings(content: bytes, most_cells: int) -> list[Table]:
    """The text split by each delimiter that it may have, the likeliest first."""
    for encoding in _encodings(content):
        try:
            blank = _survey(_opened(content, encoding), most_cells)
        except UnicodeError:
            continue
        start = _opened(content, encoding).read(20_000)
        if declared := _DECLARED.match(start):
            delimiters, start = [declared[1]], start[declared.end() :]
        else:
            delimiters = [_likeliest(start), *(each for each in _DELIMITERS if each in start)]
        is_quoted = all(line[0] == '"' for line in start.split("\n") if line)
        return [
            _Text(content, encoding, bool(declared), delimiter, blank, is_quoted)
            for delimiter in dict.fromkeys(delimiters)
        ]
    raise InputError(_NOT_TEXT)


def _likeliest(start: str) -> str:
    """Tab or semicolon if it splits most lines. The comma comes last: it may mark decimals."""
    for delimiter in "\t;":
        rows = list(_split(io.StringIO(start), delimiter))
        if 2 * sum(len(cells) > 1 for _, cells in rows) > len(rows):
            return delimiter
    return ","


def _survey(text: io.TextIOWrapper, most_cells: int) -> int:
    """Checks the limits before any row is built. Returns the number of the first line that is just ""."""
    lines, blank, splits = 0, 0, dict.fromkeys(_DELIMITERS, 0)
    while piece := text.read(2**16):
        piece += text.readline(limits.LINE_LENGTH + 1)
        if len(piece) - piece.rfind("\n", 0, -1) > limits.LINE_LENGTH + 1:
            line = lines + piece.count("\n", 0, -1) + 1
            raise TooLargeError(
                f"row {line} is longer than {limits.LINE_LENGTH:,} characters. Put each record on a line of "
                "its own."
            )
        if not blank and '"' in piece and (at := f"\n{piece}\n".find('\n""\n')) >= 0:
            blank = lines + piece.count("\n", 0, at) + 1
        lines += piece.count("\n")
        splits |= {each: splits[each] + piece.count(each) for each in splits if each in piece}
        if lines > limits.FILE_ROWS or lines + max(splits.values()) > most_cells:
            raise TooLargeError(
                f"the file has more than {limits.FILE_ROWS:,} rows or {most_cells:,} cells. Use a part of it."
            )
    return blank
