"""List the samples that a finite distribution can give, with their exact probabilities."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement, product

import sympy as sp

from symbound import limits
from symbound.checking.falsifying.calculator import Unanswered
from symbound.language.to_sympy import Vector

Indices = tuple[int, ...]


@dataclass(frozen=True)
class Outcome:
    """A sample and its ghost, as indices into the support."""

    sample: Indices
    ghost: Indices
    probability: sp.Expr


def outcome_count(width: int, size: int, has_ghost: bool, is_ordered: bool = False) -> int:
    atoms = width * width if has_ghost else width
    return int(atoms**size) if is_ordered else math.comb(atoms + size - 1, size)


def outcomes(
    masses: Vector, size: int, has_ghost: bool = False, is_ordered: bool = False
) -> Iterator[Outcome]:
    """Yield the samples of this size. Unless `is_ordered`, one stands for all orders of its points."""
    if outcome_count(len(masses), size, has_ghost, is_ordered) > limits.CLAIM_MEMBERS:
        raise Unanswered("There are too many samples to list. Ask for a smaller n.")
    atoms = list(product(range(len(masses)), repeat=1 + has_ghost))
    for drawn in product(atoms, repeat=size) if is_ordered else combinations_with_replacement(atoms, size):
        orders = math.factorial(size) // math.prod(map(math.factorial, Counter(drawn).values()))
        factors = [masses[index] for atom in drawn for index in atom]
        top, bottom = math.prod(mass.p for mass in factors), math.prod(mass.q for mass in factors)
        sample, *ghost = zip(*drawn)
        yield Outcome(
            sample, ghost[0] if ghost else (), sp.Rational(top * (1 if is_ordered else orders), bottom)
        )
