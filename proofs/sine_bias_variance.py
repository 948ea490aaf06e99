r"""A constant beats a line

Fit a constant, and then a line, to two random points of $\sin(\pi x)$, without noise. The line has the
smaller squared bias, 0.21 against 0.5. But two points swing it about so much that its variance is 1.68,
against 0.25. With so little data, the smaller class predicts better.
"""

import sympy as sp

import symbound as sb

sine = sb.Distribution("x ~ Uniform(-1, 1); y = sin(pi*x)")
constant = sb.bias_variance(sb.HypothesisClass("c", where="c in R"), sine, n=2)
line = sb.bias_variance(sb.HypothesisClass("w0 + w1*x", where="w0, w1 in R"), sine, n=2)

slope = (sp.EulerGamma + sp.log(2 * sp.pi) - sp.Ci(2 * sp.pi)) / sp.pi
assert (constant.bias_squared.value, constant.variance.value) == (sp.Rational(1, 2), sp.Rational(1, 4))
assert sp.expand(line.mean_predictor.value - slope * sp.Symbol("x")) == 0
assert sp.expand(line.bias_squared.value - (sp.Rational(1, 2) + slope**2 / 3 - 2 * slope / sp.pi)) == 0
assert round(float(line.variance), 6) == 1.676282
print(constant, line, sep="\n")
