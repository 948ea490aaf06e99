"""The joint law of a point and its label, in given symbols for the constants."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import inf, prod
from typing import Any

import numpy as np
import sympy as sp

from symbound import limits
from symbound.language.numbers import substitute
from symbound.model.distributions.float_ties import OnDraws
from symbound.model.distributions.laws import Defined, Law
from symbound.model.spans import Span, hull, span_of
from symbound.numerics.balls import constant_sign
from symbound.numerics.facts import Facts
from symbound.numerics.functions import primitive_of

Outcomes = dict[tuple[sp.Expr, ...], sp.Expr]
"""The probability of each combination of values."""


class Joint(ABC):
    """The joint law of the inputs and the label.

    With a symbolic dimension, `inputs` has only the first coordinate, and the others have the same law.
    """

    inputs: tuple[sp.Symbol, ...]
    label: sp.Symbol | None  # None too where the labels are words
    facts: Facts

    @abstractmethod
    def outcomes(self, symbols: Sequence[sp.Symbol]) -> Outcomes | None:
        """The law of these variables, if it is finite and can be listed."""

    @abstractmethod
    def mean(self, formula: sp.Expr) -> sp.Expr | None:
        """The exact expectation of a formula in the variables, where it is known."""

    def values(self, symbol: sp.Symbol) -> list[sp.Expr] | None:
        """A finite set that holds every value of the variable."""
        outcomes = self.outcomes([symbol])
        return None if outcomes is None else [value for (value,) in outcomes]

    def span(self, symbol: sp.Symbol) -> Span:
        values = self.values(symbol)
        return Span() if values is None else hull((Span(value, value) for value in values), self.facts)

    def law(self, symbol: sp.Symbol) -> Law | None:
        """The variable's law, if that involves no other variable."""
        return None

    def is_atomless(self, formula: sp.Expr) -> bool:
        """Whether the formula is proved to take each single value with probability 0."""
        return False

    def on_draws(self, drawn: Mapping[sp.Expr, Any]) -> OnDraws:
        """Return an evaluator of formulas on these arrays of values, for which rounding breaks no tie."""
        return OnDraws(drawn, {}, lambda *_: inf)


def add_outcome(outcomes: Outcomes, values: tuple[sp.Expr, ...], mass: sp.Expr) -> None:
    if mass != 0:
        outcomes[values] = outcomes.get(values, sp.S.Zero) + mass


def marginal(outcomes: Outcomes, variables: Sequence[sp.Symbol], kept: Sequence[sp.Symbol]) -> Outcomes:
    """The law of the `kept` variables, from the outcomes of all `variables`."""
    columns = list(map(variables.index, kept))
    found: Outcomes = {}
    for row, mass in outcomes.items():
        add_outcome(found, tuple(row[column] for column in columns), mass)
    return found


@dataclass(frozen=True)
class BayesianNetwork(Joint):
    """A Bayesian network: variables in an order in which the law of each involves only earlier ones."""

    laws: dict[sp.Symbol, Law]
    inputs: tuple[sp.Symbol, ...]
    label: sp.Symbol | None
    facts: Facts

    def variables_in(self, formulas: Iterable[sp.Basic]) -> list[sp.Symbol]:
        mentioned = sp.Tuple(*formulas).free_symbols
        return sorted(filter(self._rank.__contains__, mentioned), key=self._rank.__getitem__)

    @cached_property
    def _rank(self) -> dict[sp.Symbol, int]:
        return {symbol: rank for rank, symbol in enumerate(self.laws)}

    def ancestors(self, symbols: Iterable[sp.Symbol]) -> list[sp.Symbol]:
        """These variables and all that they depend on, in order."""
        needed, new = set[sp.Symbol](), set(symbols)
        while new:
            needed |= new
            new = set(self.variables_in(p for symbol in new for p in self.laws[symbol].parameters)) - needed
        return self.variables_in(needed)

    def law(self, symbol: sp.Symbol) -> Law | None:
        return None if self.variables_in(self.laws[symbol].parameters) else self.laws[symbol]

    def outcomes(self, symbols: Sequence[sp.Symbol]) -> Outcomes | None:
        order = self.ancestors(symbols)
        rows: Outcomes = {(): sp.S.One}
        for symbol in order:
            longer: Outcomes = {}
            for row, mass in rows.items():
                given = dict(zip(order, row))
                atoms = self.laws[symbol].atoms(given)
                if atoms is None or len(longer) + len(atoms) > limits.FINITE_SET:
                    return None
                for value, share in atoms:
                    add_outcome(longer, (*row, substitute(value, given)), mass * substitute(share, given))
            rows = longer
        return marginal(rows, order, symbols)

    def mean(self, formula: sp.Expr) -> sp.Expr | None:
        """Compute an expectation by the tower rule, averaging out the last variable first."""
        while variables := self.variables_in([formula]):
            symbol, law = variables[-1], self.laws[variables[-1]]
            if (polynomial := formula.as_poly(symbol)) is not None:
                formula = sp.Add(*(factor * law.moment(order) for (order,), factor in polynomial.terms()))
            elif (atoms := law.atoms({})) is not None:
                formula = sp.Add(*(mass * substitute(formula, {symbol: value}) for value, mass in atoms))
            elif (outcomes := self.outcomes(variables)) is not None:
                return mean_over(outcomes, variables, formula)
            else:
                return None
        return sp.expand(formula)

    def values(self, symbol: sp.Symbol) -> list[sp.Expr] | None:
        if (values := super().values(symbol)) is not None:
            return values
        atoms = self.laws[symbol].atoms({})
        return None if atoms is None else self._values_among([value for value, _ in atoms])

    def values_by_form(self, formula: sp.Expr) -> list[sp.Expr]:
        """List a formula's values at the values that the laws name, even with probability 0."""
        if formula in self.laws or isinstance(formula, sp.Piecewise):
            parts = (
                self.laws[formula].listed() if formula in self.laws else [case.expr for case in formula.args]
            )
            return [value for part in parts for value in self.values_by_form(part)]
        branches = sp.ordered(formula.atoms(sp.Piecewise))
        choices = {part: self.values_by_form(part) for part in (*branches, *self.variables_in([formula]))}
        if prod(map(len, choices.values())) > limits.CASES:
            return []
        return [formula.xreplace(dict(zip(choices, values))) for values in product(*choices.values())]

    def _values_among(self, formulas: Iterable[sp.Expr]) -> list[sp.Expr] | None:
        found = list(map(self.values_of, formulas))
        return None if None in found else list(dict.fromkeys(v for values in found for v in values or ()))

    def values_of(self, formula: sp.Expr) -> list[sp.Expr] | None:
        """A finite set that holds every value of a formula, as far as its form shows one."""
        if formula in self.laws:
            return self.values(formula)
        if not self.variables_in([formula]):
            return [formula]
        if isinstance(formula, sp.Piecewise):
            return self._values_among(case.expr for case in formula.args)
        parts = [self.values_of(part) or [] for part in formula.args]
        if not 0 < prod(map(len, parts)) <= limits.CASES:
            return None
        found = list(dict.fromkeys(formula.func(*values) for values in product(*parts)))
        return found if all(value.is_real for value in found) else None

    @cached_property
    def spans(self) -> dict[sp.Expr, Span]:
        known: dict[sp.Expr, Span] = {}
        by_law: dict[Law, Span] = {}  # the coordinates of a product share theirs
        for symbol, law in self.laws.items():
            if law not in by_law:
                by_law[law] = self._span_under(symbol, known)
            known[symbol] = by_law[law]
        return known

    def _span_under(self, symbol: sp.Symbol, known: dict[sp.Expr, Span]) -> Span:
        if self.values(symbol) is not None:
            return Joint.span(self, symbol)
        pieces = (
            [span_of(self.in_drawn_variables(end), known, self.facts) for end in ends]
            for ends in self.laws[symbol].ends()
        )
        return hull((Span(low.low, high.high) for low, high in pieces), self.facts)

    def span(self, symbol: sp.Symbol) -> Span:
        return self.spans[symbol]

    def in_drawn_variables(self, formula: sp.Expr) -> sp.Expr:
        """Replace each variable that is defined by a formula with that formula."""
        for symbol, law in reversed(self.laws.items()):
            if isinstance(law, Defined) and formula.has(symbol):
                formula = substitute(formula, {symbol: law.formula})
        return formula

    def is_atomless(self, formula: sp.Expr) -> bool:
        formula = self.in_drawn_variables(formula)
        return any(
            self.laws[symbol].is_atomless
            and self._is_last(symbol, formula)
            and self._is_nowhere_flat(formula, symbol)
            for symbol in self.variables_in([formula])
        )

    def _is_last(self, symbol: sp.Symbol, formula: sp.Expr) -> bool:
        """Whether the formula's other variables can all be drawn before this one."""
        return symbol not in self.ancestors(set(self.variables_in([formula])) - {symbol})

    def _is_nowhere_flat(self, formula: sp.Expr, symbol: sp.Symbol) -> bool:
        """Whether the formula is countable-to-one in the symbol, whatever the other variables are."""
        if (polynomial := formula.as_poly(symbol)) is not None:
            return any(order > 0 and self.is_never_zero(factor) for (order,), factor in polynomial.terms())
        moving = [part for part in formula.args if part.has(symbol)]
        fixed = [part for part in formula.args if not part.has(symbol)]
        keeps_apart = (
            formula.is_Add
            or (formula.is_Mul and all(map(self.is_never_zero, fixed)))
            or (formula.is_Pow and moving == [formula.base] and self.is_never_zero(formula.exp))
            or ((function := primitive_of(formula)) is not None and not function.has_steps)
        )
        return keeps_apart and len(moving) == 1 and self._is_nowhere_flat(moving[0], symbol)

    def is_never_zero(self, formula: sp.Expr) -> bool:
        """Whether the formula is proved to be nonzero with probability 1."""
        if self.facts.nonzero(formula):
            return True
        if not (variables := self.variables_in([formula])):
            return False
        if (outcomes := self.outcomes(variables)) is not None:
            return all(self.facts.nonzero(substitute(formula, dict(zip(variables, row)))) for row in outcomes)
        return self.is_atomless(formula)

    def clearance(self, formula: sp.Expr, at_integers: bool) -> float | None:
        """How near the formula's values come to 0, or to an integer, when they are not equal to it.

        None if equality has probability 0, and infinite if the values cannot be listed.
        """
        key = formula, at_integers
        if key not in self._clearances:
            self._clearances[key] = None if self.is_atomless(formula) else self._least_gap(*key)
        return self._clearances[key]

    @cached_property
    def _clearances(self) -> dict[tuple[sp.Expr, bool], float | None]:
        return {}

    def _least_gap(self, formula: sp.Expr, at_integers: bool) -> float:
        gaps = (value - round(value) if at_integers else value for value in self.values_of(formula) or ())
        return min((abs(float(gap)) for gap in gaps if constant_sign(gap) != 0), default=inf)

    def on_draws(self, drawn: Mapping[sp.Expr, Any]) -> OnDraws:
        return OnDraws(drawn, self.laws, self.clearance)

    def draw(self, symbols: Sequence[sp.Symbol], size: int, rng: np.random.Generator) -> list[Any]:
        """Draw an array of floats for each of these variables. The constants must be numbers."""
        drawn: dict[sp.Expr, Any] = {}
        for symbol in self.ancestors(symbols):
            drawn[symbol] = self.laws[symbol].draw(rng, size, self.on_draws(drawn))
        return [drawn[symbol] for symbol in symbols]


def mean_over(outcomes: Outcomes, symbols: Sequence[sp.Symbol], formula: sp.Expr) -> sp.Expr:
    terms = (mass * substitute(formula, dict(zip(symbols, row))) for row, mass in outcomes.items())
    return sp.expand(sp.Add(*terms))
