r"""A class built from others

No single lemma is about $|2\mathcal{F} + \mathcal{G}|$. The rules for Lipschitz functions, sums and
multiples take it apart from the outside in.
"""

import symbound as sb

composed = sb.prove("R(abs(2*F + G)) <= 2*R(F) + R(G)")

assert composed.verdict == "proved"
assert composed.lemmas == ("contraction", "minkowski-sum", "scaling")
print(composed)
