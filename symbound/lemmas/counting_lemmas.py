"""Labelings, growth and VC dimension."""

from symbound.derivation.steps import Form, Lemma

DECLARED_GROWTH = Lemma(
    "declared-growth", "The declared growth", "A class obeys the bound that it was declared with."
)
CRITICAL_VALUES = Lemma(
    "critical-values",
    "List the labelings",
    "A comparison that is continuous in one parameter changes its outcome only at a zero. So the zeros, and "
    "one value between each two of them, show every outcome.",
    ("each comparison holds one parameter",),
)
EXAMPLE = Lemma(
    "example",
    "An example",
    "A maximum is at least the value at any one sample.",
    forms=(Form("size(H) <= growth(H, n)"),),
)
COVER_COUNT = Lemma(
    "cover-count",
    "Cover's count",
    "n hyperplanes through the origin of R^k cut it into at most 2 (C(n - 1, 0) + ... + C(n - 1, k - 1)) "
    "regions, and into exactly that many if any k of their normals are independent. Without the common "
    "point, the count is C(n, 0) + ... + C(n, k).",
)
PASCAL = Lemma(
    "pascal",
    "Pascal's rule",
    "C(n - 1, k - 1) + C(n - 1, k) = C(n, k).",
    is_rule=True,
)
ARRANGEMENT = Lemma(
    "arrangement",
    "List the labelings",
    "If the condition is linear in the parameters, each point cuts the parameter set along a hyperplane, "
    "and the labelings are the pieces that are not empty.",
    ("the parameter set is a polyhedron, or the condition ignores scale and the set surrounds 0",),
)
LABELINGS = Lemma(
    "labelings",
    "Definition",
    "The labelings of a sample are the distinct vectors (h(x_1), ..., h(x_n)) for h in the class.",
    is_rule=True,
)
SOLVER = Lemma(
    "solver",
    "Ask a solver",
    "Whether polynomial conditions can hold together over the reals is decidable. The solver Z3 gives "
    "values that meet them, or refutes them; a refutation is taken on trust.",
    ("the conditions are polynomial, or built from polynomials by abs, max, min, quotients and roots",),
)
SHATTERED_SET = Lemma(
    "shattered-set",
    "Some set is shattered",
    "If there is some set of d points such that, for every labeling of it, some hypothesis gives that "
    "labeling, then the VC dimension is at least d.",
    forms=(Form("VC(H) >= n", "H in {a, b}; size(H) >= 2^n"),),
)
ALL_FUNCTIONS = Lemma(
    "all-functions",
    "Any values at all",
    "The class of all functions into a set gives each distinct point any value of the set, independently.",
)
GROWTH_LINE = Lemma(
    "growth-line",
    "Count the changes of label",
    "A labeling of n points on a line is fixed by its first label and the gaps at which the label changes. "
    "So C(n - 1, c) labelings begin with a given label and change c times.",
    ("the class compares one feature with parameters that can be placed in any order that it allows",),
)
BOTH_HALVES = Lemma(
    "both-halves",
    "Put the halves together",
    "A quantity lies between a lower and an upper bound on it.",
    is_rule=True,
)
VC_SINE = Lemma(
    "vc-sine",
    "Sets of every size are shattered",
    "If a label is a periodic function of wx that takes each value on some interval, and w ranges over an "
    "interval, then points that grow fast enough are shattered.",
    formerly="The signs of sin(2^i t) for i = 0, 1, 2, ... are the binary digits of t/(2π), so they can be "
    "anything.",
)
SUBDIVISION = Lemma(
    "subdivision",
    "Enclose the labelings",
    "Interval arithmetic bounds a formula on a piece of the parameter's range. A piece on which every label "
    "is settled gives a labeling; any other piece can only give labelings that agree with its settled "
    "labels.",
    ("there is one parameter, in a bounded range",),
)
DISTINCT_ROWS = Lemma(
    "distinct-rows", "Count the rows", "The labelings of a listed class are its distinct rows."
)
EVERY_SUBSET = Lemma(
    "every-subset",
    "Try every subset",
    "A class on finitely many points has finitely many subsets of each size, and each can be checked.",
)
VC_DIMENSION = Lemma(
    "vc-dimension",
    "Definition",
    "A set is shattered if every labeling of it is given by some hypothesis. The VC dimension is the "
    "largest size of a shattered set.",
    is_rule=True,
)
VC_VECTOR_SPACE = Lemma(
    "vc-vector-space",
    "No larger set is shattered",
    "If G is a vector space of functions of dimension k and g0 is fixed, the classifiers g + g0 >= 0 with g "
    "in G have VC dimension k. So do those with > in place of >=.",
    (
        "the classifier is one comparison, and its parameters enter through the coefficients of fixed "
        "features",
    ),
)
VC_EXTREME_POINTS = Lemma(
    "vc-extreme-points",
    "No larger set is shattered",
    "A classifier that requires k fixed features each to be below a threshold has VC dimension at most k. "
    "So does its opposite.",
)
VC_NESTED = Lemma(
    "vc-nested",
    "No larger set is shattered",
    "One threshold on a fixed feature gives at most one labeling with k positive points. So m such families "
    "shatter d points only if C(d, floor(d/2)) <= m.",
)
VC_COUNTING = Lemma(
    "vc-counting",
    "No larger set is shattered",
    "A condition has no more labelings than the product of the numbers for its comparisons, and a union no "
    "more than the sum for its members. If that is below 2^n, no n points are shattered.",
    forms=(
        Form("size(compose(phi(f, g, x), F, G)) <= size(F)*size(G)"),
        Form("size(union(F, G)) <= size(F) + size(G)"),
        Form("VC(H) <= n - 1", "H in {a, b}; size(H) < 2^n"),
    ),
)
