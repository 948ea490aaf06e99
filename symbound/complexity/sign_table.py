"""The table of all sign vectors, for a sample that is small enough to work by hand."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

import sympy as sp

from symbound import limits
from symbound.complexity.enumeration import has_slow_roots
from symbound.complexity.high_dimension import WIDE
from symbound.derivation import notation as nt
from symbound.derivation.notation.textbook_form import factored
from symbound.derivation.steps import Proof, Prose, Table, say
from symbound.lemmas.sign_lemmas import ENUMERATION
from symbound.model.sets.ball import Ball
from symbound.model.sets.interval import Interval
from symbound.numerics.facts import all_hold
from symbound.suprema.closed_forms.candidates import FAR
from symbound.suprema.closed_forms.pieces import scaled_cases
from symbound.suprema.linear_forms import SumValues
from symbound.suprema.objective import Objective, Solution, written_value
from symbound.suprema.scores import Best, FixedScore
from symbound.suprema.support_score import SupportScore

_MOST_SUMS = 5
_MOST_PARAMETERS = 6
_Column = tuple[Prose, list[sp.Expr]]


def has_table(objective: Objective) -> bool:
    """Whether the sample is small enough, and its norms quick enough, to list every sign vector."""
    size = objective.setting.count
    if size is None or size > limits.TABLE_POINTS:
        return False
    return not has_slow_roots(objective.score, objective.sums, 2**size, with_maximiser=True)


@dataclass(frozen=True)
class SignTable:
    """The table of all sign vectors, with the words that introduce it and the mean of its last column."""

    table: Table
    reason: Prose
    total: sp.Expr  # the mean, written out
    attained: bool | None  # whether every supremum is

    @classmethod
    def of(
        cls, objective: Objective, solutions: Sequence[Solution], scope: sp.Expr | None = None
    ) -> "SignTable":
        """`scope` is the range of the constants for which the solutions hold, unless they always do."""
        sums, setting = objective.sums, objective.setting
        vectors = list(product((-1, 1), repeat=len(sums.signs)))
        named = [symbol for symbol in objective.score.symbols() if symbol in sums.features]
        values = [sums.at(named, signs) for signs in vectors] if len(named) <= _MOST_SUMS else []
        maximisers = _maximisers(objective, solutions)
        flags = [solution.best.attained for solution in solutions]
        cells = [factored(setting.shown(scaled_cases(objective.scale, each.value))) for each in solutions]
        columns: list[_Column] = [
            *(((sign,), [nt.Signed(signs[i]) for signs in vectors]) for i, sign in enumerate(sums.signs)),
            *(((v,), [setting.shown(at[v]) for at in values]) for v in named if values),
            *maximisers,
            (say("supremum") if scope is None else say("supremum for {}", scope), cells),
        ]
        reason = say(
            "The {} sign vectors are equally likely. The table gives {}the supremum for each{}.",
            len(vectors),
            "a maximiser and " if maximisers else "",
            say(", with the factor {} included", objective.factor) if objective.factor != 1 else "",
        )
        if False in flags:
            marks = {True: "yes", False: "no", None: "none"}
            columns.append((say("attained"), [nt.Mark(marks[flag]) for flag in flags]))
            reason += say(
                " Where the supremum is not attained, {}.",
                "the table shows the limit that is approached" if maximisers else "it says so",
            )
            if any(cell.has(FAR) for _, own in maximisers for cell in own):
                reason += say(" There {} grows without limit.", FAR)
        table = Table(tuple(title for title, _ in columns), tuple(zip(*(column for _, column in columns))))
        total = nt.Terms(
            *(
                nt.Row(cell) if nt.plain(cell).is_Add and not isinstance(cell, nt.Shown) else cell
                for cell in cells
            )
        )
        return cls(table, reason, nt.Product(nt.Over(1, len(vectors)), total), all_hold(flags))


def tabulate(
    objective: Objective, proof: Proof, wrap: Callable[[sp.Expr], sp.Expr]
) -> tuple[sp.Expr, bool | None]:
    """Add the step with the table. Return the mean, and whether every supremum is attained."""
    vectors = list(product((-1, 1), repeat=len(objective.sums.signs)))
    solutions = [
        _solution(objective, objective.sums.at(objective.score.symbols(), signs)) for signs in vectors
    ]
    table = SignTable.of(objective, solutions)
    proof.equals(wrap(table.total), ENUMERATION, table.reason, table=table.table)
    shares = (objective.scale * each.value / len(vectors) for each in solutions)
    return sp.Add(*(sp.expand_mul(share, deep=False) for share in shares)), table.attained


def _solution(objective: Objective, at: SumValues) -> Solution:
    """Return the supremum and its maximiser for one sign vector.

    For a closed ball in many dimensions the maximiser is left out: it is known to exist, is slow to find and
    is too long to show.
    """
    blocks = [leaf for leaf in objective.score.leaves() if not isinstance(leaf, FixedScore)]
    sets = [leaf.set for leaf in blocks if isinstance(leaf, SupportScore) and leaf.recover is None]
    is_plain = len(sets) == len(blocks) and all(isinstance(s, Ball | Interval) and s.is_closed for s in sets)
    if is_plain and any(len(each.symbols) > WIDE for each in sets):
        return Solution(objective.score.value(at, objective.facts), Best(None))
    return objective.supremum_at(at, bounded=True)


def _maximisers(objective: Objective, solutions: Sequence[Solution]) -> list[_Column]:
    """Return a table column for each parameter of the maximiser, or none if they would be unreadable."""
    points = [solution.best.point for solution in solutions if solution.best.point is not None]
    symbols = [
        symbol
        for symbol, _ in objective.ordered({key: value for point in points for key, value in point.items()})
    ]
    columns = [
        ((symbol,), [written_value(point.get(symbol, nt.Mark("none"))) for point in points])
        for symbol in symbols
    ]
    is_readable = len(symbols) <= _MOST_PARAMETERS and not any(
        cell.has(sp.Piecewise) for _, cells in columns for cell in cells
    )
    return list(columns) if is_readable and len(points) == len(solutions) else []
