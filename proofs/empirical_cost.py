r"""The empirical cost is unbiased

Without the distribution, $C(f)$ cannot be computed. The empirical cost $\hat C(f)$, the mean cost on a
sample, can. It changes from one sample to the next, but for a predictor that was fixed beforehand its mean
is exactly $C(f)$, however few points there are.
"""

import sympy as sp

import symbound as sb

observed = sb.empirical_cost("x", sb.Sample([-1, 0, 1], y=[-3, 1, 2]), cost="squared")

noisy = sb.Distribution("x ~ Uniform(-1, 1); y = 2*x + e; e ~ Normal(0, 1)")
mean = sb.expected_empirical_cost("x", noisy, n="n", cost="squared")

assert observed.value == 2
assert mean.value == sb.expected_cost("x", noisy, cost="squared").value == sp.Rational(4, 3)
print(observed, mean, sep="\n")
