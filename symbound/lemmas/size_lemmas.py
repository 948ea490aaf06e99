"""The number and the length of the vectors of predictions."""

from symbound.derivation.steps import Form, Lemma

SAUER_SHELAH = Lemma(
    "sauer-shelah",
    "Sauer's lemma",
    "A class of VC dimension at most d has at most C(n, 0) + ... + C(n, d) labelings of any n points.",
    ("the VC dimension is at most d",),
    forms=(
        Form(
            "size(H) <= binomials(n, d)",
            "H in {a, b}; VC(H) <= d",
            "The class {H} has two values, and shatters at most {d} points.",
        ),
        # VC(H) looks only at the sample, so the last premise says that no larger set is shattered.
        Form(
            "growth(H, m) <= binomials(m, d)",
            "H in {a, b}; m >= 1; m = floor(m); d >= 0; growth(H, floor(d) + 1) < 2^(floor(d) + 1)",
        ),
    ),
)
_BINOMIAL_THEOREM = (
    "Multiply term {k} by {(d/m)^(k - d)}, which is at least 1, and use the binomial theorem and {1 + t <= "
    "exp(t)}."
)
SAUER_EXPONENTIAL = Lemma(
    "sauer-exponential",
    "A simpler bound",
    "C(n, 0) + ... + C(n, d) <= (e n/d)^d.",
    ("n >= d >= 1",),
    forms=(
        Form("binomials(m, d) <= (exp(1)*m/d)^d", "m >= d; d >= 1", _BINOMIAL_THEOREM),
        Form("log(binomials(m, d)) <= d*log(exp(1)*m/d)", "m >= d; d >= 1", _BINOMIAL_THEOREM),
    ),
)
SAUER_POLYNOMIAL = Lemma(
    "sauer-polynomial",
    "A polynomial bound",
    "C(n, 0) + ... + C(n, d) <= n^d + 1.",
    ("n >= 1",),
    forms=(
        Form(
            "binomials(m, d) <= m^d + 1",
            "m >= 1; d >= 0",
            "A set of at most {d} points, if it is not empty, can be listed as a sequence of {d} points.",
        ),
    ),
)
VC_FINITE = Lemma(
    "vc-finite",
    "No larger set is shattered",
    "Shattering d points takes 2^d hypotheses, so a class of N has VC dimension at most log2 N.",
    forms=(
        Form(
            "2^VC(H) <= size(H)", "H in {a, b}", "Each labeling of a shattered set needs a member of its own."
        ),
        Form(
            "VC(H) <= log2(size(H))",
            "H in {a, b}",
            "Each labeling of a shattered set needs a member of its own.",
        ),
    ),
)
GROWTH_FUNCTION = Lemma(
    "growth-function",
    "Definition",
    "The growth function at n is the largest number of labelings that the class gives any n points. "
    "With two labels it is at most 2^n.",
    forms=(
        Form("size(H) <= 2^n", "H in {a, b}", "Each of the {n} points gets one of two values."),
        Form(
            "size(H) <= growth(H, n)",
            why="The growth function is the largest number of labelings of any sample.",
        ),
        Form("growth(H, n) <= m", "size(H) <= m"),
        Form("growth(H, m) <= 2^m", "H in {a, b}; m = floor(abs(m))"),
        # More than N members would differ on some N points, so the premise says that there are at most N.
        Form("growth(H, m) <= N", "growth(H, N) <= N; N = floor(abs(N)); m = floor(abs(m))"),
    ),
    is_rule=True,
)
PAIRS_OF_MEMBERS = Lemma(
    "pairs-of-members",
    "Count the choices",
    "A formula in one member of each of some classes gives at most as many vectors as there are choices, so "
    "a fixed function gives one. A union has at most as many as its parts together.",
    forms=(
        Form(
            "size(compose(phi(f, x), F)) <= size(F)",
            why="Members of {F} that agree on the sample still agree afterwards.",
        ),
        Form(
            "size(compose(phi(f, g, x), F, G)) <= size(F)*size(G)",
            why="Each vector of predictions comes from one of {F} and one of {G}.",
        ),
        Form(
            "size(union(F, G)) <= size(F) + size(G)",
            why="Each vector of predictions is one of {F} or one of {G}.",
        ),
        Form("size(u(x)) = 1", why="The class is one function."),
    ),
)
FEWER_MEMBERS = Lemma(
    "fewer-members",
    "A part of the class",
    "A part of a class has no more vectors of predictions than the whole, and no larger VC dimension. A "
    "cover is such a part.",
    forms=(
        Form("size(F) <= size(G)", "subset(F, G)", "Each member of {F} is one of {G}."),
        Form(
            "VC(F) <= VC(G)",
            "subset(F, G); G in {a, b}",
            "Each member of {F} is one of {G}, so a set that the one shatters the other shatters too.",
        ),
        Form("cover(F, t) <= size(F)", "t >= 0", "The class covers itself."),
    ),
)
VC_OF_UNION = Lemma(
    "vc-of-union",
    "A union of classes",
    "The VC dimension of a union of two classes is at most the sum of theirs, plus 1.",
    forms=(
        Form(
            "VC(union(F, G)) <= VC(F) + VC(G) + 1",
            "F in {a, b}; G in {a, b}",
            "On one more point than that, the bounds of Sauer's lemma for the two classes add up to less "
            "than the number of all labelings.",
        ),
    ),
)
VECTOR_LENGTH = Lemma(
    "vector-length",
    "Bound the length",
    "A vector of n numbers of size at most a has ||·||_2 <= a sqrt(n), ||·||_1 <= a n and ||·||_∞ <= a.",
    forms=(
        Form(
            "maxnorm(F, 2) <= a*sqrt(n)",
            "abs(F) <= a",
            "Each of the {n} predictions of {F} is at most {a} in size.",
        ),
        Form(
            "maxnorm(F, 1) <= a*n",
            "abs(F) <= a",
            "Each of the {n} predictions of {F} is at most {a} in size.",
        ),
        Form("maxnorm(F, inf) <= a", "abs(F) <= a", "Each prediction of {F} is at most {a} in size."),
    ),
)
_IN_PLACES = "A set of at most {d} points can be listed in {d} places, each with a point or left empty."
SAUER_POWER = Lemma(
    "sauer-power",
    "A polynomial bound",
    "C(n, 0) + ... + C(n, d) <= (n + 1)^d.",
    forms=(
        Form("binomials(m, d) <= (m + 1)^d", "m >= 0; d >= 0", _IN_PLACES),
        Form("log(binomials(m, d)) <= d*log(m + 1)", "m >= 0; d >= 0", _IN_PLACES),
    ),
)
ALL_LABELINGS = Lemma(
    "all-labelings",
    "Count all labelings",
    "With two labels, m points have 2^m labelings. A shattered part of a sample has at most its n points.",
    forms=(
        Form("growth(H, n) <= 2^n", "H in {a, b}", "Each of the {n} points gets one of two values."),
        Form("VC(H) <= n", "H in {a, b}", "A shattered set is a part of the sample."),
    ),
)
