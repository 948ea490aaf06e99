"""Write a result to the terminal or to a file."""

import io
import sys
from enum import StrEnum
from pathlib import Path
from typing import Protocol

from symbound import limits
from symbound.derivation.files import check_target, compile_pdf, read_text, write_whole
from symbound.derivation.result import Result
from symbound.errors import InputError
from symbound.model.files.tablefile import file_and_sheet


class Format(StrEnum):
    TEXT = "text"
    LATEX = "latex"
    MARKDOWN = "markdown"
    JSON = "json"


_SUFFIXES = {
    ".txt": Format.TEXT,
    ".tex": Format.LATEX,
    ".pdf": Format.LATEX,
    ".md": Format.MARKDOWN,
    ".json": Format.JSON,
}


class Printable(Protocol):
    """A result, or the report of a check."""

    def to_text(self) -> str: ...
    def to_markdown(self) -> str: ...
    def to_latex(self, document: bool = False) -> str: ...
    def to_json(self) -> str: ...


def check_output(path: Path | None, *inputs: Path | None) -> None:
    """Refuse an output path that is an input or is no plain file. Call this before the work begins."""
    if path is not None:
        check_target(path, [file_and_sheet(each)[0] for each in inputs if each])


def format_for(chosen: Format | None, path: Path | None, data: Path | None = None) -> Format:
    """Check the output path, and return the format that --format or the path's suffix asks for."""
    if path is None:
        return chosen or Format.TEXT
    check_output(path, data)
    implied = _SUFFIXES.get(path.suffix.lower())
    if chosen and implied and chosen != implied and implied != Format.TEXT:
        raise InputError(f"--format {chosen} does not fit a {path.suffix} file. Leave out one of them.")
    if found := chosen or implied:
        return found
    raise InputError(
        f"Cannot tell the format of {path.name}. End the name in {', '.join(_SUFFIXES)}, or give --format."
    )


def _text(result: Printable, chosen: Format, document: bool) -> str:
    writers = {Format.TEXT: result.to_text, Format.MARKDOWN: result.to_markdown, Format.JSON: result.to_json}
    return result.to_latex(document=document) if chosen == Format.LATEX else writers[chosen]()


def content_for(result: Printable, chosen: Format, path: Path) -> bytes:
    text = _text(result, chosen, document=True)
    return compile_pdf(text) if path.suffix.lower() == ".pdf" else text.encode()


def emit(result: Printable, chosen: Format, path: Path | None) -> None:
    """Print the result, or write it to the path. LaTeX is printed as a fragment, and saved as a document."""
    if path is not None:
        write_whole(path, content_for(result, chosen, path))
        return
    text = _text(result, chosen, document=False)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a legacy code page has no σ
    sys.stdout.write(text)


def read_result(path: Path) -> Result:
    return Result.from_json(read_text(path, limits.SAVED_BYTES))
