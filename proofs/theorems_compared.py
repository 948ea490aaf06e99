r"""Which theorem is tightest?

Many theorems bound the same gap, and they differ widely. The first derivation tries all that apply to one
threshold on 300 points. Picking the best of them after seeing the data has a price, since they must then
share $\delta$. Some bounds have the gap on both sides and must be solved for it. The second derivation
solves the tightest of four bounds for the growth function $n^{50}$.
"""

import symbound as sb

points = range(1, 301)
sample = sb.Sample(points, y=[1 if x > 120 or x % 20 == 0 else -1 for x in points])
best = sb.compare_bounds(sb.classes.thresholds(), sample=sample, predictor={"t": 120}, delta=0.05)

tightest, *others = best.alternatives
(vapnik,) = (each for each in others if each.theorem == "vc-vapnik")
assert tightest.theorem == "rademacher-empirical-sharp"
assert float(tightest) < float(best) < float(vapnik)

for bound, answer in [
    ("eps <= sqrt((8/n)*log(4*(2*n)^50/delta))", 0.6322),
    ("eps <= sqrt(2*log(2*n*n^50)/n) + sqrt((2/n)*log(1/delta)) + 1/n", 0.3313),
    ("eps <= sqrt((2*eps + log(6*(2*n)^50/delta))/n)", 0.2237),
    ("eps <= sqrt((4*eps*(1 + eps) + log(4*(n^2)^50/delta))/(2*n))", 0.2152),
]:
    gap = sb.invert(bound, "eps", values={"n": 10000, "delta": 0.05})
    assert round(float(gap), 4) == answer
print(best, gap, sep="\n")
