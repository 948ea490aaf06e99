"""The complexity under a distribution, against every sample or a simulation."""

import math
from itertools import pairwise, product

import numpy as np

import symbound as sb
from tests.expected.brute import best_threshold, over_samples, over_signs, simulated
from tests.lemmas import drawing as some
from tests.lemmas.drawing import estimates, exact
from tests.lemmas.ledger import loose, valid

H = sb.HypothesisClass
LINE, THRESHOLDS = H("w*x", "w in [-1, 1]"), H("x >= t", "t in R")
CUTS = [lambda x, t=t: 1 if x >= t else -1 for t in range(-2, 4)]


def on_a_table(draw, hypotheses, functions, outcomes=4, n=4):
    masses = some.masses(draw, draw.sample(range(-2, 3), outcomes))
    result = sb.expected_rademacher(hypotheses, sb.Distribution.table(masses), n)
    return exact(result, over_samples(functions, masses, n))


@valid("convolution", "expected-rademacher")
def a_signed_sum_on_a_table(draw):
    yield on_a_table(draw, LINE, [lambda x: x, lambda x: -x])


@valid("binomial-count")
def all_functions_on_a_table(draw):
    functions = [lambda x, bits=bits: bits[x] for bits in product((0, 1), repeat=5)]
    yield on_a_table(draw, sb.classes.all_functions("{0, 1}"), functions, 3, 3)


@valid("net-counts")
def thresholds_on_a_table(draw):
    yield on_a_table(draw, THRESHOLDS, CUTS)


@valid("multisets")
def thresholds_under_a_symbolic_coin(draw):
    masses, n = some.masses(draw, [0, 1]), draw.randint(2, 4)
    result = sb.expected_rademacher(THRESHOLDS, "x ~ Bernoulli(p)", n)
    yield exact(result, over_samples(CUTS, masses, n), p=masses[1])


@valid("tied-walk", examples=1)
def thresholds_on_many_outcomes(draw):
    """The class ignores x2, so the oracle has few samples to list."""
    masses = some.masses(draw, range(3))
    table = sb.Distribution.table({((x, k), 0): p / 100 for x, p in masses.items() for k in range(100)})
    yield exact(sb.expected_rademacher(H("x1 >= t", "t in R"), table, 4), over_samples(CUTS, masses, 4))


def in_order(draw, formula, where, changes):
    """A labeling that begins with bit b changes at most changes[b] times."""
    n, law = draw.randint(4, 7), draw.choice(["Normal(1, 2)", "Uniform(0, 3)", "Exponential(2)"])
    rows = (
        row
        for row in product((-1, 1), repeat=n)
        if sum(a != b for a, b in pairwise(row)) <= changes[row[0] > 0]
    )
    return exact(sb.expected_rademacher(H(formula, where), f"x ~ {law}", n), over_signs(list(rows)))


@valid("order-only", "walk-in-a-strip")
def thresholds_of_either_direction(draw):
    yield in_order(draw, "s*sign(x - t)", "t in R; s in {-1, 1}", (1, 1))


@valid("best-changes")
def an_interval_and_a_ray(draw):
    yield in_order(draw, "a <= x <= b or x >= c", "a, b, c in R", (3, 2))


def against_simulation(draw, hypotheses, law, supremum, sampler):
    n = draw.randint(2, 6)
    result, (mean, error) = sb.expected_rademacher(hypotheses, law, n), simulated(supremum, sampler, n)
    assert result.confidence == 1
    return some.encloses(result, mean, slack=error)


def one_sum(draw, law, sampler):
    return against_simulation(draw, LINE, f"x ~ {law}", lambda x, s: abs((s * x).sum(axis=1)), sampler)


@valid("threshold-window")
def a_threshold_in_an_interval(draw):
    low = draw.randint(-2, 1)
    hypotheses, supremum = H("x >= t", f"t in [{low}, {low + 2}]"), best_threshold(low, low + 2)
    yield against_simulation(draw, hypotheses, "x ~ Normal(0, 2)", supremum, lambda g, s: g.normal(0, 2, s))


@valid("normal-sum", "folded-normal")
def normal_points(draw):
    scale = draw.randint(1, 3)
    for mean in (0, draw.choice([-2, 1, 3])):
        yield one_sum(draw, f"Normal({mean}, {scale})", lambda g, s, mean=mean: g.normal(mean, scale, s))


@valid("irwin-hall", examples=3)
def uniform_points(draw):
    low = draw.randint(-3, 1)
    high = low + draw.randint(1, 4)
    yield one_sum(draw, f"Uniform({low}, {high})", lambda g, s: g.uniform(low, high, s))


@valid("laplace-sum")
def exponential_points(draw):
    rate = draw.randint(1, 4)
    yield one_sum(draw, f"Exponential({rate})", lambda g, s: g.exponential(1 / rate, s))


def a_ball(draw, p, mean, d):
    def supremum(x, signs):
        return np.linalg.norm((signs * x).sum(axis=2), {1: np.inf, 2: 2}[p], axis=0)

    scale, ball = draw.randint(1, 3), H("dot(w, x)", f"w in R^d; norm(w, {p}) <= 1")
    law = f"x ~ Normal({mean}, {scale})^{d}"
    return against_simulation(draw, ball, law, supremum, lambda g, s: g.normal(mean, scale, (d, *s)))


@valid("chi-mean")
def centred_normal_vectors(draw):
    yield a_ball(draw, 2, 0, draw.randint(2, 5))


@valid("normal-length", examples=1)
def shifted_normal_vectors(draw):
    yield a_ball(draw, 2, draw.randint(1, 2), draw.randint(2, 3))


@valid("normal-maximum", examples=1)
def the_largest_coordinate(draw):
    yield from (a_ball(draw, 1, 0, d) for d in (2, draw.randint(3, 5)))


@valid("sampled-points", examples=1)
def intervals_from_drawn_samples(draw):
    masses, n, draws = some.masses(draw, [1, 2]), draw.randint(2, 4), 2000
    question, truth = (
        (LINE, sb.Distribution.table(masses), n),
        over_samples([lambda x: x, lambda x: -x], masses, n),
    )
    options = {"method": "monte-carlo", "draws": draws, "delta": 0.3}
    results = [sb.expected_rademacher(*question, **options, rng=draw.getrandbits(30)) for _ in range(10)]
    assert sum(not result.lower <= truth <= result.upper for result in results) <= 3
    width = 2 * 4 * math.sqrt(math.log(2 / 0.3) / (2 * n * draws))
    assert math.isclose(max(result.upper - result.lower for result in results), width, rel_tol=0.01)
    yield from results


@valid("simulated-mean")
def an_unbounded_range(draw):
    n, hypotheses = draw.randint(2, 5), H("w*x^2", "w in [-1, 1]")
    mean, error = simulated(lambda x, s: abs((s * x**2).sum(axis=1)), lambda g, s: g.normal(0, 1, s), n)
    result = sb.expected_rademacher(hypotheses, "x ~ Normal(0, 1)", n, draws=40_000, rng=draw.getrandbits(30))
    yield estimates(result, mean, 1.5 * error)


loose("sampled-points", reason="As for monte-carlo, McDiarmid's inequality is far from the true tail.")
