"""When to abstain, if a wrong decision costs 10 and abstaining 3. The label 1 has probability p."""

import sympy as sp

import symbound as sb

cost = sb.Cost.table([[0, 10], [10, 0], [3, 3]], labels=[0, 1], predictions=[0, 1, "abstain"])
result = sb.optimal_predictor(sb.Distribution.table({(0, 1): "p", (0, 0): "1 - p"}), cost=cost)

(p,) = result.value.free_symbols
assert result.thresholds == (sp.Rational(3, 10), sp.Rational(7, 10))
assert [result.value.subs(p, sp.Rational(chance)) for chance in ("0.2", "0.4")] == [2, 3]
print(result)
