"""The optimal classifier

If the distribution of $(x, y)$ is known, nothing needs to be learned. The expected cost is a mean over $x$,
so it is least when each $x$ gets the prediction that costs least there. Under the 0-1 cost that is the
likelier label. Other costs move the boundary: it shifts when one kind of mistake costs 10, and if
abstaining costs 3 against 10 for a mistake, it pays to abstain where neither label is likely enough.
"""

import sympy as sp

import symbound as sb

classes = sb.Distribution("y ~ Uniform{1, 2}; x ~ Normal(2*y - 3, 1/2)")
plain = sb.optimal_predictor(classes)
uneven = sb.optimal_predictor(classes, cost=sb.Cost.table([[0, 1], [10, 0]], labels=[1, 2]))

root, shift = sp.sqrt(2), sp.log(10) / 8
assert (plain.thresholds, plain.value) == ((0,), sp.erfc(root) / 2)
assert uneven.thresholds == (shift,)
assert sp.expand(4 * uneven.value - 10 * sp.erfc(root * (1 + shift)) - sp.erfc(root * (1 - shift))) == 0

cost = sb.Cost.table([[0, 10], [10, 0], [3, 3]], labels=[0, 1], predictions=[0, 1, "abstain"])
careful = sb.optimal_predictor(sb.Distribution.table({(0, 1): "p", (0, 0): "1 - p"}), cost=cost)

(p,) = careful.value.free_symbols
assert careful.thresholds == (sp.Rational(3, 10), sp.Rational(7, 10))
assert [careful.value.subs(p, sp.Rational(chance)) for chance in ("0.2", "0.4")] == [2, 3]
print(plain, careful, sep="\n")
