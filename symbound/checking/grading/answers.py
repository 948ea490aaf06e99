r"""Parse a student's answer into terms: strip wrappers such as \boxed{}, and split it at equals signs."""

import math
import numbers
import re
from dataclasses import dataclass, replace
from decimal import Decimal

import sympy as sp
from flint import fmpq

from symbound import limits
from symbound.checking.grading.answer_assumptions import Assumptions
from symbound.checking.grading.inert_terms import apply, build, name, number, over
from symbound.checking.grading.number_spellings import normalise_numbers
from symbound.checking.grading.term_conversion import of_node, of_sympy
from symbound.errors import AmbiguousError, InputError
from symbound.language.answer_parser import parse_answer
from symbound.language.numbers import from_python
from symbound.language.syntax import Node

_RELATIONS = {
    "=": r"= == ≈ ≃ \approx \simeq ~= =~", "≤": r"<= ≤ ⩽ \le \leq \leqslant",
    "≥": r">= ≥ ⩾ \ge \geq \geqslant", "<": r"< \lt", ">": r"> \gt", "≠": r"!= ≠ \ne \neq",
}  # fmt: skip
_MEANINGS = {spelling: mark for mark, spellings in _RELATIONS.items() for spelling in spellings.split()}
_MARK = re.compile(r"\\[A-Za-z]+|[<>~=]=|=~|(?<=\s)!=|[^\w\s]")
_WRAPPING = re.compile(
    r"\\\[(.*)\\\]|\\boxed\{(.*)\}|`(.*)`|(?:answer|ans)\s*:(.*)|~(?!=)(.*)"
    r"|(?:about|approx\.?|approximately)\s(.*)|(.*[^.])\.",
    re.DOTALL | re.IGNORECASE,
)
_LABEL = re.compile(r"[\\|]*[^\W\d].*", re.DOTALL)
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE = re.compile(
    rf"\d\d?([-/.])\d\d?\1(19|20)\d\d|(19|20)\d\d-\d\d-\d\d.*|\d\d?[- .]+({_MONTHS})\b.*|({_MONTHS})[- ]\d+",
    re.IGNORECASE,
)
_INFINITE = re.compile(r"infinite|infinity|unbounded|inf", re.IGNORECASE)


@dataclass(frozen=True)
class Answer:
    """A parsed answer, such as "R(F) <= 1/2 = 0.5"."""

    sides: tuple[Node, ...]  # all claimed to be equal
    relation: str = "="  # between the quantity asked for and the sides
    is_grouped: bool = False  # whether it is written like 1.301, which is a count in much of the world


def text_of(answer: object) -> str:
    """Return the answer as text for reports. Unlike str(), this does not fail on a huge number."""
    try:
        return "" if answer is None else _spelled(answer)[: limits.ANSWER_LENGTH]
    except (InputError, RecursionError, ValueError):
        return f"({type(answer).__name__})"


def _spelled(answer: object) -> str:
    if isinstance(answer, sp.Basic):
        return str(sp.sstr(answer, order="none", full_prec=False))
    if isinstance(answer, str | Decimal):
        return str(answer)
    if isinstance(answer, bool) or not isinstance(answer, numbers.Real):
        raise InputError(f"An answer is text, a number or a sympy expression, not {type(answer).__name__}.")
    if isinstance(answer, numbers.Rational):
        return str(from_python(answer))
    return "" if math.isnan(answer) else str(answer)


def read_answer(answer: object, assumptions: Assumptions) -> Answer:
    if isinstance(answer, sp.Basic):
        return Answer((_of_expression(answer, assumptions),))
    text = "" if answer is None else _spelled(answer)
    if len(text) > limits.ANSWER_LENGTH:
        raise InputError(f"It has {len(text):,} characters; the limit is {limits.ANSWER_LENGTH:,}.")
    text = normalise_numbers(_unwrapped(text))
    if not text:
        raise InputError("It is empty.")
    if _DATE.fullmatch(text):
        raise InputError("It looks like a date, which is what a spreadsheet makes of a fraction such as 3/2.")
    if re.fullmatch(r"[(\[]-?\d+,\d+[)\]]", text):
        raise InputError("This is a list. Give one value.")
    if re.fullmatch(r"\([0-9.]+\)", text):
        raise InputError(
            "A spreadsheet writes a negative number in brackets. Write it with its sign, or bare."
        )
    if text.lower().endswith(".csv"):
        raise InputError("Text is never taken for the name of a file. Pass a pathlib.Path.")
    sides, relations = _split(text)
    if relations and _is_label(sides[0], assumptions):
        sides, relation, relations = sides[1:], relations[0], relations[1:]
    else:
        relation = "="
    if relation == "≠" or set(relations) - {"="}:
        raise InputError("It is an inequality between values. Give one value.")
    is_grouped = re.fullmatch(r"[1-9]\d{0,2}\.(?!000)\d{3}", sides[-1].strip()) is not None
    return Answer(tuple(_read_formula(side, assumptions) for side in sides), relation, is_grouped)


def _read_formula(text: str, assumptions: Assumptions) -> Node:
    text = _unwrapped(text)
    term = _parsed("inf" if _INFINITE.fullmatch(text) else text, assumptions)
    term = term.rewritten(
        lambda part: _norm(part, assumptions.dimension) if part.operation == "norm" else part
    )
    term = term.rewritten(_scientific)
    for entry in (part for part in term.walk() if part.operation == "entry"):
        rank = 2 if entry.text == "x" and assumptions.dimension else 1
        if len(entry.children) != rank:
            raise InputError(
                f"{entry.text} needs {'two indices, or a norm around it' if rank > 1 else 'one index'}."
            )
    return term


def _scientific(term: Node) -> Node:
    """Treat 333*10^-3 as a rounded number, just as 333e-3 is."""
    if term.operation != "multiply" or not any(
        part.operation == "power" and part.children[0] == number(10) and not part.free_names()
        for part in term.children[1:]
    ):
        return term
    first = term.children[0]
    if first.operation == "multiply" and first.children[0] == number(-1):
        return apply("multiply", -1, _scientific(apply("multiply", *first.children[1:], *term.children[1:])))
    if first.operation != "number" or first.value < 0:
        return term
    return apply("multiply", build("decimal", value=(first.value, fmpq(1, 2))), *term.children[1:])


def _parsed(text: str, assumptions: Assumptions) -> Node:
    """Parse a formula in which the sample size may be n, m or N. Errors use the letter on the sheet."""
    size, given = assumptions.size, assumptions.size_letter
    others = [each for each in assumptions.names if each != size]
    spellings = [{given}, {given, size}, *({letter} for letter in "nmN")]
    refusals = []
    for letters in spellings if size in assumptions.names else [set()]:
        try:
            node = parse_answer(text, sorted({*others, *letters}), assumptions.indexed)
            term = of_node(node, assumptions.indexed)
            return term.put(dict.fromkeys(letters.difference(others), name(size)))
        except InputError as error:
            refusals.append(error)
    raise refusals[0]


def _norm(norm: Node, dimension: Node | None) -> Node:
    """Expand a norm in the coordinates of the points."""
    vector, p = norm.children
    if dimension is None:
        return apply("abs", vector)
    if sum(1 for _ in norm.walk()) > limits.ANSWER_LENGTH:
        raise InputError("The norms are nested too deep.")

    def coordinate(part: Node) -> Node:
        is_point = (part.operation, part.text, len(part.children)) == ("entry", "x", 1)
        return replace(part, children=(*part.children, name("#j"))) if is_point else part

    size = apply("abs", vector.rewritten(coordinate))
    if p.operation == "infinity":
        return apply("peak", size, name("#j"), 1, dimension)
    return apply("power", apply("sum", apply("power", size, p), name("#j"), 1, dimension), over(1, p))


def _unwrapped(text: str) -> str:
    text = re.sub(r"\$|\\[()]", " ", text).strip()
    while match := _WRAPPING.fullmatch(text):
        text = match[match.lastindex or 0].strip()
    return text


def _split(text: str) -> tuple[list[str], list[str]]:
    sides, relations, start, depth = [], [], 0, 0
    first_case = re.search(r"\b(if|for|when)\b|\\begin", text)  # a condition has relations of its own
    for mark in _MARK.finditer(text[: first_case.start()] if first_case else text):
        depth += (mark[0] in "({[") - (mark[0] in ")}]")
        if depth == 0 and mark[0] in _MEANINGS:
            sides.append(text[start : mark.start()])
            relations.append(_MEANINGS[mark[0]])
            start = mark.end()
    return [*sides, text[start:]], relations


def _is_label(side: str, assumptions: Assumptions) -> bool:
    """Whether this side of an equation names the quantity, as R(F) does, rather than giving a value."""
    side = re.sub(r"(?i)(bias\}?)(²|\^\{?2\}?)", r"\1", side.strip())  # that square is part of the name
    if not _LABEL.fullmatch(side) or re.search(r"[/²+]|\^\{?[0-9]|sqrt|frac", side):
        return not side
    try:
        term = _read_formula(side, assumptions)
    except InputError as error:
        return not isinstance(error, AmbiguousError)
    return term.operation == "name" or side in ("E", "e")


def _of_expression(answer: sp.Basic, assumptions: Assumptions) -> Node:
    if not isinstance(answer, sp.Expr):
        raise InputError("This is not a single value.")
    for count, _ in enumerate(sp.preorder_traversal(answer)):
        if count > 10 * limits.ANSWER_LENGTH:
            raise InputError("The expression is too large.")
    term = of_sympy(answer, floats_are_rounded=True)
    families = {part.text for part in term.walk() if part.operation == "entry"}
    if unknown := (term.free_names() - {*assumptions.names}) | (families - assumptions.indexed):
        raise InputError(f"'{min(unknown)[:40]}' has no meaning here.")
    return term
