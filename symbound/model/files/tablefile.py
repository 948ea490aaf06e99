"""Read a text file or a workbook as rows of cells. Data files, rosters, answers and keys all use this."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from symbound import limits
from symbound.errors import InputError, TooLargeError
from symbound.model.files.cells import Row, Table
from symbound.model.files.delimited import candidate_tables, content_of
from symbound.model.files.other_formats import refuse_other_formats

_ZIP = b"PK\x03\x04"


@contextmanager
def errors_name_file(path: Path) -> Iterator[None]:
    """Put the file's name before the message of each refusal raised inside."""
    try:
        yield
    except (InputError, TooLargeError) as error:
        raise error.prefixed(f"{path.name}: ") from None
    except MemoryError:
        raise TooLargeError(f"{path.name}: there is not enough memory for it. Use fewer rows.") from None


def read_table(path: Path, fits: Callable[[Table], bool], is_data: bool = False) -> Table:
    """Read a file's table. `fits` chooses among sheets or delimiters. If none fits, the likeliest is taken.

    Only a data file (`is_data`) may have comments, or columns split by spaces. It may be larger too, since
    its rows are never all held at once.
    """
    path, sheet = file_and_sheet(path)
    most_bytes = limits.FILE_BYTES if is_data else limits.HELD_BYTES
    content = content_of(path, most_bytes)
    refuse_other_formats(content, path.suffix)
    if content.startswith(_ZIP):
        from symbound.model.files.workbook import sheets_of

        return _one_sheet(sheets_of(content, sheet, most_bytes), fits, path.name)
    if sheet:
        raise InputError(f"only a workbook has sheets. Leave out '#{sheet}'.")
    tables = candidate_tables(content, limits.FILE_CELLS if is_data else limits.HELD_CELLS, is_data)
    return next(filter(fits, tables), tables[0])


def file_and_sheet(path: Path) -> tuple[Path, str]:
    """Split book.xlsx#Train into the file and the sheet's name, unless a file has that very name."""
    at = path.name.lower().rfind(".xlsx#")
    if at < 0 or _exists(path):
        return path, ""
    return path.with_name(path.name[: at + 5]), path.name[at + 6 :]


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:
        return False


def _one_sheet(sheets: list[Table], fits: Callable[[Table], bool], name: str) -> Table:
    if not sheets:
        raise InputError("no visible sheet holds anything. Check that it is the right workbook.")
    fitting = list(filter(fits, sheets)) or sheets
    if len(fitting) > 1:
        names = ", ".join(repr(sheet.sheet[:40]) for sheet in fitting[:10])
        raise InputError(
            f"it is not clear which of the sheets {names} is meant. Name it, as in "
            f"{name + '#' + fitting[0].sheet[:40]!r}."
        )
    return fitting[0]


def first_rows(table: Table) -> list[Row]:
    """Return enough rows to hold the header, and to show what the rest look like."""
    rows: list[Row] = []
    cells = 0
    for row in table:
        rows.append(row)
        cells += len(row[1])
        if len(rows) == 1_000 or (cells > 100_000 and len(rows) > 3):
            break
    return rows


def all_rows(table: Table) -> list[Row]:
    """Return all rows. Each counts towards the limit on cells as if it were as long as the longest."""
    rows, width = [], 0
    for row in table:
        rows.append(row)
        width = max(width, len(row[1]))
        if len(rows) * width > limits.HELD_CELLS:
            raise TooLargeError(f"the table has more than {limits.HELD_CELLS:,} cells. Split it.")
    return rows
