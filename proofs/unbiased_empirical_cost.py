"""The empirical cost of a fixed predictor has its expected cost as its mean, for any number of points."""

import sympy as sp

import symbound as sb

noisy_line = sb.Distribution("x ~ Uniform(-1, 1); y = 2*x + e; e ~ Normal(0, 1)")
mean = sb.expected_empirical_cost("x", noisy_line, n="n", cost="squared")

assert mean.value == sb.expected_cost("x", noisy_line, cost="squared").value == sp.Rational(4, 3)
print(mean)
