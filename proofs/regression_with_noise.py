"""The best predictor of a line with standard normal noise, and how much more any other line costs."""

import sympy as sp

import symbound as sb

noisy = sb.Distribution("x ~ Uniform(-10, 10); y = a + b*x + e; e ~ Normal(0, 1)")
best = sb.optimal_predictor(noisy, cost="squared")
other = sb.expected_cost("c + d*x", noisy, cost="squared")

a, b, c, d = sp.symbols("a b c d", real=True)
assert (best.formula, best.value) == (a + b * sp.Symbol("x"), 1)
assert sp.expand(other.value - best.value - (a - c) ** 2 - 100 * (b - d) ** 2 / 3) == 0
print(best, other, sep="\n")
