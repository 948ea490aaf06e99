r"""Thresholds

A threshold is positive to the right of a point. On $n$ distinct inputs its best correlation with the signs
comes from the extreme of a random walk, so the complexity has an exact formula, which falls like
$1/\sqrt{n}$. The two constant classifiers are a simpler case, in which only the walk's end matters.
"""

import sympy as sp

import symbound as sb

thresholds = sb.HypothesisClass("x >= t", where="t in R")
result = sb.empirical_rademacher(thresholds, sb.Sample.symbolic("n"))

n = sp.Symbol("n", integer=True, positive=True)
walk = n * sp.binomial(n - 1, sp.floor((n - 1) / 2)) / 2 ** (n - 1)
assert sp.expand(result.value - (walk + walk.subs(n, n + 1) - 1) / n) == 0
assert result.asymptotic == 2 * sp.sqrt(2 / (sp.pi * n))
for size, answer in [(2, "3/4"), (10, "1067/2560")]:
    listed = sb.empirical_rademacher(thresholds, range(size))
    assert listed.value == result.value.subs(n, size) == sp.Rational(answer)

constants = sb.HypothesisClass("c", where="c in {-1, 1}")
simpler = sb.empirical_rademacher(constants, sb.Sample.symbolic("n"))

assert simpler.value == walk / n
assert sb.vc_dimension(constants).value == 1
print(simpler, result, sep="\n")
