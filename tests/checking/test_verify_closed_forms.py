"""`verify` confirms the closed forms of non-linear classes, and fails them once they are altered."""

import random
from collections import defaultdict
from dataclasses import replace
from functools import cache

import pytest
import sympy as sp

import symbound as sb
from tests.checking.case_alterations import alterations, with_step, with_steps, with_value
from tests.course_models import MODELS
from tests.seeding import seeds

pytestmark = pytest.mark.slow
B = sp.Symbol("B", positive=True)
BOX, DISC = "w0, w1 in [-B, B]", "w in R^2; norm(w, 2) <= B"


def problem(formula, where, points=(1, 2), **keys):
    return {"ask": "rademacher", "class": formula, "where": where, "points": list(points)} | keys


PROBLEMS = {
    "relu": problem("relu(w0 + w1*x)", BOX),
    "tanh": problem("tanh(w*x)", "w in [-B, B]"),
    "hinge loss": problem("w0 + w1*x", BOX, loss="hinge", y=[1, -1]),
    "a square on a disc": problem("dot(w, x)^2", DISC, [(1, 0), (1, 1)]),
    "sigmoid": problem("sigmoid(w*x)", "w in R"),
    "a half-line": problem("exp(-w*x)", "w >= 0"),
    "sine": problem("sin(w*x)", "w in R"),
    "rays": problem("tanh(w0 + w1*x)", "w0, w1 in R", [1, 2, 3]),
    "a cut disc": problem("dot(w, x)", "w in R^2; norm(w, 2) <= 1; norm(w, 1) <= 6/5", [(1, 0), (1, 1)]),
    "no closed form": problem("exp(-(x - c)^2)", "c in R", [0, 1]),
    "symbolic points": problem("relu(w*x)", "w in [-B, B]", ["a", "-a"]),
    "a break that is a root": problem("tanh(w*x)", "w in [-B, B]", [1, 2, 3]),
    "a supremum": problem("tanh(w*x)", "w in [-B, B]", ask="sup", signs=[-1, 1]),
    "two constants": problem("relu(w*x - b)", "w in [0, B]; b in [-C, C]", ask="sup", signs=[1, -1]),
    "an overflow": problem("exp(-w*x)", "w in R", [-1, 2], ask="sup", signs=[-1, 1]),
    "a fit": problem("relu(w*x)", "w in [-B, B]", ask="erm", y=[1, 3], cost="squared"),
    "a fit at an open end": problem(
        "relu(w*x - 1)", "w in (0, B)", [0, 2], ask="erm", y=[1, 1], cost="hinge"
    ),
    "a fit by a root": problem("dot(w, x)", DISC, [(1, 0), (1, 1)], ask="erm", y=[1, 3], cost="squared"),
}
ALTERED = ("tanh", "hinge loss", "sigmoid", "a half-line", "rays", "a cut disc", "a supremum", "a fit")


@cache
def solved(name):
    return sb.ask(PROBLEMS[name])


def failures(result):
    return {check.name: check.reason for check in sb.verify(result).failures}


def assert_confirmed(result):
    report = sb.verify(result)
    assert report.ok, report.to_text()
    assert all(step.status in ("proved", "tested") for step in report.steps), report.to_text()


@pytest.mark.parametrize("name", PROBLEMS)
def test_a_closed_form_is_saved_and_confirmed_in_every_step(name):
    result = solved(name)
    loaded = sb.Result.from_json(result.to_json())
    assert (loaded.value, loaded.witness, loaded.to_text()) == (
        result.value,
        result.witness,
        result.to_text(),
    )
    assert_confirmed(loaded)


def test_saved_text_is_confirmed():
    assert sb.verify(solved("a supremum").to_json()).ok


@pytest.mark.parametrize("model", [MODELS[k] for k in (4, 18, 26, 39, 58)], ids=lambda model: model.name)
def test_a_course_model_is_confirmed(model):
    assert sb.verify(sb.empirical_rademacher(model.hypotheses(), model.sample())).ok


@pytest.mark.parametrize("name", ["sigmoid", "rays", "a supremum"])
def test_an_alteration_of_each_sort_fails(name):
    by_sort, draw = defaultdict(list), random.Random(0)
    for sort, altered in alterations(solved(name)):
        by_sort[sort].append(altered)
    assert {"piece of the answer", "value in a table"} <= by_sort.keys()
    assert [sort for sort, altered in by_sort.items() if not failures(draw.choice(altered))] == []


def with_cell(result, k, row, column, cell):
    table = result.derivation[k].table
    rows = [list(each) for each in table.rows]
    rows[row][column] = cell
    return with_step(result, k, table=replace(table, rows=tuple(map(tuple, rows))))


def test_a_table_is_tried_in_its_own_range():
    result = solved("tanh")
    first, second = (k for k, step in enumerate(result.derivation) if step.lemma.name == "enumeration")
    # Each row is right in the other table's range.
    altered = with_cell(result, first, 1, 2, result.derivation[second].table.rows[1][2])
    altered = with_cell(altered, second, 1, 2, B)
    found = failures(altered)
    assert "not in the declared set" in found[f"Step {first + 1}"]
    assert "do not attain" in found[f"Step {second + 1}"]
    steps = result.derivation.steps
    assert "no table covers" in " ".join(
        failures(with_steps(result, steps[:first] + steps[second:])).values()
    )


def test_a_candidate_that_applies_too_early_fails():
    result = solved("a fit")
    row = [each[0] for each in result.derivation[-1].table.rows].index("stationary")
    assert (
        "not in the declared set"
        in failures(with_cell(result, 1, row, 3, sp.Rational(139, 100) < B))["Step 2"]
    )


def test_a_fit_is_checked_in_each_piece_of_its_witness():
    late = sp.Piecewise((B, sp.Rational(141, 100) >= B), (sp.Rational(7, 5), True))
    assert "Witness" in failures(replace(solved("a fit"), witness={"w": late}))


def test_a_break_that_is_left_out_everywhere_is_found():
    result = sb.ask(problem("min(w*x, 40)", "w in [0, B]", [1], ask="sup", signs=[1]))
    bare = replace(with_value(result, B), witness=None)
    bare = with_steps(bare, [replace(bare.derivation[-1], left=bare.derivation[0].left)])
    report = sb.verify(bare)
    assert not report.ok
    assert "B = 401/7" in next(check.reason for check in report.checks if check.name == "Pieces")


FORMULAS = ("tanh(w*x)", "exp(-w*x)", "relu(w*x - 1)", "(w*x - 1)^2", "max(0, 1 - abs(x - w))", "w*x - w^2")
RANGES = ("w in [-B, B]", "w in [0, B]", "w in (0, B)", "w in [-1, 2]", "w in [B, 2*B]")


@pytest.mark.parametrize("seed", seeds(3))
def test_a_random_closed_form_is_confirmed_and_not_once_it_is_raised(seed):
    draw = random.Random(seed)
    points, signs = draw.sample([-2, -1, 1, 2], 2), draw.choices([-1, 1], k=2)
    keys = draw.choice([{}, {"ask": "sup", "signs": signs}, {"ask": "erm", "y": signs, "cost": "absolute"}])
    result = sb.ask(problem(draw.choice(FORMULAS), draw.choice(RANGES), points, **keys))
    assert sb.verify(result).ok
    if result.kind == "exact":
        assert not sb.verify(
            with_value(result, result.value * sp.Rational(1001, 1000) + sp.Rational(1, 10**4))
        ).ok
