"""The outcomes of a declared distribution: all of them with their probabilities, or random draws."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import sympy as sp

from symbound.checking.verifying import arithmetic as ar
from symbound.checking.verifying.arithmetic import Array, Unknown
from symbound.checking.verifying.formulas import coordinate, elements
from symbound.checking.verifying.problem import as_prediction, cells_of
from symbound.checking.verifying.scope import Scope, World, items, kind, link, names_in, nodes, word
from symbound.model.distributions.table import Table
from symbound.model.labels import outcome_of

OUTCOMES = 5000


@dataclass(frozen=True)
class Outcomes:
    """Each variable as (outcome, coordinate). Draws have no masses."""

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


def in_order(world: World) -> Iterator[tuple[str, str, sp.Basic]]:
    """Each variable with its mark and its law, after those that the law depends on."""
    left = {each.name: clause for clause in world.problem.laws for each in items(clause.args[0])}
    while left:
        waiting = {*left, *(coordinate(name)[0] for name in left)}
        name = next(
            name
            for name, clause in left.items()
            if not any(k in waiting or coordinate(k)[0] in left for k in names_in(clause.args[2]))
        )
        clause = left.pop(name)
        yield name, str(link(clause)), clause.args[2]


def _defined(scope: Scope, formula: sp.Basic) -> Array:
    is_condition = kind(formula) == "Row" and (
        link(formula.args[0]) or word(formula.args[0].args[0]) == "not" if formula.args[0].args else False
    )
    return scope.value(as_prediction(formula, [], bool(is_condition)))


def _components(law: sp.Basic) -> list[tuple[sp.Basic, sp.Basic]]:
    """The probability and the law of each part of a mixture."""
    found = []
    for term in law.args:
        parts = [
            k
            for k in nodes(term, "Call", "Braces")
            if kind(k) == "Braces" or str(word(k.args[0]))[0].isupper()
        ]
        found.append((term.xreplace({parts[0]: sp.S.One}), parts[0]))
    return found


def _branches(scope: Scope, law: sp.Basic) -> list[tuple[Array, Array]] | None:
    """Each probability and value of a finite law. They may depend on earlier variables."""
    if kind(law) == "Braces":
        return [(scope.value(each.args[2]), scope.value(each.args[0])) for each in law.args]
    if kind(law) == "Terms":
        parts = [(scope.value(share), _branches(scope, part)) for share, part in _components(law)]
        if any(branches is None for _, branches in parts):
            return None
        return [
            (ar.multiply(share, mass), value) for share, branches in parts for mass, value in branches or ()
        ]
    name, *given = law.args
    if word(name) == "Bernoulli":
        return [(scope.value(given[0]), ar.ONE), (ar.subtract(ar.ONE, scope.value(given[0])), ar.ZERO)]
    if word(name) != "Uniform" or kind(given[0]) != "Braces":
        return None
    if word(given[0].args[len(given[0].args) // 2]) != "…":
        return [(ar.number(1, len(given[0].args)), value) for value in elements(scope, given[0])]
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


def _copies(scope: Scope, law: sp.Basic) -> tuple[sp.Basic, int]:
    return (law.args[0], ar.whole(scope.value(law.args[1]))) if kind(law) == "Power" else (law, 1)


def listed(world: World) -> Outcomes | None:
    """None unless there are few. With no declared distribution, the points of the instance serve as one."""
    return world.remembered("outcomes", lambda: _listed(world))  # type: ignore[no-any-return]


def _listed(world: World) -> Outcomes | None:
    scope, declared = world.scope(), world.problem.distribution
    if declared is None:
        given = {"x": scope.table("x").cells[0]} | ({} if world.labels is None else {"y": world.labels})
        return Outcomes(given, np.repeat(ar.number(1, len(given["x"]))[None], len(given["x"]), 0))
    if isinstance(table := declared._source, Table):
        given = {"x": cells_of(scope, table._points)}
        if table.has_label:
            given["y"] = world.problem.coded(world, [outcome_of(row[1]) for row in table.rows()])
        return Outcomes(given, cells_of(scope, table._masses))
    found = Outcomes({}, ar.ONE[None])
    for name, mark, law in in_order(world):
        single, copies = _copies(scope, law) if mark == "∼" else (law, 1)
        for _ in range(copies):
            assert found.masses is not None
            count = len(found.masses)
            inner = replace(scope, shape=(count,), names=found.names)
            branches = _branches(inner, single) if mark == "∼" else [(ar.ONE, _defined(inner, law))]
            if branches is None or len(branches) * count > 4 * OUTCOMES:
                return None
            masses = np.vstack(ar.alike(*(ar.multiply(found.masses, mass) for mass, _ in branches)))
            values = np.vstack(ar.alike(*(np.broadcast_to(v, (count, v.shape[-1])) for _, v in branches)))
            kept = np.flatnonzero(ar.order(masses, ar.ZERO) > 0)
            names = found.picked(kept % count)
            names[name] = (
                ar.stack([*[names[name]] * (name in names), values[kept]]) if name in names else values[kept]
            )
            found = Outcomes(names, masses[kept])
    return found


def coded(world: World, labels: Array) -> Array:
    """Two-valued labels as a cost for classifiers reads them."""
    cost = world.problem.cost
    if not world.problem.laws or (cost and not cost._is_classification):
        return labels
    if not 0 < len(kinds := world.remembered("labels", lambda: _kinds(world))) <= 2:
        return labels
    values = world.problem.coded(world, [sp.Rational(str(value)) for value in kinds])
    # Draws may have missed a rare label, which then stays as it is.
    other = values[1] if len(kinds) == 2 else labels
    return ar.add(ar.choose(ar.floats(labels) == kinds[0], values[0], other), 0 * labels)


def _kinds(world: World) -> Array:
    outcomes = listed(world) or draw(world, 2000, 1, 15)
    return np.unique(ar.floats(outcomes.names["y"]) if "y" in outcomes.names else [])


def is_recoded(world: World) -> bool:
    """Whether the cost reads the labels of a typed distribution as other numbers."""
    if not world.problem.laws:
        return False
    labels = draw(world, 64, 1).names["y"]
    return bool((ar.floats(coded(world, labels)) != labels).any())


def _drawn(scope: Scope, law: sp.Basic, uniform: Callable[[], Array]) -> Array:
    from scipy.special import ndtri

    parts: list[tuple[Array, Array]] | None
    if kind(law) == "Terms":
        parts = [(scope.value(share), _drawn(scope, part, uniform)) for share, part in _components(law)]
    elif (parts := _branches(scope, law)) is None:
        name, given = word(law.args[0]), [ar.floats(scope.value(each)) for each in law.args[1:]]
        if name == "Uniform":
            return given[0] + (given[1] - given[0]) * uniform()  # type: ignore[no-any-return]
        if name == "Normal":
            return given[0] + given[1] * ndtri(uniform())  # type: ignore[no-any-return]
        if name == "Exponential":
            return -np.log(uniform()) / given[0]
        raise Unknown(f"the law {name} cannot be drawn from")
    left, value = uniform(), np.zeros(1)
    for mass, each in parts:
        value, left = np.where(left >= 0, ar.floats(each), value), left - ar.floats(mass)
    return value


def draw(
    world: World, count: int, repeats: int, purpose: int = 2, given: dict[str, Array] | None = None
) -> Outcomes:
    """count·repeats outcomes, with the repeat as the faster index. Each repeat is a Latin hypercube."""
    random = world.random(purpose)

    def uniform() -> Array:
        strata = random.permuted(np.repeat(np.arange(count)[:, None], repeats, 1), axis=0)
        return ((strata + random.uniform(1e-12, 1, strata.shape)) / count).reshape(-1, 1)  # type: ignore[no-any-return]

    if not world.problem.laws:
        finite = listed(world)
        assert finite is not None and finite.masses is not None
        masses = ar.floats(finite.masses)[:, 0]
        if given:
            masses = masses * (ar.floats(finite.x)[:, None] == np.unique(given["x"], axis=0)).all((1, 2))
            if not masses.any():
                raise Unknown("the label cannot be drawn for a given point")
        rows = np.searchsorted(np.cumsum(masses / masses.sum())[:-1], uniform()[:, 0])
        return Outcomes({name: ar.floats(values)[rows] for name, values in finite.names.items()})
    names = dict(given or {})
    declared = {name: law for name, _, law in in_order(world)}
    if any(name not in declared or names_in(declared[name]) & (declared.keys() - names) for name in names):
        raise Unknown("the label cannot be drawn for a given point")
    for name, mark, law in in_order(world):
        if name not in names:
            scope = replace(world.scope(), shape=(count * repeats,), names=names)
            single, copies = _copies(scope, law) if mark == "∼" else (law, 1)
            value = (
                ar.stack(_drawn(scope, single, uniform) for _ in range(copies))
                if mark == "∼"
                else _defined(scope, law)
            )
            names[name] = np.broadcast_to(ar.floats(value), (count * repeats, value.shape[-1]))
    return Outcomes(names)
