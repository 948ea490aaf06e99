"""Points and values that meet the premises about each point."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

import sympy as sp

from symbound.checking.falsifying.arithmetic import Undefined
from symbound.checking.falsifying.bench import Bench, point_scope
from symbound.checking.falsifying.candidates import STOCK, candidates, marks
from symbound.checking.falsifying.choices import Palette, Pick, nearly
from symbound.checking.falsifying.constants import Unmet
from symbound.checking.falsifying.premises import Pointwise
from symbound.checking.falsifying.trial import Trial
from symbound.language.meaning import Value, Vector

_SHAPES = 4
_GRID_POINTS = 600  # that are tried where no simple point lies in the support


def admitted_values(
    bench: Bench, subjects: Sequence[tuple[str, int]], at: Mapping[str, Value]
) -> list[sp.Expr]:
    """The values, plainest first, that each subject can take at one point after a change of sign."""
    tests = [(name, sign, bench.claim.about(name)) for name, sign in subjects]
    premises = [premise for *_, about in tests for premise in about]
    scope, subject = _needed(premises, at), subjects[0][0]

    def admitted() -> list[sp.Expr]:
        vectors = {name: value if isinstance(value, tuple) else (value,) for name, value in scope.items()}
        scalars = {name: vector[0] for name, vector in vectors.items() if len(vector) == 1}
        return [
            value
            for value in candidates(subject, [premise.formula for premise in premises], scalars)
            if all(
                _passes(
                    bench, about, scope | (point_scope((value,)) if name == "x" else {name: sign * value})
                )
                for name, sign, about in tests
            )
        ]

    if not (values := bench.once(("values", subject, *scope.items()), admitted)):
        raise Unmet
    return values


def draw_point(trial: Trial, palette: Palette, pick: Pick) -> Vector:
    bench, premises, dimension = trial.bench, trial.claim.about("x"), trial.case.dimension
    if dimension == 1 or not premises:
        values = palette(admitted_values(bench, [("x", 1)], trial.scope))
        return tuple(pick(values) for _ in range(dimension))
    scope = _needed(premises, trial.scope)
    key = (dimension, *scope.items())
    stock = bench.once(("stock", key), lambda: candidates("x", [each.formula for each in premises], scope))

    def lies_inside(point: Vector) -> bool:
        return _passes(bench, premises, scope | point_scope(point))

    values, shape = palette(stock), pick(range(_SHAPES))
    start = pick(values)
    nearby = _simple_points(sorted(stock, key=lambda v: abs(nearly(v) - nearly(start))), dimension, shape)
    point = bench.once(("point", key, start, shape), lambda: next(filter(lies_inside, nearby), ()))
    if not point:
        grid = islice(_solved_points(stock, premises, scope, dimension), _GRID_POINTS)
        if not (inside := bench.once(("grid", key), lambda: list(filter(lies_inside, grid)))):
            raise Unmet
        point = pick(inside)
    if pick((False, True)):  # a walk that stays in the support
        for j in range(dimension):
            moved = (*point[:j], pick(values), *point[j + 1 :])
            point = moved if lies_inside(moved) else point
    return point


def _simple_points(values: Sequence[sp.Expr], dimension: int, first: int) -> Iterator[Vector]:
    """On the diagonal, on the first or the last axis, or between two axes at the same length."""
    zeros = (sp.S.Zero,) * dimension
    for shape, value in product(range(first, first + _SHAPES), values):
        slanted = (3 * value / 5, 4 * value / 5, *zeros[2:])
        shapes = (value,) * dimension, (value, *zeros[1:]), (*zeros[1:], value), slanted
        yield shapes[shape % _SHAPES]


def _solved_points(
    stock: Sequence[sp.Expr], premises: Sequence[Pointwise], scope: Mapping[str, Value], dimension: int
) -> Iterator[Vector]:
    """Plain points, and those with the first or the last coordinate moved to where a premise turns."""
    values = sorted(stock, key=lambda value: value not in STOCK)[: max(3, round(30 ** (1 / (dimension - 1))))]
    for others, j in product(islice(product(values, repeat=dimension - 1), 30), (0, dimension - 1)):
        known = {**scope, **point_scope((*others[:j], sp.S.Zero, *others[j:]))}
        del known["x"]
        found = (mark for each in premises for mark in marks(f"x{j + 1}", each.formula, known))
        yield from ((*others[:j], value, *others[j:]) for value in dict.fromkeys([*found, *values[:3]]))


def _needed(premises: Sequence[Pointwise], values: Mapping[str, Value]) -> dict[str, Value]:
    return {name: values[name] for premise in premises for name in premise.formula.names() if name in values}


def _passes(bench: Bench, premises: Sequence[Pointwise], values: Mapping[str, Value]) -> bool:
    bench.check_time()
    try:
        return all(bench.at_point(premise.formula, values) for premise in premises)
    except Undefined:
        return False
