r"""Contraction and margins

Passing every hypothesis through a function of slope at most $L$ multiplies the complexity by at most $L$.
So a $\tanh$ neuron is no more complex than the linear function inside it. The same lemma, applied to a ramp
of slope $1/\rho$, gives the margin bound for linear classifiers, which does not depend on the dimension.
"""

import sympy as sp

import symbound as sb

ball, points = "w in R^d; norm(w, 2) <= B", sb.Sample.symbolic("n", where="norm(x, 2) <= C")
neuron = sb.rademacher_bound(sb.HypothesisClass("tanh(dot(w, x))", where=ball), points)

B, C, rho, delta = sp.symbols("B C rho delta", positive=True)
n = sp.Symbol("n", integer=True, positive=True)
assert neuron.value == B * C / sp.sqrt(n)
assert neuron.derivation[0].lemma.name == "contraction"

scores = sb.HypothesisClass("dot(w, x)", where=ball)
margin = sb.generalization_bound(scores, sample=points, margin=rho, delta=delta)

by_hand = 2 * B * C / (rho * sp.sqrt(n)) + sp.sqrt(sp.log(1 / delta) / (2 * n))
assert sp.simplify(margin.value - by_hand) == 0
print(neuron, margin, sep="\n")
