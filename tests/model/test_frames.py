"""Points and labels in arrays, lists, and pandas frames and series."""

import numpy as np
import pandas as pd
import pytest
import sympy as sp

import symbound as sb
from symbound.errors import InputError

SUM = sb.HypothesisClass("sum(x)")
INDEX = ["p", "q"]


def frame(values, dtype=None):
    return pd.DataFrame({"a": [0.5, 0.5], "b": pd.Series(values, dtype=dtype)}).set_axis(INDEX)


@pytest.mark.parametrize(
    ("values", "dtype", "total"),
    [
        ([1, 2], "Int64", 3),
        ([1, 2], "category", 3),
        ([True, False], bool, 1),
        ([True, False], "boolean", 1),
        ([0.1, 0.2], "float32", "3/10"),
        ([0.1, 0.2], "Float32", "3/10"),
        ([0.1, 0.2], object, "3/10"),
        ([sp.Rational(1, 3), 1], object, "4/3"),
        ([2**60 + 1, 0], "int64", 2**60 + 1),
        ([2**63 + 1, 0], "uint64", 2**63 + 1),
        ([0, 2], "Sparse[int]", 2),
    ],
)
def test_no_column_is_rounded_to_the_type_of_another(values, dtype, total):
    result = sb.supremum(SUM, frame(values, dtype), [1, 1])
    assert result.value == (1 + sp.Rational(total)) / 2
    assert sb.ask(result.problem).problem == result.problem


def test_a_series_may_hold_whole_points():
    assert sb.supremum(SUM, pd.Series([(1, 2), (3, 4)]), [1, 1]).value == 5


@pytest.mark.parametrize(
    ("values", "dtype"),
    [
        ([1, None], float),
        ([1, None], "Int64"),
        ([True, None], "boolean"),
        (["u", None], "category"),
        (["u", None], "string"),
        ([1, None], object),
        (["2026-01-02", None], "datetime64[ns]"),
        ([1, np.inf], float),
    ],
)
def test_a_gap_is_named_by_row_and_column(values, dtype):
    table = frame(values, dtype)
    for points, y in [(table, None), (table[["a"]], table["b"]), ([1, 2], table[["b"]])]:
        with pytest.raises(InputError, match=r"Row 2 \(index q\), column 'b': the value is"):
            sb.Sample(points, y)


@pytest.mark.parametrize(
    ("values", "dtype"), [(["u", "v"], "category"), ([1, 2], "timedelta64[ns]"), ([1, 2], "datetime64[ns]")]
)
def test_what_is_no_number_is_named_by_row_and_column(values, dtype):
    with pytest.raises(InputError, match=r"Row 1 \(index p\), column 'b'"):
        sb.Sample(frame(values, dtype))


@pytest.mark.parametrize(
    "y",
    [
        [0.1, 2],
        [[0.1], [2]],
        np.array([[0.1], [2]]),
        np.array([0.1, 2], dtype=np.float32),
        list(np.array([0.1, 2], dtype=np.float32)),
        pd.Series([0.1, 2], dtype="Float64", index=[9, 4]),
        pd.Series([0.1, 2], dtype="category"),
        pd.Categorical([0.1, 2]),
        pd.DataFrame({"t": [0.1, 2]}),
    ],
)
def test_labels_in_any_holder(y):
    assert sb.empirical_cost("0", sb.Sample([1, 2], y), cost="squared").value == sp.Rational(401, 200)


@pytest.mark.parametrize(
    ("y", "message"),
    [
        *(([1, gap], "Label 2 is missing") for gap in (None, np.nan, np.float32("nan"), pd.NA, pd.NaT, " ")),
        (pd.array([1, None], dtype="Int64"), "Label 2 is missing"),
        ([1, np.inf], "Label 2 is infinite"),
        (np.array([1, 2], dtype="datetime64[ns]"), "Label 1 must be"),
        (np.ones((2, 2)), "Label 1 must be"),
        (np.ma.array([1, 2], mask=[0, 1]), "masked"),
        ({"p": 1, "q": 2}, "must be a list"),
        (frame([1, 2]), "y has 2 columns"),
        (pd.Series([1, 2], index=INDEX[::-1]), "one index in two orders"),
    ],
)
def test_labels_that_are_refused(y, message):
    with pytest.raises(InputError, match=message):
        sb.Sample(frame([1, 2]), y)


def test_the_output_repeats_the_names_of_the_columns():
    kinds = pd.Series(["no", "yes"], index=INDEX, name="sold", dtype="category")
    result = sb.empirical_cost("x2 >= 2", sb.Sample(frame([1, 2]), kinds), cost="zero_one")
    assert result.value == 0
    for each in (result, sb.ask(result.problem), sb.Result.from_json(result.to_json())):
        assert "The inputs are the columns a, b. The label is the column sold." in " ".join(
            each.to_text().split()
        )
    assert "source" not in sb.supremum(SUM, pd.DataFrame(np.eye(2))).problem


def test_points_and_labels_that_lost_different_rows_are_refused():
    table = pd.DataFrame({"a": [None, 1, 2, 3], "b": [4, 5, None, 6]})
    with pytest.raises(InputError, match="partly of different rows"):
        sb.Sample(table["a"].dropna(), table["b"].dropna())
    assert sb.Sample(table["a"].dropna(), pd.Series([7, 8, 9]))._labels == (7, 8, 9)
