"""One problem of each kind, for the tests that every result must pass."""

import random
from pathlib import Path

import symbound as sb

H, R, S = sb.HypothesisClass, sb.empirical_rademacher, sb.supremum
LINES = H("w0 + w1*x", "w0, w1 in [-1, 1]")
PLANE = [(1, 0), (0, 1), (1, 1)]
ANY = sb.Sample.symbolic("n")
IRIS = Path(__file__).parent.parent / "proofs" / "data" / "iris.csv"


def table(rows, columns, digits=0):
    draw = random.Random(0)
    return [[round(draw.uniform(-9, 9), digits) for _ in range(columns)] for _ in range(rows)]


GALLERY = {
    "2 points": lambda: R(LINES, [1, 2]),
    "6 points": lambda: R(LINES, [0.5, 1.3, 2.2, 3.1, -0.7, 4]),
    "150 points": lambda: R(
        H("w0 + dot(w, x)", "w0 in [-1, 1]; w in [-1, 1]^d"), sb.Sample.read(IRIS, label="species")
    ),
    "huge fraction": lambda: R(H("w", "w in [-1, 1]"), [0] * 20_000),
    "long decimals": lambda: R(LINES, table(4, 1, 15)),
    "many features": lambda: R(H("dot(w, x)", "w in [0, 1]^d"), table(4, 40, 2)),
    "wide ball": lambda: R(H("dot(w, x)", "norm(w, 3) <= B"), table(4, 6)),
    "many roots": lambda: R(H("dot(w, x)", "norm(w) <= B"), table(9, 3)),
    "symbolic points": lambda: R(H("w1*x + w2*x^2", "w1^2 + w2^2 <= 4"), sb.Sample.symbolic(4)),
    "sines": lambda: R(H("w*sin(x) + exp(x)", "-1 <= w < 2"), range(1, 12), convention="absolute"),
    "ellipsoid": lambda: R(H("dot(w, x)", "w in R^2; (w1 - 1)^2 + w1*w2 + w2^2 <= 3"), PLANE),
    "polytope": lambda: R(H("dot(w, x)", "w in [-1, 1]^d; sum(w) <= 1"), table(5, 5)),
    "symbolic polytope": lambda: R(H("dot(w, x)", "w in [-1, 1]^2; norm(w, 1) <= B"), PLANE),
    "cubic constraint": lambda: R(H("w*x", "w^3 - 3*w <= 1; w >= -1"), [1, 2]),
    "kernel": lambda: R(sb.KernelClass("exp(-(x - z)^2/(2*s^2))", "B"), [0, 1, 2, 4]),
    "finite": lambda: R(sb.FiniteClass(table(40, 12))),
    "algebra": lambda: R((LINES + 3 * LINES | H("a*b*x + a", "a, b in [1, 2]")).hull(), [1, 2]),
    "open": lambda: R(H("exp(theta)*x", "theta <= 0"), [1, 2], convention="bartlett-mendelson"),
    "infinite": lambda: R(H("dot(w, x)", "w in R^d"), PLANE),
    "maybe infinite": lambda: R(H("w*x + b", "w in R; b in [lo, hi]"), ["a", "b"]),
    "signs": lambda: S(H("dot(w, x)*y", "w >= 0; sum(w) = 1"), sb.Sample(PLANE, y=[1, -1, 1]), [1, -1, 1]),
    "any signs": lambda: S(H("w*x", "w >= 1"), [1, 2]),
    "any size": lambda: S(LINES, ANY),
    "any dimension": lambda: S(
        H("b + dot(w, x)", "b in [0, 1]; norm(w, 1) <= B"), ANY, convention="absolute"
    ),
    "loss class": lambda: R(sb.classes.thresholds().loss_class(), sb.Sample([1, 2, 3], y=[1, -1, 1])),
    "weighted classifier": lambda: R(H("w*sign(x - t)", "w in [-1, 2]; t in R"), [1, 2, 3]),
    "half-planes": lambda: R(sb.classes.half_spaces(), table(12, 2, 1)),
    "thresholds in n": lambda: R(sb.classes.thresholds(), ANY),
    "all functions": lambda: R(sb.classes.all_functions("[0, 1]"), [1, 1, 2, 3, 3, 3]),
    "labelings": lambda: sb.labelings(H("sin(w*x) >= 0", "w in [0, pi]", outputs=(0, 1)), [1, 2, -1, -2]),
    "doubtful labelings": lambda: R(H("x*(cos(w) - w) >= 0", "w in [0, 1]"), [1, -1]),
    "growth": lambda: sb.growth_function(sb.classes.intervals(2)),
    "growth in d": lambda: sb.growth_function(sb.classes.half_spaces(bias=False)),
    "growth bound": lambda: sb.growth_function(sb.classes.rectangles(), "m"),
    "vc": lambda: sb.vc_dimension(sb.classes.rectangles()),
    "vc of stumps": lambda: sb.vc_dimension(sb.classes.stumps(4)),
    "vc in d": lambda: sb.vc_dimension(sb.classes.boxes()),
    "vc of the sine": lambda: sb.vc_dimension(H("sin(w*x) >= 0", "w in R")),
    "branch and bound": lambda: R(H("sin(w*x)", "w in [0, 10]"), [1, 2, 3, 5, 8, 13]),
    "enclosed supremum": lambda: S(H("a*tanh(w*x + b) + c", "a, w, b, c in [-2, 2]"), [1, 2, 3], [1, -1, 1]),
    "critical points": lambda: R(H("w^2*x + w", "w in [-1, 1]"), [1, 2]),
    "boxed ball": lambda: R(H("dot(w, x)", "w in [-1, 1]^d; norm(w) <= 1.5"), table(6, 4)),
    "kinks": lambda: R(H("relu(w0 + w1*x)", "w0, w1 in [-1, 1]"), [1, 2, 3]),
    "fourier": lambda: R(H("w0 + w1*x", "w0, w1 in [-B, B]"), table(200, 1, 15), tol=1e-4),
    "monte carlo": lambda: R(
        H("b + dot(w, x)", "b in [0, 1]; norm(w) <= B"), sb.Sample.read(IRIS, label="species")
    ),
    "any kernel": lambda: S(sb.KernelClass("(1 + dot(x, z))^2"), ANY),
}
