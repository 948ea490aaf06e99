"""Small alterations of a derivation by cases, each of which makes it false.

`python -m tests.checking.case_alterations` tries all of them, and prints those that `verify` lets pass.
"""

import sys
from collections import Counter
from dataclasses import replace

import sympy as sp

import symbound as sb
from symbound.derivation import notation as nt

NUDGE, SHIFT = sp.Rational(1, 1000), sp.Rational(1, 50)


def nudged(value, side=1):
    return nt.Terms(nt.Product(value, 1 + side * NUDGE), side * NUDGE / 10)


def other_cases(cases):
    """Yield (sort, formula) for each way of altering a value by cases in one place."""
    arms = [tuple(arm) for arm in cases.args]

    def with_arm(k, *new):
        return sp.Piecewise(*arms[:k], *new, *arms[k + 1 :], evaluate=False)

    for k, (value, condition) in enumerate(arms):
        for side in (-1, 1):
            yield "piece", with_arm(k, (nudged(value, side), condition))
            if condition.is_Relational:
                moved = condition.func(condition.lhs, condition.rhs + side * SHIFT, evaluate=False)
                yield "break", with_arm(k, (value, moved))
        kept = [*arms[:k], *arms[k + 1 :]]
        yield "dropped", sp.Piecewise(*kept[:-1], (kept[-1][0], True), evaluate=False)


def with_steps(result, steps):
    return replace(result, derivation=replace(result.derivation, steps=tuple(steps)))


def with_step(result, k, **changes):
    steps = result.derivation.steps
    return with_steps(result, (*steps[:k], replace(steps[k], **changes), *steps[k + 1 :]))


def with_value(result, value):
    """The result with another value, which its last step gives too."""
    return replace(
        with_step(result, len(result.derivation) - 1, right=value), value=value, lower=value, upper=value
    )


def of_answer(result):
    if result.value.is_Piecewise:
        for sort, value in other_cases(result.value):
            yield f"{sort} of the answer", with_value(result, value)
    else:
        for side in (-1, 1):
            yield "piece of the answer", with_value(result, nudged(result.value, side))
    for name, place in (result.witness or {}).items():
        for sort, value in other_cases(place) if place.is_Piecewise else ():
            if sort != "piece":
                yield f"{sort} of the witness", replace(result, witness={**result.witness, name: value})


def of_steps(result):
    steps = result.derivation.steps
    for k, step in enumerate(steps[:-1]):
        if step.lemma.name == "critical-points":
            right = nt.plain(step.right)
            for sort, value in other_cases(right) if right.is_Piecewise else [("piece", nudged(right, -1))]:
                yield f"{sort} of a step", with_step(result, k, right=value)
        elif step.table and steps[-1].lemma.name == "pieces":
            yield "dropped table", with_steps(result, steps[:k] + steps[k + 1 :])


def of_tables(result):
    for k, step in enumerate(result.derivation):
        header = step.table.header if step.table else ()
        for column, title in enumerate(header):
            is_value = isinstance(title[0], str) and title[0].startswith(("value", "supremum"))
            for index, row in enumerate(step.table.rows if is_value else ()):
                rows = list(step.table.rows)
                rows[index] = (*row[:column], nudged(row[column], (-1) ** index), *row[column + 1 :])
                yield "value in a table", with_step(result, k, table=replace(step.table, rows=tuple(rows)))


def alterations(result):
    yield from of_answer(result)
    yield from of_steps(result)
    yield from of_tables(result)


if __name__ == "__main__":
    from tests.checking.test_verify_closed_forms import ALTERED, solved

    counts = Counter()
    for name in ALTERED:
        for sort, altered in alterations(solved(name)):
            counts[sort, verdict := sb.verify(altered).verdict] += 1
            if verdict == "confirmed":
                sys.stdout.write(f"confirmed: {name}, {sort}\n")
    sys.stdout.writelines(f"{sort}: {count} {said}\n" for (sort, said), count in sorted(counts.items()))
