"""The notation of several things side by side: lists, sets, calls, relations and cases."""

from typing import ClassVar

import sympy as sp

from symbound import limits
from symbound.derivation.notation.base_pen import RELATION, BasePen
from symbound.derivation.notation.basic_nodes import Mark, Notation, Script


class Listing(Notation):
    """Items separated by commas, without brackets."""

    binding = RELATION

    def layout(self, pen: BasePen) -> str:
        written = pen.each(self.args, RELATION, r"\dots")
        spaced = pen.latex and any(isinstance(item, Chain) for item in self.args)
        return pen.breakable([item + (r",\ " if spaced else ",") for item in written[:-1]] + written[-1:])


class Row(Notation):
    """A vector, or one expression in brackets."""

    brackets: ClassVar[str] = "()"

    def layout(self, pen: BasePen) -> str:
        return pen.bracket(self.brackets, pen(Listing(*self.args)))

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        return parts[0] if len(parts) == 1 and self.brackets == "()" else self.func(*parts)


class Braces(Row):
    brackets = "{}"


class Inner(Row):
    """An inner product, in angle brackets."""

    brackets = "⟨⟩"


class Largest(Notation):
    def layout(self, pen: BasePen) -> str:
        return pen(Mark("max")) + pen(Braces(*self.args))

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        return sp.Max(*parts, evaluate=False)


class Smallest(Notation):
    def layout(self, pen: BasePen) -> str:
        return pen(Mark("min")) + pen(Braces(*self.args))

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        return sp.Min(*parts, evaluate=False)


class Norm(Notation):
    """Norm(vector, p): the p-norm."""

    def layout(self, pen: BasePen) -> str:
        return pen.bracket("‖‖", pen(self.args[0])) + pen.subscript(self.args[1])


class Call(Notation):
    """Call(function, *arguments): a function applied to its arguments."""

    def layout(self, pen: BasePen) -> str:
        return pen(self.args[0]) + pen(Row(*self.args[1:]))


class Span(Notation):
    """Span(low, high, brackets): an interval."""

    def layout(self, pen: BasePen) -> str:
        return pen.bracket(self.args[2].name, pen(Listing(*self.args[:2])))


class Chain(Notation):
    """Operands with marks between them: Chain(a, "≤", b, "<", c)."""

    binding = RELATION

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        relation = {"=": sp.Eq, "≤": sp.Le, "≥": sp.Ge}.get(parts[1].name) if len(parts) == 3 else None
        return relation(*parts[::2], evaluate=False) if relation else self

    def layout(self, pen: BasePen) -> str:
        marks = [mark.name for mark in self.args[1::2]]
        operands = [self._operand(pen, operand, marks) for operand in self.args[::2]]
        if marks[0] == ":":  # a set breaks best at its colon
            operands = list(map(pen.deeper, operands))
        links = [f"{pen(Mark(mark))} {operand}" for mark, operand in zip(marks, operands[1:])]
        is_wide = len(operands[0]) > 12 and not isinstance(self.args[0], Script)
        if marks[0] in (":", "and", "or", "≈") or (marks[0] == "=" and is_wide):
            return pen.breakable([operands[0], *links])
        return " ".join([operands[0], *links])

    @staticmethod
    def _operand(pen: BasePen, operand: sp.Basic, marks: list[str]) -> str:
        words = {"and", "or"}
        nested = isinstance(operand, Chain) and operand.args[1].name in words and marks[0] in words
        return pen.bracket("()", pen(operand)) if nested else pen(operand)


class Cases(Notation):
    """Cases(value, condition, otherwise): a definition by cases."""

    def layout(self, pen: BasePen) -> str:
        pairs, rest = self.flat()
        is_long = pen.style.elides and len(pairs) > limits.SHOWN_TERMS
        cases = [tuple(map(pen.inline, pair)) for pair in (pairs[:3] if is_long else pairs)]
        if pen.latex:
            rows = [rf"{value} & \text{{if }} {condition}" for value, condition in cases]
            if is_long:
                rows.append(r"\vdots")
            rows.append(rf"{pen.inline(rest)} & \text{{otherwise}}")
            return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"
        starts = [f"({pen.deeper(pen(value))} if {test}," for (value, _), (_, test) in zip(pairs, cases)]
        first, *others = [*starts, *["…,"] * is_long, pen.deeper(pen(rest)) + ")" * len(cases)]
        return pen.deeper(pen.breakable([first, *(f"otherwise {each}" for each in others)]))

    def flat(self) -> tuple[list[tuple[sp.Basic, ...]], sp.Basic]:
        """Flatten nested cases into (value, condition) pairs and the final "otherwise" value."""
        pairs, rest = [self.args[:2]], self.args[2]
        while isinstance(rest, Cases):
            pairs, rest = [*pairs, rest.args[:2]], rest.args[2]
        if isinstance(rest, sp.Piecewise) and rest.args[-1].cond is sp.true:
            return [*pairs, *(case.args for case in rest.args[:-1])], rest.args[-1].expr
        return pairs, rest

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        return sp.Piecewise((parts[0], parts[1]), (parts[2], True))


def row(items: tuple[sp.Expr, ...] | list[sp.Expr]) -> sp.Expr:
    """Return the notation for a vector. A vector of length 1 is written as its coordinate."""
    return items[0] if len(items) == 1 else Row(*items)


def joined(mark: str, parts: list[sp.Expr]) -> sp.Expr:
    """Return the parts with a mark, such as "and", between each two."""
    return parts[0] if len(parts) == 1 else Chain(*[item for part in parts for item in (mark, part)][1:])
