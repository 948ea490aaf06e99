"""Use Z3 to list the labelings of step functions, bound their growth, and refute conditions."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from itertools import combinations, cycle, pairwise, product, starmap
from typing import Any, Protocol

import numpy as np
import sympy as sp
from flint import fmpq

from symbound.checking.verifying.classes.parameter_regions import Region
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown
from symbound.checking.verifying.evaluation.node_inspection import (
    chain_operator,
    comparisons,
    coordinate,
    items,
    kind,
    mark_name,
    names_in,
    span_limits,
)
from symbound.checking.verifying.evaluation.scope import Scope
from symbound.checking.verifying.evaluation.truth_values import elements
from symbound.numerics.interrupts import using_z3, z3_check

LABELINGS = 400
_MOST_CHANGES = 6
_EFFORT = 300_000  # Z3's own count of its work, for one question
_SECONDS = 1.0  # a time limit too, since Z3 does not count all of its work
_COMPARE = {
    "<": operator.lt,
    "≤": operator.le,
    "=": operator.eq,
    "≠": operator.ne,
    "≥": operator.ge,
    ">": operator.gt,
}
_PLAIN = {
    "Add": "Terms",
    "Mul": "Product",
    "Pow": "Power",
    "Max": "Largest",
    "Min": "Smallest",
    "Abs": "Bars",
}


class FormulaFamily(Protocol):
    """A function class as Z3 reads it: a formula in the inputs, and conditions on its parameters."""

    formula: sp.Basic
    conditions: tuple[sp.Basic, ...]
    sizes: Mapping[str, int]
    inputs: tuple[str, ...]

    def outputs(self, scope: Scope) -> tuple[Array, Array] | None: ...


class Samples(Protocol):
    """Inputs and labels, with the axes (sample, point, coordinate)."""

    @property
    def x(self) -> Array: ...
    @property
    def y(self) -> Array | None: ...


def is_stepwise(node: sp.Basic, region: Region) -> bool:
    """Whether the parameters enter only through conditions."""
    if kind(node) == "Cases":
        return is_stepwise(node.args[0], region) and is_stepwise(node.args[2], region)
    if kind(node) == "Call" and mark_name(node.args[0]) in ("sign", "indicator"):
        return True
    return not region.moves(node) and all(is_stepwise(part, region) for part in node.args)


class _Solver:
    """Translates polynomials, absolute values and conditions to Z3. A term is a list of coordinates."""

    def __init__(self, scope: Scope, logic: str | None = None) -> None:
        import z3

        self.z3, self.scope = z3, scope
        self.context = z3.Context()
        self.solver = z3.SolverFor(logic, ctx=self.context) if logic else z3.Solver(ctx=self.context)
        self.solver.set(rlimit=_EFFORT, timeout=int(1000 * min(_SECONDS, scope.world.deadline.left)) + 1)

    def numbers(self, values: Array) -> list[Any]:
        if not ar.is_exact(values):
            raise Unknown("not rational")
        return [self.z3.RealVal(str(value), self.context) for value in values.flat]

    def unknowns(self, sizes: Mapping[str, int]) -> dict[str, list[Any]]:
        real = self.z3.RealSort(self.context)
        return {name: [self.z3.FreshConst(real) for _ in range(size)] for name, size in sizes.items()}

    def is_possible(self) -> bool:
        answer = z3_check(self.solver)
        if answer == self.z3.unknown:
            raise Unknown("the solver gave up")
        return bool(answer == self.z3.sat)

    def term(self, node: sp.Basic, names: Mapping[str, list[Any]]) -> list[Any]:
        if not any(name in names or coordinate(name)[0] in names for name in names_in(node)):
            return self.numbers(self.scope.value(node))
        choose, name, parts = self.z3.If, kind(node), node.args
        if node.is_Symbol:
            stem, index = coordinate(node.name)
            return names.get(node.name) or [names[stem][index - 1]]
        name = _PLAIN.get(name, name)
        if name == "Call":
            name, parts = str(mark_name(parts[0])), parts[1:]
        if name in ("Cases", "indicator"):
            yes, test, no = parts if name == "Cases" else (sp.S.One, parts[0], sp.S.Zero)
            return [choose(self.condition(test, names), self.term(yes, names)[0], self.term(no, names)[0])]
        if name == "Power" and parts[1].is_Integer and 0 < parts[1] <= 8:
            name, parts = "Product", [parts[0]] * int(parts[1])
        if name == "Norm" and parts[1] in (1, sp.oo):
            sizes = [choose(t < 0, -t, t) for t in self.term(parts[0], names)]
            return [sum(sizes) if parts[1] == 1 else reduce(lambda a, b: choose(a < b, b, a), sizes)]
        vectors = [self.term(part, names) for part in parts]
        if name in ("Row", "Listing"):
            return [each for vector in vectors for each in vector]
        if name in ("Inner", "sum"):
            return [sum(reduce(operator.mul, row) for row in _side_by_side(vectors))]
        one = self.numbers(ar.ONE)[0]
        operations: dict[str, Any] = {
            "Terms": sum,
            "Product": lambda row: reduce(operator.mul, row),
            "Largest": lambda row: reduce(lambda a, b: choose(a < b, b, a), row),
            "Smallest": lambda row: reduce(lambda a, b: choose(a < b, a, b), row),
            "Bars": lambda row: choose(row[0] < 0, -row[0], row[0]),
            "relu": lambda row: choose(row[0] < 0, 0 * one, row[0]),
            "sign": lambda row: choose(row[0] < 0, -one, one),
        }
        if name == "Over" and self.z3.is_rational_value(vectors[1][0]):
            operations["Over"] = lambda row: row[0] / row[1]
        if name not in operations:
            raise Unknown("not a polynomial")
        return list(map(operations[name], _side_by_side(vectors)))

    def condition(self, node: sp.Basic, names: Mapping[str, list[Any]]) -> Any:
        z3, parts = self.z3, node.args[::2] if chain_operator(node) else node.args
        if (joint := chain_operator(node) or kind(node).lower()) in ("and", "or", "row"):
            return (z3.Or if joint == "or" else z3.And)([self.condition(part, names) for part in parts])
        if kind(node) == "Call" and mark_name(parts[0]) == "not":
            return z3.Not(self.condition(parts[1], names))
        if chain_operator(node) == "∈":
            return z3.And([self._member(self.term(each, names), parts[1], names) for each in items(parts[0])])
        if not comparisons(node):
            raise Unknown("not a condition")
        return z3.And(
            [
                (z3.Or if mark == "≠" else z3.And)(self._compared(self.term(a, names), mark, b, names))
                for a, mark, b in comparisons(node)
            ]
        )

    def _compared(
        self, left: list[Any], mark: str, right: sp.Basic, names: Mapping[str, list[Any]]
    ) -> list[Any]:
        if not names_in(right) and np.isinf(end := ar.floats(self.scope.value(right))).all():
            return [self.z3.BoolVal(bool(_COMPARE[mark](0, end[0])), self.context)]
        return [_COMPARE[mark](a, b) for a, b in _side_by_side([left, self.term(right, names)])]

    def _member(self, subject: list[Any], domain: sp.Basic, names: Mapping[str, list[Any]]) -> Any:
        z3 = self.z3
        if kind(domain) == "Power":
            return self._member(subject, domain.args[0], names)
        if mark_name(domain) == "R":
            return z3.BoolVal(True, self.context)
        if kind(domain) == "Span":
            return z3.And(
                [k for mark, end in span_limits(domain) for k in self._compared(subject, mark, end, names)]
            )
        if kind(domain) != "Braces":
            raise Unknown("not a listed set")
        rows = list(map(self.numbers, elements(self.scope, domain)))
        groups = [subject[k : k + len(rows[0])] for k in range(0, len(subject), len(rows[0]))]
        return z3.And(
            [z3.Or([z3.And(list(map(operator.eq, group, row))) for row in rows]) for group in groups]
        )

    def member(self, family: FormulaFamily, points: list[dict[str, list[Any]]]) -> tuple[Any, list[Any]]:
        """Create unknowns for a member of the class. Return their constraint, and the prediction at each
        point.
        """
        names = self.unknowns(family.sizes)
        allowed = [self.condition(each, names) for each in family.conditions]
        predictions = [self.term(family.formula, names | point)[0] for point in points]
        return self.z3.And([*allowed, self.z3.BoolVal(True, self.context)]), predictions


def _side_by_side(vectors: list[list[Any]]) -> list[tuple[Any, ...]]:
    size = max(map(len, vectors))
    return list(zip(*(vector * size if len(vector) == 1 else vector for vector in vectors), strict=True))


def _named(family: FormulaFamily, point: list[Any]) -> dict[str, list[Any]]:
    return dict(zip(family.inputs, [point] if len(family.inputs) == 1 else [[each] for each in point]))


@using_z3()
def exact_predictions(scope: Scope, family: FormulaFamily, given: Samples) -> Array | None:
    """List every labeling of the points, by asking Z3 for a new one until none is left. None on failure."""
    solver, rows = _Solver(scope), list[list[fmpq]]()
    try:
        points = [_named(family, solver.numbers(point)) for point in given.x[0]]
        for point, label in zip(points, [] if given.y is None else given.y[0]):
            point["y"] = solver.numbers(label)
        allowed, predictions = solver.member(family, points)
        solver.solver.add(allowed)
        while solver.is_possible():
            if len(rows) > LABELINGS or scope.world.deadline.has_passed:
                return None
            values = [solver.solver.model().eval(each, model_completion=True) for each in predictions]
            rows.append([fmpq(value.as_string()) for value in values])
            solver.solver.add(solver.z3.Or(list(map(operator.ne, predictions, values))))
    except Unknown:
        return None
    return np.array(rows, dtype=object) if rows else None


@using_z3()
def is_impossible(
    scope: Scope,
    constants: Iterable[str],
    conditions: Iterable[sp.Basic],
    apart: sp.Basic | None = None,
    count: int = 1,
) -> bool:
    """Whether it is proved that no constants and `count` points meet the conditions.

    If `apart` is given, the points must all differ in that feature.
    """
    solver = _Solver(scope)
    shared = solver.unknowns(dict.fromkeys(constants, 1))
    points = [shared | solver.unknowns({"x": scope.world.dimension, "y": 1}) for _ in range(count)]
    for names, condition in product(points, conditions):
        with suppress(Unknown):  # dropping a condition only makes the rest easier to meet
            solver.solver.add(solver.condition(condition, names))
    with suppress(Unknown):
        for a, b in combinations([] if apart is None else [solver.term(apart, each) for each in points], 2):
            solver.solver.add(a[0] < b[0] if len(a) == 1 else solver.z3.Or(list(map(operator.ne, a, b))))
        return not solver.is_possible()
    return False


@using_z3()
def can_exceed(scope: Scope, family: FormulaFamily, size: int, count: int) -> bool | None:
    """Whether some `size` points get more than `count` labelings. None if that is not decided."""
    solver, pair = _Solver(scope), family.outputs(scope)
    if pair is None:
        return None
    inputs = [solver.unknowns({"x": scope.world.dimension})["x"] for _ in range(size)]
    try:
        solver.solver.add([a[0] <= b[0] for a, b in pairwise(inputs)])
        reached = []
        for labeling in product(solver.numbers(ar.stack(pair)), repeat=size):
            allowed, predictions = solver.member(family, [_named(family, point) for point in inputs])
            reached.append(solver.z3.And([allowed, *map(operator.eq, predictions, labeling)]))
        solver.solver.add(solver.z3.AtLeast(*reached, count + 1))
        return solver.is_possible()
    except Unknown:
        return None


@using_z3()
def most_changes(scope: Scope, family: FormulaFamily) -> list[int]:
    """For each first label, how often the label can change along a line.

    Raise `Unknown` unless each smaller number of changes can be had too, between any whole numbers.
    """
    if (pair := family.outputs(scope)) is None or family.inputs != ("x",):
        raise Unknown("it is no classifier on a line")
    found = []
    for labels in (pair, pair[::-1]):
        changes = 0
        while _alternates(scope, family, labels, changes):
            if changes > _MOST_CHANGES or not _cuts_anywhere(scope, family, labels, changes):
                raise Unknown("the changes of label cannot be placed freely")
            changes += 1
        found.append(changes - 1)
    return found


def _alternates(scope: Scope, family: FormulaFamily, labels: Sequence[Array], changes: int) -> bool:
    solver = _Solver(scope)
    places = solver.unknowns({"x": changes + 1})["x"]
    allowed, predictions = solver.member(family, [{"x": [each]} for each in places])
    wanted = cycle(solver.numbers(ar.stack(labels)))
    solver.solver.add(
        allowed, *starmap(operator.lt, pairwise(places)), *map(operator.eq, predictions, wanted)
    )
    return solver.is_possible()


def _cuts_anywhere(scope: Scope, family: FormulaFamily, labels: Sequence[Array], changes: int) -> bool:
    """Whether, for any ends that are at least 1 apart, a member has these labels on the runs between them."""
    solver = _Solver(scope, "LRA")
    z3, names = solver.z3, solver.unknowns(family.sizes)
    place, *ends = solver.unknowns({"x": changes + 3})["x"]
    label = solver.term(family.formula, names | {"x": [place]})[0]
    runs = [
        z3.Implies(z3.And(start + 1 <= place, place <= end), label == wanted)
        for (start, end), wanted in zip(pairwise(ends), cycle(solver.numbers(ar.stack(labels))))
    ]
    fits = z3.And([z3.ForAll(place, z3.And(runs)), *(solver.condition(k, names) for k in family.conditions)])
    solver.solver.add(ends[0] == 0, *(start + 1 <= end for start, end in pairwise(ends)))
    parameters = [each for own in names.values() for each in own]
    solver.solver.add(z3.ForAll(parameters, z3.Not(fits)) if parameters else z3.Not(fits))
    return not solver.is_possible()
