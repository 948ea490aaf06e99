"""How many points are enough?

A bound can be solved for $n$. For a finite class, the number of points grows only with the logarithm of its
size. For a gap of 0.05 and a failure probability of 0.03, one hypothesis needs 840 points, and a hundred
need 1,761. The VC bound covers infinite classes, at a much higher price. With too few points it says
nothing: for thresholds on 100 points and a gap of 0.1, its bound on a probability is above 700.
"""

import sympy as sp

import symbound as sb

for size, least in [(1, 840), (10, 1301), (100, 1761)]:
    finite = sb.invert("2*M*exp(-2*n*eps^2) <= 0.03", "n", values={"M": size, "eps": 0.05})
    assert finite.value == least

infinite = sb.sample_size(sb.AbstractClass(growth="n^10"), gap=0.05, delta=0.05, theorem="vc-vapnik")
chance = sb.invert("sqrt((8/n)*log(4*(2*n + 1)/delta)) <= eps", "delta", values={"n": 100, "eps": 0.1})

assert infinite.value == 452957
assert chance.value == 804 * sp.exp(-sp.Rational(1, 8)) and chance.vacuous
print(finite, infinite, sep="\n")
