"""Check the XML parts of a zip archive against the size limits, before a library is let near them."""

import io
import zipfile
from collections.abc import Callable, Mapping
from typing import NoReturn
from xml.parsers import expat

from symbound import limits
from symbound.errors import InputError, TooLargeError

Attributes = dict[str, str]
Handler = Callable[[Attributes, str], object]  # takes an element's attributes and its text

_PIECE = 2**16
_DEPTH = 64
_SMALL = 2**21  # unpacked bytes that are harmless however tightly they are packed


def refuse_xml(*_: object) -> NoReturn:
    raise InputError("it holds XML that no spreadsheet writes. Save it again, as .xlsx or CSV.")


class Scan:
    """One pass over an XML part. As an element ends, the handler for its tag is called."""

    def __init__(self, handlers: Mapping[str, Handler]) -> None:
        self.handlers = handlers
        self.ancestors: list[Attributes] = []
        self._text: list[str] = []
        self._waiting = 0  # bytes since an element last ended
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end
        self._parser.CharacterDataHandler = self._text.append
        # A document type can declare entities, which may expand without end or name other files.
        self._parser.StartDoctypeDeclHandler = refuse_xml

    def feed(self, piece: bytes) -> None:
        """Scan the next bytes. An empty piece ends the part."""
        if b"\0" in piece:  # UTF-16, which calamine would take for an empty part
            refuse_xml()
        self._waiting += len(piece)
        self._parser.Parse(piece, not piece)
        if self._waiting > limits.LINE_LENGTH:
            raise TooLargeError(f"a cell is longer than {limits.LINE_LENGTH:,} bytes. Shorten it.")

    def _start(self, _: str, attributes: Attributes) -> None:
        self.ancestors.append(attributes)
        self._text.clear()
        if len(self.ancestors) > _DEPTH:
            refuse_xml()

    def _end(self, tag: str) -> None:
        attributes = self.ancestors.pop()
        self._waiting = 0
        if handler := self.handlers.get(tag.rpartition(":")[2] if ":" in tag else tag):
            handler(attributes, "".join(self._text))


class Archive:
    """A zip archive, and a copy that gains each part as it is scanned."""

    def __init__(self, content: bytes, most_bytes: int) -> None:
        """`most_bytes` limits the unpacked size of all the parts that are scanned."""
        if content.count(b"PK\x01\x02") > limits.WORKBOOK_PARTS:  # each entry of the directory begins so
            raise TooLargeError(f"it has more than {limits.WORKBOOK_PARTS:,} parts. Save the sheet as CSV.")
        self._zip = zipfile.ZipFile(io.BytesIO(content))
        self.parts = {part.filename.lower(): part for part in self._zip.infolist()}
        self._most_bytes = most_bytes
        self._left = min(most_bytes, _SMALL + limits.WORKBOOK_PACKING * len(content))
        self._copy = io.BytesIO()
        self._copier = zipfile.ZipFile(self._copy, "w", zipfile.ZIP_DEFLATED, compresslevel=1)

    def scan(self, name: str, scan: Scan, copy_as: str = "") -> None:
        """Check a part's size in the zip's directory, then scan and copy it. No part is scanned twice."""
        part = self.parts.pop(name.lower())
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile  # zipfile unpacks the other kinds without a bound
        self._left -= part.file_size  # zipfile unpacks no more than this
        if self._left < 0:
            raise TooLargeError(
                f"it unpacks to more than {self._most_bytes:,} bytes, or {limits.WORKBOOK_PACKING} "
                "times its size. Save the sheet as CSV."
            )
        with self._zip.open(part) as source, self._copier.open(copy_as or name, "w") as target:
            while piece := source.read(_PIECE):
                scan.feed(piece)
                target.write(piece)
        scan.feed(b"")

    def scan_other(self, name: str, copy_as: str = "", **handlers: Handler) -> None:
        """Scan a part that is no sheet, and so must hold no cells."""
        self.scan(name, Scan({"sheetData": refuse_xml, **handlers}), copy_as)

    def scanned(self) -> io.BytesIO:
        """Return an archive of just the scanned parts, whose directory gives their true sizes."""
        self._copier.close()
        self._copy.seek(0)
        return self._copy
