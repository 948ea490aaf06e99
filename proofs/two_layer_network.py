"""A two-layer network

A ReLU network with one hidden layer can have any number of weights and still a small complexity. Peeling
off the layers one at a time leaves a bound that depends on the norms of the two layers, and not on the
width.
"""

import sympy as sp

import symbound as sb

network = sb.classes.relu_network(norms=["A", "B"])
result = sb.rademacher_bound(network, sb.Sample.symbolic("n", where="norm(x, 2) <= C"))

A, B, C = sp.symbols("A B C", positive=True)
n = sp.Symbol("n", integer=True, positive=True)
assert result.value == 2 * A * B * C / sp.sqrt(n)
print(result)
