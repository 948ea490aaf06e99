"""Rows of cells from a text file, whatever its encoding and its delimiter."""

import codecs
import csv
import io
import re
from pathlib import Path

from symbound import limits
from symbound.errors import InputError

Row = tuple[int, list[str]]  # with its line number


def decoded(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(limits.FILE_BYTES + 1) if path.stat().st_size <= limits.FILE_BYTES else None
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}. Check the path.") from None
    if raw is None or len(raw) > limits.FILE_BYTES:
        raise InputError(f"the file is larger than {limits.FILE_BYTES:,} bytes.")
    is_wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if is_wide or b"\0" not in raw:
        for encoding in ["utf-16"] if is_wide else ["utf-8-sig", "cp1252"]:
            try:
                return raw.decode(encoding)
            except UnicodeDecodeError:
                continue
    raise InputError("this is not a text file. Save it as CSV.")


def split_rows(text: str, delimiter: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    rows = ((reader.line_num, [cell.strip().replace("−", "-") for cell in row]) for row in reader)
    return [(line, cells) for line, cells in rows if any(cells)]


def delimiter_of(text: str) -> str:
    """Tab or semicolon if it splits most lines. The comma comes last: it may mark decimals."""
    for delimiter in "\t;":
        rows = split_rows(text[:20_000], delimiter)
        if 2 * sum(len(cells) > 1 for _, cells in rows) > len(rows):
            return delimiter
    return ","


def loose_name(name: str) -> str:
    return re.sub(r"[\s_]+", " ", name).strip().casefold()
