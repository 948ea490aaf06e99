import pytest

import symbound as sb

CLEAN = "a,b,kind\n1.5,2,x\n-3,0.25,y\n"


def read(tmp_path, content, **options):
    path = tmp_path / "data.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    first = sb.HypothesisClass("x1")
    return sb.supremum(first, sb.Sample.read(path, **options)).problem


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("kind", " Kind"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        ("Mesures d'été,,\n\n" + CLEAN).encode("cp1252"),
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    problem = read(tmp_path, content, label="kind")
    assert (problem["points"], problem["y"]) == ([[1.5, 2], [-3, 0.25]], ["x", "y"])
    assert problem["source"]["inputs"] == ["a", "b"]


def test_without_a_header_no_row_is_lost(tmp_path):
    assert read(tmp_path, "1,2,x\n3,4,y\n", label=3)["points"] == [[1, 2], [3, 4]]


def test_inputs_are_taken_in_the_order_named(tmp_path):
    assert read(tmp_path, CLEAN, inputs=["b", "a"])["points"] == [[2, 1.5], [0.25, -3]]


def test_digits_that_a_float_would_round_are_kept(tmp_path):
    assert read(tmp_path, "a\n0.12345678901234567890123\n1/3\n")["points"] == [
        "0.12345678901234567890123",
        "1/3",
    ]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (CLEAN, {}, "row 2, column 'kind': 'x' is not a number"),
        ("a,b\n1,\n2,3\n", {}, "row 2, column 'b': the cell is empty"),
        ("a,b\n1,NaN\n", {}, "row 2, column 'b'"),
        ("a,b\nNA,NA\n1,2\n", {}, "row 2, column 'a'"),
        ("a\nNA\n1\n", {}, "row 2, column 'a'"),
        ("a,b\n1,2\n3,4,5\n1,2\n", {}, "row 3 has 3 cell"),
        ("a\n1,5\n2,5\n", {}, "decimal"),
        ("a;b\n1,234;2\n", {}, "decimals or thousands"),
        (",a\n0,5\n1,6\n", {}, "row index"),
        (CLEAN, {"label": "knd"}, "Did you mean 'kind'"),
        ("a,b\n", {}, "sample is empty"),
        (b"PK\x03\x04\0\0", {}, "not a text file"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, content, options, message):
    with pytest.raises(sb.SymboundError, match=message):
        read(tmp_path, content, **options)
