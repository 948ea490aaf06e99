"""The types and helpers that all simulators of suprema share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from symbound import limits
from symbound.complexity.expected.expected_problem import ExpectedRademacher
from symbound.derivation import notation as nt
from symbound.derivation.steps import Given, Proof, Prose
from symbound.model.spans import Span
from symbound.numerics.intervals import Bounds, Floats
from symbound.solving.planner import Goal
from symbound.suprema.objective import Objective

NUMBERS_AT_ONCE = 2**18
_MOST_DRAWS = 200_000


@dataclass(frozen=True)
class Drawn:
    """The suprema of Σ σ_i f(x_i) and the totals Σ σ_i, for a batch of drawn samples.

    Each has one entry for each sample, which is a mean over the sign vectors drawn for that sample.
    """

    suprema: Bounds
    totals: Floats
    is_tight: bool = True


@dataclass(frozen=True)
class Simulator:
    """A way to draw samples and find their suprema, with the proof up to the simulation."""

    draw: Callable[[np.random.Generator, int], Drawn]
    draws: int  # the default number of draws
    at_once: int
    givens: Sequence[Given]
    method: Prose
    proof: Proof
    span: Span | None = None  # the range of the predictions, if the proof has replaced the declared class
    assumed: Sequence[Prose] = ()


class Simulation(Goal[Simulator]):
    """A simulator for a problem in which the size and all constants are numbers."""

    def __init__(self, problem: ExpectedRademacher) -> None:
        self.problem, self.context, self.size = problem, problem.context, int(problem.context.size)


def draw_counts(cells: int) -> tuple[int, int]:
    """Return the default number of draws and the batch size, if each draw takes `cells` numbers."""
    return min(_MOST_DRAWS, max(20, limits.DRAWN_NUMBERS // cells)), max(1, NUMBERS_AT_ONCE // cells)


def signs_of(rng: np.random.Generator, count: int, size: int) -> Floats:
    """Draw `count` random sign vectors of length `size`."""
    return 2.0 * rng.integers(0, 2, (count, size)) - 1


def assumed_by(objective: Objective) -> list[Prose]:
    """Return the premises that the derivation of the supremum assumes."""
    proof = Proof(objective.written())
    objective.derive(proof, nt.Mean)
    return list(dict.fromkeys(premise for step in proof.steps for premise in step.assumed))
