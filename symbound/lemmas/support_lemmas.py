"""Parameter sets."""

from symbound.derivation.steps import Form, Lemma

SUPPORT_LP_BALL = Lemma(
    "support-lp-ball",
    "Maximise over the ball",
    "Over ||w||_p <= B, the supremum of <w, v> is B ||v||_q with 1/p + 1/q = 1. For p <= 1, q is infinite. "
    "If w_j >= 0 is required, max(v_j, 0) replaces v_j.",
    ("p > 0", "B >= 0"),
    forms=(
        Form("sup(dot(w, v), norm(w, p) <= B) = B*norm(v, p/(p - 1))", "B >= 0; p > 1"),
        Form("sup(dot(w, v), norm(w, 1) <= B) = B*norm(v, inf)", "B >= 0"),
        Form("sup(dot(w, v), norm(w, inf) <= B) = B*norm(v, 1)", "B >= 0"),
        Form("sup(w*v, abs(w) <= B) = B*abs(v)", "B >= 0"),
        # A bias, whose supremum is over an interval.
        Form(
            "R(F) = ((u - l)/(2*n))*Esigma(abs(sum(sigma)))",
            "l <= u; sup(sum(sigma*f), f in F) = sup(w*sum(sigma), w in [l, u])",
        ),
    ),
)
SUPPORT_ELLIPSOID = Lemma(
    "support-ellipsoid",
    "Maximise over the ellipsoid",
    "Over (w - c)' A (w - c) <= B^2, the supremum of <w, v> is <c, v> + B sqrt(v' A^-1 v). "
    "For a singular A this holds with the pseudo-inverse if v is orthogonal to the null space; otherwise it "
    "is infinite.",
    ("A is symmetric and positive semidefinite", "B >= 0"),
    forms=(
        # For two weights, where A has the rows (a, b) and (b, c).
        Form(
            "sup(w*u + z*v, w in R, z in R, (w - p)^2*a + 2*b*(w - p)*(z - q) + c*(z - q)^2 <= B^2) = "
            "p*u + q*v + B*sqrt((c*u^2 - 2*b*u*v + a*v^2)/(a*c - b^2))",
            "a > 0; a*c > b^2; B > 0",
        ),
        # For any number of weights. The u(x) are the rows of the root of A, and v = Az.
        Form(
            "sum(dot(w - c, u(x))*dot(z, u(x))) <= abs(B)*sqrt(sum(dot(z, u(x))^2))",
            "sum(dot(w - c, u(x))^2) <= B^2",
        ),
    ),
)
SUPPORT_FINITE = Lemma(
    "support-finite",
    "Try each element",
    "Over a finite set, the supremum is the largest of the values.",
    ("the set is not empty",),
)
SUPPORT_BOX = Lemma(
    "support-box",
    "Maximise over the box",
    "Over l <= w <= u, the supremum of <w, v> is the sum of c_j v_j + r_j |v_j|, "
    "with midpoints c = (l + u)/2 and half-widths r = (u - l)/2.",
    ("no constraint links two coordinates", "l <= u"),
    forms=(
        *(
            Form(
                f"sup(w*v, w in {ends[0]}l, u{ends[1]}) = ((l + u)/2)*v + ((u - l)/2)*abs(v)",
                "l <= u" if ends == "[]" else "l < u",
            )
            for ends in ("[]", "[)", "(]", "()")
        ),
        # Without an end on one side, the supremum is infinite unless the premise holds.
        Form("sup(w*v, w in [l, inf)) = l*v", "v <= 0"),
        Form("sup(w*v, w in (-inf, u]) = u*v", "v >= 0"),
        Form("sup(w*v, w in R) = 0", "v = 0"),
    ),
)
SUPPORT_RKHS_BALL = Lemma(
    "support-rkhs-ball",
    "Maximise over the kernel ball",
    "Over the functions of norm at most B in the space of a kernel k, the supremum of the sum of σ_i f(x_i) "
    "is B sqrt(σ' K σ), where K is the Gram matrix of the sample.",
    ("the kernel is positive semidefinite", "B >= 0"),
)
SUPPORT_DUALITY = Lemma(
    "support-duality",
    "Maximise by duality",
    "Over Aw <= b, the supremum of <w, v> is the least <b, y> with A'y = v and y >= 0.",
    ("the set is not empty",),
)
SUPPORT_POLYTOPE = Lemma(
    "support-polytope",
    "Maximise over the polytope",
    "Over the hull of w_1, ..., w_k plus a cone, the supremum of <w, v> is the largest <w_j, v> if no "
    "direction of the cone has a positive inner product with v; otherwise it is infinite.",
    ("the set is not empty",),
)
SUPPORT_SIMPLEX = Lemma(
    "support-simplex",
    "Maximise over the simplex",
    "Over w >= 0 with sum B, the supremum of <w, v> is B max_j v_j. With sum at most B it is B max(0, max_j "
    "v_j).",
    ("B >= 0",),
)
