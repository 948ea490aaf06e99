"""Finite distributions, against the list of all samples."""

import random
from fractions import Fraction
from itertools import product

import pytest
import sympy as sp

import symbound as sb
from tests.expected.brute import CONVENTIONS, over_samples
from tests.seeding import seeds

H = sb.HypothesisClass
CUTS = [Fraction(k, 2) for k in range(-7, 8)]
THRESHOLDS = [lambda x, t=t: 1 if x >= t else -1 for t in CUTS]
CLASSES = {
    "lines": (
        H("a + b*x", "a, b in [-1, 1]"),
        [lambda x, a=a, b=b: a + b * x for a in (-1, 1) for b in (-1, 1)],
    ),
    "skew": (
        H("a*x^2 + b*x", "a in [0, 2]; b in [1, 3]"),
        [lambda x, a=a, b=b: a * x * x + b * x for a in (0, 2) for b in (1, 3)],
    ),
    "diamond": (H("a + b*x", "abs(a) + abs(b) <= 1"), [lambda x: 1, lambda x: -1, lambda x: x, lambda x: -x]),
    "thresholds": (H("x >= t", "t in R"), THRESHOLDS),
    "near": (H("x >= t", "t in [0, 1]", outputs=(0, 1)), [lambda x, t=t: int(x >= t) for t in CUTS[7:10]]),
    "all": (
        sb.classes.all_functions(values="{0, 1}"),
        [lambda x, bits=bits: bits[x + 2] for bits in product((0, 1), repeat=5)],
    ),
}


def lemmas(result):
    return {step.lemma.name for step in result.derivation}


@pytest.mark.parametrize("convention", CONVENTIONS)
@pytest.mark.parametrize("name", CLASSES)
def test_random_tables(name, convention):
    hypotheses, functions = CLASSES[name]
    for seed in seeds(2):
        rng = random.Random(f"{name} {convention} {seed}")
        weights = {x: rng.randint(1, 5) for x in rng.sample(range(-2, 3), rng.randint(1, 3))}
        masses, n = {x: Fraction(w, sum(weights.values())) for x, w in weights.items()}, rng.randint(1, 3)
        result = sb.expected_rademacher(hypotheses, sb.Distribution.table(masses), n, convention=convention)
        assert (result.kind, result.value) == ("exact", over_samples(functions, masses, n, convention))


@pytest.mark.parametrize(
    ("name", "convention", "lemma"),
    [
        ("lines", "standard", "convolution"),
        ("all", "standard", "binomial-count"),
        ("thresholds", "standard", "net-counts"),
        ("diamond", "absolute", "net-counts"),
    ],
)
def test_the_rules_for_many_samples(name, convention, lemma):
    hypotheses, functions = CLASSES[name]
    masses = dict(zip((-2, 0, 1, 2), (Fraction(k, 10) for k in (1, 2, 3, 4))))
    result = sb.expected_rademacher(hypotheses, sb.Distribution.table(masses), 4, convention=convention)
    assert lemma in lemmas(result)
    assert result.value == over_samples(functions, masses, 4, convention)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "lemma"), [("thresholds", "multisets"), ("all", "binomial-count")])
def test_a_symbolic_probability(name, lemma):
    hypotheses, functions = CLASSES[name]
    result = sb.expected_rademacher(hypotheses, "x ~ Bernoulli(p)", 3)
    assert lemma in lemmas(result)
    (symbol,) = result.value.free_symbols
    for p in (Fraction(0), Fraction(1, 7), Fraction(1, 2), Fraction(1)):
        assert result.value.subs(symbol, p) == over_samples(functions, {0: 1 - p, 1: p}, 3)


def test_all_functions_in_a_symbolic_size():
    hypotheses, functions = CLASSES["all"]
    value = sb.expected_rademacher(hypotheses, "x ~ Bernoulli(1/3)", "n").value
    (n,) = value.free_symbols
    assert value.subs(n, 4).doit() == over_samples(functions, {0: Fraction(2, 3), 1: Fraction(1, 3)}, 4)


def test_all_functions_fit_any_signs_only_without_atoms():
    everything = sb.classes.all_functions(values="{-1, 1}")
    assert sb.expected_rademacher(everything, "x ~ Normal(0, 1)", 10**12).value == 1
    assert sb.expected_rademacher(everything, "z ~ Normal(0, 1); x = sign(z)", 3, draws=60).upper < 1


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_loss_classes_see_the_labels(convention):
    masses = {(0, 1): Fraction(1, 2), (0, -1): Fraction(1, 6), (1, -1): Fraction(1, 3)}
    table = sb.Distribution.table(masses)
    errors = [lambda point, h=h: int(h(point[0]) != point[1]) for h in THRESHOLDS]
    result = sb.expected_rademacher(
        CLASSES["thresholds"][0].loss_class("zero_one"), table, 3, convention=convention
    )
    assert result.value == over_samples(errors, masses, 3, convention)
    squares = [lambda point, w=w: (w * point[0] - point[1]) ** 2 for w in (-1, 0, 2)]
    result = sb.expected_rademacher(
        H("w*x", "w in {-1, 0, 2}").loss_class("squared"), table, 2, convention=convention
    )
    assert result.value == over_samples(squares, masses, 2, convention)


def test_a_label_that_follows_x1_makes_the_coordinates_differ():
    scaled = H("y*dot(w, x)", "w in [-1, 1]^d")
    corners = [lambda x, w=w: x[0] * (w[0] * x[0] + w[1] * x[1]) for w in product((-1, 1), repeat=2)]
    truth = over_samples(corners, dict.fromkeys(product((1, 2), repeat=2), Fraction(1, 4)), 2)
    assert sb.expected_rademacher(scaled, "x ~ Uniform{1, 2}^2; y = x1", 2).value == truth
    with pytest.raises(sb.SymboundError, match="not alike"):
        sb.expected_rademacher(scaled, "x ~ Uniform{1, 2}^d; y = x1", 2)


def test_irrational_values_stay_exact():
    ball = H("dot(w, x)", "w in R^2; norm(w, 2) <= 1")
    axes = sb.Distribution.table({((1, 0), 0): 0.5, ((0, 1), 0): 0.5})
    # Equal points give a length of 0 or 2, and different ones sqrt(2).
    assert sp.expand(sb.expected_rademacher(ball, axes, 2).value) == sp.expand((1 + sp.sqrt(2)) / 4)


@pytest.mark.parametrize("formula", ["x^2 >= t", "x^2 < t"])
def test_thresholds_on_many_outcomes(formula):
    # The square leaves three different values, so the oracle has few samples to list.
    rows = {
        (x, k): Fraction(weight, 1000) for x, weight in zip(range(-2, 3), (1, 2, 4, 0, 3)) for k in range(100)
    }
    table = sb.Distribution.table({(point, 0): mass for point, mass in rows.items()})
    result = sb.expected_rademacher(H(formula.replace("x", "x1"), "t in R", outputs=(0, 1)), table, 4)
    functions = [lambda u, t=t: int((u >= t) == (">" in formula)) for t in range(6)]
    assert "tied-walk" in lemmas(result)
    assert result.value == over_samples(
        functions, {0: Fraction(2, 5), 1: Fraction(1, 5), 4: Fraction(2, 5)}, 4
    )
