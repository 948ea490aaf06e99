"""sin(w x) on eight points. An optimiser for each sign vector falls short of this certified value."""

import symbound as sb

waves = sb.HypothesisClass("sin(w*x)", where="w in [0, 10]")
result = sb.empirical_rademacher(waves, [1, 2, 3, 5, 8, 13, 21, 34])

assert (result.kind, result.confidence) == ("enclosure", 1)
assert 0.653349 < result.lower <= result.upper < 0.653351
print(result)
