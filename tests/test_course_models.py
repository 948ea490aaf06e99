"""The sixty course models: none is refused, each agrees with an independent search, and most are exact."""

import random

import pytest

import symbound as sb
from tests import search_oracle
from tests.course_models import MODELS

ENCLOSED = {
    "tanh with bias",
    "tanh on a disc",
    "two relus in a chain",
    "two tanh units in a chain",
    "Gaussian with a bounded centre",
    "Gaussian with a height and a centre",
    "Gaussian with a centre and a precision",
    "Gaussian centred in a disc",
    "plane wave on a box",
    "plane wave of a given wavelength",
}


def at(formula, values):
    return float(formula.subs({symbol: values[symbol.name] for symbol in formula.free_symbols}))


def test_three_quarters_are_held_to_be_exact():
    assert {model.name for model in MODELS} >= ENCLOSED
    assert len(MODELS) == 60 and len(ENCLOSED) <= 15


@pytest.mark.slow
@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.name)
def test_a_model_is_answered_rightly(model):
    result = sb.empirical_rademacher(model.hypotheses(), model.sample(), timeout=None)
    assert result.confidence == 1
    assert result.kind == "exact" or (result.kind == "enclosure" and model.name in ENCLOSED)
    draw = random.Random(model.name)
    values = {name: draw.randint(5, 60) / 20 for name in model.constants}
    truth = search_oracle.rademacher(*model.problem(**values))
    assert at(result.lower, values) - 1e-6 <= truth <= at(result.upper, values) + 1e-6
