"""Lay out a derivation as headings, paragraphs, displays and tables, independently of the output format."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, is_dataclass, replace
from typing import Any

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.case_rows import CaseRow, case_rows
from symbound.derivation.decimals import decimal_text, is_huge, terminating_text
from symbound.derivation.indices import COORDINATE, INPUT, POINT
from symbound.derivation.notation.formula_printer import Pen, is_rounded
from symbound.derivation.provisos import proviso
from symbound.derivation.root_names import Letters
from symbound.derivation.steps import DerivationContent, Equation, Given, Prose, Step, Table, listed, say

_SHOWN_EQUATIONS = 8
_CASES_TOGETHER = 12  # a display cannot break across pages
_RUN_IN = 72  # the length, as text, up to which a formula stands beside its label
_REPEATED = 24  # the length, as text, up to which a proof repeats the subject of a chain on each line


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
    cases: tuple[CaseRow, ...] = ()  # if there are any, they are shown in place of `right`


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
    blocks = _with_letters(_blocks(derivation, kind), derivation)
    for block in blocks:
        if isinstance(block, Paragraph) and block.lead == "Sample." and _shows_coordinates(blocks):
            sentence = say(" Coordinate {} of point {} is {}.", COORDINATE, POINT, INPUT[POINT, COORDINATE])
            yield replace(block, words=block.words + sentence)
        else:
            yield block


def one_line(formula: sp.Basic, derivation: DerivationContent) -> tuple[Prose, Prose]:
    """Return a derivation's formula as running text, and a clause that says what its letters stand for."""
    last = Display((Line(None, "", formula),))
    value: list[Prose] = []
    clauses: list[Prose] = []
    for block in _with_letters(iter([last]), derivation):
        if isinstance(block, Paragraph):
            clauses.append(block.words[:-1] if block.words[-1] == "." else block.words)
        elif isinstance(block, Display) and clauses:
            clauses[-1] += (" ", block.lines[0].right)
        elif isinstance(block, Display):
            line = block.lines[0]
            rows = [say("{} {}", k.value, k.word) + _after_space(k.condition) for k in line.cases]
            value += rows or [(line.right,)]
    return listed(value), listed(clauses, " ")


def _after_space(formula: sp.Basic | None) -> Prose:
    return () if formula is None else (" ", formula)


def _with_letters(plain: Iterator[Block], derivation: DerivationContent) -> tuple[Block, ...]:
    """Set out values by cases in rows, and give each root a letter.

    A letter is stated after the display that first uses it, and again after the answer.
    """
    letters = Letters(derivation)
    blocks = tuple(part for block in plain for part in _by_cases(block, letters))
    formulas: list[sp.Basic] = []
    _rewritten(blocks, formulas.append)
    if not letters.expect(formulas):
        return blocks
    found: list[Block] = []
    stated: set[sp.Basic] = set()
    for block in blocks:
        is_proviso = isinstance(block, Paragraph) and block.stays and not block.lead
        if isinstance(block, Paragraph) and not is_proviso:
            found += _statements(letters, stated)
            if block.lead.startswith("Answer"):
                stated.clear()
        found.append(_rewritten(block, letters.put_in))
    return (*found, *_statements(letters, stated))


def _by_cases(block: Block, letters: Letters) -> Iterator[Block]:
    if not isinstance(block, Display):
        yield block
        return
    lines = [replace(line, cases=case_rows(line.right, letters)) for line in block.lines]
    if len(lines) == 1 and not lines[0].cases and _is_long_sum(left := lines[0].left):
        lines = [Line(None, "", nt.Chain(left, lines[0].relation, lines[0].right))]  # so that it can break
    if len(lines) > 1 or len(rows := lines[0].cases) <= _CASES_TOGETHER:
        yield replace(block, lines=tuple(lines))
        return
    parts = -(-len(rows) // _CASES_TOGETHER)
    for k in range(parts):
        some = rows[k * len(rows) // parts : (k + 1) * len(rows) // parts]
        yield replace(block, lines=(replace(lines[0], cases=some),))


def _is_long_sum(formula: sp.Basic | None) -> bool:
    is_sum = isinstance(formula, nt.Product) and isinstance(formula.args[-1], nt.Terms)
    return is_sum and not _is_short(formula)


def _rewritten(item: Any, change: Callable[[sp.Basic], Any]) -> Any:
    """Apply `change` to each formula that a block shows."""
    if isinstance(item, sp.Basic):
        return change(item)
    if isinstance(item, Line) and item.cases:
        return replace(item, left=_rewritten(item.left, change), cases=_rewritten(item.cases, change))
    if isinstance(item, Block | Line | CaseRow):
        return replace(item, **{key: _rewritten(value, change) for key, value in vars(item).items()})
    return tuple(_rewritten(each, change) for each in item) if isinstance(item, tuple) else item


def _statements(letters: Letters, stated: set[sp.Basic]) -> Iterator[Block]:
    """Say what each letter stands for that was used and is not yet stated. A statement may use more."""
    opening = "where"
    while letters.used:
        if (used := letters.used.pop(0)) in stated:
            continue
        stated.add(used)
        words, formula = letters.statement(used)
        words = (opening, " ", *words) if words else (opening,)
        if _is_short(formula):
            yield Paragraph("", (*words, " ", formula, "," if {*letters.used} - stated else "."), stays=True)
        else:
            yield Paragraph("", words, stays=True)
            yield Display((Line(None, "", formula),))
        opening = "and"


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
            if _runs_on(derivation, number, subject):
                line = _line(nt.Listing(), step.relation, step.right)  # an empty left side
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


def _runs_on(derivation: DerivationContent, number: int, subject: sp.Basic) -> bool:
    """Whether this step of a proof goes on from the line above, whose long subject it need not repeat."""
    if derivation.title != "Proof" or number == 1:
        return False
    before, step = derivation.steps[number - 2 : number]
    is_next = step.left == before.right != subject and not (step.equations or step.table)
    return is_next and len(Pen(latex=False).inline(subject)) > _REPEATED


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
