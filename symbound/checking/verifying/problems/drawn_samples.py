"""Draw a sample for a problem that gives no points."""

from contextlib import suppress

import numpy as np

from symbound.checking.verifying.classes.parameter_regions import Region
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown
from symbound.checking.verifying.evaluation.node_inspection import names_in
from symbound.checking.verifying.evaluation.scope import ProblemInstance
from symbound.checking.verifying.evaluation.truth_values import truth
from symbound.checking.verifying.problems.instance_conditions import Assumed
from symbound.checking.verifying.problems.label_policy import coded_labels, coding, declared_outputs
from symbound.checking.verifying.problems.random_outcomes import draw
from symbound.checking.verifying.problems.recoding import as_read
from symbound.model.labels import in_order

_EXACT = 16  # a sample of up to this many points is held as rationals


def any_points(world: ProblemInstance, size: int) -> tuple[Array, Array | None]:
    """Draw from the distribution, or else from all over the support, sorted by first coordinate."""
    x, y = _scattered(world, size)
    return _picked(x, y, np.argsort(x[:, 0]))


def candidates(world: ProblemInstance, count: int, assumed: Assumed) -> tuple[Array, Array | None]:
    """Draw `count` points, and return those that meet the assumptions, in no order."""
    x, y = _scattered(world, count)
    kept = np.arange(count)
    for condition in () if coding(world) else assumed.labels:  # two kinds stand for the two outputs
        with suppress(Unknown):
            kept = (
                kept[truth(world.scope().bound({"y": y[kept]}), condition)[:, 0]] if y is not None else kept
            )
    if assumed.apart is not None:
        kept = kept[np.sort(np.unique(_feature(world, x[kept], assumed), axis=0, return_index=True)[1])]
    return x[kept], None if y is None else y[kept]


def sample_of(
    world: ProblemInstance, size: int, assumed: Assumed, has_tie: bool
) -> tuple[Array, Array | None]:
    """Like `any_points`, but meeting the assumptions. `has_tie` repeats a point, if that is allowed."""
    is_narrowed = assumed.apart is not None or assumed.labels
    x, y = candidates(world, 4 * size + 40 if is_narrowed else size + 8, assumed)
    for condition in world.problem.support if size <= _EXACT and not world.problem.distribution else ():
        with suppress(Unknown):  # a float on the boundary may lie just outside
            kept = np.flatnonzero(
                truth(world.scope().bound({"x": ar.rationals(x)}), condition)[..., 0] | np.zeros(len(x), bool)
            )
            x, y = x[kept], None if y is None else y[kept]
    if len(x) < (1 if assumed.apart is None else size):
        raise Unknown("too few points are as assumed")
    rows = np.arange(size) % len(x)
    if has_tie and assumed.apart is None and not world.problem.distribution:
        rows[-1] = rows[0]
    return _picked(x, y, rows[np.argsort(_feature(world, x[rows], assumed)[:, 0])])


def _feature(world: ProblemInstance, x: Array, assumed: Assumed) -> Array:
    values = x if assumed.apart is None else ar.floats(world.scope().bound({"x": x}).value(assumed.apart))
    return np.broadcast_to(values, (len(x), values.shape[-1]))


def _picked(x: Array, y: Array | None, rows: Array) -> tuple[Array, Array | None]:
    exact = ar.rationals if len(rows) <= _EXACT else ar.floats
    return exact(x[rows]), None if y is None else exact(y[rows])


def _scattered(world: ProblemInstance, size: int) -> tuple[Array, Array | None]:
    problem = world.problem
    if problem.distribution:
        drawn = draw(world, size, 1)
        return drawn.x, as_read(world, drawn.names["y"]) if "y" in drawn.names else None
    on_x = [each for each in problem.support if "y" not in names_in(each)]
    is_listed = bool(read := coding(world)) or on_x == problem.support
    region = Region(world.scope(), {"x": world.dimension, "y": 1}, on_x if is_listed else problem.support)
    cloud = region.cloud(8 * size + 40)
    x = cloud[:, :-1]
    unit = np.clip(np.ptp(x, axis=0), 1e-300, 1)  # points closer than a thousandth of it count as one
    distinct = np.sort(np.unique((x / unit).round(3), axis=0, return_index=True)[1])
    cloud = cloud[np.append(distinct, np.arange(size))[:size]]
    if not is_listed:
        return cloud[:, :-1], cloud[:, -1:]
    coded = coded_labels(world, in_order(read)) if len(read) == 2 or on_x != problem.support else None
    pair = None if problem.has_margin else declared_outputs(world)
    labels = np.array(pair or (-ar.ONE, ar.ONE)) if coded is None else coded
    return cloud[:, :-1], labels[world.random(6).integers(len(labels), size=size)]
