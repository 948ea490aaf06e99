"""All theorems for one threshold on 300 points. Picking the best of them afterwards has a price."""

import symbound as sb

points = range(1, 301)
sample = sb.Sample(points, y=[1 if x > 120 or x % 20 == 0 else -1 for x in points])
result = sb.compare_bounds(sb.classes.thresholds(), sample=sample, predictor={"t": 120}, delta=0.05)

tightest, *_, loosest = result.alternatives
assert (tightest.theorem, loosest.theorem) == ("rademacher-empirical-sharp", "vc-vapnik")
assert float(tightest) < float(result) < float(loosest)
print(result)
