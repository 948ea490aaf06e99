"""A tanh neuron is no more complex than the linear function inside it."""

import sympy as sp

import symbound as sb

neuron = sb.HypothesisClass("tanh(dot(w, x))", where="w in R^d; norm(w, 2) <= B")
result = sb.rademacher_bound(neuron, sb.Sample.symbolic("n", where="norm(x, 2) <= C"))

B, C = sp.symbols("B C", positive=True)
n = sp.Symbol("n", integer=True, positive=True)
assert result.value == B * C / sp.sqrt(n)
assert result.derivation[0].lemma.name == "contraction"
print(result)
