"""The complexity of lines grows in step with the bound on their weights, and is infinite without one."""

import sympy as sp

import symbound as sb

bounded = sb.empirical_rademacher(sb.HypothesisClass("w0 + w1*x", where="w0, w1 in [-B, B]"), [1, 2])
free = sb.empirical_rademacher(sb.HypothesisClass("w0 + w1*x", where="w0, w1 in R"), [1, 2])

assert bounded.value == 3 * sp.Symbol("B", positive=True) / 2
assert free.value == sp.oo
print(bounded, free, sep="\n")
