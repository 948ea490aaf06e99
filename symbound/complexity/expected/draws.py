"""What every simulator of suprema gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.steps import Given, Proof, Prose
from symbound.model.spans import Span
from symbound.numerics.intervals import Bounds, Floats
from symbound.suprema.objective import Objective

NUMBERS_AT_ONCE = 2**18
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
    return min(_MOST_DRAWS, max(20, limits.DRAWN_NUMBERS // cells)), max(1, NUMBERS_AT_ONCE // cells)


def signs_of(rng: np.random.Generator, count: int, size: int) -> Floats:
    return 2.0 * rng.integers(0, 2, (count, size)) - 1


def assumed_by(objective: Objective) -> list[Prose]:
    proof = Proof(objective.written())
    objective.derive(proof, nt.Mean)
    return list(dict.fromkeys(premise for step in proof.steps for premise in step.assumed))
