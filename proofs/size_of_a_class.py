"""How much bigger are quadratics than lines?

Counting hypotheses cannot say, since both classes are infinite. Nor is the count what matters: the
infinitely many constants between $-0.1$ and $0.1$ are nearly alike, while just four hypotheses can give
every labeling of two points. What matters is how differently the hypotheses can behave on the data. The
Rademacher complexity, which the next section defines, measures that. It is $1/20$ for those constants and 1
for those four. On the points 1 and 2, with weights in $[-1, 1]$, it is $3/2$ for lines and $7/2$ for
quadratics.
"""

import sympy as sp

import symbound as sb

many = sb.HypothesisClass("c", where="c in [-0.1, 0.1]")
few = sb.FiniteClass([[-1, -1], [-1, 1], [1, -1], [1, 1]])

assert sb.empirical_rademacher(many, [1, 2]).value == sp.Rational(1, 20)
assert sb.empirical_rademacher(few).value == 1

result = sb.compare_classes([sb.classes.polynomials(1), sb.classes.polynomials(2)], [1, 2])

assert result.value == 2
assert result.ratios == (1, sp.Rational(7, 3))
print(result)
