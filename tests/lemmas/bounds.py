"""Statements of probability: the constants against mpmath, and the chance of failure by the binomial law.

A generalization theorem needs one test, which is a function under `@theorems` here.
"""

import math
from functools import wraps

import numpy as np
import pytest
from scipy import optimize, special, stats

import symbound as sb
from symbound.bounds.guarantees.catalogue import THEOREMS
from symbound.derivation.notation import Growth
from symbound.numerics.sign_blocks import random_signs
from tests.bounds import theorem_oracle as oracle
from tests.bounds.coins import chance_of_failure, complexity_of_coins
from tests.lemmas import drawing as some
from tests.lemmas.ledger import attained, loose, valid
from tests.lemmas.means import cuts

H, Abstract, bound = sb.HypothesisClass, sb.AbstractClass, sb.generalization_bound

HOEFFDING = "Hoeffding's bound lacks the factor in front of the normal tail, which is small where δ is."
TWO_WORST_CASES = (
    "Symmetrization and McDiarmid's inequality have different worst cases, and this adds both up."
)


def theorems(*names, slack=None, using=()):
    """Enters a property, as @valid does, and holds what each theorem declares of itself against its results.

    `slack` says why no instance comes near the bounds. `using` names other lemmas that the property covers.
    """

    def enter(check):
        @wraps(check)
        def with_facts(draw):
            for result in check(draw):
                yield is_as_declared(result)

        if slack:
            loose(*names, reason=slack)
        return valid(*names, *using)(with_facts)

    return enter


def is_as_declared(result):
    theorem = THEOREMS[result.theorem]
    (step,) = (step for step in result.derivation if step.lemma == theorem.lemma)
    assert step.right.has(Growth) == theorem.names_growth
    assert float(sum(result.terms.values())) == pytest.approx(float(result))
    has_two = result.problem["two_sided"]
    turned = result.problem | {"two_sided": not has_two}
    if theorem.sides == "one":
        with pytest.raises(sb.SymboundError, match="one-sided"):
            sb.ask(turned)
    else:
        results = (result, sb.ask(turned))
        one, two = map(float, reversed(results) if has_two else results)
        assert two > one if theorem.sides == "split" else two == one
    return result


def agrees(result, truth, within=1e-9):
    """A bound may be rounded, but only upward."""
    assert result.kind == "upper_bound"
    assert -1e-12 <= float(result) - truth <= within * max(1, abs(truth)), (float(result), float(truth))
    return result


def setting(draw):
    """n, δ, the number of sides, and the same as arguments."""
    n, delta, sides = draw.randint(50, 500), draw.choice([0.01, 0.05, 0.3]), draw.randint(1, 2)
    return n, delta, sides, {"n": n, "delta": delta, "two_sided": sides == 2}


def covers(result, n, size, delta, sides=1):
    assert chance_of_failure(result, n, size, sides) <= delta
    return result


def holdout_limits(theorem, n, delta):
    return [sb.holdout_bound(errors=k, n=n, delta=delta, theorem=theorem) for k in range(n + 1)]


def worst_miss(results):
    """The chance of missing the error rate is largest when that is just above one of the limits."""
    limits, n = np.array([float(result) for result in results]), len(results) - 1
    rates = limits[limits < 1] + 1e-13
    return max(stats.binom.pmf(np.arange(n + 1), n, p)[limits < p].sum() for p in rates)


def divergence(a, p):
    return special.rel_entr(a, p) + special.rel_entr(1 - a, 1 - p)


@valid("hoeffding", "clopper-pearson", "kl-inversion", "certified-limit", examples=1)
def error_rates(draw):
    n, delta = draw.randint(8, 12), draw.choice([0.05, 0.2, 0.4])
    k, level = draw.randint(1, n // 2), math.log(1 / delta) / n
    for theorem, truth in {
        "hoeffding": k / n + math.sqrt(level / 2),
        "clopper-pearson": optimize.brentq(lambda p: stats.binom.cdf(k, n, p) - delta, 0, 1, xtol=1e-15),
        "kl-inversion": optimize.brentq(lambda p: divergence(k / n, p) - level, k / n, 1 - 1e-12, xtol=1e-15),
    }.items():
        results = holdout_limits(theorem, n, delta)
        assert worst_miss(results) <= delta + 1e-10
        yield agrees(results[k], truth)


@valid("empirical-bernstein")
def bounded_costs(draw):
    n, delta, sides, options = setting(draw)
    width, level = draw.randint(1, 5), math.log(2 * sides / delta)
    options |= {"n": None, "cost_range": (0, width), "theorem": "empirical-bernstein"}
    losses = [draw.randint(0, 4 * width) / 4 for _ in range(n)]
    gap = math.sqrt(2 * np.var(losses, ddof=1) * level / n) + 7 * width * level / (3 * (n - 1))
    yield agrees(sb.holdout_bound(losses=losses, **options), np.mean(losses) + gap)
    # Where costs are rare the variance is often 0, and only the last term covers the mean.
    limit = float(sb.holdout_bound(losses=[0] * n, **options))
    assert (1 - limit / width) ** n <= delta


@theorems("finite-class", "occam", slack=HOEFFDING)
def counted_hypotheses(draw):
    (n, delta, sides, options), size = setting(draw), draw.randint(2, 1000)
    truth = oracle.finite(size, n, delta, 1, sides)
    for result in (
        bound(Abstract(size=size), theorem="finite-class", **options),
        bound(prior=f"1/{size}", **options),
    ):
        yield covers(agrees(result, truth), n, size, delta, sides)


def no_errors(size, n, delta):
    """The bound, and the chance that one of `size` hypotheses with just that risk makes no error."""
    result = bound(Abstract(size=size), n=n, delta=delta, empirical_cost=0, theorem="finite-class-realizable")
    return result, 1 - (1 - (1 - float(result)) ** n) ** size


@theorems("finite-class-realizable")
def consistent_hypotheses(draw):
    (n, delta, *_), size = setting(draw), draw.randint(2, 1000)
    result, chance = no_errors(size, n, delta)
    assert chance <= delta
    yield agrees(result, oracle.realizable(size, n, delta))


@theorems("vc-vapnik", "vc-mohri", slack="The union treats labelings that nearly agree as independent.")
def classes_of_small_dimension(draw):
    (n, delta, *_), d = setting(draw), draw.randint(1, 12)
    growth = draw.choice(["sauer", "polynomial", "exponential"])
    count = getattr(oracle, growth)(d)
    truths = {"vc-vapnik": oracle.vapnik(count, n, delta), "vc-mohri": oracle.mohri(count, n, delta)}
    for theorem, truth in truths.items():
        result = bound(Abstract(vc_dimension=d), n=n, delta=delta, theorem=theorem, growth=growth)
        yield covers(agrees(result, truth), n, 2 ** (d + 1) - 1, delta, 1 + (theorem == "vc-vapnik"))


@theorems(
    *("lecture-theorem", "rademacher-expected", "rademacher-empirical", "rademacher-empirical-sharp"),
    slack=TWO_WORST_CASES,
    using=["supplied-complexity"],
)
def a_known_complexity(draw):
    (n, delta, sides, options), size = setting(draw), draw.randint(100, 10**4)
    of_class, width = complexity_of_coins(n, size), draw.randint(1, 4)
    result = bound(theorem="lecture-theorem", complexity=of_class, **options)
    yield covers(agrees(result, oracle.lecture(of_class, n, delta, sides)), n, size, delta, sides)
    assert chance_of_failure(result.terms["confidence"], n, size, sides) > delta
    of_costs = round(width * of_class / 2, 7)
    for theorem, truth in {
        "rademacher-expected": oracle.rademacher(of_costs, n, delta, width, sides),
        "rademacher-empirical": oracle.rademacher(of_costs, n, delta, width, sides, empirical=True),
        "rademacher-empirical-sharp": oracle.sharp(of_costs, n, delta, width, sides),
    }.items():
        result = bound(theorem=theorem, complexity=of_costs, cost_range=(0, width), **options)
        assert chance_of_failure(float(result) / width, n, size, sides) <= delta
        yield agrees(result, truth)


def labelled_points(draw):
    x, y = [some.nonzero(draw) for _ in range(5)], [-1, 1, *some.signs(draw, 3)]
    return x, y, sb.Sample(x, y=y, where="x in [-3, 3]; y in [-1, 1]")


@theorems("margin", "lipschitz-regression", "squared-loss", slack=TWO_WORST_CASES, using=["mean-cost"])
def real_scores(draw):
    (x, y, sample), reach, rho = labelled_points(draw), draw.randint(1, 3), draw.randint(1, 4)
    of_class, error = (
        oracle.mean_supremum([[w * float(t) for t in x] for w in (-reach, reach)]),
        3 * reach + 1,
    )
    options = {"hypotheses": H("w*x", f"w in [-{reach}, {reach}]"), "sample": sample, "predictor": {"w": 1}}
    f, y = np.array(x, float), np.array(y)
    truth = np.clip(1 - y * f / rho, 0, 1).mean() + oracle.margin(of_class, rho, 5, 0.05, True)
    yield agrees(bound(margin=rho, **options | {"sample": sb.Sample(x, y=y)}), truth)
    truth = 2 * abs(f - y).mean() + oracle.lipschitz(of_class, 2, 2 * error, 5, 0.05, 1, True)
    yield agrees(bound(cost="2*abs(f - y)", **options), truth)
    truth = ((f - y) ** 2).mean() + oracle.squared(of_class, error, 5, 0.05, 1, True)
    yield agrees(bound(theorem="squared-loss", **options), truth)


def cost_of_errors(x, y, false_alarm, miss):
    """A bound on the excess cost of thresholds, and the true complexity of their costs."""
    table = {(-1, -1): 0, (1, 1): 0, (1, -1): false_alarm, (-1, 1): miss}
    result = bound(sb.classes.thresholds(), sample=sb.Sample(x, y=y), cost=table, theorem="erm-excess-risk")
    return result, oracle.mean_supremum([[table[pair] for pair in zip(row, y)] for row in cuts(x)])


@theorems("erm-excess-risk", slack=TWO_WORST_CASES, using=["cost-loss-class"])
def unequal_costs(draw):
    (x, y, _), (false_alarm, miss) = labelled_points(draw), draw.sample(range(1, 6), 2)
    (result, of_costs), width = cost_of_errors(x, y, false_alarm, miss), max(false_alarm, miss)
    allowed = width * oracle.mean_supremum(list(cuts(x))) / 2
    assert of_costs <= allowed + 1e-30
    yield agrees(result, oracle.excess(allowed, 5, 0.05, width, empirical=True))


@theorems(
    "mcera-direct", "mcera-mcrapper", slack=TWO_WORST_CASES, using=["centred-drawn-mean", "drawn-suprema"]
)
def drawn_signs(draw):
    """The package's generator gives the signs, which are an input here."""
    (x, y, sample), draws, seed = labelled_points(draw), draw.randint(1, 9), draw.getrandbits(30)
    signs = [list(row) for row in random_signs(5, draws, np.random.PCG64(seed)).dense]
    mean = oracle.mean_supremum(
        [[abs(w * float(a) - b) - 3.5 for a, b in zip(x, y)] for w in (-1, 0, 2)], signs
    )
    options = {"sample": sample, "cost": "absolute", "draws": draws, "rng": seed}
    for theorem, truth in {
        "mcera-direct": oracle.mcera_direct(mean, 5, 0.05, 7),
        "mcera-mcrapper": oracle.mcrapper(mean, 5, draws, 0.05, 7),
    }.items():
        yield agrees(bound(H("w*x", "w in {-1, 0, 2}"), theorem=theorem, **options), truth, within=1e-3)


@theorems(
    "pac-bayes-kl", "pac-bayes-mcallester", slack="The factor 2 sqrt(n) covers all empirical costs at once."
)
def posteriors(draw):
    """A posterior on one of N hypotheses is log N from the uniform prior."""
    (n, delta, *_), kl = setting(draw), draw.randint(1, 6)
    size, options = int(math.exp(kl)), {"n": n, "delta": delta, "kl": kl}
    relaxed = bound(theorem="pac-bayes-mcallester", **options)
    yield covers(agrees(relaxed, oracle.mcallester(kl, n, delta)), n, size, delta)
    mean = draw.randint(0, 10) / 20
    result = bound(theorem="pac-bayes-kl", empirical_cost=mean, **options)
    assert 1 - stats.binom.sf(n * mean, n, float(result)) ** size <= delta
    yield agrees(result, oracle.pac_kl_end(mean, kl, n, delta), within=1e-6)


@valid("srm")
def classes_that_share_delta(draw):
    (n, delta, *_), sizes = setting(draw), [draw.randint(2, 1000) for _ in range(3)]
    weights, costs = list(some.masses(draw, range(3)).values()), [draw.randint(0, 10) / 20 for _ in sizes]
    classes = [Abstract(size=size) for size in sizes]
    result = sb.select_class(classes, empirical_costs=costs, n=n, delta=delta, weights=weights)
    assert sum(chance_of_failure(gap, n, size) for gap, size in zip(result.penalties, sizes)) <= delta
    truths = (c + oracle.finite(size, n, delta * float(w)) for c, size, w in zip(costs, sizes, weights))
    yield agrees(result, min(truths))


@attained("clopper-pearson", "certified-limit")
def a_rate_just_above_a_limit():
    results = holdout_limits("clopper-pearson", 6, 0.1)
    return results[2], stats.binom.cdf(2, 6, float(results[2])), 0.1


@attained("kl-inversion")
def no_errors_on_a_test_set():
    result = sb.holdout_bound(errors=0, n=20, delta=0.1, theorem="kl-inversion")
    return result, (1 - float(result)) ** 20, 0.1


@attained("finite-class-realizable")
def independent_hypotheses_at_the_limit():
    return *no_errors(10, 10**4, 0.01), 0.01


@attained("cost-loss-class")
def equal_costs_of_errors():
    result, of_costs = cost_of_errors([1, 2, 3, 4], [1, -1, 1, 1], 3, 3)
    return result, 2 * of_costs, result.terms["complexity"]


@attained("drawn-suprema")
def a_class_that_fits_any_signs():
    """Whatever signs are drawn, some member has the centred cost σ_i/2 at each point."""
    sample = sb.Sample([1, 2, 3], y=[1, -1, 1])
    result = bound(sb.classes.intervals(2), sample=sample, theorem="mcera-direct", draws=3)
    return result, 2 * 0.5, result.terms["complexity"]


@attained("supplied-complexity")
def the_true_complexity_is_supplied():
    truth = complexity_of_coins(50, 10)
    result = bound(theorem="lecture-theorem", complexity=truth, n=50)
    return result, truth, result.terms["complexity"]


loose("hoeffding", "srm", reason=HOEFFDING)
loose(
    "empirical-bernstein",
    reason="Half of δ goes to bound the variance, and the 7/3 is a sum of two worst cases.",
)
