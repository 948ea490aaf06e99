"""Lay out a derivation as headings, paragraphs, displays and tables, independently of the output format."""

from collections.abc import Iterator
from dataclasses import dataclass, is_dataclass, replace

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.decimals import decimal_text, is_huge, terminating_text
from symbound.derivation.indices import COORDINATE, INPUT, POINT
from symbound.derivation.notation.formula_printer import Pen, is_rounded
from symbound.derivation.provisos import proviso
from symbound.derivation.steps import DerivationContent, Equation, Given, Prose, Step, Table, listed, say

_SHOWN_EQUATIONS = 8
_RUN_IN = 72  # the length, as text, up to which a formula stands beside its label


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    lead: str
    words: Prose
    stays: bool = False  # whether to avoid a page break before it


@dataclass(frozen=True)
class Line:
    """One line of displayed mathematics: left, relation, right."""

    left: sp.Basic | None
    relation: str
    right: sp.Basic


@dataclass(frozen=True)
class Display:
    """Displayed mathematics, set off from the text."""

    lines: tuple[Line, ...]
    is_precise: bool = False  # whether LaTeX and Markdown show all digits, as the terminal does


@dataclass(frozen=True)
class Summary:
    """A table that is printed with few digits, to be read at a glance."""

    table: Table


Block = Heading | Paragraph | Display | Table | Summary


def outline(derivation: DerivationContent, kind: str | None = None) -> Iterator[Block]:
    """Yield the blocks of a derivation. If the result's `kind` is given, the steps end with the answer."""
    blocks = tuple(_blocks(derivation, kind))
    for block in blocks:
        if isinstance(block, Paragraph) and block.lead == "Sample." and _shows_coordinates(blocks):
            sentence = say(" Coordinate {} of point {} is {}.", COORDINATE, POINT, INPUT[POINT, COORDINATE])
            yield replace(block, words=block.words + sentence)
        else:
            yield block


def _shows_coordinates(item: object) -> bool:
    if isinstance(item, sp.Indexed):
        return bool(item.base == INPUT and item.rank == 2)
    if isinstance(item, sp.Basic):
        return any(map(_shows_coordinates, item.args[:1] if isinstance(item, nt.Shown) else item.args))
    if is_dataclass(item):
        return any(map(_shows_coordinates, vars(item).values()))
    return isinstance(item, tuple) and any(map(_shows_coordinates, item))


def _blocks(derivation: DerivationContent, kind: str | None) -> Iterator[Block]:
    yield Heading(derivation.title)
    for given in derivation.givens:
        yield from _given(given)
    for number, (subject, relation, step) in enumerate(derivation.conclusions(), 1):
        yield from _step(number, step)
        if kind is None or number < len(derivation):
            if step.equations or step.table:
                yield Paragraph("", say("Then"))
            line = _line(subject, relation, step.right)
            yield Display((line,), is_precise=line.relation in "≤≥" and isinstance(line.right, nt.Decimal))
    if kind is not None:
        caveat = say("It carries no guarantee.") if kind == "estimate" else ()
        yield Paragraph(f"Answer ({kind.replace('_', ' ')}).", caveat, stays=True)
        answer = _answer(subject, relation, step)
        yield Display((answer,), is_precise=not isinstance(answer.right, nt.Chain))
        if conditions := proviso(derivation):
            yield Paragraph("", say("provided that {}.", conditions), stays=True)
    for remark in derivation.remarks:
        yield Paragraph("", remark)
    if derivation.summary is not None:
        yield Summary(derivation.summary)


def _given(given: Given) -> Iterator[Block]:
    formula = given.formula
    if formula is not None and not given.words and _is_short(formula):
        yield Paragraph(given.label + ".", say("{}.", formula), stays=True)
        return
    yield Paragraph(given.label + ".", given.words, stays=True)
    if formula is not None:
        yield Display((Line(None, "", formula),), is_precise=True)


def _is_short(formula: sp.Basic) -> bool:
    return not formula.has(nt.Cases, sp.Piecewise) and len(Pen(latex=False).inline(formula)) <= _RUN_IN


def _step(number: int, step: Step) -> Iterator[Block]:
    words = step.reason
    for label, premises in (("Checked", step.checked), ("Assumed", step.assumed)):
        words += say(f" {label}: {{}}.", listed(premises)) if premises else ()
    yield Paragraph(f"Step {number}. {step.lemma.title}.", words)
    if step.table is not None:
        yield step.table
    if step.equations:
        yield Display(tuple(_equations(step.equations)))


def _equations(equations: tuple[Equation, ...]) -> Iterator[Line]:
    if len(equations) <= _SHOWN_EQUATIONS:
        yield from (_line(equation.left, "=", equation.right) for equation in equations)
    else:
        yield from _equations(equations[:3])
        yield Line(None, "", nt.Mark("…"))
        yield from _equations(equations[-1:])


def _line(left: sp.Basic, relation: str, right: sp.Basic) -> Line:
    if right.has(nt.Within):
        return Line(left, relation if relation in ("≤", "≥") else "∈", right)
    if isinstance(right, nt.Chain) and right.args[1].name == "=" and is_rounded(right.args[-1]):
        right = nt.Chain(*right.args[:-2], "≈", right.args[-1])
        return Line(left, "≈" if is_rounded(right.args[0]) else relation, right)
    return Line(left, "≈" if relation == "=" and is_rounded(right) else relation, right)


def _answer(subject: sp.Basic, relation: str, last: Step) -> Line:
    """Return the last line, followed by its numeric value if the line does not already show that."""
    value = nt.plain(last.right)
    line = _line(subject, relation, last.right)
    is_decimal = isinstance(last.right, nt.Decimal)
    if last.right.has(nt.Within) or (is_decimal and not is_rounded(last.right)):
        return line
    if value.is_Integer:
        is_formula = isinstance(last.right, nt.Notation) and not is_decimal and not is_huge(value)
        return Line(subject, line.relation, nt.Chain(line.right, "=", value)) if is_formula else line
    if value.is_Float or decimal_text(value) is None:
        return line
    if line.relation == "≈":
        return Line(subject, "≈", nt.Decimal(value))
    mark = "=" if terminating_text(value) else "≈"
    return Line(subject, line.relation, nt.Chain(line.right, mark, nt.Decimal(value)))
