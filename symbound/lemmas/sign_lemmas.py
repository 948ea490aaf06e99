"""Empirical complexity."""

from symbound.derivation.steps import Form, Lemma

WALK_ABS = Lemma(
    "walk-abs",
    "A simple random walk",
    "E|σ_1 + ... + σ_m| = m 2^(1-m) C(m - 1, floor((m - 1)/2)).",
    ("m >= 1",),
    forms=(
        Form("Esigma(abs(sum(sigma))) = n*2^(1 - n)*binomial(n - 1, floor((n - 1)/2))"),
        # For m steps, of which k go down.
        Form(
            "sum(binomial(m, k)*abs(m - 2*k), k, 0, m)/2^m = m*2^(1 - m)*binomial(m - 1, floor((m - 1)/2))",
            "m = floor(abs(m))",
        ),
    ),
)
DOMINANT_TERM = Lemma(
    "dominant-term",
    "One term dominates",
    "If |a_1| is at least the sum of the other |a_i|, then E|Σ σ_i a_i| = |a_1|.",
    ("|a_1| >= |a_2| + ... + |a_n|",),
    forms=(Form("Esigma(abs(sum(sigma*u(x)))) = max(abs(u(x)))", "sum(abs(u(x))) <= 2*max(abs(u(x)))"),),
)
SUM_POLYNOMIAL = Lemma(
    "sum-polynomial",
    "Count the sums with a polynomial",
    "For whole numbers a_i >= 0 with sum A, the coefficient of z^k in the product of (1 + z^a_i) is the "
    "number of sign vectors with Σ σ_i a_i = 2k - A.",
    ("the a_i are whole numbers, after scaling",),
)
MEET_IN_THE_MIDDLE = Lemma(
    "meet-in-the-middle",
    "Meet in the middle",
    "Split a signed sum as l + r. With the values of r sorted, the total of |l + r| over r follows from how "
    "many of them lie below -l, and from their sum.",
)
FITTED_SIGNS = Lemma(
    "fitted-signs",
    "Fit random signs",
    "The correlation that a fitting procedure reaches on random signs estimates the complexity, and "
    "guarantees nothing.",
)
DEFINITION = Lemma(
    "empirical-rademacher",
    "Definition",
    "The empirical Rademacher complexity is the expectation, over independent fair signs σ_i, of the "
    "supremum over the class of (1/n) Σ σ_i f(x_i). The version with absolute values has |Σ σ_i f(x_i)| in "
    "place of the sum.",
    ("n >= 1", "the class is not empty"),
    formerly="The empirical Rademacher complexity is the expectation, over independent fair signs σ_i, of "
    "the supremum over the class of (1/n) Σ σ_i f(x_i).",
    forms=(
        Form("R(F) = (1/n)*Esigma(sup(sum(sigma*f), f in F))", why="Write out the complexity."),
        Form("Rabs(F) = (1/n)*Esigma(sup(abs(sum(sigma*f)), f in F))"),
    ),
)
ENUMERATION = Lemma(
    "enumeration",
    "Average over the sign vectors",
    "All 2^n sign vectors are equally likely, so an expectation over them is a plain mean.",
    is_rule=True,
)
HAMMING_DISTANCE = Lemma(
    "hamming-distance",
    "Count the disagreements",
    "For h and σ in {-1, +1}^n, the sum of σ_i h_i is n minus twice the number of places where they differ.",
    forms=(Form("sum(s(x)*u(x)) = n - 2*sum(indicator(s(x) != u(x)))", "s(x), u(x) in {-1, 1}"),),
)
WALK_MAX = Lemma(
    "walk-max",
    "The maximum of a random walk",
    "With a_m = E|σ_1 + ... + σ_m|, the highest point of an m-step walk, its start included, has mean "
    "(a_m + a_(m+1) - 1)/2.",
)
HELD_WALK = Lemma(
    "held-walk",
    "A walk that is held at 0",
    "The best sum of a run that ends at step k is H_k = max(0, H_(k-1) + step k). The best prefix sum has "
    "the distribution of the last H, and the best run is the largest H.",
)
FOURIER_SERIES = Lemma(
    "fourier-series",
    "Use the Fourier series",
    "On [-A, A], |s| = A/2 - (4A/π²) Σ cos(kπs/A)/k² over odd k, and E cos(t Σ σ_i a_i) is the product of "
    "the cos(t a_i). Hoeffding's inequality bounds what lies outside [-A, A].",
)
PIECES = Lemma(
    "pieces",
    "Put the pieces together",
    "Between the values of the constants at which some sign vector changes its winner, the mean of the "
    "suprema is the mean of the winners' values.",
    ("each supremum is continuous in the constants",),
    is_rule=True,
)
MONTE_CARLO = Lemma(
    "monte-carlo",
    "Sample the signs",
    "If the predictions at point i lie in an interval of width c_i, flipping σ_i moves the centred supremum "
    "by at most c_i. By McDiarmid's inequality, its mean over m draws is within sqrt(Σ c_i² log(2/δ)/(2m)) "
    "of the expectation with probability at least 1 - δ.",
    ("the draws are independent", "m is fixed beforehand"),
)
# The last premise holds for all signs, so it is an equation.
_ODD = "z(sigma) = e(sigma) + sum(sigma*u(x)); e(-sigma) <= e(sigma)"
ODD_PART = Lemma(
    "odd-part",
    "Separate the part that changes sign",
    "If M(σ) - L(σ) is the same for σ and -σ, and L is linear, then max(M(σ), M(-σ)) = M(σ) - L(σ) + |L(σ)|.",
    ("each parameter set is symmetric about its centre",),
    forms=(
        Form("max(z(sigma), z(-sigma)) = z(sigma) - sum(sigma*u(x)) + abs(sum(sigma*u(x)))", _ODD),
        Form(
            "Esigma(max(z(sigma), z(-sigma))) = Esigma(z(sigma) + abs(sum(sigma*u(x))))",
            _ODD,
        ),
    ),
)
UNBOUNDED_DIRECTION = Lemma(
    "unbounded-direction",
    "An unbounded direction",
    "If the parameters can move without limit in a direction that changes a prediction on the sample, the "
    "complexity is infinite. A direction that changes none has no effect.",
)
