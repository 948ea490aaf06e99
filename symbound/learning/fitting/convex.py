"""Fit a linear class under a convex cost.

The minimum is exact where it can be solved for at the cost's kinks, and is otherwise enclosed by duality.
Separable data, on which the infimum of the logistic cost is not attained, is detected too.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.enclosed import between
from symbound.derivation.indices import POINT
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Equation, say
from symbound.errors import UnsupportedError
from symbound.language.numbers import from_python, substitute
from symbound.learning.fitting import exact_matrices as mx
from symbound.learning.fitting.convex_losses import LOSSES, convex_loss_name
from symbound.learning.fitting.duality import ConvexProblem
from symbound.learning.fitting.exact_kink_fit import ActiveSet, ExactMinimum, exact_minimum
from symbound.learning.fitting.family import ClassCase
from symbound.learning.fitting.fit import Fit
from symbound.learning.fitting.fit_notation import (
    FUNCTION,
    at_point,
    readable_value,
    vector,
    written_weights,
)
from symbound.learning.fitting.interior import Interior, is_convex
from symbound.learning.fitting.newton import NewtonStage, newton_stages
from symbound.learning.fitting.set_geometry import (
    contains_mixture,
    contains_point,
    generators_of,
    is_polyhedral,
)
from symbound.learning.fitting.task import TARGET, BestFit
from symbound.lemmas.fitting_lemmas import DUALITY_GAP, SEPARATION, SUBGRADIENT
from symbound.model.sets.parameter_set import ParameterSet
from symbound.numerics import intervals as iv
from symbound.numerics.effort import Guarantee
from symbound.numerics.interrupts import interruptible
from symbound.numerics.interval_evaluation import array_bounds, matrix_bounds
from symbound.numerics.polyhedra import Vector
from symbound.solving.planner import method


def separating_direction(problem: ConvexProblem) -> tuple[Vector, list[int]] | None:
    """Find a direction of the weights that is proved to raise some margins and to leave the rest unchanged.

    Returns the direction and the points whose margin is unchanged, or None if none is found.
    """
    from scipy import sparse
    from scipy.optimize import linprog

    generators = generators_of(problem.sets)[0]
    rays = [
        each.vector
        for each in generators
        if each.is_ray
        and is_polyhedral(problem.sets[each.block])
        and not any(map(sp.Mul, each.vector, problem.ridge))
    ]
    if not rays or not mx.is_rational(rays):
        return None
    features = iv.middle_and_radius(problem.matrix)[0] @ matrix_bounds(rays).low.T
    size = len(problem.task.rows)
    lengths = np.maximum(np.abs(features).max(axis=0), 1e-150)
    found = interruptible(linprog)(
        np.append(np.zeros(len(rays)), -np.ones(size)),
        sparse.hstack([features / lengths, sparse.eye(size)]),
        np.zeros(size),
        bounds=[*[(0, None)] * len(rays), *[(0, 1)] * size],
    )
    if not found.success or -found.fun < 0.5:
        return None
    gains, guess = found.x[len(rays) :] > 0.5, found.x[: len(rays)] / lengths
    rest, used = np.flatnonzero(~gains).tolist(), [ray for ray, share in zip(rays, guess) if share > 0]
    level: list[Vector] = []
    if rest:
        if (columns := problem.exact_columns) is None:
            return None
        level = mx.echelon(mx.inner_products([[column[i] for column in columns[:-1]] for i in rest], used))[0]
    for denominator in (10, 10**3, 10**15):
        rounded = (Fraction(share).limit_denominator(denominator) for share in guess[guess > 0] / guess.max())
        shares = mx.without_part_along(tuple(map(sp.Rational, rounded)), level)
        direction = mx.times(mx.transposed(used), shares)
        falls = iv.matrix_product(problem.matrix, array_bounds(direction)).high < 0
        if falls[gains].all() and min(shares) >= 0:
            return direction, [problem.task.rows[i] for i in rest]
    return None


_EARLY_STAGES, _STAGES_FOR_EXACT = 6, 10
_SHOWN_SLOPES = 12


@dataclass(frozen=True)
class _Enclosure:
    weights: Vector
    lower: float  # on the summed objective; -∞ if no bound was proved
    upper: float


@method(BestFit, Guarantee.EXACT, rank=70)
def convex_fit(task: BestFit) -> Fit | None:
    """Fit a linear class whose cost and sets are convex. Failing an exact minimum, it gives an enclosure."""
    case, proof = task.family.only_case, task.proof
    if case is None or case.linear_form is None or not task.rows:
        return None
    sets = [each for each in case.sets if isinstance(each, ParameterSet) and is_convex(each)]
    kind = convex_loss_name(task.cost)
    if kind is None or len(sets) < len(case.sets):
        return None
    loss, (features, offset) = LOSSES[kind], case.linear_form
    scaled = tuple(loss.scale(TARGET) * feature for feature in features)
    problem = ConvexProblem(task, loss, scaled, loss.argument(offset, TARGET), task.ridges(case), sets)
    fixed = task.fixed_penalty(case)
    found = _solved(problem)
    if isinstance(found, ExactMinimum):
        return _at_kinks(task, case, kind, found)
    attained = True if all(each.is_closed for each in sets) else None
    if kind == "logistic" and found.lower == -np.inf:
        if escape := separating_direction(problem):
            return _not_attained(problem, case, *escape, found)
        attained = None
    point, best = dict(zip(case.parameters, found.weights)), st.Hat(case.weights)
    reason = say(
        "The objective is convex. Newton's method gives allowed weights {}, whose objective is the upper "
        "end. The lower end is the least value of tangents to the cost. Interval arithmetic certifies both.",
        best,
    )
    equations = [Equation(best, vector(found.weights))]
    proof.equals(_range(found, task.size, fixed), DUALITY_GAP, reason, equations=equations)
    return Fit(substitute(case.formula, point), point, case, attained=attained, unique=None)


def _range(found: _Enclosure, size: sp.Expr, fixed: sp.Expr) -> sp.Expr:
    """Enclose the mean objective. The ends are clipped at 0, since none of these costs is negative."""
    return between(*(sp.Rational(max(end, 0.0)) / size + fixed for end in (found.lower, found.upper)))


def _solved(problem: ConvexProblem) -> ExactMinimum | _Enclosure:
    effort, size = problem.task.effort, len(problem.task.rows)
    with np.errstate(all="ignore"):
        features, offsets = (iv.middle_and_radius(each)[0] for each in (problem.matrix, problem.offsets))
        if not max(problem.matrix.size.max(), problem.offsets.size.max()) < 1e100:
            raise UnsupportedError("The data pass the range of a numeric method. Rescale them.")
        lengths = (np.abs(offsets).mean() or 1.0) / np.maximum(np.abs(features).mean(axis=0), 1e-100)
        interior = Interior.of(problem.sets, np.where(np.abs(features).max(axis=0) > 1e-100, lengths, 1.0))
        is_small = features.size <= limits.EXACT_FIT_CELLS or effort.method == "exact"
        seeks_exact = problem.loss.has_kink and effort.tries_exact_first and is_small
        lower, seen, tried = -np.inf, list[NewtonStage](), set()
        for stage in newton_stages(
            problem.loss, features, offsets, problem.penalties.low, interior.barrier, effort.deadline
        ):
            if seeks_exact and seen:
                pattern = ActiveSet.of(problem, interior, seen[-1], stage)
                attempt = pattern, len(seen) > _EARLY_STAGES  # a pattern is retried with a better guess
                if attempt not in tried and (exact := exact_minimum(problem, interior, pattern, stage)):
                    return exact
                tried.add(attempt)
            seen.append(stage)
            lower = max(lower, problem.lower(stage))
            reached = problem.upper(tuple(map(sp.Rational, stage.weights)))
            is_done = reached - max(lower, 0) <= max(effort.tol * reached, effort.atol * size) / 1000
            if is_done and (len(seen) > _STAGES_FOR_EXACT or not seeks_exact):
                break
        weights = _best_weights(problem, interior, seen)
        return _Enclosure(weights, lower, problem.upper(weights))


def _best_weights(problem: ConvexProblem, interior: Interior, seen: Sequence[NewtonStage]) -> Vector:
    """The best weights that are proved to be allowed. Among equally good ones, the shortest decimals."""
    facts, allowed = problem.task.facts, []
    sizes = np.abs(problem.matrix.low).max(axis=0) * np.abs(seen[-1].weights)
    for digits in (3, 7, 10, 13):
        kept = np.where(sizes > sizes.max() * 10.0**-digits, seen[-1].weights, 0.0)
        short = tuple(from_python(float(f"{w:.{digits}g}")) for w in kept)
        allowed += [short] if contains_point(problem.sets, short, facts) else []
    for z in (*(stage.z for stage in reversed(seen)), interior.barrier.start):
        exact = [from_python(float(value)) for value in z]
        is_inside = all(room >= 0 for room in mx.times(interior.slacks, (*exact, sp.S.One)))
        if is_inside and contains_mixture(problem.sets, weights := interior.weights(exact), facts):
            allowed.append(weights)
            break
    if not allowed:
        raise UnsupportedError("No parameter value was found that surely meets the constraints. Loosen them.")
    values = list(map(problem.upper, allowed))
    return next(weights for weights, value in zip(allowed, values) if value <= min(values) * (1 + 1e-14))


def _at_kinks(task: BestFit, case: ClassCase, kind: str, found: ExactMinimum) -> Fit:
    best, prediction = st.Hat(case.weights), at_point(FUNCTION)
    inside = (
        nt.Terms(1, nt.Product(-1, TARGET, prediction)) if kind == "hinge" else nt.Terms(prediction, -TARGET)
    )
    points = [task.rows[i] + 1 for i in found.on_kink]
    reason = say(
        "As a function of {}, the cost of a point has a kink at 0, and is linear on each side. The weights "
        "{} put {} on the kink. Give each point the slope {} of its side or, on the kink, one between {} and "
        "{}. With such slopes, no allowed move of the weights lowers the objective. This is checked exactly.",
        inside,
        best,
        say("points {}" if len(points) > 1 else "point {}", nt.Listing(*points)) if points else "no point",
        sp.IndexedBase(AuxiliarySymbol("s"))[POINT],
        *map(sp.Integer, LOSSES[kind].slopes),
    )
    equations = [Equation(best, vector(found.weights))]
    if len(found.slopes) <= _SHOWN_SLOPES:
        equations.append(Equation(AuxiliarySymbol("s"), vector(found.slopes)))
    value = found.total / task.size + task.fixed_penalty(case)
    task.proof.equals(readable_value(value), SUBGRADIENT, reason, equations=equations)
    point = dict(zip(case.parameters, found.weights))
    ties = {
        False: "Other weights do exactly as well. Among them, round numbers were preferred.",
        None: "Other weights may do as well.",
    }
    remarks = () if found.unique else (say(ties[found.unique]),)
    return Fit(substitute(case.formula, point), point, case, unique=found.unique, remarks=remarks)


def _not_attained(
    problem: ConvexProblem, case: ClassCase, direction: Vector, rest: list[int], whole: _Enclosure
) -> Fit:
    task, fixed = problem.task, problem.task.fixed_penalty(case)
    reason = say(
        "Move {} along {}. That raises the margin {} of {} without end, so their cost falls towards 0, but "
        "never reaches it.",
        written_weights(case), vector(direction),
        nt.Product(TARGET, at_point(FUNCTION)),
        say("{} of the points", len(task.rows) - len(rest)) if rest else "all points",
    )  # fmt: skip
    value = _range(whole, task.size, fixed)
    if rest:
        found = _solved(replace(problem, task=task.on(rest)))
        assert isinstance(found, _Enclosure)
        value = _range(found, task.size, fixed)
        reason += say(
            " The other margins do not change, and the least cost of those points is enclosed by duality."
        )
    elif task.ridge == 0 or contains_point(case.sets, (sp.S.Zero,) * len(direction), task.facts):
        value = fixed
    task.proof.equals(value, SEPARATION, reason)
    remedy = say(
        "The data are separable{}. Bounded weights, or ridge= with a penalised bias, would give a minimiser.",
        " in part" if rest else "",
    )
    return Fit(attained=False, unique=None, remarks=(remedy,))
