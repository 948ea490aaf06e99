"""Open an .xlsx file within the size limits, and choose its sheets.

calamine reads the cells. It builds a sheet whole, and ends the process if memory runs out, so it is given
only the parts that a scan has found to be within the limits.
"""

import posixpath
import struct
import zipfile
import zlib
from collections.abc import Iterator
from xml.parsers.expat import ExpatError

from python_calamine import CalamineError, load_workbook

from symbound import limits
from symbound.errors import InputError, TooLargeError
from symbound.model.files.cells import Table, loose_name
from symbound.model.files.sheet_survey import TRUE, Book, Survey
from symbound.model.files.worksheet import Worksheet
from symbound.model.files.zipped import Archive, Attributes

_DAMAGE = (
    zipfile.BadZipFile, zlib.error, struct.error, ExpatError, CalamineError,
    EOFError, OSError, LookupError, ValueError, TypeError, OverflowError, RuntimeError,
)  # fmt: skip
_SAVE = "Save the table as .xlsx or CSV."


def sheets_of(content: bytes, wanted: str, most_bytes: int) -> list[Table]:
    """Return the sheet named `wanted` or, if that is empty, all visible sheets that hold anything."""
    try:
        return list(_sheets(Archive(content, min(most_bytes, limits.WORKBOOK_BYTES)), wanted))
    except _DAMAGE:
        raise InputError(
            "this is not a text file, and as a workbook it is damaged. Save it again, as .xlsx or CSV."
        ) from None


def _sheets(archive: Archive, wanted: str) -> Iterator[Table]:
    main = _main_part(archive)
    links = _links(archive, main)
    entries: list[Attributes] = []
    flags: Attributes = {}
    archive.scan_other(
        main, sheet=lambda entry, _: entries.append(entry), calcPr=lambda own, _: flags.update(own)
    )
    sheets = {}
    for entry in entries:
        link = next((value for key, value in entry.items() if key.endswith(":id")), "")
        kind, part = links.get(link, ("", ""))
        if kind == "worksheet":
            sheets[part] = entry
    if len({entry["name"] for entry in entries}) < len(entries):
        raise ValueError("two sheets have one name")
    chosen = _chosen(sheets, wanted)
    book = _book(archive, dict(links.values()), flags, posixpath.dirname(main))
    surveys = {name: Survey(book) for name in chosen}
    for name, part in chosen.items():
        archive.scan(part, surveys[name])
    with load_workbook(archive.scanned()) as workbook:
        for name, survey in surveys.items():
            if survey.width and any(sheet := Worksheet(workbook, name, book, survey)):
                sheet.sheet = name if len(sheets) > 1 else ""
                yield sheet


def _main_part(archive: Archive) -> str:
    if "_rels/.rels" not in archive.parts:
        kind = "an .ods file" if "mimetype" in archive.parts else "a zip archive"
        raise InputError(f"this is {kind}, not an .xlsx workbook. {_SAVE}")
    if not any(name.endswith("workbook.xml") for name in archive.parts):
        raise InputError(f"this is an Office file, but no .xlsx workbook. {_SAVE}")
    return dict(_links(archive, "").values())["officeDocument"]


def _links(archive: Archive, source: str) -> dict[str, tuple[str, str]]:
    """Return, by id, the kind and the name of each part that the part `source` refers to."""
    folder, name = posixpath.split(source)
    links = {}

    def add(link: Attributes, _: str) -> None:
        target = posixpath.normpath(posixpath.join(folder, link["Target"])).lstrip("/")
        links[link["Id"]] = link["Type"].rpartition("/")[2], target

    archive.scan_other(posixpath.join(folder, "_rels", f"{name}.rels"), Relationship=add)
    return links


def _chosen(sheets: dict[str, Attributes], wanted: str) -> dict[str, str]:
    """Return, by the sheet's name, the part of each sheet to read."""
    if not wanted:
        return {
            each["name"]: part for part, each in sheets.items() if each.get("state", "visible") == "visible"
        }
    chosen = {
        each["name"]: part for part, each in sheets.items() if loose_name(each["name"]) == loose_name(wanted)
    }
    if not chosen:
        names = ", ".join(repr(each["name"][:40]) for each in list(sheets.values())[:20])
        raise InputError(f"there is no sheet {wanted[:40]!r}. The sheets are {names}.")
    return chosen


def _book(archive: Archive, parts: dict[str, str], flags: Attributes, folder: str) -> Book:
    """Scan what the sheets share. The copies get the only names under which calamine looks for them."""
    awaits_computing = flags.get("fullCalcOnLoad") in TRUE or flags.get("calcOnSave") in ("0", "false")
    texts, styles = parts.get("sharedStrings"), parts.get("styles")
    return Book(
        _text_lengths(archive, texts, posixpath.join(folder, "sharedStrings.xml")) if texts else [],
        _paddings(archive, styles, posixpath.join(folder, "styles.xml")) if styles else {},
        # Excel may ask for computing too, but it records the order in which it has computed the cells.
        has_placeholders=awaits_computing and "calcChain" not in parts,
    )


def _text_lengths(archive: Archive, part: str, copy_as: str) -> list[int]:
    """Return the length of each shared text."""
    lengths = [0]

    def add_run(_: Attributes, text: str) -> None:
        lengths[-1] += len(text)

    def end_text(*_: object) -> None:
        if len(lengths) > limits.WORKBOOK_CELLS:
            raise TooLargeError(f"it has more than {limits.WORKBOOK_CELLS:,} cells. Save the sheet as CSV.")
        lengths.append(0)

    archive.scan_other(part, copy_as, t=add_run, si=end_text)
    return lengths[:-1]


def _paddings(archive: Archive, part: str, copy_as: str) -> dict[str, int]:
    """Return the number of digits of each cell style whose format is only zeros, such as 00000."""
    codes: dict[str, str] = {}
    styles: list[str] = []  # the id of each style's format
    archive.scan_other(
        part,
        copy_as,
        # Conditional formats come later, and may use an id again.
        numFmt=lambda own, _: codes.setdefault(own["numFmtId"], own["formatCode"][:255]),
        xf=lambda style, _: styles.append(style.get("numFmtId", "0")),
        cellStyleXfs=lambda *_: styles.clear(),  # these are named styles, which no cell refers to
    )
    return {str(k): len(codes[key]) for k, key in enumerate(styles) if set(codes.get(key, "")) == {"0"}}
