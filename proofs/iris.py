"""Affine functions with weights in [-1, 1] on Fisher's iris data: an exact mean over 2^150 sign vectors."""

from pathlib import Path

import symbound as sb

flowers = sb.Sample.read(Path(__file__).parent / "data" / "iris.csv", label="species")
affine = sb.HypothesisClass("w0 + dot(w, x)", where="w0 in [-1, 1]; w in [-1, 1]^d")
result = sb.empirical_rademacher(affine, flowers)

assert result.value.is_Rational
assert abs(result.value - 1.0141606437) < 1e-10
print(result)
