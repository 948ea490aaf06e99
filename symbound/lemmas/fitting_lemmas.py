"""Fits and choosing a class."""

from symbound.derivation.steps import Form, Lemma

SRM = Lemma(
    "srm",
    "Share the failure probability among the classes",
    "If the bound for class k fails with probability at most w_k δ, and the weights w_k add up to at most 1, "
    "then with probability at least 1 - δ all of the bounds hold at once.",
    ("the classes and their weights were fixed before the sample was seen",),
)
K_FOLD = Lemma(
    "k-fold",
    "Definition",
    "The k-fold score of a class is the mean, over the folds, of the mean cost on a fold of the predictor "
    "that is fitted without it.",
    ("no fold is empty", "no point of a fold is used in its fit"),
)
LEAST_SCORE = Lemma("least-score", "Choose the class", "Cross-validation picks a class whose score is least.")
PROPORTIONAL_SAMPLE = Lemma(
    "proportional-sample",
    "Fit the distribution as a sample",
    "On a sample that holds each outcome in proportion to its probability, the empirical cost is the "
    "expected cost.",
    ("the outcomes are finitely many", "their probabilities are rational"),
)
CROSSINGS = Lemma(
    "cut-at-crossings",
    "Cut where the better output changes",
    "On a stretch where one output is never worse than the other, moving a boundary in its favour cannot "
    "raise the expected cost. So some best classifier with at most k changes of label has them at the ends "
    "of such stretches.",
    ("the point has a density", "the class compares it with parameters"),
)
BEST_LABELING = Lemma(
    "best-labeling",
    "Only the labels matter",
    "The empirical cost of a classifier depends only on the labels that it gives the sample, and a class "
    "gives finitely many labelings.",
)
CHEAPEST_CHANGES = Lemma(
    "cheapest-changes",
    "Place the changes of label",
    "If the labelings are those that change at most k times along a feature, the cheapest one for the first "
    "points extends a cheapest one with a change fewer. So dynamic programming finds the best.",
    ("the class compares one feature with parameters that are free to pass every point",),
)
NO_REGRET = Lemma(
    "cheapest-everywhere",
    "Get every point right",
    "A labeling that gives each point its cheapest output has the least cost of all.",
    ("the class gives that labeling",),
    forms=(Form("inf(sum(f), f in F) = sum(u(x))", "u(x) in F; u(x) <= F"),),
)
DUALITY_GAP = Lemma(
    "duality-gap",
    "Enclose the minimum",
    "A convex cost lies above its tangents. So the least value of the objective is at least that of any sum "
    "of tangents, one for each point, and at most its value at any allowed weights.",
    ("the cost is convex", "the formula is linear in its parameters"),
)
SUBGRADIENT = Lemma(
    "subgradient-optimality",
    "Meet the optimality conditions",
    "Weights minimise a convex objective if each point's cost has a tangent there such that no allowed move "
    "lowers the sum of the tangents and the penalty. At a kink, any slope between the two sides will do.",
    ("the cost is convex", "the formula is linear in its parameters"),
)
SEPARATION = Lemma(
    "separation",
    "Scale up the weights",
    "If an allowed direction lowers no margin y f(x) and raises some, the logistic cost of those points "
    "falls to 0 along it. The infimum is that over the other points, and it is not attained.",
    ("the direction is not penalised",),
)
EXCESS_SPLIT = Lemma(
    "excess-risk-split",
    "Split the excess risk",
    "C(f) - C(f*) is the approximation error, inf C over the class less C(f*), plus the estimation error, "
    "C(f) less that infimum. Neither is negative.",
    ("f is in the class",),
    forms=(
        # G holds the costs of all predictors, and F those of the class.
        Form("risk(u(x)) - c = (inf(risk(f), f in F) - c) + (risk(u(x)) - inf(risk(f), f in F))"),
        Form("inf(risk(f), f in F) <= risk(u(x))", "u(x) in F"),
        Form("inf(risk(f), f in G) <= inf(risk(f), f in F)", "subset(F, G)"),
    ),
)
PYTHAGORAS = Lemma(
    "excess-quadratic",
    "Compare the weights",
    "If w* solves the normal equations Gw = b, the expected squared cost at w passes that at w* by "
    "(w - w*)'G(w - w*).",
)
EVERY_HYPOTHESIS = Lemma(
    "every-hypothesis",
    "Try every hypothesis",
    "Over finitely many hypotheses, the least cost is the smallest of their costs.",
    ("the class is not empty",),
)
POINT_BY_POINT = Lemma(
    "point-by-point",
    "Choose at each point",
    "If the class holds every function into a set, the prediction at each distinct point can be chosen on "
    "its own.",
)
DEFINITION = Lemma(
    "empirical-risk-minimisation",
    "Definition",
    "Empirical risk minimisation picks a hypothesis whose mean cost on the sample is least.",
    ("the class is not empty",),
    is_rule=True,
)
BEST_CASE = Lemma(
    "best-case",
    "Fit each case",
    "The least cost over a union of classes is the smallest of the least costs over each.",
    forms=(Form("inf(a(f), f in union(F, G)) = min(inf(a(f), f in F), inf(a(f), f in G))"),),
)
REPRESENTER = Lemma(
    "representer",
    "Use the representer theorem",
    "Projecting f onto the span of the functions k(x_i, .) keeps its values on the sample and does not raise "
    "its norm. So f may be taken as the sum of a_i k(x_i, .), whose squared norm is a'Ka.",
    ("k is a positive semidefinite kernel",),
)
BRANCH_AND_BOUND = Lemma(
    "branch-and-bound",
    "Enclose the minimum",
    "If boxes cover the parameter set, the least value of a function is at least the smallest of its lower "
    "bounds on the boxes, and at most its value at any allowed point.",
)
MATRIX_FORM = Lemma(
    "matrix-form",
    "Write it with a matrix",
    "If f(x_i) is row i of X times w, the sum of the squared errors is ||Xw - y||^2.",
    ("the formula is linear in its parameters",),
)
NORMAL_EQUATIONS = Lemma(
    "normal-equations",
    "Solve the normal equations",
    "For a positive semidefinite G, the minimisers of w'Gw - 2b'w + c are the solutions of Gw = b, and the "
    "minimum is c - b'w. Any two of them differ by a vector of the null space of G.",
    ("some solution meets the constraints",),
    forms=(
        # For one weight.
        Form("inf(a*w^2 - 2*b*w + c, w in R) = c - b*v", "a >= 0; b = a*v"),
        # For several. The u(x) are the rows of the root of G, and b = Gv. The sides are equal at w = v.
        Form("sum(dot(w, u(x))^2) - 2*sum(dot(w, u(x))*dot(v, u(x))) + c >= c - sum(dot(v, u(x))^2)"),
    ),
)
FIRST_ORDER = Lemma(
    "first-order-optimality",
    "Meet the optimality conditions",
    "A point w minimises a smooth convex function over a convex set if and only if <g, v - w> >= 0 for all v "
    "in the set, where g is the gradient at w. For a polyhedron it is enough to try its corners and rays.",
    ("the function and the set are convex",),
)
SECOND_MOMENTS = Lemma(
    "second-moments",
    "Multiply out the square",
    "If f(x) = w'φ(x), then E[(f(x) - y)^2] = w'Gw - 2b'w + E[y^2], with G = E[φφ'] and b = E[yφ].",
    ("the second moments are finite",),
    forms=(
        # z(x) is the label, less any part of the formula that holds no weight.
        Form(
            "risk((dot(w, u(x)) - z(x))^2) = risk(dot(w, u(x))^2) - 2*dot(w, risk(z(x)*u(x))) + risk(z(x)^2)"
        ),
    ),
)
