"""Picking the best theorem after seeing the data costs a share of δ."""

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from tests.bounds import theorem_oracle as oracle

THRESHOLDS = sb.classes.thresholds()
XS = np.arange(1, 61)
POINTS = sb.Sample(XS, y=np.where(XS > 20, 1, -1))


def test_bounds_that_are_known_beforehand_share_nothing():
    result = sb.compare_bounds(sb.AbstractClass(vc_dimension=10), n=10**4, empirical_cost=0.1)
    values = {each.theorem: float(each) for each in result.alternatives}
    assert values["vc-vapnik"] == pytest.approx(0.1 + oracle.vapnik(oracle.sauer(10), 10**4, 0.05))
    assert float(result) == min(values.values())
    assert float(result) == pytest.approx(0.1 + oracle.mohri(oracle.sauer(10), 10**4, 0.05))


@pytest.mark.slow
def test_bounds_that_depend_on_the_sample_share_delta():
    result = sb.compare_bounds(THRESHOLDS, sample=POINTS, predictor={"t": 21}, draws=10)
    values = [float(each) for each in result.alternatives]
    assert values == sorted(values) and result.confidence == sp.Rational(19, 20)
    # The four events: the bounds known beforehand, the empirical ones, and each Monte Carlo form.
    sharp = oracle.sharp(oracle.thresholds_complexity(60) / 2, 60, 0.05 / 4)
    assert float(result) == pytest.approx(min(sharp, oracle.mohri(oracle.sauer(1), 60, 0.05 / 4)))
    # The empirical forms may share an event because the sharp one implies them.
    empirical = [each for each in result.alternatives if each.parts.get("form") == "empirical"]
    assert len(empirical) == 4 and empirical[0].theorem == "rademacher-empirical-sharp"
    for each in result.alternatives:
        options = {key: each.problem.get(key) for key in ("theorem", "form", "draws")}
        again = sb.generalization_bound(THRESHOLDS, sample=POINTS, predictor={"t": 21}, **options)
        assert again.value == each.value


def test_a_bound_for_no_errors_keeps_its_share_when_there_are_errors():
    def compared(cost):
        return float(sb.compare_bounds(sb.AbstractClass(size=1000), n=500, empirical_cost=cost))

    assert compared(0) == pytest.approx(oracle.realizable(1000, 500, 0.025))
    assert compared(0.1) == pytest.approx(0.1 + oracle.finite(1000, 500, 0.025))


def test_a_weight_depends_on_the_predictor_and_so_takes_a_share():
    result = sb.compare_bounds(sb.AbstractClass(size=1000), n=500, prior=0.25)
    assert result.theorem == "occam" and float(result) == pytest.approx(oracle.occam(0.25, 500, 0.025))


def test_the_pac_bayes_bounds_hold_on_one_event():
    result = sb.compare_bounds(n=500, kl=3, empirical_cost=0.1)
    assert [each.theorem for each in result.alternatives] == ["pac-bayes-kl", "pac-bayes-mcallester"]
    assert float(result) == pytest.approx(oracle.pac_kl_end(0.1, 3, 500, 0.05))


def test_a_sampled_complexity_comes_off_first():
    result = sb.compare_bounds(THRESHOLDS, n=30, distribution="x ~ Uniform(0, 1)", method="monte-carlo")
    assert float(result.terms["confidence"]) == pytest.approx(oracle.epsilon(30, 0.045))


def test_the_cause_is_named_where_no_theorem_applies():
    with pytest.raises(sb.SymboundError, match="outside"):
        sb.compare_bounds(THRESHOLDS, n=100, empirical_cost=2)
    with pytest.raises(sb.SymboundError, match="needs a cost"):
        sb.compare_bounds(sb.classes.linear(), n=100)


def test_the_table_has_words_in_the_order_of_the_alternatives():
    result = sb.compare_bounds(sb.AbstractClass(size=50), n=100, empirical_cost=0.1)
    titles = [row[0] for row in result.derivation.summary.rows]
    words = dict(zip((each.theorem for each in result.alternatives), titles, strict=True))
    assert words["vc-mohri"] == "The VC bound through Massart's lemma"
    assert words["lecture-theorem"] == "Rademacher bound for classifiers (expected form)"
    assert not [key for key in words if key in result.to_text()]
