"""ReLU networks with one hidden layer of any width: the bound depends on the norms alone."""

import sympy as sp

import symbound as sb

network = sb.classes.relu_network(norms=["A", "B"])
result = sb.rademacher_bound(network, sb.Sample.symbolic("n", where="norm(x, 2) <= C"))

A, B, C = sp.symbols("A B C", positive=True)
n = sp.Symbol("n", integer=True, positive=True)
assert result.value == 2 * A * B * C / sp.sqrt(n)
print(result)
