"""From a counterexample to a small one.

Hypothesis shrinks the sequence of its choices. A point is a column of every class at once, which is no
stretch of that sequence, so the case itself is shrunk here.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import product

import sympy as sp

from symbound import limits
from symbound.checking.falsifying.arithmetic import NoVerdict
from symbound.checking.falsifying.bench import Case
from symbound.checking.falsifying.candidates import STOCK, plainness
from symbound.checking.falsifying.constants import Unmet
from symbound.checking.falsifying.drawing import Drawer
from symbound.checking.falsifying.listed import Rows

_PLAIN = STOCK[:11]


def shrink(case: Case, drawer: Drawer, refutes: Callable[[Case], bool]) -> None:
    """The last case that `refutes` accepts is the smallest."""
    tried = {case.key}
    while True:
        for smaller in _neighbours(case):
            try:
                smaller = _repaired(smaller, drawer)
            except (Unmet, NoVerdict):
                continue
            if smaller.key in tried or _weight(smaller) >= _weight(case):
                continue
            tried.add(smaller.key)
            if len(tried) > limits.CLAIM_SHRINKS:
                return
            if refutes(smaller):
                case = smaller
                break
        else:
            return


def _weight(case: Case) -> tuple[object, ...]:
    values = sorted(map(plainness, _numbers(case)), reverse=True)
    return case.size, case.dimension, sum(map(len, case.classes.values())), values


def _numbers(case: Case) -> list[sp.Expr]:
    rows = [*case.points, case.labels, *(row for rows in case.classes.values() for row in rows)]
    return [*case.constants.values(), *(value for row in rows for value in row)]


def _repaired(case: Case, drawer: Drawer) -> Case:
    """A constant or a class that the premises tie to the rest follows it."""
    unknowns, old = drawer.unknowns, case.constants

    def choose(name: str, options: list[sp.Expr]) -> sp.Expr:
        return old[name] if old[name] in options or len(options) > 2 else options[0]

    size, space = drawer.claim.bindings.size, drawer.claim.space
    if case.dimension < (space.dimension or space.least_dimension) or case.size < (size or 0):
        raise Unmet
    classes = {name: tuple(dict.fromkeys(rows)) for name, rows in case.classes.items()}
    case = unknowns.fill(replace(case, constants={}, classes=classes), unknowns.early, choose)
    return unknowns.fill(drawer.closed(drawer.given_sample(case)), unknowns.late, choose)


def _neighbours(case: Case) -> Iterator[Case]:
    yield from _shorter(case)
    values = sorted(set(_numbers(case)), key=plainness, reverse=True)
    for value in values[:3]:
        if value.is_Rational and value not in (0, 1, -1):
            yield _mapped(case, {old: old / abs(value) for old in values}, constants=False)
            yield _mapped(case, {old: old / abs(value) for old in values})
    for old, new in product(values, _PLAIN):
        if plainness(new) < plainness(old):
            yield _mapped(case, {-old: -new, old: new})
            yield _mapped(case, {old: new})
            yield _mapped(case, {-old: -new, old: new}, constants=False)
    for name, new in product(case.constants, STOCK):
        yield replace(case, constants={**case.constants, name: new})
    yield from (replace(case, points=points) for points in _one_plainer(case.points))
    yield from (replace(case, labels=labels) for (labels,) in _one_plainer((case.labels,)))
    for name, rows in case.classes.items():
        yield from (replace(case, classes={**case.classes, name: each}) for each in _one_plainer(rows))


def _shorter(case: Case) -> Iterator[Case]:
    for i in range(min(case.size, 16) if case.size > 1 else 0):
        classes = {name: _without_column(rows, i) for name, rows in case.classes.items()}
        points, labels = case.points[:i] + case.points[i + 1 :], case.labels[:i] + case.labels[i + 1 :]
        yield replace(case, size=case.size - 1, points=points, labels=labels, classes=classes)
    for j in range(min(case.dimension, 16) if case.dimension > 1 else 0):
        yield replace(case, dimension=case.dimension - 1, points=_without_column(case.points, j))
    for name, rows in case.classes.items():
        for row in rows:
            for gone in ({row}, {row, tuple(-value for value in row)}):
                for names in ([name], case.classes):
                    kept = {each: tuple(r for r in case.classes[each] if r not in gone) for each in names}
                    if all(kept.values()):
                        yield replace(case, classes={**case.classes, **kept})


def _without_column(rows: Rows, index: int) -> Rows:
    return tuple(row[:index] + row[index + 1 :] for row in rows)


def _one_plainer(rows: Rows) -> Iterator[Rows]:
    for k, row in enumerate(rows[:64]):
        for (i, old), new in product(enumerate(row[:16]), _PLAIN):
            if plainness(new) < plainness(old):
                yield (*rows[:k], (*row[:i], new, *row[i + 1 :]), *rows[k + 1 :])


def _mapped(case: Case, changes: Mapping[sp.Expr, sp.Expr], constants: bool = True) -> Case:
    def table(rows: Rows) -> Rows:
        return tuple(tuple(changes.get(value, value) for value in row) for row in rows)

    changed = {name: changes.get(value, value) for name, value in case.constants.items()}
    return replace(
        case,
        constants=changed if constants else case.constants,
        points=table(case.points),
        classes={name: table(rows) for name, rows in case.classes.items()},
    )
