r"""Beyond pencil and paper

On the 150 flowers of Fisher's iris data there are $2^{150}$ sign vectors. For weights in a box, the mean
over all of them is still an exact fraction. For $\sin(wx)$ no formula gives the supremum, and an optimiser
can stop at a lower peak. There, interval arithmetic encloses the complexity between two numbers that are
certain.
"""

from pathlib import Path

import symbound as sb

flowers = sb.Sample.read(Path(__file__).parent / "data" / "iris.csv", label="species")
affine = sb.HypothesisClass("w0 + dot(w, x)", where="w0 in [-1, 1]; w in [-1, 1]^d")
exact = sb.empirical_rademacher(affine, flowers)

assert exact.value.is_Rational
assert abs(exact.value - 1.0141606437) < 1e-10

waves = sb.HypothesisClass("sin(w*x)", where="w in [0, 10]")
enclosed = sb.empirical_rademacher(waves, [1, 2, 3, 5, 8, 13, 21, 34])

assert (enclosed.kind, enclosed.confidence) == ("enclosure", 1)
assert 0.653349 < enclosed.lower <= enclosed.upper < 0.653351
print(exact, enclosed, sep="\n")
