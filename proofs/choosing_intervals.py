"""Structural risk minimisation: how many intervals do 300 points justify?"""

from fractions import Fraction

import sympy as sp

import symbound as sb

errors = [96, 58, 22, 20, 18, 17, 16, 15, 14, 13]
result = sb.select_class(
    [sb.classes.intervals(k) for k in range(1, 11)],
    empirical_costs=[Fraction(count, 300) for count in errors],
    n=300,
    weights=[Fraction(1, 2**k) for k in range(1, 11)],
    theorem="vc-mohri",
    growth="exponential",
)
print(result)

assert result.best == 2  # three intervals
by_hand = sp.Rational(22, 300) + sp.sqrt(12 * sp.log(50 * sp.E) / 300) + sp.sqrt(sp.log(160) / 600)
assert sp.expand(result.value - by_hand) == 0
