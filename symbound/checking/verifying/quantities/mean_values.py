"""Means over signs, samples and points: by enumeration where that is short, and else by simulation."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import combinations_with_replacement, product
from math import comb, factorial, prod
from types import MappingProxyType

import numpy as np
import sympy as sp
from flint import arb, fmpq, fmpz_poly

from symbound.checking.verifying.classes.supremum_search import TooLong
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown
from symbound.checking.verifying.evaluation.node_inspection import (
    CLASS,
    F,
    N,
    chain_operator,
    items,
    kind,
    mark_name,
    names_in,
    nodes,
)
from symbound.checking.verifying.evaluation.scope import Meaning, Nested, ProblemInstance, Rows, Scope, Trace
from symbound.checking.verifying.evaluation.sums_and_integrals import last_index
from symbound.checking.verifying.evaluation.symbolic_checks import degree
from symbound.checking.verifying.problems import listed_outcomes
from symbound.checking.verifying.problems.drawn_samples import any_points
from symbound.checking.verifying.problems.random_outcomes import draw, draw_from
from symbound.checking.verifying.problems.recoding import as_read, is_recoded
from symbound.derivation import notation as nt
from symbound.derivation.indices import INPUT, POINT, SIGMA
from symbound.derivation.notation import probability_nodes as st

EXACT_SIGNS = 8  # for up to this many points, sign vectors are enumerated in rationals
LISTED_SIGNS = 12
REPEATS = 16
_UNSEEN_MARGIN = 3
_DRAWN_CELLS, _SEARCHED_CELLS = 200_000, 1000  # entries of all samples, without and with a search in each


def correlation(hypotheses: sp.Basic, convention: object) -> sp.Expr:
    """Return the notation that defines the supremum for given signs, in this convention."""
    total = nt.Total(nt.Product(SIGMA[POINT], nt.Call(F, INPUT[POINT])), POINT, N)
    scale = nt.Over(2 if convention == "bartlett-mendelson" else 1, N)
    body = nt.Product(scale, total if convention in (None, "standard") else nt.Bars(total))
    return nt.Sup(body, nt.Listing(F), nt.Chain(F, "∈", hypotheses))


def own_correlation(scope: Scope, hypotheses: sp.Basic = CLASS) -> sp.Expr:
    """Return `correlation` in the problem's own convention."""
    return correlation(hypotheses, scope.world.problem.data.get("convention"))


def all_signs(size: int) -> Array:
    signs = np.array(list(product((-1.0, 1.0), repeat=size)))[..., None]
    return ar.rationals(signs) if size <= EXACT_SIGNS else signs


def drawn_signs(world: ProblemInstance, count: int, size: int) -> Array:
    """Return `count` random sign vectors of this size, in the shape that `all_signs` has."""
    return world.random(3).choice([-1.0, 1.0], (count, size, 1))


def _size(scope: Scope) -> int:
    if scope.world.size is None or scope.world.size > 50_000:
        raise Unknown("the sample is too large to simulate")
    return scope.world.size


def _repeated(scope: Scope, count: int) -> tuple[Scope, Array]:
    """Return a scope with an axis of draws and an outermost axis of repeats, and the index of each draw."""
    if len(scope.shape) > 1:
        raise Nested("it would take one simulation inside another")
    scope.trace.is_simulated = True
    return replace(scope, shape=(count, REPEATS)), np.arange(count * REPEATS).reshape(count, REPEATS, 1)


def tail_of(sizes: Array) -> tuple[float, Array]:
    """Return Hill's estimate of the tail index, and the largest fortieth of the sizes, its least first."""
    first = sizes.size - sizes.size // 40
    largest = np.partition(sizes, first, axis=None)[first:]
    return float(1 / np.log(largest[1:] / largest[0]).mean()) if largest[0] > 1e-12 else np.inf, largest


def _unseen_share(sizes: Array) -> float:
    """Estimate how far a mean may fall short for want of rare draws. No standard error shows that."""
    index, largest = tail_of(sizes)
    if index >= 2:  # the terms have a variance
        return 0.0
    index = max(index, 1.2)
    usual_maximum = largest[0] * len(largest) ** (1 / index)
    return float(_UNSEEN_MARGIN * usual_maximum * index / (index - 1) / sizes.sum())


def average(scope: Scope, terms: Array, masses: Array | None = None) -> Array:
    if not ar.is_precise(terms):
        sizes = np.abs(terms[np.isfinite(terms)])
        scope.trace.scale = max(scope.trace.scale, sizes.mean() if sizes.size else 0)
        if scope.trace.is_simulated and sizes.size > 500:
            scope.trace.is_erratic |= bool(sizes.max() > 0.02 * sizes.sum())
            scope.trace.unseen = max(scope.trace.unseen, _unseen_share(sizes))
    if masses is None:
        return ar.divide(terms.sum(axis=0), ar.number(len(terms)))
    return ar.multiply(terms, masses).sum(axis=0)  # type: ignore[no-any-return]


def _with(scope: Scope, which: Array, **cells: Array | None) -> Scope:
    tables = {name: Rows(rows, which) for name, rows in cells.items() if rows is not None}
    return replace(scope, tables={**scope.tables, **tables})


def _mean(scope: Scope, node: sp.Basic) -> Array:
    size, body = _size(scope), node.args[0]
    if "drawn signs" in scope.tables:  # the enclosing mean over samples draws the signs too
        return replace(scope, tables={**scope.tables, "sigma": scope.tables["drawn signs"]}).value(body)
    if size <= LISTED_SIGNS:
        inner, which = scope.axis(2**size)
        inner = _with(inner, which, sigma=all_signs(size))
    elif (walked := _walk(scope, body, size)) is not None:
        return walked
    else:
        inner, which = _repeated(scope, int(np.clip(_DRAWN_CELLS // size // REPEATS, 4, 128)))
        inner = _with(inner, which, sigma=drawn_signs(scope.world, which.size, size))
    return average(scope, inner.along(inner.value(body)))


def _is_sign(node: sp.Basic) -> bool:
    return kind(node) == "Indexed" and node.base.name == "sigma"


def _walk(scope: Scope, body: sp.Basic, size: int) -> Array | None:
    """Compute E|Σ a_i σ_i| from the distribution of partial sums. None unless the a_i are short decimals."""
    if kind(body) != "Bars" or len(scope.shape) > 1 or size > 400:
        return None
    if degree(scope.definitions, body.args[0], _is_sign) != 1:
        return None
    inner, which = scope.axis(size + 1)
    inner = _with(inner, which, sigma=ar.rationals(np.eye(size + 1, size, -1)[..., None]))
    values = inner.value(body.args[0]).ravel()
    scaled = np.abs(ar.floats(values[1:] - values[0])) * 1000
    if (
        len(scaled) != size
        or not np.allclose(scaled, np.round(scaled), 0, 1e-7)
        or not 0 < scaled.sum() < 1e12
    ):
        return None
    strides = np.round(scaled).astype(int)
    unit = int(np.gcd.reduce(strides))
    if strides.sum() / unit > 100_000:
        return None
    counts = fmpz_poly([1])
    for stride in strides // unit:
        counts += counts.left_shift(int(stride))
    is_exact = ar.is_exact(values) and all(
        abs(k - values[0]) * 1000 == int(j) for k, j in zip(values[1:], strides)
    )
    start = values[0] if is_exact else ar.rationals(ar.floats(values[:1])).item()
    sums = (start + fmpq((2 * k - counts.degree()) * unit, 1000) for k in range(counts.degree() + 1))
    mean = np.array([sum(count * abs(each) for count, each in zip(counts.coeffs(), sums)) / 2**size], object)
    return mean if is_exact else ar.floats(mean)


def _complexity(scope: Scope, node: sp.Basic) -> Array:
    return scope.value(nt.Mean(own_correlation(scope, node.args[0])))


def _expected_complexity(scope: Scope, node: sp.Basic) -> Array:
    if last_index(scope, node.args[1]) != scope.world.size:
        raise Unknown("it concerns a sample of another size")
    return scope.value(st.Expectation(nt.Complexity(node.args[0]), nt.Script("D")))


def expanded(scope: Scope, node: sp.Basic) -> sp.Basic:
    """Return a tuple of the node and the definitions of the names in it, recursively."""
    keys = [*names_in(node), *((mark_name(call.args[0]), 0) for call in nodes(node, "Call"))]
    used = [scope.definitions[key].right for key in keys if key in scope.definitions]
    return sp.Tuple(node, *(expanded(scope, each) for each in used))


def _expectation(scope: Scope, node: sp.Basic) -> Array:
    if scope.world.problem.ask == "falsify" and not scope.pins:
        raise Unknown("the distribution of a counterexample is read only for its answer")
    body, *over = node.args
    whole = expanded(scope, body)
    if scope.pins and body in scope.pins:
        with suppress(Unknown):  # a bound that is the same for every sample is one on their mean
            return replace(scope, tables={}).value(body)
    if chain_operator(body) == "|":
        return scope.world.meanings["conditional mean"](scope, body)
    if clauses := [each for part in over for each in items(part) if chain_operator(each) == "∼"]:
        inner, which = _repeated(scope, 1024)
        drawn = draw_from(scope.world, clauses, len(which), REPEATS).picked(which[..., 0])
        return average(scope, inner.along(inner.bound(drawn).value(body)))
    if nodes(whole, "Indexed", "Complexity", "EmpiricalRisk") or any(nodes(each, "Script") for each in over):
        return _over_samples(scope, body)
    if scope.world.problem.distribution is None or "at" in scope.world.problem.data:
        raise Unknown("no distribution is given")
    if (outcomes := listed_outcomes.listed(scope.world)) is None:
        is_nested = nodes(body, "Expectation", "Extremum") or "Var" in map(mark_name, nodes(body, "Mark"))
        inner, which = _repeated(scope, 256 if is_nested else 1024)
        outcomes = draw(scope.world, len(which), REPEATS)
    else:
        inner, which = scope.axis(len(outcomes.x))
    inner = inner.bound({**outcomes.picked(which[..., 0]), "x": outcomes.x[which[..., 0]]})
    masses = None if outcomes.masses is None else outcomes.masses[which[..., 0]]
    return average(scope, inner.along(inner.value(body)), masses)


def _over_samples(scope: Scope, body: sp.Basic) -> Array:
    if (scope.world.size or 0) * scope.world.dimension > 5000:
        return _over_patterns(scope, body)
    try:
        return _over_drawn_samples(scope, body, _DRAWN_CELLS)
    except TooLong:
        return _over_drawn_samples(scope, body, _SEARCHED_CELLS)


def _over_drawn_samples(scope: Scope, body: sp.Basic, cells: int) -> Array:
    size, world = _size(scope), scope.world
    outcomes = listed_outcomes.listed(world)
    if (
        outcomes is not None
        and size <= LISTED_SIGNS
        and comb(len(outcomes.x) + size - 1, size) * 2**size <= 8000
    ):
        assert outcomes.masses is not None
        signs = all_signs(size)
        samples = np.array(list(combinations_with_replacement(range(len(outcomes.x)), size)))
        orders = [
            ar.number(factorial(size) // prod(map(factorial, np.bincount(row))), len(signs))
            for row in samples
        ]
        masses = ar.multiply(outcomes.masses[samples].prod(axis=1), np.array(orders))
        inner, which = scope.axis(len(samples) * len(signs))
        picks, signs = np.repeat(samples, len(signs), 0), np.tile(signs, (len(samples), 1, 1))
        masses = masses[which[..., 0] // (len(signs) // len(samples))]
        if picks.size > 2000:
            outcomes, signs = (
                listed_outcomes.Outcomes({k: ar.floats(v) for k, v in outcomes.names.items()}),
                ar.floats(signs),
            )
    else:
        inner, which = _repeated(scope, int(np.clip(cells // (size * world.dimension) // REPEATS, 4, 256)))
        # A hypercube over whole samples would make the points of one sample depend on each other.
        outcomes, masses = draw(world, 1, which.size * size), None
        picks = np.arange(which.size * size).reshape(-1, size)
        signs = drawn_signs(world, which.size, size)
    labels = as_read(world, outcomes.names["y"])[picks] if "y" in outcomes.names else None
    inner = _with(inner, which, x=outcomes.x[picks], y=labels, sigma=signs, **{"drawn signs": signs})
    return average(scope, inner.along(inner.value(body)), masses)


def _over_patterns(scope: Scope, body: sp.Basic) -> Array:
    """Let a few repeated points stand for a large sample. That can support a claim, but not refute it."""
    if len(scope.shape) > 1 or scope.world.pattern is None:
        raise Unknown("the sample is too large to simulate")
    scope.trace.absorb(Trace(is_simulated=True, may_be_higher=True, may_be_lower=True))
    worlds = (replace(scope.world, seed=scope.world.seed + k, memory={}) for k in range(REPEATS))
    scopes = (replace(scope, world=replace(each, pattern=any_points(each, 500))) for each in worlds)
    return np.array([ar.floats(each.value(body)).reshape(1) for each in scopes])


def _probability(scope: Scope, node: sp.Basic) -> Array:
    event = node.args[0]
    if (
        chain_operator(event) in ("≤", "≥")
        and kind(law := event.args[0]) == "Call"
        and mark_name(law.args[0]) == "Binomial"
    ):
        from scipy.stats import binom

        if "delta" in scope.world.problem.quantities and (ar.floats(scope.quantity("delta")) < 1e-300).any():
            raise Unknown("a binomial tail as small as δ is beyond the range of floats")
        trials, chance, count = (ar.floats(scope.value(each)) for each in (*law.args[1:], event.args[2]))
        tail = (
            binom.cdf(count, trials, chance)
            if chain_operator(event) == "≤"
            else binom.sf(count - 1, trials, chance)
        )
        # As floats, all small ones would count as equal.
        return np.frompyfunc(arb, 1, 1)(tail)  # type: ignore[no-any-return]
    if "y" in names_in(event) and is_recoded(scope.world):
        raise Unknown("it is not plain whether the label is meant as declared or as recoded")
    if chain_operator(event) == "|":
        return scope.value(
            st.Expectation(nt.Chain(nt.Call(nt.Mark("indicator"), event.args[0]), "|", event.args[2]))
        )
    return scope.value(st.Expectation(nt.Call(nt.Mark("indicator"), event)))


MEANINGS: Mapping[str, Meaning] = MappingProxyType(
    {
        "Mean": _mean,
        "Complexity": _complexity,
        "ExpectedComplexity": _expected_complexity,
        "Expectation": _expectation,
        "Probability": _probability,
    }
)
