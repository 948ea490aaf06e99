"""Classifiers that are positive on a union of at most two intervals."""

import sympy as sp

import symbound as sb

unions = sb.HypothesisClass("a <= x <= b or c <= x <= d", where="a, b, c, d in R")
growth, dimension = sb.growth_function(unions, "n"), sb.vc_dimension(unions)

n = sp.Symbol("n", integer=True, positive=True)
assert sp.expand_func(growth.value - sp.binomial(n + 1, 4) - sp.binomial(n + 1, 2) - 1).expand() == 0
assert dimension.value == 4
print(growth, dimension, sep="\n")
