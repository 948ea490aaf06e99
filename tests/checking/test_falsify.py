"""Known traps are refuted, and each counterexample is checked again from the definitions. Lemmas survive."""

import math
import random
from fractions import Fraction
from itertools import combinations, product
from types import SimpleNamespace

import pytest
import sympy as sp

import symbound as sb
from tests.seeding import SEED, scaled, seeds

LINES = sb.HypothesisClass("w0 + w1*x", where="w0, w1 in [-B, B]")
BALL = sb.classes.linear(2, "B")
THRESHOLDS = sb.classes.thresholds()


def mean_over_signs(n, score):
    return sum(map(score, product((-1, 1), repeat=n))) / Fraction(2**n)


def dot(a, b):
    return sum(u * v for u, v in zip(a, b))


def R(rows, outer=lambda total: total):
    n = len(rows[0])
    return mean_over_signs(n, lambda signs: max(outer(dot(signs, row)) for row in rows)) / Fraction(n)


def Rabs(rows):
    return R(rows, abs)


def apply(function, *classes):
    return [tuple(map(function, *members)) for members in product(*classes)]


def cells(rows):
    return {value for row in rows for value in row}


def vc(rows):
    subsets = (s for k in range(len(rows[0]) + 1) for s in combinations(range(len(rows[0])), k))
    return max(len(s) for s in subsets if len({tuple(row[i] for i in s) for row in rows}) == 2 ** len(s))


def lines(w):
    return R([[a + b * x for (x,) in w.points] for a, b in product((-w.B, w.B), repeat=2)])


def ball(w):
    return (
        mean_over_signs(w.n, lambda s: w.B * math.hypot(*(dot(s, column) for column in zip(*w.points)))) / w.n
    )


def thresholds(w):
    return list({tuple(1 if x >= t else -1 for (x,) in w.points) for t in [*cells(w.points), math.inf]})


def intervals(w):
    ends = [*cells(w.points), math.inf]
    return {tuple(a <= x <= b for (x,) in w.points) for a, b in product(ends, repeat=2)}


def walk(n):
    return mean_over_signs(n, lambda signs: Fraction(abs(sum(signs))))


def exact(item):
    if isinstance(item, tuple):
        return [tuple(exact(each)) if isinstance(each, tuple) else exact(each) for each in item]
    return Fraction(item.p, item.q) if item.is_Rational else float(item)


def case_of(report):
    witness = report.counterexample.witness
    named = {**witness["classes"], **witness["constants"], "points": witness["points"], "y": witness["y"]}
    return SimpleNamespace(n=witness["n"], **{name: exact(value) for name, value in named.items()})


def check_chains(result):
    """Each step starts a chain or continues one, and the last is the amount by which the claim fails."""
    *_, (_, _, last) = result.derivation.conclusions()
    assert last is result.derivation[-1]
    assert result.confidence == 1
    assert result.lower >= 0
    assert sb.Result.from_json(result.to_json()) == result


def trap(claim, sides, premises=None, holds=lambda w: True, n=None, **values):
    return pytest.param(claim, premises, values, sides, holds, n, id=claim)


def signs_only(w):
    return cells(w.F) <= {-1, 1}


# The claim, its two sides by brute force, its premises, and the fewest points that can refute it.
TRAPS = [
    trap("R(F) = R(union(F, 0))", lambda w: (R(w.F), R([*w.F, (0,) * w.n])), n=1),
    trap("R(F) > 0", lambda w: (R(w.F), 0), n=1),
    trap(
        "R(F) <= (b - a)/4",
        lambda w: (R(w.F), (w.b - w.a) / 4),
        "F in [a, b]",
        lambda w: all(w.a <= v <= w.b for v in cells(w.F)),
        1,
    ),
    trap("R(c*F) = c*R(F)", lambda w: (R(apply(lambda t: w.c * t, w.F)), w.c * R(w.F)), n=1),
    trap("Rabs(F + c) = Rabs(F)", lambda w: (Rabs(apply(lambda t: t + w.c, w.F)), Rabs(w.F)), n=1),
    trap("R(compose(f - f, F)) = 2*R(F)", lambda w: (0, 2 * R(w.F)), n=1),
    trap("R(F - G) = R(F) - R(G)", lambda w: (R(apply(lambda s, t: s - t, w.F, w.G)), R(w.F) - R(w.G)), n=1),
    trap("R(hull(union(F, -F))) = R(F)", lambda w: (Rabs(w.F), R(w.F)), n=1),
    trap("R(union(F, G)) <= R(F) + R(G)", lambda w: (R(w.F + w.G), R(w.F) + R(w.G)), n=1),
    trap(
        "R(union(F, G)) <= max(R(F), R(G))",
        lambda w: (R(w.F + w.G), max(R(w.F), R(w.G))),
        "0 in F; 0 in G",
        lambda w: (0,) * w.n in set(w.F) & set(w.G),
        1,
    ),
    trap("R(max(F, G)) <= max(R(F), R(G))", lambda w: (R(apply(max, w.F, w.G)), max(R(w.F), R(w.G))), n=2),
    trap("R(min(F, G)) = R(union(F, G))", lambda w: (R(apply(min, w.F, w.G)), R(w.F + w.G)), n=1),
    trap("R(sign(F)) <= 10*R(F)", lambda w: (R(apply(lambda t: 1 if t >= 0 else -1, w.F)), 10 * R(w.F)), n=1),
    trap("R(F^2) <= 50*R(F)", lambda w: (R(apply(lambda t: t * t, w.F)), 50 * R(w.F)), n=1),
    trap(
        "R(F^2) <= B*R(F)",
        lambda w: (R(apply(lambda t: t * t, w.F)), w.B * R(w.F)),
        "abs(F) <= B",
        lambda w: max(map(abs, cells(w.F))) <= w.B,
        1,
    ),
    trap("R(tanh(F)) <= R(F)/2", lambda w: (R(apply(math.tanh, w.F)), R(w.F) / 2), n=1),
    trap(
        "R(F*G) <= R(F)*R(G)",
        lambda w: (R(apply(lambda s, t: s * t, w.F, w.G)), R(w.F) * R(w.G)),
        "F, G in [0, 1]",
        lambda w: all(0 <= v <= 1 for v in cells(w.F + w.G)),
        1,
    ),
    trap(
        "Rabs(compose(max(f, y*f), F)) <= Rabs(F)",
        lambda w: (Rabs(apply(lambda t, y: max(t, y * t), w.F, [w.y])), Rabs(w.F)),
        None,
        lambda w: set(w.y) <= {-1, 1},
        2,
    ),
    trap("Rabs(cos(F)) <= 2*Rabs(F)", lambda w: (Rabs(apply(math.cos, w.F)), 2 * Rabs(w.F)), n=1),
    trap("R(F) <= Rabs(F) <= 2*R(F)", lambda w: (Rabs(w.F), 2 * R(w.F)), n=1),
    trap(
        "Rbm(F) = R(F)",
        lambda w: (2 * Rabs(w.F), R(w.F)),
        "symmetric(F)",
        lambda w: set(w.F) == set(apply(lambda t: -t, w.F)),
        1,
    ),
    trap("R(G) <= R(F)", lambda w: (R(w.G), R(w.F)), "subset(F, G)", lambda w: set(w.F) <= set(w.G), 1),
    trap(
        "R(sqrt(F^2 + G^2)) <= R(F) + R(G)/2",
        lambda w: (R(apply(math.hypot, w.F, w.G)), R(w.F) + R(w.G) / 2),
        n=1,
    ),
    trap(
        "R(indicator(H != y)) = R(H)/2",
        lambda w: (R(apply(lambda h, y: int(h != y), w.H, [w.y])), R(w.H) / 2),
        "H in {0, 1}; y in {0, 1}",
        lambda w: cells([*w.H, w.y]) <= {0, 1},
        1,
    ),
    trap(
        "R(c*indicator(H != y)) <= R(H)/2",
        lambda w: (R(apply(lambda h, y: w.c * (h != y), w.H, [w.y])), R(w.H) / 2),
        "H in {-1, 1}; c > 0",
        lambda w: w.c > 0 and cells([*w.H, w.y]) <= {-1, 1},
        1,
    ),
    trap(
        "n*Rabs(x) >= sqrt(2/pi)*sqrt(sum(x^2))",
        lambda w: (
            w.n * Rabs([[x for (x,) in w.points]]),
            math.sqrt(2 / math.pi) * math.hypot(*(x for (x,) in w.points)),
        ),
        n=2,
    ),
    trap(
        "n*R(F) <= sqrt(sum(norm(x, 1)^2))",
        lambda w: (
            mean_over_signs(w.n, lambda s: sum(abs(dot(s, c)) for c in zip(*w.points))),
            math.sqrt(sum(sum(map(abs, x)) ** 2 for x in w.points)),
        ),
        n=2,
        F=sb.classes.linear("inf"),
    ),
    trap("n*R(union(1, -1)) <= sqrt(2*n/pi)", lambda w: (walk(w.n), math.sqrt(2 * w.n / math.pi)), n=1),
    trap("n*R(union(1, -1)) >= sqrt(2*n/pi)", lambda w: (walk(w.n), math.sqrt(2 * w.n / math.pi)), n=2),
    trap("R(H) = 1", lambda w: (R(thresholds(w)), 1), n=2, H=THRESHOLDS),
    trap(
        "R(H) = 3/4",
        lambda w: (R(thresholds(w)), Fraction(3, 4)),
        "n = 2",
        lambda w: w.points[0] == w.points[1],
        2,
        H=THRESHOLDS,
    ),
    trap(
        "R(F) <= sqrt(2*log(|F|))/n",
        lambda w: (R(w.F), math.sqrt(2 * math.log(len(w.F))) / w.n),
        "F in {-1, 1}",
        signs_only,
        2,
    ),
    trap(
        "Rabs(F) <= maxnorm(F, 2)*sqrt(2*log(size(F)))/n",
        lambda w: (Rabs(w.F), max(math.hypot(*f) for f in w.F) * math.sqrt(2 * math.log(len(w.F))) / w.n),
        n=1,
    ),
    trap(
        "size(F) <= (exp(1)*n/d)^d",
        lambda w: (len(w.F), (math.e * w.n / w.d) ** w.d),
        "VC(F) <= d; d in {1..9}",
        lambda w: signs_only(w) and vc(w.F) <= w.d,
        1,
    ),
    trap(
        "size(F) <= n^d",
        lambda w: (len(w.F), w.n**w.d),
        "d = VC(F)",
        lambda w: signs_only(w) and vc(w.F) == w.d,
        1,
    ),
    trap("size(H) <= n^VC(H)", lambda w: (len(thresholds(w)), w.n), n=1, H=THRESHOLDS),
    trap(
        "size(H) = 8",
        lambda w: (2 * len(set(w.points)), 8),
        "x in R^2; x2 = 2*x1; n = 3",
        lambda w: all(b == 2 * a for a, b in w.points),
        3,
        H=sb.classes.half_spaces(),
    ),
    trap(
        "size(H) <= n*(n + 1)/2",
        lambda w: (len(intervals(w)), w.n * (w.n + 1) / 2),
        n=1,
        H=sb.classes.intervals(),
    ),
    trap(
        "size(H) = 2*(n + 1)",
        lambda w: (2 * len(set(w.points)), 2 * (w.n + 1)),
        n=1,
        H=sb.classes.thresholds(True),
    ),
    trap("R(F) <= B/n", lambda w: (lines(w), w.B / w.n), None, lambda w: w.B > 0, 1, F=LINES),
    trap(
        "R(F) = 2",
        lambda w: (lines(w), 2),
        None,
        lambda w: w.points == [(1,), (2,)] and w.B == 1,
        2,
        F=LINES,
        B=1,
        D=[1, 2],
    ),
    trap(
        "R(F) <= B*C/n",
        lambda w: (ball(w), w.B * w.C / w.n),
        "norm(x, 2) <= C",
        lambda w: all(dot(x, x) <= w.C**2 for x in w.points),
        2,
        F=BALL,
    ),
    trap(
        "R(F) <= B*max(norm(x, inf))", lambda w: (ball(w), w.B * max(map(abs, cells(w.points)))), n=1, F=BALL
    ),
    trap("R(F - 2*G + c) < R(F) + R(G)", lambda w: (lines(w) + 2 * R(w.G), lines(w) + R(w.G)), n=1, F=LINES),
    trap("R(F) <= 1/2", lambda w: (R(w.F), Fraction(1, 2)), "n >= 5; F in {-1, 1}", signs_only, 5),
    trap(
        "R(F) < (max(F) - min(F))/2 + c",
        lambda w: (R(w.F), (max(cells(w.F)) - min(cells(w.F))) / 2 + w.c),
        "a + c = 1; a in [0, 1]",
        lambda w: w.a + w.c == 1,
        1,
    ),
]


@pytest.mark.parametrize(("claim", "premises", "values", "sides", "holds", "n"), TRAPS)
def test_a_trap_is_refuted(claim, premises, values, sides, holds, n):
    report = sb.falsify(claim, premises=premises, values=values, timeout=None)
    result, case = report.counterexample, case_of(report)
    left, right = sides(case)
    assert holds(case)
    assert case.n == n
    assert [float(result.witness[side]) for side in ("left", "right")] == pytest.approx([left, right])
    assert float(result.value) == pytest.approx(abs(left - right))
    operator = next(word for word in claim.split() if word in ("<", "<=", "=", ">", ">="))
    margin = {"<": left - right + 1e-9, "<=": left - right, ">": right - left + 1e-9, ">=": right - left}
    assert margin.get(operator, abs(left - right)) > 1e-10
    check_chains(result)


LEMMAS = [
    ("0 <= R(F) <= R(G) <= (b - a)/2", "subset(F, G); G in [a, b]", {}),
    ("R(c*F + b) = abs(c)*R(F) and R(y*F + x) = R(F)", None, {}),
    ("R(F + G) = R(F) + R(G) = R(conv(F) - G)", None, {}),
    ("R(hull(union(F, -F))) = Rabs(F) = Rbm(F)/2", None, {}),
    ("R(union(F, G)) <= max(R(F), R(G)) + (b - a)/2*sqrt(2*log(2)/n)", "F, G in [a, b]", {}),
    ("R(union(F, G)) <= R(F) + R(G)", "0 in F; 0 in G", {}),
    ("max(R(max(F, G)), R(min(F, G))) <= R(F) + R(G)", None, {}),
    ("R(tanh(F)) <= R(F) and R(abs(F)) <= R(F) and R(sigmoid(F)) <= R(F)/4", None, {}),
    ("R(F^2) <= 2*B*R(F)", "F in [-B, B]", {}),
    ("Rabs(compose(max(f, y*f), F)) <= 2*Rabs(F)", None, {}),
    ("R(F) <= Rabs(F) <= 2*R(F) + maxnorm(F, 2)/n", None, {}),
    ("Rabs(F) = R(F)", "F = -F; F in [-1, 2]", {}),
    ("R(sqrt(F^2 + G^2)) <= sqrt(2)*(R(F) + R(G))", "F, G in {-3..4}", {}),
    ("R(indicator(H != y)) = R(H)/2", "H in {-1, 1}", {}),
    ("R(abs(H - y)) = R(H)", "H, y in {0, 1}", {}),
    ("sqrt(sum(x^2)/2) <= n*Rabs(x) <= sqrt(sum(x^2))", None, {}),
    ("sqrt(n/2) <= n*R(union(1, -1)) <= sqrt(n)", None, {}),
    ("R(F) <= r*sqrt(2*log(N))/n", "r = maxnorm(F); N = size(F)", {}),
    ("size(H) <= n^VC(H) + 1", None, {}),
    ("size(H) <= (exp(1)*n/d)^d", "VC(H) <= d; d in {1..n}", {}),
    ("R(H) <= sqrt(2*log(size(H))/n) and size(H) <= n + 1", None, {"H": THRESHOLDS}),
    ("R(F) <= R(H)", "subset(F, H)", {"H": THRESHOLDS}),
    ("R(F) <= B*C/sqrt(n)", "norm(x, 2) <= C", {"F": BALL}),
    ("R(c*F + G) = abs(c)*R(F) + R(G) and B > 0", None, {"F": LINES}),
]


@pytest.mark.slow
@pytest.mark.parametrize(("claim", "premises", "values"), LEMMAS, ids=[lemma[0] for lemma in LEMMAS])
def test_a_lemma_is_not_refuted(claim, premises, values):
    trials = scaled(18)
    report = sb.falsify(claim, premises=premises, values=values, trials=trials, rng=SEED, timeout=None)
    assert report.counterexample is None
    assert report.trials == trials or report.trials >= 6
    assert report.undefined == 0
    assert report.undecided <= report.trials / 10
    assert report.rejected <= 5 + 2 * report.trials


def random_class(rng, depth):
    """The text of a class expression, and a function that lists it in a case."""
    if depth == 0:
        name = rng.choice("FG")
        return name, lambda w: getattr(w, name)
    (a, first), (b, second) = random_class(rng, depth - 1), random_class(rng, rng.randrange(depth))
    text, function = rng.choice(
        [
            (f"({a}) - ({b})", lambda s, t: s - t),
            (f"({a})*({b})", lambda s, t: s * t),
            (f"max({a}, {b}, c)", None),
            (f"union({a}, {b})", "union"),
            (f"relu({a})/2 - floor({b})", lambda s, t: max(s, 0) / Fraction(2) - math.floor(t)),
            (f"indicator({a} < {b}) - 1", lambda s, t: (s < t) - 1),
            (f"-({a})^2 + |{b}|", lambda s, t: abs(t) - s * s),
        ]
    )
    if function == "union":
        return text, lambda w: first(w) + second(w)
    return text, lambda w: apply(function or (lambda s, t: max(s, t, w.c)), first(w), second(w))


@pytest.mark.parametrize("seed", seeds(12))
def test_the_sides_of_random_claims_agree_with_brute_force(seed):
    rng = random.Random(seed)
    quantities = {
        "R({})": R,
        "Rabs({})": Rabs,
        "size({})": lambda rows: len(set(rows)),
        "maxnorm({}, 1)": lambda rows: max(sum(map(abs, row)) for row in rows),
        "min({})": lambda rows: min(cells(rows)),
    }
    (form, measure), (text, rows) = rng.choice(list(quantities.items())), random_class(rng, 2)
    n = rng.randint(1, 5)
    classes = {name: [[Fraction(rng.randint(-6, 6), 2) for _ in range(n)] for _ in range(3)] for name in "FG"}
    given = {
        name: value for name, value in {**classes, "c": -0.5}.items() if name in text.replace("icator", "")
    }
    report = sb.falsify(f"{form.format(text)} = pi", values=given)
    assert report.counterexample.witness["left"] == measure(
        rows(
            SimpleNamespace(
                c=Fraction(-1, 2), **{name: list(map(tuple, value)) for name, value in classes.items()}
            )
        )
    )
    check_chains(report.counterexample)


def test_the_union_needs_one_point_whatever_the_seed():
    for seed in seeds(5):
        witness = sb.falsify("R(union(F, G)) <= R(F) + R(G)", rng=seed).counterexample.witness
        assert witness["n"] == 1
        assert sorted(witness["classes"].values()) == [((0,),), ((1,),)]


def test_enclosures_refute_only_where_they_are_apart():
    waves = {"F": sb.HypothesisClass("sin(w*x)", where="w in [0, 3]"), "D": [1, 2, 5.01]}
    grid = [[math.sin(k / 2000 * x) for x in (1, 2, 5.01)] for k in range(6001)]
    result = sb.falsify("2*R(F) <= 1", values=waves).counterexample
    assert result.kind == "enclosure"
    assert 0 < result.lower <= 2 * R(grid) - 1 + 1e-5 <= result.upper + 2e-5
    check_chains(result)
    for claim in ("R(F) = R(-F)", "R(F) < R(-F)"):
        report = sb.falsify(claim, values=waves)
        assert (report.counterexample, report.trials, report.undecided) == (None, 1, 1)
        assert "told apart" in " ".join(report.to_text().split())


def test_numbers_that_floats_confuse_are_compared_exactly():
    assert sb.falsify("tanh(100) >= 1").counterexample is not None
    assert sb.falsify("log(2) + log(3) = log(6) and sqrt(8) = 2*sqrt(2)").undecided == 0
    assert sb.falsify("sign(log(6) - log(2) - log(3)) = 1").counterexample is None
    near = {"F": [[1], ["1 + 1e-30"]]}
    assert sb.falsify("R(F) = 0", values=near).counterexample.value == sp.Rational(1, 2 * 10**30)
    assert sb.falsify("size(F) = 1", values={"F": [["log(6)"], ["log(2) + log(3)"]]}).counterexample is None


def test_infinite_complexities():
    free = {"F": sb.HypothesisClass("w*x", where="w in R")}
    assert sb.falsify("R(F) <= 100", values=free).counterexample.value == sp.oo
    assert sb.falsify("R(F) < inf", values=free).counterexample.witness["left"] == sp.oo
    assert sb.falsify("R(2*F) = 2*R(F) >= 1/(1 + R(F)) - 1", values=free, trials=8).counterexample is None
    for claim in ("R(F) - R(F) = 5", "0*R(F) = 5", "R(F)/R(F) = 5", "sin(R(F)) = 5"):
        with pytest.raises(sb.SymboundError, match="undefined in every trial"):
            sb.falsify(claim, values=free | {"D": [1]})


@pytest.mark.slow
def test_undefined_cases_are_counted_and_refute_nothing():
    report = sb.falsify("R(F)/R(F) = 1 and sqrt(c)^2 = c", trials=40)
    assert report.counterexample is None
    assert 0 < report.undefined < report.trials == 40
    assert f"held in {40 - report.undefined} " in " ".join(report.to_text().split())


@pytest.mark.slow
def test_a_listed_class_is_a_function_of_the_point():
    assert (
        sb.falsify("R(F) <= R(union(0, 1))", premises="x = 2; F in {0, 1}", trials=30).counterexample is None
    )


def test_bound_classes_keep_their_constants():
    shifted = sb.HypothesisClass("w*x", where="w in [a, 2*k]", constants="a < -3; k in {1, 2}")
    case = case_of(sb.falsify("R(F) <= 1", values={"F": shifted, "D": sb.Sample(["t"], constants="t > 1")}))
    assert case.a < -3 and case.k in (1, 2) and case.points == [(case.t,)] and case.t > 1
    # B is a parameter of G, and must not be given the value of the constant of F.
    both = {"F": LINES, "G": sb.HypothesisClass("B", where="B in [0, 6]"), "B": 2, "D": [0]}
    assert sb.falsify("R(F + G) = 0", values=both).counterexample.value == 5


@pytest.mark.slow
def test_thin_premises_are_met_by_construction():
    box = {"F": sb.classes.linear("inf", 2)}
    ((a, b),) = case_of(sb.falsify("R(F) <= 1", premises="x1 + x2 = 1; x1 > x2 > 0", values=box)).points
    assert a + b == 1 and a > b > 0
    case = case_of(sb.falsify("R(G) = R(F)", premises="G = 2*F"))
    assert set(case.G) == {(2 * value,) for (value,) in case.F} and len(case.F) == 2
    case = case_of(sb.falsify("R(F) <= B", values={"F": LINES, "D": sb.Sample.symbolic(3, "x in [7, 8]")}))
    assert len(case.points) == 3 and all(7 <= x <= 8 for (x,) in case.points)


def test_a_sampled_complexity_refutes_nothing():
    points = [[k % 7, k * k % 11 / 3, k / 13] for k in range(60)]
    with pytest.raises(sb.SymboundError, match="only an estimate"):
        sb.falsify("R(F) <= 0", values={"F": sb.classes.linear(), "D": points})


@pytest.mark.slow
def test_large_sizes_are_reached_where_the_premises_ask():
    assert sb.falsify("2^n > n^3", premises="n >= m", values={"m": 9}).counterexample.witness["n"] == 9
    assert sb.falsify("log(n) <= 4").counterexample.witness["n"] == 55
    assert sb.falsify("R(union(1, -1)) >= 0.27", max_n=10).counterexample.witness["n"] == 10
    assert sb.falsify("R(F) <= 0", values={"F": LINES, "n": 30}, trials=1).counterexample.witness["n"] == 30


def test_a_complexity_is_not_carried_over_to_another_size():
    report = sb.falsify("R(union(1, -1)) >= 0.18", premises="n in {13, 33}")
    assert report.counterexample.witness["n"] == 33
    assert report.counterexample.witness["left"] == Fraction(math.comb(32, 16), 2**32)
    assert sb.falsify("n*R(union(1, -1)) <= sqrt(n)", premises="n in {13, 33}").counterexample is None


def test_a_whole_number_is_known_by_its_value():
    claim = "indicator((sqrt(2) + 1)*(sqrt(2) - 1) in {1..3}) = 1 and indicator(sqrt(2) in {1..3}) = 0"
    assert sb.falsify(claim).verdict == "not refuted in 1 trial"


@pytest.mark.parametrize("claim", ["abs(asin(a)) <= pi/2", "acosh(a) >= 0", "a*atanh(a) >= 0"])
def test_a_function_refutes_nothing_outside_its_domain(claim):
    report = sb.falsify(claim, trials=15)
    assert report.counterexample is None and 0 < report.undefined < report.trials
