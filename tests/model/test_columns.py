"""A column with a name goes to the input of that name."""

import pandas as pd
import pytest

import symbound as sb
from symbound.errors import InputError

H = sb.HypothesisClass
PEOPLE = pd.DataFrame({"age": [3, 1, 2], "height": [10, 40, 20]})
LABELS = [-1, 1, 1]
BY_NAME = H("a*age + b*height", "a in [0, 1]; b in [-1, 0]", inputs=["age", "height"])
OLDER = H("age >= t", "t in R", inputs=["age", "height"])
QUESTIONS = {
    "rademacher": lambda data: sb.empirical_rademacher(BY_NAME, data),
    "sup": lambda data: sb.supremum(BY_NAME, data, [1, -1, 1]),
    "chain": lambda data: sb.rademacher_bound(H("w*age", "w in [0, 1]", inputs="age, height"), data),
    "compare": lambda data: sb.compare_classes([BY_NAME, 2 * BY_NAME], data),
    "labelings": lambda data: sb.labelings(H("age >= t", "t in [0, 4]", inputs="age, height"), data),
    "erm": lambda data: sb.erm(OLDER, data),
    "bound": lambda data: sb.generalization_bound(OLDER, sample=data, predictor={"t": 3}),
    "validate": lambda data: sb.cross_validate([BY_NAME], data, k=3),
    "select": lambda data: sb.select_class([OLDER], data),
    "both": lambda data: sb.compare_selection([OLDER], data, k=3),
    "excess": lambda data: sb.excess_risk(BY_NAME, "x ~ Uniform(0, 1)^2; y = x1", sample=data),
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_the_order_of_a_frame_does_not_matter(name):
    truth = QUESTIONS[name](sb.Sample(PEOPLE.to_numpy(), y=LABELS)).value
    respelt = PEOPLE.rename(columns={"age": "Age "}).assign(weight=[7, 7, 9])[["weight", "height", "Age "]]
    for frame in (PEOPLE[["height", "age"]], respelt):
        found = QUESTIONS[name](sb.Sample(frame, y=LABELS))
        assert found.value == sb.ask(found.problem).value == truth


@pytest.mark.parametrize(
    ("header", "formula"),
    [("z,x1,y", "w*x1"), ("x2,x1,y", "w*x1"), ("z,X_1,y", "w*x1"), ("z,x,y", "w*x"), ("x1,x2,y", "w*x2")],
)
def test_a_coordinate_is_the_column_of_its_name(header, formula, tmp_path):
    (tmp_path / "data.csv").write_text(f"{header}\n7,1,2\n5,2,4\n9,4,8\n")
    for label in ("y", None):
        data = sb.Sample.read(tmp_path / "data.csv", label=label)
        fit = sb.erm(H(formula, "w in R"), data)
        assert (fit.value, fit.parameters) == (0, {"w": 2})
        for predictor in (fit, formula.replace("w", "2")):
            assert sb.empirical_cost(predictor, data, cost="squared").value == 0


def test_a_whole_point_is_in_the_order_of_its_coordinates():
    frame, weights = pd.DataFrame({"x2": [5], "x1": [1], "y": [100]}), H("dot(w, x)", "w in {(1, 0)}")
    assert sb.supremum(weights, frame, [1]).value == 1
    plane = pd.DataFrame({"x": [1], "y": [5]})
    assert sb.supremum(H("dot(w, x)", "w in [0, 1]^d"), plane, [1]).value == 6


def test_a_fit_finds_its_columns_in_other_data():
    free = H("dot(w, x)", "w in R^d")
    fit = sb.erm(free, sb.Sample(PEOPLE, y=PEOPLE["age"]))
    turned = sb.Sample(PEOPLE[["height", "age"]], y=PEOPLE["age"])
    for predictor in (fit, sb.Result.from_json(fit.to_json())):
        assert sb.empirical_cost(predictor, turned, cost="squared").value == 0


def test_names_that_no_column_has_only_rename_the_coordinates():
    assert sb.supremum(H("w*v", "w in [0, 1]", inputs=["u", "v"]), PEOPLE, [1, 1, 1]).value * 3 == 70


def test_columns_that_count_from_zero_go_by_position_if_the_formula_counts_one_further():
    frame = pd.DataFrame({"x0": [1], "x1": [5]})
    assert sb.supremum(H("x1 + 10*x2"), frame, [1]).value == 51
    assert sb.supremum(H("x1"), frame, [1]).value == 5


def test_columns_that_are_in_place_leave_the_others_to_their_positions():
    assert sb.supremum(H("x1 + 10*x2"), pd.DataFrame({"x1": [1], "x1^2": [5]}), [1]).value == 51
    assert sb.supremum(H("x1 + 10*x2"), pd.DataFrame({"x": [1], "x2": [5]}), [1]).value == 51


@pytest.mark.parametrize("other", ["x0", "z"])
def test_the_formula_of_a_fit_is_not_misread_on_its_own_data(other):
    data = sb.Sample(pd.DataFrame({other: [1, 2, 4], "x1": [10, 30, 20]}), y=[1, 2, 4])
    fit = sb.erm(H("dot(w, x)", "w in R^d"), data)
    assert sb.empirical_cost(fit, data, cost="squared").value == 0
    with pytest.raises(InputError, match="ename"):
        sb.empirical_cost(fit.formula, data, cost="squared")


def test_a_predictor_may_name_columns():
    data = sb.Sample(PEOPLE, y=PEOPLE["height"] - PEOPLE["age"])
    found = sb.empirical_cost("height - age", data, cost="squared")
    assert found.value == sb.ask(found.problem).value == 0


def test_a_fit_is_refused_on_columns_of_other_names():
    fit = sb.erm(H("w*x", "w in R"), sb.Sample(PEOPLE[["age"]], y=[3, 1, 2]))
    with pytest.raises(InputError, match="fitted to the columns age"):
        sb.empirical_cost(fit, sb.Sample(PEOPLE[["height"]], y=[3, 1, 2]), cost="squared")
    assert sb.empirical_cost(fit, sb.Sample(pd.DataFrame({"x": [2]}), y=[2]), cost="squared").value == 0


@pytest.mark.slow
def test_a_claim_reads_its_sample_by_name():
    turned, older = sb.Sample(PEOPLE[["height", "age"]]), H("w*age", "w in [-1, 1]", inputs="age, height")
    assert sb.falsify("R(F) <= 2", values={"F": older, "sample": turned}).counterexample is None
    numbered = sb.Sample(pd.DataFrame({"x2": [9], "x1": [1]}))
    assert sb.falsify("max(x1) <= 2", values={"sample": numbered}).counterexample is None


def test_a_support_goes_by_name_too():
    frame = pd.DataFrame({"x2": [5], "x1": [1]})
    assert sb.supremum(H("w*x2", "w in [0, 1]"), sb.Sample(frame, where="x1 in [0, 1]"), [1]).value == 5


@pytest.mark.parametrize(
    ("hypotheses", "sample", "cause"),
    [
        (
            H("w*x2", "w in R"),
            pd.DataFrame({"x1": [1], "x3": [2]}),
            "x2 has no place among the columns x1, x3",
        ),
        (H("w*x1", "w in R"), pd.DataFrame({"x2": [1]}), "x1 has no place"),
        (H("w*age", "w in R", inputs=["weight", "age"]), PEOPLE, "no column 'weight'"),
        (BY_NAME + H("w*age", "w in R", inputs=["height", "age"]), PEOPLE, "different orders"),
        (sb.classes.linear() | H("w*age", "w in [0, 1]", inputs="age"), PEOPLE, "read different ones"),
        (H("x1") | H("height", inputs="height, age"), PEOPLE, "different orders"),
        (H("w*id", "w in R", inputs="age, id"), PEOPLE.assign(id=[1, 2, 3]), "only numbers the rows"),
        (BY_NAME, sb.Sample(PEOPLE[["height", "age"]], where="x1 >= 10"), "support goes by the order"),
    ],
)
def test_names_that_can_be_read_in_two_ways_are_refused(hypotheses, sample, cause):
    with pytest.raises(InputError, match=cause):
        sb.empirical_rademacher(hypotheses, sample)
