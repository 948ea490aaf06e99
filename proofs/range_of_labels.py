"""The labels' range enters the bound

The hinge cost has slope $|y|$ in the prediction. For lines through 0 with slope at most 1, on 100 points of
$[-1, 1]$, labels $-1$ and $+1$ give a gap of 0.445. Labels anywhere in $[-5, 5]$ give five times the
complexity term and three times the range, and so a gap of 1.734.
"""

import symbound as sb

slopes = sb.HypothesisClass("w*x", where="w in [-1, 1]")
signs, numbers = (
    sb.generalization_bound(slopes, sample=sb.Sample.symbolic(100, where=support), cost="hinge")
    for support in ("x in [-1, 1]; y in {-1, 1}", "x in [-1, 1]; y in [-5, 5]")
)

assert (round(float(signs), 3), round(float(numbers), 3)) == (0.445, 1.734)
print(numbers)
