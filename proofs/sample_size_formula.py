r"""A formula for the sample size

For thresholds, $n$ stands both inside and outside a logarithm, so no formula gives the least sample size. A
tangent to the logarithm gives one that is enough, of order $(\log(1/\epsilon) + \log(1/\delta))/\epsilon^2$.
For a gap of 0.1 and a failure probability of 0.05 it asks for 6,502 points, where 2,704 would do.
"""

import sympy as sp

import symbound as sb

thresholds = sb.classes.thresholds()
eps, delta = sp.symbols("eps delta", positive=True)
enough = sb.sample_size(thresholds, gap=eps, delta=delta)
least = sb.sample_size(thresholds, gap=0.1, delta=0.05)

assert enough.kind == "upper_bound" and enough.value.subs({eps: 0.1, delta: 0.05}) == 6502
assert least.value == 2704
print(enough)
