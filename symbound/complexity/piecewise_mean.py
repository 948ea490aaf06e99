"""The mean over the signs, for a class whose best hypotheses change as its constants move."""

from collections.abc import Sequence
from functools import partial
from itertools import product

import sympy as sp

from symbound import limits
from symbound.complexity.sign_table import SignTable
from symbound.derivation.notation.textbook_form import factored
from symbound.derivation.steps import Proof, Prose, say
from symbound.errors import TooLargeError
from symbound.lemmas.sign_lemmas import ENUMERATION, PIECES
from symbound.numerics.facts import all_hold
from symbound.suprema.closed_forms.by_cases import (
    explain_candidates,
    solution_by_cases,
    value_in,
    whole_chamber,
)
from symbound.suprema.closed_forms.pieces import multiplied_out, overlaid, piecewise, written_chamber
from symbound.suprema.objective import Objective
from symbound.suprema.rewrites import sentences

_MOST_ROWS = 100  # of all the tables together


def mean_by_pieces(objective: Objective, proof: Proof) -> tuple[sp.Expr, bool | None]:
    """Add the steps that lead to the mean. Return it, and whether every supremum is attained."""
    lead, whole = explain_candidates(objective, proof), whole_chamber(objective)
    vectors = list(product((-1, 1), repeat=len(objective.sums.signs)))
    values = [objective.sums.at(objective.score.symbols(), signs) for signs in vectors]
    try:
        cases = overlaid([partial(value_in, objective, at) for at in values], whole)
    except TooLargeError:  # each sign vector keeps its own cases
        cases = [(whole, tuple(solution_by_cases(objective, at, whole).value for at in values))]
    means = [(part, _mean(objective, suprema)) for part, suprema in cases]
    is_small = len(vectors[0]) <= limits.TABLE_POINTS and len(cases) * len(vectors) <= _MOST_ROWS
    if is_small and len(cases) == 1:
        table = SignTable.of(objective, [solution_by_cases(objective, at, whole) for at in values])
        proof.equals(table.total, ENUMERATION, sentences(lead, table.reason), table=table.table)
        return means[0][1], table.attained
    line = proof.current
    for index, (part, _) in enumerate(means if is_small else ()):
        solutions = [solution_by_cases(objective, at, part) for at in values]
        table = SignTable.of(objective, solutions, written_chamber(part, whole))
        proof.current = table.total
        reason = say("Now let {}." if index else "Let {}.", written_chamber(part, whole))
        proof.equals(
            factored(_mean(objective, [each.value for each in solutions])),
            ENUMERATION,
            sentences(lead, reason, () if index else table.reason),
            table=table.table,
        )
        lead = ()
    proof.current, value = line, piecewise(means, whole)
    proof.equals(
        factored(value), PIECES, sentences(lead, _how_joined(len(vectors), len(cases), value, is_small))
    )
    if objective.score.is_closed():
        return value, True
    return value, all_hold([solution_by_cases(objective, at, whole).best.attained for at in values])


def _mean(objective: Objective, suprema: Sequence[sp.Expr]) -> sp.Expr:
    if sp.oo in suprema:
        return sp.oo
    return multiplied_out(sp.Add(*(objective.scale / len(suprema) * value for value in suprema)))


def _how_joined(vectors: int, cases: int, value: sp.Expr, has_tables: bool) -> Prose:
    pieces = len(value.args) if value.is_Piecewise else 1
    words = say("Each table gives the mean for its own range.")
    if not has_tables:
        words = say(
            "The candidates are compared for each of the {} equally likely sign vectors, and the winners' "
            "values are averaged.",
            vectors,
        )
        if cases > 1:
            words += say(
                " A new piece begins wherever a winner changes, as two values cross or a candidate enters "
                "or leaves the set."
            )
    return words + (say(" Neighbours with equal means are joined.") if pieces < cases else ())
