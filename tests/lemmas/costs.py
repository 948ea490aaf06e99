"""Expected costs and optimal predictors, against sums and scipy's quadrature."""

import math
from fractions import Fraction
from itertools import pairwise

import numpy as np
from scipy import integrate, optimize, stats

import symbound as sb
from tests.lemmas import drawing as some
from tests.lemmas.drawing import encloses, estimates, exact
from tests.lemmas.ledger import loose, valid


def integral(function, *ends):
    return sum(integrate.quad(function, a, b, epsabs=1e-12)[0] for a, b in pairwise(ends))


def mean(formula, laws, **options):
    return sb.expected_cost(formula, f"{laws}; y = 0", cost="f", **options)


@valid("empirical-cost", "expected-cost", "total-expectation")
def a_sample_and_its_own_table(draw):
    pairs, slope = [(k % 4, draw.randint(-2, 2)) for k in range(6)], some.nonzero(draw)
    truth = sum(abs(slope * x - y) for x, y in pairs) / 6
    table = sb.Distribution.table({pair: Fraction(pairs.count(pair), 6) for pair in pairs})
    sample = sb.Sample([x for x, _ in pairs], y=[y for _, y in pairs])
    yield exact(sb.empirical_cost(f"{slope}*x", sample, cost="absolute"), truth)
    yield exact(sb.expected_cost(f"{slope}*x", table, cost="absolute"), truth)


@valid("moments")
def polynomials(draw):
    a, b, power = draw.randint(-2, 2), draw.randint(1, 3), draw.randint(2, 4)
    law, density = draw.choice(
        [(f"Normal({a}, {b})", stats.norm(a, b)), (f"Exponential(1/{b})", stats.expon(0, b))]
    )
    yield exact(mean(f"x^{power} - 2*x", f"x ~ {law}"), float(density.moment(power) - 2 * density.mean()))


@valid("mean-by-density", "antiderivative")
def a_formula_with_a_kink(draw):
    rate, kink = draw.randint(1, 3), draw.randint(1, 2)
    truth = integral(lambda t: abs(t - kink) * t * rate * math.exp(-rate * t), 0, kink, 60)
    yield exact(mean(f"x*abs(x - {kink})", f"x ~ Exponential({rate})"), truth)


@valid("normal-combination")
def a_half_plane(draw):
    a, b = draw.randint(1, 3), draw.randint(-2, 2)
    truth = integral(lambda t: t * stats.norm.pdf(t, 1) * stats.norm.sf(b - a * t, 1), -9, 11)
    yield exact(mean(f"x1*indicator({a}*x1 + x2 > {b})", "x ~ Normal(1, 1)^2"), truth)


@valid("certified-integral")
def a_formula_with_no_antiderivative(draw):
    shift = draw.randint(-2, 2)
    truth = integral(lambda t: math.tanh(t - shift) ** 2 * stats.norm.pdf(t), -9, 9)
    yield encloses(mean(f"tanh(x - ({shift}))^2", "x ~ Normal(0, 1)"), truth)


@valid("sampled-mean", "estimated-mean", examples=1)
def drawn_points(draw):
    cut, law, options = draw.randint(-1, 1), "x ~ Normal(0, 1)", {"method": "monte-carlo", "draws": 5000}
    results = [
        mean(f"3*indicator(x > {cut})", law, **options, delta=0.3, rng=draw.getrandbits(30))
        for _ in range(20)
    ]
    assert sum(not result.lower <= 3 * stats.norm.sf(cut) <= result.upper for result in results) <= 6
    assert math.isclose(
        results[0].upper - results[0].lower, 6 * math.sqrt(math.log(2 / 0.3) / 10_000), rel_tol=0.02
    )
    yield from results
    yield estimates(mean("x^2", law, **options, rng=draw.getrandbits(30)), 1, 5 * math.sqrt(2 / 5000))


@valid("bayes-cost", "cheapest-action", "label-given-point")
def two_normal_classes(draw):
    prior, centre = draw.randint(2, 8) / 10, draw.randint(1, 3)
    x = np.linspace(-12, 15, 270_001)
    truth = np.minimum((1 - prior) * stats.norm.pdf(x), prior * stats.norm.pdf(x, centre)).sum() / 10_000
    yield encloses(
        sb.optimal_predictor(f"y ~ Bernoulli({prior}); x ~ Normal({centre}*y, 1)"), truth, slack=1e-8
    )


def least(function):
    return float(optimize.minimize_scalar(function, bounds=(-9, 9), options={"xatol": 1e-10}).fun)


def with_noise(draw, text, cost):
    """The label is x plus a noise, and the cost depends on f - y, so every x has the same least cost."""
    width = draw.randint(1, 3)
    truth = least(lambda f: integral(lambda e: cost(f - e), 0, min(max(f, 0), width), width) / width)
    return exact(
        sb.optimal_predictor(f"x ~ Uniform(0, 1); y = x + e; e ~ Uniform(0, {width})", cost=text), truth
    )


@valid("conditional-mean")
def squared_costs(draw):
    yield with_noise(draw, "squared", lambda error: error**2)


@valid("conditional-quantile")
def lopsided_costs(draw):
    under = draw.randint(1, 9)
    yield with_noise(draw, f"max({under}*(y - f), f - y)", lambda error: max(-under * error, error))


@valid("turning-points")
def smooth_costs(draw):
    scale = draw.randint(1, 2)
    truth = least(
        lambda f: integral(lambda e: (math.exp(f - e) - f + e) * stats.norm.pdf(e, 0, scale), -20, 20)
    )
    yield exact(
        sb.optimal_predictor(f"x ~ Uniform(0, 1); y ~ Normal(x, {scale})", cost="exp(f - y) - f + y"), truth
    )


@valid("corner-actions")
def hinge_costs(draw):
    top = draw.randint(6, 10) / 10
    truth = integral(
        lambda x: min(top * x * (1 - f) + (1 - top * x) * (1 + f) for f in np.linspace(-1, 1, 9)),
        0,
        0.5 / top,
        1,
    )
    yield exact(sb.optimal_predictor(f"x ~ Uniform(0, 1); y ~ Bernoulli({top}*x)", cost="hinge"), truth)


loose("sampled-mean", reason="It is Hoeffding's inequality, and as loose.")
