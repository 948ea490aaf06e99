"""The class of the constants -1 and +1: its VC dimension, and its complexity on n points."""

import sympy as sp

import symbound as sb

constants = sb.HypothesisClass("c", where="c in {-1, 1}")
dimension = sb.vc_dimension(constants)
complexity = sb.empirical_rademacher(constants, sb.Sample.symbolic("n"))

n = sp.Symbol("n", integer=True, positive=True)
assert dimension.value == 1
assert complexity.value == sp.binomial(n - 1, sp.floor((n - 1) / 2)) / 2 ** (n - 1)
print(dimension, complexity, sep="\n")
