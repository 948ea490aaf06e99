import pytest

import symbound as sb
from symbound import limits
from symbound.errors import InputError
from symbound.model.files.tablefile import read_table

CLEAN = "a,b,kind\n1.5,2,x\n-3,0.25,y\n"


def write(tmp_path, content):
    path = tmp_path / "data.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(tmp_path, content, **options):
    return sb.supremum(sb.HypothesisClass("x1"), sb.Sample.read(write(tmp_path, content), **options)).problem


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
        CLEAN.encode("utf-16-le"),
        CLEAN.encode("utf-16-be"),
        CLEAN.encode("utf-32"),
        "sep=,\n" + CLEAN,
        "\ufeffsep=:\r\n" + CLEAN.replace(",", ":"),
        CLEAN.replace(",", "|"),
        f"```csv\n{CLEAN}```\n",
        "2024\n" + CLEAN,
        "Exported by,Ann\nRows,2\n\n" + CLEAN,
        "Size,,Class\n" + CLEAN,
        ",a,,b,kind\n,1.5,,2,x\n,−3,,0.25,y\n",
        "a,b,kind\n15e-1,2.000E+00,x\n-3e0,.25,y\n",
        ",a,b,kind\n0,1.5,2,x\n1,-3,0.25,y\n",
        "Unnamed: 0,a,b,kind\n17,1.5,2,x\n4,-3,0.25,y\n",
        '"","a","b","kind"\n"Fiat",1.5,2,"x"\n"Saab",-3,0.25,"y"\n',
        '"a","b","kind"\n"1",1.5,2,"x"\n"2",-3,0.25,"y"\n',
        ("Mesures d'été,,\n\n" + CLEAN).encode("cp1252"),
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    problem = read(tmp_path, content, label="kind")
    assert (problem["points"], problem["y"]) == ([[1.5, 2], [-3, 0.25]], ["x", "y"])
    assert problem["source"]["inputs"] == ["a", "b"]


def test_without_a_header_no_row_is_lost(tmp_path):
    assert read(tmp_path, "1,2,x\n3,4,y\n", label=3)["points"] == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("content", "points"),
    [
        ('a\n"1,234.5"\n"2,500"\n7\n', [1234.5, 2500, 7]),
        ('"1,234.5"\n7\n', [1234.5, 7]),
        ("a;b\n1.234,5;1\n2.500;2\n", [[1234.5, 1], [2500, 2]]),
        ("a;b\n1\u00a0234,5;1'000\n", [[1234.5, 1000]]),
        ("a;b\n1,234;0,5\n", [[1.234, 0.5]]),
        ("a;b\n1.234;2\n", [[1.234, 2]]),
        ("a;b\n1.5;2,5\n", [[1.5, 2.5]]),
        ("Heights\n\nx\n1\n2\n", [1, 2]),
        (",0,1\n0,1.5,2\n1,3,4\n", [[1.5, 2], [3, 4]]),
        ("0,1\n2,3\n", [[0, 1], [2, 3]]),
        ("a,b\n3/2,1e400\n0.1,9007199254740993\n", [["3/2", "1e+400"], ["1/10", "9007199254740993"]]),
    ],
)
def test_numbers_keep_their_value(tmp_path, content, points):
    assert read(tmp_path, content)["points"] == points


@pytest.mark.parametrize("labels", [["NA", "EU"], ["AA", "Aa", "aa"], ["0", "1", "2", "3+", "3+"]])
def test_labels_that_only_look_like_slips(tmp_path, labels):
    assert read(tmp_path, "a,k\n" + "".join(f"1,{each}\n" for each in labels), label="k")["y"] == labels


def test_a_header_with_numbers_is_found_by_a_name_in_it(tmp_path):
    problem = read(tmp_path, "town,2023,2024\nAyr,5,6\nEly,7,8\n", inputs="2024", label="town")
    assert (problem["points"], problem["y"]) == ([6, 8], ["Ayr", "Ely"])


def test_the_last_row_of_a_long_file_counts_as_much_as_the_first(tmp_path):
    rows = "a;b;\n" + "2.500;1;\n" * 8_000
    assert sb.Sample.read(write(tmp_path, rows + "1.000,5;1;\n"))._as_data()["points"][0] == [2500, 1]
    for last, message in [("1;x;", "row 8002, column 'b'"), ("1;1;5", "column 3 has no name")]:
        with pytest.raises(InputError, match=message):
            read(tmp_path, rows + last)


@pytest.mark.parametrize(
    ("limit", "value", "content"),
    [
        ("FILE_BYTES", 9, "1,2\n3,4\n5\n"),
        ("FILE_ROWS", 2, "1\n2\n3\n"),
        ("FILE_CELLS", 5, "1,2,3\n4,5,6\n"),
        ("FILE_EXACT_CELLS", 3, "1,2\n3,1/3\n"),
        ("LINE_LENGTH", 99_000, "1\n" + " " * 99_001 + "1"),
        ("DIMENSION", 2, "1,2,3\n"),
    ],
    ids=lambda each: str(each)[:16],
)
def test_each_limit_is_named(tmp_path, monkeypatch, limit, value, content):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(sb.SymboundError, match=f"data.csv: .* {value:,} "):
        sb.Sample.read(write(tmp_path, content))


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
        (",a\n0.5,5\n1,6\n", {}, "row index"),
        (",a\n1,5\n1,6\n", {}, "row index"),
        ("a;b\n1.234;2,5\n", {}, "row 2, column 'a': the point in '1.234' could mark"),
        ("a;b\n1.5;1\n1,234;2\n", {}, "row 3, column 'a': the comma"),
        ("a;b\n1,234.5;1\n1.234,5;2\n", {}, "could mark decimals or thousands"),
        ("a\n1\n2 345\n", {}, "row 3, column 'a': '2 345' is not a number"),
        ("a:b\n1:2\n", {}, "commas, semicolons, tabs or spaces"),
        ('a\n1\n""\n2\n', {}, "row 3, column 'a': the cell is empty"),
        ("NA,\n1,2.5\n", {}, "row 1, column 'column 1': it is missing"),
        ("NA,cat\n1,dog\n", {"label": 2}, "row 1, column 'column 1': it is missing"),
        ("a,b,\n?,?,x\n1,2,y\n", {"label": 3}, "row 2, column 'a'"),
        ("k,a\nAnn,1,5\nBo,2,5\n", {"label": "k"}, "decimal commas"),
        ("1,cat\n2,cat\n", {"label": "cat"}, "no column 'cat'"),
        ("a,k\n1,cat\n2,cat.\n", {"label": "k"}, "row 3, column 'k': 'cat.' may be the label 'cat'"),
        ("nan\n1\n", {}, "row 1, column 'column 1': it is missing"),
        ("x,1,\nx,1,2\nx,3,4\n", {"label": 1}, "row 1, column 'column 3': the cell is empty"),
        ("a,b\nm,kg\n1,2\n", {}, "row 2, column 'a': 'm' is not"),
        ("a\n1\n1e999999999999999999999\n", {}, "row 3, column 'a'.* 4,000 digits"),
        ("a\n1/0\n2\n", {}, "row 2, column 'a': '1/0' is not"),
        ("a,k\n1,2\n2,NA\n", {"label": "k"}, "row 3, column 'k': 'NA' marks a missing"),
        ("a,k\n1,cat\n2,#N/A\n", {"label": "k"}, "row 3, column 'k'"),
        ("a,k\n1,cat\n2,\n", {"label": "k"}, "row 3, column 'k': the label is missing"),
        ("a,k\n1,2.5\n2,3.5x\n3,4\n", {"label": "k"}, "row 3, column 'k': '3.5x' is not a number"),
        ("a,k\n1,cat\n2,Cat\n", {"label": "k"}, "row 3, column 'k': 'Cat' may be the label 'cat'"),
        ('a,k\n1,"cat\n2,dog\n3,dog\n', {"label": "k"}, "quote left open"),
        ("k,a\ncat,1\ndog,2\nTotal,3\n", {"label": "k"}, "row 4 begins with 'Total'"),
        ("0,1\n" + "0.5,2.5\n" * 5, {}, "header that pandas writes"),
        ("a,b\n1,2\n3,4\0\n", {}, "row 3 holds a NUL"),
        pytest.param(
            "a,b\n1,2\n3,4\0\n" + "5,6\n" * 500, {}, "row 3 holds a NUL", id="one NUL among many rows"
        ),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0", {}, r"\.xls file"),
        ("a,b\n1,2\n", {"inputs": 1.5}, "inputs must be"),
        (CLEAN, {"label": "knd"}, "Did you mean 'kind'"),
        ("a,b\n", {}, "sample is empty"),
        (b"PK\x03\x04\0\0", {}, "not a text file"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, content, options, message):
    with pytest.raises(sb.SymboundError, match=message):
        read(tmp_path, content, **options)


def test_labels_are_shown_as_the_file_has_them(tmp_path):
    sample = sb.Sample.read(write(tmp_path, "a,y\n1,0.2\n2,0.7\n"), label="y")
    assert "y = (0.2, 0.7)" in sb.supremum(sb.HypothesisClass("x*y"), sample).to_text()
    assert "1 1 0.2 1 0.64" in " ".join(sb.empirical_cost("x", sample, cost="squared").to_text().split())
    assert "The label 0.2 is read as -1" in sb.empirical_cost("x", sample, cost="hinge").to_text()


def test_only_different_labels_count_towards_their_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LABEL_CHARACTERS", 6)
    content = "a,k\n" + "1,cat\n2,dog\n" * 5
    assert sb.Sample.read(write(tmp_path, content), label="k").size == 10
    with pytest.raises(sb.SymboundError, match=r"different labels in the column 'k' .* 6 characters"):
        sb.Sample.read(write(tmp_path, content + "3,ox\n"), label="k")


def test_too_many_long_numbers_are_refused_before_the_rest_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_EXACT_CELLS", 10)
    with pytest.raises(sb.SymboundError, match="15 digits"):
        sb.Sample.read(write(tmp_path, "a\n" + "0.10000000000000001\n" * 20_000 + "never reached\n"))


@pytest.mark.parametrize("limit", ["HELD_BYTES", "HELD_CELLS"])
def test_a_table_that_is_held_whole_is_refused_before_its_rows_are_built(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 8)
    path = write(tmp_path, CLEAN)
    assert sb.Sample.read(path, label="kind").size == 2
    with pytest.raises(sb.SymboundError, match=r" 8 (bytes|cells)"):
        read_table(path, lambda _: True)
