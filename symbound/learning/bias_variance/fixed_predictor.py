"""The proof that the empirical cost of a fixed predictor is unbiased, and why it fails for a fitted one."""

from dataclasses import replace

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.indices import INPUT, LABEL, POINT
from symbound.derivation.name_clashes import without_name_clashes
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.result import Result
from symbound.derivation.steps import Proof, Prose, at, say
from symbound.learning.bias_variance.finding import DATASET, FITTED, over_datasets
from symbound.learning.bias_variance.training import dataset_given
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.variance_lemmas import EMPIRICAL_MEAN, SAME_LAW
from symbound.model.setting import SIZE

ASK = "expected-empirical-cost"
_COST, _PREDICTOR = sp.symbols("C f")


def _cost_at(predictor: sp.Expr) -> sp.Expr:
    return nt.Call(nt.Mark("cost"), nt.Call(predictor, INPUT[POINT]), LABEL[POINT])


def fixed_predictor_result(inner: Result, size: sp.Expr) -> Result:
    """Derive a fixed predictor's mean empirical cost from `inner`, the result for its expected cost."""
    *_, (risk, _, _) = inner.derivation.conclusions()
    proof = Proof(over_datasets(st.EmpiricalRisk(_COST, _PREDICTOR)))
    reason = say(
        "The empirical cost is {}, and the expectation of a sum is the sum of the expectations.",
        nt.average(_cost_at(_PREDICTOR), POINT, SIZE),
    )
    proof.equals(nt.average(over_datasets(_cost_at(_PREDICTOR)), POINT, SIZE), EMPIRICAL_MEAN, reason)
    reason = say(
        "Each point {} has the law of a test point, and {} is fixed before any is drawn. So each term is {}.",
        nt.Row(INPUT[POINT], LABEL[POINT]),
        _PREDICTOR,
        risk,
    )
    checked = [say("{} does not depend on {}", _PREDICTOR, DATASET)]
    proof.equals(
        nt.average(risk, POINT, SIZE),
        SAME_LAW,
        reason,
        checked=checked,
        bindings=[at(u=_cost_at(_PREDICTOR))],
    )
    reason = say("The {} terms are equal, so the empirical cost is unbiased, whatever {} is.", SIZE, SIZE)
    proof.equals(risk, EVALUATION, reason)
    remark = say(
        "Step 2 fails for a predictor that is chosen by looking at {}. That is why the cost on the training "
        "set does not estimate the cost of a fitted predictor.",
        DATASET,
    )
    derivation = replace(
        inner.derivation,
        title="Mean of the empirical cost",
        givens=(*inner.derivation.givens, dataset_given(size)),
        steps=(*proof.steps, *inner.derivation.steps),
        remarks=(*inner.derivation.remarks, remark),
    )
    question = {**inner._question, "ask": ASK, "n": int(size) if size.is_Integer else "n", "delta": None}
    return replace(
        inner, derivation=without_name_clashes(derivation), parts={"expected_cost": inner}, _question=question
    )


def fitted_bias_remark() -> Prose:
    """The remark that says why the empirical cost of a fitted predictor is biased."""
    return say(
        "For a fixed {}, the proof that {} has two steps. Linearity of expectation still holds here. What "
        "fails is the step {}: it needs a predictor that is independent of the point, and {} was chosen to "
        "make these very costs small.",
        _PREDICTOR,
        nt.Chain(over_datasets(st.EmpiricalRisk(_COST, _PREDICTOR)), "=", st.Risk(_COST, _PREDICTOR)),
        nt.Chain(over_datasets(_cost_at(_PREDICTOR)), "=", st.Risk(_COST, _PREDICTOR)),
        FITTED,
    )
