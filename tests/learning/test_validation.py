import numpy as np
import pytest
import sympy as sp
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import KFold, TimeSeriesSplit, cross_val_score

import symbound as sb

R, H = sp.Rational, sb.HypothesisClass
CONSTANTS, LINES = H("c", "c in R"), H("w0 + w1*x", "w0, w1 in R")
DATA = sb.Sample([1, 2, 3, 4, 5, 6], y=[1, 3, 2, 5, 4, 8])


@pytest.mark.slow
@pytest.mark.parametrize("splitter", [KFold(5, shuffle=True, random_state=1), TimeSeriesSplit(3)])
def test_scores_agree_with_scikit_learn_on_diabetes(splitter):
    points, y = load_diabetes(return_X_y=True)
    planes, pairs = H("b + dot(w, x)", "b in R; w in R^d"), list(splitter.split(points))
    found = sb.cross_validate(
        [planes, planes], sb.Sample(points, y=y), folds=splitter.split(points), ridge=[0, 0.01]
    )
    plain = -cross_val_score(LinearRegression(), points, y, cv=pairs, scoring="neg_mean_squared_error")
    shrunk = [
        np.mean((Ridge(alpha=0.01 * len(a)).fit(points[a], y[a]).predict(points[b]) - y[b]) ** 2)
        for a, b in pairs
    ]
    assert np.array(found.fold_scores, dtype=float) == pytest.approx(np.array([plain, shrunk]), rel=1e-9)
    assert list(map(float, found.scores)) == pytest.approx([plain.mean(), np.mean(shrunk)], rel=1e-9)
    assert (found.kind, found.best) == ("exact", 0)
    assert float(found.parameters["w3"]) == pytest.approx(LinearRegression().fit(points, y).coef_[2])


@pytest.mark.slow
def test_polynomials_with_free_and_with_bounded_weights():
    draw = np.random.default_rng(0)
    points = np.round(draw.uniform(-1, 1, 40), 2)
    y = np.round(1 - 3 * points**2 + draw.normal(size=40) / 5, 2)
    sample, degrees = sb.Sample(points, y=y), range(1, 7)
    free = [
        H(" + ".join(f"w{j}*x^{j}" for j in range(1, p + 1)) + " + b", f"b in R; w in R^{p}") for p in degrees
    ]
    found = sb.cross_validate(free, sample, k=4, rng=3)
    expected = [
        np.mean(
            [
                np.mean(
                    (
                        np.polyval(np.polyfit(np.delete(points, f), np.delete(y, f), p), points[list(f)])
                        - y[list(f)]
                    )
                    ** 2
                )
                for f in found.folds
            ]
        )
        for p in degrees
    ]
    assert list(map(float, found.scores)) == pytest.approx(expected, rel=1e-8)
    assert found.best == np.argmin(expected) and found.value == min(found.scores)
    assert list(found.training_costs) == sorted(found.training_costs, reverse=True)
    assert found.fit.value == found.training_costs[found.best] == sb.erm(free[found.best], sample).value
    bounded = sb.cross_validate([sb.classes.polynomials(p, 2) for p in degrees], sample, folds=found.folds)
    assert all(abs(value) <= 2 for value in bounded.parameters.values())
    assert all(a >= b for a, b in zip(bounded.training_costs, found.training_costs))
    assert bounded.training_costs[1] > found.training_costs[1]


def test_leaving_one_out_of_a_mean_inflates_the_variance():
    found = sb.cross_validate([CONSTANTS], DATA, k=6)
    assert found.value == R(36, 25) * found.training_costs[0]
    assert {"k-fold", "least-score"} <= {step.lemma.name for step in found.derivation}


def test_every_form_of_folds_gives_the_same_problem():
    tests = [[0, 1], [2, 3], [4, 5]]
    forms = [tests, np.array(tests), [1, 1, 2, 2, 3, 3], KFold(3), KFold(3).split(range(6))]
    problems = [sb.cross_validate([LINES], DATA, folds=form).problem for form in forms]
    assert all(problem == problems[0] for problem in problems) and problems[0]["folds"] == tests


def test_drawn_folds_split_the_sample_and_follow_the_seed():
    first, again, other = (sb.cross_validate([CONSTANTS], DATA, k=4, rng=seed).folds for seed in (0, 0, 1))
    assert first == again != other
    assert sorted(sum(first, ())) == list(range(6)) and sorted(map(len, first)) == [1, 1, 2, 2]


def test_classifiers_put_their_boundaries_midway():
    sample = sb.Sample([1, 2, 3, 4, 10, 11], y=["no", "no", "no", "yes", "yes", "yes"])
    found = sb.cross_validate([sb.classes.constants(), sb.classes.thresholds()], sample, folds=range(6))
    assert (found.best, found.fold_scores[1], found.scores[0]) == (
        1,
        (0, 0, 1, 1, 0, 0),
        1,
    )  # cuts at 3 and 6.5
    assert "midway" in str(found)


def test_a_union_is_named_by_its_member_and_each_reading_of_the_labels_by_its_class():
    union, bits = sb.classes.thresholds() | sb.classes.intervals(), H("x >= t", "t in R", outputs=(0, 1))
    text = " ".join(
        str(sb.cross_validate([union, bits], sb.Sample(range(6), y=[0, 1, 1, 0, 0, 1]), k=2)).split()
    )
    assert "H1 = F11 ∪ F12" in text and "with f̂ ∈ F12, a = 1/2, b = 5/2." in text and "member" not in text
    assert "For H1: The label 0 is read as -1" in text


def test_scores_are_compared_in_one_form():
    found = sb.cross_validate([CONSTANTS, sb.classes.polynomials(2, 99)], DATA, ridge=0.01, k=2)
    assert found.scores[0].q < 100 < 10_000 < found.scores[1].q
    assert "/" not in str(found.derivation[1].right)


@pytest.mark.slow
def test_the_output_says_what_a_score_is():
    text = " ".join(str(sb.cross_validate([LINES, LINES], DATA, k=2)).split())
    assert "only estimates" in text and "optimistic" in text and "It ties with H2" in text
    assert "only minimiser" in " ".join(
        str(sb.cross_validate([sb.classes.polynomials(4, 99)], DATA, k=2)).split()
    )
    numeric = sb.cross_validate([H("w0 + w1*x", "w0^2 + w1^2 <= 1")], DATA, k=2)
    assert (numeric.kind, numeric.lower, numeric.upper) == ("estimate", -sp.oo, sp.oo)


@pytest.mark.parametrize(("digits", "is_decided"), [(6, True), (14, False), (18, False)])
def test_scores_whose_enclosures_overlap_are_neither_ranked_nor_tied(digits, is_decided):
    slopes = [H("k*x", "k in {1}"), H("k*x", f"k in {{1 + 1/10^{digits}}}")]  # the steeper one costs less
    found = sb.cross_validate(slopes, sb.Sample(range(1, 21), y=[1] * 20), cost="logistic", k=2)
    text = " ".join(str(found).split())
    assert found.kind == "enclosure" and "ties" not in text
    assert ("the enclosures overlap" in text) == ("that of H1 or H2" in text) == (not is_decided)
    assert found.best == 1 or not is_decided


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 7}, "more than the n = 6 points"),
        ({"k": 1}, "from 2 on"),
        ({"k": 2.5}, "whole number"),
        ({"folds": [[0, 1], [1, 2, 3, 4, 5]]}, "exactly once"),
        ({"folds": [[0, 1, 2], [3, 4, 6]]}, "from 0 to 5"),
        ({"folds": [0, 1, 0]}, "one fold number"),
        ({"folds": [0] * 6}, "at least 2 folds"),
        ({"folds": 3}, "folds must be"),
        ({"folds": [([0, 1], [1]), ([1], [0])]}, "apart"),
        ({"folds": KFold(7)}, "splitter failed"),
        ({"ridge": [1, 2]}, "one for each"),
        ({"classes": []}, "classes"),
        ({"classes": [LINES, sb.classes.thresholds()]}, "which cost"),
        ({"sample": sb.Sample(range(6), y=[0, 0, 0, 1, 1, 1]), "cost": "logistic"}, "none to test"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(sb.SymboundError, match=message):
        sb.cross_validate(**{"classes": [LINES], "sample": DATA} | options)


@pytest.mark.slow
def test_it_is_saved_and_typeset(typeset):
    found = sb.cross_validate([sb.classes.polynomials(p, 5) for p in (1, 2, 3)], DATA, ridge=[0, 0.1, 1])
    loaded = sb.Result.from_json(found.to_json())
    assert (loaded.scores, loaded.folds, loaded.problem) == (found.scores, found.folds, found.problem)
    assert loaded.fit.problem == found.fit.problem and loaded.fit.problem["ask"] == "erm"
    assert "optimistic" in typeset(loaded.to_latex(document=True))
