"""Linear functions with weights in a Euclidean ball, on any n points of length at most C."""

import sympy as sp

import symbound as sb

linear = sb.HypothesisClass("dot(w, x)", where="w in R^d; norm(w, 2) <= B")
result = sb.rademacher_bound(linear, sb.Sample.symbolic("n", where="norm(x, 2) <= C"))

B, C = sp.symbols("B C", positive=True)
n = sp.Symbol("n", integer=True, positive=True)
assert result.value == B * C / sp.sqrt(n)
print(result)
