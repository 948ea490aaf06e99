"""The expected complexity of lines with both weights in [-1, 1], on two points uniform on [0, 1]."""

import sympy as sp

import symbound as sb

lines = sb.HypothesisClass("w0 + w1*x", where="w0, w1 in [-1, 1]")
result = sb.expected_rademacher(lines, sb.Distribution("x ~ Uniform(0, 1)"), n=2)

assert result.value == sp.Rational(5, 6)
print(result)
