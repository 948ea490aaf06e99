r"""Convex hulls

Averaging hypotheses, as boosting does, makes a far larger class with the same complexity. For fixed signs
the sum $\sum_i \sigma_i f(x_i)$ is linear in $f$, so no average beats the best of its members.
"""

import symbound as sb

hull = sb.prove("R(hull(F)) = R(F)")

assert hull.verdict == "proved" and "convex-hull" not in hull.lemmas
print(hull)
