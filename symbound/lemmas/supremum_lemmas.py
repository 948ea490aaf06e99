"""Suprema."""

from symbound.derivation.steps import Form, Lemma

UNION_SUPREMUM = Lemma(
    "union-supremum",
    "Union of classes",
    "For each sign vector, the supremum over a union is the largest of the suprema over its members.",
    forms=(Form("sup(a(f), f in union(F, G)) = max(sup(a(f), f in F), sup(a(f), f in G))"),),
    is_rule=True,
)
RECODING = Lemma(
    "recoding",
    "Write it with signs",
    "A function with two values a < b is (a + b)/2 + ((b - a)/2) h, where h takes the values -1 and +1.",
    forms=(Form("u(x) = (a + b)/2 + ((b - a)/2)*sign(u(x) - (a + b)/2)", "a < b; u(x) in {a, b}"),),
)
CANDIDATES = Lemma(
    "critical-points",
    "Compare the candidates",
    "Kinks and bounds cut the parameter set into faces, on each of which the function is smooth. Its "
    "supremum is its value at a vertex, at a point of a face where its derivatives along the face are 0, or "
    "a limit at infinity or at an open end.",
    ("the function is continuous",),
    formerly="A continuous function on a closed interval is largest at an end, at a kink, or where its "
    "derivative is 0. If the derivative keeps its sign, it is largest at an end.",
    is_rule=True,
)
KINKS = Lemma(
    "kinks",
    "Look at the kinks",
    "A continuous function that is linear between some hyperplanes is largest, on a polytope, at a point "
    "where as many of them and of the polytope's sides meet as there are parameters.",
    ("the polytope is closed and bounded",),
    formerly="A continuous function that is linear between some hyperplanes is largest, on a box, at a point "
    "where as many of them and of the box's sides meet as there are parameters.",
)
ONE_FOR_EACH_LABELING = Lemma(
    "one-for-each-labeling",
    "One classifier for each labeling",
    "If some parameters act only through a classifier's labels on the sample, it is enough to try one value "
    "of them for each labeling.",
    ("no constraint links these parameters to others",),
)
HOMOGENEITY = Lemma(
    "homogeneity",
    "Take out the scale",
    "If the functions of F are those of U multiplied by one factor c, then R(F) = |c| R(U). For c >= 0, each "
    "supremum over F is c times that over U.",
    ("rescaling the parameters maps the one parameter set onto the other",),
    forms=(
        Form("R(F) = abs(c)*R(G)", "F = c*G"),
        Form("sup(sum(sigma*f), f in F) = c*sup(sum(sigma*f), f in G)", "c >= 0; F = c*G"),
        Form("Rabs(F) = abs(c)*Rabs(G)", "F = c*G"),
        Form("sup(abs(sum(sigma*f)), f in F) = abs(c)*sup(abs(sum(sigma*f)), f in G)", "F = c*G"),
    ),
)
NESTED_CLASSES = Lemma(
    "nested-classes",
    "Nested classes",
    "If a class only gains functions as a constant moves one way, its suprema and its complexity do not "
    "fall, and its least cost does not rise. Between two values of the constant, each lies between its "
    "values there.",
    ("the formula does not hold the constant", "the parameter sets are nested"),
)
POINT_BY_POINT = Lemma(
    "range-at-each-point",
    "Each point on its own",
    "If every prediction at x_i lies in [a_i, b_i], then each term of a sum over the points lies between its "
    "least and its greatest value on that interval. In particular R(F) <= (1/n) Σ (b_i - a_i)/2.",
    forms=(
        Form("R(F) <= mean((b(x) - a(x))/2)", "F in [a(x), b(x)]"),
        Form("sup(sum(phi(f, x)), f in F) <= sum(b(x))", "every(phi(f, x) <= b(x), f in F)"),
        Form("sum(a(x)) <= inf(sum(phi(f, x)), f in F)", "every(a(x) <= phi(f, x), f in F)"),
        Form("Rabs(F) <= mean(max(abs(a(x)), abs(b(x))))", "F in [a(x), b(x)]"),
    ),
)
SUPREMUM = Lemma(
    "supremum",
    "Definition",
    "S(σ) is the supremum over the class of (1/n) Σ σ_i f(x_i).",
    ("the class is not empty",),
    is_rule=True,
)
SUBSTITUTION = Lemma(
    "substitution",
    "Substitute",
    "Choosing a function of a parametrised class is choosing its parameters.",
    is_rule=True,
)
CASES = Lemma(
    "cases",
    "Split into cases",
    "The supremum over a union of parameter sets is the largest of the suprema over each.",
    is_rule=True,
)
ENDPOINTS = Lemma(
    "endpoints",
    "Go to the ends",
    "A function that is affine in one parameter, for any values of the others, is largest at an end of its "
    "interval.",
    ("the interval is closed and bounded", "no constraint links the parameter to another"),
    forms=(Form("sup(w*v, w in [l, u]) = max(l*v, u*v)", "l <= u"),),
)
LINEAR_REDUCTION = Lemma(
    "linear-reduction",
    "Collect terms",
    "R is the expected supremum of the sum of σ_i f(x_i), divided by n. If f(x) = <w, φ(x)> + g(x), that "
    "sum is <w, v> plus the sum of σ_i g(x_i), where v is the sum of σ_i φ(x_i).",
    formerly="If f(x) = <w, φ(x)> + g(x), the sum of σ_i f(x_i) is <w, v> plus the sum of σ_i g(x_i), where "
    "v is the sum of σ_i φ(x_i).",
    forms=(
        Form(
            "sup(sum(s(x)*(w*u(x) + v(x))), w in [l, h]) = sup(w*sum(s(x)*u(x)), w in [l, h]) + "
            "sum(s(x)*v(x))",
            "l <= h",
        ),
        Form("R(F) = (1/n)*Esigma(sup(sum(sigma*f), f in F))"),
    ),
    is_rule=True,
)
REPARAMETRISATION = Lemma(
    "reparametrisation",
    "Change the parameter",
    "The supremum of g(θ) v over θ is the supremum of u v over the range of g.",
    ("θ enters through g(θ) alone",),
)
BEST_CUT = Lemma(
    "best-cut",
    "Choose the cut",
    "On n points in increasing order, a threshold labels the first k of them one way and the rest the other "
    "way, for any k from 0 to n.",
    ("the points are distinct",),
)
