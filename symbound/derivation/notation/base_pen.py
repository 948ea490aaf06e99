"""What a notation node may ask of the printer that lays it out: brackets, scripts and line breaks."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

import sympy as sp

from symbound import limits
from symbound.derivation.decimals import DIGITS, decimal_text, is_huge, terminating_text
from symbound.derivation.style import Style
from symbound.derivation.widths import width

RELATION, SUM, PRODUCT, ATOM = range(4)  # precedences, lowest first
BREAK = "\0"  # a run of these marks a possible line break; the deeper in brackets, the longer the run
_DELIMITERS = {"{": r"\{", "}": r"\}", "⟨": r"\langle ", "⟩": r"\rangle ", "‖": r"\|"}
_TALL = (r"\frac", r"\binom", r"\sum", r"\sup", r"\sqrt", r"\begin", r"\Big", r"\left")
_OPEN_LOGARITHM = re.compile(r"\\log (\\?[A-Za-z0-9]+(?:\{\w+\})?'*(?:_\{[\w,\\]+\})?)$")
_LONG_EMS = 22
_ELIDED_LENGTH = 420  # of a whole list, as terminal text


@dataclass(frozen=True)
class BasePen(ABC):
    """The part of a printer of expressions that knows no particular node. `Pen` completes it."""

    latex: bool
    style: Style = field(default_factory=Style)
    digits: int = DIGITS  # of a rounded number
    _written: dict[tuple[bool, sp.Basic], str] = field(default_factory=dict, compare=False, repr=False)

    @abstractmethod
    def __call__(self, expression: sp.Basic, binding: int = RELATION) -> str:
        """Print an expression, in brackets if its precedence is lower than `binding`."""

    @abstractmethod
    def base(self, expression: sp.Basic) -> str:
        """Print the base of a power, in brackets where needed."""

    @abstractmethod
    def enclosure(self, lower: sp.Expr, upper: sp.Expr) -> str:
        """Print the interval between two bounds, with each coefficient rounded outward."""

    def pick(self, latex: str, text: str) -> str:
        """Return whichever of the two spellings belongs to this printer's format."""
        return latex if self.latex else text

    def as_text(self, expression: sp.Basic) -> str:
        """Print an expression as terminal text, whatever this printer's format."""
        return type(self)(False, self.style, self.digits, self._written).inline(expression)

    def inline(self, expression: sp.Basic) -> str:
        """Print an expression without line breaks."""
        return self.solid(self(expression))

    def operand(self, expression: sp.Basic, binding: int) -> str:
        """Print what follows an operator: in brackets also if it begins with a minus."""
        written = self(expression, binding)
        return self.bracket("()", written) if written.startswith("-") else written

    def closed(self, written: str) -> str:
        """Turn a trailing log n into log(n), so that what follows is not read as part of the logarithm."""
        return _OPEN_LOGARITHM.sub(r"\\log(\1)", written)

    def script(self, expression: sp.Basic) -> str:
        """Print an expression for a subscript or superscript, with a rational as p/q."""
        if expression.is_Rational and not is_huge(expression):
            return str(expression)
        return self.inline(expression)

    def subscript(self, expression: sp.Basic) -> str:
        written = self.script(expression)
        return f"_{written}" if len(written) == 1 and not self.latex else f"_{{{written}}}"

    def breakable(self, pieces: list[str]) -> str:
        """Join the pieces with spaces at which a line may break."""
        return BREAK.join(pieces)

    def solid(self, written: str) -> str:
        """Replace the possible line breaks by plain spaces."""
        return re.sub(f"{BREAK}+", " ", written)

    def is_long(self, written: str) -> bool:
        """Whether a printed formula is wide and has a place to break."""
        return BREAK in written and width(written) > _LONG_EMS

    def deeper(self, written: str) -> str:
        """Lower the priority of each possible line break by one level of brackets."""
        return re.sub(f"{BREAK}+", lambda run: run[0] + BREAK, written)

    def bracket(self, pair: str, inside: str) -> str:
        inside = self.deeper(inside)
        if not self.latex:
            return pair[0] + inside + pair[1]
        left, right = (_DELIMITERS.get(mark, mark) for mark in pair)
        if self.is_long(inside):  # \left and \right cannot span a line break
            return rf"\Bigl{left}{inside}\Bigr{right}"
        if any(command in inside for command in _TALL):
            return rf"\mathopen{{}}\left{left}{self.solid(inside)}\right{right}"
        if pair in ("||", "‖‖"):
            left, right = (r"\lvert ", r"\rvert ") if pair == "||" else (r"\lVert ", r"\rVert ")
        return left + self.solid(inside) + right

    def each(self, items: Sequence[sp.Basic], binding: int, dots: str) -> list[str]:
        """Print each item, with dots in place of the middle of a long list."""
        if len(items) <= 4 or not self.style.elides or self._are_few(items):
            return [self(item, binding) for item in items]
        return [*(self(item, binding) for item in items[:3]), self.pick(dots, "…"), self(items[-1], binding)]

    def _are_few(self, items: Sequence[sp.Basic]) -> bool:
        if len(items) > limits.SHOWN_TERMS:
            return False
        return sum(len(self.as_text(item)) for item in items) <= _ELIDED_LENGTH

    def decimal(self, value: sp.Expr) -> str:
        exact = terminating_text(value)
        mantissa, _, exponent = (exact or decimal_text(value, self.digits) or "?").partition("e")
        return mantissa + (self.pick(rf" \times 10^{{{exponent}}}", f"e{exponent}") if exponent else "")
