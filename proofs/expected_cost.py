"""The expected cost of a predictor

The expected cost $C(f)$, also called the generalization error, is the mean cost on a new point. Here the
labels lie on a line, with standard normal noise. The best predictor is that line, and it still costs 1, the
variance of the noise. Any other line costs more, by the mean of its squared distance from that one. If the
class holds only constants, even its best member falls short, by the approximation error $100 b^2/3$.
"""

import sympy as sp

import symbound as sb

noisy = sb.Distribution("x ~ Uniform(-10, 10); y = a + b*x + e; e ~ Normal(0, 1)")
best = sb.optimal_predictor(noisy, cost="squared")
other = sb.expected_cost("c + d*x", noisy, cost="squared")

a, b, c, d = sp.symbols("a b c d", real=True)
excess = (a - c) ** 2 + 100 * (b - d) ** 2 / 3
assert (best.formula, best.value) == (a + b * sp.Symbol("x"), 1)
assert sp.expand(other.value - best.value - excess) == 0

constants = sb.excess_risk(sb.HypothesisClass("w0", where="w0 in R"), noisy)
line = sb.excess_risk(sb.classes.polynomials(1, bound=None), noisy, predictor="c + d*x")

assert (constants.bayes.value, constants.approximation.value) == (1, 100 * b**2 / 3)
assert line.approximation.value == 0
assert sp.expand(line.estimation.value - excess) == 0
print(other, constants, sep="\n")
