"""The least-squares line through four points, by the normal equations; then with a ridge penalty."""

import sympy as sp

import symbound as sb

lines = sb.HypothesisClass("w0 + w1*x", where="w0, w1 in R")
sample = sb.Sample([1, 2, 3, 4], y=[1, 3, 2, 5])
result = sb.erm(lines, sample)

assert result.value == sp.Rational(27, 40)
assert result.parameters == {"w0": 0, "w1": sp.Rational(11, 10)}
weight = sp.Symbol("lambda", positive=True)
shrunk = sb.erm(lines, sample, ridge=weight)
assert sp.simplify(shrunk.parameters["w1"] - 11 / (10 + 8 * weight)) == 0
print(result)
print(shrunk)
