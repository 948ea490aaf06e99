"""One constant of a result as an axis: its range, the breaks on it, and the values of formulas along it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from symbound.derivation.result import Result
from symbound.errors import InputError
from symbound.language.from_sympy import as_text
from symbound.language.parser import parse_formula
from symbound.language.to_sympy import Reader
from symbound.model.constants import Constants
from symbound.numerics.floats import Approximation
from symbound.numerics.polynomials import real_roots
from symbound.plots import canvas as cv

_POINTS = 400
_PAST = 1.6  # how far the axis goes, as a multiple of the last break
_USUAL_END = 3.0
_BESIDE = 1e-9  # how far from a break its two sides are, as a share of it


def constants_of(result: Result) -> list[sp.Symbol]:
    """The real constants in the result's value and its ends, in the order of the alphabet."""
    symbols = sp.Tuple(result.value, result.lower, result.upper).free_symbols
    if any(isinstance(each, sp.Indexed) for each in symbols):  # signs or points that have no value
        return []
    return sorted((each for each in symbols if not each.is_integer), key=str)


@dataclass(frozen=True)
class ConstantAxis:
    symbol: sp.Symbol
    fixed: Mapping[str, sp.Expr]  # the other symbols, by name
    allowed: sp.Tuple  # the conditions under which the result holds

    @classmethod
    def of(cls, result: Result, against: str | None, given: Mapping[str, object]) -> "ConstantAxis":
        """Choose the constant, and give each other symbol its value, or 1."""
        constants = {each.name: each for each in constants_of(result)}
        if not constants:
            raise InputError(
                "This figure needs a value that holds a constant, such as B, and no signs or points."
            )
        problem = result.problem
        declared = Constants.declare(problem.get("constants")) | Constants.declare(
            problem.get("sample_constants")
        )
        symbols = {name: sp.Symbol(name, real=True) for name in declared.names}
        allowed = sp.Tuple(
            *(Reader(symbols).condition(clause) for clause in declared.clauses), *result.conditions
        )
        shown = {each.name for each in sp.Tuple(result.value, result.lower, result.upper).free_symbols}
        if unknown := given.keys() - shown - symbols.keys():
            raise InputError(
                f"The result holds no {min(unknown)}. Its symbols are {', '.join(sorted(shown))}."
            )
        free = [name for name in constants if name not in given]
        if (against or next(iter(free), None)) not in free:
            raise InputError(f"The axis must be one of {', '.join(constants)}, and must not be fixed.")
        name = against or free[0]
        fixed = {key: _number(given.get(key, 1)) for key in sorted({*shown, *given} - {name})}
        known = [each for each in allowed if {k.name for k in each.free_symbols} <= {name, *fixed}]
        return cls(constants[name], fixed, sp.Tuple(*known))

    def breaks(self, formulas: sp.Basic) -> list[sp.Expr]:
        """Return in order the values at which another case takes over."""
        choices = self._in_symbol(formulas).atoms(sp.Piecewise)
        tests = sp.Tuple(*(case.cond for cases in choices for case in cases.args))
        found = {round(cv.number(each), 12): each for each in self._crossings(tests)}
        numbered = [sp.Piecewise(*((k, case.cond) for k, case in enumerate(cases.args))) for cases in choices]
        return [
            found[spot]
            for spot in sorted(found)
            if any(np.ptp(self.heights(each, _around([cv.number(found[spot])]))) > 0 for each in numbered)
        ]

    def places(self, values: Iterable[object] | None, breaks: list[sp.Expr], shown: int) -> NDArray[Any]:
        """Return the points at which curves are drawn, among them both sides of each break.

        Without `values`, the axis goes past the first `shown` breaks.
        """
        spots = list(map(cv.number, breaks))
        if values is None:
            edges = [0.0, *spots[:shown], *map(cv.number, self._crossings(self._in_symbol(self.allowed)))]
            reach = _PAST * max(map(abs, edges)) or _USUAL_END
            ends = [-reach, reach]
        else:
            is_list = isinstance(values, Iterable) and not isinstance(values, str)
            ends = [cv.number(_number(value)) for value in values] if is_list else []
            if len(set(ends)) < 2:
                raise InputError("Give at least two different values for the axis, such as 0 and 5.")
        wide = np.linspace(min(ends), max(ends), 10 * _POINTS + 1)
        if not len(inside := wide[self._is_allowed(wide)]) > 1:
            others = "".join(f", with {key} = {value}" for key, value in self.fixed.items())
            raise InputError(
                f"The result holds for no {self.symbol} on this axis{others}. Choose other values."
            )
        beside = _around([spot for spot in spots if inside[0] < spot < inside[-1]])
        return np.union1d(np.linspace(inside[0], inside[-1], _POINTS), beside)

    def heights(self, formula: sp.Expr, places: NDArray[Any]) -> NDArray[Any]:
        """Evaluate a formula along the axis. It is NaN where it is infinite, or the result does not hold."""
        if (formula := self._in_symbol(formula)).free_symbols - {self.symbol}:
            cv.number(formula.xreplace({self.symbol: sp.S.One}))  # which refuses it
        found = np.broadcast_to(Approximation({self.symbol: places})(formula), places.shape)
        return np.where(np.isfinite(found) & self._is_allowed(places), found, np.nan)

    def _is_allowed(self, places: NDArray[Any]) -> NDArray[Any]:
        at = Approximation({self.symbol: places})
        side = 1 if self.symbol.is_nonnegative else -1 if self.symbol.is_nonpositive else 0
        tests = [side * places >= 0, *map(at.truth, self._in_symbol(self.allowed))]
        return np.asarray(at.join(tests, is_and=True))

    def _in_symbol(self, formula: sp.Basic) -> sp.Basic:
        """Put in the fixed values. Symbols go by name, since a bound may have its own."""
        values = {**self.fixed, self.symbol.name: self.symbol}
        return formula.xreplace({each: values.get(each.name, each) for each in formula.free_symbols})

    def _crossings(self, tests: sp.Basic) -> Iterable[sp.Expr]:
        for test in tests.atoms(sp.Rel):
            gap = test.lhs - test.rhs
            if self.symbol in test.args and (other := test.args[test.lhs == self.symbol]).is_number:
                yield other
            elif (slope := gap.diff(self.symbol)).is_number and slope != 0:
                yield -gap.subs(self.symbol, 0) / slope
            else:
                yield from real_roots(gap, self.symbol) or []


def _around(spots: list[float]) -> NDArray[Any]:
    return np.array([spot + side * _BESIDE * (abs(spot) or 1) for spot in spots for side in (-1, 1)])


def _number(value: object) -> sp.Expr:
    node = parse_formula(as_text(value, "A value"))
    if node.names().keys() - {"pi"}:
        raise InputError(f"A figure needs numbers, and {node.place.text[:40]!r} is none.")
    return Reader({}).scalar(node)
