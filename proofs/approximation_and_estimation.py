"""Under a noisy line: the optimal cost, the approximation error of constants, and a line's excess risk."""

import sympy as sp

import symbound as sb

noisy_line = sb.Distribution("x ~ Uniform(-10, 10); y = a + b*x + e; e ~ Normal(0, 1)")
constants = sb.excess_risk(sb.HypothesisClass("w0", where="w0 in R"), noisy_line)
line = sb.excess_risk(sb.HypothesisClass("w0 + w1*x", where="w0, w1 in R"), noisy_line, predictor="c + d*x")

a, b, c, d = sp.symbols("a b c d", real=True)
assert constants.bayes.value == 1
assert constants.approximation.value == 100 * b**2 / 3
assert line.approximation.value == 0
assert sp.expand(line.estimation.value - (a - c) ** 2 - 100 * (b - d) ** 2 / 3) == 0
print(constants)
print(line)
