"""The worked example: lines on two points

Take the lines $w_0 + w_1 x$ with both weights in $[-1, 1]$, on the inputs 1 and 2. For the four sign
vectors the best correlations are $5/2$, $1/2$, $1/2$ and $5/2$, so the complexity is $3/2$. The lecture
gives 2, and the next section finds the slip. The second derivation takes the same supremum for any points
and any signs.
"""

import sympy as sp

import symbound as sb

lines = sb.HypothesisClass("w0 + w1*x", where="w0, w1 in [-1, 1]")
result = sb.empirical_rademacher(lines, [1, 2])
suprema = [sb.supremum(lines, [1, 2], signs).value for signs in ([-1, -1], [-1, 1], [1, -1], [1, 1])]

assert suprema == [sp.Rational(k, 2) for k in (5, 1, 1, 5)]
assert result.value == sp.Rational(3, 2)

general = sb.supremum(lines, sb.Sample.symbolic("n"))

sigma, x = sp.IndexedBase("sigma", real=True), sp.IndexedBase("x", real=True)
i, n = sp.symbols("i n", integer=True, positive=True)
assert general.value == (abs(sp.Sum(sigma[i], (i, 1, n))) + abs(sp.Sum(sigma[i] * x[i], (i, 1, n)))) / n
print(result, general, sep="\n")
