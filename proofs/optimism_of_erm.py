"""The empirical cost is biased for a predictor that was fitted to the same points: two coin flips show it."""

import sympy as sp

import symbound as sb

constants = sb.HypothesisClass("c", where="c in R")
coin = sb.Distribution.table({(0, 0): 0.5, (0, 1): 0.5})
training = sb.expected_empirical_cost(constants, coin, n=2, cost="squared")

assert training.value == sp.Rational(1, 8)
assert training.expected_cost.value == sp.Rational(3, 8)
print(training, training.optimism, sep="\n")
