"""Every question that takes symbols: its answer holds for numbers, passes `verify`, and prints."""

import re
from dataclasses import replace
from functools import cache
from itertools import islice, permutations

import pytest
import sympy as sp

import symbound as sb
from tests.properties import problems
from tests.properties.checks import assert_equal, lemmas, number, put
from tests.seeding import seeds

SEEDS = seeds(len(set(problems.QUESTIONS)))  # one problem for each question
USUAL = {"eps": 0.1, "delta": 0.05, "n": 1000, "m": 1000}
# With numbers these may find a tighter bound, or a smaller sample, than a formula does.
GUARANTEES = ("bound", "compare", "sample-size", "select-class", "compare-selection")
SIGNED = ("sup", "compare-classes", "invert")
PARTS = ("bias_squared", "variance", "noise", "bayes", "approximation", "estimation", "expected_cost")


def answer(problem):
    try:
        return sb.ask(problem)
    except sb.SymboundError as refusal:
        return refusal


def at(formula, instance):
    """The formula with the instance's numbers for its symbols."""
    formula = sp.sympify(formula)
    if formula.has(sp.Indexed, sp.Sum):
        return put(formula, instance.numbers, **instance.sequences)
    known = {
        each: instance.numbers[each.name] for each in formula.free_symbols if each.name in instance.numbers
    }
    return formula.subs(known)


def holds(condition, instance):
    """A condition on x[i], or on x[i] and x[l], is meant for all the points."""
    free = sorted({each.name for each in condition.free_symbols} & {"i", "l"})
    for indices in permutations(range(1, len(instance.sequences.get("x", ())) + 1), len(free)):
        numbers = instance.numbers | dict(zip(free, indices))
        try:
            if at(condition, problems.Instance({}, numbers, instance.sequences)) == sp.false:
                return False
        except IndexError:  # x[i + 1] at the last point
            continue
        except TypeError:  # a side is undefined
            return False
    return True


def meets(result, instance):
    return all(holds(condition, instance) for condition in result.conditions)


def is_at_most(left, right):
    left, right = left.evalf(30), right.evalf(30)
    return left == right or bool(left <= right + 1e-8 * (1 + min(abs(left), abs(right), 10**9)))


def ask_with_symbols(case):
    """After a refusal, give a value to a name that it speaks of and ask again, as a user would."""
    found = answer(case.problem)
    if isinstance(found, sb.Result) or len(case.symbols) <= 1:
        return case, found
    named = [name for name in re.findall(r"\b\w+\b(?! value)", str(found)) if name in case.symbols]
    return ask_with_symbols(case.fixing((named or case.symbols)[-1:]))


def ask_with_numbers(case, symbolic):
    """A few instances that meet the conditions of the symbolic answer, each with its own answer."""
    instances = map(case.instance, range(200))
    if isinstance(symbolic, sb.Result):
        instances = islice((each for each in instances if meets(symbolic, each)), 3)
    else:
        instances = islice(instances, 1)
    return [(each, answer(each.problem)) for each in {str(each.problem): each for each in instances}.values()]


def check_conditions(case, result, numeric):
    """Some numbers meet them, and the usual ones do, unless the question has no answer for those."""
    assert numeric, f"no numbers meet: {result.conditions}"
    for condition in result.conditions:
        if {each.name for each in condition.free_symbols} <= USUAL.keys():
            usual = replace(case, fixed=USUAL | case.fixed).instance(0)
            is_fair = holds(condition, usual) or isinstance(answer(usual.problem), sb.SymboundError)
            assert is_fair, f"usual numbers miss: {condition}"


def covers_a_law(symbolic, numeric, instance):
    """Numbers may lead to a looser chain. The formula must then still cover a law on the support."""
    if lemmas(symbolic) == lemmas(numeric) or "y" not in instance.sequences or "points" in instance.problem:
        return False
    pairs = {str(pair): pair for pair in zip(*map(problems.plain, instance.sequences.values()))}.values()
    keys = {key: value for key, value in instance.problem.items() if key not in ("support", "dimension")}
    found = answer(keys | {"distribution": [[x, y, f"1/{len(pairs)}"] for x, y in pairs]})
    return isinstance(found, sb.Result) and is_at_most(found.value, at(symbolic.upper, instance))


def check_agreement(symbolic, numeric, instance):
    """Returns whether the numeric answer was sure enough to be compared."""
    ask = instance.problem["ask"]
    value, lower, upper = (at(each, instance) for each in (symbolic.value, symbolic.lower, symbolic.upper))
    found = f"{symbolic.value} is {value.evalf(8)} for {instance.problem}"
    if value.is_Symbol:  # a bias that does not exist
        assert numeric.kind == "estimate" or value == numeric.value, f"undefined: {found}"
        return False
    assert value.evalf(30).is_extended_real and not value.free_symbols, f"no real number: {found}"
    assert ask in SIGNED or is_at_most(sp.S.Zero, value), f"negative: {found}"
    assert isinstance(numeric, sb.Result), f"refused: {found}, but {numeric}"
    if "estimate" in (symbolic.kind, numeric.kind):
        return False
    found += f", against {numeric!r}"
    assert not numeric.value.free_symbols, f"symbols are left: {found}"
    if ask in GUARANTEES:
        least = numeric.lower if numeric.kind == "enclosure" else numeric.value
        least -= abs(least) / 10**6  # numbers inside a bound may be rounded up to seven digits
        assert is_at_most(least, upper) or covers_a_law(symbolic, numeric, instance), f"too small: {found}"
    else:
        assert is_at_most(numeric.lower, upper), f"too small: {found}"
        assert is_at_most(lower, numeric.upper), f"too large: {found}"
    if symbolic.kind == numeric.kind == "exact":
        assert len({symbolic.attained, numeric.attained} - {None}) < 2, f"attained: {found}"
    if is_at_most(value, numeric.value) and is_at_most(numeric.value, value):
        assert len({symbolic.vacuous, numeric.vacuous} - {None}) < 2, f"vacuous: {found}"
    return True


def check_instance(symbolic, numeric, instance):
    if isinstance(numeric, sb.SymboundError) and "empirical_cost lies outside" in str(numeric):
        return False  # it is drawn from [0, 1], and this cost has another range
    if "f ∈ F" in repr(symbolic) and "not in the class" in repr(numeric):
        return False  # the one proviso that is no sympy condition
    is_compared = check_agreement(symbolic, numeric, instance)
    pairs = [(symbolic.parts.get(name), numeric.parts.get(name)) for name in PARTS]
    if instance.problem["ask"] == "rademacher-bound":
        pairs += [(each, numeric) for each in symbolic.alternatives]
    for first, second in pairs:
        if isinstance(first, sb.Result) and isinstance(second, sb.Result) and meets(first, instance):
            check_agreement(first, second, instance)
    if instance.problem["ask"] == "erm" and symbolic.kind == numeric.kind == "exact":
        check_weights(symbolic, numeric, instance)
    if isinstance(other := by_another_question(symbolic, instance), sb.Result):
        check_agreement(symbolic, other, instance)
        check_agreement(numeric, other, instance)
    return is_compared


def check_weights(symbolic, numeric, instance):
    assert numeric.unique is not False or not symbolic.unique, f"not unique: {instance.problem}"
    if numeric.unique and symbolic.parameters and numeric.problem["cost"] == "squared":
        for name, weight in symbolic.parameters.items():
            assert_equal(at(weight, instance), number(numeric.parameters[name]))


def by_another_question(symbolic, instance):
    """The cost of the optimal predictor, or the complexity that is bounded. On points, `lower` has that."""
    keys = {key: value for key, value in instance.problem.items() if key not in ("actions", "growth")}
    if keys["ask"] == "optimal-predictor" and "formula" in symbolic.parts:
        return answer(keys | {"ask": "expected-cost", "predictor": at(symbolic.formula, instance)})
    if keys["ask"] == "rademacher-bound" and "distribution" in keys:
        return answer(keys | {"ask": "expected-rademacher", "draws": 100, "timeout": 1})
    return None


def check_large_n(result, instance):
    if result.value.has(sp.Indexed) or {"n", "m"}.isdisjoint(each.name for each in result.value.free_symbols):
        return
    if result.limit is not None and result.limit.is_finite is not False:
        far = replace(instance, numbers=instance.numbers | dict.fromkeys("nm", sp.Integer(10**40)))
        assert abs(at(result.value - result.limit, far).evalf(30)) < 1e-6, f"limit: {result.limit}"
    if result.asymptotic is not None and not result.value.has(sp.Sum):
        far = replace(instance, numbers=instance.numbers | dict.fromkeys("nm", sp.Integer(10**4)))
        value, simpler = (at(each, far).evalf(30) for each in (result.value, result.asymptotic))
        assert abs(value - simpler) <= abs(simpler) / 5 + 0.002, f"asymptotic: {value} {result.asymptotic}"


def check_verified(result):
    report = sb.verify(result)
    assert not report.failures, f"failed: {report.failures} for {result.problem}"
    is_estimate = any(getattr(each, "kind", None) == "estimate" for each in (result, *result.parts.values()))
    assert report.ok or is_estimate, f"unconfirmed: {report.summary} for {result.problem}"


def check_printing(result):
    assert all(map(repr, (result, result.value, result.witness, result.parts, result.terms)))
    assert result.to_latex()
    again = sb.Result.from_json(result.to_json())
    assert again.kind == result.kind
    assert again.to_text() == result.to_text()


@cache
def asked(seed):
    return ask_with_symbols(problems.case(seed))


# The properties share a test, so that parallel workers do not each ask the same questions.
@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_an_answer_holds_for_numbers_passes_verify_and_prints(seed):
    case, symbolic = asked(seed)
    numeric = ask_with_numbers(case, symbolic)
    if isinstance(symbolic, sb.Result):
        check_conditions(case, symbolic, numeric)
        check_large_n(symbolic, numeric[0][0])
        for instance, found in numeric:
            check_instance(symbolic, found, instance)
    else:
        assert str(symbolic)
    for result in (symbolic, numeric[0][1]):
        if isinstance(result, sb.Result):
            check_printing(result)
            check_verified(result)


@pytest.mark.slow
def test_many_problems_are_answered_in_symbols():
    answers = [asked(seed)[1] for seed in SEEDS]
    assert (
        sum(isinstance(each, sb.Result) and bool(each.value.free_symbols) for each in answers)
        > len(SEEDS) / 4
    )
