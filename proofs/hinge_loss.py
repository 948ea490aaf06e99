r"""The hinge loss of a line

For a small $B$ no margin reaches $1$, so the hinge is linear and the complexity is that of the lines
themselves, $3B/2$. Each time a kink enters the box, the slope in $B$ falls.
"""

import sympy as sp

import symbound as sb

lines = sb.HypothesisClass("w0 + w1*x", where="w0, w1 in [-B, B]")
result = sb.empirical_rademacher(lines.loss_class("hinge"), sb.Sample([1, 2], y=[1, -1]))

B = sp.Symbol("B", positive=True)
assert result.value == sp.Piecewise(
    (3 * B / 2, sp.Rational(1, 3) >= B),
    ((9 * B + 1) / 8, B <= 1),
    ((17 * B + 3) / 16, B <= 3),
    (B + sp.Rational(3, 8), True),
)
print(result)
