"""Solving an inequality, against a scan or a root finder."""

import math

from scipy import optimize

import symbound as sb
from tests.lemmas.drawing import encloses, exact
from tests.lemmas.ledger import loose, valid


def past_the_last_failure(holds):
    return 1 + max((n for n in range(1, 20_000) if not holds(n)), default=0)


def root(function, low=1e-9, high=50):
    return optimize.brentq(function, low, high, xtol=1e-15)


@valid("least-count", "rearrange", "monotone-map", "round-up", examples=3)
def a_count_by_algebra(draw):
    size, rate, delta = draw.randint(1, 100), draw.randint(1, 50) / 1000, draw.randint(1, 30) / 100
    truth = past_the_last_failure(lambda n: size * math.exp(-rate * n) <= delta)
    yield exact(sb.invert(f"{size}*exp(-{rate}*n) <= {delta}", "n"), truth)


@valid("last-failure", examples=3)
def a_count_by_search(draw):
    a, b, level = draw.randint(1, 9), draw.randint(1, 9), draw.randint(2, 30) / 100
    truth = past_the_last_failure(lambda n: (math.log(a * n) + b * math.cos(n)) / n <= level)
    yield exact(sb.invert(f"(log({a}*n) + {b}*cos(n))/n <= {level}", "n"), truth)


@valid("bisection")
def a_sample_size(draw):
    def holds(n):
        return math.sqrt(8 * math.log(4 * sum(math.comb(2 * n, k) for k in range(d + 1)) / 0.05) / n) <= gap

    d, gap = draw.randint(2, 4), draw.randint(3, 6) / 10
    result = sb.sample_size(sb.AbstractClass(vc_dimension=d), gap, theorem="vc-vapnik", growth="sauer")
    yield exact(result, past_the_last_failure(holds))


@valid("one-power", "one-root", "log-tangent", examples=3)
def a_sample_size_in_symbols(draw):
    def holds(n):
        count = sum(math.comb(n, k) for k in range(d + 1))
        return math.sqrt(2 * math.log(count) / n) + math.sqrt(math.log(1 / delta) / (2 * n)) <= gap

    d, gap, delta = draw.randint(1, 3), draw.randint(2, 9) / 10, draw.randint(1, 90) / 100
    result = sb.sample_size(sb.AbstractClass(vc_dimension=d), "eps", "delta", theorem="vc-mohri")
    enough = result.value.subs({s: {"eps": gap, "delta": delta}[s.name] for s in result.value.free_symbols})
    assert past_the_last_failure(holds) <= enough <= 8 * past_the_last_failure(holds)
    yield result


loose("one-power", "one-root", "log-tangent", reason="they trade a small factor for a formula in the gap")


@valid("threshold", "quadratic-formula", "read-off", examples=3)
def an_implicit_bound(draw):
    a, b, c = (draw.randint(1, 9) for _ in range(3))
    truth = root(lambda t: t - math.sqrt((a * t + b) / c))
    yield exact(sb.invert(f"eps <= sqrt(({a}*eps + {b})/{c})", "eps"), truth)


@valid("one-crossing")
def a_threshold_with_no_closed_form(draw):
    a, b = draw.randint(1, 4), draw.randint(1, 9)
    truth = root(lambda p: p * math.exp(a * p) - b)
    yield encloses(sb.invert(f"p*exp({a}*p) < {b}", "p"), truth, slack=1e-14, width=1e-12)
