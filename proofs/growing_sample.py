r"""What happens as the sample grows?

First, $R_n$ tends to 0 for a class of finite VC dimension, such as intervals, because it gets ever harder
to match random signs. Second, the confidence term tends to 0 like $1/\sqrt{n}$, whatever the class. So,
third, $|C(f) - \hat C(f)|$ tends to 0, for all intervals at once. The first answer does depend on the
class. One that can give any labels to distinct points has $R_n = 1$ for continuous inputs, and no number of
points helps.
"""

import sympy as sp

import symbound as sb

n, delta = sp.Symbol("n", integer=True, positive=True), sp.Symbol("delta", positive=True)
intervals = sb.classes.intervals()
result = sb.generalization_bound(intervals, n=n, delta=delta)
gap = sb.generalization_bound(intervals, n=n, delta=delta, two_sided=True)

assert sp.limit(sp.expand_func(result.terms["complexity"]), n, sp.oo) == 0
assert sp.simplify(result.terms["confidence"] ** 2 - sp.log(1 / delta) / (2 * n)) == 0
assert gap.limit == 0 and gap.rate == sp.sqrt(sp.log(n)) / sp.sqrt(n)
assert sb.generalization_bound(sb.classes.all_functions(), n=n, delta=delta).limit == 1

example = sb.generalization_bound(intervals, n=1000, empirical_cost=0.1, delta=0.05)

assert example.limit == sp.Rational(1, 10)
print(result)
