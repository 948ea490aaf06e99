"""Bias and variance."""

from symbound.derivation.steps import Form, Lemma

_RESIDUAL = "the label is a hypothesis plus a residual that is independent of the features"

EVERY_DATASET = Lemma(
    "every-dataset",
    "Sum over the datasets",
    "An expectation over n independent draws from a finite distribution is a sum over the multisets of n "
    "outcomes, each weighted by its multinomial probability.",
    ("the fit does not depend on the order of the points",),
)
OPTIMISM = Lemma(
    "optimism",
    "Subtract",
    "The optimism of a fit is the expectation of its expected cost less that of its empirical cost.",
)
COST_ON_TEST_POINT = Lemma(
    "cost-on-a-test-point",
    "Definition",
    "The mean over datasets of C(f_D) is the mean cost of f_D on a new point that is independent of the "
    "dataset.",
)
GIVEN_THE_INPUTS = Lemma(
    "given-the-inputs",
    "Condition on the inputs",
    "Given the inputs, the least-squares weights are Ay for a fixed matrix A, so they have mean A f* and "
    "covariance A diag(Var(y | x_i)) Aᵀ. Their covariance is the mean of that one, plus that of their mean.",
    ("no constraint on the weights", "of several minimisers, the one of least norm is taken"),
)
EMPIRICAL_MEAN = Lemma(
    "mean-of-empirical-cost",
    "Use linearity",
    "The empirical cost is the mean of the costs at the n points, so its expectation is the mean of theirs.",
    ("the cost is not negative, or has a mean",),
)
SAME_LAW = Lemma(
    "unbiased-empirical-cost",
    "Each point is like a test point",
    "If f is fixed before the dataset is drawn, cost(f(X_i), Y_i) has the law of cost(f(X), Y). So the "
    "empirical cost of f has expectation C(f).",
    ("f does not depend on the dataset", "every point has the law of a test point"),
    forms=(Form("E(mean(u(x))) = risk(u(x))"),),
)
CROWDED_INPUTS = Lemma(
    "crowded-inputs",
    "Nearly singular designs",
    "Least squares predicts Σ a_i y_i at x, where Σ a_i g(x_i) = g(x) for every combination g of the "
    "features. By Cauchy-Schwarz, Σ a_i² >= g(x)²/Σ g(x_i)². So if, with probability of order ε^k, some g is "
    "of order ε^q at all inputs but not small at x, the noisy prediction has no moments of order k/q or "
    "more.",
    (
        "no ridge and no constraint",
        "the design has full rank with probability 1",
        "near those inputs, their density and the noise stay away from 0",
    ),
)
INTERPOLATION = Lemma(
    "interpolating-fit",
    "Integrate over the dataset",
    "With as many points as weights and a design of full rank, least squares passes through every point. "
    "Cramer's rule gives the weights, and their moments are integrals over the points.",
    ("no ridge and no constraint", "the design has full rank with probability 1"),
)
GAUSS_RULE = Lemma(
    "gauss-rule",
    "Integrate numerically",
    "A Gauss-Legendre rule estimates the integral of a smooth function, and guarantees nothing.",
)
LABEL_MOMENTS = Lemma(
    "label-moments",
    "The optimal predictor",
    "Under the squared cost the optimal prediction at x is E[Y | x], and its expected cost there is Var(Y | "
    "x).",
    ("the label has a finite second moment",),
)
SAMPLE_VARIANCE = Lemma(
    "sample-variance",
    "The spread about a sample mean",
    "The mean squared distance of n independent copies of Z from their own mean has expectation "
    "(n - 1)/n · Var(Z).",
    ("Z has a finite second moment",),
    forms=(Form("E(mean((u(x) - mean(u(x)))^2)) = ((n - 1)/n)*risk((u(x) - risk(u(x)))^2)"),),
)
RESIDUAL_FREEDOM = Lemma(
    "residual-freedom",
    "Count the degrees of freedom",
    "Least squares with p weights projects the n labels on a subspace of dimension p. If the labels are a "
    "hypothesis plus uncorrelated errors of mean square r², the mean squared residual has expectation "
    "(n - p)/n · r².",
    ("no ridge and no constraint", "the design has full rank with probability 1", "n >= p"),
)
SIMULATED_COSTS = Lemma(
    "simulated-costs",
    "Simulate",
    "The mean over random datasets of the fit's cost on its own dataset estimates the expectation, and "
    "guarantees nothing.",
)
SAMPLE_MEAN = Lemma(
    "sample-mean",
    "A sample mean",
    "The mean of n independent copies of Z has expectation E[Z] and variance Var(Z)/n.",
    ("Z has a finite second moment",),
)
UNBIASED_FIT = Lemma(
    "least-squares-unbiased",
    "Least squares is unbiased",
    "If f* is in a linear class and the design has full rank, then given the inputs, the least-squares "
    "weights have those of f* as their mean. Without noise they are those of f*.",
    ("no ridge and no constraint", "full rank with probability 1", "the weights have a mean"),
)
SIMULATED_FITS = Lemma(
    "simulated-fits",
    "Simulate",
    "Over m independent datasets, the mean of the fitted curves estimates the mean predictor, and their "
    "sample variance v estimates the variance. The squared distance of their mean from f*, less v/m, "
    "estimates the squared bias. None of this guarantees anything.",
    ("the moments are finite",),
)
BIAS_VARIANCE = Lemma(
    "bias-variance",
    "Decompose",
    "At a fixed x, E(f_D(x) - Y)² = (E f_D(x) - f*(x))² + Var f_D(x) + Var(Y | x), where f*(x) = E[Y | x]. "
    "The average over x is taken last.",
    ("the squared cost", "finite second moments", "the test point is independent of the dataset"),
    forms=(
        # At one x, so that the label is all that varies at a new point.
        Form("E(risk((z(D) - y)^2)) = (E(z(D)) - risk(y))^2 + E((z(D) - E(z(D)))^2) + risk((y - risk(y))^2)"),
    ),
)
INFINITE_SPREAD = Lemma(
    "infinite-spread",
    "Bound by the variance",
    "The mean squared distance of a prediction from an independent label is at least the prediction's "
    "variance.",
    ("the test point is independent of the dataset",),
    forms=(Form("E((z(D) - E(z(D)))^2) <= E(risk((z(D) - y)^2))"),),
)
THREE_TERMS = Lemma(
    "three-terms",
    "Add the three terms",
    "A sum is known as well as the least known of its terms.",
    is_rule=True,
)
RANDOM_WEIGHTS = Lemma(
    "random-weights",
    "Only the weights are random",
    "If f_D(x) = g(x) + Σ w_j φ_j(x), its mean is g(x) + Σ E[w_j] φ_j(x), and its variance is "
    "Σ_j Σ_k Cov(w_j, w_k) φ_j(x) φ_k(x).",
    ("the weights have finite second moments",),
)
INVERSE_WISHART = Lemma(
    "inverse-wishart",
    "A normal design",
    "If S is the sum of z zᵀ over m independent z ~ N(0, Σ) in d dimensions, then E[S⁻¹] = Σ⁻¹/(m - d - 1). "
    "Least-squares slopes are unbiased, and their covariance is E[S⁻¹] times the mean square of the "
    "residual. An intercept centres the data, which leaves m = n - 1.",
    (_RESIDUAL, "m > d + 1"),
)
RANDOM_PROJECTION = Lemma(
    "random-projection",
    "Fewer points than weights",
    "With n < d points from N(0, s²I) in d dimensions, the least-norm fit is Pw* plus a term in the "
    "residuals, where P projects on a uniformly random subspace of dimension n. E[P] = (n/d) I, E[<Pw, x>²] "
    "= n((nd + d - 2)<w, x>² + (d - n)|w|²|x|²)/(d(d - 1)(d + 2)), and the other term has mean 0 and "
    "covariance n r²/(s² d (d - n - 1)) I, where r² is the mean square of the residual.",
    (_RESIDUAL, "the features are centred and isotropic", "n < d - 1, unless the residual is 0"),
)
WISHART_TAIL = Lemma(
    "inverse-wishart-tail",
    "Nearly singular designs",
    "The least singular value of a normal design with n points and p weights is below ε with probability of "
    "order ε^(|n - p| + 1). So the least-squares weights have no moments of order |n - p| + 1 or more.",
    (_RESIDUAL, "the residual is not 0"),
)
