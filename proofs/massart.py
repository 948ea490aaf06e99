"""Massart's lemma for two vectors of predictions, before and after their mean is taken off."""

import sympy as sp

import symbound as sb

pair = sb.FiniteClass([[1, 1], [1, -1]])
plain = sb.rademacher_bound(pair, lemma="massart")
centred = sb.rademacher_bound(pair, lemma="massart-centred")

assert plain.value == sp.sqrt(sp.log(2))
assert centred.value == sp.sqrt(sp.log(2) / 2)
assert centred.lower == sp.Rational(1, 2)  # the exact complexity
print(plain)
print(centred)
