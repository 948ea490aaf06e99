"""True results that are awkward to check are confirmed, and their false neighbours fail."""

import json
from dataclasses import replace

import pytest
import sympy as sp

import symbound as sb
from symbound import limits
from symbound.derivation import notation as nt
from tests.checking.case_alterations import with_step, with_value

LISTED = {"predictions": [[1, -1, 1], [1, 1, -1], [-1, 1, 1], [1, 1, 1]]}
STEEP = {"class": "abs(exp(w) - x)", "points": [1, 3]}
slow = pytest.mark.slow


def confirmed(problem):
    result = replace(sb.ask(problem), alternatives=())
    report = sb.verify(result)
    assert report.ok, str(report)
    return result


def failures(result):
    return {each.name for each in sb.verify(result).failures}


def asked(result, **changes):
    """The same derivation, as the answer to another problem."""
    saved = json.loads(result.to_json())
    return sb.Result.from_json(json.dumps({**saved, "problem": saved["problem"] | changes}))


@slow
def test_a_tiny_delta_is_not_all_spent():
    problem = {"ask": "rademacher", "class": "w*x", "where": "w in [-1, 3]", "points": [1, 2, 4]}
    result = confirmed({**problem, "method": "monte-carlo", "draws": 3, "delta": 1e-200})
    assert "Confidence" in failures(replace(result, confidence=1 - sp.Rational(1, 10**201)))
    bound = confirmed({"ask": "bound", "class": {"size": 4}, "n": 5000, "delta": "10^(-400)"})
    sampled = with_step(
        bound, 1, lemma=next(k.lemma for k in result.derivation if k.lemma.name == "monte-carlo")
    )
    assert "Confidence" in failures(sampled)


@slow
def test_a_limit_at_a_delta_beyond_floats_does_not_fail():
    problem = {"ask": "holdout", "errors": 3, "n": 10_000, "delta": "10^(-400)"}
    assert sb.verify(sb.ask(problem)).verdict == "not confirmed"
    by_kl = confirmed({**problem, "theorem": "kl-inversion"})
    assert "Step 2" in failures(asked(by_kl, delta="10^(-500)"))


@slow
def test_a_listed_class_is_bounded_on_another_number_of_points():
    result = confirmed({"ask": "bound", "class": LISTED, "n": 50})
    assert float(result) == pytest.approx(float(sp.sqrt(sp.log(4 * 20) / 100)))
    assert "Givens" in failures(asked(result, n=3))
    larger = {"class": {"predictions": [*LISTED["predictions"], [-1, -1, -1]]}}
    assert "Step 1" in failures(asked(result, **larger))
    by_growth = confirmed({"ask": "bound", "class": LISTED, "n": 50, "theorem": "vc-mohri"})
    assert "Step 2" in failures(asked(by_growth, **larger))


@slow
@pytest.mark.parametrize(
    ("size", "delta", "gap", "least"),
    [(1, "100/n", "1/2", 101), (10, "1/20", "1/10 + 1/n", 245)],
)
def test_a_delta_or_a_gap_follows_the_sample_size(size, delta, gap, least):
    result = confirmed({"ask": "sample-size", "class": {"size": size}, "delta": delta, "gap": gap})
    assert result.value == least
    for other in (least - 1, least + 1):
        assert "Answer" in failures(with_value(result, sp.Integer(other)))


@slow
def test_a_sample_size_starts_where_the_declared_growth_reaches_1():
    result = confirmed({"ask": "sample-size", "class": {"growth": "n/100"}, "gap": "eps"})
    (gap,) = result.value.free_symbols
    assert result.value.subs(gap, sp.Rational(24, 25)) == 100
    assert "Step 2" in failures(asked(result, **{"class": {"growth": "n/50"}}))


def test_an_enclosure_may_hold_one_number(monkeypatch):
    monkeypatch.setattr(limits, "OPERATIONS", 5)
    result = confirmed({"ask": "rademacher", "class": {"predictions": [[5, 5, -2, -2, 5, 5, 5]]}})
    assert (result.kind, result.lower, result.upper) == ("enclosure", 0, 0)
    assert "Answer" in failures(with_value(result, sp.Rational(1, 100)))
    last = result.derivation[-1].left
    wider = last.xreplace(dict.fromkeys(last.atoms(nt.Within), nt.Within(0, 0, sp.Rational(1, 10**15))))
    assert "Kind" in failures(with_step(with_step(result, 2, right=wider), 3, left=wider))


@slow
def test_a_support_that_fixes_a_sum_is_the_problems():
    problem = {"ask": "rademacher-bound", "class": "dot(w, x)", "where": "w in [-1, 1]^3", "n": 2}
    result = confirmed({**problem, "support": "x in [0, 1]^3; sum(x) = 1"})
    assert "Givens" in failures(asked(result, support="x in [0, 1]^3; sum(x) = 2"))


@slow
def test_a_weight_may_be_named_like_the_noise():
    law = "x ~ Uniform(0, 1); e ~ Normal(1, 2); y = x + e"
    problem = {"ask": "expected-empirical-cost", "class": "e", "where": "e in R", "cost": "squared", "n": 4}
    on_new_points = sb.ask({**problem, "distribution": law}).expected_cost
    assert sb.verify(on_new_points).ok
    assert on_new_points.value == sp.Rational(5, 4) * (4 + sp.Rational(1, 12))
    assert "Step 9" in failures(with_step(on_new_points, 8, right=sp.Integer(4)))


@slow
@pytest.mark.parametrize(("signs", "end"), [([1, -1], 50), ([-1, 1], 300)])
def test_a_search_gains_nothing_from_rounding(signs, end):
    result = confirmed({"ask": "sup", **STEEP, "where": f"w in [-{end}, {end}]", "signs": signs})
    assert result.value == 1
    assert "Answer" in failures(with_value(result, sp.Rational(99, 100)))


@slow
def test_a_supremum_that_is_written_for_its_value():
    result = confirmed({"ask": "sup", **STEEP, "where": "w in [0, 2]", "points": [1]})
    form, value = result.derivation[2].right.args
    assert "Step 3" in failures(with_step(result, 2, right=nt.Shown(form, value - sp.Rational(1, 100))))
    assert sb.verify(with_step(result, 2, right=nt.Shown(form, value + 1))).steps[2].status != "tested"


@slow
def test_a_maximiser_may_be_an_open_end_of_a_part_of_a_union():
    where = "w in R^2; (w1 = -2 and w2 in [-2, 1/4]) or (w1 in [-3/2, -3/2] and w2 in (3, 10/3])"
    problem = {"ask": "rademacher", "class": "dot(w, x)", "where": where, "points": [[3, -1], [3, "1/2"]]}
    result = confirmed(problem)
    assert result.value == sp.Rational(77, 64)
    assert "Answer" in failures(with_value(result, sp.Rational(78, 64)))


def test_an_empty_part_of_a_union_has_no_end():
    problem = {"ask": "sup", "class": "w*x", "points": [1], "signs": [1]}
    result = confirmed({**problem, "where": "w in [0, 1]; w > 1 or w < 1/2"})
    assert result.value == sp.S.Half
    assert {"Answer", "Witness"} <= failures(replace(with_value(result, sp.S.One), witness={"w": sp.S.One}))


@slow
def test_a_variance_that_is_only_just_finite():
    """At this seed the first simulation is 9.6 standard errors too low."""
    law = "; ".join(f"{name} ~ Normal(0, 1)" for name in ("x1", "x2", "x3", "x4", "e")) + "; y = x1 + e"
    problem = {"ask": "bias-variance", "class": "dot(w, x)", "where": "w in R^4", "distribution": law, "n": 6}
    variance = sb.ask(problem).variance
    assert variance.value == 4  # d/(n - d - 1)
    assert not failures(variance)
    assert "Step 1" in failures(with_step(variance, 0, right=sp.Integer(8)))


@slow
def test_a_supremum_may_be_infinite_at_an_open_end():
    problem = {"ask": "sup", "where": "w in (0, 1]", "points": [1], "signs": [1]}
    result = confirmed({**problem, "class": "-x*log(w)"})
    assert result.value == sp.oo
    assert "Answer" in failures(with_value(result, sp.Integer(10**6)))
    slow_to_settle = sb.ask({**problem, "class": "-1000*x*w^(1/1000)"})
    assert not failures(slow_to_settle)


@slow
def test_a_search_stays_in_a_set_of_one_point():
    problem = {"ask": "sup", "class": "relu(a*x + b)^2", "points": [1], "signs": [1]}
    result = confirmed({**problem, "where": "a >= 1; b >= 0; a^2 + b^2 <= 1"})
    assert result.value == 1
    assert "Answer" in failures(with_value(result, 1 - sp.Rational(1, 10**6)))


@slow
def test_a_ball_of_radius_0_has_no_width():
    problem = {"ask": "sup", "class": "a*x + b", "points": [1], "signs": [1], "constants": "0 <= c <= 1"}
    result = confirmed({**problem, "where": "a in [0, 1]; b^4 + c^2 <= 1"})
    assert "Answer" in failures(with_value(result, result.value - sp.Rational(1, 10**6)))


@slow
@pytest.mark.parametrize("mark", ["<=", "<"])
def test_a_tiny_ball_has_its_own_radius(mark):
    where = f"a^2 + b^2 {mark} 1/10^6"
    result = confirmed({"ask": "sup", "class": "a*x + b", "where": where, "points": [1], "signs": [1]})
    assert result.value == sp.sqrt(2) / 1000
    assert "Answer" in failures(with_value(result, result.value * (1 + sp.Rational(1, 10**6))))


@slow
@pytest.mark.parametrize("mark", ["<=", "="])
def test_a_steep_function_gains_nothing_just_outside_a_ball(mark):
    problem = {"ask": "sup", "class": "1000*u*(a*x + b - sqrt(5)) - exp(-u)", "points": [2], "signs": [1]}
    result = confirmed({**problem, "where": f"a^2 + b^2 {mark} 1; u >= 0"})
    assert result.value == 0
    assert "Answer" in failures(with_value(result, -sp.Rational(1, 100)))


@pytest.mark.parametrize("mark", ["<=", ">="])
def test_a_power_too_large_for_a_ball_is_equal_to_nothing(mark):
    result = confirmed({"ask": "invert", "inequality": f"eps^eps {mark} 4", "unknown": "eps"})
    assert result.lower <= 2 <= result.upper
    assert "Step 2" in failures(with_step(result, 1, right=nt.Within(3, 3 - sp.S.Half, 4)))


@slow
def test_a_threshold_is_searched_beside_the_points_of_each_sample():
    problem = {"ask": "expected-rademacher", "class": "s*(x - t) >= 0", "where": "t in R; s in {-1, 1}"}
    result = confirmed({**problem, "distribution": "x ~ Uniform(0, 1)", "n": 2})
    assert result.value == 1
    assert "Answer" in failures(with_value(result, sp.Rational(95, 100)))


@slow
def test_symbolic_outcomes_may_coincide():
    law = [["a", "1/4"], ["b", "1/4"], [0, "1/2"]]
    problem = {"ask": "expected-rademacher", "class": {"values": "[0, 1]"}, "distribution": law, "n": 1}
    result = confirmed(problem)
    table = result.derivation[1].table
    a, b, zero = table.rows
    moved = ((a[0], zero[1], a[2]), b, (zero[0], a[1], zero[2]))
    for rows in (moved, (a, a, zero)):
        assert "Step 2" in failures(with_step(result, 1, table=replace(table, rows=rows)))
