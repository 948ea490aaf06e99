"""What good is minimising the whole bound?

Within one class, none: the other two terms are the same for every hypothesis. Across classes, it guards
against overfitting. The training cost alone always favours the biggest class, while the bound charges each
class for its size, so a bigger one wins only if it fits enough better. This is structural risk
minimisation. Here unions of 1 to 10 intervals were fitted to 300 points, and the bound picks three. It
needs only their VC dimension, which is $2k$ for $k$ intervals.
"""

import sympy as sp

import symbound as sb

errors = [96, 58, 22, 20, 18, 17, 16, 15, 14, 13]
given = {
    "empirical_costs": [sp.Rational(count, 300) for count in errors],
    "n": 300,
    "weights": [sp.Rational(1, 2**k) for k in range(1, 11)],
    "theorem": "vc-mohri",
    "growth": "exponential",
}
result = sb.select_class([sb.AbstractClass(vc_dimension=2 * k) for k in range(1, 11)], **given)
from_formulas = sb.select_class([sb.classes.intervals(k) for k in range(1, 11)], **given)

by_hand = sp.Rational(22, 300) + sp.sqrt(12 * sp.log(50 * sp.E) / 300) + sp.sqrt(sp.log(160) / 600)
for choice in (result, from_formulas):
    assert choice.best == 2  # an index, from 0
    assert sp.expand(choice.value - by_hand) == 0
print(result)
