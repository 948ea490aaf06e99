"""Find the supremum of a function over a parameter set."""

from collections.abc import Callable

import numpy as np

from symbound.checking.verifying.classes import parameter_blocks as bl
from symbound.checking.verifying.classes.parameter_regions import Region
from symbound.checking.verifying.classes.stray_points import brought_in
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown
from symbound.checking.verifying.evaluation.scope import Scope

Objective = Callable[[Array], Array]
"""From points as (candidate, case or 1, parameter) to values as (candidate, case)."""
SEARCH_CELLS = 600_000
_GENERATIONS = 300
_LEAST_CLOUD = 64
_BALL_CELLS = 256  # the most work for which a search goes on in ball arithmetic


class TooLong(Unknown):
    """There are too many cases to search them all."""


def supremum(scope: Scope, region: Region, objective: Objective, is_linear: bool, work: int) -> Array:
    """Return the supremum for each case. `work` is the array size that one candidate takes over all cases."""
    if scope.world.few is None and region.parts and all(part.has_point for part in region.parts):
        for part in region.parts:
            part.offered = list(filter(part.admits, region.offered))
        return ar.largest(*(supremum(scope, part, objective, is_linear, work) for part in region.parts))
    if is_linear and region.size and scope.world.few is None:
        values = objective((region.probes if work <= 4096 else ar.floats(region.probes))[:, None])
        pulls = (values[1:] - values[0]).T
        if not ar.is_precise(pulls):
            pulls = np.where(np.abs(pulls) < 1e-12 * np.abs(values[:1].T), 0, pulls)
        parts = [block.support(pulls[:, columns]) for columns, block in region.blocks]
        solved = ar.add(values[0], *(part for part in parts if part is not None))
        if not (
            left := [k for (columns, _), part in zip(region.blocks, parts) if part is None for k in columns]
        ):
            return solved
        rest = ar.floats(pulls[:, left])
        searched = supremum(
            scope, region, lambda at: (ar.floats(at)[..., left] * rest).sum(-1), False, pulls.size
        )
        return ar.add(solved, searched)
    if region.members is not None:
        return ar.peak(objective((region.members if work <= 4096 else ar.floats(region.members))[:, None]))
    scope.trace.may_be_higher = True
    scale = scope.trace.scale
    best, at = search(region, objective, work)
    is_endless = _escapes(region, objective, at, best) | _overflows(region, at, best)
    is_endless |= work <= _BALL_CELLS and _has_pole(region, objective, at)
    if scope.world.is_thorough:
        best, at = _further_out(region, objective, *_evolved(region, objective, at))
    best, at = _without_cancellation(region, objective, work, np.where(is_endless, np.inf, best), at)
    if ((near := brought_in(region, at)) != at).any():
        best = np.where(np.isfinite(best), np.fmin(best, ar.floats(objective(near)).min(0)), best)
    # Only the rounding at the best points counts. Others may be so far out that any error would pass.
    scope.trace.scale = scale
    objective(at[None])
    return best


def _without_cancellation(
    region: Region, objective: Objective, work: int, best: Array, at: Array
) -> tuple[Array, Array]:
    """Search again in ball arithmetic where a best value is only the rounding error of large terms."""

    def precise(points: Array) -> Array:
        return ar.lower_ends(objective(ar.as_typed(points)))

    is_false = np.isfinite(best) & (precise(at[None])[0] < best - 1e-8 * np.abs(best) - 5e-10)
    if not is_false.any():
        return best, at
    if work > _BALL_CELLS:
        return np.where(is_false, precise(at[None])[0], best), at
    again, there = search(region, precise, SEARCH_CELLS // _LEAST_CLOUD)
    return np.where(is_false, again, best), np.where(is_false[:, None], there, at)


def _escapes(region: Region, objective: Objective, at: Array, best: Array) -> Array:
    """Find the cases whose search ended at `REACH`, with the function still growing steadily beyond it."""
    if not (is_far := np.abs(at) >= bl.REACH).any():
        return np.zeros(len(at), bool)
    further = np.array([np.where(is_far, at * factor, at) for factor in (1e3, 1e6)])
    first, second = np.diff([best, *ar.floats(objective(further))], axis=0)
    is_endless = region.holds(further[0]) & region.holds(np.where(is_far, at * 1e100, at))
    return (first > 1) & (second > 0.9 * first) & is_endless  # type: ignore[no-any-return]


def _has_pole(region: Region, objective: Objective, at: Array) -> Array:
    """Find the cases that grow as fast as a logarithm when one parameter nears an open end."""

    def near(column: int, end: Array, side: int, digits: int) -> Array:
        points = ar.rationals(at)
        points[:, column] = ar.add(end, ar.number(side, 10**digits)).item()
        return objective(points[None])[0]  # type: ignore[no-any-return]

    found = np.zeros(len(at), bool)
    for (column, *_), block in region.blocks:
        for end, side in zip(block.ends, (1, -1)) if isinstance(block, bl.Interval) else ():
            if not ar.is_exact(end) or block.contains(ar.floats(end)[None]).all():
                continue
            middle = near(column, end, side, 300)
            first = ar.subtract(middle, near(column, end, side, 30))
            if (is_growing := ar.order(first, ar.ONE) > 0).any():
                second = ar.subtract(near(column, end, side, 3000), middle)
                found |= is_growing & (ar.order(second, ar.multiply(ar.number(9), first)) > 0)
    return found


def _overflows(region: Region, at: Array, best: Array) -> Array:
    """Find the cases whose search ended at the largest floats, with the set going on for ever beyond."""
    if not (is_huge := best > 1e300).any():
        return is_huge
    return is_huge & region.holds(np.where(np.abs(at) > 50, at * 1e100, at)) & (np.abs(at) > 50).any(-1)


def _further_out(region: Region, objective: Objective, best: Array, at: Array) -> tuple[Array, Array]:
    """Go beyond `REACH` where that still gains, since a limit at infinity may be approached slowly."""
    for moved in (np.where(np.abs(at) >= bl.REACH / 10, at * 1e4, at), at * 1e4):
        values = ar.floats(objective(moved[None]))[0]
        is_better = region.holds(moved, 0) & np.isfinite(values) & (values > best + 1e-7 * (1 + np.abs(best)))
        best, at = np.where(is_better, values, best), np.where(is_better[:, None], moved, at)
    return best, at


def near_landmarks(region: Region, objective: Objective, work: int, landmarks: Array) -> Array:
    """Return each case's best value with parameters put beside its own row of `landmarks`."""
    random, count = region.scope.world.random(22), int(np.clip(SEARCH_CELLS // work, 1, 200))
    points = np.repeat(region.cloud(count)[:, None], len(landmarks), 1)
    for (column, *_), block in region.blocks:
        if isinstance(block, bl.Interval):
            marks = landmarks.T[random.integers(landmarks.shape[1], size=count)]
            marks = marks + random.choice([-1e-7, 1e-7], (count, 1)) * (1 + np.abs(marks))
            is_moved = random.random(count) < 0.8
            points[is_moved, :, column] = block.repaired(marks[is_moved, :, None])[..., 0]
    values = ar.floats(objective(points))
    return np.where(np.isfinite(values), values, -np.inf).max(0)  # type: ignore[no-any-return]


def search(region: Region, objective: Objective, work: int) -> tuple[Array, Array]:
    """Take the best of many random points and improve it by ever smaller moves. Return values and points."""

    def scored(points: Array) -> Array:
        values = ar.floats(objective(points))
        return np.where(np.isfinite(values), values, -np.inf)

    count = min(SEARCH_CELLS // work, 3000)
    if count < _LEAST_CLOUD:
        raise TooLong("the search for a supremum would take too long")
    random, cloud = region.scope.world.random(1), region.cloud(count)
    cloud = np.vstack([*region.offered, cloud])
    values = scored(cloud[:count, None])
    cases = np.arange(values.shape[1])
    best, at = values.max(0), cloud[values.argmax(0)]
    tries, rounds = int(np.clip(count // 12, 4, 48)), int(np.clip(count // 3, 0, 50))
    for stride in np.geomspace(1, 1e-5, rounds):
        shape = tries, len(cases)
        ends = cloud[random.integers(len(cloud), size=(2, *shape))]
        moves = (ends[0] - ends[1]) * stride * 10 ** random.uniform(-1.5, 0.7, (*shape, 1))
        moves[0] = at  # where the supremum is only approached, far out
        trials = np.repeat(at[None], tries, axis=0)
        for columns, block in region.blocks:
            is_discrete = isinstance(block, bl.Listed) and not block.is_hull
            moved = ends[0][..., columns] if is_discrete else block.repaired((at + moves)[..., columns])
            taken = block.contains(moved) & (random.random(shape) < (0.2 if is_discrete else 0.7))
            trials[..., columns] = np.where(taken[..., None], moved, trials[..., columns])
        values = scored(trials)
        is_better = values.max(0) > best
        at = np.where(is_better[:, None], trials[values.argmax(0), cases], at)
        best = np.maximum(best, values.max(0))
    return best, at


def differential_evolution(region: Region, objective: Objective, start: Array) -> tuple[float, Array]:
    """Maximise one case to many digits by differential evolution. Return the value and the point."""
    (best,), (at,) = _evolved(region, objective, start.reshape(1, -1))
    return float(best), at


def _evolved(region: Region, objective: Objective, starts: Array) -> tuple[Array, Array]:
    """Evolve a population for each case, from its start and from random points."""
    random, cases = region.scope.world.random(20), np.arange(len(starts))
    points = np.vstack([starts[None], np.repeat(region.cloud(47)[:, None], len(cases), 1)])
    values = np.nan_to_num(ar.floats(objective(points)), nan=-np.inf)
    for _ in range(_GENERATIONS):
        a, b = points[random.integers(len(points), size=(2, len(points)))]
        leaders = points[np.argsort(values, 0)[random.integers(-8, 0, len(points))], cases]
        trials = points + random.uniform(0.4, 1, (len(points), 1, 1)) * (leaders - points + a - b)
        for columns, block in region.blocks:
            moved = block.repaired(trials[..., columns])
            trials[..., columns] = np.where(block.contains(moved)[..., None], moved, points[..., columns])
        scores = ar.floats(objective(trials))
        points, values = np.where((scores >= values)[..., None], trials, points), np.fmax(scores, values)
        if (np.ptp(values, 0) <= 1e-10 * (1 + np.abs(values.max(0)))).all():
            break
    return values.max(0), points[values.argmax(0), cases]
