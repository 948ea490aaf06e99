r"""A tanh unit

With $u = e^{2w}$, a sum of hyperbolic tangents is a rational function, so its critical points are the roots
of a polynomial. Where the signs differ, the best weight is the bound $B$ until that passes the peak of
$\tanh 2w - \tanh w$. From there on, a larger bound gains nothing for those signs.
"""

import sympy as sp

import symbound as sb

result = sb.empirical_rademacher(sb.HypothesisClass("tanh(w*x)", where="w in [-B, B]"), [1, 2])

B, peak = sp.Symbol("B", positive=True), sp.atanh(sp.sqrt(sp.sqrt(5) - 2))
(small, first_range), (large, _) = result.value.args
assert (small, first_range.lts, first_range.gts) == (sp.tanh(2 * B) / 2, B, peak)
gain = 4 * large - sp.tanh(B) - sp.tanh(2 * B)
assert sp.expand(gain**2) == (5 * sp.sqrt(5) - 11) / 2
assert abs(float(gain - sp.tanh(2 * peak) + sp.tanh(peak))) < 1e-15
print(result)
