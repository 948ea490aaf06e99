"""Long numbers print as decimals, and stay exact."""

import math
import pickle
import random
import re
from fractions import Fraction

import pytest
import sympy as sp

import symbound as sb

LINES = sb.classes.polynomials(1, None)


def floats(count, seed):
    draw = random.Random(seed)
    return [draw.gauss(0, 1) for _ in range(count)]


def test_a_value_past_the_digits_that_python_prints():
    found = sb.empirical_rademacher(sb.HypothesisClass("w", "w in [-B, B]"), [0] * 20_000)
    exact = sp.Rational(math.comb(20_000, 10_000), 2**20_000) * sp.Symbol("B", positive=True)
    assert repr(found.value) == "0.00564182531222042*B"
    assert (found.value == exact, exact == found.value, hash(found.value) == hash(exact)) == (True,) * 3
    count = sb.growth_function(sb.classes.all_functions(), 20_000).value
    assert (str(count), int(count) - 2**20_000) == ("3.98027684033797e+6020", 0)


def test_a_table_of_such_values():
    spread = sb.bias_variance(sb.HypothesisClass("c", "c in R"), "x ~ Uniform(0, 10^1500); y = x^2", 2)
    assert spread.variance.value == sp.Rational(2 * 10**6000, 45) and "e5998" in spread.to_text()
    slopes = [sb.HypothesisClass("w", f"w in [-{k}, {k}]") for k in (1, 2)]
    assert "0.00564" in sb.compare_classes(slopes, [0] * 20_000).to_text()


@pytest.mark.slow
def test_cross_validation_on_floats_prints():
    found = sb.cross_validate(
        [sb.classes.polynomials(3, None)], sb.Sample(floats(2000, 0), y=floats(2000, 1)), k=10
    )
    assert float(repr(found.value)) == pytest.approx(float(found), rel=1e-14)
    assert not re.search(r"\d{20}", repr(found.parts) + found.to_text())
    assert sp.Rational(str(100 * found.scores[0] - found.training_costs[0])) > 90


def test_a_fit_to_floats_shows_decimals_and_is_exact():
    xs, ys = floats(20, 0), floats(20, 1)
    data = sb.Sample(xs, y=ys)
    fit = sb.erm(LINES, data)
    xs, ys = ([Fraction(str(value)) for value in column] for column in (xs, ys))
    centre = sum(xs) / 20
    slope = sum((x - centre) * y for x, y in zip(xs, ys)) / sum((x - centre) ** 2 for x in xs)
    for each in (fit, pickle.loads(pickle.dumps(fit)), sb.Result.from_json(fit.to_json())):
        assert each.parameters["w1"] == each.formula.diff() == slope
        shown = (
            f"{each} {each.value} {each.formula} {each.parameters} {each.witness} {sp.latex(each.formula)}"
        )
        assert not re.search(r"\d{20}", shown)
    for predictor in (fit, fit.formula):
        cost = sb.empirical_cost(predictor, data, cost="squared")
        assert cost.value == fit.value and not re.search(r"\d{20}|\de\d", cost.to_text())


@pytest.mark.parametrize("ridge", [None, 1])
@pytest.mark.parametrize("hypotheses", [LINES, sb.classes.polynomials(1)])
def test_a_start_that_fits_exactly_is_the_fit(hypotheses, ridge):
    fit = sb.erm(hypotheses, sb.Sample([1, 2, 3], y=[0, 0, 0]), cost="absolute", ridge=ridge)
    assert (fit.kind, fit.value, fit.formula) == ("exact", 0, 0)
