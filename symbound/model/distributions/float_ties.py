"""Evaluate formulas on random draws in floats, without letting rounding break or make a tie.

A discrete variable falls exactly on the jump of a comparison, a floor or the 0-1 cost with positive
probability. In floats 1/10 + 1/5 exceeds 3/10, and a simulation would count every such draw wrongly.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import sympy as sp

from symbound.errors import UnsupportedError
from symbound.model.distributions.laws import Law
from symbound.numerics import intervals as iv
from symbound.numerics.floats import Approximation
from symbound.numerics.fold import Tree
from symbound.numerics.functions import primitive_of
from symbound.numerics.interval_evaluation import Evaluation
from symbound.numerics.intervals import Bounds


def _has_steps(formula: sp.Basic) -> bool:
    return (function := primitive_of(formula)) is not None and function.has_steps


class OnDraws(Approximation):
    """A value that is within its own rounding error of a jump is taken to lie on it.

    `clearance` is `BayesianNetwork.clearance`.
    """

    def __init__(
        self,
        drawn: Mapping[sp.Expr, Any],
        laws: Mapping[sp.Symbol, Law],
        clearance: Callable[[sp.Expr, bool], float | None],
    ) -> None:
        super().__init__(drawn)
        self._laws, self._clearance = laws, clearance
        self._enclosures: dict[sp.Expr, Bounds] = {}

    def fold(self, tree: Tree) -> Any:
        function = primitive_of(tree)
        if function is None or not function.has_steps or tree.is_number:
            return super().fold(tree)
        # A bounded step function jumps at 0 only, and the others at every integer.
        return self.apply(function, self._settled(tree.args[0], at_integers=not function.is_bounded))

    def truth(self, condition: Tree) -> Any:
        if not condition.is_Relational:
            return super().truth(condition)
        gap = self._settled(condition.lhs - condition.rhs, at_integers=False)
        return self.compare(condition.rel_op.replace("==", "="), gap, 0.0)

    @np.errstate(all="ignore")
    def _settled(self, formula: sp.Expr, at_integers: bool) -> Any:
        """The formula's values, with those that are tied moved exactly onto the jump."""
        value, clearance = self(formula), self._clearance(formula, at_integers)
        if clearance is None:
            return value
        jump, error = np.rint(value) if at_integers else 0.0, self._error(formula)
        is_tied = np.abs(value - jump) <= error
        if np.any(is_tied & (2 * error >= clearance)):
            raise UnsupportedError(
                "Some values are too close to be told apart in floats, so they cannot be simulated.",
                remedy="Move them further apart, or use an exact method.",
            )
        return np.where(is_tied, jump, value)

    def _error(self, formula: sp.Expr) -> Any:
        """A bound on the rounding error of the formula at each draw. It is 0 where none is known."""
        parts = [*formula.free_symbols, *formula.atoms(sp.Piecewise), *formula.find(_has_steps)]
        bounds = Evaluation({part: self._enclosure(part) for part in parts})(formula)
        return np.nan_to_num(bounds.high - bounds.low, posinf=0.0)

    def _enclosure(self, part: sp.Expr) -> Bounds:
        """Enclose a variable, cases or a step. Each inherits the error of the formulas for its value."""
        if part not in self._enclosures:
            sources = [case.expr for case in part.args] if part.is_Piecewise else []
            sources += [end for ends in self._laws[part].ends() for end in ends] if part in self._laws else []
            known = (each for each in sources if each.free_symbols and each.free_symbols <= self.known.keys())
            error = sum(map(self._error, dict.fromkeys(known)))
            self._enclosures[part] = iv.around(self(part), error)
        return self._enclosures[part]
