"""The VC dimensions of shapes."""

from symbound.derivation.steps import Lemma

VC_POLYGONS = Lemma(
    "vc-polygons",
    "No larger set is shattered",
    "An intersection of k half-planes is convex, and leaves out at most k runs of the corners of a convex "
    "polygon. So it shatters no 2k + 2 points of the plane, and neither does its opposite.",
)
