"""Bounds from a test set, against scipy and mpmath."""

import json
import math

import mpmath as mp
import numpy as np
import pytest
import sympy as sp
from scipy import stats

import symbound as sb
from symbound.numerics.confidence_limits import kl_inverse

THEOREMS = ("hoeffding", "empirical-bernstein", "clopper-pearson", "kl-inversion")


def kl(a, p):
    a, p = (mp.mpf(x.p) / x.q for x in (a, p))
    return sum(s * mp.log(s / t) for s, t in ((a, p), (1 - a, 1 - p)) if s)


@pytest.mark.parametrize("sides", [1, 2])
def test_the_constants_of_the_closed_forms(sides):
    losses = [0.5, 2, -1, 0.25, 0.25]
    options = {"losses": losses, "cost_range": "[-1, 3]", "delta": 0.1, "two_sided": sides == 2}
    log = math.log(2 * sides / 0.1)
    for theorem, width in [
        ("hoeffding", 4 * math.sqrt(math.log(sides / 0.1) / 10)),
        ("empirical-bernstein", math.sqrt(2 * np.var(losses, ddof=1) * log / 5) + 7 * 4 * log / 12),
    ]:
        result = sb.holdout_bound(**options, theorem=theorem)
        assert float(result) == pytest.approx(0.4 + width, rel=1e-14)
        assert float(result.lower) == pytest.approx(0.4 - width if sides == 2 else -math.inf, rel=1e-14)


@pytest.mark.parametrize("theorem", THEOREMS)
def test_the_fields_of_a_bound(theorem):
    result = sb.holdout_bound(errors=3, n=200, theorem=theorem)
    assert (result.kind, result.theorem, result.confidence) == ("upper_bound", theorem, sp.Rational(19, 20))
    assert result.value == result.upper == sum(result.terms.values())
    assert result.limit == result.terms["empirical cost"] == sp.Rational(3, 200)
    assert result.vacuous is False
    assert sb.holdout_bound(errors=5, n=5, theorem=theorem).vacuous
    assert sb.holdout_bound(losses=np.arange(200) < 3, theorem=theorem).value == result.value
    assert "i.i.d." in result.to_text()


@pytest.mark.parametrize("theorem", THEOREMS)
def test_it_moves_the_right_way(theorem):
    def bound(errors=10, n=100, delta=0.05):
        return float(sb.holdout_bound(errors=errors, n=n, delta=delta, theorem=theorem))

    assert bound(100, 1000) < bound() < bound(errors=11)
    assert bound(delta=0.1) < bound() < bound(delta=0.01)


@pytest.mark.parametrize(
    ("k", "n", "delta"),
    [(3, 200, 0.05), (1, 2, 0.9), (99, 100, 1e-9), (5, 10**12, 0.05), (3 * 10**6, 10**7, 0.01)],
)
def test_clopper_pearson_is_the_beta_quantile_rounded_outward(k, n, delta):
    result = sb.holdout_bound(errors=k, n=n, delta=delta, two_sided=True)
    lower, upper = stats.beta.ppf(delta / 2, k, n - k + 1), stats.beta.isf(delta / 2, k + 1, n - k)
    assert float(result.lower) == pytest.approx(lower, rel=1e-7, abs=0)
    assert float(result.upper) == pytest.approx(upper, rel=1e-7, abs=0)
    assert stats.binom.cdf(k, n, float(result.upper)) <= delta / 2
    assert stats.binom.sf(k - 1, n, float(result.lower)) <= delta / 2


@pytest.mark.slow
def test_clopper_pearson_on_a_trillion_points():
    upper = sb.holdout_bound(errors=10**11, n=10**12).value
    assert float(upper) == pytest.approx(0.1 + stats.norm.isf(0.05) * 0.3e-6, abs=1.1e-10)


def test_clopper_pearson_covers_and_is_tight():
    n, delta = 12, sp.Rational(1, 10)
    uppers = [sb.holdout_bound(errors=k, n=n, delta=delta).value for k in range(n + 1)]
    assert (uppers[0], uppers[n]) == (1 - delta ** sp.Rational(1, n), 1)
    for k in range(1, n):  # the chance of missing p is largest just above a limit
        p = uppers[k]
        missed = sum(math.comb(n, j) * p**j * (1 - p) ** (n - j) for j in range(n + 1) if uppers[j] <= p)
        assert delta * (1 - sp.Rational(1, 10**6)) < missed <= delta


@pytest.mark.parametrize(("mean", "level"), [("1/10", "1/100"), ("1/3", "2"), ("1/1000000", "1/1000000000")])
@pytest.mark.parametrize("side", [1, -1])
def test_the_kl_root_is_rounded_outward(mean, level, side):
    mean, level = sp.Rational(mean), sp.Rational(level)
    p = kl_inverse(mean, level, side)
    with mp.workdps(50):
        assert side * (p - mean) > 0
        assert kl(mean, p * (1 - sp.Rational(side, 10**9))) < mp.mpf(level.p) / level.q < kl(mean, p)


def test_kl_inversion_rescales_and_has_closed_ends():
    unit = sb.holdout_bound(empirical_cost=0.25, n=50, theorem="kl-inversion").value
    assert float(50 * kl(sp.Rational(1, 4), unit)) == pytest.approx(math.log(20))
    wide = sb.holdout_bound(empirical_cost=0, n=50, cost_range=(-1, 3), theorem="kl-inversion")
    assert wide.value == 4 * unit - 1
    assert (kl_inverse(sp.S.One, sp.S.One), kl_inverse(sp.S.Zero, sp.S.One, -1)) == (1, 0)


def test_arguments_may_be_symbols():
    c, n, M, delta = sp.symbols("c n M delta", positive=True)
    result = sb.holdout_bound(empirical_cost=c, n=n, cost_range=(0, M), delta=delta)
    assert sp.simplify(result.value - c - M * sp.sqrt(sp.log(1 / delta) / (2 * n))) == 0
    assert (result.limit, result.confidence, result.vacuous) == (c, 1 - delta, None)
    assert sb.holdout_bound(errors=0, n=n, delta=delta).value == 1 - delta ** (1 / n)


def test_the_theorem_is_chosen_without_looking_at_the_data():
    assert sb.holdout_bound(errors=1, n=3).theorem == "clopper-pearson"
    assert sb.holdout_bound(losses=[0, 1, 0]).theorem == "hoeffding"
    assert sb.holdout_bound(losses=[0.1] * 50).terms["confidence"] == sp.sqrt(sp.log(20) / 100)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"losses": [0.45, 0.45], "theorem": "clopper-pearson"}, "0 or 1"),
        ({"losses": [0, 1], "cost_range": "[0, 2]", "theorem": "clopper-pearson"}, "0 or 1"),
        ({"empirical_cost": 0.5, "n": 2, "theorem": "clopper-pearson"}, "0 or 1"),
        ({"errors": "k", "n": 10}, "needs numbers"),
        ({"empirical_cost": 0.1, "n": "n", "theorem": "kl-inversion"}, "needs numbers"),
        ({"losses": [0.5, 1.5]}, "outside the cost range"),
        ({"empirical_cost": -1, "n": 5}, "outside the cost range"),
        ({"losses": [0.5, math.nan]}, "NaN"),
        ({"losses": []}, "not empty"),
        ({"losses": [[0, 1]]}, "flat"),
        ({"losses": [0, 1], "n": 3}, "not n"),
        ({"errors": 4, "n": 3}, "exceed"),
        ({"errors": 0.5, "n": 3}, "whole"),
        ({"errors": 1}, "Give n"),
        ({"errors": 1, "n": 3, "empirical_cost": 0.5}, "exactly one"),
        ({"errors": 1, "n": 3, "delta": 1}, "between 0 and 1"),
        ({"errors": 1, "n": 3, "theorem": "vc"}, "one of"),
        ({"errors": 1, "n": 3, "cost_range": "[0, 2]"}, "0/1"),
        ({"losses": [0.5], "theorem": "empirical-bernstein"}, "at least 2"),
        ({"empirical_cost": 0.5, "n": 9, "theorem": "empirical-bernstein"}, "sample variance"),
        ({"empirical_cost": 0.1, "n": 99, "variance": 0.3}, "so large a variance"),
        ({"losses": [0.5], "cost_range": "[0, inf]"}, "bounded"),
        ({"losses": [0.5], "cost_range": (1, 0)}, "below"),
    ],
)
def test_refusals(options, words):
    with pytest.raises(sb.SymboundError, match=words):
        sb.holdout_bound(**options)


@pytest.mark.slow
def test_results_read_back_and_typeset(typeset):
    results = [sb.holdout_bound(errors=3, n=200, theorem=name, two_sided=True) for name in THEOREMS]
    results += [
        sb.holdout_bound(losses="0.5, 1/3, 2", cost_range="[0, M]", theorem="empirical-bernstein"),
        sb.holdout_bound(empirical_cost="c", n="n", cost_range="[a, b]", delta="delta"),
        sb.holdout_bound(empirical_cost=0.5, n=100, cost_range=(-1, 3), theorem="kl-inversion"),
    ]
    for result in results:
        copy = sb.Result.from_json(result.to_json())
        assert (copy, copy.to_latex()) == (result, result.to_latex())
        problem = json.loads(json.dumps(result.problem))
        assert problem.pop("ask") == "holdout"
        assert sb.holdout_bound(**problem).to_text() == result.to_text()
    first = results[0].to_latex(document=True)
    rest = "".join(result.to_latex() for result in results[1:])
    assert typeset(first.replace(r"\end{document}", rest + r"\end{document}")).count("Answer") == len(results)


@pytest.mark.slow
def test_the_variance_gives_way_to_a_name_of_the_users():
    clash = sb.holdout_bound(errors="V", n=50, theorem="empirical-bernstein")
    same = sb.holdout_bound(empirical_cost=0.1, variance="V", n=50, theorem="empirical-bernstein")
    assert "V' = " in clash.to_text() and "V'" not in same.to_text()
