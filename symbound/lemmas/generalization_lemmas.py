"""Generalization bounds."""

from symbound.derivation.steps import Lemma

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

COST_LOSS_CLASS = Lemma(
    "cost-loss-class",
    "A cost of two predictions",
    "If predictions are -1 or +1, and changing one changes its cost by at most Δ, the loss class has at most "
    "Δ/2 times the complexity of the class.",
    ("the class has two outputs",),
)
FINITE_CLASS = Lemma(
    "finite-class",
    "Union bound over a finite class",
    _EVERY + "one of N hypotheses has C <= Ĉ + M sqrt(log(N/δ)/(2n)).",
    BOUNDED,
    called="the union bound for a finite class",
)
FINITE_CLASS_REALIZABLE = Lemma(
    "finite-class-realizable",
    "Union bound for a predictor without errors",
    _EVERY + "one of N hypotheses that makes no error on the sample has C <= log(N/δ)/n.",
    (*PREMISES, "the cost is 0-1"),
    called="the union bound for a predictor without errors",
)
OCCAM = Lemma(
    "occam",
    "Occam's razor",
    _EVERY + "f has C <= Ĉ + M sqrt(log(1/(p(f) δ))/(2n)).",
    (*BOUNDED, "the weights p were fixed beforehand, and add up to at most 1"),
)
VC_MOHRI = Lemma(
    "vc-mohri",
    "The VC bound through Massart's lemma",
    _EVERY + "f has C <= Ĉ + sqrt(2 log Π(n)/n) + sqrt(log(1/δ)/(2n)).",
    _BINARY,
    called="the VC bound that follows from Massart's lemma",
)
VC_VAPNIK = Lemma(
    "vc-vapnik",
    "The Vapnik-Chervonenkis bound",
    _EVERY + "f has |C - Ĉ| <= sqrt((8/n) log(4Π(2n)/δ)).",
    _BINARY,
    called="the Vapnik-Chervonenkis bound",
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
)
MCERA_MCRAPPER = Lemma(
    "mcera-mcrapper",
    "Monte Carlo Rademacher bound (MCRapper)",
    "With probability at least 1 - δ, every f has |C - Ĉ| <= 2r + sqrt(Mλ(4nr + Mλ))/n + Mλ/n + "
    "M sqrt(λ/(2n)), where λ = log(4/δ) and r = max(0, R + M sqrt(λ/(2mn))).",
    _DRAWN,
    called="the MCRapper bound",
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
)
PAC_BAYES_MCALLESTER = Lemma(
    "pac-bayes-mcallester",
    "PAC-Bayes bound (McAllester)",
    _POSTERIOR + "C(Q) <= Ĉ(Q) + sqrt((KL(Q, P) + log(2 sqrt(n)/δ))/(2n)).",
    _PAC_BAYES,
    called="McAllester's PAC-Bayes bound",
)
LECTURE_THEOREM = Lemma(
    "lecture-theorem",
    "Rademacher bound for classifiers",
    _WITH + "every f has C <= Ĉ + R_n(F) + ε(δ), or C <= Ĉ + R_D(F) + 3ε(δ/2).",
    (*PREMISES, "predictions and labels are -1 or +1", "the cost is 0-1"),
    called="the Rademacher bound for classifiers",
)
MARGIN = Lemma(
    "margin",
    "Margin bound",
    _WITH + "every f has P(y f(x) <= 0) <= Ĉ_ρ + (2/ρ)R_n(F) + ε(δ), or with R_D(F) and 3ε(δ/2).",
    (*PREMISES, "labels are -1 or +1", "ρ > 0 was fixed beforehand"),
    called="the margin bound",
)
SQUARED_LOSS = Lemma(
    "squared-loss",
    "Bound for the squared cost",
    _WITH + "every f has C <= Ĉ + 4DR_n(F) + D²ε(δ), or with R_D(F) and 3D²ε(δ/2).",
    (*PREMISES, "|f(x) - y| <= D on the whole support"),
    called="the Rademacher bound for the squared cost",
)
LIPSCHITZ_REGRESSION = Lemma(
    "lipschitz-regression",
    "Bound for a Lipschitz cost",
    _WITH + "every f has C <= Ĉ + 2μR_n(F) + Mε(δ), or with R_D(F) and 3Mε(δ/2).",
    (*BOUNDED, "the cost is μ-Lipschitz in the prediction"),
    called="the Rademacher bound for a Lipschitz cost",
)
RADEMACHER_EXPECTED = Lemma(
    "rademacher-expected",
    "Rademacher bound",
    _WITH + "every f has C <= Ĉ + 2R_n(loss(F)) + Mε(δ).",
    BOUNDED,
    called="the Rademacher bound for a bounded cost",
)
RADEMACHER_EMPIRICAL = Lemma(
    "rademacher-empirical",
    "Empirical Rademacher bound",
    _WITH + "every f has C <= Ĉ + 2R_D(loss(F)) + 3Mε(δ/2).",
    BOUNDED,
    called="the empirical Rademacher bound for a bounded cost",
)
RADEMACHER_EMPIRICAL_SHARP = Lemma(
    "rademacher-empirical-sharp",
    "Sharper empirical Rademacher bound",
    _WITH + "every f has C <= Ĉ + 2R_D(loss(F)) + 2Mε(δ).",
    BOUNDED,
    called="the sharper empirical Rademacher bound",
)
ERM_EXCESS_RISK = Lemma(
    "erm-excess-risk",
    "Excess risk of ERM",
    _WITH + "a minimiser of Ĉ costs at most 2R_n(loss(F)) + 2Mε(δ/2), or 2R_D(loss(F)) + 4Mε(δ/3), more "
    "than the best f.",
    BOUNDED,
    called="the Rademacher complexity",
)
SUPPLIED = Lemma(
    "supplied-complexity",
    "The given complexity",
    "Any upper bound may stand for a complexity in a bound on the expected cost.",
    ("the value is at least the complexity",),
)
