"""Evaluate sums, maxima and integrals over an index or a variable."""

from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType

import numpy as np
import sympy as sp

from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown, Wrong
from symbound.checking.verifying.evaluation.node_inspection import (
    chain_operator,
    kind,
    mark_name,
    names_in,
    nodes,
)
from symbound.checking.verifying.evaluation.scope import Meaning, Nested, Rows, Scope

_OVERFLOWING = 1e200
_ONE_BY_ONE = 20  # the most terms that get a simulation each


def last_index(scope: Scope, node: sp.Basic) -> int:
    """Evaluate an upper limit. The problem's sample size stands for the instance's, which may differ."""
    if node.is_Integer and node == scope.world.problem.size and scope.world.size:
        return scope.world.size
    return ar.whole(scope.value(node))


def _over(scope: Scope, term: sp.Basic, index: sp.Symbol, first: int, last: int) -> Array:
    inner = scope.counting(index.name, first, last)
    try:
        return inner.along(inner.value(term))
    except Nested:
        if len(scope.shape) > 1 or last - first >= _ONE_BY_ONE:
            raise
    each = (scope.bound({index.name: ar.number(k)}).value(term) for k in range(first, last + 1))
    return np.array(np.broadcast_arrays(*map(ar.floats, each)))


def _added(scope: Scope, terms: Array) -> Array:
    if not ar.is_precise(terms) and terms.size < 100_000:
        scope.trace.scale = max(scope.trace.scale, np.abs(terms[np.isfinite(terms)]).max(initial=0))
    return terms.sum(axis=0) if len(terms) else ar.ZERO


def _on_pattern(scope: Scope, term: sp.Basic, index: sp.Symbol, last: sp.Basic) -> Scope | None:
    """For a sample too large to draw, return a scope on the few points that it repeats.

    Return None unless the term depends on one point alone and the index runs over the whole sample.
    """
    points = nodes(term, "Indexed")
    if not (pattern := scope.world.pattern) or not points or scope.tables.keys() & {"x", "sigma"}:
        return None
    if (
        index.name in names_in(term.xreplace(dict.fromkeys(points, sp.S.One)))
        or last_index(scope, last) != scope.world.size
    ):
        return None
    return replace(scope, tables={name: Rows(k[None]) for name, k in zip("xy", pattern) if k is not None})


def _up_to(scope: Scope, term: sp.Basic, index: sp.Symbol, first: int, last: sp.Basic) -> Array:
    """Sum the term up to `last`, which has several values at once inside a maximum over it."""
    if few := _on_pattern(scope, term, index, last):
        count = few.table("x").cells.shape[1]
        times = ar.number(last_index(scope, last), count)
        return ar.multiply(times, _added(scope, _over(few, term, index, first, count)))
    if last.is_Integer or (ends := scope.value(last)).size == 1:
        return _added(scope, _over(scope, term, index, first, last_index(scope, last)))
    inner = scope.counting(index.name, first, ar.whole(ar.floats(ends).max(keepdims=True)))
    is_in = ar.floats(inner.names[index.name]) <= ar.floats(ends)
    return _added(scope, inner.along(ar.choose(is_in, inner.value(term), ar.ZERO)))


def _total(scope: Scope, node: sp.Basic) -> Array:
    term, index, last = node.args
    return _up_to(scope, term, index, 1, last)


def _sum(scope: Scope, node: sp.Sum) -> Array:
    *others, (index, first, last) = node.limits
    term = sp.Sum(node.function, *others) if others else node.function
    return _up_to(scope, term, index, ar.whole(scope.value(first)), last)


def _terms(scope: Scope, node: sp.Basic) -> Array:
    """Add up terms. In a + … + b, what differs between a and b counts up from the one to the other."""
    if len(node.args) != 3 or mark_name(node.args[1]) != "…":
        return ar.add(*map(scope.value, node.args))
    first, _, last = node.args
    differing = [k for k, (a, b) in enumerate(zip(first.args, last.args)) if a != b]
    if kind(first) == kind(last) == "Binomial" and len(differing) > 1:
        raise Wrong("the first and the last term of a sum are not of one pattern")
    if first.func != last.func or len(differing) != 1 or not (start := first.args[differing[0]]).is_Integer:
        raise Unknown("it is not plain which terms are left out")
    (place,), index = differing, sp.Symbol("the index")
    term = last.func(*last.args[:place], index, *last.args[place + 1 :])
    return _up_to(scope, term, index, int(start), last.args[place])


def _summation(scope: Scope, node: sp.Basic) -> Array:
    term, condition = node.args
    if chain_operator(condition) != "≤" or len(condition.args) != 5 or not condition.args[2].is_Symbol:
        return scope.world.meanings["sum over outcomes"](scope, node)
    first, last = scope.value(condition.args[0]), scope.value(condition.args[4])
    ends = -ar.whole(ar.floor(-first)), ar.whole(ar.floor(last)) - (condition.args[3].name == "<")
    return _added(scope, _over(scope, term, condition.args[2], *ends))


def _peak(scope: Scope, node: sp.Basic) -> Array:
    term, index, last = node.args
    if few := _on_pattern(scope, term, index, last):
        return ar.peak(_over(few, term, index, 1, few.table("x").cells.shape[1]))
    return ar.peak(_over(scope, term, index, 1, last_index(scope, last)))


def _integral(scope: Scope, node: sp.Basic) -> Array:
    """Integrate by the double exponential rule at two spacings, which disagree on a kink or a jump."""
    body, variable, *ends = node.args
    low, high = (ar.floats(scope.value(end)) for end in ends)
    inner, positions = scope.axis(1601)
    t = (positions - 800) / 256
    share = 1 / (1 + np.exp(-np.pi * np.sinh(t)))
    slope = np.pi * np.cosh(t) * share * (1 - share) / 256
    is_endless = np.isinf(low).any() or np.isinf(high).any()
    low, high = (np.arctan(end) if is_endless else end for end in (low, high))
    places, slope = low + (high - low) * share, slope * (high - low)
    if is_endless:
        places, slope = np.tan(places), slope / np.cos(places) ** 2
    terms = inner.along(ar.floats(inner.bound({variable.name: places}).value(body)) * slope)
    if (known := np.nan_to_num(terms, nan=0)).min() >= 0 and (known.sum(0) > _OVERFLOWING).all():
        scope.trace.may_be_higher = True  # what comes before the overflow is a lower bound
        return np.full(terms.shape[1:], _OVERFLOWING)
    if not np.allclose(terms.sum(0), 2 * terms[::2].sum(0), rtol=1e-8, atol=1e-12):
        raise Unknown("an integral does not settle")
    return terms.sum(0)  # type: ignore[no-any-return]


MEANINGS: Mapping[str, Meaning] = MappingProxyType(
    {
        **dict.fromkeys(("Peak", "MaxOver"), _peak),
        "Terms": _terms,
        "Total": _total,
        "Sum": _sum,
        "Summation": _summation,
        "Integral": _integral,
    }
)
