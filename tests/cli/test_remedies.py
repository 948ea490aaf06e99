"""A refusal names its remedy in the words that the user has."""

import shlex

import pytest
from typer.testing import CliRunner

import symbound as sb
from symbound.cli.app import app
from symbound.questions.remedies import FLAGS, KEYS, reworded

CUT = "'x >= t' --where 't in R'"


@pytest.mark.parametrize(
    ("command", "remedy", "mended"),
    [
        (f"rademacher {CUT}", '--points "1, 2"', "--points '1, 2'"),
        (f"erm {CUT}", "--points or --data", "--points '1, 2' --y '1, -1'"),
        ("bound --size 9 --n 50 --theorem occam", "--prior", "--prior 1/9"),
        ("bound --size 9 --n 50 --theorem pac-bayes-mcallester", "--kl", "--kl 2"),
        ("rademacher w*x --where 'w in [0, 1]' --n n", "--n 3", "--n 3"),
        ("bound w*x --where 'w in [0, 1]' --n 50 --cost absolute", "--support", "--support 'x, y in [0, 1]'"),
        (f"expected-rademacher {CUT} --n 2", "Give --distribution", "--distribution 'x ~ Uniform(0, 1)'"),
    ],
)
def test_the_flag_that_a_refusal_names_mends_the_command(command, remedy, mended):
    refused = CliRunner().invoke(app, shlex.split(command))
    assert refused.exit_code == 2 and remedy in refused.stderr, refused.output
    assert CliRunner().invoke(app, shlex.split(f"{command} {mended}")).exit_code == 0


def test_a_problem_file_is_told_of_keys(tmp_path):
    (path := tmp_path / "a.toml").write_text('[[problem]]\nask = "bound"\nsize = 9\ntheorem = "occam"')
    with pytest.raises(sb.SymboundError, match="needs the key 'prior'"):
        sb.sheet(path, formats="markdown")


@pytest.mark.parametrize(
    ("python", "flags", "keys"),
    [
        ("Use method='exact'.", 'Use --method "exact".', 'Use method = "exact".'),
        ("Give cost_range=.", "Give --cost-range.", "Give the key 'cost_range'."),
        ("Use holdout_bound.", "Use `symbound holdout`.", 'Use ask = "holdout".'),
        ("Use Cost.table.", "Use --cost-table.", "Use the key 'cost_table'."),
        ("Give constants=.", "Give --cost-constants.", "Give the key 'cost_constants'."),
        (
            "As in HypothesisClass('w*x', where='w in R').",
            'As in "w*x" --where "w in R".',
            'As in class = "w*x" and where = "w in R".',
        ),
    ],
)
def test_each_kind_of_remedy(python, flags, keys):
    known = ("method", "cost_range", "cost_table", "cost_constants", "where")
    assert (reworded(python, known, FLAGS), reworded(python, known, KEYS)) == (flags, keys)


@pytest.mark.parametrize(
    "message",
    [
        "Cannot read data/sample_size.csv: No such file.",
        "sample_size.csv: row 3 is empty.",
        "No column is called 'n=3' or 'sample_size'.",
        "Unexpected text.\n    n=3 + sample_size\n     ^",
        "Leave out ridge=.",
    ],
)
def test_what_the_user_typed_and_what_has_no_flag_stay(message):
    assert reworded(message, ("n",), FLAGS) == message


def test_falsify_does_not_send_a_class_to_the_flag_for_constants():
    refused = CliRunner().invoke(app, ["falsify", "R(2*A) <= 1"])
    assert "bind them" in refused.stderr and "--values" not in refused.stderr
