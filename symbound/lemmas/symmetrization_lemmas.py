"""Means over random samples."""

from symbound.derivation.steps import Form, Lemma, Link

EVERY_SAMPLE = Lemma(
    "every-sample",
    "Average over samples",
    "A bound that holds on every sample in the support holds for the mean over samples. R_n is that mean of "
    "the empirical complexity.",
    formerly="R_n is the mean of the empirical complexity over samples. So a bound that holds on every "
    "sample in the support holds for R_n.",
    forms=(Form("Rn(F) = E(R(F))"), Form("E(a(D)) <= c", "a(D) <= c")),
    is_rule=True,
)
CONCAVE_LOGARITHM = Lemma(
    "concave-logarithm",
    "Jensen's inequality",
    "For Z > 0, E log Z <= log E Z.",
    forms=(Form("E(log(z(D))) <= log(E(z(D)))", "z(D) > 0", "The logarithm is concave."),),
)
_UNBIASED = (
    "The function {u(x)} is fixed before the sample is drawn, and each point has the law of a new one."
)
UNBIASED_MEAN = Lemma(
    "unbiased-mean",
    "The sample mean is unbiased",
    "If a function is fixed before the sample is drawn, its mean on the sample has the expectation that it "
    "has at one new point, and its sum has n times that.",
    forms=(
        Form("E(mean(u(x))) = risk(u(x))", why=_UNBIASED),
        Form("E(sum(u(x))) = n*risk(u(x))", why=_UNBIASED),
    ),
)
LEAST_MEAN = Lemma(
    "least-mean",
    "What ERM picks",
    "ERM picks a member of the class whose mean on the sample is least. Its expected cost is at least the "
    "infimum over the class.",
    forms=(
        Form(
            "mean(erm(F)) = inf(mean(f), f in F)", why="ERM picks a member whose mean on the sample is least."
        ),
        Form("inf(risk(f), f in F) <= risk(erm(F))", why="Whatever the sample, ERM picks a member of {F}."),
    ),
)
UNIFORM_DEVIATION = Lemma(
    "uniform-deviation",
    "Compare on the sample",
    "The expected cost of ERM is at most its mean on the sample plus the largest deviation. It is also at "
    "most the infimum over the class plus twice the largest absolute deviation.",
    forms=(
        Form(
            "risk(erm(F)) <= inf(risk(f), f in F) + 2*sup(abs(mean(f) - risk(f)), f in F)",
            why="Pass from the expected cost to the mean on the sample, where ERM is best, and back. Each "
            "passage costs at most the largest deviation.",
        ),
        Form(
            "risk(erm(F)) <= mean(erm(F)) + sup(risk(f) - mean(f), f in F)",
            why="Whatever the sample, ERM picks a member of {F}.",
        ),
    ),
)
GHOST_SAMPLE = Lemma(
    "ghost-sample",
    "A second sample",
    "An expectation is the mean over a second sample of the same size. By Jensen's inequality, taking that "
    "mean after a supremum or an absolute value can only give more.",
    forms=(
        Form("E(sup(risk(f) - mean(f), f in F)) <= E(sup(mean(ghost(f) - f), f in F))"),
        Form("E(sup(abs(risk(f) - mean(f)), f in F)) <= E(sup(abs(mean(ghost(f) - f)), f in F))"),
        Form(
            "E(Esigma(sup(abs(mean(sigma*(risk(f) - f))), f in F))) <= "
            "E(Esigma(sup(abs(mean(sigma*(ghost(f) - f))), f in F)))"
        ),
    ),
)
SWAP_POINTS = Lemma(
    "swap-points",
    "Swap the points",
    "Exchanging a point with its twin in the second sample changes no distribution, and changes the sign of "
    "their difference. So random signs on the differences change no expectation.",
    forms=(
        Form("E(sup(mean(ghost(f) - f), f in F)) = E(Esigma(sup(mean(sigma*(ghost(f) - f)), f in F)))"),
        Form(
            "E(sup(abs(mean(ghost(f) - f)), f in F)) = E(Esigma(sup(abs(mean(sigma*(ghost(f) - f))), f in "
            "F)))"
        ),
    ),
)
SAME_LAW = Lemma(
    "same-law",
    "The samples have one law",
    "A quantity has the same expectation on the second sample as on the first.",
    forms=(
        Form("E(Esigma(sup(mean(sigma*ghost(f)), f in F))) = E(R(F))"),
        Form("E(Esigma(sup(abs(mean(sigma*ghost(f))), f in F))) = E(Rabs(F))"),
        Form("E(sup(abs(mean(ghost(f)) - risk(f)), f in F)) = E(sup(abs(mean(f) - risk(f)), f in F))"),
    ),
)
_GHOST = (
    "Write each expectation as the mean over a second sample, whose points have a prime. From here on, the "
    "outer mean is over both samples. By Jensen's inequality, taking that mean last can only give more."
)
_SWAP = (
    "Exchanging a point with its twin changes no distribution, and changes the sign of their difference. "
    "So random signs change nothing."
)
SYMMETRIZATION = Lemma(
    "symmetrization",
    "Symmetrization",
    "The expected largest deviation of sample means from expectations, to one side, is at most twice the "
    "Rademacher complexity. For absolute deviations, the complexity is the one with absolute values.",
    forms=(
        Form(
            "E(sup(risk(f) - mean(f), f in F)) <= 2*E(R(F))",
            why="Compare with a second sample, and exchange the points of the two at random.",
            proof=(
                Link(
                    "E(sup(risk(f) - mean(f), f in F)) <= E(sup(mean(ghost(f) - f), f in F))",
                    "ghost-sample",
                    _GHOST,
                    "F = F",
                ),
                Link("= E(Esigma(sup(mean(sigma*(ghost(f) - f)), f in F)))", "swap-points", _SWAP, "F = F"),
                Link(
                    "<= E(Esigma(sup(mean(sigma*ghost(f)), f in F))) + E(Esigma(sup(mean(-sigma*f), f in "
                    "F)))",
                    "term-by-term",
                    "Let each sample have a member of its own.",
                ),
                Link(
                    "= E(R(F)) + E(Esigma(sup(mean(-sigma*f), f in F)))",
                    "same-law",
                    "The second sample has the law of the first.",
                    "F = F",
                ),
                Link(
                    "= E(R(F)) + E(Esigma(sup(mean(sigma*f), f in F)))",
                    "sign-symmetry",
                    "Flipping all the signs leaves their distribution as it is.",
                    "z = sup(mean(sigma*f), f in F); s = -1",
                ),
                Link("= 2*E(R(F))", "empirical-rademacher", "Both terms are the complexity.", "F = F"),
            ),
        ),
        Form(
            "E(sup(mean(f) - risk(f), f in F)) <= 2*E(R(F))",
            why="Compare with a second sample, and exchange the points of the two at random.",
            proof=(
                Link(
                    "E(sup(mean(f) - risk(f), f in F)) <= 2*E(R(-F))",
                    "symmetrization",
                    "This is the deviation to the other side, for the class {-F}.",
                    "F = -F",
                ),
                Link(
                    "= 2*E(R(F))",
                    "scaling",
                    "Negating a class leaves its complexity as it is.",
                    "F = F; c = -1",
                ),
            ),
        ),
        Form(
            "E(sup(abs(mean(f) - risk(f)), f in F)) <= 2*E(Rabs(F))",
            why="Compare with a second sample, and exchange the points of the two at random.",
            proof=(
                Link(
                    "E(sup(abs(mean(f) - risk(f)), f in F)) <= E(sup(abs(mean(ghost(f) - f)), f in F))",
                    "ghost-sample",
                    _GHOST,
                    "F = F",
                ),
                Link(
                    "= E(Esigma(sup(abs(mean(sigma*(ghost(f) - f))), f in F)))", "swap-points", _SWAP, "F = F"
                ),
                Link(
                    "<= E(Esigma(sup(abs(mean(sigma*ghost(f))), f in F))) + "
                    "E(Esigma(sup(abs(mean(sigma*f)), f in F)))",
                    "term-by-term",
                    "Use the triangle inequality, and let each sample have a member of its own.",
                ),
                Link(
                    "= E(Rabs(F)) + E(Esigma(sup(abs(mean(sigma*f)), f in F)))",
                    "same-law",
                    "The second sample has the law of the first.",
                    "F = F",
                ),
                Link("= 2*E(Rabs(F))", "absolute-rademacher", "Both terms are the complexity.", "F = F"),
            ),
        ),
    ),
)
DESYMMETRIZATION = Lemma(
    "desymmetrization",
    "Symmetrization, backwards",
    "With absolute values, the expected largest deviation is at least half the Rademacher complexity, less "
    "sup|E f|/(2 sqrt(n)).",
    forms=(
        Form(
            "E(Rabs(F))/2 - sup(abs(risk(f)), f in F)/(2*sqrt(n)) <= E(sup(abs(mean(f) - risk(f)), f in F))",
            why="Centre the functions, compare with a second sample, and exchange the points of the two at "
            "random.",
            proof=(
                Link(
                    "Esigma(abs(sum(sigma))) <= sqrt(Esigma(sum(sigma)^2))",
                    "jensen",
                    "First bound the mean size of a sum of signs. A mean is at most the root of the mean "
                    "square.",
                    "z = abs(sum(sigma))",
                ),
                Link(
                    "= sqrt(n)",
                    "cross-terms",
                    "The product of two different signs has mean 0, and the square of a sign is 1.",
                    "u = 1",
                ),
                Link(
                    "E(Esigma(sup(abs(mean(sigma*(risk(f) - f))), f in F))) <= "
                    "E(Esigma(sup(abs(mean(sigma*(ghost(f) - f))), f in F)))",
                    "ghost-sample",
                    "Next take the centred functions. " + _GHOST,
                    "F = F",
                ),
                Link("= E(sup(abs(mean(ghost(f) - f)), f in F))", "swap-points", _SWAP, "F = F"),
                Link(
                    "<= E(sup(abs(mean(ghost(f)) - risk(f)), f in F)) + E(sup(abs(mean(f) - risk(f)), f in "
                    "F))",
                    "term-by-term",
                    "Add and subtract the expectation, and use the triangle inequality.",
                ),
                Link(
                    "= 2*E(sup(abs(mean(f) - risk(f)), f in F))",
                    "same-law",
                    "The second sample has the law of the first.",
                    "F = F",
                ),
                Link(
                    "E(Rabs(F)) = E(Esigma(sup(abs(mean(sigma*f)), f in F)))",
                    "absolute-rademacher",
                    "Now write out the complexity.",
                    "F = F",
                ),
                Link(
                    "<= E(Esigma(sup(abs(mean(sigma*(risk(f) - f))), f in F))) + (1/n)*sup(abs(risk(f)), f "
                    "in F)*Esigma(abs(sum(sigma)))",
                    "term-by-term",
                    "Split each function into its centred part and its expectation, and use the triangle "
                    "inequality.",
                ),
                Link(
                    "<= 2*E(sup(abs(mean(f) - risk(f)), f in F)) + sup(abs(risk(f)), f in F)/sqrt(n)",
                    "combining",
                    "Put in the two bounds from above.",
                ),
            ),
        ),
    ),
)
MARKOV = Lemma(
    "markov",
    "Markov's inequality",
    "For Z >= 0 and t > 0, P(Z >= t) <= E Z/t.",
    forms=(
        Form(
            "P(z(D) >= t) <= E(z(D))/t",
            "z(D) >= 0; t > 0",
            "The quantity {z(D)} is never negative, and on this event it is at least {t}.",
        ),
    ),
)
