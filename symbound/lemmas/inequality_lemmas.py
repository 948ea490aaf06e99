"""Test sets and inequalities."""

from symbound.derivation.steps import Form, Lemma
from symbound.lemmas.tail_formulas import (
    DECAY,
    ONE_COST,
    ONE_DIVERGENCE,
    ONE_GAP,
    ONE_GAP_BELOW,
    decay,
    epsilon,
    tail,
)

TEST_PREMISES = ("the test points are i.i.d.", "the predictor was fixed before they were seen")
_INDEPENDENT = "The values of {u(x)} at the points are independent, and lie between {a} and {b}."
_GAPS = ONE_GAP, ONE_GAP_BELOW
_VARIANCE = "sum((u(x) - mean(u(x)))^2)/(n - 1)"
_BINOMIAL = "binomial(n, k)*risk(u(x))^k*risk(1 - u(x))^(n - k)"

HOEFFDING = Lemma(
    "hoeffding",
    "Hoeffding's inequality",
    "With probability at least 1 - delta, the mean of a variable in [a, b] is at most its sample mean "
    "plus (b - a) sqrt(log(1/delta)/(2n)).",
    TEST_PREMISES,
    forms=(
        *(tail(gap, f"M*{epsilon()}", ONE_COST) for gap in _GAPS),
        *(decay(gap, "t", DECAY, "u(x) in [a, b]", _INDEPENDENT) for gap in _GAPS),
        decay(f"abs({ONE_GAP})", "t", f"2*{DECAY}", "u(x) in [a, b]", _INDEPENDENT),
    ),
)
EMPIRICAL_BERNSTEIN = Lemma(
    "empirical-bernstein",
    "Empirical Bernstein inequality (Maurer and Pontil)",
    "With probability at least 1 - delta, the mean of a variable in [0, M] is at most its sample mean "
    "plus sqrt(2 V log(2/delta)/n) + 7 M log(2/delta)/(3(n - 1)), where V is the unbiased sample variance.",
    (*TEST_PREMISES, "n is at least 2"),
    called="the empirical Bernstein inequality",
    forms=tuple(
        tail(
            gap, f"sqrt(2*({_VARIANCE})*log(2/delta)/n) + 7*M*log(2/delta)/(3*(n - 1))", f"{ONE_COST}; n >= 2"
        )
        for gap in _GAPS
    ),
)
CLOPPER_PEARSON = Lemma(
    "clopper-pearson",
    "Clopper-Pearson bound",
    "After k errors in n trials, with probability at least 1 - delta the error rate is at most the largest "
    "p with P(Bin(n, p) <= k) >= delta.",
    (*TEST_PREMISES, "the cost is 0 or 1"),
    called="the Clopper-Pearson interval",
    forms=tuple(
        tail("delta", f"sum({_BINOMIAL}, k, {ends})", "u(x) in {0, 1}")
        for ends in ("0, sum(u(x))", "sum(u(x)), n")
    ),
)
KL_INVERSION = Lemma(
    "kl-inversion",
    "Chernoff's bound in kl form",
    "With probability at least 1 - delta, the mean of a variable in [0, 1] is at most the largest p with "
    "kl(sample mean, p) <= log(1/delta)/n.",
    TEST_PREMISES,
    forms=tuple(tail(f"indicator({gap} > 0)*{ONE_DIVERGENCE}", "log(1/delta)/n", ONE_COST) for gap in _GAPS),
)
CERTIFIED_LIMIT = Lemma(
    "certified-limit",
    "Solve numerically",
    "A monotone condition that interval arithmetic shows to fail at one point fails beyond it too.",
)
LEAST_COUNT = Lemma(
    "least-count",
    "What is asked",
    "The answer is the least whole number such that the inequality holds for it and for every larger one.",
    is_rule=True,
)
LAST_FAILURE = Lemma(
    "last-failure",
    "The last failure",
    "Interval arithmetic proves an inequality on a whole range of integers at once.",
)
BISECTION = Lemma(
    "bisection",
    "Bisection",
    "A side that never increases stays below a constant once it is below it.",
    ("the side never increases",),
)
REARRANGE = Lemma(
    "rearrange",
    "Rearrange",
    "Adding a term to both sides, or multiplying both by a positive factor, keeps an inequality. "
    "A negative factor reverses it.",
    forms=(
        Form("indicator(a + c <= b + c) = indicator(a <= b)"),
        Form("indicator(c*a <= c*b) = indicator(a <= b)", "c > 0"),
        Form("indicator(c*a <= c*b) = indicator(a >= b)", "c < 0"),
    ),
)
BOTH_SIDES = Lemma(
    "monotone-map",
    "Apply a function to both sides",
    "A strictly increasing function keeps an inequality, and a strictly decreasing one reverses it.",
    ("both sides lie where the function is strictly monotone",),
)
QUADRATIC = Lemma(
    "quadratic-formula",
    "Quadratic formula",
    "a t^2 + b t + c has one positive root, (-b + sqrt(b^2 - 4ac))/(2a). It is negative from 0 up to that "
    "root, and positive beyond.",
    ("a > 0", "c < 0"),
    forms=(Form("sign(a*t^2 + b*t + c) = sign(t - (-b + sqrt(b^2 - 4*a*c))/(2*a))", "a > 0; c < 0; t >= 0"),),
)
ROUND_UP = Lemma(
    "round-up",
    "Round up",
    "A whole number is at least t exactly when it is at least ceil(t).",
    forms=(
        Form("indicator(floor(m) >= t) = indicator(floor(m) >= ceil(t))"),
        Form("indicator(floor(m) > t) = indicator(floor(m) > floor(t))"),
    ),
)
THRESHOLD = Lemma(
    "threshold",
    "What is asked",
    "The answer is the end of the interval of positive numbers on which the inequality holds.",
)
READ_OFF = Lemma("read-off", "Read off the threshold", "The numbers above or below t end at t.")
ONE_CROSSING = Lemma(
    "one-crossing",
    "Locate the crossing",
    "A continuous, strictly monotone function whose ends differ in sign has exactly one zero.",
    ("the sides differ everywhere else",),
)
ONE_POWER = Lemma(
    "one-power",
    "Bound the count by one power",
    "A polynomial of degree p in n is at most n^p times the sum of its positive coefficients.",
    ("n >= 1",),
    forms=(
        # One term at a time, and then under a logarithm.
        Form("q + c*m^k <= (a + max(c, 0))*m^p", "m >= 1; k <= p; q <= a*m^p"),
        Form("log(q) <= log(a) + p*log(m)", "m >= 1; q > 0; q <= a*m^p"),
    ),
)
ONE_ROOT = Lemma(
    "one-root",
    "Put all terms under one root",
    "sqrt(u_1) + ... + sqrt(u_k) <= sqrt(k (u_1 + ... + u_k)), by the Cauchy-Schwarz inequality.",
    ("no u_i is negative",),
    forms=(
        Form("sum(sqrt(u(x))) <= sqrt(n*sum(u(x)))", "u(x) >= 0"),
        # One term at a time: a is the sum of the first k.
        Form("sqrt(k*a) + sqrt(b) <= sqrt((k + 1)*(a + b))", "k >= 0; a >= 0; b >= 0"),
    ),
)
LOG_TANGENT = Lemma(
    "log-tangent",
    "Solve past the logarithm",
    "Every n >= 2a log(2a) + 2b has n >= a log n + b, since log n lies below its tangent at 2a.",
    ("a > 0",),
    forms=(Form("a*log(m) + b <= m", "a > 0; m > 0; m >= 2*a*log(2*a) + 2*b"),),
)
