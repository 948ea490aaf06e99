"""Grade a worked table of sign vectors, row by row."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import sympy as sp

from symbound import limits
from symbound.checking.grading.answers import read_answer, text_of
from symbound.checking.grading.equivalence import AGREEING, Target
from symbound.checking.grading.grade_report import Grade, cause_of
from symbound.checking.grading.graded_problem import Problem
from symbound.checking.grading.grading_options import GradingOptions
from symbound.checking.grading.marker import Marker
from symbound.checking.grading.row_weights import Parameters, exact_number
from symbound.checking.grading.spreadsheets import is_summary
from symbound.checking.grading.table_columns import Columns, coordinates, read_signs
from symbound.checking.grading.table_report import RowGrade, Signs, TableGrade
from symbound.checking.grading.term_values import OutOfTime
from symbound.derivation import notation as nt
from symbound.derivation.result import Result
from symbound.derivation.steps import Prose, listed, say
from symbound.errors import InputError, SymboundError, TooLargeError
from symbound.language.syntax import Node
from symbound.numerics.deadline import Deadline
from symbound.numerics.facts import all_hold
from symbound.suprema.objective import written_value


def grade_table(result: Result, rows: Sequence[Mapping[Any, Any]], rules: GradingOptions) -> TableGrade:
    problem = Problem(result)
    parameters = Parameters(problem) if problem.ask in ("rademacher", "sup") else None
    if parameters is None or not (size := parameters.setting.count):
        raise InputError(
            "A table of signs goes with an empirical complexity, or a supremum, on given points."
        )
    if size > limits.GRADED_POINTS:
        raise TooLargeError(
            f"A table may be for {limits.GRADED_POINTS} points, and this sample has {size:,}."
        )
    if not rows or not all(isinstance(row, Mapping) for row in rows):
        raise InputError('A table is a list of rows such as {"signs": "-+", "value": "1/2"}.')
    columns = Columns.of(
        list(dict.fromkeys(title for row in rows for title in row)), size, parameters.vectors
    )
    markers: dict[Signs, Marker] = {}
    graded = []
    for row in rows:
        signs = read_signs([row.get(title) for title in columns.signs], size)
        if signs is None:
            reason = say("The row needs {} signs, each + or -.", size)
            if any(is_summary(text_of(cell)) for cell in row.values()):
                reason = say(
                    "The row seems to sum up the others. Remove it, and grade that value on its own."
                )
            graded.append(RowGrade(None, Grade("unreadable", text_of(row.get(columns.value)), (), reason)))
            continue
        if signs not in markers:
            markers[signs] = Marker(Problem(_supremum(problem, signs, rules), subject="supremum"), rules)
        graded.append(_row(row, signs, columns, markers[signs], parameters))
    counts = Counter(row.signs for row in graded if row.signs)
    missing = tuple(signs for signs in product((-1, 1), repeat=size) if signs not in counts)
    return TableGrade(tuple(graded), missing, tuple(signs for signs in counts if counts[signs] > 1))


def _supremum(problem: Problem, signs: Signs, rules: GradingOptions) -> Result:
    deadline = Deadline.after(rules.timeout)
    return problem.again(deadline, "draws", "delta", "rng", "method", ask="sup", signs=list(signs))


def _row(
    row: Mapping[Any, Any], signs: Signs, columns: Columns, marker: Marker, parameters: Parameters
) -> RowGrade:
    cell, best = row.get(columns.value), marker.problem.result
    value = marker.grade(cell)
    if not columns.weights or best.value is sp.oo:
        return RowGrade(signs, value, best.value)
    if best.attained is False and not any(text_of(row.get(title)).strip(" -–") for title in columns.weights):
        return RowGrade(signs, value, best.value)
    deadline, assumptions = Deadline.after(marker.rules.timeout), marker.problem.assumptions

    def agree(left: Node, right: Target, is_rounded: bool) -> bool | None:
        outcome = marker.comparer.compare(left, is_rounded, right, deadline).outcome
        if outcome in ("differs", "undefined"):
            return False
        return True if outcome in AGREEING else None

    try:
        weights = {
            name: read_answer(part, assumptions).sides[-1]
            for title, names in columns.weights.items()
            for name, part in zip(names, coordinates(row.get(title), len(names)))
        }
    except SymboundError as error:
        reason = say(" The weights cannot be read. {}", cause_of(error))
        return RowGrade(signs, value, best.value, True, maximiser=False, _remarks=reason)
    try:
        score = parameters.score(weights, signs)
        feasible = parameters.admits(weights, marker.comparer, deadline)
        is_rounded = any(weight.has("decimal") for weight in weights.values())
        maximiser = all_hold([feasible, agree(score, marker.problem.target, is_rounded)])
        gives_value = None
        if value.verdict != "unreadable":
            claim = read_answer(cell, assumptions).sides[-1]
            gives_value = agree(claim, Target.exactly(score), is_rounded or marker.problem.is_rounded(claim))
        reached = exact_number(score, deadline)
    except (OutOfTime, SymboundError):
        return RowGrade(signs, value, best.value, True, _remarks=say(" The weights could not be checked."))
    remarks = _on_weights(best, feasible, maximiser, gives_value, reached)
    return RowGrade(signs, value, best.value, True, feasible, maximiser, gives_value, remarks)


def _on_weights(
    best: Result, feasible: bool | None, maximiser: bool | None, gives: bool | None, reached: sp.Expr | None
) -> Prose:
    if feasible is False:
        words = say(" The weights are not feasible: they break the conditions of the class.")
    elif maximiser is None:
        words = say(" Whether the weights are a maximiser is undecided.")
    else:
        words = say(" The weights are {} maximiser.", "a" if maximiser else "not a")
    if gives is False and reached is not None:
        words += say(" They give {}, not the stated value.", reached)
    elif gives is False:
        words += say(" They do not give the stated value.")
    if maximiser is False and best.attained is False:
        words += say(" The supremum is not attained.")
    elif maximiser is False and best.kind == "exact" and best.witness:
        pairs = [(nt.Chain(sp.Symbol(key), "=", written_value(v)),) for key, v in best.witness.items()]
        words += say(" One maximiser is {}.", listed(pairs, ", "))
    return words
