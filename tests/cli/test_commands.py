import json
import os
import subprocess
import sys
from fractions import Fraction

import pytest
from typer.testing import CliRunner

from symbound.cli.app import app

LINES = ["w0 + w1*x", "--where", "w0, w1 in [-1,1]"]


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def saved(*arguments):
    return json.loads(run(*arguments, "--format", "json").stdout)


@pytest.mark.slow
def test_the_whole_process_prints_the_derivation_on_any_code_page():
    command = [sys.executable, "-m", "symbound", "rademacher", *LINES, "--points", "1, 2"]
    process = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (process.returncode, process.stderr) == (0, b"")
    assert "(1/4)·(5/2 + 1/2 + 1/2 + 5/2)" in process.stdout.decode()


@pytest.mark.parametrize(
    ("arguments", "value"),
    [
        (["rademacher", "w0 + w1*x", "--where", "w0, w1 in [-B, B]", "--points", "1, 2"], "3*B/2"),
        (["rademacher", "w0 + w1*x", "--where", "w0, w1 in R", "--points", "1, 2"], "oo"),
        (["rademacher", *LINES, "--points", "-1, -2", "--convention", "bartlett-mendelson"], "3"),
        (["rademacher", "-w*x", "--where", "w in [0, 2]", "--points", "1"], "1"),
        (["rademacher", "dot(w, x)", "--where", "norm(w, 1) <= 1", "--points", "(1,0), (0,1)"], "1/2"),
        (["sup", *LINES, "--points", "1, 2", "--signs", "-1, 1"], "1/2"),
        (["sup", *LINES, "--points", "1, 2", "--signs", "--"], "5/2"),
        (["labelings", "a <= x <= b", "--where", "a, b in R", "--points", "1, 2, 3"], "7"),
        (["growth", "s*(x - t) >= 0", "--where", "t in R; s in {-1, 1}"], "2*n"),
        (
            ["growth", "sign(dot(w, x) + b)", "--where", "w in R^d; b in R", "--n", "4", "--dimension", "2"],
            "14",
        ),
        (["vc", "sign(dot(w, x) + b)", "--where", "w in R^d; b in R"], "d + 1"),
        (["rademacher", "x >= t", "--where", "t in R", "--points", "1, 2, 3", "--outputs", "0, 1"], "1/3"),
        (
            [
                "rademacher",
                "x >= t",
                "--where",
                "t in R",
                "--points",
                "1, 2",
                "--y",
                "1, 1",
                "--loss",
                "zero_one",
            ],
            "3/8",
        ),
        (["sup", "w", "--where", "w in [-1, 1]", "--n", "n"], "Abs(Sum(sigma[i], (i, 1, n)))/n"),
    ],
)
def test_values(arguments, value):
    assert saved(*arguments)["value"] == value


def test_iris_is_an_exact_rational(root):
    where, data = "w0 in [-1,1]; w in [-1,1]^d", root / "proofs/data/iris.csv"
    answer = saved("rademacher", "w0 + dot(w, x)", "--where", where, "--data", data, "--label", "species")
    assert answer["kind"] == "exact"
    assert round(Fraction(answer["value"]), 10) == Fraction("1.0141606437")


def test_numeric_flags_reach_the_question():
    options = ["--method", "monte-carlo", "--draws", "50", "--delta", "0.25", "--rng", "7", "--no-progress"]
    answer = saved("rademacher", *LINES, "--points", "1, 2", *options)
    assert (answer["kind"], answer["confidence"]) == ("enclosure", 0.75)
    assert answer["lower"] <= 1.5 <= answer["upper"]
    assert (answer["problem"]["draws"], answer["problem"]["rng"]) == (50, 7)


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="it sends a POSIX signal")
def test_an_interrupt_ends_long_work_without_a_traceback():
    script = (
        "import os, signal, threading; from symbound.cli.app import main;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start(); main()"
    )
    endless = ["--points", "1, 2", "--method", "monte-carlo", "--draws", "1000000000", "--timeout", "1000"]
    process = subprocess.run(
        [sys.executable, "-c", script, "rademacher", *LINES, *endless], capture_output=True, timeout=100
    )
    assert (process.returncode, process.stdout) == (130, b"")
    assert b"Traceback" not in process.stderr


def test_a_formula_may_use_the_names_of_columns(tmp_path):
    (tmp_path / "d.csv").write_text("age,height,note\n1,10,a\n2,30,b\n")
    options = [
        "--where",
        "w in [0, 1]",
        "--data",
        tmp_path / "d.csv",
        "--inputs",
        "height,age",
        "--signs",
        "++",
    ]
    assert saved("sup", "w*age", *options)["value"] == saved("sup", "w*x2", *options)["value"] == "3/2"


@pytest.mark.parametrize(("name", "start"), [("a.tex", r"\documentclass"), ("a.md", "###"), ("a.json", "{")])
def test_the_file_name_picks_the_format(tmp_path, name, start):
    assert run("rademacher", *LINES, "--points", "1, 2", "-o", tmp_path / name).exit_code == 0
    assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)


def test_the_data_file_is_never_overwritten(tmp_path):
    (tmp_path / "d.txt").write_text("1\n2\n")
    assert run("rademacher", *LINES, "--data", tmp_path / "d.txt", "-o", tmp_path / "d.txt").exit_code == 2
    assert (tmp_path / "d.txt").read_text() == "1\n2\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "--points"),
        (["--points", "1, nan"], "Point 2"),
        (["--data", "missing.csv"], "cannot read"),
        (["--points", "1", "--data", "a.csv"], "sample once"),
        (["--points", "1", "-o", "no/such/folder.md"], "Cannot write"),
        (["--points", "1", "-o", "a.pdf", "--format", "json"], "does not fit"),
    ],
)
def test_a_refusal_is_a_message_and_status_2(options, message):
    outcome = run("rademacher", *LINES, *options)
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert message in outcome.stderr
    assert "Traceback" not in outcome.stderr


def test_a_workbook_that_is_named_with_its_sheet_is_not_overwritten(tmp_path):
    (book := tmp_path / "book.xlsx").write_bytes(b"data")
    outcome = run("rademacher", *LINES, "--data", f"{book}#Train", "-o", book, "--format", "text")
    assert "would overwrite" in outcome.stderr and book.read_bytes() == b"data"
