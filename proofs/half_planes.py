"""Half-planes and rectangles

A classifier's complexity depends only on the labelings that it gives the sample. Of the 16 labelings of
these four points, lines through the origin give 6, and all lines give 14. In $d$ dimensions, half-spaces
have VC dimension $d + 1$. Axis-parallel rectangles have 4, and squares 3.
"""

import sympy as sp

import symbound as sb

points = [(1, 1), (2, 2), (3, 0), (4, 2)]
central = sb.HypothesisClass("sign(dot(w, x))", where="w in R^2")
affine = sb.HypothesisClass("sign(dot(w, x) + b)", where="w in R^2; b in R")

for hypotheses, count, answer in [(central, 6, "11/16"), (affine, 14, "15/16")]:
    labelings = sb.labelings(hypotheses, points)
    complexity = sb.empirical_rademacher(hypotheses, points)
    assert (labelings.value, complexity.value) == (count, sp.Rational(answer))

d = sp.Symbol("d", integer=True, positive=True)
for formula, where, answer in [
    ("a <= x1 <= b and c <= x2 <= e", "a, b, c, e in R", 4),
    ("a <= x1 <= a + s and b <= x2 <= b + s", "a, b in R; s >= 0", 3),
    ("dot(w, x) + b >= 0", "w in R^d; b in R", d + 1),
]:
    dimension = sb.vc_dimension(sb.HypothesisClass(formula, where))
    assert (dimension.kind, dimension.value) == ("exact", answer)
print(dimension, complexity, sep="\n")
