"""Find the least or the greatest number that meets a condition, by scanning a grid and then refining."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from types import MappingProxyType

import numpy as np
import sympy as sp
from flint import arb, fmpq

from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown
from symbound.checking.verifying.evaluation.node_inspection import chain_operator, names_in, nodes
from symbound.checking.verifying.evaluation.scope import Meaning, Scope, Trace
from symbound.checking.verifying.evaluation.truth_values import truth
from symbound.checking.verifying.problems.verified_problem import notation_of
from symbound.derivation import notation as nt

_CHANCE = "p"  # the letter for a probability


class _Blurred(Unknown):
    """Too many digits were lost to tell whether the condition holds."""


def _grid(scope: Scope, is_count: bool, is_chance: bool) -> list[fmpq]:
    """Return the values to scan, with the claimed answer's neighbours so no range near it is missed."""
    claimed = [
        fmpq(*float(k).as_integer_ratio()) for k in scope.world.memory.get("claimed", ()) if 0 < k < 1e300
    ]
    if is_count:
        near = [fmpq(k.floor()) + shift for k in claimed for shift in (-2, -1, 0, 1, 2, 10)]
        points = [
            *map(fmpq, range(1, 25)),
            *(fmpq(int(24 * 1.8**k)) for k in range(1, 40)),
            fmpq(10**20),
            fmpq(10**40),
            *near,
        ]
    else:
        points = [
            *(fmpq(3) ** k for k in range(-14, 15)),
            *(fmpq(10) ** (sign * k) for k in (10, 30, 100, 300) for sign in (1, -1)),
        ]
        points += [k * (1 + fmpq(shift, 10**6)) for k in claimed for shift in (-1, 1)]
    if is_chance:
        points = [k for k in points if k < 1] + [1 - fmpq(1, 10**k) for k in (1, 2, 4, 15)]
    return sorted({str(k): k for k in points if k > 0}.values())


def at_size(scope: Scope, size: Array) -> Scope:
    """Return the scope for another n. A δ that depends on n follows, and is undefined outside (0, 1)."""
    inner, formula = scope.bound({"n": size}), scope.world.problem.quantities.get("delta", sp.S.One)
    if "n" not in (names := names_in(formula)) or "delta" in names:
        return inner
    delta = replace(inner, definitions={}).value(formula)
    is_chance = (ar.order(delta, ar.ZERO) > 0) & (ar.order(delta, ar.ONE) < 0)
    return inner.bound({"delta": ar.choose(is_chance, delta, np.array([arb.nan()], dtype=object))})


def _threshold(scope: Scope, node: sp.Basic, is_least: bool) -> Array:
    subject, _, condition = node.args[0].args
    name = nodes(subject, "Symbol")[0].name
    is_chance = subject.is_Symbol and name == _CHANCE and scope.world.problem.ask != "invert"
    is_count = chain_operator(subject) == "≥" or (
        subject.is_Symbol and not is_chance
    )  # a real unknown has > 0
    scope.trace.is_scanned = True

    def meets(points: list[fmpq]) -> Array:
        column = np.array(points, dtype=object)[:, None]
        inner = replace(scope, shape=(len(points),), trace=Trace())
        inner = at_size(inner, column) if name == "n" else inner.bound({name: column})
        holds = truth(inner, condition) & (subject.is_Symbol or truth(inner, subject))
        if inner.trace.is_blurred:
            raise _Blurred("the condition cannot be evaluated with enough digits")
        scope.trace.absorb(inner.trace)
        return np.broadcast_to(holds, column.shape)[:, 0]

    def scanned(points: list[fmpq]) -> list[tuple[fmpq, bool]]:
        """Pair each point with whether it meets the condition, leaving out those where that is not known."""
        try:
            return list(zip(points, meets(points)))
        except _Blurred:
            half = len(points) // 2
            return scanned(points[:half]) + scanned(points[half:]) if half else []

    if not (known := scanned(_grid(scope, is_count, is_chance)[:: 1 if is_least else -1])):
        raise Unknown("the condition could be evaluated nowhere")
    grid, holds = [point for point, _ in known], np.array([met for _, met in known])
    if not holds.any():
        if is_count and not is_least:
            return ar.ZERO if subject.is_Symbol else ar.subtract(scope.value(subject.args[2]), ar.ONE)
        raise Unknown("no value was found that meets the condition")
    if holds[0]:
        if is_chance:
            return ar.ZERO if is_least else ar.ONE
        if is_count and is_least:
            return ar.ONE
        raise Unknown("the condition holds as far as the search goes")
    outside, inside = grid[holds.argmax() - 1], grid[holds.argmax()]
    for _ in range(400):
        if abs(inside - outside) <= (1 if is_count else inside / 10**15):
            found = np.array([inside if is_count else arb(inside, inside / 10**15)], dtype=object)
            return ar.floats(found) if is_chance else found  # the binomial tails were floats
        trials = [outside + (inside - outside) * k / 8 for k in range(1, 8)]
        trials = [fmpq(k.floor()) for k in trials] if is_count else trials
        first = int(np.append(meets(trials), True).argmax())
        outside, inside = [outside, *trials, inside][first : first + 2]
    raise Unknown("the search for a threshold did not settle")


def _extreme(is_least: bool) -> Meaning:
    def meaning(scope: Scope, node: sp.Basic) -> Array:
        if chain_operator(node.args[0]) == ":":
            return _threshold(scope, node, is_least)
        return (ar.smallest if is_least else ar.largest)(*map(scope.value, node.args))

    return meaning


def from_there_on(count: sp.Symbol, condition: sp.Basic) -> sp.Expr:
    """Return notation for the least count from which on the condition always holds."""
    return nt.Terms(1, nt.Largest(nt.Chain(count, ":", nt.Call(nt.Mark("not"), condition))))


def _star(scope: Scope, node: sp.Basic) -> Array:
    data, unknown = scope.world.problem.data, node.args[0]
    if node in scope.definitions:
        return scope.value(scope.definitions[node].right)
    if str(unknown) != data.get("unknown"):
        raise Unknown(f"{node} has no value here")
    inequality = notation_of(data["inequality"])
    if data.get("integer", unknown.name == "n"):
        return scope.value(from_there_on(unknown, inequality))
    if "constants" in data or chain_operator(inequality) == "=":
        raise Unknown("the threshold is checked with the answer")
    solutions = nt.Chain(nt.Chain(unknown, ">", 0), ":", inequality)
    ends = []
    for end in (nt.Smallest, nt.Largest):
        with suppress(Unknown):
            ends.append(scope.value(end(solutions)))
    if len(ends) != 1:
        raise Unknown("the solutions do not have just one end")
    return ends[0]


MEANINGS: Mapping[str, Meaning] = MappingProxyType(
    {"Smallest": _extreme(True), "Largest": _extreme(False), "Star": _star}
)
