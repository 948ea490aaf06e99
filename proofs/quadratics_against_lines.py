"""The lecture asks how much bigger quadratics are than lines. On its own two points: by 2."""

import sympy as sp

import symbound as sb

result = sb.compare_classes([sb.classes.polynomials(1), sb.classes.polynomials(2)], [1, 2])
print(result)

assert result.value == 2
assert result.ratios == (1, sp.Rational(7, 3))
