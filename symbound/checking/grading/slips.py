"""Common mistakes (slips). Each is one definition, which solves the problem again with the mistake in it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from flint import fmpq

from symbound.checking.grading.equivalence import Target
from symbound.checking.grading.graded_problem import BY_A_THEOREM, Problem, target_of
from symbound.checking.grading.inert_terms import apply, minus, name, number, over, root
from symbound.checking.grading.term_conversion import of_sympy, of_text
from symbound.checking.grading.term_values import Point, at_enough_precision
from symbound.complexity.chains.chain_names import chain_called, is_chain
from symbound.derivation.result import Result
from symbound.errors import UnsupportedError
from symbound.language.syntax import Node
from symbound.numerics.bisection import bisect_integers
from symbound.numerics.deadline import Deadline
from symbound.numerics.fold import NoValue

Found = Iterator[tuple[str, Target]]  # what the mistake is, in words, and the answer that it leads to
_Change = Callable[[Node], Node]
_MEANS = ("rademacher", "expected-rademacher")
_COMPLEXITIES = (*_MEANS, "sup", "rademacher-bound")
_TRIED_MEMBERS = 64
_EFFORT = ("convention", "method", "tol", "atol", "draws", "delta", "rng")


@dataclass(frozen=True)
class Slip:
    """A common mistake. `work` yields its description with each answer that it leads to."""

    name: str
    asks: tuple[str, ...]  # the questions that it applies to
    work: Callable[[Problem, Deadline], Found]
    undo: str | None = None  # a function that is applied to the answer before it is compared


def _changed(problem: Problem, change: _Change) -> Target:
    return Target(change(problem.target.lower), change(problem.target.upper))


def _times(problem: Problem, factor: Node | int) -> Target:
    return _changed(problem, lambda value: apply("multiply", factor, value))


def _no_factor(problem: Problem, _: Deadline) -> Found:
    yield f"leaving out the factor 1/{problem.size_letter}", _times(problem, problem.size)


def _no_average(problem: Problem, _: Deadline) -> Found:
    words = "adding up the suprema without dividing by the number of sign vectors"
    yield words, _times(problem, apply("power", 2, problem.size))


def _conventions(problem: Problem, deadline: Deadline) -> Found:
    own, n = problem.result.convention, problem.size_letter
    conventions = {
        "standard": f"1/{n}, no absolute value",
        "absolute": f"1/{n}, with an absolute value",
        "bartlett-mendelson": f"2/{n}, with an absolute value",
    }
    is_bound = problem.ask == "rademacher-bound"
    for other, traits in conventions.items():
        if other != own and not is_bound:
            words = f"the {other} convention ({traits}) in place of the {own} one"
            yield words, target_of(problem.again(deadline, convention=other))
    if is_bound or own == "standard":
        yield f"the factor 2/{n} in place of 1/{n}", _times(problem, 2)


def _supremum_outside(problem: Problem, deadline: Deadline) -> Found:
    words = "taking the supremum outside the expectation"
    declared = problem.data["class"]
    if problem.result.convention == "standard":
        yield words + ", where every fixed function averages to 0", Target.exactly(number(0))
    elif isinstance(declared, dict) and 0 < len(rows := declared.get("predictions", ())) <= _TRIED_MEMBERS:
        singles = ({"class": declared | {"predictions": [row]}} for row in rows)
        values = [of_sympy(problem.again(deadline, **single).value) for single in singles]
        yield words, Target.exactly(apply("max", *values))


def _chains(bound: Result, words: str) -> Found:
    for each in (bound, *bound.alternatives):
        theorem = each.theorem or ""
        with suppress(UnsupportedError):
            yield (
                words.format(chain_called(theorem) if is_chain(theorem) else "other lemmas"),
                target_of(each),
            )


def _bound_for_value(problem: Problem, deadline: Deadline) -> Found:
    bound = problem.again(deadline, *_EFFORT, ask="rademacher-bound")
    return _chains(bound, "an upper bound, by {}, in place of the value")


def _other_chain(problem: Problem, _: Deadline) -> Found:
    return _chains(problem.result, "a bound that is valid, but goes by {} and is not the one asked for")


def _value_for_bound(problem: Problem, deadline: Deadline) -> Found:
    exact = problem.again(deadline, "lemma", "growth", ask=problem.complexity_question)
    yield "the complexity itself in place of the bound", target_of(exact)


def _in_base(base: int) -> Callable[[Problem, Deadline], Found]:
    def rebased(term: Node) -> Node:
        return over(term, apply("log", base)) if term.operation == "log" else term

    def with_powers(term: Node) -> Node:  # exp(x) is undone by the wrong logarithm as if it were base^x
        return apply("power", base, *term.children) if term.operation == "exp" else rebased(term)

    def work(problem: Problem, deadline: Deadline) -> Found:
        words = f"logarithms to base {base} in place of natural ones"
        if problem.is_least_count and problem.result.value.is_number:
            excess = _excess(problem, deadline).rewritten(with_powers)
            yield words, _least(excess, problem, deadline)
            return
        yield words, _changed(problem, lambda value: value.rewritten(rebased))
        # As it is written, since sympy has by now turned log(e*n) and the like into something else.
        yield words, Target.exactly(of_sympy(problem.result.derivation[-1].right).rewritten(rebased))

    return work


def _gap(problem: Problem, deadline: Deadline) -> Node:
    """Return what the theorem adds to the empirical cost, as a formula in n."""
    unused = ("gap", "empirical_cost", "predictor", "points", "y", "source")
    return of_sympy(problem.again(deadline, *unused, ask="bound", n="n").value)


def _excess(problem: Problem, deadline: Deadline) -> Node:
    """Return a formula in n that is positive while n is too small."""
    data = problem.data
    if problem.ask == "sample-size":
        return minus(_gap(problem, deadline), of_text(data["gap"]))
    (test,) = of_text(data["inequality"]).children
    values = {key: of_text(value) for key, value in data.get("values", {}).items()}
    return apply("multiply", 1 if "<" in test.operation else -1, test.children[0]).put(
        values | {data["unknown"]: name("n")}
    )


def _least(excess: Node, problem: Problem, deadline: Deadline) -> Target:
    """Bisect near the right answer for the least n with excess ≤ 0. Unproved, but it only names a slip."""

    def is_enough(size: int) -> bool:
        with suppress(NoValue):
            return at_enough_precision(
                lambda at: at.sign(at(excess)) <= 0, Point({"n": fmpq(size)}), deadline
            )
        return False

    low, high = int(problem.result.value) // 16, 16 * int(problem.result.value)
    if not is_enough(high) or (low and is_enough(low)):
        raise UnsupportedError("The changed inequality has no solution nearby.")
    return Target.exactly(number(bisect_integers(low, high, is_enough)))


def _growth_at_n(problem: Problem, deadline: Deadline) -> Found:
    if problem.result.theorem != "vc-vapnik":
        return
    n, gap = problem.size_letter, _gap(problem, deadline)
    words = f"the growth function at {n} in place of 2{n}"
    # Halving n turns 2n into n, and 8/n into 16/n.
    slipped = over(gap.put({"n": over(name("n"), 2)}), root(2))
    if problem.ask == "sample-size":
        yield words, _least(minus(slipped, of_text(problem.data["gap"])), problem, deadline)
    else:
        change = minus(slipped, gap).put({"n": problem.size})
        yield words, _changed(problem, lambda value: apply("add", value, change))


def _rounded_down(problem: Problem, _: Deadline) -> Found:
    if problem.is_least_count:
        words = "rounding the sample size down, where it must be rounded up"
        yield words, _changed(problem, lambda n: apply("max", 1, minus(n, 1)))


def _not_rounded(problem: Problem, _: Deadline) -> Found:
    if problem.is_least_count:
        yield "not rounding the sample size up to a whole number", problem.target


def _other_sides(problem: Problem, deadline: Deadline) -> Found:
    is_two_sided = problem.data.get("two_sided", False)
    used, asked = ("one", "two") if is_two_sided else ("two", "one")
    words = f"the {used}-sided bound in place of the {asked}-sided one"
    yield words, target_of(problem.again(deadline, two_sided=not is_two_sided))


def _confidence_for_delta(problem: Problem, deadline: Deadline) -> Found:
    words, values = "the confidence 1 - δ in place of δ", problem.data.get("values", {})
    if "delta" in problem.target.lower.free_names():
        yield words, _changed(problem, lambda value: value.put({"delta": minus(1, name("delta"))}))
    elif "delta" in values:
        yield words, target_of(problem.again(deadline, values=values | {"delta": f"1 - ({values['delta']})"}))
    elif problem.ask == "invert" and problem.data["unknown"] == "delta":
        yield words, _changed(problem, lambda value: minus(1, value))
    else:
        yield words, target_of(problem.again(deadline, delta=f"1 - ({problem.data['delta']})"))


def _only_gap(problem: Problem, _: Deadline) -> Found:
    cost = of_sympy(problem.result.terms["empirical cost"])
    yield "leaving out the empirical cost", _changed(problem, lambda value: minus(value, cost))


def _other_growth(problem: Problem, deadline: Deadline) -> Found:
    n = problem.size_letter
    forms = {"sauer": "Sauer's sum", "polynomial": f"{n}^d + 1", "exponential": f"(e{n}/d)^d"}
    for form in sorted(forms.keys() - {problem.data["growth"]}):
        words = f"another bound on the growth function, {forms[form]}"
        with suppress(UnsupportedError):
            yield words, target_of(problem.again(deadline, growth=form))


def _break_point(problem: Problem, _: Deadline) -> Found:
    words = "the least number of points that cannot be shattered, which is one more"
    yield words, _changed(problem, lambda value: apply("add", value, 1))


def _all_labelings(problem: Problem, _: Deadline) -> Found:
    words = "counting all labelings, and not only those that the class gives"
    yield words, Target.exactly(apply("power", 2, problem.size))


SLIPS = (
    Slip("no-1/n", _COMPLEXITIES, _no_factor),
    Slip("convention", _COMPLEXITIES, _conventions),
    Slip("supremum-outside", _MEANS, _supremum_outside),
    Slip("upper-bound", _MEANS, _bound_for_value),
    Slip("no-average", ("rademacher",), _no_average),
    Slip("other-chain", ("rademacher-bound",), _other_chain),
    Slip("value-for-bound", ("rademacher-bound",), _value_for_bound),
    Slip("rounded-down", ("sample-size", "invert"), _rounded_down),
    Slip("not-rounded", ("sample-size", "invert"), _not_rounded, undo="ceil"),
    Slip("log-base-2", (*BY_A_THEOREM, "invert", "rademacher-bound"), _in_base(2)),
    Slip("log-base-10", (*BY_A_THEOREM, "invert", "rademacher-bound"), _in_base(10)),
    Slip("sides", BY_A_THEOREM, _other_sides),
    Slip("confidence-for-delta", (*BY_A_THEOREM, "invert"), _confidence_for_delta),
    Slip("only-gap", ("bound", "holdout"), _only_gap),
    Slip("growth-at-n", ("bound", "sample-size"), _growth_at_n),
    Slip("other-growth", ("bound", "sample-size"), _other_growth),
    Slip("break-point", ("vc",), _break_point),
    Slip("all-labelings", ("growth", "labelings"), _all_labelings),
)
