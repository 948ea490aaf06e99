import pytest

import symbound as sb

POINTS = [-2, 0, 1, 1, 3]


def labelings_of(formula):
    found = sb.labelings(sb.HypothesisClass(formula, "w in [-1, 2]; b in [0, 1]"), POINTS)
    assert found.kind == "exact"
    return {each["labeling"] for each in found.witness}


@pytest.mark.parametrize(
    ("wrapped", "plain"),
    [
        ("sigmoid(w*x + b) >= 1/2", "w*x + b >= 0"),
        ("1 - 2*sigmoid(w*x + b) > 0", "w*x + b < 0"),
        ("sign(tanh(w*x + b))", "sign(w*x + b)"),
        ("3*exp(w*x + b) < 3*exp(2)", "w*x + b < 2"),
        ("atan(sinh(w*x + b)) = 0", "w*x + b = 0"),
    ],
)
def test_a_monotone_wrapper_changes_no_labeling(wrapped, plain):
    assert labelings_of(wrapped) == labelings_of(plain)


def test_logistic_classifiers_have_the_vc_dimension_of_half_spaces():
    result = sb.vc_dimension(sb.HypothesisClass("sigmoid(dot(w, x) + b) >= 0.9", "w in R^3; b in R"))
    assert (result.kind, result.value) == ("exact", 4)
