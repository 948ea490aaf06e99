"""The VC bound on the chance of a gap of 0.1, for the growth function k + 1 on 100 points. It is vacuous."""

import sympy as sp

import symbound as sb

result = sb.invert("sqrt((8/n)*log(4*(2*n + 1)/delta)) <= eps", "delta", values={"n": 100, "eps": 0.1})

assert result.value == 804 * sp.exp(-sp.Rational(1, 8))
assert result.vacuous
print(result)
