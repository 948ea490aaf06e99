"""Whatever the public strategies draw is accepted, is as described, and shrinks to something plain."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest
import sympy as sp
from hypothesis import Phase, find, given, seed, settings
from hypothesis import strategies as st

import symbound as sb
from symbound import strategies as sbs
from tests.properties.checks import examples
from tests.seeding import SEED

SHRINKING = settings(database=None, deadline=None, phases=[Phase.generate, Phase.shrink])


def smallest(strategy, condition):
    return find(strategy, condition, settings=SHRINKING, random=Random(SEED))


def brute_force(rows):
    n = len(rows[0])
    best = (
        max(sum(s * v for s, v in zip(signs, row)) for row in rows) for signs in product((-1, 1), repeat=n)
    )
    return sum(best) / (n * 2**n)


def test_every_public_strategy_is_documented(root):
    page = (root / "docs" / "falsify.md").read_text("utf-8")
    assert [name for name in sbs.__all__ if f"`{name}(" not in page or not getattr(sbs, name).__doc__] == []


@examples(30)
@given(st.data(), st.sampled_from([(0, 1), (Fraction(1, 7), 0.15), (50, None), (None, -20), (3, 3)]))
def test_numbers_keep_to_their_ends(data, ends):
    value, (low, high) = data.draw(sbs.numbers(*ends)), ends
    assert isinstance(value, Fraction)
    assert low is None or value >= low
    assert high is None or value <= Fraction(str(high))


@examples(10)
@given(sbs.samples(2, 3, dimension=2, values=(0, 0.5), distinct=True, labels=(-1, 1)))
def test_samples_are_as_asked(sample):
    problem = sb.empirical_rademacher(sb.classes.linear(), sample).problem
    rows = [tuple(map(Fraction, row)) for row in problem["points"]]
    assert len(set(rows)) == len(problem["y"]) == sample.size in (2, 3)
    assert {value for row in rows for value in row} <= {0, Fraction(1, 2)}
    assert set(problem["y"]) <= {-1, 1}


@examples(10)
@given(sbs.predictions(3), sbs.sign_vectors(3))
def test_predictions_and_signs_are_accepted(rows, signs):
    finite = sb.FiniteClass(rows)
    assert sb.empirical_rademacher(finite).value == brute_force(rows)
    assert (
        sb.supremum(finite, signs=signs).value
        == max(sum(map(Fraction.__mul__, row, signs)) for row in rows) / 3
    )


@pytest.mark.parametrize("kind", ["any", "finite", "linear", "classifier", "kernel"])
@examples(6)
@given(data=st.data())
def test_classes_fit_their_samples(kind, data):
    first, second, sample = data.draw(sbs.classes_and_samples(kind, count=2, max_size=3, max_dimension=3))
    for hypotheses in (first, second):
        result = sb.empirical_rademacher(hypotheses, sample)
        assert result.confidence == 1
        assert -1e-9 <= float(result) < float("inf")
        if kind == "classifier":
            assert 1 <= sb.labelings(hypotheses, sample).value <= 2**sample.size


@examples(20)
@given(st.data(), st.integers(1, 3), st.booleans())
def test_parameter_sets_are_not_empty(data, dimension, bounded):
    where = data.draw(sbs.parameter_sets(dimension, name="v", bounded=bounded))
    value = sb.empirical_rademacher(sb.HypothesisClass("dot(v, x)", where), [[1] * dimension]).value
    assert value >= 0
    assert value < sp.oo or not bounded


def test_unbounded_sets_are_drawn_when_asked_for():
    found = smallest(
        sbs.linear_classes(bounded=False), lambda F: sb.empirical_rademacher(F, [1]).value == sp.oo
    )
    assert "R^1" in repr(found)


@examples(10)
@given(st.data(), st.integers(1, 2), st.booleans(), st.sampled_from([None, (-1, 1), (0, 0.5, 2)]))
def test_distributions_are_accepted(data, dimension, finite, labels):
    law = data.draw(sbs.distributions(dimension, finite=finite, labels=labels))
    result = sb.expected_rademacher(sb.classes.linear(p=float("inf")), law, n=1)
    assert result.upper >= 0
    assert isinstance(result.problem["distribution"], list) == finite


@examples(20)
@given(sbs.points(dimension=2, values=[(0, 0.5), (sp.sqrt(2),)]))
def test_each_coordinate_may_have_its_own_values(rows):
    assert {row[0] for row in rows} <= {0, Fraction(1, 2)}
    assert {row[1] for row in rows} == {sp.sqrt(2)}


@examples(5)
@given(sbs.points(values=(sp.Integer(1), sp.Rational(1, 2))))
def test_sympy_rationals_are_drawn_as_fractions(rows):
    assert all(isinstance(value, Fraction) for (value,) in rows)


@pytest.mark.parametrize("count", [1, 2, 3, 5, 17])
def test_every_element_is_drawn_and_the_first_is_the_smallest(count):
    elements = sbs.elements(range(count))
    assert [smallest(elements, wanted.__eq__) for wanted in range(count)] == list(range(count))
    assert smallest(elements, lambda _: True) == 0


def test_shortlists_take_the_same_kind_of_part_from_each_list():
    shortlists = sbs.shortlists([0, 1, -1, 2, -2, 9], [5, 4, 7, 6])
    assert smallest(shortlists, lambda _: True) == ((0, 1, -1), (5, 4, 7))
    assert smallest(shortlists, lambda parts: len(parts[0]) == 2) == ((-2, 9), (4, 7))


def test_a_false_inequality_shrinks_to_plain_numbers():
    pairs = st.tuples(sbs.predictions(1), sbs.predictions(1))
    first, second = smallest(pairs, lambda fg: brute_force(fg[0] + fg[1]) > sum(map(brute_force, fg)))
    assert (first, second) == ([(0,)], [(1,)])


@pytest.mark.slow
def test_a_failure_is_reported_as_calls_that_can_be_pasted():
    @seed(SEED)
    @SHRINKING
    @given(sbs.classes_and_samples("finite"))
    def claim(drawn):
        assert sb.empirical_rademacher(*drawn).value == 0

    with pytest.raises(AssertionError) as failure:
        claim()
    report = "".join("".join(failure.value.__notes__).split())
    assert "FiniteClass([[0],[1]])" in report
    assert "Sample([[0]])" in report


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: sbs.numbers(2, 1), "min_value"),
        (lambda: sbs.numbers("a"), "real number"),
        (lambda: sbs.sign_vectors(0), "n must be"),
        (lambda: sbs.elements([]), "at least one"),
        (lambda: sbs.shortlists([1], []), "at least one"),
        (lambda: sbs.points(dimension=3, values=[(0, 1), (0, 1)]), "each of the 3"),
        (lambda: sbs.samples(5), "max_size"),
        (lambda: sbs.samples(values=[]), "list of numbers"),
        (lambda: sbs.finite_classes(2, values="{0, 1}"), "list of numbers"),
        (lambda: sbs.linear_classes(0), "dimension"),
        (lambda: sbs.classes_and_samples("neural"), "Unknown kind"),
        (lambda: sbs.distributions(max_size=0), "max_size"),
    ],
)
def test_bad_arguments_are_refused(make, message):
    with pytest.raises(sb.SymboundError, match=message):
        make()
