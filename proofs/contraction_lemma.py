r"""The contraction lemma

A function of slope at most 1, here $\tanh$, does not raise the complexity. The proof takes it off one point
at a time. The factor cannot be improved, since $\tanh$ has slope 1 at 0.
"""

import symbound as sb

contraction = sb.prove("R(tanh(F)) <= R(F)")

assert contraction.verdict == "proved" and "contraction" not in contraction.lemmas
assert sb.prove("R(tanh(F)) <= R(F)/2").verdict == "refuted"
print(contraction)
