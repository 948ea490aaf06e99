"""Suprema, sums and means: the moves inside a proof."""

from symbound.derivation.steps import Form, Lemma, Link

JENSEN = Lemma(
    "jensen",
    "Jensen's inequality",
    "For q >= 1, E Z <= (E |Z|^q)^(1/q). So E sqrt(Z) <= sqrt(E Z) for Z >= 0.",
    formerly="For Z >= 0 and q >= 1, E Z <= (E Z^q)^(1/q).",
    forms=(
        Form(
            "Esigma(z(sigma)) <= sqrt(Esigma(z(sigma)^2))",
            why="A mean is at most the root of the mean square.",
        ),
        Form("E(z(D)) <= sqrt(E(z(D)^2))"),
        Form("E(sqrt(z(D))) <= sqrt(E(z(D)))", "z(D) >= 0", "The square root is concave."),
        # The same for a signed sum, with its mean square worked out.
        Form("Esigma(abs(sum(sigma*u(x)))) <= sqrt(sum(u(x)^2))"),
        Form("Esigma(sup(dot(w, sum(sigma*u(x))), norm(w, 2) <= 1)) <= sqrt(sum(norm(u(x), 2)^2))"),
        Form("Esigma(z(sigma)) <= Esigma(abs(z(sigma))^q)^(1/q)", "q >= 1"),
    ),
)
LINEARITY = Lemma(
    "linearity",
    "Take the mean term by term",
    "The expectation of a sum is the sum of the expectations, a constant factor comes out, and a constant "
    "is its own expectation. A signed sum has expectation 0.",
    formerly="The expectation of a sum is the sum of the expectations, and a signed sum has expectation 0.",
    forms=(
        Form("Esigma(a(sigma) + c*b(sigma)) = Esigma(a(sigma)) + c*Esigma(b(sigma))"),
        Form("Esigma(sum(sigma*u(x))) = 0"),
        Form("E(a(D) + b(D)) = E(a(D)) + E(b(D))", why="The mean of a sum is the sum of the means."),
        Form("E(c*a(D)) = c*E(a(D))", why="A constant factor comes out of the mean."),
        Form("E(c) = c", why="This quantity does not depend on the sample."),
        Form("Esigma(z(sigma)) = Esigma(e(sigma))", "z(sigma) = e(sigma) + sum(sigma*u(x))"),
    ),
    is_rule=True,
)
SUBCLASS = Lemma(
    "subclass",
    "A part of the class",
    "A supremum over a class is at least that over any part of it, and an infimum is at most that.",
    forms=(
        Form("sup(a(f), f in F) <= sup(a(f), f in G)", "subset(F, G)", "Each member of {F} is one of {G}."),
        Form("inf(a(f), f in G) <= inf(a(f), f in F)", "subset(F, G)", "Each member of {F} is one of {G}."),
    ),
)
SUPPORT_PRODUCT = Lemma(
    "support-product",
    "Split the supremum",
    "Over a product of sets, the supremum of a sum of one term per set is the sum of the suprema.",
    ("no constraint links two of the sets",),
    forms=(Form("sup(a(f) + b(g), f in F, g in G) = sup(a(f), f in F) + sup(b(g), g in G)"),),
    is_rule=True,
)
LARGEST_POINTS = Lemma(
    "largest-points",
    "Use the declared support",
    "A sum of n terms is at most n times a bound on one term.",
    forms=(
        Form("sum(u(x)^2) <= n*a^2", "abs(u(x)) <= a", "Each of the {n} terms is at most {a^2}."),
        Form("sum(u(x)) <= n*a", "u(x) <= a", "Each of the {n} terms is at most {a}."),
    ),
)
POSITIVE_FACTOR = Lemma(
    "positive-factor",
    "Take out the factor",
    "A factor that is not negative comes out of a supremum.",
    forms=(Form("sup(c*a(f), f in F) = c*sup(a(f), f in F)", "c >= 0"),),
    is_rule=True,
)
TERM_BY_TERM = Lemma(
    "term-by-term",
    "Compare term by term",
    "If each term grows, so do their sum, their mean and their supremum.",
    forms=(
        Form("sup(a(f), f in F) <= sup(b(f), f in F)", "every(a(f) <= b(f), f in F)"),
        Form("Esigma(a(sigma)) <= Esigma(b(sigma))", "a(sigma) <= b(sigma)"),
        Form("E(a(D)) <= E(b(D))", "a(D) <= b(D)"),
        Form("sum(a(x)) <= sum(b(x))", "a(x) <= b(x)"),
    ),
    is_rule=True,
)
CHOOSE_FIRST = Lemma(
    "choose-first",
    "Choose first",
    "The supremum of the means is at most the mean of the supremum, and the mean of the infimum is at most "
    "the infimum of the means.",
    forms=(
        Form("sup(Esigma(a(f, sigma)), f in F) <= Esigma(sup(a(f, sigma), f in F))"),
        Form(
            "sup(E(a(f, D)), f in F) <= E(sup(a(f, D), f in F))",
            why="The best member for each sample does at least as well as any fixed one.",
        ),
        Form(
            "E(inf(a(f, D), f in F)) <= inf(E(a(f, D)), f in F)",
            why="On each sample the least value is at most that of any fixed member. Take means, and then "
            "the best fixed member.",
        ),
    ),
    is_rule=True,
)
SWAP_MEMBERS = Lemma(
    "swap-members",
    "Drop the absolute value",
    "If exchanging two members only changes the sign of a difference, a supremum over both needs no "
    "absolute value around it.",
    forms=(
        Form(
            "sup(a(f) + a(g) + abs(b(f) - b(g)), f in F, g in F) = sup(a(f) + a(g) + b(f) - b(g), f in F, "
            "g in F)"
        ),
    ),
    is_rule=True,
)
SIGN_SYMMETRY = Lemma(
    "sign-symmetry",
    "The signs are symmetric",
    "Multiplying independent fair signs by fixed signs gives independent fair signs.",
    forms=(Form("Esigma(z(s(x)*sigma)) = Esigma(z(sigma))", "s(x) in {-1, 1}"),),
)
WEIGHTED_MEAN = Lemma(
    "weighted-mean",
    "Weighted means",
    "A linear function has the same supremum on a set as on its convex hull.",
    forms=(Form("sup(sum(s(x, sigma)*f), f in hull(F)) = sup(sum(s(x, sigma)*f), f in F)"),),
)
ONE_POINT_AT_A_TIME = Lemma(
    "one-point-at-a-time",
    "One point at a time",
    "If replacing one term of a signed sum cannot lower the mean of the supremum over that term's sign, "
    "whatever the other terms are, then replacing all terms cannot lower the mean over all signs.",
    forms=(
        Form(
            "Esigma(sup(sum(sigma*a(f, x)), f in F)) <= Esigma(sup(sum(sigma*b(f, x)), f in F))",
            "sup(u(f) + a(f, x), f in F) + sup(u(f) - a(f, x), f in F) <= sup(u(f) + b(f, x), f in F) + "
            "sup(u(f) - b(f, x), f in F)",
            every="u",
        ),
    ),
)
CROSS_TERMS = Lemma(
    "cross-terms",
    "The cross terms vanish",
    "E(Σ σ_i a_i)² = Σ a_i².",
    forms=(
        Form(
            "Esigma(sum(sigma*u(x))^2) = sum(u(x)^2)",
            why="The product of two different signs has mean 0, and the square of a sign is 1.",
        ),
    ),
)
EXPONENTIAL_MOMENT = Lemma(
    "exponential-moment",
    "Pass to an exponential",
    "For λ > 0, E Z <= log(E exp(λZ))/λ, by Jensen's inequality.",
    forms=(Form("Esigma(z(sigma)) <= log(Esigma(exp(lambda*z(sigma))))/lambda", "lambda > 0"),),
)
LARGEST_OF_POSITIVE = Lemma(
    "largest-of-positive",
    "From a supremum to a sum",
    "The largest of finitely many positive terms is at most their sum.",
    forms=(Form("exp(lambda*sup(a(f), f in F)) <= sum(exp(lambda*a(f)), f in F)", "lambda > 0"),),
)
INDEPENDENT_SIGNS = Lemma(
    "independent-signs",
    "Use independence",
    "For independent fair signs, E exp(Σ σ_i a_i) = Π cosh(a_i).",
    forms=(Form("Esigma(sum(exp(sum(sigma*b(f, x))), f in F)) = sum(prod(cosh(b(f, x))), f in F)"),),
)
HOEFFDING_LEMMA = Lemma(
    "hoeffding-lemma",
    "Hoeffding's lemma",
    "cosh(t) <= exp(t²/2), so Π cosh(a_i) <= exp(Σ a_i²/2).",
    forms=(Form("sum(prod(cosh(b(f, x))), f in F) <= sum(exp(sum(b(f, x)^2)/2), f in F)"),),
)
COUNT_THE_TERMS = Lemma(
    "count-the-terms",
    "Count the terms",
    "A sum of N terms, each at most exp(m), has a logarithm of at most log N + m.",
    forms=(Form("log(sum(exp(a(f)), f in F)) <= log(size(F)) + m", "every(a(f) <= m, f in F)"),),
)
BEST_PARAMETER = Lemma(
    "best-parameter",
    "Choose the best parameter",
    "For a, b >= 0, the infimum of a/λ + bλ over λ > 0 is 2 sqrt(ab).",
    forms=(Form("q <= 2*sqrt(a*b)", "a >= 0; b >= 0; q <= a/lambda + b*lambda", every="lambda"),),
)
_MEAN_SQUARE = "A mean is at most the root of the mean square, in which the cross terms vanish."


def _by_mean_square(weight: str, term: str, squares: str) -> tuple[Link, ...]:
    size = f"abs(sum({term}))"
    return (
        Link(
            f"Esigma({size}) <= sqrt(Esigma(sum({term})^2))",
            "jensen",
            "A mean is at most the root of the mean square.",
            f"z = {size}",
        ),
        Link(
            f"= sqrt({squares})",
            "cross-terms",
            "The product of two different signs has mean 0, and the square of a sign is 1.",
            f"u = {weight}",
        ),
    )


RANDOM_SUM = Lemma(
    "random-sum",
    "The size of a signed sum",
    "E|Σ σ_i a_i| <= sqrt(Σ a_i²). In particular E|Σ σ_i| <= sqrt(n).",
    forms=(
        Form(
            "Esigma(abs(sum(sigma*u(x)))) <= sqrt(sum(u(x)^2))",
            why=_MEAN_SQUARE,
            proof=_by_mean_square("u(x)", "sigma*u(x)", "sum(u(x)^2)"),
        ),
        Form(
            "Esigma(abs(sum(sigma))) <= sqrt(n)", why=_MEAN_SQUARE, proof=_by_mean_square("1", "sigma", "n")
        ),
    ),
)
