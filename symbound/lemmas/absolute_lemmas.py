"""The complexity with absolute values."""

from symbound.derivation.steps import Form, Lemma, Link

ABSOLUTE_DEFINITION = Lemma(
    "absolute-rademacher",
    "Definition",
    "Some books take the absolute value of the signed sum before the supremum. Bartlett and Mendelson also "
    "double the result.",
    forms=(
        Form("Rabs(F) = (1/n)*Esigma(sup(abs(sum(sigma*f)), f in F))", why="Write out the complexity."),
        Form("Rbm(F) = 2*Rabs(F)", why="This convention has the factor {2/n} in place of {1/n}."),
    ),
)
ABSOLUTE_VALUE = Lemma(
    "absolute-value",
    "Remove the absolute value",
    "With M(σ) the supremum of the sum of σ_i f(x_i), the supremum of its absolute value is max(M(σ), "
    "M(-σ)). So the complexity with absolute values is R(F ∪ -F). That is at least R(F), and equals it when "
    "F = -F.",
    formerly="With M(σ) the supremum of the sum of σ_i f(x_i), the supremum of its absolute value is "
    "max(M(σ), M(-σ)). The two agree when F = -F.",
    forms=(
        Form(
            "Rabs(F) = R(F)",
            "symmetric(F)",
            "The class {F} holds the negative of each member, so the absolute value adds nothing.",
        ),
        Form(
            "Rabs(F) = R(union(F, -F))",
            why="The size of a score is the larger of the scores of a member and of its negative.",
        ),
        Form(
            "R(union(F, -F)) = Rabs(F)",
            why="The larger of the scores of a member and of its negative is the size of that score.",
        ),
        Form(
            "R(F) <= Rabs(F)",
            why="No score is larger than its absolute value.",
            proof=(
                Link(
                    "R(F) = (1/n)*Esigma(sup(sum(sigma*f), f in F))",
                    "empirical-rademacher",
                    "Write out the complexity.",
                    "F = F",
                ),
                Link(
                    "<= (1/n)*Esigma(sup(abs(sum(sigma*f)), f in F))",
                    "term-by-term",
                    "No number is larger than its absolute value.",
                ),
                Link(
                    "= Rabs(F)",
                    "absolute-rademacher",
                    "That is the complexity with absolute values.",
                    "F = F",
                ),
            ),
        ),
        Form("sup(abs(sum(s(x)*f)), f in F) = max(sup(sum(s(x)*f), f in F), sup(-sum(s(x)*f), f in F))"),
    ),
)
ABSOLUTE_SUPREMUM = Lemma(
    "absolute-supremum",
    "Remove the absolute value",
    "If F holds the function 0, then E sup |Σ σ_i f(x_i)| <= 2 E sup Σ σ_i f(x_i).",
    forms=(
        Form(
            "Rabs(F) <= 2*R(F)",
            "0 in F",
            "Since {F} holds 0, the better of it and its negative scores at most the sum of the two.",
            (
                Link(
                    "Rabs(F) = R(union(F, -F))",
                    "absolute-value",
                    "The size of a score is the larger of the scores of a member and of its negative.",
                    "F = F",
                ),
                Link(
                    "<= R(F) + R(-F)",
                    "union",
                    "Both classes hold 0, so neither supremum is negative, and the larger is at most their "
                    "sum.",
                    "F = F; G = -F",
                ),
                Link(
                    "= 2*R(F)", "scaling", "Negating a class leaves its complexity as it is.", "F = F; c = -1"
                ),
            ),
        ),
        Form("Esigma(sup(abs(sum(sigma*f)), f in F)) <= 2*Esigma(sup(sum(sigma*f), f in F))", "0 in F"),
    ),
)
FROM_STANDARD = Lemma(
    "absolute-from-standard",
    "From the standard convention",
    "With the absolute value, the complexity is at most 2 R(F) + M/sqrt(n), where R is the standard one and "
    "M bounds the root mean square of one function's predictions, as a bound on their sizes does. If F = "
    "-F, it equals R(F).",
    formerly="With the absolute value, the complexity is at most 2 R(F) + M/sqrt(n), where R is the "
    "standard one and M bounds the predictions of one function. If F = -F, it equals R(F).",
    forms=(
        Form(
            "Rabs(F) <= 2*R(F) + a/sqrt(n)",
            "abs(F) <= a",
            "Take one member off all of {F}, so that it holds 0. The absolute value then costs a factor of "
            "2, and that member adds the last term.",
        ),
        Form(
            "Rabs(F) <= 2*R(F) + maxnorm(F, 2)/n",
            why="Take one member off all of {F}, so that it holds 0. The absolute value then costs a "
            "factor of 2, and that member adds the last term.",
        ),
        Form("Rabs(F) <= 2*R(F)", "0 in F"),
        Form("Rabs(F) = R(F)", "symmetric(F)"),
    ),
)
KHINTCHINE = Lemma(
    "khintchine",
    "Khintchine's inequality",
    "(E|Σ σ_i a_i|^q)^(1/q) <= B_q ||a||_2, where B_q = 1 for q <= 2, and B_q = sqrt(2) (Γ((q + "
    "1)/2)/sqrt(π))^(1/q) for q >= 2.",
    forms=(
        Form(
            "Rabs(u(x)) <= sqrt(sum(u(x)^2))/n",
            why="By Jensen's inequality the mean size of a signed sum is at most the root of its mean "
            "square, in which the cross terms vanish.",
            proof=(
                Link(
                    "Rabs(u(x)) = (1/n)*Esigma(abs(sum(sigma*u(x))))",
                    "absolute-rademacher",
                    "With one function, there is no supremum to take.",
                    "F = u(x)",
                ),
                Link(
                    "<= (1/n)*sqrt(Esigma(sum(sigma*u(x))^2))",
                    "jensen",
                    "A mean is at most the root of the mean square.",
                    "z = abs(sum(sigma*u(x)))",
                ),
                Link(
                    "= sqrt(sum(u(x)^2))/n",
                    "cross-terms",
                    "The product of two different signs has mean 0, and the square of a sign is 1.",
                    "u = u(x)",
                ),
            ),
        ),
        Form(
            "Rabs(F) <= maxnorm(F, 2)/n",
            "size(F) <= 1",
            "The class {F} is one function. By Jensen's inequality the mean size of its signed sum is at "
            "most the root of the mean square, in which the cross terms vanish.",
        ),
        Form(
            "Esigma(abs(sum(sigma*u(x)))^q)^(1/q) <= "
            "max(1, sqrt(2)*(Gamma((q + 1)/2)/sqrt(pi))^(1/q))*sqrt(sum(u(x)^2))",
            "q >= 1",
        ),
    ),
)
KHINTCHINE_LOWER = Lemma(
    "khintchine-lower",
    "Khintchine's inequality",
    "E|Σ σ_i a_i| >= ||a||_2/sqrt(2). So with absolute values, the complexity of a class is at least "
    "||a||_2/(sqrt(2) n) for each of its vectors of predictions a.",
    forms=(
        Form(
            "maxnorm(F, 2)/(sqrt(2)*n) <= Rabs(F)",
            why="The class scores at least as much as its longest member does alone.",
        ),
    ),
)
ABSOLUTE_SUM = Lemma(
    "absolute-sum",
    "The triangle inequality",
    "With absolute values, the complexity of a sum or a union of classes is at most the sum of theirs.",
    forms=(
        Form(
            "Rabs(F + G) <= Rabs(F) + Rabs(G)",
            why="The size of a sum of two scores is at most the sum of their sizes.",
            proof=(
                Link(
                    "Rabs(F + G) = (1/n)*Esigma(sup(abs(sum(sigma*f) + sum(sigma*g)), f in F, g in G))",
                    "absolute-rademacher",
                    "A member of the sum is {f + g}, for any pair of members.",
                    "F = F + G",
                ),
                Link(
                    "<= (1/n)*Esigma(sup(abs(sum(sigma*f)), f in F) + sup(abs(sum(sigma*g)), g in G))",
                    "term-by-term",
                    "The size of a sum is at most the sum of the sizes, and each of these is at most its "
                    "supremum.",
                ),
                Link(
                    "= Rabs(F) + Rabs(G)",
                    "absolute-rademacher",
                    "The mean of a sum is the sum of the means.",
                    "F = F | F = G",
                ),
            ),
        ),
        Form(
            "Rabs(union(F, G)) <= Rabs(F) + Rabs(G)",
            why="Neither supremum is negative, so the larger is at most their sum.",
        ),
    ),
)
ABSOLUTE_SCALING = Lemma(
    "absolute-scaling",
    "Multiple of a class",
    "With absolute values too, multiplying a class by c multiplies its complexity by |c|.",
    forms=(
        Form("Rabs(c*F) = abs(c)*Rabs(F)", why="The size of the factor {c} comes out of the absolute value."),
    ),
)
ABSOLUTE_CONTRACTION = Lemma(
    "absolute-contraction",
    "Contraction",
    "With absolute values, μ-Lipschitz maps that keep 0 fixed multiply the complexity by at most 2μ.",
    ("each φ_i is μ-Lipschitz on the values of F and 0", "φ_i(0) = 0"),
    forms=(
        Form(
            "Rabs(compose(phi(f, x), F)) <= 2*mu*Rabs(F)",
            "mu >= 0; every(abs(phi(f, x) - phi(g, x)) <= mu*abs(f - g), f in F, g in F); every(abs(phi(f, "
            "x)) <= mu*abs(f), f in F)",
            "The map from {t} to {phi(t, x)} is {mu}-Lipschitz and keeps 0 fixed. The absolute value costs "
            "a factor of 2.",
        ),
    ),
)
