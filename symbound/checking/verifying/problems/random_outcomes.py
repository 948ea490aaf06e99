"""Draw random outcomes from a declared distribution."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import sympy as sp

from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown
from symbound.checking.verifying.evaluation.node_inspection import (
    X,
    as_prediction,
    coordinate,
    kind,
    mark_name,
    names_in,
)
from symbound.checking.verifying.evaluation.scope import ProblemInstance, Scope
from symbound.checking.verifying.problems.listed_outcomes import (
    Outcomes,
    branches_of,
    components_of,
    copies_of,
    in_order,
    listed,
)


def _drawn(scope: Scope, law: sp.Basic, uniform: Callable[[], Array]) -> Array:
    from scipy.special import ndtri

    parts: list[tuple[Array, Array]] | None
    if kind(law) == "Terms":
        parts = [(scope.value(share), _drawn(scope, part, uniform)) for share, part in components_of(law)]
    elif (parts := branches_of(scope, law)) is None:
        name, given = mark_name(law.args[0]), [ar.floats(scope.value(each)) for each in law.args[1:]]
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


def density(scope: Scope, law: sp.Basic, at: Array) -> Array:
    """Return the density of a law that has one, for each coordinate."""
    if kind(law) == "Terms":
        parts = (ar.floats(scope.value(share)) * density(scope, k, at) for share, k in components_of(law))
        return sum(parts, np.zeros(1))
    if branches_of(scope, law) is not None:
        raise Unknown("a law has no density")
    name, given = mark_name(law.args[0]), [ar.floats(scope.value(each)) for each in law.args[1:]]
    if name == "Uniform":
        return ((given[0] <= at) & (at <= given[1])) / (given[1] - given[0])  # type: ignore[no-any-return]
    if name == "Normal":
        return np.exp(-(((at - given[0]) / given[1]) ** 2) / 2) / (given[1] * (2 * np.pi) ** 0.5)  # type: ignore[no-any-return]
    if name == "Exponential":
        return np.where(at >= 0, given[0] * np.exp(-given[0] * at), 0)
    raise Unknown(f"the density of the law {name} is not known")


def joint_densities(scope: Scope) -> list[tuple[Array, Array]] | None:
    """Return each label with its joint density at the scope's x, if it is finite and drawn before x."""
    laws = list(in_order(scope.world))
    if len(laws) < 2 or laws[0][:2] != ("y", "∼") or not (labels := branches_of(scope, laws[0][2])):
        return None
    if any(mark != "∼" or coordinate(name)[0] != "x" for name, mark, _ in laws[1:]):
        return None
    found, x = [], ar.floats(scope.value(X))
    for mass, label in labels:
        inner, joint = replace(scope, names={"x": x, "y": label}), ar.floats(mass)
        for name, mark, law in laws[1:]:
            each = density(inner, copies_of(inner, mark, law)[0], inner.value(sp.Symbol(name)))
            joint = joint * each.prod(-1, keepdims=True)
        found.append((joint, label))
    return found


def _stratified(random: np.random.Generator, count: int, repeats: int) -> Array:
    strata = random.permuted(np.repeat(np.arange(count)[:, None], repeats, 1), axis=0)
    return ((strata + random.uniform(1e-12, 1, strata.shape)) / count).reshape(-1, 1)  # type: ignore[no-any-return]


def draw_from(world: ProblemInstance, clauses: list[sp.Basic], count: int, repeats: int) -> Outcomes:
    """Like `draw`, but from a derivation's clauses `name ∼ law`. Each must follow those it depends on."""
    uniform, names = partial(_stratified, world.random(2), count, repeats), dict[str, Array]()
    for variable, _, law in (clause.args for clause in clauses):
        scope = replace(world.scope(), shape=(count * repeats,), names=names)
        names[variable.name] = _drawn(scope, law, uniform)
    return Outcomes(names)


def draw(
    world: ProblemInstance, count: int, repeats: int, purpose: int = 2, given: dict[str, Array] | None = None
) -> Outcomes:
    """Draw count·repeats outcomes, with the repeat as the faster index. Each repeat is a Latin hypercube."""
    uniform = partial(_stratified, world.random(purpose), count, repeats)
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
            single, copies = copies_of(scope, mark, law)
            value = (
                ar.stack(_drawn(scope, single, uniform) for _ in range(copies))
                if mark == "∼"
                else scope.value(as_prediction(law))
            )
            names[name] = np.broadcast_to(ar.floats(value), (count * repeats, value.shape[-1]))
    return Outcomes(names)
