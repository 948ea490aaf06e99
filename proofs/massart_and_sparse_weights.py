r"""Massart's lemma and sparse weights

Massart's lemma bounds the complexity of a finite class through the logarithm of its size. Shifting all
hypotheses alike leaves the complexity as it is, so taking off their mean first can sharpen the bound. The
lemma also covers weights in an $\ell_1$ ball, since a linear function is largest at one of the ball's $2d$
corners. So the dimension enters only through its logarithm.
"""

import sympy as sp

import symbound as sb

pair = sb.FiniteClass([[1, 1], [1, -1]])
plain = sb.rademacher_bound(pair, lemma="massart")
centred = sb.rademacher_bound(pair, lemma="massart-centred")

assert (plain.value, centred.value) == (sp.sqrt(sp.log(2)), sp.sqrt(sp.log(2) / 2))
assert centred.lower == sp.Rational(1, 2)  # the exact complexity

sparse = sb.HypothesisClass("dot(w, x)", where="w in R^d; norm(w, 1) <= B")
bound = sb.rademacher_bound(sparse, sb.Sample.symbolic("n", where="norm(x, inf) <= C"))

B, C = sp.symbols("B C", positive=True)
n, d = sp.symbols("n d", integer=True, positive=True)
assert bound.value == B * C * sp.sqrt(2 * sp.log(2 * d) / n)
print(centred, bound, sep="\n")
