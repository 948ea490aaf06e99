"""Hold a result of the public API against the oracle."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import sympy as sp
from hypothesis import HealthCheck, Phase, seed, settings

import symbound as sb
from tests import oracle
from tests.seeding import SEED, scaled


def examples(count):
    """Hypothesis settings that follow the profile. With no seed, each test has one of its own."""
    configure = settings(
        max_examples=scaled(count),
        derandomize=not SEED,
        database=None,
        deadline=None,
        phases=[Phase.explicit, Phase.generate],  # the cases are small, and shrinking one takes minutes
        suppress_health_check=list(HealthCheck),
    )
    return (lambda test: seed(f"{SEED} {test.__name__}")(configure(test))) if SEED else configure


def number(value):
    """A Fraction where the value is rational, so that it is compared exactly."""
    value = sp.sympify(value)
    return Fraction(value.p, value.q) if value.is_Rational else float(value.evalf(30))


def assert_equal(found, expected):
    found = number(found)
    if isinstance(found, float) or isinstance(expected, float):
        assert math.isclose(found, expected, rel_tol=1e-9, abs_tol=1e-9), (found, expected)
    else:
        assert found == expected


def lemmas(result):
    return {step.lemma.name for step in result.derivation}


def put(formula, values=None, **sequences):
    """The formula with symbols replaced by name, and sigma[i], x[i] or x[i, j] read from sequences."""
    values = {name: sp.sympify(value) for name, value in (values or {}).items()}

    def walk(part, bound):
        if isinstance(part, sp.Indexed):
            entry = sequences[part.base.name]
            for index in part.indices:
                entry = entry[int(walk(index, bound)) - 1]
            return sp.sympify(entry)
        if part.is_Symbol:
            return bound[part.name]
        if isinstance(part, sp.Sum) or type(part).__name__ == "MaxOver":
            if isinstance(part, sp.Sum):
                *inner, (index, low, high) = part.limits
                body, combine = sp.Sum(part.function, *inner) if inner else part.function, sp.Add
            else:
                (body, index, high), low, combine = part.args[:3], sp.S.One, sp.Max
            span = range(int(walk(low, bound)), int(walk(high, bound)) + 1)
            return combine(*(walk(body, {**bound, index.name: sp.Integer(k)}) for k in span))
        if isinstance(part, sp.Piecewise):
            return next(walk(value, bound) for value, condition in part.args if walk(condition, bound))
        return part.func(*(walk(arg, bound) for arg in part.args)) if part.args else part

    return walk(sp.sympify(formula), values)


@dataclass
class Case:
    """One class on one sample, as symbound and as the oracle see it."""

    hypotheses: object
    points: list
    truth: oracle.Class
    names: list[str]
    parameters: object
    predict: Callable  # from parameter values, in the order of `names`, to the predictions


def linear_case(hypotheses, points, names, parameters, features, offsets=None):
    def predict(w):
        return [oracle.dot(w, row) + shift for row, shift in zip(features, offsets or [0] * len(features))]

    return Case(hypotheses, points, oracle.linear(parameters, features, offsets), names, parameters, predict)


def dot_case(where, parameters, points, offset=0):
    """w1·x1 + ... + wd·xd + offset·x1^2"""
    names = [f"w{k + 1}" for k in range(parameters.size)]
    hypotheses = sb.HypothesisClass(f"dot(w, x) + ({offset})*x1^2", f"w in R^{parameters.size}; {where}")
    return linear_case(hypotheses, points, names, parameters, points, [offset * x[0] ** 2 for x in points])


def check_supremum(case, signs, convention):
    result = sb.supremum(case.hypotheses, case.points, signs=signs, convention=convention)
    expected = oracle.supremum(case.truth, signs, convention)
    assert result.kind == "exact"
    assert "supremum" in lemmas(result)
    assert_equal(result.value, expected.value)
    assert result.attained is expected.attained
    if expected.value == math.inf:
        _check_direction(case, result.witness["direction"], signs, convention)
    elif expected.attained:
        w = [number(result.witness[name]) for name in case.names]
        assert case.parameters.contains(w), result.witness
        assert_equal(result.value, oracle.score(case.predict(w), signs, convention))
    else:
        assert result.witness is None
    return result


def check_complexity(case, convention):
    result = sb.empirical_rademacher(case.hypotheses, case.points, convention=convention)
    expected = oracle.rademacher(case.truth, len(case.points), convention)
    assert result.kind == "exact"
    assert_equal(result.value, expected.value)
    assert result.attained in (expected.attained, None)
    if expected.value == math.inf:
        assert "unbounded-direction" in lemmas(result)
        signs = [int(sign) for sign in result.witness["signs"]]
        assert set(signs) <= {1, -1}
        _check_direction(case, result.witness["direction"], signs, convention)
    return result


def check_formula(case, signs, convention):
    """The answer for unspecified signs, with the signs put in afterwards."""
    result = sb.supremum(case.hypotheses, case.points, convention=convention)
    expected = oracle.supremum(case.truth, signs, convention)
    assert_equal(put(result.value, sigma=signs), expected.value)
    assert result.attained in (expected.attained, None)
    if result.attained and result.witness is not None:
        w = [number(put(result.witness[name], sigma=signs)) for name in case.names]
        assert case.parameters.contains(w), w
        assert_equal(put(result.value, sigma=signs), oracle.score(case.predict(w), signs, convention))
    return result


def check_all(case, signs, convention):
    """Returns the lemmas that the three derivations use."""
    results = check_supremum(case, signs, convention), check_formula(case, signs, convention)
    return set().union(*map(lemmas, (*results, check_complexity(case, convention))))


def _check_direction(case, direction, signs, convention):
    assert set(direction) <= set(case.names)
    step = [number(direction.get(name, 0)) for name in case.names]
    change = [a - b for a, b in zip(case.predict(step), case.predict([0] * len(step)))]
    assert oracle.score(change, signs, convention) > 0
    assert _recedes(case.parameters, step), direction


def _recedes(parameters, step):
    """Whether the set holds a whole ray in this direction."""
    if not any(step):
        return True
    if isinstance(parameters, oracle.Product):
        return all(_recedes(each, part) for each, part in parameters._split(step))
    if isinstance(parameters, oracle.Union):
        return any(_recedes(each, step) for each in parameters.sets)
    if isinstance(parameters, oracle.Ellipsoid):
        return not any(oracle.dot(row, step) for row in parameters.rows)
    return isinstance(parameters, oracle.Polyhedron) and oracle.Polyhedron(
        parameters.size, [(row, "=" if mark == "=" else "<=", 0) for row, mark, _ in parameters.constraints]
    ).contains(step)
