"""Run all the checks of a result, and of the results inside it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import sympy as sp
from flint import ctx

from symbound.checking.verifying import proof_check, unstated
from symbound.checking.verifying.answers.answer_case import Answer, Case
from symbound.checking.verifying.answers.answer_checks import ANSWERS, WITNESSES
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Unknown, Wrong
from symbound.checking.verifying.evaluation.scope import ProblemInstance, Scope
from symbound.checking.verifying.evaluation.shown_numbers import BITS
from symbound.checking.verifying.problems.declared_families import formula_of
from symbound.checking.verifying.problems.label_policy import require_plain_reading
from symbound.checking.verifying.steps import (
    assumption_check,
    consistency,
    givens_check,
    result_bindings,
    theorem_check,
    witnesses,
)
from symbound.checking.verifying.steps.break_points import BreakPoints
from symbound.checking.verifying.steps.instances import Instances
from symbound.checking.verifying.steps.piece_checks import BY_CASES, in_every_piece, is_curved
from symbound.checking.verifying.steps.step_checker import StepChecker
from symbound.checking.verifying.steps.verdicts import (
    BY_SEARCH,
    UNFORESEEN,
    Verdict,
    across_instances,
    guarded,
)
from symbound.checking.verifying.verification_report import (
    ANSWER,
    ASSUMPTIONS,
    PIECES,
    THEOREM,
    VALUE,
    Check,
    Verification,
)
from symbound.derivation.result import Result
from symbound.errors import InputError, in_python
from symbound.kernel.terms import Unreadable
from symbound.numerics.deadline import Deadline

_OFFERED = 256


@dataclass(frozen=True)
class Context:
    """What the check of a part inherits: the result that contains it, and a shared cache."""

    outer: Result | None = None
    shared: dict[Any, Any] = field(default_factory=dict)


def entry(name: str, check: Verdict | Callable[[], Verdict]) -> Check:
    """Make a report entry from a verdict, or from a function that computes one."""
    verdict = check if isinstance(check, Verdict) else guarded(check)
    return Check(name, verdict.status, f"{verdict.reason[:1].upper()}{verdict.reason[1:400]}.")


def examine(
    result: Result, seed: int, deadline: Deadline, title: str | None = None, context: Context | None = None
) -> Verification:
    """Check the steps, the answer and the inner results. Raise `OutOfTime` at the deadline."""
    context = context or Context()
    with ctx.workprec(BITS), np.errstate(all="ignore"):
        steps, checks = _own(result, seed, deadline, context)
    parts = tuple(
        examine(part, seed, deadline, name, Context(result, context.shared))
        for name, part in _inner_results(result)
    )
    return Verification(title or result.derivation.title, tuple(steps), tuple(checks), parts)


def _inner_results(result: Result) -> Iterator[tuple[str, Result]]:
    def within(name: str, item: Any) -> Iterator[tuple[str, Result]]:
        if isinstance(item, Result):
            yield name, item
        elif isinstance(item, Mapping | tuple | list):
            for key, each in item.items() if isinstance(item, Mapping) else enumerate(item, 1):
                yield from within(f"{name} {key}", each)

    yield from within("Alternative", result.alternatives)
    yield from within("Part", result.parts)


def _own(result: Result, seed: int, deadline: Deadline, context: Context) -> tuple[list[Check], list[Check]]:
    names = [f"Step {number}" for number in range(1, len(result.derivation) + 1)]
    if result.problem.get("ask") == "prove":
        return _proof(result, names, deadline)
    checks = [
        entry("Chain", lambda: consistency.chain(result)),
        entry("Kind", lambda: consistency.claimed_kind(result)),
    ]
    if on_trust := unstated.verdict(result):
        checks.append(entry(THEOREM, on_trust))
    try:
        problem = result_bindings.problem_of(result)
        if problem.ask not in ANSWERS:
            raise InputError(f"There is no question {problem.ask[:40]!r}.")
        instances = Instances(problem, result, seed, deadline, context.shared)
        worlds = instances.worlds()
    except UNFORESEEN as error:
        words = in_python(error.sentences).rstrip(".") if isinstance(error, InputError) else "it is malformed"
        unread = Verdict("not checked", "the problem cannot be read")
        return [entry(name, unread) for name in names], [*checks, entry("Problem", Verdict("failed", words))]
    plain = [_prepared(world, result, context.outer) for world in worlds]
    walk = StepChecker(instances, plain)
    ends = list(consistency.conclusions(result.derivation.steps))
    steps = [
        entry(name, partial(walk.check, step, *end))
        for name, step, end in zip(names, result.derivation, ends)
    ]
    finals = {id(scope.world): scope for scope in walk.scopes}
    doubted = [
        subject
        for step, (subject, _), check in zip(result.derivation, ends, steps)
        if check.status not in ("proved", "tested") and not theorem_check.is_given(problem, step)
    ]

    def answered(answer: Answer, *by_cases: Any) -> Callable[[], Verdict]:
        return lambda: across_instances(
            probed(by_cases, plain),
            lambda scope: answer(
                Case(scope, result, finals.get(id(scope.world), scope), walk.facts, doubted, context.outer)
            ),
        )

    def probed(formulas: Iterable[Any], like: list[Scope]) -> list[Scope]:
        """Add the instances within the pieces of these formulas, and beside their breaks."""
        if problem.ask not in BY_CASES or not like:
            return like
        cases = sp.Tuple(*(each for each in formulas if isinstance(each, sp.Basic)))
        if not (points := BreakPoints(instances, cases, finds_jumps=False)).names:
            return like
        scopes = (_prepared(probe.world, result, context.outer) for probe in points.probes())
        return like + [replace(k, definitions=like[0].definitions, edition=like[0].edition) for k in scopes]

    def value() -> Verdict:
        scopes = probed((result.value, result.lower, result.upper, result.derivation[-1].right), walk.scopes)
        return across_instances(scopes, lambda scope: consistency.fields(scope, result))

    if instances.assumed:
        checks.append(entry(ASSUMPTIONS, lambda: assumption_check.check(instances, worlds)))
    checks += [
        entry(VALUE, value),
        entry(
            "Confidence",
            lambda: across_instances(plain[:1], lambda scope: consistency.confidence(scope, result)),
        ),
        entry("Givens", lambda: across_instances(plain[:1], lambda scope: givens_check.check(scope, result))),
        entry(ANSWER, answered(partial(_plainly_read, ANSWERS[problem.ask]))),
    ]
    points = BreakPoints(instances, sp.Tuple(result.lower, result.upper))
    # A search that is content with three digits would pass a wrong closed form.
    is_searched = result.kind == "exact" and BY_SEARCH in checks[-1].reason.lower()
    if problem.ask in BY_CASES and (points.names or (is_searched and is_curved(plain[0]))):

        def in_piece(scope: Scope) -> Verdict:
            # The steps were not tried here, so they cannot vouch for the answer.
            subjects = [subject for subject, _ in ends]
            return ANSWERS[problem.ask](Case(scope, result, scope, walk.facts, subjects, context.outer))

        checks.append(
            entry(PIECES, lambda: in_every_piece(points, in_piece, points.ladder() if is_searched else ()))
        )
    if result.witness:
        places = result.witness.values() if isinstance(result.witness, Mapping) else ()
        by_cases = (*places, result.value, result.parts.get("formula"))
        checks.append(entry("Witness", answered(WITNESSES.get(problem.ask, _unread), *by_cases)))
    return steps, checks


def _proof(result: Result, names: list[str], deadline: Deadline) -> tuple[list[Check], list[Check]]:
    try:
        steps, checks = proof_check.checks_of(result, deadline)
    except (Unreadable, *UNFORESEEN):
        unread = Verdict("not checked", "the problem cannot be read")
        return [entry(name, unread) for name in names], [
            entry("Problem", Verdict("failed", "it is malformed"))
        ]
    return list(map(entry, names, steps)), [entry(*each) for each in checks.items()]


def _plainly_read(answer: Answer, case: Case) -> Verdict:
    verdict = answer(case)
    if verdict.has_passed:
        require_plain_reading(case.scope.world.problem)
    return verdict


def _unread(_: Case) -> Verdict:
    raise Unknown("a witness of this kind cannot be read")


def _prepared(world: ProblemInstance, result: Result, outer: Result | None) -> Scope:
    """Return the instance's scope, with the result's value and witnesses as starting points for searches.

    They are checked, and never taken on trust.
    """
    scope = world.scope()
    with suppress(Unknown, Wrong, *UNFORESEEN):
        world.memory["claimed"] = [ar.floats(scope.value(result.value)).item()]
    with suppress(Unknown, Wrong, *UNFORESEEN):
        points = [sp.Tuple(*each) if isinstance(each, tuple) else each for each in result.witness["points"]]
        world.memory["shattered"] = [np.array(ar.alike(*(scope.value(sp.Tuple(each)) for each in points)))]
    with suppress(Unknown, Wrong, *UNFORESEEN):
        family, entries = formula_of(scope), result.witness
        entries = entries["labelings"] if isinstance(entries, Mapping) else entries
        offered = [each["parameters"] for each in entries[:_OFFERED]]
        world.memory["offered", family] = [witnesses.feasible(scope, family, each) for each in offered]
    with suppress(Unknown, Wrong, *UNFORESEEN):
        family, given = formula_of(scope), result.witness or (outer or result).witness
        family.region(scope).offered = [ar.floats(witnesses.feasible(scope, family, given))]
    return result_bindings.with_findings(scope, result, outer)
