r"""The squared loss of a line

The loss class of the lecture's lines is quadratic in the weights. Its supremum lies at a corner of the box,
or at a stationary point on a side or inside. Those points enter the box one by one as $B$ grows, so the
complexity comes in four pieces.
"""

import sympy as sp

import symbound as sb

lines = sb.HypothesisClass("w0 + w1*x", where="w0, w1 in [-B, B]")
result = sb.empirical_rademacher(lines.loss_class("squared"), sb.Sample([1, 2], y=[0, -1]))

B = sp.Symbol("B", positive=True)
assert result.value == sp.Piecewise(
    (3 * B, sp.Rational(1, 5) >= B),
    ((25 * B**2 + 38 * B + 1) / 16, sp.Rational(1, 2) >= B),
    ((107 * B**2 + 82 * B + 11) / 48, B <= 1),
    ((55 * B**2 + 38 * B + 7) / 24, True),
)
print(result)
