"""Print a derivation as plain text for a terminal."""

import textwrap
import unicodedata

import sympy as sp

from symbound.derivation.case_rows import CaseRow
from symbound.derivation.escaping import terminal_text
from symbound.derivation.line_breaks import break_lines
from symbound.derivation.notation.formula_printer import Pen
from symbound.derivation.outline import Line
from symbound.derivation.style import Style
from symbound.derivation.writer import Writer

_COLUMNS = 96
_INDENT = "    "
_GLUE = "\x01"  # a space at which a paragraph does not break


class TextWriter(Writer):
    separator = "\n"

    def __init__(self, style: Style | None = None) -> None:
        super().__init__(latex=False, style=style)

    def escape(self, text: str) -> str:
        return terminal_text(text)

    def formula(self, expression: sp.Basic) -> str:
        written = self.pen.inline(expression)
        return written.replace(" ", _GLUE) if len(written) < 40 else written

    def heading(self, text: str) -> str:
        return f"{self.escape(text)}\n{'=' * len(text)}"

    def paragraph(self, lead: str, words: str) -> str:
        text = f"{self.escape(lead)} {words}".strip()
        filled = textwrap.fill(text, _COLUMNS, break_long_words=False, break_on_hyphens=False)
        return ("\n" if lead else "") + filled.replace(_GLUE, " ")

    def display(self, lines: tuple[Line, ...], pen: Pen) -> str:
        rows = []
        for line in lines:
            start = "" if line.left is None else f"{pen.inline(line.left)} {line.relation} "
            if line.cases:
                rows += [_INDENT + row for row in _cases(start, line.cases, pen)]
                continue
            first, *rest = break_lines(start + pen(line.right), _COLUMNS - 12, len)
            rows += [_INDENT + first, *(3 * _INDENT + piece for piece in rest)]
        return "\n".join(rows)

    def table(self, header: list[str], rows: list[list[str]], is_words: list[bool]) -> str:
        header = [title.replace(_GLUE, " ") for title in header]
        sizes = [max(map(len, column)) for column in zip(header, *rows)]
        lines = [header, ["-" * size for size in sizes], *rows]
        pads = [str.ljust if words else str.rjust for words in is_words]
        padded = ([pad(cell, size) for pad, cell, size in zip(pads, line, sizes)] for line in lines)
        return "\n".join(_INDENT + "  ".join(line).rstrip() for line in padded)


def _cases(start: str, cases: tuple[CaseRow, ...], pen: Pen) -> list[str]:
    """Write each case on a line, with the conditions in a column. A wide value takes several lines."""
    tests = [row.word + ("" if row.condition is None else f" {pen(row.condition)}") for row in cases]
    columns = [break_lines(test, _COLUMNS // 2 - 8, len) for test in tests]
    above = [start.rstrip()] if len(start) > _COLUMNS // 4 else []
    start = _INDENT if above else start
    room = _COLUMNS - len(start) - 11 - max(len(piece) for column in columns for piece in column)
    values = [break_lines(pen(row.value), room, len) for row in cases]
    size = max(len(piece) + 2 * bool(k) for value in values for k, piece in enumerate(value))
    lines = []
    for (first, *rest), (test, *more) in zip(values, columns):
        *earlier, last = first, *(f"  {piece}" for piece in rest)
        lines += [*earlier, f"{last:{size}}   {test}", *(f"{'':{size}}     {piece}" for piece in more)]
    brace = ["⎧", *"⎪" * (len(lines) - 2), "⎩"]
    leads = [start, *[" " * sum(not unicodedata.combining(each) for each in start)] * (len(lines) - 1)]
    return [*above, *(f"{lead}{mark} {line}" for lead, mark, line in zip(leads, brace, lines))]
