r"""A softplus unit

The softplus function $\log(1 + e^t)$ is a smooth ReLU. Its slope is the sigmoid, which stays below $1$, so
contraction bounds a softplus unit by the linear class inside it. It is also increasing, so on one point
with a positive sign the best weight is the largest.
"""

import sympy as sp

import symbound as sb

unit = sb.HypothesisClass("softplus(dot(w, x))", where="w in R^d; norm(w, 2) <= B")
bound = sb.rademacher_bound(unit, sb.Sample.symbolic("n", where="norm(x, 2) <= C"))

B, C = sp.symbols("B C", positive=True)
assert bound.value == B * C / sp.sqrt(sp.Symbol("n", integer=True, positive=True))

best = sb.supremum(sb.HypothesisClass("softplus(w*x)", where="w in [-1, 1]"), [2], signs=[1])
assert best.value == sp.log(1 + sp.exp(2))
print(bound, best, sep="\n")
