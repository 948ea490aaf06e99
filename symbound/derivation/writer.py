"""The base class of the text, Markdown and LaTeX printers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

import sympy as sp

from symbound.derivation.decimals import BRIEF_DIGITS
from symbound.derivation.notation.formula_printer import Pen
from symbound.derivation.outline import Block, Display, Heading, Line, Paragraph, Summary
from symbound.derivation.steps import Prose
from symbound.derivation.style import Style


class Writer(ABC):
    """A printer of outline blocks. A subclass supplies the markup of one output format."""

    separator = "\n\n"

    def __init__(self, latex: bool, style: Style | None = None) -> None:
        self.pen = Pen(latex, style or Style())
        self._brief = Pen(latex, self.pen.style, BRIEF_DIGITS)

    def write(self, blocks: Iterable[Block]) -> str:
        return self.separator.join(map(self._block, blocks)) + "\n"

    def _block(self, block: Block) -> str:
        if isinstance(block, Heading):
            return self.heading(block.text)
        if isinstance(block, Paragraph):
            return self.paragraph(block.lead, self.prose(block.words))
        if isinstance(block, Display):
            is_brief = self.pen.latex and not block.is_precise
            return self.display(block.lines, self._brief if is_brief else self.pen)
        table, pen = (block.table, self._brief) if isinstance(block, Summary) else (block, self.pen)
        return self.table(
            [self.prose(title) for title in table.header],
            [[self._cell(value, pen) for value in row] for row in table.rows],
            [any(isinstance(cell, str) for cell in column) for column in zip(*table.rows)],
        )

    def _cell(self, value: sp.Basic | str, pen: Pen) -> str:
        return self.escape(value) if isinstance(value, str) else self.in_line(pen.slashed(value))

    def in_line(self, written: str) -> str:
        """Mark up a printed formula for use within a line of text."""
        return written

    def prose(self, words: Prose) -> str:
        return "".join(self.escape(part) if isinstance(part, str) else self.formula(part) for part in words)

    @abstractmethod
    def escape(self, text: str) -> str: ...
    @abstractmethod
    def formula(self, expression: sp.Basic) -> str: ...
    @abstractmethod
    def heading(self, text: str) -> str: ...
    @abstractmethod
    def paragraph(self, lead: str, words: str) -> str: ...
    @abstractmethod
    def display(self, lines: tuple[Line, ...], pen: Pen) -> str: ...
    @abstractmethod
    def table(self, header: list[str], rows: list[list[str]], is_words: list[bool]) -> str: ...
