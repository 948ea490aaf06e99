"""The simulator for any class: each drawn sample is solved as a question of its own."""

from dataclasses import replace
from typing import Any

import numpy as np
import sympy as sp

from symbound import limits
from symbound.complexity.expected.draws import Drawn, Simulation, Simulator, assumed_by
from symbound.complexity.expected.expected_problem import ExpectedRademacher
from symbound.derivation.steps import say
from symbound.errors import UnsupportedError
from symbound.model.distributions.samples import (
    draw_columns,
)
from symbound.model.sample import Sample
from symbound.numerics import intervals as iv
from symbound.numerics.effort import Guarantee
from symbound.numerics.intervals import Floats
from symbound.numerics.sign_blocks import SignBlock
from symbound.solving.planner import method
from symbound.suprema.batches import Batch, Features
from symbound.suprema.nonlinear_score import Nonlinear
from symbound.suprema.objective import Objective

_SOLVED_DRAWS = 60  # this many draws share one question's budget for searches
_SOLVED_OPERATIONS = 300_000_000
_SETTING_UP = 2_000_000  # the fixed cost of a sample, in operations
_LISTING = 1_000  # finding a labeling costs this many times as much as scoring it
_SIGNS_FOR_EACH = 8
_SEARCH_TOLERANCE = 1e-3


@method(Simulation, Guarantee.SAMPLED, rank=60)
def by_solving(goal: Simulation) -> Simulator:
    """Return a simulator that draws one sample at a time and encloses its suprema for a few sign vectors."""
    problem, size = goal.problem, goal.size
    effort = replace(problem.effort, method="monte-carlo")
    atoms = list(map(problem.joint.values, problem.variables))

    def on_a_sample(rng: np.random.Generator) -> Objective:
        sample = _sample(problem, draw_columns(problem.joint, problem.variables, size, rng), atoms)
        objective = Objective(problem.hypotheses, sample, problem.convention, effort)
        if objective.escapes:
            raise UnsupportedError(
                "The class is unbounded on a drawn sample, so its complexity is probably infinite, but that "
                "could not be proved. Bound its parameters."
            )
        return objective

    def draw(rng: np.random.Generator, _: int) -> Drawn:
        objective = on_a_sample(rng)
        score, features = objective.score, Features(objective.sums, objective.score.named_sums())
        signs = SignBlock(rng.integers(0, 256, (_SIGNS_FOR_EACH, (size + 63) // 64 * 8), np.uint8), size)
        budget = limits.SEARCH_CELLS // _SOLVED_DRAWS // 4
        batch = Batch(signs, features, _SEARCH_TOLERANCE, _SEARCH_TOLERANCE, budget, effort.deadline)
        suprema = score.enclose(batch).broadcast(len(signs))
        mean = iv.total(suprema[None]) * iv.exactly(1 / len(signs))
        return Drawn(mean, signs.dense.sum(keepdims=True)[0] / len(signs), score.is_tight())

    # A trial sample shows the cost. It has a stream of its own, so the draws do not affect their number.
    trial = on_a_sample(np.random.default_rng([effort.seed, 1]))
    is_searched = any(isinstance(leaf, Nonlinear) for leaf in trial.score.leaves())
    cost = _SETTING_UP + trial.score.operations() * (1 if is_searched else _LISTING)
    draws = max(3, _SOLVED_OPERATIONS // cost)
    how = say("Each sample gets {} sign vectors, and the supremum for each is enclosed.", _SIGNS_FOR_EACH)
    how += trial.score.methods()
    return Simulator(draw, draws, 1, trial.givens(), how, problem.begin(), assumed=assumed_by(trial))


def _sample(problem: ExpectedRademacher, columns: list[Floats], atoms: list[list[sp.Expr] | None]) -> Sample:
    """Build a Sample from drawn columns.

    A variable with finitely many values gets the exact values and not floats, since a class may test for
    them.
    """
    width = len(problem.joint.inputs)
    cells: list[list[Any]] = []
    for column, values in zip(columns, atoms):
        if values is None:
            cells.append(column.tolist())
        else:
            nearest = np.abs(column[:, None] - np.array(values, dtype=float)).argmin(axis=1)
            cells.append([int(values[k]) if values[k].is_Integer else values[k] for k in nearest])
    return Sample(list(zip(*cells[:width])), cells[width] if len(cells) > width else None)
