"""The Rademacher calculus."""

from symbound.derivation.steps import Form, Lemma, Link

TRANSLATION = Lemma(
    "translation",
    "A fixed function",
    "Adding one fixed function to all of F leaves R(F) as it is. So R({g}) = 0.",
    forms=(
        Form(
            "R(F + u(x)) = R(F)",
            why="Adding {u(x)} to every member adds the same signed sum to each score, and that has mean 0.",
            proof=(
                Link(
                    "R(F + u(x)) = (1/n)*Esigma(sup(sum(sigma*(f + u(x))), f in F))",
                    "empirical-rademacher",
                    "Each member is one of {F}, plus {u(x)}.",
                    "F = F + u(x)",
                ),
                Link(
                    "= (1/n)*Esigma(sup(sum(sigma*f), f in F) + sum(sigma*u(x)))",
                    "support-product",
                    "The added sum is the same for all members, so it comes out of the supremum.",
                ),
                Link(
                    "= (1/n)*Esigma(sup(sum(sigma*f), f in F))",
                    "linearity",
                    "Each sign has mean 0, and so has that sum.",
                ),
                Link("= R(F)", "empirical-rademacher", "What is left is the complexity of {F}.", "F = F"),
            ),
        ),
        Form("R(u(x)) = 0", why="The class is one function, and each sign has mean 0."),
        Form(
            "R(F) = 0",
            "size(F) <= 1",
            "The class {F} is one function on the sample, and each sign has mean 0.",
        ),
    ),
)
_LIPSCHITZ = "mu >= 0; every(abs(phi(f, x) - phi(g, x)) <= mu*abs(f - g), f in F, g in F)"
CONTRACTION = Lemma(
    "contraction",
    "Contraction",
    "If each φ_i is μ-Lipschitz on the values that F takes at x_i, then R(φ∘F) <= μ R(F).",
    ("φ_i is μ-Lipschitz on those values",),
    forms=(
        Form(
            "R(compose(phi(f, x), F)) <= mu*R(F)",
            _LIPSCHITZ,
            "On the values of {F}, the map from {t} to {phi(t, x)} is {mu}-Lipschitz.",
            (
                Link(
                    "sup(u(f) + phi(f, x), f in F) + sup(u(g) - phi(g, x), g in F) = sup(u(f) + u(g) + "
                    "phi(f, x) - phi(g, x), f in F, g in F)",
                    "support-product",
                    "Remove the outer map at one point at a time. Fix a point and all the other signs, and "
                    "let {u(f)} be the sum of the other terms. Add up the suprema for the two values of "
                    "this point's sign. Each has a member of its own.",
                ),
                Link(
                    "<= sup(u(f) + u(g) + mu*abs(f - g), f in F, g in F)",
                    "term-by-term",
                    "The map from {t} to {phi(t, x)} is {mu}-Lipschitz on these values.",
                ),
                Link(
                    "= sup(u(f) + u(g) + mu*(f - g), f in F, g in F)",
                    "swap-members",
                    "Exchanging the two members changes the sign of the difference and nothing else, so "
                    "the bars can go.",
                ),
                Link(
                    "= sup(u(f) + mu*f, f in F) + sup(u(g) - mu*g, g in F)",
                    "support-product",
                    "The two members part again. So putting {mu*f} for {phi(f, x)} at one point cannot "
                    "lower the mean over that point's sign.",
                ),
                Link(
                    "R(compose(phi(f, x), F)) = (1/n)*Esigma(sup(sum(sigma*phi(f, x)), f in F))",
                    "empirical-rademacher",
                    "Now turn to the whole sum.",
                    "F = compose(phi(f, x), F)",
                ),
                Link(
                    "<= (1/n)*Esigma(sup(sum(sigma*mu*f), f in F))",
                    "one-point-at-a-time",
                    "Make that replacement at each point in turn.",
                    "F = F; a = phi(f, x); b = mu*f; u = u(f)",
                ),
                Link(
                    "= mu*R(F)",
                    "empirical-rademacher",
                    "That is the complexity of {F}, times the Lipschitz constant.",
                    "F = F",
                ),
            ),
        ),
        Form("Esigma(sup(sum(sigma*phi(f, x)), f in F)) <= mu*Esigma(sup(sum(sigma*f), f in F))", _LIPSCHITZ),
    ),
)


def _by_distance(extreme: str, sign: str) -> tuple[Link, ...]:
    """The proof for a maximum, with the sign +, or for a minimum."""
    whole, mean, half = f"{extreme}(F, G)", "(F + G)/2", f"{sign}abs(F - G)/2".lstrip("+")
    both = f"{mean} {sign} abs(F - G)/2"
    identity = f"{extreme}(f, g) = (f + g)/2 {sign} abs(f - g)/2"
    return (
        Link(
            f"R({whole}) <= R({both})",
            "monotonicity",
            f"Write {{{identity}}}. Letting the two terms choose their members separately makes the class "
            "larger.",
            f"F = {whole}; G = {both}",
        ),
        Link(
            f"= R({mean}) + R({half})",
            "minkowski-sum",
            "The complexities of a sum add up.",
            f"F = {mean}; G = {half}",
        ),
        Link(
            "= R(F + G)/2 + R(abs(F - G))/2",
            "scaling",
            "Only the size of a factor matters.",
            f"F = F + G; c = 1/2 | F = abs(F - G); c = {sign.strip('+')}1/2",
        ),
        Link(
            "<= R(F + G)/2 + R(F - G)/2",
            "contraction",
            "The absolute value is 1-Lipschitz.",
            "F = F - G; phi = abs(f); mu = 1",
        ),
        Link(
            "= R(F) + R(G)/2 + R(-G)/2", "minkowski-sum", "Split both sums.", "F = F; G = G | F = F; G = -G"
        ),
        Link("= R(F) + R(G)", "scaling", "Negating a class leaves its complexity as it is.", "F = G; c = -1"),
    )


MAX_OF_CLASSES = Lemma(
    "max-of-classes",
    "A maximum of classes",
    "The pointwise maxima, or minima, of one function from each F_k have complexity at most Σ R(F_k).",
    forms=(
        Form(
            "R(max(F, G)) <= R(F) + R(G)",
            why="Write {max(f, g) = (f + g + abs(f - g))/2}. The absolute value is 1-Lipschitz, so "
            "contraction applies.",
            proof=_by_distance("max", "+"),
        ),
        Form(
            "R(min(F, G)) <= R(F) + R(G)",
            why="Write {min(f, g) = (f + g - abs(f - g))/2}. The absolute value is 1-Lipschitz, so "
            "contraction applies.",
            proof=_by_distance("min", "-"),
        ),
    ),
)
UNION = Lemma(
    "union",
    "A union of classes",
    "For K classes with values in [a, b], R(∪F_k) <= max R(F_k) + ((b - a)/2) sqrt(2 log K/n). If each "
    "holds the function 0, then also R(∪F_k) <= Σ R(F_k).",
    forms=(
        Form(
            "R(union(F, G)) <= R(F) + R(G)",
            "0 in F; 0 in G",
            "Each class holds 0, so no supremum is negative, and the largest is at most their sum.",
            (
                Link(
                    "R(union(F, G)) = (1/n)*Esigma(max(sup(sum(sigma*f), f in F), sup(sum(sigma*g), g in "
                    "G)))",
                    "empirical-rademacher",
                    "The best member of the union is the better of the best in each class.",
                    "F = union(F, G)",
                ),
                Link(
                    "<= (1/n)*Esigma(sup(sum(sigma*f), f in F) + sup(sum(sigma*g), g in G))",
                    "term-by-term",
                    "The function 0 scores 0, so neither supremum is negative, and the larger is at most "
                    "their sum.",
                ),
                Link("= R(F) + R(G)", "empirical-rademacher", "Each term is a complexity.", "F = F | F = G"),
            ),
        ),
        Form(
            "R(union(F, G)) <= max(R(F), R(G)) + ((b - a)/2)*sqrt(2*log(2)/n)",
            "F in [a, b]; G in [a, b]",
            "All values lie between {a} and {b}. By McDiarmid's inequality each supremum stays near its "
            "mean, so the better of two gains only a little.",
        ),
        # For any number of classes. k(f) is the number of the one that holds f, so the class under R is g's.
        Form(
            "R(F) <= sup(R(compose(f + (g - f)*indicator(k(f) != k(g)), F)), g in F) + "
            "((b - a)/2)*sqrt(2*log(size(compose(k(f), F)))/n)",
            "F in [a, b]",
        ),
    ),
)
BOUNDED_WEIGHT = Lemma(
    "bounded-weight",
    "A bounded weight",
    "For |a| <= A, R(aF) <= A R(F ∪ -F). That bounds any part of the convex hull of AF ∪ -AF too. It is A "
    "R(F) if F = -F, and at most A (2 R(F) + m/sqrt(n)) if some function of F stays within m of 0. If 0 is "
    "in F and a >= 0, then R(aF) <= A R(F).",
    formerly="For |a| <= A, R(aF) <= A R(F ∪ -F). That is A R(F) if F = -F, and at most A (2 R(F) + "
    "m/sqrt(n)) if some function of F stays within m of 0. If 0 is in F and a >= 0, then R(aF) <= A R(F).",
    forms=(
        Form("R(F) <= a*Rabs(G)", "a >= 0; subset(F, hull(union(a*G, -a*G)))"),
        Form("R(F) <= abs(a)*R(G)", "subset(F, hull(a*G))"),
        Form("R(F) <= 2*abs(a)*R(G)", "0 in G; subset(F, hull(union(a*G, -a*G)))"),
        Form("R(F) <= abs(a)*(2*R(G) + m/sqrt(n))", "abs(G) <= m; subset(F, hull(union(a*G, -a*G)))"),
    ),
)
PRODUCT_OF_CLASSES = Lemma(
    "product-of-classes",
    "A product of classes",
    "If |f| <= a and |g| <= b, the products f g have complexity at most (a + b)(R(F) + R(G)).",
    forms=(
        Form(
            "R(F*G) <= (a + b)*(R(F) + R(G))",
            "abs(F) <= a; abs(G) <= b",
            "Write {f*g = ((f + g)^2 - (f - g)^2)/4}. The factors are at most {a} and {b} in size. On such "
            "values the square is Lipschitz with constant {2*(a + b)}, so contraction applies.",
            (
                Link(
                    "R(F*G) <= R((F + G)^2/4 - (F - G)^2/4)",
                    "monotonicity",
                    "Write {f*g = (f + g)^2/4 - (f - g)^2/4}. Letting the two terms choose their members "
                    "separately makes the class larger.",
                    "F = F*G; G = (F + G)^2/4 - (F - G)^2/4",
                ),
                Link(
                    "= R((F + G)^2/4) + R(-(F - G)^2/4)",
                    "minkowski-sum",
                    "The complexities of a sum add up.",
                    "F = (F + G)^2/4; G = -(F - G)^2/4",
                ),
                Link(
                    "<= ((a + b)/2)*(R(F + G) + R(F - G))",
                    "contraction",
                    "Sums and differences are at most {a + b} in size, and there the slope of {t^2/4} is "
                    "at most half of that.",
                    "F = F + G; phi = f^2/4; mu = (a + b)/2 | F = F - G; phi = -f^2/4; mu = (a + b)/2",
                ),
                Link(
                    "= ((a + b)/2)*(2*R(F) + R(G) + R(-G))",
                    "minkowski-sum",
                    "Split both sums.",
                    "F = F; G = G | F = F; G = -G",
                ),
                Link(
                    "= (a + b)*(R(F) + R(G))",
                    "scaling",
                    "Negating a class leaves its complexity as it is.",
                    "F = G; c = -1",
                ),
            ),
        ),
    ),
)
MASSART = Lemma(
    "massart",
    "Massart's lemma",
    "If a class has N vectors of predictions on the sample, all within Euclidean distance r of one point, "
    "then R <= r sqrt(2 log N)/n.",
    forms=(
        Form(
            "R(F) <= r*sqrt(2*log(size(F)))/n",
            "maxnorm(F, 2) <= r",
            "No vector of predictions of {F} is longer than {r}.",
            (
                Link(
                    "R(F) = (1/n)*Esigma(sup(sum(sigma*f), f in F))",
                    "empirical-rademacher",
                    "The idea is to replace the supremum by a sum, whose mean is easy. In an exponential, "
                    "that loses little.",
                    "F = F",
                ),
                Link(
                    "<= (1/(n*lambda))*log(Esigma(exp(lambda*sup(sum(sigma*f), f in F))))",
                    "exponential-moment",
                    "Take any {lambda > 0}. The exponential is convex, so Jensen's inequality applies.",
                    "z = sup(sum(sigma*f), f in F); lambda = lambda",
                ),
                Link(
                    "<= (1/(n*lambda))*log(Esigma(sum(exp(lambda*sum(sigma*f)), f in F)))",
                    "largest-of-positive",
                    "The largest of some positive terms is at most their sum. It has a term for each "
                    "different vector of predictions.",
                    "F = F; a = sum(sigma*f); lambda = lambda",
                ),
                Link(
                    "= (1/(n*lambda))*log(sum(prod(cosh(lambda*f)), f in F))",
                    "independent-signs",
                    "The signs are independent, so the mean of each product is the product of the means.",
                    "F = F; b = lambda*f",
                ),
                Link(
                    "<= (1/(n*lambda))*log(sum(exp((lambda^2/2)*sum(f^2)), f in F))",
                    "hoeffding-lemma",
                    "Comparing their power series shows that {cosh(t) <= exp(t^2/2)}.",
                    "F = F; b = lambda*f",
                ),
                Link(
                    "<= (1/(n*lambda))*(log(size(F)) + lambda^2*r^2/2)",
                    "count-the-terms",
                    "No vector of predictions is longer than {r}, and there are {size(F)} of them.",
                    "F = F; a = (lambda^2/2)*sum(f^2); m = lambda^2*r^2/2",
                ),
                Link(
                    "= log(size(F))/(n*lambda) + lambda*r^2/(2*n)",
                    "algebra",
                    "Multiply out.",
                ),
                Link(
                    "R(F) <= r*sqrt(2*log(size(F)))/n",
                    "best-parameter",
                    "That holds for every {lambda > 0}, and is least where its two terms are equal.",
                    "q = R(F); a = log(size(F))/n; b = r^2/(2*n); lambda = lambda",
                ),
            ),
        ),
        Form("R(F) <= r*sqrt(2*log(m))/n", "size(F) <= m; maxnorm(F, 2) <= r"),
        Form("R(F) <= ((b - a)/2)*sqrt(n)*sqrt(2*log(m))/n", "size(F) <= m; F in [a, b]"),
        Form("R(F) <= r*sqrt(2*log(m))/n", "size(F) <= m; maxnorm(F - u(x), 2) <= r"),
    ),
)
GROWTH_BOUND = Lemma(
    "growth-bound",
    "Massart's lemma for labelings",
    "A class with values in [a, b] and N vectors of predictions on the sample has R <= ((b - a)/2) sqrt(2 "
    "log N/n). The growth function Π(n) may replace N. For values -1 and +1 the factor is 1.",
    ("the class has two outputs",),
    formerly="A class with values -1 and +1 has R <= sqrt(2 log Π(n)/n) on every sample of n points.",
    forms=(
        Form("R(H) <= ((b - a)/2)*sqrt(2*log(growth(H, n))/n)", "H in [a, b]"),
        Form(
            "R(H) <= sqrt(2*log(size(H))/n)",
            "abs(H) <= 1",
            "No prediction is larger than 1 in size, so no vector of them is longer than {sqrt(n)}.",
            (
                Link(
                    "maxnorm(H, 2) <= sqrt(n)",
                    "vector-length",
                    "Each of the {n} predictions is at most 1 in size.",
                    "F = H; a = 1",
                ),
                Link(
                    "R(H) <= sqrt(2*log(size(H))/n)",
                    "massart",
                    "Use that length as the radius.",
                    "F = H; r = sqrt(n)",
                ),
            ),
        ),
        Form(
            "R(H) <= ((b - a)/2)*sqrt(2*log(size(H))/n)",
            "H in [a, b]",
            "Each vector of predictions lies within {((b - a)/2)*sqrt(n)} of the one that is {(a + b)/2} "
            "everywhere.",
            (
                Link(
                    "size(H - (a + b)/2) <= size(H)",
                    "pairs-of-members",
                    "Centre the values. That gives no new vectors of predictions.",
                    "F = H; phi = f - (a + b)/2",
                ),
                Link(
                    "maxnorm(H - (a + b)/2, 2) <= ((b - a)/2)*sqrt(n)",
                    "vector-length",
                    "Each centred prediction is at most {(b - a)/2} in size.",
                    "F = H - (a + b)/2; a = (b - a)/2",
                ),
                Link(
                    "R(H) = R(H - (a + b)/2)",
                    "translation",
                    "A constant adds nothing, since each sign has mean 0.",
                    "F = H; u = -(a + b)/2",
                ),
                Link(
                    "<= ((b - a)/2)*sqrt(2*log(size(H - (a + b)/2))/n)",
                    "massart",
                    "Use that length as the radius.",
                    "F = H - (a + b)/2; r = ((b - a)/2)*sqrt(n)",
                ),
                Link(
                    "<= ((b - a)/2)*sqrt(2*log(size(H))/n)",
                    "combining",
                    "Go back to the number of vectors of {H}.",
                ),
            ),
        ),
    ),
)
MINKOWSKI_SUM = Lemma(
    "minkowski-sum",
    "Sum of classes",
    "The supremum over all f + g is the supremum over f plus the supremum over g, so R(F + G) = R(F) + R(G).",
    ("the classes share no parameter",),
    forms=(
        Form(
            "R(F + G) = R(F) + R(G)",
            why="The members are chosen independently, so the suprema add up.",
            proof=(
                Link(
                    "R(F + G) = (1/n)*Esigma(sup(sum(sigma*(f + g)), f in F, g in G))",
                    "empirical-rademacher",
                    "A member of the sum is {f + g}, for any pair of members.",
                    "F = F + G",
                ),
                Link(
                    "= (1/n)*Esigma(sup(sum(sigma*f), f in F) + sup(sum(sigma*g), g in G))",
                    "support-product",
                    "The choice of one does not restrict the other, so each takes its own best value.",
                ),
                Link(
                    "= (1/n)*Esigma(sup(sum(sigma*f), f in F)) + (1/n)*Esigma(sup(sum(sigma*g), g in G))",
                    "linearity",
                    "The mean of a sum is the sum of the means.",
                ),
                Link("= R(F) + R(G)", "empirical-rademacher", "Each term is a complexity.", "F = F | F = G"),
            ),
        ),
        Form("sup(sum(s(x)*f), f in F + G) = sup(sum(s(x)*f), f in F) + sup(sum(s(x)*f), f in G)"),
    ),
)
SCALING = Lemma(
    "scaling",
    "Multiple of a class",
    "The functions of cF are the c f for f in F, so R(cF) = |c| R(F).",
    forms=(
        Form(
            "R(c*F) = abs(c)*R(F)",
            why="The signs are symmetric, so only the size of the factor {c} matters.",
            proof=(
                Link(
                    "R(c*F) = (1/n)*Esigma(sup(sum(sigma*c*f), f in F))",
                    "empirical-rademacher",
                    "Each member is {c} times a member of {F}.",
                    "F = c*F",
                ),
                Link(
                    "= (abs(c)/n)*Esigma(sup(sum(sign(c)*sigma*f), f in F))",
                    "positive-factor",
                    "The size of {c} comes out of the supremum. A negative sign cannot, since it would "
                    "turn it into an infimum.",
                ),
                Link(
                    "= (abs(c)/n)*Esigma(sup(sum(sigma*f), f in F))",
                    "sign-symmetry",
                    "Flipping all the signs leaves their distribution as it is.",
                    "z = sup(sum(sigma*f), f in F); s = sign(c)",
                ),
                Link(
                    "= abs(c)*R(F)", "empirical-rademacher", "What is left is the complexity of {F}.", "F = F"
                ),
            ),
        ),
        Form("sup(sum(s(x)*f), f in c*F) = sup(sum(c*s(x)*f), f in F)"),
    ),
)
CONVEX_HULL = Lemma(
    "convex-hull",
    "Convex hull",
    "A weighted mean of functions scores no more than the best of them, so R(conv F) = R(F). The same holds "
    "with absolute values.",
    ("the weights are not negative and add up to 1",),
    formerly="A weighted mean of functions scores no more than the best of them, so R(conv F) = R(F).",
    forms=(
        Form(
            "R(hull(F)) = R(F)",
            why="A weighted mean of functions scores no more than the best of them.",
            proof=(
                Link(
                    "R(hull(F)) = (1/n)*Esigma(sup(sum(sigma*f), f in hull(F)))",
                    "empirical-rademacher",
                    "Fix the signs, and look at the supremum.",
                    "F = hull(F)",
                ),
                Link(
                    "= (1/n)*Esigma(sup(sum(sigma*f), f in F))",
                    "weighted-mean",
                    "The sum is linear in the function. So a weighted mean of members of {F} scores the "
                    "same weighted mean of their scores, which is at most the best of them. And the hull "
                    "holds {F}, so it scores no less.",
                    "F = F; s = sigma",
                ),
                Link("= R(F)", "empirical-rademacher", "That is the complexity of {F}.", "F = F"),
            ),
        ),
        Form(
            "Rabs(hull(F)) = Rabs(F)",
            why="A weighted mean of functions scores no more in size than the best of them.",
        ),
        Form("sup(sum(s(x, sigma)*f), f in hull(F)) = sup(sum(s(x, sigma)*f), f in F)"),
    ),
)
MONOTONICITY = Lemma(
    "monotonicity",
    "A smaller and a larger class",
    "If F is part of G, then 0 <= R(F) <= R(G), also with absolute values. So a class with values in [a, b] "
    "has R <= (b - a)/2, the complexity of all such functions.",
    formerly="If F is part of G, then 0 <= R(F) <= R(G).",
    forms=(
        Form(
            "R(F) <= R(G)",
            "subset(F, G)",
            "Each member of {F} is one of {G}, so no supremum can fall.",
            (
                Link(
                    "R(F) = (1/n)*Esigma(sup(sum(sigma*f), f in F))",
                    "empirical-rademacher",
                    "Fix the signs, and look at the supremum.",
                    "F = F",
                ),
                Link(
                    "<= (1/n)*Esigma(sup(sum(sigma*f), f in G))",
                    "subclass",
                    "Each member of {F} is one of {G}, and more members can only raise a supremum.",
                    "F = F; G = G; a = sum(sigma*f)",
                ),
                Link("= R(G)", "empirical-rademacher", "That is the complexity of {G}.", "F = G"),
            ),
        ),
        Form(
            "Rabs(F) <= Rabs(G)", "subset(F, G)", "Each member of {F} is one of {G}, so no supremum can fall."
        ),
        Form(
            "0 <= R(F)",
            why="Any one member scores 0 on average, and the best one no less.",
            proof=(
                Link(
                    "R(F) = (1/n)*Esigma(sup(sum(sigma*f), f in F))",
                    "empirical-rademacher",
                    "Here the member may be chosen after the signs are seen.",
                    "F = F",
                ),
                Link(
                    ">= (1/n)*sup(Esigma(sum(sigma*f)), f in F)",
                    "choose-first",
                    "Choosing it before they are seen can only do worse.",
                ),
                Link("= 0", "linearity", "For a fixed member, each sign has mean 0."),
            ),
        ),
        Form(
            "R(F) <= (b - a)/2",
            "F in [a, b]",
            "At best each point gets the end of the range from {a} to {b} that its sign asks for, which "
            "gains half the width on average.",
            (
                Link("R(F) = R(F - (a + b)/2)", "translation", "Centre the values.", "F = F; u = -(a + b)/2"),
                Link(
                    "= (1/n)*Esigma(sup(sum(sigma*(f - (a + b)/2)), f in F))",
                    "empirical-rademacher",
                    "Write out the complexity.",
                    "F = F - (a + b)/2",
                ),
                Link(
                    "<= (b - a)/2",
                    "sum-of-sizes",
                    "Each term is at most half the width of the range, whatever its sign.",
                    "F = F - (a + b)/2; a = (b - a)/2",
                ),
            ),
        ),
        Form("0 <= Rabs(F)"),
    ),
)
ZERO_ONE_LOSS_CLASS = Lemma(
    "zero-one-loss-class",
    "The 0-1 loss",
    "For predictions h and labels y in {-1, +1}, the 0-1 loss is (1 - y h)/2. So the loss class has half "
    "the complexity of the class. With both in {0, 1}, the two complexities are equal.",
    ("predictions and labels take the same two values",),
    formerly="For predictions h and labels y in {-1, +1}, the 0-1 loss is (1 - y h)/2. So the loss class "
    "has half the complexity of the class.",
    forms=(
        Form(
            "R(indicator(H != y)) = R(H)",
            "H in {0, 1}; y in {0, 1}",
            "The loss of {h} is {y + (1 - 2*y)*h}. The first term adds nothing, and the factor can be "
            "absorbed in the sign.",
            (
                Link(
                    "R(indicator(H != y)) = R(y + (1 - 2*y)*H)",
                    "same-class",
                    "With predictions and labels of 0 and 1, the loss of {h} is {y + (1 - 2*y)*h}.",
                    "F = indicator(H != y); G = y + (1 - 2*y)*H",
                ),
                Link(
                    "= R((1 - 2*y)*H)",
                    "translation",
                    "A fixed function adds nothing, since each sign has mean 0.",
                    "F = (1 - 2*y)*H; u = y",
                ),
                Link(
                    "= R(H)",
                    "fixed-signs",
                    "The factor is -1 or +1, and a fair sign times that is a fair sign.",
                    "F = H; s = 1 - 2*y",
                ),
            ),
        ),
        Form(
            "R(indicator(H != y)) = R(H)/2",
            "H in {-1, 1}; y in {-1, 1}",
            "The loss of {h} is {(1 - y*h)/2}. The constant adds nothing, and the label can be absorbed in "
            "the sign.",
            (
                Link(
                    "R(indicator(H != y)) = R((1 - y*H)/2)",
                    "same-class",
                    "With predictions and labels of -1 and +1, the loss of {h} is {(1 - y*h)/2}.",
                    "F = indicator(H != y); G = (1 - y*H)/2",
                ),
                Link(
                    "= R(-y*H/2)",
                    "translation",
                    "The constant adds nothing, since each sign has mean 0.",
                    "F = -y*H/2; u = 1/2",
                ),
                Link("= R(y*H)/2", "scaling", "Only the size of the factor matters.", "F = y*H; c = -1/2"),
                Link("= R(H)/2", "fixed-signs", "A fair sign times a label is a fair sign.", "F = H; s = y"),
            ),
        ),
        # Only the labels of the sample matter.
        Form("R(indicator(H != y)) = R(H)/(b - a)", "a < b; H in {a, b}; sum(indicator(y = a or y = b)) = n"),
        # A label that is neither output gives a constant loss.
        Form("R(indicator(H != y)) <= R(H)/(b - a)", "a < b; H in {a, b}"),
        Form(
            "indicator(u(x) != y) = 1/2 - (2*u(x) - a - b)*(2*y - a - b)/(2*(b - a)^2)",
            "a < b; u(x) in {a, b}; y in {a, b}",
        ),
    ),
)
FIXED_SIGNS = Lemma(
    "fixed-signs",
    "Fixed signs",
    "Multiplying the values at each point by a fixed sign leaves R(F) as it is.",
    forms=(
        Form(
            "R(s(x)*F) = R(F)",
            "s(x) in {-1, 1}",
            "A fair sign times the fixed sign {s(x)} is a fair sign.",
            (
                Link(
                    "R(s(x)*F) = (1/n)*Esigma(sup(sum(s(x)*sigma*f), f in F))",
                    "empirical-rademacher",
                    "Write out the complexity.",
                    "F = s(x)*F",
                ),
                Link(
                    "= (1/n)*Esigma(sup(sum(sigma*f), f in F))",
                    "sign-symmetry",
                    "A fair sign times a fixed sign is a fair sign.",
                    "z = sup(sum(sigma*f), f in F); s = s(x)",
                ),
                Link("= R(F)", "empirical-rademacher", "That is the complexity of {F}.", "F = F"),
            ),
        ),
    ),
)
SAME_CLASS = Lemma(
    "same-class",
    "Write the class another way",
    "Two classes with the same members, such as (F + G) ∪ (F + H) and F + (G ∪ H), have the same "
    "complexity, with or without absolute values.",
    forms=(
        Form(
            "R(union(F + G, F + H)) = R(F + union(G, H))",
            why="Each member is one of {F}, plus one of {union(G, H)}.",
        ),
        Form("R(F) = R(G)", "subset(F, G); subset(G, F)", "The classes {F} and {G} have the same members."),
        Form(
            "Rabs(F) = Rabs(G)",
            "subset(F, G); subset(G, F)",
            "The classes {F} and {G} have the same members.",
        ),
    ),
)
SUM_OF_SIZES = Lemma(
    "sum-of-sizes",
    "Every sign guessed right",
    "A signed sum of predictions is at most the sum of their sizes, in absolute value. That is at most n "
    "times the largest size and, by the Cauchy-Schwarz inequality, at most sqrt(n) times their Euclidean "
    "norm.",
    forms=(
        Form("Esigma(sup(sum(sigma*f), f in F)) <= n*a", "abs(F) <= a"),
        Form(
            "Rabs(F) <= maxnorm(F, 1)/n",
            why="A signed sum is largest if each sign agrees with its prediction.",
        ),
        Form(
            "Rabs(F) <= maxnorm(F, 2)/sqrt(n)",
            why="By the Cauchy-Schwarz inequality, since a vector of signs has length {sqrt(n)}.",
        ),
        Form(
            "Rabs(F) <= a",
            "abs(F) <= a",
            "No prediction of {F} is larger than {a} in size, so no mean of signed ones is.",
        ),
    ),
)
ONE_SCALE = Lemma(
    "one-scale",
    "Replace the class by a cover",
    "If N members of F come within t of all others, in the root-mean-square distance on the sample, and no "
    "vector of predictions is longer than r, then R(F) <= t + r sqrt(2 log N)/n.",
    forms=(
        Form(
            "R(F) <= t + r*sqrt(2*log(cover(F, t)))/n",
            "t >= 0; maxnorm(F, 2) <= r",
            "Moving each member to the nearest one of the cover changes its score by at most {t}. "
            "Massart's lemma bounds the cover.",
        ),
    ),
)
PRODUCT_OF_INDICATORS = Lemma(
    "product-of-indicators",
    "A product of classes",
    "If two classes take the values 0 and 1, their products have complexity at most R(F) + R(G).",
    forms=(
        Form(
            "R(F*G) <= R(F) + R(G)",
            "F in {0, 1}; G in {0, 1}",
            "On the values 0 and 1, a product is the smaller factor.",
            (
                Link(
                    "R(F*G) = R(min(F, G))",
                    "same-class",
                    "On the values 0 and 1, a product is the smaller factor.",
                    "F = F*G; G = min(F, G)",
                ),
                Link(
                    "<= R(F) + R(G)",
                    "max-of-classes",
                    "The smaller of two numbers is their mean minus half their distance, and the absolute "
                    "value is 1-Lipschitz.",
                    "F = F; G = G",
                ),
            ),
        ),
    ),
)
