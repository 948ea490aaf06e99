"""Bounds for linear classes, kernels and networks."""

from symbound.derivation.steps import Form, Lemma

DUDLEY = Lemma(
    "dudley",
    "Dudley's integral",
    "If N(t) balls of radius t cover F in the root-mean-square distance on the sample, and all of F is "
    "within c of one function, then R <= (12/sqrt(n)) times the integral of sqrt(log N(t)) from 0 to c/2.",
)
COVERING_NUMBER = Lemma(
    "covering-number",
    "Cover the parameters",
    "A subset of a ball of radius r in k dimensions is covered by (1 + 2r/s)^k balls of radius s about its "
    "own points. So a class that is L-Lipschitz in such parameters has N(t) <= (1 + 2rL/t)^k.",
)
KERNEL_TRACE = Lemma(
    "kernel-trace",
    "The trace",
    "E σ'Kσ = tr K. So the ball of radius B in the space of a kernel has R <= B sqrt(tr K)/n.",
    ("the kernel is positive semidefinite",),
    forms=(
        # The kernel is the inner product of the features u(x).
        Form("Esigma(dot(sum(sigma*u(x)), sum(sigma*u(x)))) = sum(dot(u(x), u(x)))"),
    ),
)
RELU_TWO_LAYER = Lemma(
    "relu-two-layer",
    "Keep the best unit",
    "Networks Σ w_j relu(<u_j, x>) of any width with Σ |w_j| ||u_j||_2 <= B have R <= 2B sqrt(Σ ||x_i||²)/n.",
    ("hidden biases are part of u_j",),
)
GOLOWICH_DEPTH = Lemma(
    "golowich-depth",
    "Peel off the layers",
    "ReLU networks with D weight matrices of Frobenius norms at most M_j have R <= (sqrt(2D log 2) + 1) "
    "M_1 ... M_D sqrt(Σ ||x_i||²)/n.",
    ("there are no biases", "the activation is 1-Lipschitz and positively homogeneous"),
)
LINEAR_L2 = Lemma(
    "linear-l2",
    "The cross terms vanish",
    "E||Σ σ_i x_i||² = Σ ||x_i||². So linear functions with ||w||_2 <= B have R <= B sqrt(Σ ||x_i||²)/n.",
    forms=(
        Form("Esigma(norm(sum(sigma*u(x)), 2)^2) = sum(norm(u(x), 2)^2)"),
        Form("Esigma(sum(sigma*u(x))^2) = sum(u(x)^2)"),
    ),
)
LINEAR_L1 = Lemma(
    "linear-l1",
    "Massart's lemma for the columns",
    "With c_j the Euclidean norm of column j, linear functions with ||w||_1 <= B have R <= B max_j c_j "
    "sqrt(2 log(2d))/n.",
)
LINEAR_LP = Lemma(
    "linear-lp",
    "From columns to points",
    "If ||x_i||_q <= ρ for all i, the Euclidean norms of the columns have q-norm at most ρ n^max(1/2, 1/q).",
)
