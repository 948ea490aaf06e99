"""Each kind of parameter set: values, maximisers, attainment and unbounded directions."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import symbound as sb
from tests import oracle
from tests.properties import strategies as some
from tests.properties.checks import check_all, dot_case, examples, lemmas, linear_case

dimensions = st.sampled_from([2, 3])


def check(data, where, parameters, high=6):
    points, signs = data.draw(some.samples(parameters.size, high=high))
    case = dot_case(where, parameters, points, data.draw(st.sampled_from([0, 1, -2])))
    return check_all(case, signs, data.draw(some.conventions))


@pytest.mark.parametrize(
    ("lemma", "where"),
    [
        ("support-box", "w in [-1, 2]^2"),
        ("support-lp-ball", "w in R^2; norm(w, 3) <= 2"),
        ("support-ellipsoid", "w in R^2; w1^2 + w1*w2 + w2^2 <= 1"),
        ("support-polytope", "w in [0, 2]^2; w1 + 2*w2 <= 3"),
        ("cases", "w in R^2; norm(w, 2) <= 1 or norm(w, 1) <= 5/4"),
    ],
)
def test_a_set_is_named_by_its_lemma(lemma, where):
    result = sb.empirical_rademacher(sb.HypothesisClass("dot(w, x)", where), [(1, 2), (3, -1)])
    assert {lemma, "empirical-rademacher", "substitution", "linear-reduction", "evaluation"} <= lemmas(result)


@pytest.mark.slow
@examples(25)
@given(st.data(), dimensions)
def test_boxes(data, size):
    check(data, *data.draw(some.boxes(some.names(size))))


@pytest.mark.slow
@examples(20)
@given(st.data(), dimensions)
def test_balls(data, size):
    check(data, *data.draw(some.balls(some.names(size))), high=5)


@pytest.mark.slow
@examples(20)
@given(st.data(), dimensions)
def test_ellipsoids(data, size):
    check(data, *data.draw(some.ellipsoids(some.names(size))), high=5)


@pytest.mark.slow
@examples(10)
@given(st.data(), dimensions)
def test_simplices(data, size):
    assert "support-simplex" in check(data, *data.draw(some.simplices(some.names(size))))


@pytest.mark.slow
@examples(32)
@given(st.data(), dimensions)
def test_polyhedra_are_solved_or_refused_as_empty(data, size):
    where, parameters = data.draw(some.polyhedra(some.names(size)))
    if parameters.is_empty():
        with pytest.raises(sb.SymboundError, match="empty"):
            sb.supremum(dot_case(where, parameters, [(1,) * size]).hypotheses, [(1,) * size], signs=[1])
    else:
        check(data, where, parameters)


@pytest.mark.slow
@examples(15)
@given(st.data(), st.lists(some.vectors(2), min_size=2, max_size=5, unique=True), st.booleans())
def test_listed_points_and_their_hull(data, points, is_hull):
    parameters = (oracle.Hull if is_hull else oracle.Points)(points)
    sample, signs = data.draw(some.samples(2))
    hypotheses = sb.HypothesisClass("dot(w, x)", f"w in {'hull' * is_hull}{some.braces(points)}")
    case = linear_case(hypotheses, sample, some.names(2), parameters, sample)
    used = check_all(case, signs, data.draw(some.conventions))
    assert ("support-polytope" if is_hull else "support-finite") in used


@pytest.mark.slow
@examples(20)
@given(
    st.data(),
    st.lists(some.boxes(some.names(2)) | some.nonempty_polyhedra(some.names(2)), min_size=2, max_size=3),
)
def test_unions(data, options):
    texts, sets = zip(*options)
    check(data, " or ".join(f"({text})" for text in texts), oracle.Union(*sets))


@pytest.mark.slow
@examples(12)
@given(st.data(), some.any_sets(["w1", "w2"]), some.intervals("w3"))
def test_products(data, first, second):
    check(data, f"{first[0]}; {second[0]}", oracle.Product(first[1], second[1]), high=5)


@pytest.mark.slow
@examples(15)
@given(st.data(), some.boxes(["a", "b", "c"], bounded=True), some.samples(None), some.conventions)
def test_features_and_an_offset(data, box, sample, convention):
    features = {
        "1": lambda x: 1,
        "x^3": lambda x: x**3,
        "abs(x - 1)": lambda x: abs(x - 1),
        "max(x, 0)": lambda x: max(x, 0),
        "sign(x)": lambda x: 1 if x >= 0 else -1,
        "1/(1 + x^2)": lambda x: 1 / (1 + x**2),
        "2^(2*x)": lambda x: 2 ** (2 * x) if x >= 0 else 1 / 2 ** (-2 * x),
    }
    chosen = data.draw(st.permutations(list(features)))[:4]
    (points, signs), names = sample, ["a", "b", "c"]
    formula = " + ".join(f"{w}*({feature})" for w, feature in zip([*names, "1"], chosen))
    rows = [[features[feature](x) for feature in chosen[:3]] for x in points]
    offsets = [features[chosen[3]](x) for x in points]
    case = linear_case(sb.HypothesisClass(formula, box[0]), points, names, box[1], rows, offsets)
    used = check_all(case, signs, convention)
    assert "support-product" in used
    assert ("absolute-value" in used) == (convention != "standard")


def test_the_lecture_example():
    box = oracle.Product(oracle.interval(-1, 1), oracle.interval(-1, 1))
    assert oracle.rademacher(oracle.linear(box, [(1, 1), (1, 2)]), 2).value == 1.5
    line = oracle.Product(oracle.interval(-math.inf, math.inf), oracle.interval(-1, 1))
    assert oracle.rademacher(oracle.linear(line, [(1, 1), (1, 2)]), 2).value == math.inf
