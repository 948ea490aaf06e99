"""A distribution that is listed: rows of a point, perhaps a label, and a probability."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real
from typing import Any

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.steps import Given, Prose, listed, say
from symbound.errors import InputError
from symbound.language.from_sympy import as_text
from symbound.language.numbers import from_python
from symbound.language.to_sympy import Reader
from symbound.model.declaration import coordinate_of
from symbound.model.distributions.joint import (
    BayesianNetwork,
    Joint,
    Outcomes,
    add_outcome,
    marginal,
    mean_over,
)
from symbound.model.distributions.law_checks import Conditions
from symbound.model.distributions.laws import chance
from symbound.model.grid import Grid
from symbound.model.numeric_arguments import decimal_if_exact
from symbound.numerics.facts import Facts

_SHOWN_ROWS = 12
_KEYS = "Each key of a table is x, (x, y) or ((x1, x2), y), and all keys have the same form."


@dataclass(frozen=True)
class FiniteJoint(Joint):
    """A joint law with finitely many outcomes, each listed with its probability."""

    rows: Outcomes
    inputs: tuple[sp.Symbol, ...]
    label: sp.Symbol | None
    facts: Facts

    def outcomes(self, symbols: Sequence[sp.Symbol]) -> Outcomes:
        return marginal(self.rows, (*self.inputs, self.label), symbols)

    def mean(self, formula: sp.Expr) -> sp.Expr:
        return mean_over(self.rows, [*self.inputs, self.label], formula)


class Table:
    """A distribution as the user listed it. Its labels are all numbers, or else they all stay words."""

    dimension_name = None

    def __init__(self, rows: Any) -> None:
        """Each row is [x, p] or [x, y, p]."""
        if not rows or len(rows) > limits.FINITE_SET:
            raise InputError(f"A table needs from 1 to {limits.FINITE_SET:,} rows.")
        if not all(isinstance(row, list | tuple) for row in rows) or set(map(len, rows)) not in ({2}, {3}):
            raise InputError(_KEYS)
        self.has_label = len(rows[0]) == 3
        self._points = Grid.of([row[0] for row in rows], "point")
        self._masses = Grid.of([row[-1] for row in rows], "probability")
        if self._masses.cells.shape[1] != 1:
            raise InputError("Each probability must be one number or formula.")
        labels = [row[1] for row in rows if self.has_label]
        if any(isinstance(label, list | tuple) or label is None for label in labels):
            raise InputError(f"A label must be one number or word. {_KEYS}")
        self._labels = _numeric(labels) if labels else None
        self.words = [str(label) for label in labels] if self._labels is None else []

    @classmethod
    def of(cls, table: object) -> "Table":
        if not isinstance(table, Mapping):
            raise InputError(
                "A table is a dict from outcomes to probabilities, as in {(0, 1): 0.5, (1, -1): 0.5}."
            )
        keys = (key if isinstance(key, tuple) else [key] for key in table)
        return cls([[*key, mass] for key, mass in zip(keys, _as_meant(list(table.values())))])

    def rows(self) -> list[list[Any]]:
        columns = [self._points.as_data(flat=True), self._masses.as_data(flat=True)]
        if self.has_label:
            columns.insert(1, self._labels.as_data(flat=True) if self._labels else self.words)
        return list(map(list, zip(*columns)))

    def is_variable(self, name: str) -> bool:
        return name == "y" or coordinate_of(name)[0] == "x"

    def constant_names(self) -> set[str]:
        names = self._points.names() | self._masses.names()
        if taken := sorted(filter(self.is_variable, names)):
            raise InputError(f"'{taken[0]}' cannot be a constant in a table. Choose another name.")
        return names

    def positive_names(self) -> list[str]:
        return []

    def joint(
        self, symbols: Mapping[str, sp.Expr], facts: Facts, check: Conditions | None = None
    ) -> FiniteJoint:
        masses = self._masses.exact(self._masses.cells[:, 0], symbols)
        if check:
            self._check(masses, symbols, check)
        rows: Outcomes = {}
        for k, mass in enumerate(masses):
            label = self._labels.exact(self._labels.cells[k], symbols) if self._labels else ()
            add_outcome(rows, (*self._points.exact(self._points.cells[k], symbols), *label), mass)
        inputs = tuple(sp.Dummy(f"x{j + 1}", real=True) for j in range(self._points.cells.shape[1]))
        return FiniteJoint(rows, inputs, sp.Dummy("y", real=True) if self._labels else None, facts)

    def _check(self, masses: Sequence[sp.Expr], symbols: Mapping[str, sp.Expr], check: Conditions) -> None:
        reader = Reader(symbols)
        for formula in (*self._points.formulas(), *self._masses.formulas()):
            reader.scalar(formula)
        for requirement in reader.requirements:
            check.check_defined(requirement, BayesianNetwork({}, (), None, check.facts))
        for row, mass in enumerate(masses, 1):
            if not check.admit(chance(mass)):
                raise InputError(
                    f"The probability in row {row} is {as_text(mass, 'It')}. It must lie between 0 and 1."
                )
        check.check_total(masses)

    def given(self) -> Given:
        symbols = {name: sp.Symbol(name) for name in self.constant_names() - {"pi"}}
        count = len(self._masses.cells)

        def cell(grid: Grid, k: int) -> sp.Expr:
            values = grid.exact(grid.cells[k], symbols)
            return nt.row(list(map(decimal_if_exact, values)) if grid.has_decimals() else values)

        def entry(k: int) -> Prose:
            words = say("{}", nt.Chain(sp.Symbol("x"), "=", cell(self._points, k)))
            if self._labels:
                words += say(" and {}", nt.Chain(sp.Symbol("y"), "=", cell(self._labels, k)))
            elif self.words:
                words += say(" and label {}", self.words[k])
            return say("{} with probability {}", words, cell(self._masses, k))

        if count <= _SHOWN_ROWS:
            entries = list(map(entry, range(count)))
        else:
            entries = [*map(entry, range(3)), say("and {} more outcomes", count - 3)]
        return Given("Distribution", say("The points are drawn independently: {}.", listed(entries)))


def _as_meant(masses: list[Any]) -> list[Any]:
    """Read floats that miss a total of 1, such as three of 1/3, as the simple fractions that meet it."""
    if not all(isinstance(mass, Real) and 0 <= float(mass) <= 1 for mass in masses):
        return masses
    simple = [Fraction(float(mass)).limit_denominator(10**6) for mass in masses]
    is_rounding = sum(simple) == 1 and all(abs(a - b) < 1e-15 for a, b in zip(simple, masses))
    return simple if is_rounding and sum(map(from_python, masses)) != 1 else masses


def _numeric(labels: list[Any]) -> Grid | None:
    """Read the labels as numbers, or return None if they are words."""
    if not any(isinstance(label, str) for label in labels):
        grid = Grid.of(labels, "label")
        if grid.names() - {"pi"}:
            raise InputError("A label in a table is a number or a word, not a formula in constants.")
        return grid
    try:
        grid = Grid.of(labels, "label")
    except InputError:
        return None
    return None if grid.names() - {"pi"} or grid.cells.shape[1] > 1 else grid
