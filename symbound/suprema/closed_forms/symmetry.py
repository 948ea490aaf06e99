"""Changes of sign that keep the parameter set, and so give two sign vectors the same supremum."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import sympy as sp

from symbound.suprema.closed_forms.candidates import Candidate
from symbound.suprema.closed_forms.feasible_set import FeasibleSet

Reflection = dict[sp.Symbol, sp.Expr]  # each parameter that changes sign, with its negative


def reflections(predictions: Sequence[sp.Expr], feasible: FeasibleSet) -> Iterator[Reflection]:
    """Yield the reflections of the set that turn each prediction into another, or into its negative."""
    signed = {sign * value for value in predictions for sign in (1, -1)}
    bounds = {(side.slack, side.is_strict) for side in feasible.sides}
    curved = feasible.quadric.slack if feasible.quadric else sp.S.Zero
    for size in range(1, len(feasible.parameters) + 1):
        for chosen in combinations(feasible.parameters, size):
            flip = {w: -w for w in chosen}
            if (
                {(slack.xreplace(flip), is_strict) for slack, is_strict in bounds} == bounds
                and curved.xreplace(flip) == curved
                and all(value.xreplace(flip) in signed for value in predictions)
            ):
                yield flip


def reflected(candidate: Candidate, flip: Reflection) -> Candidate:
    return replace(
        candidate, locate=lambda: {w: -at if w in flip else at for w, at in candidate.point.items()}
    )
