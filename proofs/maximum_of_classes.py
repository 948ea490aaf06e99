r"""The maximum of two classes

Taking the larger of two predictions costs at most the sum of the two complexities. A maximum is a mean plus
half a distance, and the absolute value is a contraction. The same bound for a union is false.
"""

import symbound as sb

maximum = sb.prove("R(max(F, G)) <= R(F) + R(G)")

assert maximum.verdict == "proved" and "contraction" in maximum.lemmas
assert sb.prove("R(union(F, G)) <= R(F) + R(G)").verdict == "refuted"
print(maximum)
