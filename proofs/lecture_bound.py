r"""The theorem, with numbers

For classifiers with outputs $\pm 1$, the expected cost is at most the empirical cost, plus $R_n$, plus
$\sqrt{\log(1/\delta)/(2n)}$. With probability at least $1 - \delta$ this holds for all hypotheses at once,
and so also for the one that was fitted. A threshold that errs on 10 of its 100 training points therefore
errs on at most 37.3\% of new ones, with 95\% confidence.
"""

import sympy as sp

import symbound as sb

thresholds = sb.HypothesisClass("x >= t", where="t in R")
result = sb.generalization_bound(
    thresholds, n=100, distribution="x ~ Uniform(0, 1)", empirical_cost=0.1, delta=0.05
)

complexity = (201 * sp.binomial(100, 50) / 2**100 - 1) / 100
assert result.terms["complexity"] == complexity
assert sp.expand(result.value - sp.Rational(1, 10) - complexity - sp.sqrt(sp.log(20) / 200)) == 0
print(result)
