"""Letters for the roots of polynomials and for long breaks, which a page states beside their first use."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import count

import sympy as sp
from flint import fmpz_poly

from symbound.derivation import notation as nt
from symbound.derivation.decimals import BRIEF_DIGITS, decimal_text
from symbound.derivation.notation.formula_printer import written_form
from symbound.derivation.spellings import MARKS
from symbound.derivation.steps import DerivationContent, Prose, mapped, say
from symbound.numerics.polynomials import isolated_roots
from symbound.numerics.real_root import RealRoot

_ROOTS = (sp.CRootOf, RealRoot)
_ORDINALS = ("", "second ", "third ", "fourth ", "fifth ", "sixth ", "seventh ", "eighth ", "ninth ")
_UNABRIDGED_TERMS = 64


class Letters:
    """The letters of one page. They are numbered in the order of their first use."""

    def __init__(self, derivation: DerivationContent) -> None:
        self._derivation = derivation
        self._breaks: dict[sp.Basic, sp.Expr] = {}  # by their letters
        self._roots: dict[sp.Basic, sp.Basic] = {}  # the letter of each
        self._is_numbered = False
        self.used: list[sp.Basic] = []  # the roots and the breaks' letters that `put_in` has met

    def expect(self, formulas: Iterable[sp.Basic]) -> bool:
        """Count the roots that the page will show. Return whether it has any letter to state."""
        for formula in formulas:
            self.put_in(formula)
        self._is_numbered, has_any = len(self._roots) > 1, bool(self.used)
        self._roots, self.used = {}, []
        return has_any

    def for_break(self, value: sp.Expr, symbol: sp.Symbol) -> sp.Basic:
        """Return the letter of a break in this symbol, such as B1."""
        for letter, known in self._breaks.items():
            if known == value:
                return letter
        is_plain = symbol.name.isalpha() and not any(
            re.fullmatch(f"{symbol.name}_?[0-9]+", name) for name in self._names
        )
        stem = symbol.name if is_plain else self._free("b", "beta", "kappa")
        self._breaks[letter := sp.Symbol(f"{stem}{len(self._breaks) + 1}")] = value
        return letter

    def put_in(self, formula: sp.Basic) -> sp.Basic:
        """Write a formula with a letter for each root. Nothing is evaluated, so its order stays."""
        if isinstance(formula, _ROOTS):
            self.used.append(formula)
            if formula not in self._roots:
                stem = self._free("rho", "tau", "xi", "zeta")
                letter = sp.Symbol(f"{stem}{len(self._roots) + 1}" if self._is_numbered else stem)
                symbols = sorted(formula.free_symbols, key=str)
                self._roots[formula] = nt.Call(letter, *symbols) if symbols else letter
            return self._roots[formula]
        if formula in self._breaks:
            self.used.append(formula)
        if isinstance(formula, nt.Decimal | sp.Symbol) or not formula.has(*_ROOTS, *self._breaks):
            return formula
        form = written_form(formula)
        if isinstance(form, nt.Within):  # whose numbers are printed as decimals
            return self.put_in(nt.Span(*form.args[1:], "[]")) if form.free_symbols else form
        if isinstance(formula, nt.Shown):
            return self.put_in(form)
        if isinstance(form, sp.Function) and form.func.__name__ in MARKS:
            form = nt.Call(nt.Mark(form.func.__name__), *form.args)
        return form.func(*map(self.put_in, form.args))

    def statement(self, used: sp.Basic) -> tuple[Prose, sp.Basic]:
        """Return the words that introduce an entry of `used`, and the formula that completes them."""
        if used in self._breaks:
            value = self._breaks[used]
            return (), nt.Chain(used, "=", with_brief_decimal(self.put_in(value), value))
        unknown = sp.Symbol(self._free("z", "u", "t", "s"))
        if isinstance(used, RealRoot):
            place, coefficients = _place(int(used.args[0]), None), used.args[:0:-1]
        else:
            coefficients = used.poly.all_coeffs()
            place = _place(used.index, len(isolated_roots(fmpz_poly(list(map(int, coefficients[::-1]))))))
        name = with_brief_decimal(self._roots[used], used)
        which = say(" {}", unknown) if used.free_symbols else ()
        return say("{} is the {}{} of", name, place, which), self.put_in(_polynomial(coefficients, unknown))

    @cached_property
    def _names(self) -> set[str]:
        names: set[str] = set()
        mapped(self._derivation, lambda formula: names.update(each.name for each in formula.atoms(sp.Symbol)))
        return names

    def _free(self, *stems: str) -> str:
        """Return the first of these letters that the derivation does not use, even with an index."""
        taken = {re.split("[^A-Za-z]", name)[0] for name in self._names}
        return next(stem * times for times in count(1) for stem in stems if stem * times not in taken)


def _place(rank: int, total: int | None) -> str:
    """Say which real root is meant. `total` is their number, if that is known."""
    if total == 1:
        return "only real root"
    if total == 2:
        return "larger real root" if rank else "smaller real root"
    end = "smallest"
    if rank < 0:
        rank, end = -1 - rank, "largest"
    elif total and total - 1 - rank < rank:
        rank, end = total - 1 - rank, "largest"
    if rank >= len(_ORDINALS):
        return f"real root number {rank + 1}, counted from the {end},"
    return f"{_ORDINALS[rank]}{end} real root"


def _polynomial(coefficients: Sequence[sp.Expr], unknown: sp.Symbol) -> sp.Basic:
    """Write a polynomial by falling powers. The leading coefficient comes first."""
    terms = []
    for degree, coefficient in reversed(list(enumerate(reversed(coefficients)))):
        if coefficient.could_extract_minus_sign() and degree:
            terms.append(nt.Product(-1, nt.product(-coefficient, unknown**degree)))
        else:
            terms.append(nt.product(coefficient, unknown**degree))
    return unabridged(nt.terms(*terms))


def unabridged(formula: sp.Basic) -> sp.Basic:
    """Return a sum that prints all its terms, as sums of a few sums. Other formulas stay as they are."""
    form = written_form(formula)
    if not isinstance(form, nt.Terms) or not 4 < len(form.args) <= _UNABRIDGED_TERMS:
        return formula
    return nt.Terms(*form.args[:3], unabridged(nt.Terms(*form.args[3:])))


def with_brief_decimal(written: sp.Basic, value: sp.Expr) -> sp.Basic:
    """Follow an irrational number by its decimal."""
    text = None if value.is_Rational else decimal_text(value, BRIEF_DIGITS)
    return written if text is None else nt.Chain(written, "≈", nt.Decimal(sp.Rational(text)))
