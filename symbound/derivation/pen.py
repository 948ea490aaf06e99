"""Print one expression as LaTeX or as terminal text, marking where a line may break."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.arranging import by_symbolic_factor, is_huge, opened
from symbound.derivation.decimals import DIGITS, decimal_text, rounded_outward, terminating_text
from symbound.derivation.escaping import latex_name, latex_text, terminal_name
from symbound.derivation.indices import SIGMA
from symbound.derivation.marks import MARKS
from symbound.derivation.style import Style
from symbound.derivation.widths import width

BREAK = "\0"  # a run of these marks a possible line break; the deeper in brackets, the longer the run
_DELIMITERS = {"{": r"\{", "}": r"\}", "⟨": r"\langle ", "⟩": r"\rangle ", "‖": r"\|"}
_TALL = (r"\frac", r"\binom", r"\sum", r"\sup", r"\sqrt", r"\begin", r"\Big", r"\left")
_OPEN_LOGARITHM = re.compile(r"\\log (\\?[A-Za-z0-9]+(?:\{\w+\})?'*(?:_\{[\w,\\]+\})?)$")
_LONG_EMS = 22
_ELIDED_LENGTH = 420  # of a whole list, as terminal text


@dataclass(frozen=True)
class Pen:
    """A printer of expressions. Notation nodes lay themselves out by calling its methods."""

    latex: bool
    style: Style = field(default_factory=Style)
    digits: int = DIGITS  # of a rounded number
    _written: dict[tuple[bool, sp.Basic], str] = field(default_factory=dict, compare=False, repr=False)

    def __call__(self, expression: sp.Basic, binding: int = nt.RELATION) -> str:
        """Print an expression, in brackets if its precedence is lower than `binding`."""
        form = _form(expression)
        key = (self.latex, form)
        if key not in self._written:
            self._written[key] = form.layout(self) if isinstance(form, nt.Notation) else self._leaf(form)
        written = self._written[key]
        return self.bracket("()", written) if _binding(form, written) < binding else written

    def pick(self, latex: str, text: str) -> str:
        """Return whichever of the two spellings belongs to this printer's format."""
        return latex if self.latex else text

    def as_text(self, expression: sp.Basic) -> str:
        """Print an expression as terminal text, whatever this printer's format."""
        return Pen(False, self.style, self.digits, self._written).inline(expression)

    def inline(self, expression: sp.Basic) -> str:
        """Print an expression without line breaks."""
        return self.solid(self(expression))

    def operand(self, expression: sp.Basic, binding: int) -> str:
        """Print what follows an operator: in brackets also if it begins with a minus."""
        written = self(expression, binding)
        return self.bracket("()", written) if written.startswith("-") else written

    def base(self, expression: sp.Basic) -> str:
        """Print the base of a power, in brackets where needed."""
        form = _form(expression)
        if isinstance(form, nt.Notation) and form.is_raised:
            return self.bracket("()", self(form))
        return self.closed(self.operand(form, nt.ATOM))

    def closed(self, written: str) -> str:
        """Turn a trailing log n into log(n), so that what follows is not read as part of the logarithm."""
        return _OPEN_LOGARITHM.sub(r"\\log(\1)", written)

    def script(self, expression: sp.Basic) -> str:
        """Print an expression for a subscript or superscript, with a rational as p/q."""
        if expression.is_Rational and not is_huge(expression):
            return str(expression)
        return self.inline(expression)

    def slashed(self, expression: sp.Basic) -> str:
        """Print a fraction with a slash, as 2B/3, for places where a stacked one would be tiny."""
        form = _form(expression)
        if isinstance(form, nt.Product) and len(form.args) == 2 and form.args[0] == -1:
            is_fraction = isinstance(_form(form.args[1]), nt.Over)
            written = self.slashed(form.args[1]) if self.latex and is_fraction else "-"
            if not written.startswith("-"):
                return "-" + written
        if isinstance(form, nt.Over):
            written = self.solid(f"{self(form.args[0], nt.PRODUCT)}/{self.operand(form.args[1], nt.ATOM)}")
            if r"\frac" not in written:
                return written
        return self.script(expression)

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

    def enclosure(self, lower: sp.Expr, upper: sp.Expr) -> str:
        """Print the interval between two bounds, with each coefficient rounded outward."""
        parts = [by_symbolic_factor(end) for end in (lower, upper)]
        units = list(dict.fromkeys(unit for part in parts for unit in part))
        pairs = [rounded_outward(*(part.get(unit, sp.S.Zero) for part in parts)) for unit in units]
        if not all(unit.is_nonnegative for unit in units):
            return self(nt.Span(lower, upper, "[]"))
        spans = [
            nt.Span(*(nt.Decimal(end) if end.is_Rational and end.q > 1 else end for end in pair), "[]")
            for pair in pairs
        ]
        return self(nt.terms(*map(nt.product, units, spans)), nt.PRODUCT)

    def _leaf(self, value: sp.Basic) -> str:
        if is_huge(value) or value.is_Float:
            return self.decimal(value)
        if value.is_Rational:
            fraction = rf"{'-' if value.p < 0 else ''}\frac{{{abs(value.p)}}}{{{value.q}}}"
            return fraction if self.latex and value.q > 1 else str(value)
        if value.is_Symbol and not value.is_Indexed:
            return (latex_name if self.latex else terminal_name)(self.style.name(value.name))
        if value.is_Indexed:
            name = value.base.label.name
            indices = ",".join(map(self.script, value.indices))
            if self.latex:
                return f"{latex_name(name)}_{{{indices}}}"
            suffix = (
                indices if indices.isdigit() else f"_{indices}" if len(indices) == 1 else f"_{{{indices}}}"
            )
            return ("σ" if value.base == SIGMA else name) + suffix
        if value in (sp.oo, -sp.oo):
            return ("-" if value < 0 else "") + self.pick(r"\infty", "∞")
        return self._function(value)

    def _function(self, value: sp.Basic) -> str:
        name = value.func.__name__
        if value is sp.E:
            return self.pick("e", "exp(1)")
        if self.latex and isinstance(value, sp.exp) and len(self.as_text(value.exp)) <= 12:
            return f"e^{{{self.script(value.exp)}}}"
        if isinstance(value, sp.Function) and name in MARKS:
            return self(nt.Call(nt.Mark(name), *value.args))
        if isinstance(value, sp.CRootOf):
            return self.pick(rf"\text{{{latex_text(str(value))}}}", str(value))
        names = {symbol: self.style.name(symbol.name) for symbol in value.atoms(sp.Symbol)}
        value = value.xreplace({old: sp.Symbol(new) for old, new in names.items() if new != old.name})
        return str(sp.latex(value)) if self.latex else str(value)


def _form(expression: sp.Basic) -> sp.Basic:
    while isinstance(expression, nt.Shown):
        expression = expression.args[0]
    return opened(expression)


def _binding(form: sp.Basic, written: str) -> int:
    if (form.is_Number or isinstance(form, nt.Decimal)) and r"\times" in written:
        return nt.PRODUCT
    if isinstance(form, nt.Notation):
        return form.binding
    is_fraction = form.is_Rational and form.q > 1 and not is_huge(form)
    return nt.PRODUCT if is_fraction or isinstance(form, sp.exp) else nt.ATOM


def is_rounded(expression: sp.Basic) -> bool:
    """Whether the written expression holds a rounded number."""
    if isinstance(expression, nt.Shown):
        return is_rounded(expression.args[0])
    if isinstance(expression, nt.Within):
        return False
    if isinstance(expression, nt.Decimal):
        return terminating_text(expression.args[0]) is None
    if expression.is_Rational:
        return is_huge(expression) and terminating_text(expression) is None
    parts = expression.args
    return any(map(is_rounded, parts if len(parts) <= limits.SHOWN_TERMS else (*parts[:3], parts[-1])))
