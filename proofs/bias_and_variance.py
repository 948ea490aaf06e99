"""Bias and variance

A fitted predictor is random, because its sample is. Its mean squared error splits into three parts: the
squared bias, which is how far the mean fit lies from the optimal predictor; the variance of the fit; and
the noise, which no predictor removes. Here a constant is fitted to a noisy line. More points shrink the
variance but leave the bias, since no constant has a slope. The bigger class of lines has no bias here.
"""

import sympy as sp

import symbound as sb

noisy = sb.Distribution("x ~ Normal(0, 1); y = x + e; e ~ Normal(0, 1)")
constant = sb.bias_variance(sb.HypothesisClass("c", where="c in R"), noisy, n="n")
line = sb.bias_variance(sb.HypothesisClass("w0 + w1*x", where="w0, w1 in R"), noisy, n=4)

n = sp.Symbol("n", integer=True, positive=True)
assert (constant.bias_squared.value, constant.variance.value, constant.noise.value) == (1, 2 / n, 1)
# On four points, lines pay for their lack of bias with three times the variance.
assert (line.bias_squared.value, line.variance.value) == (0, sp.Rational(3, 2))
print(constant)
