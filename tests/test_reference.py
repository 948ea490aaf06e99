"""Every public name has types, a description of each argument, and an example that runs."""

import ast
import doctest
import inspect
import runpy
import types
import typing
from pathlib import Path

import pytest

from symbound.questions.ask import QUESTIONS

MAKER = runpy.run_path(str(Path(__file__).parent.parent / "docs" / "make_reference.py"))
PUBLIC = {name: value for topic in MAKER["topics"]().values() for name, value in topic.items()}


def arguments(value):
    """Those that a user passes. Nobody calls a property, or builds a `Result`."""
    if MAKER["definition"](value) is None:
        return {}
    return {name: each for name, each in inspect.signature(value).parameters.items() if name != "self"}


def described(value, title):
    heads = MAKER["entries"](MAKER["sections"](value).get(title, ""))
    return sorted(name for head, text in heads.items() if text for name in head.split(", "))


def is_untyped(annotation):
    if isinstance(annotation, str):
        return any(getattr(node, "id", "") == "Any" for node in ast.walk(ast.parse(annotation)))
    if typing.get_origin(annotation) in (typing.Union, types.UnionType):
        return any(map(is_untyped, typing.get_args(annotation)))
    return annotation in (typing.Any, inspect.Parameter.empty)


def test_the_reference_is_current():
    assert MAKER["PAGE"].read_text("utf-8") == MAKER["page"](), "Run: python docs/make_reference.py"


@pytest.mark.parametrize("name", PUBLIC)
def test_each_argument_has_a_type_and_a_description(name):
    value = PUBLIC[name]
    assert MAKER["sections"](value)[""]
    assert [key for key, each in arguments(value).items() if is_untyped(each.annotation)] == []
    assert described(value, "Parameters") == sorted(arguments(value))


def test_each_field_of_a_result_is_described():
    fields = [name for name in inspect.get_annotations(PUBLIC["Result"]) if not name.startswith("_")]
    assert described(PUBLIC["Result"], "Attributes") == sorted(fields)


@pytest.mark.parametrize("name", QUESTIONS)
def test_the_help_of_a_subcommand_is_a_whole_sentence(name):
    assert QUESTIONS[name].summary.endswith(".")


@pytest.mark.parametrize("name", PUBLIC)
def test_the_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = MAKER["sections"](PUBLIC[name]).get("Examples", "")
    example = doctest.DocTestParser().get_doctest(text, {}, name, None, 0)
    is_method = name.rpartition(".")[0] in PUBLIC
    assert example.examples or is_method, "Give its docstring an Examples section."
    assert doctest.DocTestRunner().run(example).failed == 0
