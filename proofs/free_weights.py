"""What if the weights are not bounded?

Then the complexity is infinite. A line that correlates with the signs at all can be scaled up to correlate
as much as we like. With weights in $[-B, B]$ the complexity is $3B/2$, so for real-valued functions it
measures their scale as well as their shapes.
"""

import sympy as sp

import symbound as sb

bounded = sb.empirical_rademacher(sb.HypothesisClass("w0 + w1*x", where="w0, w1 in [-B, B]"), [1, 2])
free = sb.empirical_rademacher(sb.HypothesisClass("w0 + w1*x", where="w0, w1 in R"), [1, 2])

assert bounded.value == 3 * sp.Symbol("B", positive=True) / 2
assert free.value == sp.oo
print(free)
