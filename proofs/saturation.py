r"""Weights without bounds

A bounded function of a free weight has a finite complexity. Some suprema are then limits at infinity, which
no weight attains. With a free bias too, tanh units tend to thresholds, and on three points they are as
complex as those.
"""

import sympy as sp

import symbound as sb

sigmoid = sb.empirical_rademacher(sb.HypothesisClass("sigmoid(w*x)", "w in R"), [1, 2])
decay = sb.empirical_rademacher(sb.HypothesisClass("exp(-w*x)", "w >= 0"), [1, 2])
biased = sb.empirical_rademacher(sb.HypothesisClass("tanh(w0 + w1*x)", "w0, w1 in R"), [1, 2, 3])

assert sigmoid.kind == "exact" and sigmoid.value > sp.Rational(1, 4)
assert sp.expand((8 * sigmoid.value - 2) ** 2) == (5 * sp.sqrt(5) - 11) / 2
assert (decay.value, biased.value) == (sp.Rational(9, 32), sp.Rational(5, 6))
assert sigmoid.attained is decay.attained is biased.attained is False
print(decay, biased, sep="\n")
