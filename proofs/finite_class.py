"""Four hypotheses on two points."""

import sympy as sp

import symbound as sb

result = sb.empirical_rademacher(sb.FiniteClass([[1, 0], [0, -1], [1, 1], [-1, 0]]))

assert result.value == sp.Rational(5, 8)
print(result)
