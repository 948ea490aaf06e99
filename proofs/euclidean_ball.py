"""Linear functions whose weights have Euclidean norm at most B, on three points of the plane."""

import sympy as sp

import symbound as sb

linear = sb.HypothesisClass("dot(w, x)", where="w in R^d; norm(w, 2) <= B")
result = sb.empirical_rademacher(linear, [(1, 0), (0, 1), (1, 1)])

assert sp.expand(result.value - sp.Symbol("B", positive=True) * (2 + sp.sqrt(2)) / 6) == 0
print(result)

bound = sb.rademacher_bound(linear, [(1, 0), (0, 1), (1, 1)])

assert bound.value == 2 * sp.Symbol("B", positive=True) / 3
print(bound)
