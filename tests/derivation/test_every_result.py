"""What must hold for a result of any kind, in every format."""

import dataclasses
import json
import pickle
from itertools import pairwise

import pytest

import symbound as sb
from symbound.derivation.notation import Notation
from tests.gallery import GALLERY


@pytest.fixture(params=GALLERY, scope="module")
def result(request):
    return GALLERY[request.param]()


def test_its_value_is_plain_sympy(result):
    # A proof ends in terms of an arbitrary class, for which sympy has no expression.
    assert result.value.has(Notation) == (result.problem.get("ask") == "prove")


def test_it_verifies(result):
    report = sb.verify(result, timeout=None)
    assert report.ok, str(report)
    assert len(report.steps) == len(result.derivation)
    assert any(check.status in ("proved", "tested") for check in report.steps)


def test_it_is_frozen_and_picklable(result):
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.value = 0
    copy = pickle.loads(pickle.dumps(result))
    assert (copy.value, copy.problem, len(copy.derivation)) == (
        result.value,
        result.problem,
        len(result.derivation),
    )


def test_its_json_reads_back_whole(result):
    copy = sb.Result.from_json(result.to_json())
    assert copy == result
    assert copy.to_latex() == result.to_latex()
    assert copy.to_json() == result.to_json()


def test_its_problem_asks_it_again(result):
    assert sb.ask(json.loads(json.dumps(result.problem))).to_text() == result.to_text()


def test_every_format_names_the_convention(result):
    for output in (result.to_text(), result.to_markdown(), result.to_latex(), result.to_json(), repr(result)):
        assert (result.convention or "") in output
        assert "\0" not in output


def test_the_document_compiles_and_ends_in_the_answer(result, typeset):
    text = typeset(result.to_latex(document=True))
    assert f"Step {len(result.derivation)}." in text
    assert "Answer" in text


def test_markdown_pairs_its_dollars_and_keeps_its_table_rectangular(result):
    lines = result._repr_markdown_().splitlines()
    assert all(line.count("$") % 2 == 0 for line in lines)
    for above, below in pairwise(lines):
        if above.startswith("| ") and below.startswith("| "):
            assert above.count("|") == below.count("|")
