"""Break long formulas into lines."""

import re
from collections.abc import Callable

from symbound.derivation.case_rows import CaseRow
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
    widest = 0.0
    for left, line in zip(lefts, lines):
        relation = pen(Mark(line.relation)) + " " if line.relation else ""
        if line.cases:
            cases, ems = _cases(line.cases, pen, LINE_EMS - indent - 3)
            if len(lines) == 1 and not stacked:
                return f"{left} {relation}{cases}".strip(), indent + ems + 3
            rows += [("", left), ("", rf"\quad {relation}{cases}")] if stacked else [(left, relation + cases)]
            widest = max(widest, ems + 3)
            continue
        whole = f"{left} {relation}{pen.inline(line.right)}".strip()
        if len(lines) == 1 and width(whole) <= LINE_EMS:
            return whole, width(whole)
        first, *rest = break_lines(relation + pen(line.right), LINE_EMS - indent - 2, width)
        rows += [("", left), ("", rf"\quad {first}")] if stacked else [(left, first)]
        rows += [("", rf"\qquad {{}}{piece}") for piece in rest]
    body = " \\\\\n".join(f"{left} &{right}".strip() for left, right in rows)
    widest = max(widest, *(width(right) for _, right in rows))
    return f"\\begin{{aligned}}\n{body}\n\\end{{aligned}}", indent + widest


def _cases(cases: tuple[CaseRow, ...], pen: Pen, room: float) -> tuple[str, float]:
    """Return a cases environment and its width. A wide value takes several rows, and so may a condition."""
    columns = [
        break_lines(
            rf"\text{{{row.word}}}"
            if row.condition is None
            else rf"\text{{{row.word} }} {pen(row.condition)}",
            room / 2,
            width,
        )
        for row in cases
    ]
    right = 1 + max(width(piece) for column in columns for piece in column)
    values = [break_lines(pen(row.value), room - right - 1, width) for row in cases]
    written = []
    for (first, *rest), (test, *more) in zip(values, columns):
        pieces = [rf"\displaystyle {each}" for each in (first, *(rf"\quad {{}}{piece}" for piece in rest))]
        written.append(r" \\[1ex] ".join(pieces) + f" & {test}" + "".join(rf" \\ & \quad {k}" for k in more))
    gap = " \\\\[2ex]\n" if any(r"\frac" in each for each in written) else " \\\\\n"
    left = 1 + max(width(piece) for value in values for piece in value)
    return f"\\begin{{cases}}\n{gap.join(written)}\n\\end{{cases}}", left + right
