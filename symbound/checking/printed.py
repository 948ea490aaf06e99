"""The output formats that the reports of all checks share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from symbound.derivation import files, latex_writer
from symbound.derivation.markdown_writer import MarkdownWriter
from symbound.derivation.outline import Block
from symbound.derivation.text_writer import TextWriter


def counted(count: int, noun: str) -> str:
    """Return the count with its noun in the singular or plural, as in "1,200 trials"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


class Printed(ABC):
    """The base of reports. A subclass lists its blocks, and gains text, Markdown, LaTeX and PDF output."""

    @abstractmethod
    def _blocks(self) -> Iterable[Block]: ...

    def to_text(self) -> str:
        """The report for a terminal."""
        return TextWriter().write(self._blocks()).lstrip("\n")

    def to_markdown(self) -> str:
        """The report as Markdown, with mathematics between dollar signs."""
        return MarkdownWriter().write(self._blocks())

    def to_latex(self, document: bool = False) -> str:
        """The report as a LaTeX fragment, or as a whole document."""
        fragment = latex_writer.LatexWriter().write(self._blocks())
        return latex_writer.document(fragment) if document else fragment

    def to_pdf(self, path: str | PathLike[str]) -> None:
        """Typeset the report with pdflatex."""
        files.write_whole(Path(path), files.compile_pdf(self.to_latex(document=True)))

    def __str__(self) -> str:
        return self.to_text()

    def _repr_markdown_(self) -> str:
        return self.to_markdown()
