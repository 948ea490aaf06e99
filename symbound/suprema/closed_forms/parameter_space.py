"""Move formulas in the parameters between sympy and exact polynomial arithmetic, and find their signs."""

import math
from collections.abc import Sequence

import sympy as sp

from symbound.errors import UnsupportedError
from symbound.numerics.balls import nearest_float
from symbound.numerics.cones import Arithmetic, Cone
from symbound.numerics.facts import Facts
from symbound.numerics.quotients import ONE, ZERO, Exact, as_rational, divide, fraction, variables_of
from symbound.numerics.rational_functions import Ring
from symbound.suprema.closed_forms.flats import Affine, QuadraticFunction, Vector, dot

KINKED = (sp.Abs, sp.Max, sp.Min)
_OTHER_GENERATORS = 24


class ParameterSpace:
    """The parameters and the constants as variables of one ring.

    Its cones have the coordinates (1, constants, parameters), so one cone describes a polyhedron for all
    values of the constants on which its bounds depend linearly.
    """

    def __init__(self, parameters: Sequence[sp.Symbol], constants: Sequence[sp.Symbol], facts: Facts) -> None:
        self.parameters, self.constants, self.facts = parameters, constants, facts
        self.ring = Ring(size=len(parameters) + len(constants) + _OTHER_GENERATORS)
        indices = [self.ring.index(symbol) for symbol in (*parameters, *constants)]
        self._own, self._lifted = indices[: len(parameters)], indices[len(parameters) :]
        self._positive = {k for k, symbol in zip(self._lifted, constants) if symbol.is_nonnegative}
        self._expressions: dict[str, sp.Expr] = {}
        self.arithmetic = Arithmetic(dot, self.sign, self._shortened)

    def expression(self, value: Exact) -> sp.Expr:
        if (key := str(value)) not in self._expressions:
            self._expressions[key] = self.ring.expression(value)
        return self._expressions[key]

    def sign(self, value: Exact) -> int:
        if (rational := as_rational(value)) is not None:
            return int(rational > 0) - int(rational < 0)
        return self.facts.sign(self.expression(value))

    def plain_sign(self, value: Exact) -> int | None:
        """Return the sign if it shows in the coefficients, and else None."""
        if as_rational(value) is not None:
            return self.sign(value)
        top, bottom = fraction(value)
        if bottom is not ONE or not variables_of(value) <= self._positive:
            return None
        signs = {coefficient > 0 for coefficient in top.coeffs()}
        return None if len(signs) > 1 else 1 if signs.pop() else -1

    def vanishes(self, value: Exact) -> bool:
        """Whether a value is 0 for all values of the constants."""
        if as_rational(value) is not None:
            return not value
        formula = self.expression(value)
        return not formula.free_symbols and self.facts.sign(formula) == 0

    def _shortened(self, vector: list[Exact]) -> tuple[Exact, ...]:
        size = next((a * sign for a in vector if (sign := self.sign(a))), ONE)
        return tuple(divide(a, size) for a in vector)

    def quadratic(self, formula: sp.Expr) -> QuadraticFunction | None:
        """Return the coefficients of a formula without kinks, if it is quadratic in the parameters."""
        # Terms of a higher degree may cancel, but not many.
        if piecewise_degree(formula, self.parameters) > 4:
            return None
        top, bottom = fraction(self.ring(formula))
        top, origin = self.ring.polynomial(top), dict.fromkeys(self._own, 0)
        gradient = [top.derivative(k) for k in self._own]
        hessian = [[each.derivative(k) for k in self._own] for each in gradient]
        if any(as_rational(a) is None and variables_of(a) & set(self._own) for row in hessian for a in row):
            return None

        def coefficient(polynomial: Exact) -> Exact:
            value = divide(polynomial.subs(origin), bottom)
            return value if (rational := as_rational(value)) is None else rational

        rows = [list(map(coefficient, row)) for row in hessian]
        return QuadraticFunction(rows, list(map(coefficient, gradient)), coefficient(top))

    def affine(self, formula: sp.Expr) -> Affine | None:
        found = self.quadratic(formula)
        return None if found is None or any(map(any, found.hessian)) else Affine(found.slope, found.level)

    def everything(self) -> Cone:
        return Cone.everything(self.arithmetic, 1 + len(self.constants) + len(self.parameters), ONE)

    def row(self, function: Affine) -> tuple[Exact, ...]:
        """Return the function's coefficients in the coordinates of a cone."""
        rest, weights = function.level, []
        for k in self._lifted:
            weight = ZERO
            if as_rational(rest) is None and fraction(rest)[1] is ONE:
                weight = rest[self.ring.variable(k).monoms()[0]]
            weights.append(weight)
            rest = rest - weight * self.ring.variable(k)
        return (rest if (rational := as_rational(rest)) is None else rational, *weights, *function.slope)

    def extent(self, rays: Sequence[Vector], lines: Sequence[Vector], slope: Vector) -> tuple[float, float]:
        """Return roughly the least and greatest value of a linear function of the parameters on a cone."""
        start = 1 + len(self.constants)
        values = []
        for ray in (*rays, *lines, *([-a for a in line] for line in lines)):
            rate = dot(slope, ray[start:])
            if self.sign(ray[0]):
                value = nearest_float(self.expression(divide(rate, ray[0])))
                values += [-math.inf, math.inf] if value is None else [value]
            elif sign := self.sign(rate):
                values.append(sign * math.inf)
        if not values:
            raise UnsupportedError("The parameter set is empty.")
        return min(values), max(values)


def piecewise_degree(formula: sp.Expr, parameters: Sequence[sp.Symbol]) -> float:
    """Return a bound on the degree of a polynomial with flat kinks, and ∞ for any other formula."""
    if formula.is_Atom:
        return int(formula in parameters)
    degrees = [piecewise_degree(part, parameters) for part in formula.args]
    if formula.is_Add or formula.is_Mul or not any(degrees):
        return max(degrees) if formula.is_Add else sum(degrees)
    if formula.is_Pow and formula.exp.is_Integer and formula.exp > 0:
        return degrees[0] * int(formula.exp)
    return 1 if isinstance(formula, KINKED) and max(degrees) == 1 else math.inf
