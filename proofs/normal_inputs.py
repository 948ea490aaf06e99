"""The expected complexity of the unit ball of linear functions, on 50 normal points in 5 dimensions."""

import sympy as sp

import symbound as sb

linear = sb.HypothesisClass("dot(w, x)", where="w in R^d; norm(w, 2) <= 1")

for s in (1, 3, sp.Symbol("s", positive=True)):
    result = sb.expected_rademacher(linear, sb.Distribution(f"x ~ Normal(0, {s})^5"), n=50)
    assert result.value == 8 * s / (15 * sp.sqrt(sp.pi))
print(result)
