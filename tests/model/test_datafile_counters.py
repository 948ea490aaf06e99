"""A row counter is no input unless it is asked for, and an input is never taken for one."""

import pandas as pd
import pytest

import symbound as sb
from symbound.errors import InputError
from tests.model.workbooks import workbook

DOSE, EFFECT = [0.5, 0.25, 1.5, 0.75], [3, 8, 4, 9]
TRIAL = pd.DataFrame({"dose": DOSE, "effect": EFFECT})
IN_ORDER, FILTERED, SHUFFLED, REPEATED = [1, 2, 3, 4], [2, 5, 6, 40], [17, 3, 250, 8], [1, 1, 2, 2]


@pytest.fixture(params=["csv", "xlsx", "frame"])
def read(request, tmp_path):
    def sample(frame):
        path = tmp_path / f"trial.{request.param}"
        if request.param == "frame":
            return sb.Sample(frame.drop(columns="effect"), frame["effect"])
        if request.param == "csv":
            frame.to_csv(path, index=False)
        else:
            path.write_bytes(workbook(Data=[list(frame), *frame.itertuples(index=False)]))
        return sb.Sample.read(path, label="effect")

    return lambda frame: sample(frame)._as_data()


def with_column(title, values, at=0):
    frame = TRIAL.copy()
    frame.insert(at, title, values)
    return frame


@pytest.mark.parametrize(
    ("title", "values", "at"),
    [
        *(
            (title, SHUFFLED, 0)
            for title in ("rownames", "Id", "ID", "index", "Unnamed: 0", "level_0", "No.")
        ),
        *(
            (title, FILTERED, 0)
            for title in ("#", "PassengerId", "patient_id", "Sr. No.", "RowNumber", "...1")
        ),
        *((title, IN_ORDER, 0) for title in ("obs", "No", "i", "Subject")),
        ("Obs", [2, 0, 3, 1], 0),
        ("id", SHUFFLED, 1),
        ("id", [1.0, 2.0, 3.0, 4.0], 0),
        ("id", ["1", "2", "1e+05", "4"], 0),
        ("id", ["a7", "b2", "c9", "d1"], 0),
        ("row.names", [1, 1.1, 2, 3], 0),
    ],
)
def test_a_counter_is_left_out(read, title, values, at):
    data = read(with_column(title, values, at))
    assert (data["points"], data["y"], data["source"]["inputs"]) == (DOSE, EFFECT, ["dose"])


@pytest.mark.parametrize(
    ("title", "values", "at"),
    [
        *((title, IN_ORDER, 0) for title in ("x", "x1", "t", "day", "grid", "LIPID", "atomic number")),
        ("index", [1.33, 1.5, 2.42, 1], 0),
        ("ID", [0.5, 0.75, 1, 2], 0),
        ("obs", [2.5, 3, 1, 4], 0),
        ("row", REPEATED, 0),
        ("n", [10, 20, 40, 80], 0),
        ("no", SHUFFLED, 1),
        ("has_id", [0, 1, 1, 0], 1),
        ("X", [0, 1, 2, -1], 0),
        ("X", IN_ORDER, 1),
    ],
)
def test_an_input_is_kept(read, title, values, at):
    assert [point[at] for point in read(with_column(title, values, at))["points"]] == values


@pytest.mark.parametrize("others", [{}, {"Y": DOSE}, {"y": DOSE}])
def test_x_is_an_input_alone_or_before_y(read, others):
    frame = pd.DataFrame({"X": IN_ORDER, **others, "effect": EFFECT})
    assert read(frame)["source"]["inputs"] == ["X", *others]


@pytest.mark.parametrize(
    ("title", "values", "at"),
    [
        ("X", IN_ORDER, 0),
        ("X", SHUFFLED, 0),
        ("n", IN_ORDER, 0),
        ("V1", IN_ORDER, 0),
        ("obs", FILTERED, 0),
        ("obs", IN_ORDER, 1),
        ("index", SHUFFLED, 1),
        ("id", REPEATED, 0),
        ("Unnamed: 0", DOSE, 0),
    ],
)
def test_what_may_be_either_is_refused(read, title, values, at):
    with pytest.raises(InputError, match=f"'{title}' may be an input, or just number the rows. (List|Drop)"):
        read(with_column(title, values, at))


@pytest.mark.parametrize("ids", [[1, 2, 3, "All"], [1, "Subtotal", 2, 3]])
def test_a_row_of_totals_does_not_hide_behind_a_counter(read, ids):
    with pytest.raises(InputError, match="column 'id'"):
        read(with_column("id", ids))


def test_a_long_counter(read):
    frame = pd.DataFrame({"obs": range(1100), "dose": 0.5, "effect": 1})
    assert read(frame)["source"]["inputs"] == ["dose"]


def test_each_index_that_pandas_adds(read):
    assert read(TRIAL.iloc[[3, 0, 1]].reset_index().reset_index())["points"] == [0.75, 0.5, 0.25]


@pytest.mark.parametrize(
    "content",
    [
        ",Unnamed: 0,a\n0,7,0.5\n1,3,2\n",
        "index,0\n7,0.5\n3,2\n",
        '"","a"\n"1",0.5\n"1.1",2\n',
        '"7",0.5\n"3",2\n',
        "a\n7 0.5\n3 2\n",
    ],
)
def test_counters_that_the_layout_shows(tmp_path, content):
    (path := tmp_path / "data.csv").write_text(content)
    assert sb.Sample.read(path)._as_data()["points"] == [0.5, 2]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id\n1\n2\n", "'id' may be an input"),
        ("".join(f"{k},0.5\n" for k in range(5)), "'column 1' may be an input"),
        ("id,a\n" + "".join(f"{k},1\n" for k in range(1200)) + ",1200\n", "row 1202 .* may sum up"),
    ],
    ids=["alone", "no header", "totals"],
)
def test_refusals_that_listing_the_inputs_settles(tmp_path, content, message):
    (path := tmp_path / "data.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        sb.Sample.read(path)
    assert sb.Sample.read(path, inputs=[2 if "," in content else 1]).dimension == 1


def test_a_counter_can_be_asked_for(tmp_path):
    frame = with_column("id", SHUFFLED)
    frame.to_csv(path := tmp_path / "trial.csv", index=False)
    for sample in (sb.Sample.read(path, inputs=["id"]), sb.Sample(frame["id"]), sb.Sample(frame[["id"]])):
        assert sample._as_data()["points"] == SHUFFLED


def test_a_counter_is_no_prediction_of_a_finite_class():
    predictions = pd.DataFrame({"id": [7, 9], "p": [1, -1], "q": [1, -1]})
    assert float(sb.empirical_rademacher(sb.FiniteClass(predictions))) == 0.5
