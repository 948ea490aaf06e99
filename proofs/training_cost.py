"""Why the training cost is too low

If the empirical cost is unbiased, why not judge a predictor on its training set? There is no conflict: the
proof needs a predictor that does not depend on the sample, and a fitted one does. It was chosen for doing
well on these very points. Fit a constant to two coin flips, and its training cost is $1/8$ on average,
while its expected cost is $3/8$.
"""

import sympy as sp

import symbound as sb

constants = sb.HypothesisClass("c", where="c in R")
coin = sb.Distribution.table({(0, 0): 0.5, (0, 1): 0.5})
training = sb.expected_empirical_cost(constants, coin, n=2, cost="squared")

assert training.value == sp.Rational(1, 8)
assert training.expected_cost.value == sp.Rational(3, 8)
assert training.optimism.value == sp.Rational(1, 4)
print(training.optimism)
