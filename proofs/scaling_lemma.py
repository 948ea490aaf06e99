r"""Scaling

Multiplying every hypothesis by $c$ multiplies the complexity by $|c|$. A positive factor comes out of the
supremum. A negative one does not, but the signs absorb it, since $-\sigma$ has the distribution of $\sigma$.
Without the absolute value the claim is false.
"""

import symbound as sb

scaling = sb.prove("R(c*F) = abs(c)*R(F)")

assert scaling.verdict == "proved" and "sign-symmetry" in scaling.lemmas
assert sb.prove("R(c*F) = c*R(F)").verdict == "refuted"
print(scaling)
