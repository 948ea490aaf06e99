"""The sheets of an .xlsx file.

openpyxl knows the number formats, the dates and the cell names. Its loader is not used: it builds every
cell of a merged range, and in read-only mode it does not tell what is merged, hidden or not yet computed.
"""

import posixpath
import struct
import zipfile
import zlib
from collections.abc import Iterator
from xml.parsers.expat import ExpatError

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from symbound import limits
from symbound.errors import InputError, TooLargeError
from symbound.model.files.rows import Table, loose_name
from symbound.model.files.worksheet import Book, Worksheet, texts_of
from symbound.model.files.zipped import Archive

_DAMAGE = (
    zipfile.BadZipFile, zlib.error, struct.error, ExpatError,
    EOFError, OSError, LookupError, ValueError, TypeError, OverflowError, RuntimeError,
)  # fmt: skip
_ASIAN_DATES = (*range(27, 37), *range(50, 59))  # built-in formats that openpyxl does not list


def sheets_of(content: bytes, wanted: str, most_bytes: int) -> list[Table]:
    """The one that is named, or else the visible ones that hold anything."""
    try:
        archive = Archive(content, min(most_bytes, limits.WORKBOOK_BYTES))
        if "_rels/.rels" not in archive.parts:
            raise InputError(
                f"this is {'an .ods file' if 'mimetype' in archive.parts else 'a zip archive'}, not an .xlsx "
                "workbook. Save the table as .xlsx or CSV."
            )
        return list(_sheets(archive, wanted))
    except _DAMAGE:
        raise InputError(
            "this is not a text file, and as a workbook it is damaged. Save it again, as .xlsx or CSV."
        ) from None


def _sheets(archive: Archive, wanted: str) -> Iterator[Table]:
    main = dict(_links(archive, "").values())["officeDocument"]
    if not main.lower().endswith("workbook.xml"):
        raise InputError("this is an Office file, but no .xlsx workbook. Save the table as .xlsx or CSV.")
    links, sheets, epoch = _links(archive, main), {}, WINDOWS_EPOCH
    awaits_computing = False
    for tag, attributes, _ in archive.elements(main):
        if tag == "workbookPr" and attributes.get("date1904") in ("1", "true"):
            epoch = MAC_EPOCH
        elif tag == "calcPr":
            on_load, on_save = attributes.get("fullCalcOnLoad"), attributes.get("calcOnSave")
            awaits_computing = on_load in ("1", "true") or on_save in ("0", "false")
        elif tag == "sheet":
            kind, part = links.get(_link_of(attributes), ("", ""))
            if kind == "worksheet":
                sheets[part] = attributes["name"], attributes.get("state", "visible") == "visible"
    chosen = {
        part: name
        for part, (name, is_visible) in sheets.items()
        if (loose_name(name) == loose_name(wanted) if wanted else is_visible)
    }
    if wanted and not chosen:
        names = ", ".join(repr(name[:40]) for name, _ in list(sheets.values())[:20])
        raise InputError(f"there is no sheet {wanted[:40]!r}. The sheets are {names}.")
    parts = dict(links.values())
    texts, formats = _shared(archive, parts.get("sharedStrings")), _formats(archive, parts.get("styles"))
    # Excel may set those flags too, but it records the order in which it has computed the cells.
    book = Book(texts, formats, epoch, has_placeholders=awaits_computing and "calcChain" not in parts)
    for part, name in chosen.items():
        sheet = Worksheet(book, archive.elements(part), name if len(sheets) > 1 else "")
        if any(sheet):
            yield sheet


def _link_of(attributes: dict[str, str]) -> str:
    return next((value for key, value in attributes.items() if key.endswith(":id")), "")


def _links(archive: Archive, source: str) -> dict[str, tuple[str, str]]:
    """By id, the kind and the name of each part that this one refers to."""
    folder, name = posixpath.split(source)
    return {
        attributes["Id"]: (
            attributes["Type"].rpartition("/")[2],
            posixpath.normpath(posixpath.join(folder, attributes["Target"])).lstrip("/"),
        )
        for tag, attributes, _ in archive.elements(posixpath.join(folder, "_rels", f"{name}.rels"))
        if tag == "Relationship"
    }


def _shared(archive: Archive, part: str | None) -> list[str]:
    texts = []
    for tag, _, text in texts_of(archive.elements(part)) if part else ():
        if tag == "si":
            texts.append(text)
            if len(texts) > limits.WORKBOOK_CELLS:
                raise TooLargeError(
                    f"it has more than {limits.WORKBOOK_CELLS:,} cells. Save the sheet as CSV."
                )
    return texts


def _formats(archive: Archive, part: str | None) -> list[str]:
    """The number format of each cell style."""
    codes = dict.fromkeys(_ASIAN_DATES, "yyyy") | BUILTIN_FORMATS
    styles: list[str] = []
    for tag, attributes, _ in archive.elements(part) if part else ():
        if tag == "numFmt":
            codes[int(attributes["numFmtId"])] = attributes["formatCode"][:255]
        elif tag == "xf":
            styles.append(codes.get(int(attributes.get("numFmtId", 0)), "General"))
        elif tag == "cellStyleXfs":
            styles.clear()
        elif tag == "cellXfs":
            break
    return styles
