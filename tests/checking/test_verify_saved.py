"""Saved JSON, as it was written and as people bring it."""

import json
import random

import pytest

import symbound as sb
from symbound import limits
from symbound.checking.verifying.saved import examine_saved
from symbound.derivation.saved_text import saved_json
from tests.seeding import seeds


@pytest.fixture(scope="module")
def lecture():
    return sb.empirical_rademacher(sb.HypothesisClass("w0 + w1*x", "w0, w1 in [-1, 1]"), [1, 2])


@pytest.fixture(scope="module")
def text(lecture):
    return lecture.to_json()


def failed(report):
    return {check.name for check in report.failures}


@pytest.mark.slow
def test_saved_text_gets_the_same_report(lecture):
    saved = sb.verify(f"\ufeff```json\n{lecture.to_json()}```")
    assert saved.steps == sb.verify(lecture).steps
    assert (saved.checks[-1].name, saved.checks[-1].status) == ("Display", "proved")


@pytest.mark.parametrize(
    ("old", "new"),
    [('"decimal": 1.5', '"decimal": 2.0'), ('"value": "3/2"', '"value": "2"'), ('= 3/2"', '= 2"')],
)
def test_the_displayed_fields_must_agree(lecture, old, new):
    assert failed(examine_saved(lecture.to_json().replace(old, new), 0)) == {"Display"}


@pytest.mark.slow
def test_a_file_that_would_never_load_is_given_up(lecture):
    data, ten = json.loads(lecture.to_json()), ["Rational", "10", "1"]
    data["exact"]["value"] = ["RealRoot", [str(k * k + 1) for k in range(3000)], 0]
    data["steps"][-1]["right"] = ["Power", ten, ["Power", ten, ["Power", ten, ten]]]
    with pytest.raises(sb.SymboundError):
        sb.verify(json.dumps(data), timeout=2)


def test_other_wording_is_no_fault(text):
    display = examine_saved(text.replace('= 3/2"', '=  3 / 2"'), 0).checks[-1]
    assert (display.name, display.status) == ("Display", "not checked")


@pytest.mark.parametrize(
    "around",
    ["\ufeff{}", "```\n{}```", "Run\n```sh\nls\n```\nIt gave:\r\n~~~json\r\n{}~~~\r\nRight?", "```json\n{}"],
)
def test_what_is_around_the_json_goes(text, around):
    assert saved_json(around.format(text)) == json.loads(text)


BROUGHT = {
    "line 1, column 1, .*'// mine.*no comments": lambda text: "// mine\n" + text,
    r"line 5, column 3, .*'/\*\*/.*no comments": lambda text: (
        "See:\n```\n" + text.replace('"kind"', '/**/"kind"')
    ),
    r"line \d+, .*: '(, )?\].*trailing commas": lambda text: text.replace("[1, 2]", "[1, 2, ]"),
    "line 1, column 2, .*in double quotes": lambda text: str(json.loads(text)),
    r"line \d+, .*: '\\nRademacher.*wrapped lines": lambda text: text.replace("Empirical ", "Empirical\n"),
    r"line 2, column 1, .*: '\\xa0": lambda text: text.replace("  ", "\u00a0"),
    r"line \d+, column 1, .*Extra data.*Use one result": lambda text: text * 2,
    "2 blocks": lambda text: f"```\n{text}```\n" * 2,
    r"line 1, column 1, .*: '\$ symbound": lambda text: "$ symbound\n" + text,
    "damaged": lambda text: text.replace('"kind":', '"kind"'),
    "key 'value' twice": lambda text: text.replace("{", '{"value": "2",', 1),
    "is a list": lambda text: f"[{text}]",
    "text in quotes": json.dumps,
    "too deep": lambda _: "[" * 200_000,
    "empty": lambda _: " \n",
    "answer key": lambda _: "\ufeffformat_version,student,name\r\n1,,",
    "problem file": lambda _: '[[problem]]\nask = "vc"',
    "name of a file": lambda _: "out/result.json",
    "without its answer": lambda text: json.dumps(json.loads(text)["problem"]),
    "report of a verification": lambda text: examine_saved(text, 0).to_json(),
    "Markdown or LaTeX": lambda text: sb.Result.from_json(text).to_markdown(),
}


@pytest.mark.parametrize("cause", BROUGHT)
def test_a_refusal_names_the_cause(text, cause):
    with pytest.raises(sb.SymboundError, match=cause):
        saved_json(BROUGHT[cause](text))


def test_a_file_that_ends_anywhere_is_called_cut_off(text):
    for seed in seeds(300):
        with pytest.raises(sb.SymboundError, match="cut off"):
            saved_json(text[: random.Random(seed).randrange(1, len(text) - 2)])


def test_too_long_a_text_is_not_read(text, monkeypatch):
    monkeypatch.setattr(limits, "SAVED_BYTES", len(text) - 1)
    with pytest.raises(sb.SymboundError, match="may have"):
        sb.verify(text)
