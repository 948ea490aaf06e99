"""Columns split by spaces, comments, and files that are refused by the name of their format."""

import bz2
import gzip
import io
import lzma
import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.io
from sklearn.datasets import dump_svmlight_file

import symbound as sb
from symbound import limits
from symbound.errors import InputError, TooLargeError
from symbound.model.files.tablefile import read_table

POINTS = [[1.5, 0.1], [-3, 1 / 3], [200, 7]]


@pytest.fixture
def save(tmp_path):
    def saved(content, name="data.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return saved


def written(write):
    write(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize("delimiter", [" ", "   ", ",", "\t"])
@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({}, None),
        ({"header": "a b"}, ["a", "b"]),
        ({"header": "a,b"}, ["a", "b"]),
        ({"header": "Run 12 of 40\nof the second day\na b", "footer": "end of 3 rows"}, ["a", "b"]),
        ({"header": "3 2"}, None),
    ],
)
def test_savetxt_gives_the_sample_that_its_array_does(save, delimiter, options, names):
    path = save(written(lambda file: np.savetxt(file, POINTS, delimiter=delimiter, **options)))
    data = sb.Sample.read(path)._as_data()
    assert data["points"] == sb.Sample(POINTS)._as_data()["points"]
    assert data["source"]["inputs"] == (names or ["column 1", "column 2"])


@pytest.mark.parametrize(
    "content",
    [
        '"a" "b" "kind"\n"1" 1.5 2 "x"\n"2" -3 0.25 "y"\n',
        '"a" "b" "kind"\n"Fiat 128" 1,5 2 "x"\n"Saab, \\"old" -3 0,25 "y"\n',
        '"a" "b" "kind"\n1.5 2 "x"\n-3 0.25 "y"\n',
        '"" "a" "b" "kind"\n"1" 1.5 2 "x"\n"1.1" -3 0.25 "y"\n',
        "a b kind\n7 1.5 2 x\n3 -3 0.25 y\n",
        "a b kind\r\n1.5 2 x \r\n\r\n-3 0.25 y",
        "   a      b  kind\n 1.5   2.00     x\n-3.0   0.25     y\n",
        "#    a     b  kind\n1  1.5     2  x\n2   -3  0.25  y\n",
        "# a b kind\n1.5 2 x\n# 9 9 z\n-3 0.25 y\n",
        "# a,b,kind\n1.5,2,x\n-3,0.25,y\n",
        "a b kind\n1.5  2\tx\n-3  0.25\ty\n",
        "Weighed on 3 May\nby Ann Lee\n\na b kind\n1.5 2 x\n-3 0.25 y\n",
        pd.DataFrame({"a": [1.5, -3], "b": [2, 0.25], "kind": ["x", "y"]}).to_string(),
    ],
)
def test_tables_as_r_and_people_write_them(save, content):
    data = sb.Sample.read(save(content), label="kind")._as_data()
    assert (data["points"], data["y"]) == ([[1.5, 2], [-3, 0.25]], ["x", "y"])
    assert data["source"]["inputs"] == ["a", "b"]


@pytest.mark.parametrize(
    ("content", "options", "points"),
    [
        ("Body mass in kg\n1\n2\n", {}, [1, 2]),
        ("# Run 7\n# body mass\n1\n2\n", {"inputs": "body mass"}, [1, 2]),
        ("1\u00a0234 5\n2\u00a0345 6\n", {}, [[1234, 5], [2345, 6]]),
        ("1 234\n2 345\n", {"inputs": [1, 2]}, [[1, 234], [2, 345]]),
        ("1  234\n2  345\n", {}, [[1, 234], [2, 345]]),
        ("x y\n1 100\n2 200\n", {}, [[1, 100], [2, 200]]),
        ("# age cost\n1 100\n2 200\n", {}, [[1, 100], [2, 200]]),
        ("Week 3\n# n,x\n1,80\n2,20\n", {"inputs": "x"}, [80, 20]),
        ("1, 2\n3, 4\n", {}, [[1, 2], [3, 4]]),
        ("Room 101,5\nRoom 102,6\n", {"label": 1}, [5, 6]),
        ("# 1,5\n# 2,6\n", {"label": 1}, [5, 6]),
        ("# of rooms,k\n3,a\n4,b\n", {"inputs": "# of rooms"}, [3, 4]),
        ("# rooms,k\n3,a\n4,b\n", {"inputs": "# rooms"}, [3, 4]),
    ],
)
def test_not_every_space_splits_and_not_every_hash_is_a_comment(save, content, options, points):
    assert sb.Sample.read(save(content), **options)._as_data()["points"] == points


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("price\n1 234\n2 345\n", {}, "row 2 holds '1 234', where a space may part two columns or"),
        ("price\n1 234\n2 345\n", {"inputs": "price"}, "row 1 has 1 word"),
        ("Yearly income\n12 000,50\n15 500,25\n", {}, "row 2 holds '12 000,50'"),
        ("1 234,5 678\n2 345,6 789\n", {}, "row 1 holds"),
        ('"price"\n1 234\n2 345\n', {}, "row 2 holds '1 234'"),
        ("a,b\n105,1 343\n", {}, "row 2, column 'b': '1 343' is not"),
        ("1 1/2\n2 3/4\n", {}, "row 1 holds '1 1/2'"),
        ("body mass  height\n1.5  2\n3  4\n", {"inputs": "mass"}, "row 1 has 3 word.*quotes"),
        ("a b c\n1 2 3\n4   6\n7 8 9\n", {"inputs": "b"}, "row 3 has 2 cell.*fill any gap"),
        ("a b\n1 NA\n2 3\n4 5\n", {}, "row 2, column 'b'"),
        ("a b\nNA NA\n2 3\n4 5\n", {}, "row 2, column 'a'"),
        ("My data\n\n1 2.5 3\n2 4.5 6\n", {}, "row 1 has 2 word"),
        ("1 2\n3 4 5\n6 7 8\n", {}, "row 1 has 2 cell"),
        ("# my data\n1 0.5 2\n2 0.7 3\n", {}, "'#' may be an input"),
        ("year,2023,2024\n1,5,6\n2,7,8\n", {"inputs": [2, 3]}, "could be a header or a point"),
    ],
)
def test_what_can_be_read_in_two_ways_is_refused(save, content, options, message):
    with pytest.raises(InputError, match=message):
        sb.Sample.read(save(content), **options)


def test_only_data_is_split_by_spaces(save):
    table = read_table(save("Student 1\n# 2\n"), lambda table: len(next(iter(table))[1]) > 1)
    assert list(table) == [(1, ["Student 1"]), (2, ["# 2"])]


def test_cells_between_spaces_count_towards_the_limit(save, monkeypatch):
    monkeypatch.setattr(limits, "FILE_CELLS", 6)
    assert sb.Sample.read(save("1    2    3\n4    5    6\n")).size == 2
    with pytest.raises(TooLargeError, match="6 cells"):
        sb.Sample.read(save("1 2 3 4\n5 6 7 8\n"))


FORMATS = {
    "LIBSVM": written(lambda file: dump_svmlight_file(POINTS, [1, -1, 1], file, comment="seeds")),
    "svmlight": "-1\n3 qid:1 2:0.5 # a query\n",
    "ARFF": "% Seeds\n\n@RELATION seeds\n@ATTRIBUTE a NUMERIC\n@DATA\n1\n2\n",
    "npy": written(lambda file: np.save(file, POINTS)),
    "npz": written(lambda file: np.savez(file, POINTS)),
    "MATLAB": written(lambda file: scipy.io.savemat(file, {"a": POINTS})),
    "Matrix Market": "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 0.5\n",
    "JSON": pd.DataFrame(POINTS).to_json(),
    "a JSON": "[\n [1, 2],\n [3, 4]\n]",
    "Parquet": b"PAR1\x15\x04\0",
    "pickle": pickle.dumps(POINTS),
    "gzip": gzip.compress(b"1,2"),
    "bzip2": bz2.compress(b"1,2"),
    "xz": lzma.compress(b"1,2"),
    "HTML": pd.DataFrame(POINTS).to_html(),
}


@pytest.mark.parametrize("name", FORMATS)
def test_another_format_is_named(save, name):
    with pytest.raises(InputError, match=f"data.txt: this is .*{name}"):
        sb.Sample.read(save(FORMATS[name]))


def test_an_ending_counts_only_for_what_is_not_text(save):
    assert sb.Sample.read(save("1 2\n3 4\n", "in.dta")).size == 2
    with pytest.raises(InputError, match="an R data file"):
        sb.Sample.read(save(gzip.compress(b"X\n"), "data.rds"))
