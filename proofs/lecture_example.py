"""Lines with bounded weights on x = 1, 2. The lecture prints 2 for this example; the complexity is 3/2."""

import sympy as sp

import symbound as sb

lines = sb.HypothesisClass("w0 + w1*x", where="w0, w1 in [-1, 1]")
result = sb.empirical_rademacher(lines, [1, 2])
suprema = [sb.supremum(lines, [1, 2], signs).value for signs in ([-1, -1], [-1, 1], [1, -1], [1, 1])]

assert suprema == [sp.Rational(k, 2) for k in (5, 1, 1, 5)]
assert result.value == sp.Rational(3, 2)
print(result)
