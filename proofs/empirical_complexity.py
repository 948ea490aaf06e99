"""The empirical Rademacher complexity

Give each point a random sign, and let the class choose the hypothesis that correlates best with these
signs. The empirical Rademacher complexity is the mean of that best correlation. The expectation is over the
signs alone: the sample stays fixed, and its labels play no part. With two points there are four sign
vectors, all equally likely, so the expectation is the mean of four numbers.
"""

import sympy as sp

import symbound as sb

four = sb.FiniteClass([[1, 0], [0, -1], [1, 1], [-1, 0]])  # a row of predictions for each hypothesis
result = sb.empirical_rademacher(four)

assert result.value == sp.Rational(5, 8)
print(result)
