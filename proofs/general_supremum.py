"""The supremum of lines with bounded weights, for any n points and any signs."""

import sympy as sp

import symbound as sb

result = sb.supremum(sb.HypothesisClass("w0 + w1*x", where="w0, w1 in [-1, 1]"), sb.Sample.symbolic("n"))

sigma, x = sp.IndexedBase("sigma", real=True), sp.IndexedBase("x", real=True)
i, n = sp.symbols("i n", integer=True, positive=True)
assert result.value == (abs(sp.Sum(sigma[i], (i, 1, n))) + abs(sp.Sum(sigma[i] * x[i], (i, 1, n)))) / n
print(result)
