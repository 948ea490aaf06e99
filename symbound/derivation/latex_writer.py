"""Print a derivation as LaTeX: a fragment, or a whole document."""

from collections.abc import Iterable

import sympy as sp

from symbound.derivation.escaping import latex_text
from symbound.derivation.line_breaks import LINE_EMS, aligned, break_lines
from symbound.derivation.notation.formula_printer import Pen
from symbound.derivation.outline import Block, Heading, Line, Paragraph
from symbound.derivation.style import Style
from symbound.derivation.widths import width
from symbound.derivation.writer import Writer

PACKAGES = "amsmath,amssymb,booktabs,graphicx"
_LOOK = r"\raggedright\abovedisplayshortskip=6pt\relax"


def document(fragment: str) -> str:
    """Wrap a fragment in a complete LaTeX document."""
    return (
        "\\documentclass[11pt]{article}\n"
        "\\usepackage[margin=1in]{geometry}\n"
        f"\\usepackage{{{PACKAGES}}}\n"
        f"\\begin{{document}}\n{fragment}\\end{{document}}\n"
    )


class LatexWriter(Writer):
    separator = "\n"

    def __init__(self, style: Style | None = None) -> None:
        super().__init__(latex=True, style=style)

    def write(self, blocks: Iterable[Block]) -> str:
        """Return the blocks as a fragment. Pages break between steps, unless a step is longer than a page."""
        body, is_first = "", True
        for block in blocks:
            if isinstance(block, Paragraph) and block.lead:
                space = r"\nobreak" if is_first else r"\nopagebreak[3]" if block.stays else r"\filbreak"
                body += f"\n{space}\\medskip\n"
            body += self._block(block) + "\n"
            is_first = isinstance(block, Heading)
        return f"% Needs \\usepackage{{{PACKAGES}}}\n\\begingroup{_LOOK}\n{body}\\par\\endgroup\n"

    def escape(self, text: str) -> str:
        return latex_text(text)

    def formula(self, expression: sp.Basic) -> str:
        pieces = break_lines(self.pen(expression), LINE_EMS / 3, width)
        if all(width(piece) <= LINE_EMS for piece in pieces):
            return self.in_line(r" \allowbreak ".join(pieces))
        return " ".join(_fitted(f"${piece}$", width(piece)) for piece in pieces)

    def in_line(self, written: str) -> str:
        return f"${written}$"

    def heading(self, text: str) -> str:
        return rf"\subsection*{{{self.escape(text)}}}"

    def paragraph(self, lead: str, words: str) -> str:
        return f"\\textbf{{{self.escape(lead)}}} {words}".rstrip() if lead else words

    def display(self, lines: tuple[Line, ...], pen: Pen) -> str:
        body, ems = aligned(lines, pen)
        if ems > LINE_EMS:
            body = _fitted(f"$\\displaystyle {body}$", ems)
        return f"\\[\n{body}\n\\]"

    def table(self, header: list[str], rows: list[list[str]], is_words: list[bool]) -> str:
        ems = sum(1.2 + max(map(width, column)) for column in zip(header, *rows))
        end = r" \\ \addlinespace" if any(r"\frac" in cell for row in rows for cell in row) else r" \\"
        body = [" & ".join(row) + end for row in rows]
        lines = [
            rf"\begin{{tabular}}{{{''.join('l' if words else 'r' for words in is_words)}}}",
            r"\toprule",
            " & ".join(header) + r" \\",
            r"\midrule",
            *body,
            r"\bottomrule",
            r"\end{tabular}",
        ]
        table = _fitted("\n".join(lines), ems)
        return f"\\[\n\\renewcommand{{\\arraystretch}}{{1.3}}\n{table}\n\\]"


def _fitted(box: str, ems: float) -> str:
    """Shrink an unbreakable box that seems too wide, if TeX also finds it wider than the line."""
    if ems <= LINE_EMS:
        return box
    return rf"\resizebox{{\ifdim\width>0.98\linewidth 0.98\linewidth\else\width\fi}}{{!}}{{{box}}}"
