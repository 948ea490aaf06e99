"""List all the outcomes of a declared distribution, with their probabilities."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import sympy as sp

from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown
from symbound.checking.verifying.evaluation.node_inspection import (
    as_prediction,
    chain_operator,
    coordinate,
    items,
    kind,
    mark_name,
    names_in,
    nodes,
)
from symbound.checking.verifying.evaluation.scope import ProblemInstance, Scope
from symbound.checking.verifying.problems.label_policy import coded_labels
from symbound.model.distributions.probability_table import Table
from symbound.model.labels import outcome_of

OUTCOMES = 5000


@dataclass(frozen=True)
class Outcomes:
    """The values of each variable, with axes (outcome, coordinate). Random draws have no masses."""

    names: dict[str, Array]
    masses: Array | None = None

    @property
    def x(self) -> Array:
        if "x" in self.names:
            return self.names["x"]
        return ar.stack(
            self.names[f"x{j}"] for j in range(1, 1 + sum(coordinate(k)[0] == "x" for k in self.names))
        )

    def picked(self, rows: Array) -> dict[str, Array]:
        return {name: values[rows] for name, values in self.names.items()}


def in_order(world: ProblemInstance) -> Iterator[tuple[str, str, sp.Basic]]:
    """Yield (variable, operator, law) for each variable, after the variables that its law depends on."""
    left = {each.name: clause for clause in world.problem.laws for each in items(clause.args[0])}
    while left:
        waiting = {*left, *(coordinate(name)[0] for name in left)}
        name = next(
            name
            for name, clause in left.items()
            if not any(k in waiting or coordinate(k)[0] in left for k in names_in(clause.args[2]))
        )
        clause = left.pop(name)
        yield name, str(chain_operator(clause)), clause.args[2]


def components_of(law: sp.Basic) -> list[tuple[sp.Basic, sp.Basic]]:
    """The probability and the law of each part of a mixture."""
    found = []
    for term in law.args:
        parts = [
            k
            for k in nodes(term, "Call", "Braces")
            if kind(k) == "Braces" or str(mark_name(k.args[0]))[0].isupper()
        ]
        found.append((term.xreplace({parts[0]: sp.S.One}), parts[0]))
    return found


def branches_of(scope: Scope, law: sp.Basic) -> list[tuple[Array, Array]] | None:
    """Return a finite law's (probability, value) pairs, which may depend on earlier variables, or None."""
    if kind(law) == "Braces":
        return [(scope.value(each.args[2]), scope.value(each.args[0])) for each in law.args]
    if kind(law) == "Terms":
        parts = [(scope.value(share), branches_of(scope, part)) for share, part in components_of(law)]
        if any(branches is None for _, branches in parts):
            return None
        return [
            (ar.multiply(share, mass), value) for share, branches in parts for mass, value in branches or ()
        ]
    name, *given = law.args
    if mark_name(name) == "Bernoulli":
        return [(scope.value(given[0]), ar.ONE), (ar.subtract(ar.ONE, scope.value(given[0])), ar.ZERO)]
    if mark_name(name) != "Uniform" or kind(given[0]) != "Braces":
        return None
    if mark_name(given[0].args[len(given[0].args) // 2]) != "…":
        return [(ar.number(1, len(given[0].args)), scope.value(value)) for value in given[0].args]
    first, last = map(scope.value, given[0].args[::2])
    mass = ar.divide(ar.ONE, ar.add(last, -first, ar.ONE))
    values = list(
        map(ar.number, range(int(ar.floats(first).min()), int(ar.floats(last).max()) + 1)[: OUTCOMES + 1])
    )
    if len(values) > OUTCOMES:
        raise Unknown("a law has too many values")
    return [
        (ar.choose((ar.order(first, k) <= 0) & (ar.order(k, last) <= 0), mass, ar.ZERO), k) for k in values
    ]


def copies_of(scope: Scope, mark: str, law: sp.Basic) -> tuple[sp.Basic, int]:
    """Split a power of a law into the law and the number of independent copies. A formula has one."""
    if mark == "∼" and kind(law) == "Power":
        return law.args[0], ar.whole(scope.value(law.args[1]))
    return law, 1


def listed(world: ProblemInstance) -> Outcomes | None:
    """Return all outcomes, or None unless they are few. Without a distribution, use the instance's points."""
    return world.remembered("outcomes", lambda: _listed(world))


def _listed(world: ProblemInstance) -> Outcomes | None:
    scope, declared = world.scope(), world.problem.distribution
    if declared is None:
        given = {"x": scope.table("x").cells[0]} | ({} if world.labels is None else {"y": world.labels})
        return Outcomes(given, np.repeat(ar.number(1, len(given["x"]))[None], len(given["x"]), 0))
    if isinstance(table := declared._source, Table):
        given = {"x": scope.cells_of(table._points)}
        if table.has_label:
            given["y"] = coded_labels(world, [outcome_of(row[1]) for row in table.rows()])
        masses = scope.cells_of(table._masses)
        kept = np.flatnonzero(ar.order(masses, ar.ZERO) > 0)
        return Outcomes(Outcomes(given).picked(kept), masses[kept])
    found = Outcomes({}, ar.ONE[None])
    for name, mark, law in in_order(world):
        single, copies = copies_of(scope, mark, law)
        for _ in range(copies):
            assert found.masses is not None
            count = len(found.masses)
            inner = replace(scope, shape=(count,), names=found.names)
            branches = (
                branches_of(inner, single) if mark == "∼" else [(ar.ONE, inner.value(as_prediction(law)))]
            )
            if branches is None or len(branches) * count > 4 * OUTCOMES:
                return None
            masses = np.vstack(ar.alike(*(ar.multiply(found.masses, mass) for mass, _ in branches)))
            values = np.vstack(ar.alike(*(np.broadcast_to(v, (count, v.shape[-1])) for _, v in branches)))
            kept = np.flatnonzero(ar.order(masses, ar.ZERO) > 0)
            names = found.picked(kept % count)
            names[name] = ar.stack([names[name], values[kept]]) if name in names else values[kept]
            found = Outcomes(names, masses[kept])
    return found
