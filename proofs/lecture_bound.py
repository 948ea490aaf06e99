"""The lecture's bound for thresholds, with the exact R_n: 100 points, training error 0.1, δ = 0.05."""

import sympy as sp

import symbound as sb

result = sb.generalization_bound(
    sb.classes.thresholds(), n=100, distribution="x ~ Uniform(0, 1)", empirical_cost=0.1, delta=0.05
)

complexity = (201 * sp.binomial(100, 50) / 2**100 - 1) / 100
assert result.terms["complexity"] == complexity
assert sp.expand(result.value - sp.Rational(1, 10) - complexity - sp.sqrt(sp.log(20) / 200)) == 0
print(result)
