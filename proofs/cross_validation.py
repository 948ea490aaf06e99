"""Cross-validation or a bound?

There are two ways to choose among classes, such as polynomials of each degree. Cross-validation estimates
each class's expected cost on points that were held out, picks the least, and refits on all of the data. The
other way computes an upper bound on each class's expected cost, and picks the least bound. It holds out no
points and comes with a guarantee, but it is cautious: on these six points near a parabola, cross-validation
picks the quadratics and the bound keeps the lines. The next two chapters build that bound.
"""

import symbound as sb

x, y = [-3, -2, -1, 1, 2, 3], [9, 4, 0, 1, 5, 9]
sample = sb.Sample(x, y=y, where="x in [-3, 3]; y in [0, 10]")
degrees = [sb.classes.polynomials(p, bound=10) for p in (1, 2, 3)]

validated = sb.cross_validate(degrees, sample, folds=[[0, 3], [1, 4], [2, 5]])
bounded = sb.select_class(degrees, sample, delta=0.05)

assert (validated.best, bounded.best) == (1, 0)  # indices, from 0
print(validated)
