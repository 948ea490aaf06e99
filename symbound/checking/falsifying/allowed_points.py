"""Find coordinates, labels and predictions that satisfy the premises that hold at every point."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

import sympy as sp

from symbound.checking.falsifying.calculator import Undefined
from symbound.checking.falsifying.candidate_values import USUAL_VALUES, boundary_values, candidates
from symbound.checking.falsifying.claim_premises import Pointwise
from symbound.checking.falsifying.search_state import SearchState, point_scope
from symbound.checking.falsifying.trial import Trial
from symbound.checking.falsifying.unknowns import PremisesUnmet
from symbound.language.numbers import nearly
from symbound.language.to_sympy import Value, Vector

SHAPES = 4
_GRID_POINTS = 600  # how many points are tried if no simple point lies in the support


def admitted_values(
    state: SearchState, subjects: Sequence[tuple[str, int]], at: Mapping[str, Value]
) -> list[sp.Expr]:
    """Return the values v, plainest first, that the premises allow at one point.

    For each (name, sign) in `subjects`, sign*v must satisfy the premises about that name.
    """
    tests = [(name, sign, state.claim.about(name)) for name, sign in subjects]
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
                    state, about, scope | (point_scope((value,)) if name == "x" else {name: sign * value})
                )
                for name, sign, about in tests
            )
        ]

    if not (values := state.once(("values", subject, *scope.items()), admitted)):
        raise PremisesUnmet
    return values


def coordinate_values(trial: Trial) -> list[sp.Expr]:
    """The values to try for a coordinate. In several dimensions, not all their points lie in the support."""
    state, premises = trial.state, trial.claim.about("x")
    if trial.case.dimension == 1 or not premises:
        return admitted_values(state, [("x", 1)], trial.scope)
    scope = _needed(premises, trial.scope)
    return state.once(
        ("stock", *scope.items()), lambda: candidates("x", [p.formula for p in premises], scope)
    )


def into_support(trial: Trial, target: Vector, shape: int) -> Vector:
    """Return the target if it meets the premises about x, and otherwise a point near it that does.

    `shape` says which kind of simple point to start from.
    """
    state, premises, dimension = trial.state, trial.claim.about("x"), trial.case.dimension
    stock, scope = coordinate_values(trial), _needed(premises, trial.scope)
    key, start = (dimension, *scope.items()), nearly(target[0])

    def lies_inside(point: Vector) -> bool:
        return _passes(state, premises, scope | point_scope(point))

    if lies_inside(target):
        return target
    nearby = _simple_points(sorted(stock, key=lambda value: abs(nearly(value) - start)), dimension, shape)
    point = state.once(("point", key, start, shape), lambda: next(filter(lies_inside, nearby), ()))
    if not point:
        grid = islice(_solved_points(stock, premises, scope, dimension), _GRID_POINTS)
        if not (inside := state.once(("grid", key), lambda: list(filter(lies_inside, grid)))):
            raise PremisesUnmet
        point = min(inside, key=lambda each: math.dist(map(nearly, each), map(nearly, target)))
    return point


def _simple_points(values: Sequence[sp.Expr], dimension: int, first: int) -> Iterator[Vector]:
    """Yield points on the diagonal, on the first or last axis, and in the direction (3/5, 4/5, 0, ...)."""
    zeros = (sp.S.Zero,) * dimension
    for shape, value in product(range(first, first + SHAPES), values):
        slanted = (3 * value / 5, 4 * value / 5, *zeros[2:])
        shapes = (value,) * dimension, (value, *zeros[1:]), (*zeros[1:], value), slanted
        yield shapes[shape % SHAPES]


def _solved_points(
    stock: Sequence[sp.Expr], premises: Sequence[Pointwise], scope: Mapping[str, Value], dimension: int
) -> Iterator[Vector]:
    """Yield points with plain coordinates, of which the first or last may lie on a premise's boundary."""
    values = sorted(stock, key=lambda value: value not in USUAL_VALUES)[
        : max(3, round(30 ** (1 / (dimension - 1))))
    ]
    for others, j in product(islice(product(values, repeat=dimension - 1), 30), (0, dimension - 1)):
        known = {**scope, **point_scope((*others[:j], sp.S.Zero, *others[j:]))}
        del known["x"]
        found = (mark for each in premises for mark in boundary_values(f"x{j + 1}", each.formula, known))
        yield from ((*others[:j], value, *others[j:]) for value in dict.fromkeys([*found, *values[:3]]))


def _needed(premises: Sequence[Pointwise], values: Mapping[str, Value]) -> dict[str, Value]:
    return {name: values[name] for premise in premises for name in premise.formula.names() if name in values}


def _passes(state: SearchState, premises: Sequence[Pointwise], values: Mapping[str, Value]) -> bool:
    state.check_time()
    try:
        return all(state.at_point(premise.formula, values) for premise in premises)
    except Undefined:
        return False
