r"""Quadratic forms, and a disc that is cut

On a disc, a quadratic form is largest along the eigenvector of its largest eigenvalue, or at $0$ if no
eigenvalue is positive. If a diamond cuts the disc, a linear function is largest on an arc of the circle, or
at an end of one.
"""

import sympy as sp

import symbound as sb

points = [(1, 0), (1, 1)]
squares = sb.empirical_rademacher(sb.HypothesisClass("dot(w, x)^2", "norm(w) <= B"), points)
cut = sb.empirical_rademacher(sb.HypothesisClass("dot(w, x)", "norm(w, 2) <= 1; norm(w, 1) <= 6/5"), points)

B = sp.Symbol("B", positive=True)
assert squares.value == sp.expand(B**2 * (3 + 3 * sp.sqrt(5)) / 16)
assert cut.value == (28 + sp.sqrt(14)) / 40
print(squares)
