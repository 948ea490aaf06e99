"""Classifiers that are positive on a half-line pointing either way."""

import sympy as sp

import symbound as sb

half_lines = sb.HypothesisClass("s*(x - t) >= 0", where="t in R; s in {-1, 1}")
growth, dimension = sb.growth_function(half_lines, "n"), sb.vc_dimension(half_lines)

assert growth.value == 2 * sp.Symbol("n", integer=True, positive=True)
assert dimension.value == 2
print(growth, dimension, sep="\n")
