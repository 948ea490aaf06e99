"""What a theorem claims for one case, as formulas in letters whose values are put in later."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import sympy as sp

from symbound.bounds.guarantees.bound_case import Case
from symbound.bounds.guarantees.cost_properties import CostRange, cost_range
from symbound.bounds.notation_values import put_values
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.notation.textbook_form import factored, quoted
from symbound.derivation.steps import Given, Prose, Step, say
from symbound.model.numeric_arguments import decimal_if_exact
from symbound.model.setting import SIZE

# Stands for the δ that is left to the theorem, until the report gives it a letter.
DELTA = sp.Dummy("delta")
GROWTH_FALLS = say("The logarithm of the growth bound, over the number of points, never increases.")


@dataclass(frozen=True)
class BoundedQuantity:
    """A quantity in a theorem, such as a complexity or log Π(n), and the steps that bound it from above."""

    steps: Sequence[Step]
    written: sp.Expr
    is_exact: bool = False
    trend: sp.Expr | None = None  # a formula in n whose order of growth is at least the quantity's
    why_falling: Prose = ()  # why the bound never increases with n
    spent: sp.Expr = sp.S.Zero  # the probability that the bound fails
    givens: tuple[Given, ...] = ()
    assumed: tuple[Prose, ...] = ()
    remarks: tuple[Prose, ...] = ()
    others: tuple["BoundedQuantity", ...] = ()  # bounds that may be better at another n

    @property
    def name(self) -> sp.Expr:
        return self.steps[0].left

    @property
    def value(self) -> sp.Expr:
        return nt.plain(self.written)


@dataclass(frozen=True)
class Claim:
    """With probability 1 - δ, the expected cost is at most the empirical cost plus these terms."""

    reason: Prose
    terms: Mapping[str, sp.Expr]  # by name, as notation in SIZE, DELTA, the known quantity and the letters
    costs: CostRange
    known: BoundedQuantity | None = None
    letters: Mapping[sp.Symbol, sp.Expr] = field(default_factory=dict)
    # The values of the lemma's variables, besides those that `AppliedTheorem.instance` knows.
    bindings: Mapping[str, sp.Expr] = field(default_factory=dict)
    checked: tuple[Prose, ...] = ()
    assumed: tuple[Prose, ...] = ()
    remarks: tuple[Prose, ...] = ()
    idea: Prose = ()  # a sketch of the proof, where that is too long for the theorem's step
    # Letters that abbreviate formulas. A formula may use earlier letters, and the terms increase with each.
    short_for: Mapping[sp.Symbol, sp.Expr] = field(default_factory=dict)
    stated: sp.Expr | None = None  # the sum of the terms as books write it, if that is different
    form: str | None = None  # Theorem.claim fills it in
    kl_level: sp.Expr | None = None  # a bound on kl(empirical, expected), which the terms then relax

    @property
    def spent(self) -> sp.Expr:
        """The probability that the bound on `known` fails."""
        return self.known.spent if self.known else sp.S.Zero

    def filled(self, form: sp.Expr, size: sp.Expr, delta: sp.Expr, known: sp.Expr | None = None) -> sp.Expr:
        """Put the values of n, δ, the letters and the known quantity into a formula.

        The argument `known`, if given, replaces the bound on that quantity.
        """
        values = {letter: factored(decimal_if_exact(value)) for letter, value in self.letters.items()}
        values |= {SIZE: size, DELTA: decimal_if_exact(delta)}
        if self.known:
            values[self.known.name] = self.known.written if known is None else known
        for letter, formula in self.short_for.items():
            values[letter] = quoted(put_values(formula, values), digits=7)
        return put_values(form, values)


def deviation(parts: sp.Expr | int = 1, share: sp.Expr = DELTA) -> sp.Expr:
    """ε(δ/parts) = sqrt(log(parts/δ)/(2n))"""
    return nt.Root(nt.Over(st.Log(nt.Over(parts, share)), nt.Product(2, SIZE)))


def bounded_difference(what: str, times: int, width: sp.Expr) -> Prose:
    """Return words for the bounded-differences premise of McDiarmid's inequality."""
    lead = say("Changing") if width == 1 else say("If the costs have a range of width {}, changing", width)
    return lead + say(" one point moves {} by at most {}", what, nt.Over(nt.product(times, width), SIZE))


def sides(case: Case) -> int:
    """Return 2 for a two-sided bound, and else 1."""
    return 2 if case.request.two_sided else 1


def letter_for(case: Case, value: sp.Expr, *names: str) -> tuple[sp.Expr, dict[sp.Symbol, sp.Expr]]:
    """Return a letter for a constant of the theorem, and a mapping from that letter to its value.

    A 1 or a single symbol needs no letter, and is returned as it is.
    """
    if value == 1 or value.is_Symbol:
        return value, {}
    letter = case.letter(*names)
    return letter, {letter: value}


def bounded_costs(case: Case) -> tuple[CostRange, sp.Expr, dict[sp.Symbol, sp.Expr]]:
    """Return the range of the cost, the letter M for its width, and the value of that letter."""
    costs = cost_range(case)
    return costs, *letter_for(case, costs.width, "M")
