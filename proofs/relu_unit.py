r"""A ReLU unit

Between its kinks a ReLU unit is linear in its weights, so each supremum is reached where kinks and bounds
meet. On a disc the kinks cut out sectors instead, and the best weights lie on the circle. The points may be
symbols too.
"""

import sympy as sp

import symbound as sb

unit = sb.HypothesisClass("relu(w0 + w1*x)", where="w0, w1 in [-B, B]")
in_a_box = sb.empirical_rademacher(unit, [1, 2])
on_a_disc = sb.empirical_rademacher(sb.HypothesisClass("relu(dot(w, x))", "norm(w) <= B"), [(1, 0), (0, 1)])
opposite = sb.empirical_rademacher(sb.HypothesisClass("relu(w*x)", "w in [-B, B]"), ["a", "-a"])

B, a = sp.Symbol("B", positive=True), sp.Symbol("a", real=True)
assert in_a_box.value == 13 * B / 16
assert on_a_disc.value == sp.expand(B * (2 + sp.sqrt(2)) / 8)
assert opposite.value == 3 * B * abs(a) / 8
print(in_a_box, on_a_disc, sep="\n")
