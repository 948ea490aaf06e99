"""A sample size holds at n and fails at n - 1, and bounds move the right way."""

import random

import pytest
import sympy as sp

import symbound as sb
from tests.bounds import theorem_oracle as oracle
from tests.bounds.theorem_oracle import mp, sqrt
from tests.seeding import seeds

SEEDS = seeds(1)
SUPPORT = sb.Sample.symbolic("n", where="norm(x, 2) <= 3; y in [-1, 1]")


def ball(radius):
    return sb.HypothesisClass("dot(w, x)", where=f"w in R^d; norm(w, 2) <= {radius}")


def vc(k):
    return sb.AbstractClass(vc_dimension=k)


def sized(k):
    return sb.AbstractClass(size=k)


# For a whole number k that makes the class richer: the arguments, and the gap at n and δ.
CASES = {
    "lecture-theorem": (
        lambda k: {"hypotheses": vc(k), "two_sided": True},
        lambda k, n, delta: oracle.mohri(oracle.sauer(k), n, delta, 2),
    ),
    "vc-mohri": (
        lambda k: {"hypotheses": vc(k), "growth": "exponential"},
        lambda k, n, delta: oracle.mohri(oracle.exponential(k), n, delta),
    ),
    "vc-vapnik": (
        lambda k: {"hypotheses": vc(k), "growth": "polynomial"},
        lambda k, n, delta: oracle.vapnik(oracle.polynomial(k), n, delta),
    ),
    "finite-class": (
        lambda k: {"hypotheses": sized(k), "cost_range": "[0, 3]", "two_sided": True},
        lambda k, n, delta: oracle.finite(k, n, delta, 3, 2),
    ),
    "finite-class-realizable": (lambda k: {"hypotheses": sized(k)}, oracle.realizable),
    "occam": (lambda k: {"prior": f"2^(-{k})"}, lambda k, n, delta: oracle.occam(mp.mpf(2) ** -k, n, delta)),
    "pac-bayes-mcallester": (lambda k: {"kl": k}, oracle.mcallester),
    "margin": (
        lambda k: {"hypotheses": ball(k), "sample": SUPPORT, "margin": 0.5},
        lambda k, n, delta: oracle.margin(3 * k / sqrt(n), 0.5, n, delta),
    ),
    "squared-loss": (
        lambda k: {"hypotheses": ball(k), "sample": SUPPORT},
        lambda k, n, delta: oracle.squared(3 * k / sqrt(n), 3 * k + 1, n, delta),
    ),
    "lipschitz-regression": (
        lambda k: {"hypotheses": ball(k), "sample": SUPPORT, "cost": "2*abs(f - y)"},
        lambda k, n, delta: oracle.lipschitz(3 * k / sqrt(n), 2, 6 * k + 2, n, delta),
    ),
    "rademacher-expected": (
        lambda k: {"complexity": f"{k}/sqrt(n)", "cost_range": "[0, 2]"},
        lambda k, n, delta: oracle.rademacher(k / sqrt(n), n, delta, 2),
    ),
    "erm-excess-risk": (
        lambda k: {"hypotheses": ball(k), "sample": SUPPORT, "cost": "hinge"},
        lambda k, n, delta: oracle.excess(3 * k / sqrt(n), n, delta, 3 * k + 1),
    ),
}
each_case = pytest.mark.parametrize(("theorem", "seed"), [(name, seed) for name in CASES for seed in SEEDS])


def draw(theorem, seed):
    source = random.Random(f"{theorem} {seed}")
    return source.randint(2, 12), source.randint(1, 400) / 1000, source.randint(1, 300) / 1000


def gap_at(theorem, k, n, delta):
    return sb.generalization_bound(**CASES[theorem][0](k), n=n, delta=delta, theorem=theorem)


def at(value, **numbers):
    return value.subs({symbol: sp.Rational(str(numbers[symbol.name])) for symbol in value.free_symbols})


@each_case
def test_the_size_is_the_least(theorem, seed):
    (k, gap, delta), (arguments, formula) = draw(theorem, seed), CASES[theorem]
    result = sb.sample_size(**arguments(k), gap=gap, delta=delta, theorem=theorem)
    n = int(result.value)
    assert result.kind == "exact" and formula(k, n, delta) <= oracle.number(gap) < formula(k, n - 1, delta)
    assert (
        gap_at(theorem, k, n, delta).value <= sp.Rational(str(gap)) < gap_at(theorem, k, n - 1, delta).value
    )


@each_case
def test_bounds_move_the_right_way(theorem, seed):
    k, scale, delta = draw(theorem, seed)
    n = 100 + round(scale * 10**4)
    here = float(gap_at(theorem, k, n, delta))
    assert float(gap_at(theorem, k, n + 1, delta)) < here < float(gap_at(theorem, k + 1, n, delta))
    assert here < float(gap_at(theorem, k, n, delta / 2))
    assert float(at(gap_at(theorem, k, "m", "delta").value, m=n, delta=delta)) == pytest.approx(here)


@pytest.mark.parametrize("theorem", ["finite-class", "finite-class-realizable", "occam", "margin"])
def test_a_formula_for_the_size_agrees_with_the_number(theorem):
    arguments = CASES[theorem][0](5) | {"theorem": theorem}
    formula = sb.sample_size(gap="eps", delta="delta", **arguments).value
    assert at(formula, eps=0.03, delta=0.1) == sb.sample_size(gap=0.03, delta=0.1, **arguments).value


@pytest.mark.slow
@pytest.mark.parametrize("gap", [0.1, 0.001])
def test_with_the_exact_complexity(gap):
    cuts, uniform = sb.classes.thresholds(), "x ~ Uniform(0, 1)"
    n = int(sb.sample_size(cuts, gap, distribution=uniform).value)
    for size, holds in ((n, True), (n - 1, False)):
        assert (oracle.lecture(oracle.thresholds_complexity(size), size, 0.05) <= gap) == holds
        assert (float(sb.generalization_bound(cuts, n=size, distribution=uniform)) <= gap) == holds


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hypotheses", "theorem"),
    [
        (sb.classes.half_spaces(3), "lecture-theorem"),
        (sb.classes.rectangles(), "lecture-theorem"),
        (sb.AbstractClass(size=10**9, vc_dimension=2), "vc-mohri"),
    ],
)
def test_the_best_growth_bound_at_that_size_is_used(hypotheses, theorem):
    n = int(sb.sample_size(hypotheses, 0.1, theorem=theorem).value)
    holding, failing = (sb.generalization_bound(hypotheses, n=k, theorem=theorem) for k in (n, n - 1))
    assert float(holding) <= 0.1 < float(failing)


def test_a_million_dimensions():
    n = int(sb.sample_size(vc(10**6), 0.01, theorem="vc-vapnik", growth="exponential").value)
    growth = oracle.exponential(10**6)
    assert oracle.vapnik(growth, n, 0.05) <= oracle.number(0.01) < oracle.vapnik(growth, n - 1, 0.05)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"gap": None}, "Give gap"),
        ({"gap": 0}, "positive"),
        ({"theorem": "rademacher-empirical"}, "not yet drawn"),
        ({"theorem": "pac-bayes-kl", "kl": 1}, "not yet drawn"),
        ({"theorem": "mcera-direct"}, "points"),
        ({"complexity": 0.2}, "No sample size is enough"),
        ({"hypotheses": sb.classes.all_functions()}, "No sample size is enough"),
    ],
)
def test_refusals(options, words):
    with pytest.raises(sb.SymboundError, match=words):
        sb.sample_size(**{"hypotheses": sb.classes.thresholds(), "gap": 0.1} | options)


def test_it_says_what_it_took_from_a_file(tmp_path):
    (path := tmp_path / "pets.csv").write_text("height,weight,kind\n1,2,cat\n3,4,dog\n")
    planes = sb.HypothesisClass("sign(dot(w, x))", where="w in R^d")
    result = sb.sample_size(planes, 0.5, sample=sb.Sample.read(path, label="kind"))
    text = " ".join(result.to_text().split())
    assert "Only the dimension" in text and "pets.csv" in text and "columns height, weight" in text
