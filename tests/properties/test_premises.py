"""A premise or a case split is stated where it matters, and only there."""

import pytest
import sympy as sp

import symbound as sb
from tests.properties.checks import lemmas

H = sb.HypothesisClass
TABLE = {(-1, -1): 0, (1, 1): 0, (1, -1): 3, (-1, 1): 1}


@pytest.mark.parametrize(
    ("hypotheses", "cost", "is_assumed"),
    [
        (sb.AbstractClass(vc_dimension=2), TABLE, True),
        (sb.AbstractClass(vc_dimension=2), "zero_one", False),
        (sb.classes.thresholds(), TABLE, False),
    ],
)
def test_outputs_are_assumed_only_where_they_are_unknown_and_count(hypotheses, cost, is_assumed):
    text = " ".join(sb.generalization_bound(hypotheses, n=100, cost=cost).to_text().split())
    assert ("every prediction is in" in text) == is_assumed


@pytest.mark.parametrize("options", [{"two_sided": True}, {"cost": TABLE}])
def test_the_realizable_bound_is_one_sided_and_counts_errors(options):
    with pytest.raises(sb.SymboundError, match="one-sided, and for the 0-1 cost"):
        sb.generalization_bound(
            sb.AbstractClass(size=9), n=100, empirical_cost=0, theorem="finite-class-realizable", **options
        )


def test_an_infinite_complexity_gives_no_bound():
    with pytest.raises(sb.SymboundError, match="complexity is infinite"):
        sb.generalization_bound(H("w*x", "w in R"), sample=sb.Sample([1, 2], y=[1, -1]), margin=1)


def test_only_an_unbounded_class_is_split_into_cases():
    free, bounded = (sb.empirical_rademacher(H("w*x", f"w in {where}"), ["a"]) for where in ("R", "[0, 1]"))
    assert "unbounded-direction" in lemmas(free) - lemmas(bounded)
    assert [free.value.subs(*free.value.free_symbols, a) for a in (0, 1)] == [0, sp.oo]


@pytest.mark.parametrize(
    "hypotheses", [sb.classes.thresholds().loss_class("zero_one"), 2 * H("w*y", "w in [0, 1]")]
)
def test_a_predictor_that_sees_the_label_gets_no_bound(hypotheses):
    with pytest.raises(sb.SymboundError, match="cannot use the label"):
        sb.generalization_bound(hypotheses, n=100)


@pytest.mark.slow
def test_a_sum_over_samples_still_states_its_class():
    result = sb.expected_rademacher(sb.classes.thresholds(), "x ~ Bernoulli(p)", 2)
    assert "multisets" in lemmas(result) and "Class" in [given.label for given in result.derivation.givens]


def test_a_theorem_states_its_confidence_and_what_it_covers():
    plain, posterior = (
        " ".join(sb.generalization_bound(n=100, **options).to_text().split())
        for options in ({"hypotheses": sb.AbstractClass(size=9)}, {"kl": 2, "empirical_cost": 0.1})
    )
    assert "at least 1 - δ, the bound holds for every f" in plain
    assert ["drawn from the posterior" in text for text in (plain, posterior)] == [False, True]


def test_each_end_of_an_interval_is_argued_in_its_own_direction():
    result = sb.holdout_bound(errors=3, n=20, two_sided=True)
    reasons = {
        step.relation: "".join(map(str, step.reason))
        for step in result.derivation
        if step.lemma.name == "clopper-pearson"
    }
    assert "upper end" in reasons["≤"] and "few" in reasons["≤"]
    assert "lower end" in reasons["≥"] and "many" in reasons["≥"]
