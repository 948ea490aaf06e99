"""A refusal names its remedy in the words that the user has."""

import ast
import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

import symbound as sb
from symbound import mentions
from symbound.cli.app import app
from symbound.errors import ClassMention, InputError, argument
from symbound.language.tokens import Place
from symbound.questions.ask import QUESTIONS
from symbound.questions.key_arguments import keys_of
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
    ("words", "python", "flags", "keys"),
    [
        (
            ("Use ", argument("method", "'exact'"), "."),
            "Use method='exact'.",
            'Use --method "exact".',
            'Use method = "exact".',
        ),
        (
            ("Give ", argument("cost_range"), "."),
            "Give cost_range=.",
            "Give --cost-range.",
            "Give the key 'cost_range'.",
        ),
        (
            ("Use ", mentions.HOLDOUT_BOUND, "."),
            "Use holdout_bound.",
            "Use `symbound holdout`.",
            'Use ask = "holdout".',
        ),
        (
            ("Use ", mentions.COST_TABLE, "."),
            "Use Cost.table.",
            "Use --cost-table.",
            "Use the key 'cost_table'.",
        ),
        (
            ("Give ", mentions.CONSTANTS, "."),
            "Give constants=.",
            "Give --cost-constants.",
            "Give the key 'cost_constants'.",
        ),
        (
            ("As in ", ClassMention("w*x", "w in R"), "."),
            "As in HypothesisClass('w*x', where='w in R').",
            'As in "w*x" --where "w in R".',
            'As in class = "w*x" and where = "w in R".',
        ),
    ],
)
def test_each_kind_of_remedy(words, python, flags, keys):
    known = ("method", "cost_range", "cost_table", "cost_constants", "where")
    error = InputError(words)
    assert (str(error), reworded(error, known, FLAGS), reworded(error, known, KEYS)) == (python, flags, keys)


@pytest.mark.parametrize(
    "message",
    [
        "Cannot read data/sample_size.csv: No such file.",
        "sample_size.csv: row 3 is empty.",
        "No column is called 'n=3' or 'sample_size'.",
    ],
)
def test_what_the_user_typed_stays(message):
    assert reworded(InputError(message), ("n",), FLAGS) == message


def test_the_pointer_stays_and_is_kept_apart_from_the_cause():
    error = Place("n=3 + sample_size", 1, 2).error("Unexpected text.")
    assert reworded(error, ("n",), FLAGS) == "Unexpected text.\n    n=3 + sample_size\n     ^"
    assert error.sentences == ("Unexpected text.",)
    assert str(error.prefixed("Class 1: ")) == f"Class 1: {error}"


def test_what_has_no_flag_stays():
    assert reworded(InputError("Leave out ", argument("ridge"), "."), ("n",), FLAGS) == "Leave out ridge=."


@pytest.mark.parametrize(
    ("keys", "blamed"),
    [
        ('ask = "bound"\nsize = 9\nn = 50\ndelta = 2', "key 'delta'"),
        ('ask = "bound"\nsize = 9\nn = 50\ntheorem = "none"', "key 'theorem'"),
        ('ask = "holdout"\nn = 50\nempirical_cost = 3', "key 'empirical_cost'"),
        ('ask = "vc"\nclass = "x >="\nwhere = "t in R"', "key 'class'"),
        ('ask = "sup"\nclass = "w*x"\nwhere = "w in R"\npoints = "1"\nloss = "s"', "key 'loss'"),
    ],
)
def test_a_problem_file_is_told_which_key_is_at_fault(tmp_path, keys, blamed):
    (path := tmp_path / "a.toml").write_text(f"[[problem]]\n{keys}")
    with pytest.raises(sb.SymboundError, match=f"problem 1, {blamed}: "):
        sb.sheet(path, formats="markdown")


def test_falsify_does_not_send_a_class_to_the_flag_for_constants():
    refused = CliRunner().invoke(app, ["falsify", "R(2*A) <= 1"])
    assert "bind them" in refused.stderr and "--values" not in refused.stderr


KEYWORDS = {key for question in QUESTIONS.values() for key in keys_of(question.answer)} | {"sample"}
# A name without an underscore is also a plain word, and one such as empirical_cost is also an argument.
FUNCTIONS = {question.function for question in QUESTIONS.values() if "_" in question.function} - KEYWORDS
BARE = re.compile(rf"(?<![\w/.\[-])(?:(?:{'|'.join(KEYWORDS)})=|(?:{'|'.join(FUNCTIONS)})\b)")
# What these calls are given is a mention's own spelling, or stands on a page.
NO_MESSAGE = {"Mention", "QuestionMention", "Question", "say"}


def bare_spellings(node):
    """Yield each sentence that holds a Python spelling. Any may reach a refusal by way of a variable."""
    match node:
        case ast.Expr(ast.Constant()) | ast.FunctionDef(name="__repr__" | "python"):
            return
        case ast.Call(ast.Name(name)) if name in NO_MESSAGE:
            return
        case ast.Constant(str(text)) if not text.isidentifier() and BARE.search(text):
            yield text
    for child in ast.iter_child_nodes(node):
        yield from bare_spellings(child)


@pytest.mark.slow
def test_no_refusal_holds_a_bare_keyword_or_function():
    files = Path(sb.__file__).parent.rglob("*.py")
    found = {str(file): list(bare_spellings(ast.parse(file.read_text("utf-8")))) for file in files}
    assert {file: texts for file, texts in found.items() if texts} == {}


@pytest.mark.parametrize(
    "code",
    [
        'raise InputError("Leave out method=.")',
        'raise place.error(f"{name} is unknown. Use holdout_bound.")',
        'ADVICE = ("Give ", "ridge=", ".")',
    ],
)
def test_a_bare_spelling_is_noticed(code):
    assert list(bare_spellings(ast.parse(code)))
