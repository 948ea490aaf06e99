"""The complexity of thresholds on 2, on 10 and on n distinct points."""

import sympy as sp

import symbound as sb

thresholds = sb.HypothesisClass("x >= t", where="t in R")
result = sb.empirical_rademacher(thresholds, sb.Sample.symbolic("n"))

n = sp.Symbol("n", integer=True, positive=True)
walk = n * sp.binomial(n - 1, sp.floor((n - 1) / 2)) / 2 ** (n - 1)
assert sp.expand(result.value - (walk + walk.subs(n, n + 1) - 1) / n) == 0
assert result.asymptotic == 2 * sp.sqrt(2 / (sp.pi * n))
for size, answer in [(2, "3/4"), (10, "1067/2560")]:
    assert (
        sb.empirical_rademacher(thresholds, range(size)).value
        == result.value.subs(n, size)
        == sp.Rational(answer)
    )
print(result)
