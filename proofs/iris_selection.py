"""Bound against cross-validation on real data

Predict the width of an iris petal from its length, with polynomials of degree 1 to 4, on the 150 flowers
that R. A. Fisher published in 1936. A bound for the squared cost needs bounded weights, and a range for the
data that is declared beforehand. Cross-validation finds all degrees about equally good, and picks 3. The
bound must allow for the worst polynomial anywhere in that range, so it is over a thousand times the
estimated cost, and picks 1. It is a guarantee, but a poor estimate.
"""

from pathlib import Path

import symbound as sb

petals = sb.Sample.read(
    Path(__file__).parent / "data" / "iris.csv",
    inputs=["petal_length"],
    label="petal_width",
    where="x in [0, 7]; y in [0, 3]",
)
degrees = [sb.classes.polynomials(p, bound=1) for p in (1, 2, 3, 4)]
both = sb.compare_selection(degrees, petals, k=5, delta=0.05)

assert (both.by_bound.best, both.by_validation.best) == (0, 2)  # indices, from 0
assert all(0.04 < score < 0.05 for score in both.by_validation.scores)
assert round(float(both.by_bound), 2) == 62.02
print(both)
