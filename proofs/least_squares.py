r"""Empirical risk minimisation and least squares

Empirical risk minimisation picks the hypothesis whose empirical cost is least. For a linear class and the
squared cost this is ordinary least squares, and the weights solve the normal equations. A ridge penalty
$\lambda$ on the slope pulls it towards 0.
"""

import sympy as sp

import symbound as sb

lines = sb.HypothesisClass("w0 + w1*x", where="w0, w1 in R")
sample = sb.Sample([1, 2, 3, 4], y=[1, 3, 2, 5])
fit = sb.erm(lines, sample)

assert fit.value == sp.Rational(27, 40)
assert fit.parameters == {"w0": 0, "w1": sp.Rational(11, 10)}

weight = sp.Symbol("lambda", positive=True)
shrunk = sb.erm(lines, sample, ridge=weight)

assert sp.simplify(shrunk.parameters["w1"] - 11 / (10 + 8 * weight)) == 0
print(fit)
