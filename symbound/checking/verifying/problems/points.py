"""Points where a problem gives none."""

import numpy as np

from symbound.checking.verifying.classes.regions import Region
from symbound.checking.verifying.evaluation import arithmetic as ar
from symbound.checking.verifying.evaluation.arithmetic import Array
from symbound.checking.verifying.evaluation.forms import names_in
from symbound.checking.verifying.evaluation.scope import World
from symbound.checking.verifying.problems.drawing import draw
from symbound.checking.verifying.problems.labelling import declared_outputs
from symbound.checking.verifying.problems.recoding import as_read
from symbound.model.written import written


def any_points(world: World, size: int) -> tuple[Array, Array | None]:
    """From the distribution, or else from all over the declared support. On a line they increase."""
    problem, scope = world.problem, world.scope()
    if problem.distribution:
        drawn = draw(world, size, 1)
        x, y = drawn.x, as_read(world, drawn.names["y"]) if "y" in drawn.names else None
    else:
        conditions = [*map(written, problem.sample._support)] if problem.sample else []
        cloud = Region(scope, {"x": world.dimension, "y": 1}, conditions).cloud(8 * size + 40)
        first = np.sort(np.unique(cloud[:, :-1].round(3), axis=0, return_index=True)[1])
        cloud = cloud[np.resize(first, size)]
        x, y = cloud[:, :-1], cloud[:, -1:]
        if not any("y" in names_in(each) for each in conditions):
            y = ar.choose(
                world.random(6).random((size, 1)) < 0.5, *(declared_outputs(world) or (-ar.ONE, ar.ONE))
            )
            y = np.broadcast_to(y, (size, 1))
    order = np.argsort(x[:, 0])
    exact = ar.rationals if size <= 16 else ar.floats
    return exact(x[order]), None if y is None else exact(y[order])
