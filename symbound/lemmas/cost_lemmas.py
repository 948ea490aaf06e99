"""Expected costs and optimal predictors."""

from symbound.derivation.steps import Lemma

EMPIRICAL_COST = Lemma(
    "empirical-cost",
    "Definition",
    "The empirical cost of a predictor is Ĉ(f) = (1/n) Σ_i cost(f(x_i), y_i).",
    is_rule=True,
)
EXPECTED_COST = Lemma(
    "expected-cost",
    "Definition",
    "The expected cost of a predictor is C(f) = E[cost(f(x), y)].",
    is_rule=True,
)
TOTAL_EXPECTATION = Lemma(
    "total-expectation",
    "Sum over the outcomes",
    "If exactly one of finitely many events A_k occurs, then E[g] = Σ_k P(A_k) E[g | A_k].",
)
NORMAL_COMBINATION = Lemma(
    "normal-combination",
    "Combine normal variables",
    "An affine combination u of independent normal variables is normal, and what is left of each after "
    "its linear regression on u is independent of u.",
)
MOMENTS = Lemma("moments", "Put in the moments", "The mean of a polynomial Σ_k c_k v^k is Σ_k c_k E[v^k].")
DENSITY = Lemma(
    "mean-by-density",
    "Write the mean as an integral",
    "If v has the density p, then E[g(v)] = ∫ g(v) p(v) dv, and the integral may be split at any points.",
)
ANTIDERIVATIVE = Lemma(
    "antiderivative",
    "Integrate",
    "The integral of a continuous function is the difference of an antiderivative between the ends.",
    ("the integrand has no kink or pole between the ends",),
)
CERTIFIED_INTEGRAL = Lemma(
    "certified-integral",
    "Integrate numerically",
    "Quadrature in ball arithmetic, with a bound on its error and on the tails, encloses an integral.",
)
SAMPLED_MEAN = Lemma(
    "sampled-mean",
    "Simulate",
    "By Hoeffding's inequality, the mean of m independent values in an interval of width c is within "
    "c sqrt(log(2/δ)/(2m)) of their expectation with probability at least 1 - δ.",
    ("the interval holds the values on the whole support", "m is fixed beforehand"),
)
ESTIMATED_MEAN = Lemma(
    "estimated-mean",
    "Simulate",
    "The mean of independent values estimates their expectation, and guarantees nothing.",
)
POINTWISE = Lemma(
    "bayes-cost",
    "Decide at each point",
    "C(f) is the mean over x of E[cost(f(x), y) | x]. So a predictor is optimal if it minimises this "
    "conditional cost at each x, and the least expected cost is the mean of the minimum.",
)
POSTERIOR = Lemma(
    "label-given-point",
    "Condition on the point",
    "The law of y given x is p(x, y)/p(x). The divisor is the same for all predictions, so it does not "
    "affect which is best.",
)
CHEAPEST = Lemma(
    "cheapest-action",
    "Compare the predictions",
    "Among finitely many predictions, one is optimal at x exactly if its conditional cost is at most that "
    "of every other.",
)
CONDITIONAL_MEAN = Lemma(
    "conditional-mean",
    "Take the conditional mean",
    "If cost(f, y) = A(y) f² + B(y) f + C(y) with A > 0, the conditional cost is least at "
    "-E[B | x]/(2 E[A | x]), and on an interval at the nearest point to that. For the squared cost it "
    "is E[y | x].",
    ("the conditional means are finite",),
)
CONDITIONAL_QUANTILE = Lemma(
    "conditional-quantile",
    "Take a conditional quantile",
    "If a unit of underestimate costs u > 0 and a unit of overestimate costs v > 0, the optimal predictions "
    "are the u/(u + v)-quantiles of y given x. For the absolute cost they are the medians.",
)
CORNERS = Lemma(
    "corner-actions",
    "Compare the corners",
    "A continuous piecewise linear function that is bounded below on a closed interval is least at a kink "
    "or at an end.",
)
TURNING_POINTS = Lemma(
    "turning-points",
    "Follow the slope",
    "A piecewise smooth function can be least only at a jump, at an end, where it is flat, or where its "
    "slope turns from negative to positive.",
)
