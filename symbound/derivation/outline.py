"""A derivation as headings, paragraphs, displays and tables, which each format then writes its own way."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.arranging import is_huge
from symbound.derivation.decimals import BRIEF_DIGITS, decimal_text, terminating_text
from symbound.derivation.pen import Pen, is_rounded
from symbound.derivation.steps import Derivation, Equation, Given, Prose, Step, Table, listed, say
from symbound.derivation.style import Style

_SHOWN_EQUATIONS = 8
_RUN_IN = 72  # the length, as text, up to which a formula stands beside its label


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    lead: str
    words: Prose
    stays: bool = False  # on the page of the block before it, if there is room


@dataclass(frozen=True)
class Line:
    left: sp.Basic | None
    relation: str
    right: sp.Basic


@dataclass(frozen=True)
class Display:
    lines: tuple[Line, ...]
    is_precise: bool = False  # whether it keeps all digits on a page, as it does in a terminal


@dataclass(frozen=True)
class Summary:
    """A table to be read at a glance, and so with few digits."""

    table: Table


Block = Heading | Paragraph | Display | Table | Summary


def outline(derivation: Derivation, kind: str | None = None) -> Iterator[Block]:
    """With the kind of the answer, it ends with the answer."""
    yield Heading(derivation.title)
    for given in derivation.givens:
        yield from _given(given)
    for number, (subject, relation, step) in enumerate(derivation.conclusions(), 1):
        yield from _step(number, step)
        if kind is None or number < len(derivation):
            yield from [Paragraph("", say("Then"))] * bool(step.equations or step.table)
            line = _line(subject, relation, step.right)
            yield Display((line,), is_precise=line.relation in "≤≥" and isinstance(line.right, nt.Decimal))
    if kind is not None:
        caveat = say("It carries no guarantee.") * (kind == "estimate")
        yield Paragraph(f"Answer ({kind.replace('_', ' ')}).", caveat, stays=True)
        answer = _answer(subject, relation, step)
        yield Display((answer,), is_precise=not isinstance(answer.right, nt.Chain))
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
        return Line(left, "∈", right)
    if isinstance(right, nt.Chain) and right.args[1].name == "=" and is_rounded(right.args[-1]):
        right = nt.Chain(*right.args[:-2], "≈", right.args[-1])
        return Line(left, "≈" if is_rounded(right.args[0]) else relation, right)
    return Line(left, "≈" if relation == "=" and is_rounded(right) else relation, right)


def _answer(subject: sp.Basic, relation: str, last: Step) -> Line:
    value = nt.plain(last.right)
    line = _line(subject, relation, last.right)
    if (
        value.is_Integer
        and isinstance(last.right, nt.Notation)
        and line.relation != "∈"
        and not is_huge(value)
    ):
        is_bare = isinstance(last.right, nt.Decimal)
        return line if is_bare else Line(subject, line.relation, nt.Chain(line.right, "=", value))
    if (
        line.relation == "∈"
        or (isinstance(last.right, nt.Decimal) and not is_rounded(last.right))
        or value.is_Float
        or not value.is_number
        or value.is_Integer
        or decimal_text(value) is None
    ):
        return line
    if line.relation == "≈":
        return Line(subject, "≈", nt.Decimal(value))
    mark = "=" if terminating_text(value) else "≈"
    return Line(subject, line.relation, nt.Chain(line.right, mark, nt.Decimal(value)))


class Writer(ABC):
    """One output format."""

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
        """Mathematics among words."""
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
