r"""Waves

On integer points a sum of sines is periodic in the frequency, so one period is enough, and its derivative
is a polynomial in $\cos w$. With a free phase instead, the sines add up to a single wave, whose height is its
amplitude.
"""

import sympy as sp

import symbound as sb

frequency = sb.empirical_rademacher(sb.HypothesisClass("sin(w*x)", "w in R"), [1, 2])
phase = sb.empirical_rademacher(sb.HypothesisClass("a*sin(x + b)", "a in [-B, B]; b in R"), [0, 1])

B, half = sp.Symbol("B", positive=True), sp.Rational(1, 2)
assert frequency.value == sp.sqrt((207 + 33 * sp.sqrt(33)) / 128) / 2
assert phase.value == sp.expand(B * (sp.cos(half) + sp.sin(half)) / 2)
print(frequency, phase, sep="\n")
