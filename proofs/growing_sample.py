"""The lecture's theorem for intervals, in symbols. What happens to each part as n grows?"""

import sympy as sp

import symbound as sb

n, delta = sp.Symbol("n", integer=True, positive=True), sp.Symbol("delta", positive=True)
intervals = sb.classes.intervals()
result = sb.generalization_bound(intervals, n=n, delta=delta)

# 1. R_n is at most the complexity term, which tends to 0.
assert sp.limit(sp.expand_func(result.terms["complexity"]), n, sp.oo) == 0
# 2. The confidence term tends to 0 as 1/sqrt(n), whatever the class.
assert sp.simplify(result.terms["confidence"] ** 2 - sp.log(1 / delta) / (2 * n)) == 0
# 3. So |C(f) - Ĉ(f)| tends to 0, for all intervals at once.
gap = sb.generalization_bound(intervals, n=n, delta=delta, two_sided=True)
assert gap.limit == 0 and gap.rate == sp.sqrt(sp.log(n)) / sp.sqrt(n)
# A class that fits all labels has R_n = 1, and no number of points helps.
assert sb.generalization_bound(sb.classes.all_functions(), n=n, delta=delta).limit == 1
print(result)
