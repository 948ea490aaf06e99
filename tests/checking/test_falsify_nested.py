"""Claims about members, signs, distributions and large samples, against brute force from the definitions."""

import dataclasses
import math
from fractions import Fraction
from itertools import combinations, product
from types import SimpleNamespace

import pytest
import sympy as sp

import symbound as sb
from symbound.checking.falsifying.bindings import Bindings
from symbound.checking.falsifying.claim import Claim
from tests.checking.test_falsify import R, Rabs, check_chains, exact, vc
from tests.seeding import SEED, scaled

SIGNS = "H in {-1, 1}"


def case_of(witness):
    source = witness.get("distribution", witness)
    functions = {name[0]: row for name, row in source.get("functions", {}).items()}
    named = {**source["classes"], **functions, **witness["constants"], "y": source["y"]}
    named |= {"p": source.get("probabilities", ())}
    sample = witness.get("sample", range(witness["n"]))
    return SimpleNamespace(n=witness["n"], D=sample, **{name: exact(value) for name, value in named.items()})


def E(w, value):
    """The mean over all ordered samples."""
    return sum(math.prod(w.p[k] for k in D) * value(D) for D in product(range(len(w.p)), repeat=w.n))


def over_signs(w, value):
    return sum(map(value, product((-1, 1), repeat=w.n))) / Fraction(2**w.n)


def on(rows, D):
    return list({tuple(row[k] for k in D) for row in rows})


def mean(f, D):
    return sum(f[k] for k in D) / Fraction(len(D))


def risk(w, f):
    return sum(p * value for p, value in zip(w.p, f))


def at_erm(w, D, value):
    (only,) = {value(f) for f in w.F if mean(f, D) == min(mean(g, D) for g in w.F)}  # whatever the tie
    return only


def cover(rows, t):
    def is_near(f, g):
        return sum((a - b) ** 2 for a, b in zip(f, g)) <= len(f) * t * t

    subsets = (s for k in range(len(rows) + 1) for s in combinations(rows, k))
    return next(len(s) for s in subsets if all(any(is_near(f, g) for g in s) for f in rows))


def shifted(w, sign):
    return [tuple(a + sign * b for a, b in zip(f, w.u)) for f in w.F]


FALSE = [
    (
        "R(union(F + u(x), F - u(x))) <= R(F) + sqrt(sum(u(x)^2))/(2*n)",
        "n >= 2",
        lambda w: (R(shifted(w, 1) + shifted(w, -1)), R(w.F) + math.hypot(*w.u) / (2 * w.n)),
    ),
    (
        "Rabs(F + u(x)) <= Rabs(F) + max(abs(u(x)))/(2*sqrt(n))",
        "u(x) in [1, 2]",
        lambda w: (Rabs(shifted(w, 1)), Rabs(w.F) + max(w.u) / (2 * math.sqrt(w.n))),
    ),
    (
        "R(compose(f*g - f, F, G)) <= R(F) + R(G)",
        "n = 2",
        lambda w: (R([[a * b - a for a, b in zip(f, g)] for f in w.F for g in w.G]), R(w.F) + R(w.G)),
    ),
    (
        "Esigma(inf(mean(sigma*(f - y))^2, f in F)) >= sum(prod(f), f in F)",
        "n = 3; size(F) >= 2; every(abs(f - g) <= 1, f in F, g in F)",
        lambda w: (
            over_signs(
                w, lambda s: min(mean([k * (a - y) for k, a, y in zip(s, f, w.y)], w.D) ** 2 for f in w.F)
            ),
            sum(map(math.prod, w.F)),
        ),
    ),
    ("cover(F, t) <= 1 + cover(F, 2*t)", "t > 0", lambda w: (cover(w.F, w.t), 1 + cover(w.F, 2 * w.t))),
    (
        "size(H) <= binomials(n, VC(H) - 1)",
        "n = 4; VC(H) >= 2",
        lambda w: (len(w.H), sum(math.comb(4, k) for k in range(vc(w.H)))),
    ),
    (
        "Rn(H) <= sqrt(log(E(size(H)))/n)/2",
        SIGNS + "; n = 3",
        lambda w: (
            E(w, lambda D: R(on(w.H, D))),
            math.sqrt(math.log(E(w, lambda D: len(on(w.H, D)))) / 3) / 2,
        ),
    ),
    (
        "E(mean(erm(F))) >= inf(risk(f), f in F)",
        "n >= 2",
        lambda w: (E(w, lambda D: at_erm(w, D, lambda f: mean(f, D))), min(risk(w, f) for f in w.F)),
    ),
    (
        "E(risk(erm(F))) <= inf(risk(f), f in F)",
        "F in {0, 1}; n >= 2",
        lambda w: (E(w, lambda D: at_erm(w, D, lambda f: risk(w, f))), min(risk(w, f) for f in w.F)),
    ),
    (
        "E(sup(mean(f - ghost(f)), f in F)) <= Rn(F)/2",
        "n = 2",
        lambda w: (
            E(w, lambda D: E(w, lambda G: max(mean(f, D) - mean(f, G) for f in w.F))),
            E(w, lambda D: R(on(w.F, D))) / 2,
        ),
    ),
    (
        "Esigma(E(max(sigma*u(x)))^2) <= risk(u(x))^2/4",
        "n = 2; E(max(u(x)) - min(u(x))) > 0",
        lambda w: (
            over_signs(w, lambda s: E(w, lambda D: max(k * w.u[j] for k, j in zip(s, D))) ** 2),
            risk(w, w.u) ** 2 / 4,
        ),
    ),
    (
        "P(abs(mean(u(x)) - risk(u(x))) >= t) <= exp(-2*n*t^2)",
        "u(x) in [0, 1]; t > 0",
        lambda w: (E(w, lambda D: abs(mean(w.u, D) - risk(w, w.u)) >= w.t), math.exp(-2 * w.n * w.t**2)),
    ),
    (
        "size(H) >= growth(H, n)",
        "n = 2",
        lambda w: (len(on(w.H, w.D)), max(len(on(w.H, D)) for D in product(range(len(w.p)), repeat=2))),
    ),
    ("R(F) <= Rn(F)", "n = 2", lambda w: (R(on(w.F, w.D)), E(w, lambda D: R(on(w.F, D))))),
]


def check(result, left, right):
    assert [float(result.witness[side]) for side in ("left", "right")] == pytest.approx([left, right])
    assert float(result.value) == pytest.approx(abs(left - right))
    assert (left > right) == ("<=" in result.problem["claim"]) and abs(left - right) > 1e-10
    check_chains(result)
    assert sb.verify(result).verdict == "confirmed"


@pytest.mark.parametrize(("claim", "premises", "sides"), FALSE, ids=[each[0] for each in FALSE])
def test_a_false_claim_is_refuted(claim, premises, sides):
    result = sb.falsify(claim, premises=premises, timeout=None).counterexample
    check(result, *sides(case_of(result.witness)))


TRUE = [
    ("R(union(F + u(x), F - u(x))) <= R(F) + sqrt(sum(u(x)^2))/n", None),
    ("Rabs(F + u(x)) <= Rabs(F) + max(abs(u(x)))/sqrt(n)", None),
    ("Rn(H) <= sqrt(2*log(E(size(H)))/n)", SIGNS),
    ("E(mean(erm(F))) <= inf(risk(f), f in F) <= E(risk(erm(F)))", None),
    ("E(sup(abs(mean(f) - risk(f)), f in F)) >= E(Rabs(F))/2 - sup(abs(risk(f)), f in F)/(2*sqrt(n))", None),
    ("R(F) = Esigma(sup(mean(sigma*f), f in F))", None),
    ("E(sup(mean(f - ghost(f)), f in F)) = E(Esigma(sup(mean(sigma*(f - ghost(f))), f in F)))", None),
    ("E(mean(ghost(erm(F)))) = E(risk(erm(F)))", None),
    ("E(mean((u(x) - mean(u(x)))^2)) = (1 - 1/n)*risk((u(x) - risk(u(x)))^2)", None),
    ("sum(1, h in H) = size(H) <= growth(H, n) <= binomials(n, d)", "VC(H) <= d"),
    ("cover(F, c) = 1", "c >= 0; every(abs(f - g) <= c, f in F, g in F)"),
    ("R(F) <= r*sqrt(2*log(N))/n", "r = maxnorm(F); N = size(F)"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("claim", "premises"), TRUE, ids=[each[0] for each in TRUE])
def test_a_true_claim_survives(claim, premises):
    report = sb.falsify(claim, premises=premises, trials=scaled(30), rng=SEED, timeout=None)
    assert report.counterexample is None
    assert report.trials >= 20 and report.undefined == 0 and report.undecided <= report.trials / 10


def test_a_tie_of_erm_refutes_nothing():
    report = sb.falsify("mean(erm(F)^2) = 0", values={"F": [[1, -1], [0, 0]]})
    assert (report.counterexample, report.undecided) == (None, 1)
    assert sb.falsify("mean(erm(F)^2) = 0", values={"F": [[1, -1], [-1, 1]]}).counterexample.value == 1


def listed(family, n):
    kind, *values = family
    low, high = exact(values[0]), exact(values[-1])
    return {
        "all functions": lambda: list(product((low, high), repeat=n)),
        "two constants": lambda: [(low,) * n, (high,) * n],
        "one function": lambda: [(low,) * n],
        "thresholds": lambda: [(low,) * k + (high,) * (n - k) for k in range(n + 1)],
        "singletons": lambda: [tuple(high if j == k else low for j in range(n)) for k in range(n + 1)],
    }[kind]()


@pytest.mark.parametrize("values", ["{-1, 1}", "{-3, 2}", "{1, 2}"])
@pytest.mark.parametrize(
    ("kind", "premise"),
    [
        ("all functions", "size(F) = 2^n"),
        ("two constants", "size(F) = 2"),
        ("one function", "size(F) = 1"),
        ("thresholds", "size(F) = n + 1"),
        ("singletons", "size(F) = n + 1; R(F) < 1.01*(max(F) - min(F))/n"),
    ],
)
def test_the_closed_forms_agree_with_brute_force(kind, premise, values, monkeypatch):
    monkeypatch.setattr("symbound.limits.CLAIM_LISTED_POINTS", 1)  # so that nothing is drawn
    quantities = {
        "R(F)": R,
        "VC(F) + size(F)/100": lambda rows: vc(rows) + Fraction(len(rows), 100),
        "maxnorm(F, 1) + min(F)/100": lambda rows: (
            max(sum(map(abs, row)) for row in rows) + min(map(min, rows)) / 100
        ),
    }
    if "constants" in kind or "one" in kind or (kind, values) == ("all functions", "{-1, 1}"):
        quantities["Rbm(F)"] = lambda rows: 2 * Rabs(rows)
    for text, quantity in quantities.items():
        result = sb.falsify(f"{text} = pi", premises=f"F in {values}; n = 5; {premise}").counterexample
        assert result.witness["families"]["F"][0] == kind
        assert result.witness["left"] == quantity(listed(result.witness["families"]["F"], 5))
        assert sb.verify(result).verdict == "confirmed"


def walk(n):
    return Fraction(sum(math.comb(n, k) * abs(n - 2 * k) for k in range(n + 1)), n * 2**n)


@pytest.mark.parametrize(
    ("claim", "premises", "kind", "n", "sides"),
    [
        ("R(H) <= 10/sqrt(n)", SIGNS, "all functions", 101, lambda n: (1, 10 / n**0.5)),
        (
            "R(H) <= 20*sqrt(log(n + 1)/n)",
            SIGNS,
            "all functions",
            3233,
            lambda n: (1, 20 * (math.log(n + 1) / n) ** 0.5),
        ),
        ("R(H) <= 15*size(H)/n", "H in [-1, 1]", "two constants", 1500, lambda n: (walk(n), 30 / n)),
        (
            "R(H) <= 4*VC(H)/n",
            None,
            "thresholds",
            10,
            lambda n: (R(listed(("thresholds", -sp.S.One, sp.S.One), n)), 4 / n),
        ),
        ("R(H) >= 1/100", SIGNS + "; size(H) >= 2", "singletons", 210, lambda n: (2 / n, 0.01)),
        ("size(H) <= n^3 + 100", SIGNS, "all functions", 11, lambda n: (2**n, n**3 + 100)),
        (
            "R(H) <= 10*(b - a)/sqrt(n)",
            "H in [a, b]; n >= 50",
            "all functions",
            401,
            lambda n: (0.5, 10 / n**0.5),
        ),
        (
            "R(H) <= 100*size(H)/n",
            SIGNS,
            "two constants",
            63_000,
            lambda n: (math.comb(n, n // 2) / 2**n, 200 / n),
        ),
    ],
)
def test_a_claim_that_fails_only_for_large_n_is_refuted(claim, premises, kind, n, sides):
    result = sb.falsify(claim, premises=premises, trials=6, timeout=None).counterexample
    assert (result.witness["families"]["H"][0], result.witness["n"]) == (kind, n)
    check(result, *sides(n))


@pytest.mark.parametrize("options", [{"premises": SIGNS + "; n <= 100"}, {"premises": SIGNS, "max_n": 12}])
def test_a_large_sample_must_be_allowed(options):
    assert sb.falsify("R(H) <= 10/sqrt(n)", trials=6, **options).counterexample is None


@pytest.mark.parametrize(
    ("claim", "premises", "key", "change"),
    [
        ("Rn(F) <= 1/10", "n = 1", "distribution", lambda d: {**d, "classes": {"F": d["classes"]["F"][:1]}}),
        ("Rn(F) <= 1/10", "n = 1", "distribution", lambda d: {**d, "probabilities": d["probabilities"] * 2}),
        ("sum(u(x)) <= 1/2", "u(x) >= 0", "functions", lambda f: {"u(x)": tuple(-v for v in f["u(x)"])}),
        ("R(H) <= 10/sqrt(n)", SIGNS, "families", lambda f: {"H": ("two constants", *f["H"][1:])}),
        ("R(H) <= 10/sqrt(n)", SIGNS, "families", lambda f: {"H": (f["H"][0], *(v + 1 for v in f["H"][1:]))}),
    ],
)
def test_verify_fails_an_altered_witness(claim, premises, key, change):
    result = sb.falsify(claim, premises=premises, trials=20).counterexample
    altered = dataclasses.replace(result, witness={**result.witness, key: change(result.witness[key])})
    assert (sb.verify(result).verdict, sb.verify(altered).verdict) == ("confirmed", "failed")


def test_a_claim_keeps_its_trees():
    claim = Claim("Esigma(sup(mean(sigma*f*u(x)), f in K)) <= c*VC(K)", "n >= 2", Bindings.of({"c": 2}))
    assert (claim.classes, claim.constants, claim.is_random) == (["K"], ["c"], False)
    assert [clause.place.text for clause in claim.clauses] == ["n >= 2", "c = 2", "K in {-1, 1}"]
    assert claim.tree.has("Esigma", "u") and Claim("Rn(F) <= sigma", "", Bindings()).constants == ["sigma"]


@pytest.mark.slow
def test_the_pages_typeset(typeset):
    for claim in ("E(risk(erm(F))) <= inf(risk(f), f in F)", "R(H) <= 5*VC(H)/n"):
        assert "Counterexample" in typeset(sb.falsify(claim, trials=60).to_latex(document=True))
