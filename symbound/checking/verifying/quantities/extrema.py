"""Evaluate suprema and minima, over parameters or over the members of a class."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from math import prod
from types import MappingProxyType

import numpy as np
import sympy as sp

from symbound.checking.verifying.classes import function_families as fa
from symbound.checking.verifying.classes.combined import Mapped
from symbound.checking.verifying.classes.outputs import output_pair
from symbound.checking.verifying.classes.parameter_regions import Region
from symbound.checking.verifying.classes.supremum_search import supremum
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown
from symbound.checking.verifying.evaluation.node_inspection import (
    F,
    chain_operator,
    coordinate,
    items,
    kind,
    nodes,
)
from symbound.checking.verifying.evaluation.scope import Meaning, Scope, Trace, fixed
from symbound.checking.verifying.evaluation.sums_and_integrals import last_index
from symbound.checking.verifying.evaluation.symbolic_checks import degree
from symbound.checking.verifying.problems.class_notation import family_of, sizes_of
from symbound.checking.verifying.problems.declared_families import declared_family
from symbound.checking.verifying.quantities.mean_values import REPEATS, expanded, own_correlation
from symbound.derivation import notation as nt

Test = Callable[[sp.Basic], bool]


def _flat(scope: Scope, values: Array, leading: int = 0) -> Array:
    """Merge all of the scope's axes into one."""
    first, last = values.shape[:leading], values.shape[-1]
    return np.broadcast_to(values, (*first, *scope.shape, last)).reshape(*first, -1, last)


def _split_absolute_value(
    scope: Scope, body: sp.Basic, moves: Test, solve: Callable[[sp.Basic], Array]
) -> Array:
    """Apply `solve`, but take the supremum of c·|t| as c times the larger of those of t and -t."""
    *factors, last = body.args if kind(body) == "Product" else [body]
    scale = nt.Product(1, *factors)
    if (
        kind(last) != "Bars"
        or degree(scope.definitions, scale, moves)
        or not (ar.floats(scope.value(scale)) > 0).all()
    ):
        return solve(body)
    return ar.multiply(
        scope.value(scale), ar.largest(solve(last.args[0]), solve(nt.Product(-1, last.args[0])))
    )


def _region(scope: Scope, body: sp.Basic, variables: list[sp.Basic], domain: sp.Basic) -> Region:
    conditions = [each for each in items(domain) if not each.is_Symbol]
    sizes = sizes_of(scope, [each.name for each in variables], sp.Tuple(body, domain))
    return scope.world.remembered(
        (domain, *sizes.items(), scope.edition), lambda: Region(scope, sizes, conditions)
    )


def ranging(scope: Scope, node: sp.Basic) -> tuple[sp.Basic, Region]:
    """Return the function under a supremum or a minimum, and the set that its parameters range over."""
    if kind(node) not in ("Sup", "Extremum"):
        raise Unknown("it is no extremum over parameters")
    body, variables, domain = node.args if kind(node) == "Sup" else (node.args[1], *_range_of(scope, node))
    if not all(each.is_Symbol for each in _variables(variables)):
        raise Unknown("it is no extremum over parameters")
    return body, _region(scope, body, _variables(variables), domain)


def _variables(variables: sp.Basic) -> list[sp.Basic]:
    names = [each.args[0] if chain_operator(each) else each for each in items(variables)]
    return [part for each in names for part in (each.args if kind(each) in ("Row", "Listing") else [each])]


def _over_parameters(scope: Scope, body: sp.Basic, variables: list[sp.Basic], domain: sp.Basic) -> Array:
    region = _region(scope, body, variables, domain)
    if len(scope.shape) == 1:  # a mean in which no parameter occurs is simulated once, before the search
        means = [k for k in nodes(body, "Expectation") if not expanded(scope, k).find(region.moves)]
        if values := {mean: fixed(scope.value(mean)) for mean in means}:
            shape = (REPEATS,) if scope.trace.is_simulated else scope.shape
            scope = replace(scope, shape=shape, pins={**scope.pins, **values})

    def solve(part: sp.Basic) -> Array:
        def objective(at: Array) -> Array:
            inner, _ = scope.axis(len(at))
            points = at.reshape(len(at), *(scope.shape if at.shape[1] > 1 else [1] * len(scope.shape)), -1)
            return _flat(scope, inner.along(inner.bound(region.names(points)).value(part)), 1)[..., 0]

        work = prod(scope.shape)
        if nodes(part, "Total", "Indexed"):
            work *= scope.world.size or 1
        best = supremum(scope, region, objective, degree(scope.definitions, part, region.moves) <= 1, work)
        return best.reshape(*scope.shape, 1)

    return _split_absolute_value(scope, body, region.moves, solve)


def points_of(scope: Scope) -> fa.Points:
    """Return the scope's sample, or a sample for each position along its axes."""
    x, y = scope.table("x"), scope.tables.get("y")
    which = _flat(scope, x.which)[:, 0] if len(x.cells) > 1 else np.zeros(1, int)
    return fa.Points(x.cells[which], None if y is None or len(y.cells) != len(x.cells) else y.cells[which])


def _predicting(scope: Scope, name: str, at: Callable[[Scope, Array], Array]) -> Scope:
    """Return a scope in which f(x_i) and f_i are computed by `at` from the index of the point."""

    def meaning(inner: Scope, node: sp.Basic) -> Array:
        point = node if kind(node) == "Indexed" else node.args[1]
        if kind(point) != "Indexed":
            raise Unknown("a member of a class is applied to what is not a point of the sample")
        if "x" in inner.tables:
            inner.entry("x", point.indices[0])  # which refuses a point that the sample lacks
        return at(inner, ar.positions(inner.value(point.indices[0])))

    return scope.knowing(name, meaning)


def _weights(scope: Scope, body: sp.Basic, name: str, moves: Test) -> Array:
    """Return the coefficients of an affine function of the predictions, with axes (point, ..., 1)."""
    if kind(body) == "Total":
        inner = scope.counting(body.args[1].name, 1, last_index(scope, body.args[2]))
        low = _predicting(inner, name, lambda *_: ar.ZERO).value(body.args[0])
        high = _predicting(inner, name, lambda *_: ar.ONE).value(body.args[0])
        return inner.along(ar.subtract(high, low))
    moving = [part for part in body.args if degree(scope.definitions, part, moves)]
    if kind(body) not in ("Product", "Terms", "Row", "Over"):
        raise Unknown("the weights of the predictions cannot be read off")
    weights = ar.add(*(_weights(scope, part, name, moves) for part in moving))
    if kind(body) in ("Terms", "Row"):
        return weights
    return ar.multiply(
        weights, scope.value(body.func(*(1 if part in moving else part for part in body.args)))
    )


def _over_members(scope: Scope, body: sp.Basic, name: str, family: fa.Family) -> Array:
    def moves(node: sp.Basic) -> bool:
        return bool(kind(node) in ("Call", "Indexed") and str(node.args[0]) == name)

    def solve(part: sp.Basic) -> Array:
        if degree(scope.definitions, part, moves) == 1 and nodes(part, "Total"):
            weights = _flat(scope, _weights(scope, part, name, moves), 1)[..., 0].T
            rest = _predicting(scope, name, lambda *_: ar.ZERO).value(part)
            return ar.add(rest, family.support(scope, weights, points_of(scope)).reshape(*scope.shape, 1))
        points = points_of(scope) if "x" in scope.tables else None
        rows = None
        if points and len(points.x) == 1 and not nodes(part, "Risk", "Expectation"):
            rows = (family.listed_rows if isinstance(family, fa.Formula) else family.rows)(scope, points)
        if rows is not None:
            inner, which = scope.axis(len(rows))
            return ar.peak(
                inner.along(_predicting(inner, name, lambda _, index: rows[which, index]).value(part))
            )
        if not isinstance(family, fa.Formula) or len(scope.shape) > 1 or nodes(part, "Risk", "Expectation"):
            raise Unknown("the members of this class cannot be searched")
        region = family.region(scope)

        def objective(at: Array) -> Array:
            inner = member(scope.axis(len(at))[0], name, family, region.names(at))
            return inner.along(inner.value(part))[..., 0]

        return supremum(scope, region, objective, False, scope.world.size or 1)[:, None]

    return _split_absolute_value(scope, body, moves, solve)


def member(scope: Scope, name: object, family: fa.Formula, parameters: Mapping[str, Array]) -> Scope:
    """Return a scope in which the name stands for the hypothesis with these parameters."""

    def meaning(inner: Scope, node: sp.Basic) -> Array:
        point = sp.IndexedBase("x")[node.indices] if kind(node) == "Indexed" else node.args[1]
        return family.predict(inner, parameters, inner.value(point))

    return scope.knowing(name, meaning)


def _in_signs(scope: Scope, family: fa.Family) -> fa.Family:
    """Recode a classifier's two outputs as -1 and +1."""
    if not (pair := output_pair(scope, family)):
        return family
    low, high = sorted(sp.Rational(str(end.item())) for end in pair)
    doubled = nt.Product(2, F)
    if family.outputs(scope):
        return Mapped(nt.Over(nt.Terms(doubled, -low - high), high - low), {"f": family})
    return Mapped(
        nt.Cases(1, nt.Chain(doubled, ">", low + high), -1), {"f": family}
    )  # the pair may be rounded


def _maximum(scope: Scope, body: sp.Basic, variables: sp.Basic, domain: sp.Basic) -> Array:
    condition, *others = items(domain)
    if (
        not others
        and chain_operator(condition) == "∈"
        and (
            nodes(condition.args[2], "Script")
            or condition.args[0] in [k.args[0] for k in nodes(body, "Call")]
        )
    ):
        name, family = condition.args[0].name, family_of(scope, condition.args[2])
        if name == "h" and scope.world.problem.ask != "erm":  # the letter for a labeling
            family = _in_signs(scope, family)
        return _over_members(scope, body, name, family)
    names = _variables(variables)
    if not all(each.is_Symbol for each in names):
        return scope.world.meanings["extremum over others"](scope, nt.Sup(body, variables, domain))
    return _over_parameters(scope, body, names, domain)


def _range_of(scope: Scope, node: sp.Basic) -> tuple[sp.Basic, sp.Basic]:
    """Return the variables of a minimum, and their conditions."""
    mark, _, under = node.args
    if mark.name not in ("min", "inf"):
        raise Unknown("a minimiser is not a number")
    if not nodes(under, "Chain") and all(each.is_Symbol for each in items(under)):
        family = declared_family(scope.world)  # the parameters range over what the class declares
        stems = {
            each.name if each.name in getattr(family, "sizes", ()) else coordinate(each.name)[0]
            for each in items(under)
        }
        if isinstance(family, fa.Formula) and under.is_Symbol and not (region := family.region(scope)).limits:
            whole = nt.Chain(under, "∈", nt.Power(nt.Mark("R"), region.size))  # all the weights as one vector
            return whole, whole
        if not isinstance(family, fa.Formula) or stems != family.sizes.keys():
            raise Unknown("it is not plain what the minimum ranges over")
        return nt.Listing(*map(sp.Symbol, family.sizes)), nt.Listing(*family.conditions)
    return under, under


def extremum(scope: Scope, node: sp.Basic) -> Array:
    inner = replace(scope, trace=Trace())
    least = -_maximum(inner, nt.Product(-1, node.args[1]), *_range_of(scope, node))
    scope.trace.absorb(
        replace(inner.trace, may_be_higher=inner.trace.may_be_lower, may_be_lower=inner.trace.may_be_higher)
    )
    return least


def _supremum_for_signs(scope: Scope, _: sp.Basic) -> Array:
    return scope.value(own_correlation(scope))


MEANINGS: Mapping[str, Meaning] = MappingProxyType(
    {
        "Sup": lambda scope, node: _maximum(scope, *node.args),
        "MaxOf": lambda scope, node: _maximum(scope, node.args[0], node.args[1], node.args[1]),
        "S()": _supremum_for_signs,
    }
)
