"""The optimal threshold between two normal classes, under the 0-1 cost and when one mistake costs 10."""

import sympy as sp

import symbound as sb

classes = sb.Distribution("y ~ Uniform{1, 2}; x ~ Normal(2*y - 3, 1/2)")
plain = sb.optimal_predictor(classes)
uneven = sb.optimal_predictor(classes, cost=sb.Cost.table([[0, 1], [10, 0]], labels=[1, 2]))

root, shift = sp.sqrt(2), sp.log(10) / 8
assert (plain.thresholds, plain.value) == ((0,), sp.erfc(root) / 2)
assert uneven.thresholds == (shift,)
assert sp.expand(uneven.value - (10 * sp.erfc(root * (1 + shift)) + sp.erfc(root * (1 - shift))) / 4) == 0
print(plain, uneven, sep="\n")
