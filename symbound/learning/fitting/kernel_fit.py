"""Fit a ball in a kernel's Hilbert space under a convex cost, and enclose the minimum by duality."""

from collections.abc import Sequence

import numpy as np
import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.enclosed import mean_of_total
from symbound.derivation.indices import INPUT, OTHER_POINT, POINT
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.notation.matrix_nodes import Transposed
from symbound.derivation.steps import Equation, Prose, say
from symbound.errors import TooLargeError, UnsupportedError
from symbound.language.numbers import from_python, substitute
from symbound.learning.fitting.convex_losses import LOSSES, Loss, convex_loss_name
from symbound.learning.fitting.fit import Fit
from symbound.learning.fitting.fit_notation import (
    least,
    mean_cost_written,
    vector,
)
from symbound.learning.fitting.newton import Barrier, ball_slack, newton_stages
from symbound.learning.fitting.task import TARGET, BestFit
from symbound.lemmas.fitting_lemmas import DUALITY_GAP, REPRESENTER
from symbound.model.function_classes import KernelClass
from symbound.model.pointwise import at_points
from symbound.numerics import intervals as iv
from symbound.numerics.effort import Guarantee
from symbound.numerics.interval_evaluation import Evaluation, constant_bounds
from symbound.numerics.intervals import Bounds, Floats
from symbound.solving.planner import method
from symbound.suprema.kernel_supremum import check_kernel, kernel_radius

_SHARES = sp.Symbol("a")


@method(BestFit, Guarantee.ENCLOSURE, rank=10)
def best_in_ball(task: BestFit) -> Fit | None:
    declared, proof = task.family.hypotheses, task.proof
    if not isinstance(declared, KernelClass):
        return None
    setting, kind = task.setting, convex_loss_name(task.cost)
    if kind is None:
        raise UnsupportedError(f"A kernel class can be fitted under one of the costs {', '.join(LOSSES)}.")
    if len(task.rows) > limits.KERNEL_FIT_POINTS:
        raise TooLargeError(
            f"A kernel fit is limited to {limits.KERNEL_FIT_POINTS} points. Use fewer of them."
        )
    (entry, checked), radius = check_kernel(declared, setting), kernel_radius(declared, setting)
    point, other = (setting.coordinates(int(setting.dimension), index) for index in (POINT, OTHER_POINT))
    columns = list(map(task.bounds, point))
    down = {x: c[:, None] for x, c in zip(point, columns)}
    found = Evaluation(down | dict(zip(other, columns)))(entry)
    gram = found.broadcast((len(task.rows),) * 2)
    with np.errstate(all="ignore"):
        shares, total = _solved(task, LOSSES[kind], gram, constant_bounds(radius))
    _represent(task, radius, checked)
    exact = [from_python(float(share)) for share in shares]
    reason = say(
        "The objective is convex. Newton's method gives an allowed {}, whose cost is the upper end. The "
        "lower end is the least value of tangents to the cost. Interval arithmetic certifies both.",
        _SHARES,
    )
    proof.equals(
        mean_of_total(total, task.size), DUALITY_GAP, reason, equations=[Equation(_SHARES, vector(exact))]
    )
    centres = zip(*(at_points(setting, x, task.rows) for x in point))
    formula = sp.Add(*(share * substitute(entry, dict(zip(other, c))) for share, c in zip(exact, centres)))
    return Fit(formula, {sp.Symbol(f"a{i}"): share for i, share in enumerate(exact, 1)}, unique=None)


def _represent(task: BestFit, radius: sp.Expr, checked: Sequence[Prose]) -> None:
    a, k, x = _SHARES, AuxiliarySymbol("K"), sp.Symbol("x")
    term = nt.Product(sp.IndexedBase("a")[POINT], nt.Call(AuxiliarySymbol("k"), INPUT[POINT], x))
    norm = nt.Product(Transposed(a), k, a)
    reason = say(
        "It is enough to try {}. With the Gram matrix {}, its predictions are {} and its squared norm is {}.",
        nt.Chain(nt.Call(sp.Symbol("f"), x), "=", nt.Total(term, POINT, task.size)),
        k,
        nt.Product(k, a),
        norm,
    )
    body = mean_cost_written(task, st.Sub(nt.Row(nt.Product(k, a)), POINT))
    assumed = [say("{} is a positive semidefinite kernel", AuxiliarySymbol("k"))]
    in_ball = least(body, nt.Chain(norm, "≤", radius**2))
    task.proof.equals(in_ball, REPRESENTER, reason, checked=checked, assumed=assumed)


def _solved(task: BestFit, loss: Loss, gram: Bounds, radius: Bounds) -> tuple[Floats, Bounds]:
    """Return coefficients within the ball, and bounds on the least total cost.

    The coefficients attain the upper bound.
    """
    offsets = task.bounds(loss.argument(sp.S.Zero, TARGET))
    signs = task.bounds(loss.scale(TARGET))

    def length(shares: Bounds) -> Bounds:
        return iv.sqrt(iv.total(iv.matrix_product(gram, shares) * shares))

    def total(shares: Floats) -> float:
        blurred = iv.outward(shares, shares)  # they will be read as decimals
        if shares.any() and not length(blurred).high <= radius.low:
            return np.inf
        return float(iv.total(loss.enclose(signs * iv.matrix_product(gram, blurred) + offsets)).high)

    values, vectors = np.linalg.eigh(gram.low)
    kept = values > max(1e-13 * values[-1], 1e-200)
    roots, vectors, size = np.sqrt(values[kept]), vectors[:, kept], int(kept.sum())
    ball = [(slice(size), ball_slack(np.full(size, radius.low), 2))]
    barrier = Barrier(np.zeros(size), np.eye(size), np.zeros(size), np.zeros((0, size + 1)), ball, ())
    best, lower = np.zeros(len(task.rows)), 0.0
    features, effort = signs.low[:, None] * vectors * roots, task.effort
    for stage in newton_stages(loss, features, offsets.low, np.zeros(size), barrier, effort.deadline):
        shares = vectors @ (stage.weights / roots)
        shares *= min(1, (1 - 1e-10) * radius.low / length(iv.outward(shares, shares)).high)
        best = min(best, shares, key=total)
        slopes = iv.exactly(np.clip(stage.slopes, *loss.slopes))
        lower = max(
            lower, float((iv.total(loss.tangent(slopes, offsets)) - radius * length(slopes * signs)).low)
        )
        if total(best) - lower <= max(effort.tol * lower, effort.atol * len(best)) / 2:
            break
    return best, Bounds(lower, total(best))
