"""Half-lines and intervals

The growth function is the largest number of labelings that a class gives $n$ points. The VC dimension is
the largest $n$ for which these are all $2^n$. On the line, both follow from counting where the label can
change: once for a half-line, twice for an interval, and four times for a union of two intervals.
"""

import sympy as sp

import symbound as sb

n = sp.Symbol("n", integer=True, positive=True)
for formula, where, count, answer in [
    ("s*(x - t) >= 0", "t in R; s in {-1, 1}", 2 * n, 2),
    ("a <= x <= b", "a, b in R", sp.binomial(n + 1, 2) + 1, 2),
    ("a <= x <= b or c <= x <= d", "a, b, c, d in R", sp.binomial(n + 1, 4) + sp.binomial(n + 1, 2) + 1, 4),
]:
    hypotheses = sb.HypothesisClass(formula, where)
    growth, dimension = sb.growth_function(hypotheses, "n"), sb.vc_dimension(hypotheses)
    assert sp.expand_func(growth.value - count).expand() == 0
    assert dimension.value == answer
print(growth, dimension, sep="\n")
