"""Expressions that stay as a teacher would write them. sympy would reorder and simplify them.

Each node says how it is laid out and, where it has one, what its plain sympy value is.
"""

from typing import TYPE_CHECKING, Any, ClassVar

import sympy as sp
from sympy.core.symbol import Str

from symbound import limits
from symbound.derivation.marks import MARKS

if TYPE_CHECKING:
    from symbound.derivation.pen import Pen

RELATION, SUM, PRODUCT, ATOM = range(4)


class Notation(sp.Expr):  # type: ignore[misc]
    is_commutative = True
    is_number = False
    binding: ClassVar[int] = ATOM

    def __new__(cls, *parts: sp.Basic | int | str) -> Any:
        return sp.Expr.__new__(cls, *(_basic(part) for part in parts))

    def layout(self, pen: "Pen") -> str:
        raise NotImplementedError

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        """The value, from the values of the parts."""
        return self.func(*parts)

    def _sympystr(self, _: object) -> str:
        from symbound.derivation.pen import Pen

        return Pen(latex=False).inline(self)

    def _latex(self, _: object) -> str:
        from symbound.derivation.pen import Pen

        return Pen(latex=True).inline(self)


def _basic(part: sp.Basic | int | str) -> sp.Basic:
    return Str(part) if isinstance(part, str) else sp.Integer(part) if isinstance(part, int) else part


def plain(expression: sp.Basic) -> sp.Basic:
    """The sympy value that a written expression stands for."""
    if isinstance(expression, Shown):
        return expression.args[1]
    if isinstance(expression, Notation):
        return expression.meaning(*map(plain, expression.args))
    return expression


class Shown(Notation):
    """A value together with the form in which it is written: Shown(form, value)."""

    def layout(self, pen: "Pen") -> str:
        return pen(self.args[0])


class Mark(Notation):
    def layout(self, pen: "Pen") -> str:
        if self.args[0].name == pen.style.sample:  # the supremum S gives way to a sample of that name
            return pen.pick(r"\Phi", "Φ")
        return pen.pick(*MARKS[self.args[0].name])


class Script(Notation):
    """A calligraphic name, such as that of a class."""

    def layout(self, pen: "Pen") -> str:
        letter, index = self.args[0].name[0], self.args[0].name[1:]
        if self.args[0].name == "D" and pen.style.sample != "D":
            return pen.style.sample
        return pen.pick(rf"\mathcal{{{letter}}}" + (f"_{{{index}}}" if index else ""), letter + index)


class Decimal(Notation):
    """A number written with a decimal point: exactly if it can be, else rounded."""

    def layout(self, pen: "Pen") -> str:
        return pen.decimal(self.args[0])

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        return parts[0]


class Signed(Notation):
    """+1 or -1, with its sign written."""

    def layout(self, pen: "Pen") -> str:
        return pen.pick("{%+d}", "%+d") % int(self.args[0])

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        return parts[0]


class Terms(Notation):
    binding = SUM

    def layout(self, pen: "Pen") -> str:
        written = pen.each(self.args, SUM, r"\cdots")
        signed = [f"- {term[1:].lstrip()}" if term.startswith("-") else f"+ {term}" for term in written[1:]]
        return pen.breakable([written[0], *signed])

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        return sp.Add(*parts)


class Product(Notation):
    binding = PRODUCT

    def layout(self, pen: "Pen") -> str:
        first, *rest = self.args
        if first == -1 and rest:
            return "-" + pen.operand(product(*rest), PRODUCT)
        written = pen(first, PRODUCT)
        if not pen.latex and "/" in written and (first.is_Rational or isinstance(first, Over)):
            written = f"-({written[1:]})" if written.startswith("-") else f"({written})"
        for factor in rest:
            following = pen.operand(factor, PRODUCT)
            if not pen.latex and factor.is_Rational and "/" in following and following[0] != "(":
                following = f"({following})"
            needs_dot = following[0].isdigit() or following.startswith((r"\frac", r"\mathbf{1}"))
            written += pen.pick(r" \cdot " if needs_dot else r"\,", "·") + following
        return written

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        return sp.Mul(*parts)


class Over(Notation):
    binding = PRODUCT

    def layout(self, pen: "Pen") -> str:
        top, bottom = self.args
        if not pen.latex:
            return f"{pen(top, PRODUCT)}/{pen.operand(bottom, ATOM)}"
        if pen.is_long(pen(top)):
            return pen(Product(Over(1, bottom), top))
        return rf"\frac{{{pen.inline(top)}}}{{{pen.inline(bottom)}}}"

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        return parts[0] / parts[1]


class Power(Notation):
    def layout(self, pen: "Pen") -> str:
        base, exponent = self.args
        written = pen.bracket("()", pen(base)) if isinstance(base, Power | Root) else pen.operand(base, ATOM)
        return written + "^" + pen.pick(f"{{{pen.script(exponent)}}}", pen.operand(exponent, ATOM))

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        return parts[0] ** parts[1]


class Root(Notation):
    def layout(self, pen: "Pen") -> str:
        inside = pen(self.args[0])
        if not pen.latex:
            return f"sqrt({inside})"
        return (
            pen.bracket("()", inside) + "^{1/2}" if pen.is_long(inside) else rf"\sqrt{{{pen.solid(inside)}}}"
        )

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        return sp.sqrt(parts[0])


class Bars(Notation):
    def layout(self, pen: "Pen") -> str:
        return pen.bracket("||", pen(self.args[0]))

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        return sp.Abs(parts[0])


class Floor(Notation):
    def layout(self, pen: "Pen") -> str:
        inside = pen.inline(self.args[0])
        left, right = (r"\left", r"\right") if r"\frac" in inside else ("", "")
        return pen.pick(rf"{left}\lfloor {inside} {right}\rfloor", f"floor({inside})")

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        return sp.floor(parts[0])


class Binomial(Notation):
    def layout(self, pen: "Pen") -> str:
        top, bottom = map(pen.inline, self.args)
        return pen.pick(rf"\binom{{{top}}}{{{bottom}}}", f"C({top}, {bottom})")

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        return sp.binomial(*parts)


class Listing(Notation):
    binding = RELATION

    def layout(self, pen: "Pen") -> str:
        written = pen.each(self.args, RELATION, r"\dots")
        spaced = pen.latex and any(isinstance(item, Chain) for item in self.args)
        return pen.breakable([item + (r",\ " if spaced else ",") for item in written[:-1]] + written[-1:])


class Row(Notation):
    """A vector, or one expression in brackets."""

    brackets: ClassVar[str] = "()"

    def layout(self, pen: "Pen") -> str:
        return pen.bracket(self.brackets, pen(Listing(*self.args)))

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        return parts[0] if len(parts) == 1 and self.brackets == "()" else self.func(*parts)


class Braces(Row):
    brackets = "{}"


class Inner(Row):
    brackets = "⟨⟩"


class Largest(Notation):
    def layout(self, pen: "Pen") -> str:
        return pen(Mark("max")) + pen(Braces(*self.args))

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        return sp.Max(*parts, evaluate=False)


class Smallest(Notation):
    def layout(self, pen: "Pen") -> str:
        return pen(Mark("min")) + pen(Braces(*self.args))

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        return sp.Min(*parts, evaluate=False)


class Norm(Notation):
    """Norm(vector, p)"""

    def layout(self, pen: "Pen") -> str:
        return pen.bracket("‖‖", pen(self.args[0])) + pen.subscript(self.args[1])


class Call(Notation):
    """Call(function, *arguments)"""

    def layout(self, pen: "Pen") -> str:
        return pen(self.args[0]) + pen(Row(*self.args[1:]))


class Span(Notation):
    """Span(low, high, brackets): an interval."""

    def layout(self, pen: "Pen") -> str:
        return pen.bracket(self.args[2].name, pen(Listing(*self.args[:2])))


class Chain(Notation):
    """Operands with marks between them: Chain(a, "≤", b, "<", c)."""

    binding = RELATION

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        relation = {"=": sp.Eq, "≤": sp.Le, "≥": sp.Ge}.get(parts[1].name) if len(parts) == 3 else None
        return relation(*parts[::2], evaluate=False) if relation else self

    def layout(self, pen: "Pen") -> str:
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
    def _operand(pen: "Pen", operand: sp.Basic, marks: list[str]) -> str:
        words = {"and", "or"}
        nested = isinstance(operand, Chain) and operand.args[1].name in words and marks[0] in words
        return pen.bracket("()", pen(operand)) if nested else pen(operand)


class Cases(Notation):
    """Cases(value, condition, otherwise)"""

    def layout(self, pen: "Pen") -> str:
        pairs, rest = self._flat()
        is_long = pen.style.elides and len(pairs) > limits.SHOWN_TERMS
        cases = [tuple(map(pen.inline, pair)) for pair in (pairs[:3] if is_long else pairs)]
        if pen.latex:
            rows = [rf"{value} & \text{{if }} {condition}" for value, condition in cases]
            rows += [r"\vdots"] * is_long + [rf"{pen.inline(rest)} & \text{{otherwise}}"]
            return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"
        starts = "".join(f"({value} if {condition}, otherwise " for value, condition in cases)
        return starts + "…, otherwise " * is_long + pen.inline(rest) + ")" * len(cases)

    def _flat(self) -> tuple[list[tuple[sp.Basic, ...]], sp.Basic]:
        """Each value with its condition, those in the last branch included, and what is left."""
        pairs, rest = [self.args[:2]], self.args[2]
        while isinstance(rest, Cases):
            pairs, rest = [*pairs, rest.args[:2]], rest.args[2]
        if isinstance(rest, sp.Piecewise) and rest.args[-1].cond is sp.true:
            return [*pairs, *(case.args for case in rest.args[:-1])], rest.args[-1].expr
        return pairs, rest

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        return sp.Piecewise((parts[0], parts[1]), (parts[2], True))


class Total(Notation):
    """Total(term, index, last): the sum from index = 1."""

    binding = PRODUCT

    def layout(self, pen: "Pen") -> str:
        term, index, last = self.args
        sign = pen.pick(rf"\sum_{{{pen(index)}=1}}^{{{pen.script(last)}}}", f"Σ_{pen(index)}")
        return f"{sign} {pen.operand(term, PRODUCT)}"

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        return sp.Sum(parts[0], (parts[1], 1, parts[2]))


class Peak(Notation):
    """Peak(term, index, last): the largest term from index = 1."""

    binding = PRODUCT

    def layout(self, pen: "Pen") -> str:
        return pen(Mark("max")) + pen.subscript(self.args[1]) + " " + pen.operand(self.args[0], PRODUCT)


class Sup(Notation):
    """Sup(body, variables, domain). A long domain is left to the text around it."""

    binding = PRODUCT

    def layout(self, pen: "Pen") -> str:
        body, variables, domain = self.args
        fits = len(pen.as_text(domain)) <= 24
        under = domain if fits else variables
        if not fits and len(variables.args) > 4:
            under = Listing(variables.args[0], Mark("…"), variables.args[-1])
        return pen.pick(r"\sup", "sup") + pen.subscript(under) + " " + pen.operand(body, PRODUCT)


class Mean(Notation):
    """The expectation over the signs."""

    def layout(self, pen: "Pen") -> str:
        body = pen(self.args[0])
        is_enclosed = isinstance(self.args[0], Bars | Norm)
        return pen.pick(r"\mathbb{E}_\sigma ", "E_σ") + (body if is_enclosed else pen.bracket("[]", body))


class Complexity(Notation):
    """The empirical Rademacher complexity of a class on the sample."""

    def layout(self, pen: "Pen") -> str:
        letter = pen.style.complexity(pen.latex)
        hatted = pen.pick(rf"\hat{{{letter}}}", letter + "\u0302")
        return hatted + pen.subscript(Script("D")) + pen(Row(self.args[0]))


class MaxOf(Notation):
    """MaxOf(body, domain)"""

    binding = PRODUCT

    def layout(self, pen: "Pen") -> str:
        return pen(Mark("max")) + pen.subscript(self.args[1]) + " " + pen.operand(self.args[0], PRODUCT)


class Restriction(Notation):
    """The set of a class's labelings of the sample."""

    def layout(self, pen: "Pen") -> str:
        return pen(self.args[0], ATOM) + pen(Row(Script("D")))


class Growth(Notation):
    """Growth(class, n)"""

    def layout(self, pen: "Pen") -> str:
        return pen.pick(r"\Pi", "Π") + pen.subscript(self.args[0]) + pen(Row(self.args[1]))


class Within(Notation):
    """Within(best, lower, upper): a number that is known only to lie between two others."""

    def layout(self, pen: "Pen") -> str:
        return pen.enclosure(*self.args[1:])

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        return parts[0]


def within(best: sp.Expr, lower: sp.Expr, upper: sp.Expr) -> sp.Expr:
    return best if lower == upper else Within(best, lower, upper)


def ends(value: sp.Expr) -> tuple[sp.Expr, sp.Expr, sp.Expr]:
    """(best, lower, upper), which are all the same for an exact value."""
    return tuple(value.args) if isinstance(value, Within) else (plain(value),) * 3


def terms(*parts: sp.Basic) -> sp.Expr:
    """A written sum, flat and without zeros."""
    flat = [
        term for part in parts for term in (part.args if isinstance(part, Terms) else [part]) if term != 0
    ]
    return Terms(*flat) if len(flat) > 1 else flat[0] if flat else sp.S.Zero


def product(*parts: sp.Basic | int) -> sp.Expr:
    """A written product, without ones."""
    kept = [_basic(part) for part in parts if part != 1]
    if any(part == 0 for part in kept):
        return sp.S.Zero
    return Product(*kept) if len(kept) > 1 else kept[0] if kept else sp.S.One


def row(items: tuple[sp.Expr, ...] | list[sp.Expr]) -> sp.Expr:
    """A written vector; one of length 1 is its coordinate."""
    return items[0] if len(items) == 1 else Row(*items)


def combination(weights: tuple[sp.Expr, ...] | list[sp.Expr], items: tuple[sp.Expr, ...]) -> sp.Expr:
    return terms(*map(product, weights, items))


def joined(mark: str, parts: list[sp.Expr]) -> sp.Expr:
    return parts[0] if len(parts) == 1 else Chain(*[item for part in parts for item in (mark, part)][1:])
