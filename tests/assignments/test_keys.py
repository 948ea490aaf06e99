"""Every key of a problem file takes effect or is refused, and the answer key states only what is known."""

import json
from math import tanh

import pytest

import symbound as sb

LINE = '[[problem]]\nclass = "w*x"\nwhere = "w in [-1, 1]"\npoints = [1, 2]\n'
MEAN = LINE + 'ask = "rademacher"\n'
FINITE = '[[problem]]\nask = "bound"\nsize = 10\nn = 100\n'
FIT = LINE + 'ask = "erm"\ny = [1, 2]\n'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FINITE + 'outputs = "0, 1"', "key 'outputs': it goes with a class that is a formula"),
        (FINITE + 'cost_constants = "c > 1"', "key 'cost_constants': it goes with 'cost'"),
        (FIT + "penalise_bias = true", "key 'penalise_bias': it goes with 'ridge'"),
        (
            FINITE.replace("bound", "sample-size") + "gap = 0.1",
            "key 'n': the question 'sample-size' does not",
        ),
        ('[[problem]]\nask = "rademacher"\nclass.predictions = [[1]]\nwhere = "w > 0"', "key 'where'"),
        ('[[problem]]\nask = "cross-validate"\nk = 2\nfolds = [0, 1]', "key 'k': it cannot go with 'folds'"),
        (LINE + 'y = [1, 1]\n[[problem.part]]\nask = "labelings"', "key 'y': no part takes it"),
        (MEAN + "[[problem.part]]\npoints = [3]", "key 'points': no part takes it"),
        (LINE + 'ask = "labelings"\nvary.y = { count = 2, values = [0, 1] }', "'vary', key 'y'"),
        (FINITE + 'vary.outputs = ["0, 1"]', "'vary', key 'outputs'"),
        ('[[problem]]\ntext = "Why?"\nrequire.exact = true', "key 'require': nothing is solved"),
        (MEAN + 'method = "monte-carlo"\nrequire.rational = true', "only numeric"),
    ],
)
def test_a_key_that_would_be_passed_over_is_refused(build, text, cause):
    with pytest.raises(sb.SymboundError, match=cause):
        build(text)


def test_a_part_does_not_inherit_what_it_has_no_use_for(build, key_rows):
    files = build(MEAN + "[[problem.part]]\n[[problem.part]]\nclass.predictions = [[1, 1], [1, -1]]")
    assert [row["answer"] for row in key_rows(files)] == ["1", "1/2"]


def test_keys_with_nothing_to_act_on_are_named(build):
    build("seed = 4\nrequire.by_hand = true\n" + FINITE + 'growth = "polynomial"')
    assert all(
        f"the key {key!r} has nothing to act on" in build.notes for key in ("seed", "require", "growth")
    )


@pytest.mark.parametrize("answer", ['"32"', "32"])
def test_an_author_s_own_answer_is_in_the_solutions_only(build, answer):
    files = build(f'[[problem]]\ntext = "How many sign vectors have five points?"\nanswer = {answer}')
    assert ["32" in files[name] for name in ("a.md", "a-solutions.md", "a-solutions.tex")] == [
        False,
        True,
        True,
    ]
    assert "mark it by hand" in build.notes


def test_a_drawn_n_goes_into_an_inequality_and_a_title(build, key_rows):
    keys = 'ask = "invert"\ninequality = "1/n <= eps"\nunknown = "eps"\ntitle = "<<n>> points"\nvary.n = [8]'
    files = build("[[problem]]\n" + keys)
    assert key_rows(files)[0]["answer"] == "1/8" and "8 points" in files["a.md"]


SPREAD = '[[problem]]\nask = "bias-variance"\nclass = "c"\nwhere = "c in R"\nn = 2\nanswer = "variance"\n'


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "start"),
    [
        (
            SPREAD + 'distribution = "x ~ Uniform(0, 1); y = x"\nmethod = "monte-carlo"\ndraws = 50',
            "an estimate",
        ),
        (MEAN + 'method = "monte-carlo"\ndraws = 50', "a range"),
    ],
)
def test_the_key_has_no_answer_where_none_is_known(build, key_rows, text, start):
    (row,) = key_rows(build(text))
    assert row["answer"].startswith(f"none: only {start} is known") and not row["decimal"]
    assert "the key has no answer" in build.notes


@pytest.mark.slow
def test_a_narrow_enclosure_is_an_answer(build, key_rows):
    (row,) = key_rows(build(MEAN.replace("w*x", "tanh(w*x)") + 'method = "enclosure"'))
    apart = max(tanh(k / 500) - tanh(k / 1000) for k in range(1000))
    assert float(row["decimal"]) == pytest.approx((tanh(1) + tanh(2) + apart) / 4, abs=1e-5)


def test_the_key_names_the_theorem_where_the_handout_does(build, key_rows):
    rows = key_rows(build(FINITE + FINITE + 'question = "Give any bound."'))
    assert [json.loads(row["question"]).get("theorem") for row in rows] == ["finite-class", None]
