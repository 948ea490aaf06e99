"""Print a derivation as Markdown with $...$ mathematics, as Jupyter shows it."""

import sympy as sp

from symbound.derivation.escaping import markdown_text
from symbound.derivation.line_breaks import aligned
from symbound.derivation.notation.formula_printer import Pen
from symbound.derivation.outline import Line
from symbound.derivation.style import Style
from symbound.derivation.writer import Writer


class MarkdownWriter(Writer):
    def __init__(self, style: Style | None = None) -> None:
        super().__init__(latex=True, style=style)

    def escape(self, text: str) -> str:
        return markdown_text(text)

    def formula(self, expression: sp.Basic) -> str:
        return self.in_line(self.pen.inline(expression))

    def heading(self, text: str) -> str:
        return f"### {self.escape(text)}"

    def paragraph(self, lead: str, words: str) -> str:
        return f"**{self.escape(lead)}** {words}".strip() if lead else words

    def display(self, lines: tuple[Line, ...], pen: Pen) -> str:
        return f"$$\n{aligned(lines, pen)[0]}\n$$"

    def table(self, header: list[str], rows: list[list[str]], is_words: list[bool]) -> str:
        lines = [header, [":--" if words else "--:" for words in is_words], *rows]
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)

    def in_line(self, written: str) -> str:
        """Put LaTeX between dollar signs.

        A bare | would end a table cell, and a trailing space would keep the dollar from closing.
        """
        return "$" + written.replace(r"\|", r"\Vert ").replace("|", r"\vert ").strip() + "$"
