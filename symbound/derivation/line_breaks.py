"""Break long formulas into lines."""

import re
from collections.abc import Callable

from symbound.derivation.notation import Mark
from symbound.derivation.notation.base_pen import BREAK
from symbound.derivation.notation.formula_printer import Pen
from symbound.derivation.outline import Line
from symbound.derivation.widths import width

LINE_EMS = 33.0  # a little under the text width of a default `article`


def break_lines(written: str, room: float, measure: Callable[[str], float]) -> list[str]:
    """Split a printed formula into lines that fit `room` where possible, at the outermost breaks first."""
    runs = re.findall(f"{BREAK}+", written)
    whole = re.sub(f"{BREAK}+", " ", written)
    if not runs or measure(whole) <= room:
        return [whole]
    lines: list[str] = []
    for piece in re.split(f"(?<!{BREAK}){min(runs)}(?!{BREAK})", written):
        first, *rest = break_lines(piece, room, measure)
        if lines and measure(f"{lines[-1]} {first}") <= room:
            first = f"{lines.pop()} {first}"
        lines += [first, *rest]
    return lines


def aligned(lines: tuple[Line, ...], pen: Pen) -> tuple[str, float]:
    """Return the lines as LaTeX for math mode, and its width in ems. A wide left side gets its own row."""
    lefts = ["" if line.left is None else pen.inline(line.left) for line in lines]
    stacked = max(map(width, lefts)) > LINE_EMS / 2.5
    indent = 0.0 if stacked else max(map(width, lefts))
    rows: list[tuple[str, str]] = []
    for left, line in zip(lefts, lines):
        relation = pen(Mark(line.relation)) + " " if line.relation else ""
        whole = f"{left} {relation}{pen.inline(line.right)}".strip()
        if len(lines) == 1 and width(whole) <= LINE_EMS:
            return whole, width(whole)
        first, *rest = break_lines(relation + pen(line.right), LINE_EMS - indent - 2, width)
        rows += [("", left), ("", rf"\quad {first}")] if stacked else [(left, first)]
        rows += [("", rf"\qquad {{}}{piece}") for piece in rest]
    body = " \\\\\n".join(f"{left} &{right}".strip() for left, right in rows)
    return f"\\begin{{aligned}}\n{body}\n\\end{{aligned}}", indent + max(width(right) for _, right in rows)
