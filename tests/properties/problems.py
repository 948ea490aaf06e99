"""Random problems with symbols, as plain data for `sb.ask`, and the same problems with numbers.

A template marks each name that may stay a symbol with $. Its numbers come from the range that a reader
would give the name, and never from what a derivation assumed.
"""

import random
import re
from dataclasses import dataclass, replace

import sympy as sp

REAL, POSITIVE = [1, -2, -1, -0.5, 0, 0, 0.5, 2, 3], [1, 0.1, 0.5, 2, 3, 10]
RANGES = {
    **{name: (f"{name} in R", REAL) for name in ("a", "b", "c")},
    **{name: (f"{name} > 0", POSITIVE) for name in ("B", "C", "M", "r", "s", "rho", "lam")},
    **{name: (f"0 <= {name} <= 1", [0.3, 0, 0.1, 0.5, 0.75, 1]) for name in ("p", "h")},
    "q": ("0 < q < 1", [0.3, 0.01, 0.5, 0.9]),
    "lo": ("lo in R", [-1, -3, -0.5, 0, 0.5]),
    "hi": ("hi in R", [1, 0.75, 2, 4]),
    "P": ("P >= 1", [2, 1, 1.5, 3]),
    "K": ("K >= 0", [2, 0, 0.5, 40]),
    "eps": ("eps > 0", [0.1, 0.01, 0.3, 0.5, 0.9, 1, 2]),
    "delta": ("0 < delta < 1", [0.05, 0.001, 0.1, 0.5, 0.9]),
    "N": ("N >= 1", [10, 1, 2, 3, 1000]),
    "V": ("V >= 1", [3, 1, 2, 10, 50]),
    "d": ("d >= 1", [2, 1, 3]),
    "n": ("n >= 1", [4, 1, 2, 2, 3, 3, 5, 6]),
    "m": ("m >= 1", [100, 1, 2, 3, 10, 30, 1000]),
}
MARKED = re.compile(r"\$([A-Za-z]+)")


def typed(text):
    formula, _, where = text.partition(" : ")
    return {"class": formula, "where": where}


def several(text):
    return [line.strip() for line in text.replace("\n", " || ").split("||") if line.strip()]


RANGES_OF_ONE = several("""
    # in [-$B, $B] || # in [-$B, $B] || # in [-1, 1] || # in [0, $B] || # in [$lo, $hi] || # in [$a, $b]
    # in [$a - $r, $a + $r] || # in {$a, $b} || # in {-1, 0, $B} || # in (0, $B) || # in [1, 2]
    abs(#) <= $B || #^2 <= $B || # in [-1, $a] || # >= $a || # in R || # in [-2, -1] or # in [0, $B]
""")
RANGES_OF_TWO = several("""
    u, v in [-$B, $B] || u^2 + v^2 <= $B^2 || abs(u) + abs(v) <= $B || u, v >= 0; u + v = $B
    (u - $a)^2 + v^2 <= $r || u, v in [0, 1]; u + v <= $B || u^2/$B^2 + v^2/$C^2 <= 1 || 0 <= u <= v <= $B
""")
RANGES_OF_VECTORS = several("""
    norm(w, 2) <= $B || norm(w, 2) <= $B || norm(w, 1) <= $B || norm(w, inf) <= $B || norm(w, 3) <= $B
    norm(w, 2) = $B || w >= 0; sum(w) = $B || w >= 0; sum(w) <= 1 || w >= 0; norm(w) <= $B || norm(w) <= 1
    $lo <= w <= $hi || norm(w - 1) <= $B || norm(w, 3/2) <= 1 || 0 <= w <= 1 || w in {-1, 1}^d
    norm(w, $P) <= $B || norm(w - $a, 1) <= $B || w in {0, $B}^d || sum(w) = 1; w >= 0 || dot(w, w) <= $B
""")
LINEAR = several("""
    u*x || u*x || u || u + v*x || u + v*x || u*x + v*x^2 || u*x + $c || u*(x - $c) || u*abs(x) + v
    u*x^2 || u + x || $c*u*x || u*relu(x) || u*sin(x) || u*exp(-x^2) + v || u*indicator(x >= $c) + v
    u*x/$c || u*abs(x)^$h || u*log(x + $C) || u*sqrt(x) + v || u*max(x, $c) || (u - v)*x || u*cos($c*x)
""")
CURVED = several("""
    tanh(u*x) || relu(u*x + v) || u*v*x || u^2*x || abs(x - u) || sigmoid(u + v*x) || max(u*x, v)
    sin(u*x) || u*relu(v*x) || exp(u)*x || (u*x)^2 || min(1, max(-1, u*x)) || u*sign(x - v)
""")
OF_VECTORS = several("""
    dot(w, x) || dot(w, x) || dot(w, x) || dot(w, x) + u || tanh(dot(w, x)) || relu(dot(w, x))
    $c*dot(w, x) || abs(dot(w, x) + u)
""")
CLASSIFIERS = several("""
    x >= t : t in R || x >= t : t in R || x < t : t in R || sign(x - t) : t in R || x >= t : t in [0, 1]
    x >= t : t in [$lo, $hi] || x >= t : t in {0, 1, 2} || x >= t : t >= $a || u : u in {-1, 1}
    u*(x - t) >= 0 : t in R; u in {-1, 1} || u <= x <= v : u, v in R || abs(x) <= t : t >= 0
    relu(x) >= t : t in R || x^2 >= t : t in R || floor(x) >= t : t in R || $c*x >= t : t in R
    sign(u*x) : u in R || sign(u + v*x) : u, v in R || sign(u + v*x + t*x^2) : u, v, t in R
    t <= x <= t + $r : t in R || x = t : t in R || indicator(x >= t) : t in R || exp(x) >= t : t in [0, 1]
    u <= x <= v or x >= t : u, v, t in R || $B*sign(x - t) : t in R || x >= t : t in {1..5}
""")
VECTOR_CLASSIFIERS = several("""
    sign(dot(w, x)) : w in R^d || sign(dot(w, x) + u) : w in R^d; u in R || u <= x <= v : u, v in R^d
    dot(w, x) > 0 : w in R^d || dot(w, x) >= 1 : w in R^d || x1 >= t : t in R || x <= w : w in R^d
    dot(w, x) >= 0 : w in R^d; w >= 0 || dot(w, x) >= 0 : w in R^d; norm(w) = 1 || norm(x) <= t : t >= 0
    dot(w, x) >= u : w in R^d; norm(w) <= $B; u in R || sign(dot(w, x)) : w in {-1, 1}^d
""")
KERNELS = several("exp(-norm(x - z)^2/(2*$s^2)) || (1 + dot(x, z))^2 || dot(x, z) || ($r + dot(x, z))^3")
ABSTRACT = [
    {"size": "$N"},
    {"vc_dimension": "$V"},
    {"size": "$N", "vc_dimension": "$V"},
    {"growth": "n + 1"},
    {"growth": "(n + 1)^$V"},
]

# Each support comes with values that lie in it.
SUPPORTS = {
    "": [-2, -1, 0, 0.5, 1, 3],
    "x in [-1, 1]": [-1, -0.5, 0, 0.25, 1],
    "x in [-$C, $C]": ["-$C", 0, "$C/2", "$C/4", "$C"],
    "x in [0, $C]": [0, "$C/4", "$C/2", "$C"],
    "x in [$lo, $hi]": ["$lo", "$hi", "($lo + $hi)/2"],
    "x in [-1, 0]": [-1, -0.5, -0.25, 0],
    "x in [2, 2.5]": [2, 2.1, 2.25, 2.5],
    "x >= 0": [0, 0.5, 1, 2, 7],
    "x in {0, 1}": [0, 1],
    "x in {-1, 1}": [-1, 1],
    "x in {1..3}": [1, 2, 3],
    "x in {$a, $b}": ["$a", "$b"],
    "abs(x - $a) <= $C": ["$a - $C", "$a", "$a + $C/2", "$a + $C"],
    "x <= -1 or x >= 1": [-3, -1, 1, 2],
    "x > $a": ["$a + 1/10", "$a + 1", "$a + 2", "$a + 4"],
}
VECTOR_SUPPORTS = {
    "": [-2, 0, 1, 3],
    "norm(x, 2) <= $C": [0, "$C/2", "-$C/2"],
    "norm(x, 1) <= $C": [0, "$C/3", "-$C/3"],
    "norm(x, inf) <= $C": [0, "$C", "-$C"],
    "norm(x, $P) <= $C": [0, "$C/3", "-$C/3"],
    "x in [$lo, $hi]^d": ["$lo", "$hi"],
    "norm(x - 2) <= 1": [1.5, 2, 2.5],
    "x in [0, 1]^d": [0, 0.5, 1],
    "x in {-1, 1}^d": [-1, 1],
}
TWO_LABELS = {"": [-1, 1], "y in {-1, 1}": [-1, 1], "y in {0, 1}": [0, 1], "y in {1, 2}": [1, 2]}
REAL_LABELS = {
    "y in [-1, 1]": [-1, 0, 0.5, 1],
    "y in [-5, 5]": [-5, -1, 0, 1, 5],
    "y in [0, $M]": [0, "$M/2", "$M", "min(1, $M)"],
    "y in [-$M, $M]": ["-$M", 0, "$M", "min(1, $M)"],
}
POINTS = [-2, -1, 0, 0, 0.5, 1, 1, 2, 3]
SYMBOLIC_POINTS = ["$a", "$a", "$b", "-$a", "2*$a", "$a + 1", "$a^2", "$a + $b", "$C", "-$C", "3 + $K"]
LAWS = several("""
    Uniform(0, 1) || Uniform(-1, 1) || Uniform(-$C, $C) || Uniform(0, $C) || Uniform($lo, $hi) || Normal(0, 1)
    Normal(0, $s) || Normal($a, $s) || Exponential($r) || Bernoulli($p) || Uniform{1..3} || Uniform{-1, 1}
    Uniform{$a, $b} || {-1: $p, 2: 1 - $p} || {0: 1/2, $a: 1/4, 1: 1/4} || $p*Uniform(0, 1) + (1 - $p)*{0: 1}
    0.5*Normal(-$a, 1) + 0.5*Normal($a, 1) || Uniform($a, $a + 1) || Uniform{-$C, $C} || Normal(1, $s)
    $q*Uniform(-1, 0) + (1 - $q)*Uniform(0, $C) || {0: $p, 1: (1 - $p)*$q, 2: (1 - $p)*(1 - $q)}
""")
VECTOR_LAWS = several("""
    Normal(0, $s)^$d || Normal(0, 1)^$d || Uniform(-$C, $C)^$d || Uniform(0, 1)^$d || Uniform{-1, 1}^$d
    Normal($a, 1)^2 || Bernoulli($p)^2 || Exponential($r)^$d || Normal($a, $s)^$d
""")
REAL_TARGETS = several("""
    y = $b*x + e; e ~ Normal(0, $M) || y = $b*x + $c || y = x^2 || y ~ Normal(x, $M) || y = $b*abs(x)
    y = x + e; e ~ Uniform(-$M, $M) || y = $b + e; e ~ Uniform{-1, 1} || y ~ Uniform(0, $M)
    y = $b*x + $c*e; e ~ Normal(0, 1) || y = $b*x + $c + e; e ~ Normal(0, $M) || y = max(x, $b)
    y = $b*x^2 + e; e ~ Normal($c, 1) || y = x*e; e ~ Bernoulli($q) || y ~ Exponential($M)
""")
TWO_TARGETS = several("""
    y = x > $b || y = x >= 0 || y ~ Bernoulli($q) || y ~ {-1: $p, 1: 1 - $p} || y = indicator(x >= $b)
    y = e*sign(x - $b); e ~ {-1: $q, 1: 1 - $q} || y = 1 + indicator(x > 0)
    y ~ Bernoulli($q + (1 - 2*$q)*indicator(x > 0))
""")
LABEL_FIRST = several("""
    y ~ Uniform{-1, 1}; x ~ Normal($a*y, $s) || y ~ Bernoulli($p); x ~ Normal(y, 1)
    y ~ Bernoulli($p); x ~ Uniform(0, 1 + $C*y) || y ~ {-1: $p, 1: 1 - $p}; x = y*e; e ~ {-1: $q, 1: 1 - $q}
    x ~ Uniform(0, 1); y ~ Bernoulli($p*x) || y ~ Uniform{1, 2}; x ~ Exponential($r*y)
""")
REAL_COSTS = several("""
    squared || squared || squared || absolute || absolute || (f - y)^2 || abs(f - y) || $K*(f - y)^2
    max($q*(y - f), (1 - $q)*(f - y)) || min(1, abs(f - y)) || max(0, abs(f - y) - $r)
""")
MARGIN_COSTS = several("hinge || hinge || logistic || max(0, 1 - y*f) || exp(-y*f) || max(0, $r - y*f)")
THEOREMS = {
    "classifier": several("""
        lecture-theorem || rademacher-expected || rademacher-empirical || rademacher-empirical-sharp
        erm-excess-risk || vc-mohri || vc-vapnik || finite-class || finite-class-realizable || mcera-direct
    """),
    "abstract": several(
        "vc-mohri || vc-vapnik || finite-class || finite-class-realizable || lecture-theorem"
    ),
    "real": several("""
        rademacher-expected || rademacher-empirical || rademacher-empirical-sharp || lipschitz-regression
        squared-loss || erm-excess-risk || mcera-mcrapper
    """),
}
INEQUALITIES = several("""
    2*$N*exp(-2*n*$eps^2) <= $delta || sqrt(log($N/$delta)/(2*n)) <= $eps || $B*$C/sqrt(n) <= $eps
    $N*(1 - $q)^n <= $delta || $q^n <= $delta || $s^2/(n*$eps^2) <= $delta || $B/n + $C/sqrt(n) <= $eps
    $h + sqrt(log(1/$delta)/(2*n)) <= $eps || 1/(n - 1) <= $eps || $B/(n + $C) < $eps || n^2 - $B*n >= $C
    $B/(n - $N) <= $eps || log(n) >= $B || 2^n > $N || $B/sqrt(n) + sqrt(log(1/$delta)/(2*n)) <= $eps
    exp(-n*$eps^2/(2*$s^2 + 2*$M*$eps/3)) <= $delta || (n - $B)^2 >= $C || n/(n + $B) >= 1 - $eps
    $V*log(n)/n <= $eps || sqrt(2*$V*log(n + 1)/n) <= $eps || $B/n^$P <= $eps || $N/2^n + $h <= $eps
    1 - $delta^(1/n) <= $eps || $B*n + $C >= $M*n || (log($N) + log(1/$delta))/n <= $eps
""")
PREDICTORS = several("$a*x || $a*x + $c || $c || x || relu(x - $c) || $a*x^2 || abs(x) + $c || exp($a*x)")
DECISIONS = several("""
    x >= $c || x < $c || $a <= x <= $c || sign($a*x) || indicator(x > $c) || $a*x + $c > 0 || x >= 1
""")


class Draw(random.Random):
    """The parts of a template. A key that begins with _ says how to draw the points for it."""

    def chance(self, probability):
        return self.random() < probability

    def maybe(self, probability, **choices):
        return {key: self.choice(values) for key, values in choices.items() if self.chance(probability)}

    def scalar_class(self, formulas):
        formula = self.choice(formulas)
        names = [name for name in "uv" if re.search(rf"\b{name}\b", formula)]
        if len(names) == 2 and self.chance(0.4):
            return {"class": formula, "where": self.choice(RANGES_OF_TWO)}
        return {
            "class": formula,
            "where": "; ".join(self.choice(RANGES_OF_ONE).replace("#", v) for v in names),
        }

    def vector_class(self):
        formula = self.choice(OF_VECTORS)
        where = self.choice(RANGES_OF_VECTORS)
        bias = "; " + self.choice(RANGES_OF_ONE).replace("#", "u") if "+ u" in formula else ""
        return {"class": formula, "where": "w in R^d; " * ("^d" not in where) + where + bias}

    def classifier(self, vectors=False):
        found = typed(self.choice(VECTOR_CLASSIFIERS if vectors else CLASSIFIERS))
        is_condition = re.search("[<=>]", found["class"]) and "indicator" not in found["class"]
        return found | self.maybe(0.2 * bool(is_condition), outputs=[[0, 1], [1, 2]])

    def real_class(self, vectors=False):
        kind = self.random()
        if kind < 0.07:
            return {"class": {"kernel": self.choice(KERNELS), "radius": "$B"}}
        if kind < 0.25:
            first, second = (self.vector_class() if vectors else self.scalar_class(LINEAR) for _ in "12")
            function = self.choice(["tanh", "relu", "abs", "f^2", "sigmoid"])
            made = [
                {"sum": [first, second]},
                {"union": [first, second]},
                {"hull": [self.choice([first, self.classifier(vectors)])]},
                {"scale": [self.choice([first, self.classifier(vectors)])], "by": self.choice(["$c", -2])},
                {"compose": [first], "function": function},
            ]
            return {"class": self.choice(made)}
        return self.vector_class() if vectors else self.scalar_class(CURVED if kind < 0.4 else LINEAR)

    def any_class(self, vectors=False):
        if self.chance(0.05):
            return {"class": {"values": self.choice(["{-1, 1}", "[0, 1]", "{0, 1, 3}"])}}
        return self.classifier(vectors) if self.chance(0.3) else self.real_class(vectors)

    def fitted_class(self):
        formula = self.choice(["u", "u*x", "u + v*x", "u + v*x", "u*x + v*x^2", "u + x", "u*(x - $c)"])
        if self.chance(0.25):
            return self.scalar_class([formula])
        return {"class": formula, "where": "u, v in R" if "v" in formula else "u in R"}

    def points(self, vectors=False, share=0.3, most=4):
        def entry():
            return self.choice(SYMBOLIC_POINTS if self.chance(share) else POINTS)

        return {"points": [[entry(), entry()] if vectors else entry() for _ in range(self.randint(1, most))]}

    def labels(self, sample, two):
        pairs = [[-1, 1], [0, 1], [1, 2], ["no", "yes"], [1, "$b"], ["-$M", "$M"]]
        pool = self.choice(pairs if two else [POINTS, [0, 1, "$b", "$c"], [0, "$b"]])
        return sample | {"y": [self.choice(pool) for _ in sample["points"]]}

    def described(self, vectors=False, labels=None, n="$n"):
        """A sample of which only the size and the support are known."""
        support, pool = self.choice(list((VECTOR_SUPPORTS if vectors else SUPPORTS).items()))
        of_y, y = self.choice(list(labels.items())) if labels else ("", None)
        support = "; ".join(filter(None, (support, of_y)))
        return {"n": n, "_x": pool, "_y": y, "_vectors": vectors} | ({"support": support} if support else {})

    def law(self, vectors=False):
        return "x ~ " + self.choice(VECTOR_LAWS if vectors else LAWS)

    def joint_law(self, two):
        if self.chance(0.15):
            y = self.choice([[-1, 1], [0, 1], [1, 2], ["no", "yes"]] if two else [[0, "$M"], [-1, 3]])
            x = self.choice([1, 1, "$C", "-$C"])
            return [[0, y[0], "$p*$q"], [0, y[1], "$p*(1 - $q)"], [x, self.choice(y), "1 - $p"]]
        if two and self.chance(0.25):
            return self.choice(LABEL_FIRST)
        return f"{self.law()}; {self.choice(TWO_TARGETS if two else REAL_TARGETS)}"

    def decision_cost(self):
        low, high = self.choice([[-1, 1], [0, 1]])
        table = [[low, low, 0], [low, high, "$K"], [high, low, self.choice([1, "$M"])], [high, high, 0]]
        return self.choice(["zero_one", "zero_one", "zero_one", table, "hinge"])

    def predictor(self):
        """A predictor with its cost, and whether the labels are of two kinds."""
        if self.chance(0.4):
            return {"predictor": self.choice(DECISIONS), "cost": self.decision_cost()}, True
        two = self.chance(0.3)
        return {
            "predictor": self.choice(PREDICTORS),
            "cost": self.choice(MARGIN_COSTS if two else REAL_COSTS),
        }, two

    def convention(self):
        return self.maybe(0.4, convention=["absolute", "bartlett-mendelson"])

    def growth(self):
        return self.maybe(0.3, growth=["sauer", "polynomial", "exponential"])

    def ridge(self):
        found = self.maybe(0.35, ridge=["$lam"])
        return found and found | self.maybe(0.3, penalise_bias=[True])


def rademacher(draw):
    vectors, kind = draw.chance(0.3), draw.random()
    if kind < 0.06:
        rows = [[draw.choice([*POINTS, "$a", "$b", "$B"]) for _ in "123"] for _ in range(draw.randint(1, 3))]
        return {"class": {"predictions": rows}, "points": [1, 2, 3]} | draw.convention()
    if kind < 0.25:
        return draw.classifier() | draw.described() | draw.convention()
    if kind < 0.35:
        loss = {"loss": draw.choice(REAL_COSTS + MARGIN_COSTS)}
        return draw.scalar_class(LINEAR) | loss | draw.labels(draw.points(most=3), draw.chance(0.5))
    sample = draw.described(vectors) if kind < 0.5 else draw.points(vectors)
    return draw.any_class(vectors) | sample | draw.convention()


def sup(draw):
    vectors = draw.chance(0.35)
    sample = draw.described(vectors) if draw.chance(0.4) else draw.points(vectors)
    if "points" in sample and draw.chance(0.6):
        sample["signs"] = [draw.choice([-1, 1]) for _ in sample["points"]]
    return draw.any_class(vectors) | sample | draw.convention()


def labelings(draw):
    return draw.classifier() | draw.points()


def growth(draw):
    vectors = draw.chance(0.3)
    return draw.classifier(vectors) | {"n": "$n", "_vectors": vectors}


def vc(draw):
    vectors = draw.chance(0.7)
    return draw.classifier(vectors) | {"_vectors": vectors}


def expected_rademacher(draw):
    vectors = draw.chance(0.25)
    return draw.any_class(vectors) | {"distribution": draw.law(vectors), "n": "$n"} | draw.convention()


def rademacher_bound(draw):
    vectors, kind = draw.chance(0.4), draw.random()
    if kind < 0.12:
        return {"class": draw.choice(ABSTRACT), "n": "$m"} | draw.growth()
    if kind < 0.17:
        return {"class": {"norms": ["$B", "$M", 2][: draw.randint(1, 3)]}} | draw.described(True)
    if kind < 0.3:
        loss = {"loss": draw.choice(REAL_COSTS + MARGIN_COSTS)}
        return draw.real_class(vectors) | loss | draw.described(vectors, TWO_LABELS | REAL_LABELS)
    source = [draw.described(vectors), draw.points(vectors), {"distribution": draw.law(vectors), "n": "$n"}]
    return draw.any_class(vectors) | draw.choices(source, [3, 1, 1])[0] | draw.growth()


def compare_classes(draw):
    return {"classes": [draw.any_class(), draw.any_class()]} | draw.points(most=3) | draw.convention()


def guarantee(draw, with_points=True):
    """What the questions about generalization share, and the theorems that may suit it."""
    kind, vectors = draw.choice(["classifier", "abstract", "real", "real", "margin"]), draw.chance(0.35)
    found = {"delta": "$delta"} | draw.maybe(0.2 * (kind != "margin"), two_sided=[True])
    if kind == "abstract":
        found |= {"class": draw.choice(ABSTRACT), "n": "$m"} | draw.growth()
        return found | draw.maybe(0.12, cost_range=["[0, $M]"], prior=["$q"], kl=["$K"]), THEOREMS[kind]
    two = kind != "real" or draw.chance(0.35)
    if kind == "classifier":
        found |= draw.classifier(vectors) | draw.growth() | draw.maybe(0.25, cost=[draw.decision_cost()])
    else:
        cost = draw.choice(MARGIN_COSTS if two else REAL_COSTS)
        found |= draw.real_class(vectors) | ({"margin": "$rho"} if kind == "margin" else {"cost": cost})
    source = draw.random()
    if source < 0.2 and not vectors:
        found |= {"distribution": draw.joint_law(two), "n": "$n"}
    else:
        found |= draw.described(vectors, TWO_LABELS if two and draw.chance(0.8) else REAL_LABELS, "$m")
        if source < 0.4 and with_points and not vectors:
            size = range(draw.randint(1, 4))
            found |= {"points": [draw.choice(found["_x"]) for _ in size]}
            found |= {"y": [draw.choice(found["_y"]) for _ in size]}
            del found["n"]
    return found, THEOREMS.get(kind, ["margin"])


def bound(draw):
    if draw.chance(0.05):
        found = {"kl": "$K", "n": "$m", "delta": "$delta"}
        return found | draw.maybe(0.5, empirical_cost=["$h"], two_sided=[True], cost_range=["[0, 1 + $M]"])
    found, theorems = guarantee(draw)
    found |= draw.maybe(0.5, theorem=theorems, empirical_cost=["$h", "$h", 0])
    if "points" in found and "empirical_cost" not in found and isinstance(found["class"], str):
        found["predictor"] = {
            name: draw.choice([0, 1, 1]) for name in re.findall(r"\b[tuv]\b", found["class"])
        }
    return found | draw.maybe(0.08, complexity=["$q", "$C/sqrt($m)"], form=["expected", "empirical"])


def compare(draw):
    return guarantee(draw)[0] | draw.maybe(0.6, empirical_cost=["$h", 0])


def sample_size(draw):
    found, theorems = guarantee(draw, with_points=False)
    theorems = [name for name in theorems if "empirical" not in name and "mcera" not in name]
    del found["n"]
    return (
        found
        | {"gap": "$eps"}
        | draw.maybe(0.4, theorem=theorems)
        | draw.maybe(0.08, complexity=["$C/sqrt(n)"])
    )


def select_class(draw):
    classes = [draw.choice([draw.classifier(), {"class": draw.choice(ABSTRACT)}]) for _ in "12"]
    costs = draw.choice([["$h", "$h"], ["$h", "$p"], [0.5, 0], [0, "$h"]])
    found = {"classes": classes, "empirical_costs": costs, "n": "$m", "delta": "$delta"}
    return found | draw.maybe(0.3, weights=[["$q", "1 - $q"]], theorem=["vc-mohri", "vc-vapnik"])


def holdout(draw):
    seen = [
        {"errors": draw.choice([0, 0, 1, "$m"]), "n": "$m"},
        {"errors": "$V", "n": 50},
        {"empirical_cost": "$h", "n": "$m"},
        {"empirical_cost": "$h", "n": "$m", "variance": "$h*(1 - $h)*$q", "theorem": "empirical-bernstein"},
        {"losses": [draw.choice([0, 1, 0.25]) for _ in range(draw.randint(1, 4))]},
    ]
    theorems = ["hoeffding", "empirical-bernstein", "clopper-pearson", "kl-inversion"]
    options = draw.maybe(0.3, theorem=theorems, two_sided=[True], cost_range=["[0, 1 + $M]", "[-$M, 1]"])
    return options | draw.choice(seen) | {"delta": "$delta"}


def invert(draw):
    text = draw.choice(INEQUALITIES)
    unknown = draw.choice(["n", "n", *(name for name in ("eps", "delta") if name in text)])
    if unknown != "n":
        text = re.sub(r"\bn\b", "$m", text).replace(f"${unknown}", unknown)
    return {"inequality": text, "unknown": unknown}


def expected_cost(draw):
    found, two = draw.predictor()
    return found | {"distribution": draw.joint_law(two)}


def empirical_cost(draw):
    found, two = draw.predictor()
    return found | draw.labels(draw.points(), two)


def optimal_predictor(draw):
    found, two = draw.predictor()
    actions = draw.maybe(0.25, actions=["{-1, 1}", "{0, 1}", "[0, 1]", "{0, $B}", "[-$B, $B]"])
    return {"cost": found["cost"], "distribution": draw.joint_law(two)} | actions


def erm(draw):
    if draw.chance(0.15):
        return draw.classifier() | draw.labels(draw.points(), True) | {"cost": draw.decision_cost()}
    described = draw.described(labels={"": POINTS} | TWO_LABELS | REAL_LABELS)
    sample = described if draw.chance(0.25) else draw.labels(draw.points(), False)
    return draw.fitted_class() | sample | draw.ridge() | draw.maybe(0.2, cost=REAL_COSTS + MARGIN_COSTS)


def excess_risk(draw):
    if draw.chance(0.35):
        found = draw.classifier() | {"distribution": draw.joint_law(True)}
        return found | draw.maybe(0.3, cost=[draw.decision_cost()])
    found = draw.fitted_class() | {"distribution": draw.joint_law(False)}
    return found | draw.choice(
        [{}, {"predictor": draw.choice(PREDICTORS)}, draw.labels(draw.points(), False)]
    )


def bias_variance(draw):
    law = draw.joint_law(False)
    if draw.chance(0.15):
        law = "x ~ Normal(0, $s)^2; y = $b*x1 + $c + e; e ~ Normal(0, $M)"
        classes = [
            "dot(w, x) : w in R^2",
            "dot(w, x) + u : w in R^2; u in R",
            "u*x1 : u in R",
            "u*x2 : u in R",
        ]
        return (
            typed(draw.choice(classes)) | {"distribution": law, "n": "$n"} | draw.maybe(0.3, at=[[1, "$a"]])
        )
    if draw.chance(0.3):  # most formulas in n are for a normal design
        law = f"x ~ Normal({draw.choice([0, 0, '$a'])}, $s); {draw.choice(REAL_TARGETS)}"
    found = draw.fitted_class() | {"distribution": law, "n": draw.choice(["$n", "$n", 1, 2, 3])}
    return found | draw.ridge() | draw.maybe(0.3, at=[0, "$c"])


def expected_empirical_cost(draw):
    if draw.chance(0.3):
        return expected_cost(draw) | {"n": "$n"}
    if draw.chance(0.25):
        return draw.classifier() | {"distribution": draw.joint_law(True), "n": draw.randint(1, 3)}
    return {key: value for key, value in bias_variance(draw).items() if key != "at"}


def cross_validate(draw):
    sample = draw.labels({"points": [0, *draw.points(share=0.15)["points"], 2]}, False)
    return (
        {"classes": [draw.fitted_class() for _ in range(draw.randint(1, 2))], "k": 2} | sample | draw.ridge()
    )


def compare_selection(draw):
    sample = draw.labels({"points": [0, *draw.points(share=0.1)["points"], 2]}, True)
    return {"classes": [draw.classifier(), draw.classifier()], "k": 2, "delta": "$delta"} | sample


# A question that has more routes to an answer comes up more often.
QUESTIONS = [
    *(rademacher, sup, labelings, growth, vc, expected_rademacher, rademacher_bound, compare_classes, bound),
    *(compare, sample_size, select_class, holdout, invert, expected_cost, empirical_cost, optimal_predictor),
    *(erm, excess_risk, bias_variance, expected_empirical_cost, cross_validate, compare_selection),
    *(rademacher, sup, expected_rademacher, rademacher_bound, rademacher_bound, bound, bound, sample_size),
    *(invert, expected_cost, optimal_predictor, erm, bias_variance, bound, empirical_cost, sup, erm),
]
# A law may not list a value twice, so numbers that may coincide are given as a mixture.
MIXTURES = {
    "Uniform{$a, $b}": "0.5*{$a: 1} + 0.5*{$b: 1}",
    "{0: 1/2, $a: 1/4, 1: 1/4}": "0.5*{0: 1} + 0.25*{$a: 1} + 0.25*{1: 1}",
}
ON_POINTS = ("rademacher", "sup", "rademacher-bound", "erm")
SEARCHED = ("rademacher", "sup", "expected-rademacher", "compare-classes", "erm")
SIMULATED = ("expected-rademacher", "bias-variance", "expected-empirical-cost")
# The key that declares constants, and the keys whose names it declares
DECLARING = {
    "constants": ("class", "where", "predictor", "inequality", "actions"),
    "sample_constants": ("points", "y", "support"),
    "distribution_constants": ("distribution",),
    "cost_constants": ("cost",),
}


def names_in(template):
    return sorted(set(MARKED.findall(str(template))))


def filled(template, numbers, declares=False):
    """With numbers for some names, and the others left as symbols."""
    if isinstance(template, list):
        return [filled(each, numbers, declares) for each in template]
    if isinstance(template, dict):
        found = {key: filled(value, numbers, declares) for key, value in template.items() if key[0] != "_"}
        return found | declarations(template, numbers, declares)
    if not isinstance(template, str):
        return template
    if template[1:] in numbers and template[0] == "$":
        return numbers[template[1:]]

    def text(match):
        value = numbers.get(match[1], match[1])
        return f"({value})" if str(value)[0] == "-" else str(value)

    return MARKED.sub(text, template)


def declarations(template, numbers, declares):
    """A constant in a class's formula must be declared, and so must one in a label. Others may be."""
    found = {}
    for key, places in DECLARING.items():
        if key == "constants" and isinstance(template.get("class"), dict):
            continue
        places = [place for place in places if place != "predictor" or "class" not in template]
        needed = [place for place in places if place in ("class", "y")]
        names = names_in([template.get(place) for place in (places if declares else needed)])
        if clauses := [RANGES[name][0] for name in names if name not in numbers and name != "d"]:
            found[key] = "; ".join(clauses)
    return found


@dataclass
class Instance:
    problem: dict  # without symbols
    numbers: dict  # for the symbols of the answer
    sequences: dict  # for its x[i], y[i] and sigma[i]


@dataclass
class Case:
    template: dict
    fixed: dict  # numbers that the symbolic problem has too
    declares: bool
    seed: int

    @property
    def problem(self):
        found = filled(self.template, self.fixed, self.declares)
        if self.template.get("_vectors") and "points" not in found:
            is_listed = found["ask"] in ON_POINTS and "n" in self.fixed
            if is_listed or "^d" not in str(found):  # otherwise the points would be scalars
                found["dimension"] = 2
        return found

    @property
    def symbols(self):
        shown = {key: value for key, value in self.template.items() if key[0] != "_"}
        return [name for name in names_in(shown) if name not in self.fixed]

    def fixing(self, names):
        draw = random.Random(f"{self.seed} {names}")
        return replace(self, fixed=self.fixed | {name: draw.choice(RANGES[name][1]) for name in names})

    def instance(self, index):
        draw, ask = Draw(f"{self.seed} {index}"), self.template["ask"]
        numbers = {name: draw.choice(values) for name, (_, values) in RANGES.items()} | self.fixed
        vectors = self.template.get("_vectors")  # None where the problem leaves no dimension open
        numbers["d"] = 1 if vectors is False else self.problem.get("dimension", numbers["d"])
        problem, sequences = filled(self.template, numbers), {}
        for listing, mixture in MIXTURES.items():
            if listing in str(law := self.template.get("distribution")):
                problem["distribution"] = filled(law.replace(listing, mixture), numbers)
        if "_x" in self.template:
            sequences = self.points(draw, numbers, problem.pop("n") if ask in ON_POINTS else 3)
        if "_x" in self.template and ask in ON_POINTS:
            problem |= {
                key: plain(sequences[name])
                for name, key in (("x", "points"), ("y", "y"))
                if name in sequences
            }
            for name, sequence in sequences.items():  # a sample of a given size has the symbols x1, x2, ...
                for i, entry in enumerate(sequence, 1):
                    if isinstance(entry, tuple):
                        numbers |= {f"{name}{i}_{j}": value for j, value in enumerate(entry, 1)}
                    else:
                        numbers[f"{name}{i}"] = entry
        elif vectors is not None and "points" not in problem:
            problem["dimension"] = numbers["d"]
        if "kernel" in str(problem) and vectors is False:  # its formula has coordinates, x[i, j]
            sequences["x"] = [(entry,) for entry in sequences["x"]]
        if ask == "sup" and "signs" not in problem:
            problem["signs"] = sequences["sigma"] = [draw.choice([-1, 1]) for _ in problem["points"]]
        if ask in SIMULATED:
            problem["draws"] = 200 if ask == "expected-rademacher" else 20
        return Instance(problem, {name: exact(value) for name, value in numbers.items()}, sequences)

    def points(self, draw, numbers, n):
        pool = sorted(set(exact(filled(self.template["_x"], numbers))))
        if self.template["_vectors"]:
            x = [tuple(draw.choices(pool, k=numbers["d"])) for _ in range(n)]
        else:
            x = (
                sorted(draw.sample(pool, n))
                if n <= len(pool) and draw.chance(0.5)
                else draw.choices(pool, k=n)
            )
        if not self.template["_y"]:
            return {"x": x}
        labels = exact(filled(self.template["_y"], numbers))
        return {"x": x, "y": draw.choices(labels if draw.chance(0.7) else [draw.choice(labels)], k=n)}


def exact(value):
    return (
        [exact(each) for each in value] if isinstance(value, list) else sp.sympify(str(value), rational=True)
    )


def plain(value):
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return int(value) if value.is_Integer else str(value)


def case(seed):
    draw, question = Draw(seed), QUESTIONS[seed % len(QUESTIONS)]
    template = {"ask": question.__name__.replace("_", "-")} | question(draw)
    if template["ask"] in SEARCHED:
        template["timeout"] = 2  # an enclosure that is cut short is wider, and as true
    found = Case(template, {}, draw.chance(0.5), seed)
    names = draw.sample(found.symbols, len(found.symbols))
    return found.fixing([name for name in names[1:] if draw.chance(0.25)])
