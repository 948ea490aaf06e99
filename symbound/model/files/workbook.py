"""Open an .xlsx file with openpyxl, within the size limits, and choose its sheets.

`openpyxl.load_workbook` is not used. It builds every cell of a merged range, gives a formula or its value
but never both, and in read-only mode does not tell what is merged or hidden. Its readers are called instead.
"""

import io
import struct
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.xml.constants import SHEET_MAIN_NS

from symbound import limits
from symbound.errors import InputError, TooLargeError
from symbound.model.files.rows import Table, loose_name
from symbound.model.files.worksheet import TRUE, Book, Worksheet

# Each XML parser that openpyxl may use raises a kind of SyntaxError.
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, struct.error, SyntaxError, AttributeError,
    EOFError, OSError, LookupError, ValueError, TypeError, OverflowError, RuntimeError,
)  # fmt: skip
_ASIAN_DATES = (*range(27, 37), *range(50, 59))  # built-in formats that openpyxl does not list
_SMALL = 2**21  # unpacked bytes that are harmless however tightly they are packed
_SAVE = "Save the table as .xlsx or CSV."


def sheets_of(content: bytes, wanted: str, most_bytes: int) -> list[Table]:
    """Return the sheet named `wanted` or, if that is empty, all visible sheets that hold anything."""
    try:
        if content.count(b"PK\x01\x02") > limits.WORKBOOK_PARTS:  # each entry of the directory begins so
            raise TooLargeError(f"it has more than {limits.WORKBOOK_PARTS:,} parts. Save the sheet as CSV.")
        reader = ExcelReader(io.BytesIO(content), read_only=True, keep_links=False)
        _check_kind(reader.valid_files)
        _check_size(reader.archive.infolist(), len(content), min(most_bytes, limits.WORKBOOK_BYTES))
        return list(_sheets(reader, wanted))
    except _DAMAGE:
        raise InputError(
            "this is not a text file, and as a workbook it is damaged. Save it again, as .xlsx or CSV."
        ) from None


def _check_kind(names: list[str]) -> None:
    if "_rels/.rels" not in names:
        kind = "an .ods file" if "mimetype" in names else "a zip archive"
        raise InputError(f"this is {kind}, not an .xlsx workbook. {_SAVE}")
    if not any(name.endswith("workbook.xml") for name in names):
        raise InputError(f"this is an Office file, but no .xlsx workbook. {_SAVE}")


def _check_size(parts: list[zipfile.ZipInfo], packed_bytes: int, most_bytes: int) -> None:
    """Check the sizes in the zip's directory. zipfile unpacks no more than these."""
    if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
        raise zipfile.BadZipFile  # zipfile unpacks the other kinds without a bound
    allowed = min(most_bytes, _SMALL + limits.WORKBOOK_PACKING * packed_bytes)
    if sum(part.file_size for part in parts) > allowed:
        raise TooLargeError(
            f"it unpacks to more than {most_bytes:,} bytes, or {limits.WORKBOOK_PACKING} times its size. "
            "Save the sheet as CSV."
        )


def _sheets(reader: ExcelReader, wanted: str) -> Iterator[Table]:
    reader.read_manifest()
    reader.read_workbook()
    book = _book(reader)
    sheets = {
        link.target: sheet for sheet, link in reader.parser.find_sheets() if _kind(link.Type) == "worksheet"
    }
    chosen = {
        part: sheet.name
        for part, sheet in sheets.items()
        if (loose_name(sheet.name) == loose_name(wanted) if wanted else sheet.state == "visible")
    }
    if wanted and not chosen:
        names = ", ".join(repr(sheet.name[:40]) for sheet in list(sheets.values())[:20])
        raise InputError(f"there is no sheet {wanted[:40]!r}. The sheets are {names}.")
    for part, name in chosen.items():
        with reader.archive.open(part) as source:
            table = Worksheet(book, source, name if len(sheets) > 1 else "")
        if any(table):
            yield table


def _kind(link_type: str) -> str:
    return link_type.rpartition("/")[2]


def _book(reader: ExcelReader) -> Book:
    main = fromstring(reader.archive.read(reader.parser.workbook_part_name))
    if main.tag != f"{{{SHEET_MAIN_NS}}}workbook":
        raise InputError(
            "this is a Strict Open XML workbook. Save it as an ordinary .xlsx workbook, or as CSV."
        )
    reader.read_strings()
    links = reader.parser.rels.values()  # type: ignore[attr-defined]
    parts = {_kind(link.Type): link.target for link in links}
    formats = _number_formats(fromstring(reader.archive.read(parts["styles"]))) if "styles" in parts else []
    # Excel may ask for computing too, but it records the order in which it has computed the cells.
    has_placeholders = _awaits_computing(main) and "calcChain" not in parts
    return Book(reader.shared_strings, formats, reader.wb.epoch, has_placeholders)


def _awaits_computing(workbook: Element) -> bool:
    """Whether the formulas are flagged as not computed. openpyxl reports an absent flag as set."""
    return any(
        flags.get("fullCalcOnLoad") in TRUE or flags.get("calcOnSave") in ("0", "false")
        for flags in workbook.iterfind("{*}calcPr")
    )


def _number_formats(styles: Element) -> list[str]:
    """Return the number format of each cell style. openpyxl's reader fails on unusual fonts and fills."""
    codes = dict.fromkeys(_ASIAN_DATES, "yyyy") | BUILTIN_FORMATS
    for custom in styles.iterfind("{*}numFmts/{*}numFmt"):
        codes[int(custom.attrib["numFmtId"])] = custom.attrib["formatCode"][:255]
    return [
        codes.get(int(style.get("numFmtId", 0)), "General") for style in styles.iterfind("{*}cellXfs/{*}xf")
    ]
