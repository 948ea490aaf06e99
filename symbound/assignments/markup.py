"""LaTeX and Markdown for sheets. All text is escaped or written here before it reaches a template."""

import re
import textwrap
from collections.abc import Iterable
from dataclasses import replace

from symbound.assignments.fields import Words
from symbound.derivation.latex_writer import LatexWriter
from symbound.derivation.markdown_writer import MarkdownWriter
from symbound.derivation.outline import Block
from symbound.derivation.style import Style
from symbound.derivation.writer import Writer

_COLUMNS = 100


class _SheetLatex(LatexWriter):
    """A LaTeX writer that wraps its lines and uses the template's macro for the lead of a paragraph."""

    def write(self, blocks: Iterable[Block]) -> str:
        return Writer.write(self, blocks).strip()

    def paragraph(self, lead: str, words: str) -> str:
        text = f"\\lead{{{self.escape(lead)}}} {words}" if lead else words
        return "\n" * bool(lead) + textwrap.fill(
            text, _COLUMNS, break_long_words=False, break_on_hyphens=False
        )

    def table(self, header: list[str], rows: list[list[str]], is_words: list[bool]) -> str:
        return super().table(header, rows, is_words).replace("\\renewcommand{\\arraystretch}{1.3}\n", "")


class Markup:
    """Writes an author's text and symbound's blocks in one format."""

    suffix: str
    picture: str  # the suffix of a figure that symbound draws
    _writer: type[LatexWriter | MarkdownWriter]

    def __init__(self, style: Style) -> None:
        self._whole, self._short = (self._writer(replace(style, elides=elides)) for elides in (False, True))

    def blocks(self, blocks: Iterable[Block], elides: bool) -> str:
        return (self._short if elides else self._whole).write(blocks).strip()

    def line(self, words: Words) -> str:
        return words.text.strip() if words.is_latex else self._whole.escape(" ".join(words.text.split()))

    def paragraphs(self, words: Words) -> str:
        if words.is_latex:
            return words.text.strip()
        parts = re.split(r"\n\s*\n", words.text.strip())
        return "\n\n".join(self._whole.paragraph("", self.line(Words(part))) for part in parts)


class Latex(Markup):
    suffix, picture, _writer = ".tex", ".pdf", _SheetLatex


class Markdown(Markup):
    suffix, picture, _writer = ".md", ".svg", MarkdownWriter

    def line(self, words: Words) -> str:
        """Escape the text, including a start that Markdown would read as a list, a rule or a fenced block."""
        text = super().line(words)
        return text if words.is_latex else re.sub(r"^([0-9]+(?=[.)])|(?=[-+=:%]))", r"\1\\", text)
