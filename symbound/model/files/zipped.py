"""The XML inside a zip archive, as a stream of elements, so that no size that a file claims is built."""

import io
import zipfile
from collections.abc import Iterator
from xml.parsers import expat

from symbound import limits
from symbound.errors import InputError, TooLargeError

Element = tuple[str, dict[str, str], str]  # its tag, its attributes, and its text if it has no children

_PIECE = 2**16
_DEPTH = 64
_SMALL = 2**21  # unpacked bytes that are harmless however tightly they are packed


class Archive:
    def __init__(self, content: bytes, most_bytes: int) -> None:
        """`most_bytes` is for all the parts that are read, unpacked."""
        if content.count(b"PK\x01\x02") > limits.WORKBOOK_PARTS:
            raise TooLargeError(f"it has more than {limits.WORKBOOK_PARTS:,} parts. Save the sheet as CSV.")
        self._zip = zipfile.ZipFile(io.BytesIO(content))
        self.parts = {part.filename.lower(): part for part in self._zip.infolist()}
        self._most_bytes = most_bytes
        self._left = min(most_bytes, _SMALL + limits.WORKBOOK_PACKING * len(content))

    def elements(self, name: str) -> Iterator[Element]:
        """Each as it ends, so children come before their parent. Tags lose their namespace."""
        part = self.parts[name.lower()]
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile  # zipfile unpacks the other kinds without a bound
        self._left -= part.file_size  # zipfile unpacks no more than this
        if self._left < 0:
            raise TooLargeError(
                f"it unpacks to more than {self._most_bytes:,} bytes, or {limits.WORKBOOK_PACKING} "
                "times its size. Save the sheet as CSV."
            )
        stream, waiting = _Stream(), 0
        with self._zip.open(part) as file:
            while piece := file.read(_PIECE):
                stream.parser.Parse(piece)
                waiting = 0 if stream.ended else waiting + len(piece)
                if waiting > limits.LINE_LENGTH:
                    raise TooLargeError(f"a cell is longer than {limits.LINE_LENGTH:,} bytes. Shorten it.")
                yield from stream.ended
                stream.ended.clear()
        stream.parser.Parse(b"", True)
        yield from stream.ended


class _Stream:
    def __init__(self) -> None:
        self.ended: list[Element] = []
        self._open: list[dict[str, str]] = []
        self._text: list[str] = []
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.CharacterDataHandler = self._text.append
        self.parser.StartDoctypeDeclHandler = self._refuse

    def _start(self, _: str, attributes: dict[str, str]) -> None:
        self._open.append(attributes)
        self._text.clear()
        if len(self._open) > _DEPTH:
            self._refuse()

    def _end(self, tag: str) -> None:
        self.ended.append((tag.rpartition(":")[2], self._open.pop(), "".join(self._text)))
        self._text.clear()

    @staticmethod
    def _refuse(*_: object) -> None:
        """Only a document type can declare entities, which may expand for ever or name other files."""
        raise InputError("it holds XML that no spreadsheet writes. Save it again, as .xlsx or CSV.")
