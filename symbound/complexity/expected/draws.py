"""What every simulator gives, and the random points and signs that it starts from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from symbound import limits
from symbound.complexity.expected.problem import Problem
from symbound.derivation import notation as nt
from symbound.derivation.steps import Given, Proof, Prose
from symbound.errors import UnsupportedError
from symbound.model.distributions.joint import Network
from symbound.model.spans import Span
from symbound.numerics.evaluation import constant_bounds
from symbound.numerics.intervals import Bounds, Floats
from symbound.suprema.objective import Objective

_MOST_DRAWS = 200_000


@dataclass(frozen=True)
class Drawn:
    """For each sample: the supremum of the bare sum, and the total of the signs, as means over its signs."""

    suprema: Bounds
    totals: Floats
    is_tight: bool = True


@dataclass(frozen=True)
class Simulator:
    draw: Callable[[np.random.Generator, int], Drawn]
    draws: int  # by default
    at_once: int
    givens: Sequence[Given]
    method: Prose
    proof: Proof
    span: Span | None = None  # where the proof has put another class in the place of the declared one
    assumed: Sequence[Prose] = ()


def shares(cells: int) -> tuple[int, int]:
    """The default number of draws, and how many are made at once, where each takes this many numbers."""
    return min(_MOST_DRAWS, max(20, limits.DRAWN_NUMBERS // cells)), max(1, 2**18 // cells)


def signs_of(rng: np.random.Generator, count: int, size: int) -> Floats:
    return 2.0 * rng.integers(0, 2, (count, size)) - 1


def probabilities_of(problem: Problem) -> Floats:
    assert problem.outcomes is not None
    masses = np.array([constant_bounds(mass).high for mass in problem.outcomes.values()])
    return np.asarray(masses / masses.sum())


def columns_of(problem: Problem, rng: np.random.Generator, count: int) -> list[Floats]:
    """Independent points, as a column for each variable."""
    if isinstance(problem.joint, Network):
        columns = problem.joint.draw(problem.variables, count, rng)
    else:
        assert problem.outcomes is not None
        table = np.array([[float(value) for value in row] for row in problem.outcomes])
        columns = list(table[rng.choice(len(table), count, p=probabilities_of(problem))].T)
    if not all(np.isfinite(column).all() for column in columns):
        raise UnsupportedError("The drawn values pass the range of floats. Rescale the distribution.")
    return columns


def assumed_by(objective: Objective) -> list[Prose]:
    proof = Proof(objective.written())
    objective.derive(proof, nt.Mean)
    return list(dict.fromkeys(premise for step in proof.steps for premise in step.assumed))
