"""Each direct method, the solver and brute force list the same labelings of degenerate samples."""

import pytest
from hypothesis import given

import symbound as sb
from symbound.model.setting import Setting
from symbound.numerics.deadline import Deadline
from symbound.shattering.classifier_problem import classifier_of
from symbound.shattering.halfspaces import by_arrangement, relaxation
from symbound.shattering.solver_labelings import by_solver
from tests import classifier_oracle as oracle
from tests.properties.checks import examples, lemmas
from tests.shattering import cases
from tests.shattering.cases import check_witnesses, labelings_in, randoms


def by_internals(method, hypotheses, points):
    setting = Setting(hypotheses, sb.Sample(points))
    classifier = classifier_of(hypotheses, setting, setting.dimension)
    inputs = setting.points(classifier.inputs)
    found = (
        method(branch, inputs, setting.facts, Deadline.after(60))
        for branch in classifier.branches(setting.facts)
    )
    return {tuple(bool(mask >> i & 1) for i in range(len(points))) for masks in found for mask in masks}


@pytest.mark.parametrize("family", cases.FAMILIES)
@examples(8)
@given(randoms)
def test_three_routes_agree(family, draw):
    case = family(draw)
    points = case.sample(draw, draw.randint(2, 4 if family is cases.discs else 6))
    result, truth = sb.labelings(case.typed(), points), case.truth(points)
    assert (result.kind, result.value) == ("exact", len(truth)), (case, points)
    assert labelings_in(result.witness) == truth
    assert {"labelings", case.lemma} <= lemmas(result)
    check_witnesses(case, points, result.witness)
    assert by_internals(by_solver, case.typed(), points) == truth


@pytest.mark.slow
@examples(5)
@given(randoms)
def test_the_relaxation_of_discs_loses_no_labeling(draw):
    case = cases.discs(draw)
    points = [(1, 0), (0, 1), (-1, 0), (0, -1), *case.sample(draw, 2)]  # four on one circle
    relaxed = by_internals(
        lambda branch, *rest: by_arrangement(relaxation(branch), *rest), case.typed(), points
    )
    result = sb.labelings(case.typed(), points)
    assert relaxed >= case.truth(points) == labelings_in(result.witness)
    check_witnesses(case, points, result.witness)


@pytest.mark.parametrize(
    ("formula", "where", "predict", "allows"),
    [
        ("1/t >= x", "t != 0", lambda x, t: 1 / t >= x, lambda t: t != 0),
        ("x/t >= 1", "t <= -1 or t >= 1", lambda x, t: x / t >= 1, lambda t: abs(t) >= 1),
        ("1/t < x", "t in [-1, 0]; t != 0", lambda x, t: 1 / t < x, lambda t: -1 <= t < 0),
        ("sqrt(t^2 - 1) > x", "t^2 >= 1", lambda x, t: x < 0 or t * t - 1 > x * x, lambda t: t * t >= 1),
        ("sqrt(t) >= x", "t in [0, 4)", lambda x, t: x < 0 or t >= x * x, lambda t: 0 <= t < 4),
        ("x >= t", "t in R; not (-2 < t < 2)", lambda x, t: x >= t, lambda t: not -2 < t < 2),
        ("(t - 1)^2 <= x", "t in R", lambda x, t: (t - 1) ** 2 <= x, lambda t: True),
    ],
)
def test_holes_in_the_range_and_double_roots(formula, where, predict, allows):
    points = [-2, -1, 0, 1, 2]
    result = sb.labelings(sb.HypothesisClass(formula, where), points)
    assert result.kind == "exact"
    assert labelings_in(result.witness) == oracle.on_grid(
        predict, allows, {"t": oracle.grid(-5, 5, 12)}, points
    )


def test_listed_classes_and_all_functions():
    listed = sb.labelings(sb.FiniteClass([[1, -1], [1, 1], [1, -1]]))
    assert (listed.value, "distinct-rows" in lemmas(listed)) == (2, True)
    every = sb.labelings(sb.classes.all_functions(), [1, 2, 1])
    assert labelings_in(every.witness) == {(a, b, a) for a in (False, True) for b in (False, True)}
    assert (every.value, "all-functions" in lemmas(every)) == (4, True)
