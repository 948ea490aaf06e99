"""The base class of notation, and the nodes that stand for one word or number."""

from typing import Any, ClassVar

import sympy as sp
from sympy.core.symbol import Str

from symbound.derivation.notation.base_pen import ATOM, BasePen
from symbound.derivation.spellings import MARKS


class Notation(sp.Expr):  # type: ignore[misc]
    """An expression that keeps its written form. `binding` is its precedence."""

    is_commutative = True
    is_number = False
    binding: ClassVar[int] = ATOM
    is_raised: ClassVar[bool] = False  # whether it may end in a superscript, and so needs brackets as a base
    pen_class: ClassVar[type[BasePen]]  # prints a node for `str` and `sp.latex`; the package supplies it

    def __new__(cls, *parts: sp.Basic | int | str) -> Any:
        return sp.Expr.__new__(cls, *(as_basic(part) for part in parts))

    def layout(self, pen: BasePen) -> str:
        """Print this node with the given printer."""
        raise NotImplementedError

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        """Return the node's sympy value, given the values of its parts."""
        return self.func(*parts)

    def _sympystr(self, _: object) -> str:
        return self.pen_class(latex=False).inline(self)

    def _latex(self, _: object) -> str:
        return self.pen_class(latex=True).inline(self)


def as_basic(part: sp.Basic | int | str) -> sp.Basic:
    """Convert a string or an integer to a sympy node."""
    return Str(part) if isinstance(part, str) else sp.Integer(part) if isinstance(part, int) else part


def plain(expression: sp.Basic) -> sp.Basic:
    """Return the sympy value that a written expression stands for."""
    if isinstance(expression, Shown):
        return expression.args[1]
    if isinstance(expression, Notation):
        return expression.meaning(*map(plain, expression.args))
    return expression


class Shown(Notation):
    """A value together with the form in which it is written: Shown(form, value)."""

    def layout(self, pen: BasePen) -> str:
        return pen(self.args[0])


class Mark(Notation):
    """A fixed word or symbol, by its key in `MARKS`."""

    def layout(self, pen: BasePen) -> str:
        if self.args[0].name == pen.style.sample:  # the supremum is Φ if the sample is called S
            return pen.pick(r"\Phi", "Φ")
        return pen.pick(*MARKS[self.args[0].name])


class Script(Notation):
    """A calligraphic name, such as that of a class."""

    def layout(self, pen: BasePen) -> str:
        letter, index = self.args[0].name[0], self.args[0].name[1:]
        if self.args[0].name == "D" and pen.style.sample != "D":
            return pen.style.sample
        return pen.pick(rf"\mathcal{{{letter}}}" + (f"_{{{index}}}" if index else ""), letter + index)


class Decimal(Notation):
    """A number written with a decimal point: exactly if it can be, else rounded."""

    def layout(self, pen: BasePen) -> str:
        return pen.decimal(self.args[0])

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        return parts[0]


class Signed(Notation):
    """+1 or -1, with its sign written."""

    def layout(self, pen: BasePen) -> str:
        return pen.pick("{%+d}", "%+d") % int(self.args[0])

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        return parts[0]


class Within(Notation):
    """Within(best, lower, upper): a number that is known only to lie between two others."""

    def layout(self, pen: BasePen) -> str:
        return pen.enclosure(*self.args[1:])

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        return parts[0]


def within(best: sp.Expr, lower: sp.Expr, upper: sp.Expr) -> sp.Expr:
    """Return a `Within`, or just the value if the bounds are equal."""
    return best if lower == upper else Within(best, lower, upper)


def ends(value: sp.Expr) -> tuple[sp.Expr, sp.Expr, sp.Expr]:
    """Return (best, lower, upper), which are all the same for an exact value."""
    return tuple(value.args) if isinstance(value, Within) else (plain(value),) * 3
