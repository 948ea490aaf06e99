r"""A bump with a free centre

The best centre solves an equation that mixes $c$ with $e^c$, and has no closed form. A change of variables
makes the line a finite range, on which branch and bound encloses each supremum.
"""

import symbound as sb

result = sb.empirical_rademacher(sb.HypothesisClass("exp(-(x - c)^2)", where="c in R"), [0, 1])

assert (result.kind, result.confidence) == ("enclosure", 1)
assert result.upper - result.lower < 1e-6
assert 0.377297 < result.lower < result.upper < 0.377298
print(result)
