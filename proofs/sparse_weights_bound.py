"""Linear functions with weights in an l1 ball: the dimension enters only through its logarithm."""

import sympy as sp

import symbound as sb

sparse = sb.HypothesisClass("dot(w, x)", where="w in R^d; norm(w, 1) <= B")
result = sb.rademacher_bound(sparse, sb.Sample.symbolic("n", where="norm(x, inf) <= C"))

B, C = sp.symbols("B C", positive=True)
n, d = sp.symbols("n d", integer=True, positive=True)
assert result.value == B * C * sp.sqrt(2 * sp.log(2 * d) / n)
print(result)
