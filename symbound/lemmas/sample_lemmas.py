"""Expected complexity."""

from symbound.derivation.steps import Form, Lemma

BINOMIAL_COUNT = Lemma(
    "binomial-count",
    "Count each point",
    "Among n independent draws, a point of probability p occurs m times with probability "
    "C(n, m) p^m (1 - p)^(n - m).",
)
CONVOLUTION = Lemma(
    "convolution",
    "The law of a sum",
    "If independent terms take the whole number k with probability q_k, their sum over n terms takes m with "
    "the probability that is the coefficient of z^m in (Σ q_k z^k)^n.",
    ("the values are whole numbers, after scaling",),
)
CHI_MEAN = Lemma(
    "chi-mean",
    "The length of a normal vector",
    "A vector of d independent standard normal coordinates has mean length sqrt(2) Γ((d + 1)/2)/Γ(d/2).",
    ("the coordinates are independent", "they are centred normal, with one standard deviation"),
)
NORMAL_LENGTH = Lemma(
    "normal-length",
    "The length as an integral",
    "‖u‖ is the integral over t > 0 of (1 - exp(-t‖u‖²/2))/sqrt(2π t³). For a normal u with mean μ and "
    "covariance C, that exponential has mean exp(-t<μ, (I + tC)^-1 μ>/2)/sqrt(det(I + tC)).",
    ("the features are jointly normal",),
)
DEFINITION = Lemma(
    "expected-rademacher",
    "Definition",
    "The Rademacher complexity R_n is the expectation of the empirical one over samples of n independent "
    "points from the distribution.",
    ("n >= 1",),
    forms=(Form("Rn(F) = E(R(F))", why="Average the empirical complexity over the sample."),),
    is_rule=True,
)
LAPLACE_SUM = Lemma(
    "laplace-sum",
    "A sum of Laplace variables",
    "A sum of n independent Laplace variables of scale 1 is a centred normal variable whose variance is "
    "twice a Gamma(n) variable. Its absolute value has mean 2 Γ(n + 1/2)/(sqrt(π) Γ(n)).",
)
NORMAL_MAXIMUM = Lemma(
    "normal-maximum",
    "The largest of normal variables",
    "For independent centred normal u_j with standard deviations s_j, E max |u_j| is the integral over t > 0 "
    "of 1 - Π erf(t/(s_j sqrt(2))). For two of them, it is sqrt(2 (s_1² + s_2²)/π).",
    ("the features are independent and centred normal",),
)
NET_COUNTS = Lemma(
    "net-counts",
    "Gather equal points",
    "If z_k is the sum of the signs of the points that equal the outcome u_k, then Σ σ_i f(x_i) is "
    "Σ z_k f(u_k). The vector z is a walk of n steps, each up or down in coordinate k with probability "
    "p_k/2.",
    ("the distribution has finitely many outcomes",),
)
NORMAL_SUM = Lemma(
    "normal-sum",
    "A sum of normal variables",
    "If the a_i are independent and normal with mean 0 and standard deviation s, then Σ σ_i a_i is normal "
    "with mean 0 and standard deviation s sqrt(n), and its absolute value has mean s sqrt(2n/π).",
    ("the a_i are centred normal",),
)
FOLDED_NORMAL = Lemma(
    "folded-normal",
    "Condition on the signs",
    "If Z is normal with mean t and standard deviation τ, then E|Z| = τ sqrt(2/π) exp(-t²/(2τ²)) + "
    "t erf(t/(τ sqrt(2))).",
    ("τ > 0",),
)
ORDER_ONLY = Lemma(
    "order-only",
    "Only the order matters",
    "If a class gives the same labelings on any n distinct points of a line, taken in order, its empirical "
    "complexity is the same on all such samples. Under a continuous distribution that is R_n.",
    ("the feature has no atoms", "the class can cut anywhere in the feature's range"),
)
WALK_IN_A_STRIP = Lemma(
    "walk-in-a-strip",
    "A walk between two walls",
    "The walks that end at s and touch neither of two walls are counted by an alternating sum of binomial "
    "coefficients, one for each reflection of s in the walls.",
)
BEST_CHANGES = Lemma(
    "best-changes",
    "Follow the best scores",
    "The best score of the first k points with at most c changes of label follows from those of k - 1 points "
    "with c and with c - 1 changes. So the gaps between these scores are a Markov chain.",
)
MULTISETS = Lemma(
    "multisets",
    "List the samples",
    "The empirical complexity does not depend on the order of the points. A sample in which outcome k occurs "
    "m_k times has probability n!/(Π m_k!) Π p_k^m_k.",
    ("the distribution has finitely many outcomes",),
)
SAMPLED_POINTS = Lemma(
    "sampled-points",
    "Simulate",
    "If all predictions lie in an interval of width c, replacing one point and its sign moves the centred "
    "supremum of (1/n) Σ σ_i f(x_i) by at most c/n. By McDiarmid's inequality, its mean over m independent "
    "samples is within c sqrt(log(2/δ)/(2nm)) of R_n with probability at least 1 - δ.",
    ("the interval holds the predictions on the whole support", "m is fixed beforehand"),
)
SIMULATED_MEAN = Lemma(
    "simulated-mean",
    "Simulate",
    "The mean of the supremum over random samples and signs estimates R_n, and guarantees nothing.",
)
THRESHOLD_WINDOW = Lemma(
    "threshold-window",
    "Count the points in reach",
    "If a threshold moves in an interval of probability p, the points outside it have fixed labels and add a "
    "sum of mean 0. The number inside is binomial, and on those the threshold can cut anywhere.",
    ("the feature has no atoms", "no absolute value"),
)
TIED_WALK = Lemma(
    "tied-walk",
    "Walk along the outcomes",
    "Let z_k be the sum of the signs at the k-th smallest outcome, and H_k = max(H_(k-1) + z_k, 0) with "
    "H_0 = 0. Apart from a sum of mean 0, the best threshold scores twice the last H_k.",
    ("the distribution has finitely many outcomes", "the class can cut anywhere", "no absolute value"),
)
IRWIN_HALL = Lemma(
    "irwin-hall",
    "A sum of uniform variables",
    "For a sum T of n independent variables uniform on [0, 1], E max(z - T, 0) is the sum over k <= z of "
    "(-1)^k C(n, k) (z - k)^(n+1)/(n + 1)!. That is the integral of the Irwin-Hall distribution function.",
)
