"""Generalization bounds."""

from symbound.derivation.steps import Form, Lemma
from symbound.lemmas.tail_formulas import (
    COSTS,
    DECAY,
    ONE_COST,
    ONE_DIVERGENCE,
    ONE_GAP,
    decay,
    epsilon,
    largest_gap,
    tail,
)

PREMISES = ("the sample is i.i.d.", "the class and the cost were fixed before it was seen")
BOUNDED = (*PREMISES, "the cost lies in a range of width M")
_WITH = "With probability at least 1 - δ, and ε(δ) = sqrt(log(1/δ)/(2n)), "
_EVERY = "With probability at least 1 - δ, every "
_BINARY = (*PREMISES, "the class has two outputs", "the cost is 0-1")
_PAC_BAYES = (*PREMISES, "the cost lies in [0, 1]", "the prior P was fixed beforehand")
_POSTERIOR = "With probability at least 1 - δ, every posterior Q has "
_DRAWN = (
    *BOUNDED,
    "the m sign vectors are independent of the sample, and m was fixed beforehand",
    "each supremum is exact or bounded from above",
)
_SIDES = (1, 2)
_ERROR, _TWO_OUTPUTS = "indicator(f != y)", "H in {s, t}; s < t"
_AT_MOST_N = "growth(F, N) <= N"  # N points would tell N + 1 members apart
_BY_MCDIARMID = (
    "By symmetrization, the largest gap has a mean of at most twice the complexity. One point moves it by "
    "at most {(b - a)/n}, so McDiarmid's inequality keeps it near its mean."
)
# The language has no weights on a class, no posterior and no drawn signs. So the formulas of Occam's razor
# and of PAC-Bayes are for one hypothesis, and those of the Monte Carlo bounds for a mean over all signs.
_OVER_ALL_SIGNS = f"{COSTS}; R(F) <= r(D)"
_PRICE = "(K + log(2*sqrt(n)/delta))"
_LEVEL = "log(4/delta)"
_DRAWN_BOUND = f"max(0, r(D) + M*sqrt({_LEVEL}/(2*m*n)))"


def _through_class(cost: str, weight: str, width: str, given: str) -> tuple[Form, ...]:
    """The bounds by a multiple of the expected or the empirical complexity of the predictors."""
    return tuple(
        tail(largest_gap(sides, cost, "H"), bound, given)
        for sides in _SIDES
        for bound in (
            f"{weight}*Rn(H) + {width}{epsilon(sides)}",
            f"{weight}*R(H) + 3*{width}{epsilon(2 * sides)}",
        )
    )


COST_LOSS_CLASS = Lemma(
    "cost-loss-class",
    "A cost of two predictions",
    "If predictions are -1 or +1, and changing one changes its cost by at most Δ, the loss class has at most "
    "Δ/2 times the complexity of the class.",
    ("the class has two outputs",),
    forms=(
        Form(
            "R(compose(phi(f, x), H)) <= (c/(b - a))*R(H)",
            "a < b; c >= 0; H in {a, b}; "
            "every(abs(phi(f, x) - phi(g, x)) <= c*indicator(f != g), f in H, g in H)",
        ),
    ),
)
FINITE_CLASS = Lemma(
    "finite-class",
    "Union bound over a finite class",
    _EVERY + "one of N hypotheses has C <= Ĉ + M sqrt(log(N/δ)/(2n)).",
    BOUNDED,
    called="the union bound for a finite class",
    forms=(
        *(
            tail(largest_gap(sides), f"M*{epsilon(parts)}", f"{COSTS}; {_AT_MOST_N}")
            for sides, parts in ((1, "N"), (2, "2*N"))
        ),
        *(
            decay(
                largest_gap(sides),
                "t",
                f"{parts}*{DECAY}",
                f"F in [a, b]; {_AT_MOST_N}",
                "Apply Hoeffding's inequality to each of at most {N} members, and add up the probabilities.",
            )
            for sides, parts in ((1, "N"), (2, "2*N"))
        ),
    ),
)
FINITE_CLASS_REALIZABLE = Lemma(
    "finite-class-realizable",
    "Union bound for a predictor without errors",
    _EVERY + "one of N hypotheses that makes no error on the sample has C <= log(N/δ)/n.",
    (*PREMISES, "the cost is 0-1"),
    called="the union bound for a predictor without errors",
    forms=(
        tail("sup(risk(f)*indicator(mean(f) = 0), f in F)", "log(N/delta)/n", f"F in {{0, 1}}; {_AT_MOST_N}"),
    ),
)
OCCAM = Lemma(
    "occam",
    "Occam's razor",
    _EVERY + "f has C <= Ĉ + M sqrt(log(1/(p(f) δ))/(2n)).",
    (*BOUNDED, "the weights p were fixed beforehand, and add up to at most 1"),
    forms=tuple(
        tail(gap, f"M*sqrt(log({sides}/(p*delta))/(2*n))", f"{ONE_COST}; 0 < p <= 1", chance="p*delta")
        for sides, gap in ((1, ONE_GAP), (2, f"abs({ONE_GAP})"))
    ),
)
VC_MOHRI = Lemma(
    "vc-mohri",
    "The VC bound through Massart's lemma",
    _EVERY + "f has C <= Ĉ + sqrt(2 log Π(n)/n) + sqrt(log(1/δ)/(2n)).",
    _BINARY,
    called="the VC bound that follows from Massart's lemma",
    forms=(tail(largest_gap(1, _ERROR, "H"), f"sqrt(2*log(growth(H, n))/n) + {epsilon()}", _TWO_OUTPUTS),),
)
VC_VAPNIK = Lemma(
    "vc-vapnik",
    "The Vapnik-Chervonenkis bound",
    _EVERY + "f has |C - Ĉ| <= sqrt((8/n) log(4Π(2n)/δ)).",
    _BINARY,
    called="the Vapnik-Chervonenkis bound",
    forms=tuple(
        tail(largest_gap(sides, _ERROR, "H"), "sqrt((8/n)*log(4*growth(H, 2*n)/delta))", _TWO_OUTPUTS)
        for sides in _SIDES
    ),
)
DRAWN_MEAN = Lemma(
    "centred-drawn-mean",
    "The mean over the draws",
    "The Monte Carlo bounds take the mean, over m sign vectors, of the supremum for the centred costs.",
)
DRAWN_SUPREMA = Lemma(
    "drawn-suprema",
    "Solve for each draw",
    "An upper bound on each supremum gives an upper bound on their mean.",
)
MCERA_DIRECT = Lemma(
    "mcera-direct",
    "Monte Carlo Rademacher bound",
    "With probability at least 1 - δ, every f has C <= Ĉ + 2R + 3M sqrt(log(1/δ)/(2n)), where R is the "
    "mean over m drawn sign vectors of the supremum for the centred costs.",
    _DRAWN,
    called="the Monte Carlo Rademacher bound",
    forms=tuple(
        tail(largest_gap(sides), f"2*r(D) + 3*M*{epsilon(sides)}", _OVER_ALL_SIGNS) for sides in _SIDES
    ),
)
MCERA_MCRAPPER = Lemma(
    "mcera-mcrapper",
    "Monte Carlo Rademacher bound (MCRapper)",
    "With probability at least 1 - δ, every f has |C - Ĉ| <= 2r + sqrt(Mλ(4nr + Mλ))/n + Mλ/n + "
    "M sqrt(λ/(2n)), where λ = log(4/δ) and r = max(0, R + M sqrt(λ/(2mn))).",
    _DRAWN,
    called="the MCRapper bound",
    forms=tuple(
        tail(
            largest_gap(sides),
            f"2*{_DRAWN_BOUND} + sqrt(M*{_LEVEL}*(4*n*{_DRAWN_BOUND} + M*{_LEVEL}))/n + M*{_LEVEL}/n + "
            f"M*{epsilon(4)}",
            f"{_OVER_ALL_SIGNS}; m >= 1",
        )
        for sides in _SIDES
    ),
)
MEAN_COST = Lemma(
    "mean-cost",
    "The cost on the sample",
    "The empirical cost is the mean of the costs of the n predictions.",
    is_rule=True,
)
PAC_BAYES_KL = Lemma(
    "pac-bayes-kl",
    "PAC-Bayes bound (Seeger, Maurer)",
    _POSTERIOR + "kl(Ĉ(Q), C(Q)) <= (KL(Q, P) + log(2 sqrt(n)/δ))/n.",
    _PAC_BAYES,
    called="the kl form of the PAC-Bayes bound",
    forms=(tail(ONE_DIVERGENCE, f"{_PRICE}/n", f"{ONE_COST}; K >= 0", chance="exp(-K)*delta"),),
)
PAC_BAYES_MCALLESTER = Lemma(
    "pac-bayes-mcallester",
    "PAC-Bayes bound (McAllester)",
    _POSTERIOR + "C(Q) <= Ĉ(Q) + sqrt((KL(Q, P) + log(2 sqrt(n)/δ))/(2n)).",
    _PAC_BAYES,
    called="McAllester's PAC-Bayes bound",
    forms=tuple(
        tail(gap, f"M*sqrt({_PRICE}/(2*n))", f"{ONE_COST}; K >= 0", chance="exp(-K)*delta")
        for gap in (ONE_GAP, f"abs({ONE_GAP})")
    ),
)
LECTURE_THEOREM = Lemma(
    "lecture-theorem",
    "Rademacher bound for classifiers",
    _WITH + "every f has C <= Ĉ + R_n(F) + ε(δ), or C <= Ĉ + R_D(F) + 3ε(δ/2).",
    (*PREMISES, "predictions and labels are -1 or +1", "the cost is 0-1"),
    called="the Rademacher bound for classifiers",
    forms=_through_class(_ERROR, "(2/(t - s))", "", _TWO_OUTPUTS),
)
MARGIN = Lemma(
    "margin",
    "Margin bound",
    _WITH + "every f has P(y f(x) <= 0) <= Ĉ_ρ + (2/ρ)R_n(F) + ε(δ), or with R_D(F) and 3ε(δ/2).",
    (*PREMISES, "labels are -1 or +1", "ρ > 0 was fixed beforehand"),
    called="the margin bound",
    forms=tuple(
        tail(
            "sup(risk(indicator(y*f <= 0)) - mean(min(1, max(0, 1 - y*f/rho))), f in H)",
            bound,
            "y in [-1, 1]; rho > 0",
        )
        for bound in (f"(2/rho)*Rn(H) + {epsilon()}", f"(2/rho)*R(H) + 3*{epsilon(2)}")
    ),
)
SQUARED_LOSS = Lemma(
    "squared-loss",
    "Bound for the squared cost",
    _WITH + "every f has C <= Ĉ + 4DR_n(F) + D²ε(δ), or with R_D(F) and 3D²ε(δ/2).",
    (*PREMISES, "|f(x) - y| <= D on the whole support"),
    called="the Rademacher bound for the squared cost",
    forms=_through_class("(f - y)^2", "4*B", "B^2*", "every(abs(f - y) <= B, f in H)"),
)
LIPSCHITZ_REGRESSION = Lemma(
    "lipschitz-regression",
    "Bound for a Lipschitz cost",
    _WITH + "every f has C <= Ĉ + 2μR_n(F) + Mε(δ), or with R_D(F) and 3Mε(δ/2).",
    (*BOUNDED, "the cost is μ-Lipschitz in the prediction"),
    called="the Rademacher bound for a Lipschitz cost",
    forms=_through_class(
        "phi(f, x)",
        "2*mu",
        "M*",
        "every(a <= phi(f, x) <= a + M, f in H); M > 0; mu >= 0; "
        "every(abs(phi(f, x) - phi(g, x)) <= mu*abs(f - g), f in H, g in H)",
    ),
)
RADEMACHER_EXPECTED = Lemma(
    "rademacher-expected",
    "Rademacher bound",
    _WITH + "every f has C <= Ĉ + 2R_n(loss(F)) + Mε(δ).",
    BOUNDED,
    called="the Rademacher bound for a bounded cost",
    forms=(
        *(tail(largest_gap(sides), f"2*Rn(F) + M*{epsilon(sides)}", COSTS) for sides in _SIDES),
        decay(largest_gap(1), "2*Rn(F) + t", DECAY, "F in [a, b]", _BY_MCDIARMID),
    ),
)
RADEMACHER_EMPIRICAL = Lemma(
    "rademacher-empirical",
    "Empirical Rademacher bound",
    _WITH + "every f has C <= Ĉ + 2R_D(loss(F)) + 3Mε(δ/2).",
    BOUNDED,
    called="the empirical Rademacher bound for a bounded cost",
    forms=(
        *(tail(largest_gap(sides), f"2*R(F) + 3*M*{epsilon(2 * sides)}", COSTS) for sides in _SIDES),
        decay(
            largest_gap(1),
            "2*R(F) + t",
            "2*exp(-2*n*t^2/(9*(b - a)^2))",
            "F in [a, b]",
            _BY_MCDIARMID + " The same goes for the complexity on the sample.",
        ),
    ),
)
RADEMACHER_EMPIRICAL_SHARP = Lemma(
    "rademacher-empirical-sharp",
    "Sharper empirical Rademacher bound",
    _WITH + "every f has C <= Ĉ + 2R_D(loss(F)) + 2Mε(δ).",
    BOUNDED,
    called="the sharper empirical Rademacher bound",
    forms=tuple(tail(largest_gap(sides), f"2*R(F) + 2*M*{epsilon(sides)}", COSTS) for sides in _SIDES),
)
ERM_EXCESS_RISK = Lemma(
    "erm-excess-risk",
    "Excess risk of ERM",
    _WITH + "a minimiser of Ĉ costs at most 2R_n(loss(F)) + 2Mε(δ/2), or 2R_D(loss(F)) + 4Mε(δ/3), more "
    "than the best f.",
    BOUNDED,
    called="the Rademacher complexity",
    forms=tuple(
        tail("risk(erm(F)) - inf(risk(f), f in F)", bound, COSTS)
        for bound in (f"2*Rn(F) + 2*M*{epsilon(2)}", f"2*R(F) + 4*M*{epsilon(3)}")
    ),
)
SUPPLIED = Lemma(
    "supplied-complexity",
    "The given complexity",
    "Any upper bound may stand for a complexity in a bound on the expected cost.",
    ("the value is at least the complexity",),
)
