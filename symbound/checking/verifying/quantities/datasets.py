"""Means over the datasets that a class is fitted to by least squares."""

from dataclasses import dataclass

import numpy as np
import sympy as sp

from symbound.checking.verifying.classes import families as fa
from symbound.checking.verifying.evaluation import arithmetic as ar
from symbound.checking.verifying.evaluation.arithmetic import Array, Unknown
from symbound.checking.verifying.evaluation.forms import DATA, C, F, X, Y, nodes
from symbound.checking.verifying.evaluation.scope import Meaning, Scope, once
from symbound.checking.verifying.problems.declared import declared_family
from symbound.checking.verifying.problems.drawing import draw
from symbound.checking.verifying.quantities.averages import REPEATS, average
from symbound.checking.verifying.quantities.fitting import design, least_squares
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st

_DATASETS = 512  # in each repeat
FITTED, OPTIMAL = st.Sub(F, DATA), st.Star(F)


@dataclass(frozen=True)
class Spread:
    """Terms as (dataset, repeat), whose means are the quantities."""

    total: Array
    variance: Array
    training: Array
    bias_and_noise: Array
    weights: Array  # with the parameters along a last axis


def spread(scope: Scope) -> Spread:
    return once(scope.world.shared, ("spread", scope.world.key), lambda: _spread(scope))


def _spread(scope: Scope) -> Spread:
    """Two fits to independent datasets meet the same test point, so each term is unbiased."""
    world, size = scope.world, scope.world.size or 0
    if not 0 < size <= 400 or world.problem.data.keys() & {"points", "design"}:
        raise Unknown("fits of this kind are not repeated")
    family, count = declared_family(world), min(_DATASETS, 3000 // size)
    given = (
        {"x": np.tile(ar.floats(world.values["x"]), (count * REPEATS, 1))}
        if "at" in world.problem.data
        else None
    )
    test = draw(world, count, REPEATS, 9, given)
    offset, features = design(scope, family, test.x[:, None])
    errors, training, fits = [], [], []
    for purpose in (10, 11):
        drawn = draw(world, 1, count * REPEATS * size, purpose)
        x, y = (values.reshape(count * REPEATS, size, -1) for values in (drawn.x, drawn.names["y"]))
        weights, (fixed, seen) = least_squares(scope, family, fa.Points(x, y)), design(scope, family, x)
        errors.append(offset[:, 0] + (features[:, 0] * weights).sum(-1) - test.names["y"][:, 0])
        fits.append(weights)
        training.append(((fixed + (seen * weights[:, None]).sum(-1) - y[..., 0]) ** 2).mean(-1))
    first, second = errors
    terms = (first**2 + second**2) / 2, (first - second) ** 2 / 2, np.mean(training, axis=0), first * second
    return Spread(*(each.reshape(count, REPEATS, -1) for each in (*terms, np.mean(fits, axis=0))))


def _term(name: str) -> Meaning:
    def meaning(scope: Scope, _: sp.Basic) -> Array:
        terms = getattr(spread(scope), name)
        scope.trace.is_simulated = True
        average(scope, spread(scope).total)  # so that its tails count too
        return average(scope, terms)

    return meaning


def tail_index(scope: Scope) -> float:
    """Hill's estimate, from the largest squared differences between two fits."""
    terms = np.sort(spread(scope).variance, axis=None)
    largest = terms[-(len(terms) // 40) :]
    return float(1 / np.log(largest[1:] / largest[0]).mean()) if largest[0] > 1e-12 else np.inf


def mean_predictor(scope: Scope, node: sp.Basic) -> Array:
    if len(scope.shape) > 1:
        raise Unknown("it would take one simulation inside another")
    offset, features = design(
        scope, declared_family(scope.world), scope.value(node.args[1]).reshape(1, 1, -1)
    )
    scope.trace.is_simulated = True
    return average(scope, offset + spread(scope).weights @ features[0].T)


def _bias(scope: Scope, node: sp.Basic) -> Array:
    noise = scope.value(_averaged(scope, nt.Call(nt.Mark("Var"), nt.Chain(Y, "|", X))))
    return ar.subtract(_term("bias_and_noise")(scope, node), noise)


def _averaged(scope: Scope, term: sp.Basic) -> sp.Basic:
    """Over x, unless the problem is about one point."""
    return term if "at" in scope.world.problem.data else st.Expectation(term, X)


def over_datasets(scope: Scope, node: sp.Basic) -> Array:
    """The means over datasets that have a name. They are known by how they are written."""
    point = X
    if "at" in scope.world.problem.data:
        point = next(k.args[1] for k in nodes(node, "Call") if nodes(k.args[0], "Sub", "Overline"))
    fit, mean, best = (nt.Call(each, point) for each in (FITTED, st.Overline(F), OPTIMAL))
    known = {
        st.Expectation(nt.Power(nt.Terms(fit, nt.Product(-1, Y)), 2)): _term("total"),
        st.Expectation(st.Risk(C, FITTED), DATA): _term("total"),
        st.Expectation(st.EmpiricalRisk(C, FITTED), DATA): _term("training"),
        _averaged(scope, nt.Call(nt.Mark("Var"), fit)): _term("variance"),
        _averaged(scope, nt.Power(nt.Terms(mean, nt.Product(-1, best)), 2)): _bias,
    }
    for form, meaning in known.items():
        if str(form) == str(node):
            return meaning(scope, node)
    raise Unknown("it would take a fit to every dataset")
