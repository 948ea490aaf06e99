"""Simulate means over training sets, such as bias and variance, by fitting the class to each."""

from dataclasses import dataclass, replace

import numpy as np
import sympy as sp

from symbound.checking.verifying.classes import function_families as fa
from symbound.checking.verifying.classes.supremum_search import TooLong, search
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown
from symbound.checking.verifying.evaluation.node_inspection import DATA, C, F, X, Y, kind, nodes
from symbound.checking.verifying.evaluation.scope import Meaning, ProblemInstance, Scope, Trace, once
from symbound.checking.verifying.problems.cost_formula import cost_at
from symbound.checking.verifying.problems.declared_families import declared_family, formula_of
from symbound.checking.verifying.problems.random_outcomes import draw
from symbound.checking.verifying.problems.recoding import as_read
from symbound.checking.verifying.quantities.mean_values import REPEATS, average, tail_of
from symbound.checking.verifying.quantities.refits import design, fit_objective, least_squares
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st

_DATASETS = 512  # in each repeat
_FACTORS = 4
FITTED, OPTIMAL = st.Sub(F, DATA), st.Star(F)


@dataclass(frozen=True)
class Spread:
    """Simulated terms with axes (dataset, repeat). Their means are the quantities that they are named for."""

    total: Array
    variance: Array
    training: Array
    bias_and_noise: Array
    prediction: Array  # at the instance's own x
    trace: Trace
    weights: Array | None  # of two fits by least squares, with axes (fit, dataset, repeat, weight)


def spread(scope: Scope) -> Spread:
    return once(scope.world.shared, ("spread", scope.world.key), lambda: _affordable(scope.world))


def _affordable(world: ProblemInstance) -> Spread:
    if not 0 < (size := world.size or 0) <= 2000 or world.problem.data.keys() & {"points", "design"}:
        raise Unknown("fits of this kind are not repeated")
    try:
        return _spread(world.scope(), size, int(np.clip(3000 // size, 32, _DATASETS)))
    except TooLong:
        return _spread(world.scope(), size, max(200 // size, 4))


def _spread(scope: Scope, size: int, count: int) -> Spread:
    """Simulate the terms. Two fits to independent datasets share a test point, so each term is unbiased."""
    world = scope.world
    own = np.tile(ar.floats(world.values["x"]), (count * REPEATS, 1))
    test = draw(world, count, REPEATS, 9, {"x": own} if "at" in world.problem.data else None)
    label, fits, training, weights = ar.floats(as_read(world, test.names["y"])), [], [], []
    for purpose in (10, 11):
        drawn = draw(world, 1, count * REPEATS * size, purpose)
        x, y = (
            ar.floats(k).reshape(count * REPEATS, size, -1)
            for k in (drawn.x, as_read(world, drawn.names["y"]))
        )
        places = np.concatenate([x, test.x[:, None], own[:, None]], 1)
        predictions, fitted = _fitted(scope, fa.Points(x, y), places)
        weights += [] if fitted is None else [fitted.reshape(count, REPEATS, -1)]
        fits.append(predictions[:, size:])
        training.append(ar.floats(cost_at(scope, predictions[:, :size, None], y)).mean(1))
    first, second = (each[:, :1] for each in fits)
    total = np.mean([ar.floats(cost_at(scope, each, label)) for each in (first, second)], axis=0)
    terms = (
        total,
        (first - second) ** 2 / 2,
        np.mean(training, 0),
        (first - label) * (second - label),
        np.mean(fits, 0)[:, 1],
    )
    both = np.array(weights) if len(weights) == 2 else None
    return Spread(*(each.reshape(count, REPEATS, 1) for each in terms), scope.trace, both)  # type: ignore[call-arg]


def training_cost(scope: Scope, sample: fa.Points) -> Array:
    """Return the mean cost on one sample of the fit to it."""
    assert sample.y is not None
    rough = fa.Points(ar.floats(sample.x), ar.floats(sample.y))
    predictions, _ = _fitted(scope, rough, rough.x)
    scope.trace.scale = max(scope.trace.scale, float(np.mean(ar.floats(sample.y) ** 2)))
    return ar.floats(cost_at(scope, predictions[..., None], ar.floats(sample.y))).mean().reshape(1)  # type: ignore[no-any-return]


def _fitted(scope: Scope, samples: fa.Points, places: Array) -> tuple[Array, Array | None]:
    """Fit each sample, and predict at its row of `places`, which begins with the sample's own points.

    A fit by least squares comes with its weights.
    """
    family = declared_family(scope.world)
    assert samples.y is not None
    try:
        weights, (offset, features) = least_squares(scope, family, samples), design(scope, family, places)
        return offset + (features * weights[:, None]).sum(-1), weights
    except Unknown:
        distinct, where = fa.Points(places).distinct()
    if max(distinct.x.shape[1], len(np.unique(samples.y))) > fa.LISTED_POINTS:
        formula = formula_of(scope)
        _, at = search(formula.region(scope), fit_objective(scope, formula, samples), samples.x.size)
        scope.trace.may_be_lower = scope.trace.may_be_higher = True
        return ar.floats(formula.predictions(scope, at[None], fa.Points(places))[0]), None
    rows = ar.floats(family.rows(scope, fa.Points(ar.rationals(distinct.x))))
    if not isinstance(family, fa.Formula) or family.region(scope).members is None:
        rows = np.unique(rows, axis=0)  # a tie goes to the lower outputs, and in a list to the first
    # Each labelled point as one complex number, which sorts far quicker than a row does.
    kinds, which = np.unique(where[:, : samples.y.shape[1]] + 1j * samples.y[..., 0], return_inverse=True)
    counts = (which.reshape(len(where), -1, 1) == np.arange(len(kinds))).sum(1)
    counts, dataset = np.unique(counts, return_inverse=True, axis=0)
    if len(counts) * len(rows) > ar.CELLS:
        raise Unknown("there are too many datasets to fit")
    costs = (
        counts
        @ ar.floats(cost_at(scope, rows[:, kinds.real.astype(int), None], kinds.imag[:, None]))[..., 0].T
    )
    has_ties = (
        (costs <= costs.min(-1, keepdims=True) + 1e-9).sum(-1) > 1
    ).any()  # which erm may break otherwise
    scope.trace.may_be_lower = scope.trace.may_be_higher = scope.trace.may_be_higher or bool(has_ties)
    return rows[costs.round(9).argmin(-1)[dataset.reshape(-1, 1)], where], None


def _term(name: str) -> Meaning:
    def meaning(scope: Scope, _: sp.Basic) -> Array:
        terms = getattr(spread(scope), name)
        scope.trace.absorb(replace(spread(scope).trace, is_simulated=True))
        average(scope, spread(scope).total)  # so that its tails count too
        return average(scope, terms)

    return meaning


def tail_index(scope: Scope) -> float:
    """Return Hill's estimate of the tail index, from the largest squared differences between two fits."""
    return tail_of(spread(scope).variance)[0]


def _weights(scope: Scope) -> Array:
    if (weights := spread(scope).weights) is None:
        raise Unknown("only the weights of a fit by least squares are simulated")
    _term("total")(scope, DATA)  # so that the trace tells of the simulation and its tails
    return weights


def weight_moment(scope: Scope, node: sp.Basic) -> Array:
    """Evaluate a mean, a variance or a covariance of the fitted weights."""
    region = formula_of(scope).region(scope)
    fits = [replace(scope, shape=each.shape[:2]).bound(region.names(each)) for each in _weights(scope)]
    if kind(node) == "Expectation":
        return average(scope, ar.floats(fits[0].along(fits[0].value(node.args[0]))))
    gaps = [np.subtract(*(ar.floats(fit.value(each)) for fit in fits)) for each in node.args[1:]]
    return average(scope, gaps[0] * gaps[-1] / 2)


def mean_predictor(scope: Scope, node: sp.Basic) -> Array:
    x = ar.stack(map(scope.value, node.args[1:]))
    if len(scope.shape) == 1 and not ar.order(x, scope.world.values["x"]).any():
        return _term("prediction")(scope, node)
    family = formula_of(scope)
    return family.predict(scope, family.region(scope).names(_weights(scope).mean((0, 1))), x)


def optimal_predictor(scope: Scope, node: sp.Basic) -> Array:
    """Under the squared cost it is the mean of the label, given the point."""
    x = ar.stack(map(scope.value, node.args[1:]))
    return scope.bound({"x": x}).value(st.Expectation(nt.Chain(Y, "|", X)))


def _bias(scope: Scope, node: sp.Basic) -> Array:
    noise = scope.value(_averaged(scope, nt.Call(nt.Mark("Var"), nt.Chain(Y, "|", X))))
    return ar.subtract(_term("bias_and_noise")(scope, node), noise)


def _averaged(scope: Scope, term: sp.Basic) -> sp.Basic:
    """Wrap the term in a mean over x, unless the problem is about one point."""
    return term if "at" in scope.world.problem.data else st.Expectation(term, X)


def over_datasets(scope: Scope, node: sp.Basic) -> Array:
    """Evaluate one of the standard means over datasets, which is recognised by how it is written."""
    point = (X,)
    if "at" in scope.world.problem.data:
        point = next(k.args[1:] for k in nodes(node, "Call") if nodes(k.args[0], "Sub", "Overline"))
    fit, mean, best = (nt.Call(each, *point) for each in (FITTED, st.Overline(F), OPTIMAL))
    known = {
        st.Expectation(nt.Power(nt.Terms(fit, nt.Product(-1, Y)), 2)): _term("total"),
        st.Expectation(st.Risk(C, FITTED), DATA): _term("total"),
        st.Expectation(st.EmpiricalRisk(C, FITTED), DATA): _term("training"),
        _averaged(scope, nt.Call(nt.Mark("Var"), fit)): _term("variance"),
        _averaged(scope, nt.Power(nt.Terms(mean, nt.Product(-1, best)), 2)): _bias,
    }
    named = node.xreplace(
        {each.args[0]: C for each in nodes(node, "Risk", "EmpiricalRisk")}
    )  # C may be taken
    for form, meaning in known.items():
        if str(form) == str(named):
            return meaning(scope, node)
    if node.has(FITTED):
        raise Unknown("it would take a fit to every dataset")
    if kind(node) != "Power":
        return scope.world.meanings[kind(node)](scope, node)
    if not (node.args[1].is_Integer and 0 < node.args[1] <= _FACTORS):
        raise Unknown("a power of a simulated mean is biased")
    # Each factor from draws of its own, since a power of one estimate is biased.
    worlds = (replace(scope.world, seed=scope.world.seed + k, memory={}) for k in range(node.args[1]))
    return ar.multiply(*(replace(scope, world=each).value(node.args[0]) for each in worlds))
