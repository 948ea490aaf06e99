"""The VC dimensions of axis-parallel rectangles and squares, and of half-spaces, each from its formula."""

import sympy as sp

import symbound as sb

d = sp.Symbol("d", integer=True, positive=True)
for formula, where, answer in [
    ("a <= x1 <= b and c <= x2 <= e", "a, b, c, e in R", 4),
    ("a <= x1 <= a + s and b <= x2 <= b + s", "a, b in R; s >= 0", 3),
    ("dot(w, x) + b >= 0", "w in R^d; b in R", d + 1),
]:
    result = sb.vc_dimension(sb.HypothesisClass(formula, where))
    assert (result.kind, result.value) == ("exact", answer)
    print(result)
