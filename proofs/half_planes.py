"""Linear classifiers on four points of the plane, without a bias and with one."""

import sympy as sp

import symbound as sb

points = [(1, 1), (2, 2), (3, 0), (4, 2)]
central = sb.HypothesisClass("sign(dot(w, x))", where="w in R^2")
affine = sb.HypothesisClass("sign(dot(w, x) + b)", where="w in R^2; b in R")

for hypotheses, count, complexity in [(central, 6, "11/16"), (affine, 14, "15/16")]:
    result = sb.empirical_rademacher(hypotheses, points)
    assert sb.labelings(hypotheses, points).value == count
    assert result.value == sp.Rational(complexity)
    print(result)
