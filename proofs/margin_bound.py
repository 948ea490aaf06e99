"""The margin bound for linear scores, in symbols. The dimension does not appear in it."""

import sympy as sp

import symbound as sb

scores = sb.HypothesisClass("dot(w, x)", where="w in R^d; norm(w, 2) <= B")
points = sb.Sample.symbolic("n", where="norm(x, 2) <= C")
result = sb.generalization_bound(scores, sample=points, margin="rho", delta="delta")

symbols = {symbol.name: symbol for symbol in result.value.free_symbols}
B, C, rho, n, delta = (symbols[name] for name in ("B", "C", "rho", "n", "delta"))
assert sp.simplify(result.value - 2 * B * C / (rho * sp.sqrt(n)) - sp.sqrt(sp.log(1 / delta) / (2 * n))) == 0
print(result)
