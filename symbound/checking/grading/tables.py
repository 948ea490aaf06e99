"""A worked table of sign vectors, checked row by row."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import sympy as sp

from symbound import limits
from symbound.checking.grading.answers import read_answer, text_of
from symbound.checking.grading.arithmetic import OutOfTime
from symbound.checking.grading.columns import Columns, coordinates, read_signs
from symbound.checking.grading.comparing import AGREEING, Target
from symbound.checking.grading.marker import Marker, Rules
from symbound.checking.grading.problem import Problem
from symbound.checking.grading.reports import Grade, Report, all_of, excerpt, plain_text
from symbound.checking.grading.terms import Term
from symbound.checking.grading.weights import Parameters, exact_number
from symbound.derivation import notation as nt
from symbound.derivation.outline import Block, Heading, Paragraph
from symbound.derivation.result import Result
from symbound.derivation.saving import value_text
from symbound.derivation.steps import Prose, Table, listed, say
from symbound.errors import InputError, SymboundError, TooLargeError
from symbound.numerics.deadline import Deadline
from symbound.suprema.objective import written_value

_SHOWN_VECTORS = 8
Signs = tuple[int, ...]


@dataclass(frozen=True)
class RowGrade:
    """Each finding is None where it does not apply or could not be decided."""

    signs: Signs | None  # None if they cannot be read
    value: Grade  # of the stated value
    right_value: sp.Expr | None = None
    has_weights: bool = False
    feasible: bool | None = None
    maximiser: bool | None = None
    gives_value: bool | None = None  # whether the weights give the stated value
    _remarks: Prose = field(default=(), repr=False)

    @property
    def value_correct(self) -> bool | None:
        return self.value.correct

    @property
    def correct(self) -> bool | None:
        return all_of([self.value.correct, *[self.maximiser] * self.has_weights])

    @property
    def feedback(self) -> str:
        return plain_text(self._words)

    @property
    def _words(self) -> Prose:
        return say("The value is {}. {}{}", self.value.verdict, self.value._reason, self._remarks)


@dataclass(frozen=True, repr=False)
class TableGrade(Report):
    rows: tuple[RowGrade, ...]
    missing: tuple[Signs, ...]
    repeated: tuple[Signs, ...]

    @property
    def correct(self) -> bool | None:
        return all_of([not self.missing and not self.repeated, *(row.correct for row in self.rows)])

    @property
    def feedback(self) -> str:
        rows = self.rows
        findings = {
            "a wrong value": sum(row.value.verdict == "wrong" for row in rows),
            "a cell that cannot be read": sum(row.value.verdict == "unreadable" for row in rows),
            "weights that are not feasible": sum(row.feasible is False for row in rows),
            "weights that are not a maximiser": sum(row.maximiser is False for row in rows),
            "weights that do not give the stated value": sum(row.gives_value is False for row in rows),
            "an undecided verdict": sum(row.correct is None for row in rows),
        }
        faults = [
            f"{count} {'has' if count == 1 else 'have'} {what}" for what, count in findings.items() if count
        ]
        text = f"Of {len(rows)} row{'s' * (len(rows) != 1)}, {'; '.join(faults) or 'each is right'}."
        for title, vectors in (("Missing", self.missing), ("Repeated", self.repeated)):
            shown = ", ".join(f"({_marks(signs)})" for signs in vectors[:_SHOWN_VECTORS])
            more = f" and {len(vectors) - _SHOWN_VECTORS} more" * (len(vectors) > _SHOWN_VECTORS)
            text += f" {title} sign vectors: {shown}{more}." * bool(vectors)
        return text

    def _blocks(self) -> Iterator[Block]:
        yield Heading("A worked table, row by row")
        yield Paragraph("", (self.feedback,))
        titles = [
            "row",
            "signs",
            "stated",
            "supremum",
            "value right",
            "feasible",
            "maximiser",
            "consistent",
        ]
        width = len(titles) if any(row.has_weights for row in self.rows) else 5
        words = {True: "yes", False: "no", None: "–"}
        lines = [
            (
                sp.Integer(number),
                nt.Row(*map(nt.Signed, row.signs)) if row.signs else "–",
                excerpt(row.value.answer, 16),
                row.right_value
                if row.right_value is not None and len(plain_text((row.right_value,))) < 30
                else "–",
                *(words[each] for each in (row.value_correct, row.feasible, row.maximiser, row.gives_value)),
            )[:width]
            for number, row in enumerate(self.rows, 1)
        ]
        for start in range(0, len(lines), 24):
            yield Table(tuple(map(say, titles[:width])), tuple(lines[start : start + 24]))
        for number, row in enumerate(self.rows, 1):
            yield from [Paragraph(f"Row {number}.", row._words)] * (not row.correct)

    def _as_data(self) -> dict[str, Any]:
        keys = ("signs", "correct", "value_correct", "feasible", "maximiser", "gives_value", "feedback")
        rows = [
            {key: getattr(row, key) for key in keys}
            | {"value": row.value.answer, "slips": row.value.slips}
            | {"right_value": None if row.right_value is None else value_text(row.right_value)}
            for row in self.rows
        ]
        return {"rows": rows, "missing": self.missing, "repeated": self.repeated}


def _marks(signs: Signs) -> str:
    return " ".join("+" if sign > 0 else "-" for sign in signs)


def grade_table(result: Result, rows: Sequence[Mapping[Any, Any]], rules: Rules) -> TableGrade:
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
            graded.append(RowGrade(None, Grade("unreadable", text_of(row.get(columns.value)), (), reason)))
            continue
        if signs not in markers:
            markers[signs] = Marker(_supremum(problem, signs, rules), rules)
        graded.append(_row(row, signs, columns, markers[signs], parameters))
    counts = Counter(row.signs for row in graded if row.signs)
    missing = tuple(signs for signs in product((-1, 1), repeat=size) if signs not in counts)
    return TableGrade(tuple(graded), missing, tuple(signs for signs in counts if counts[signs] > 1))


def _supremum(problem: Problem, signs: Signs, rules: Rules) -> Result:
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

    def agree(left: Term, right: Target, is_rounded: bool) -> bool | None:
        outcome = marker.comparer.compare(left, is_rounded, right, deadline).outcome
        return True if outcome in AGREEING else False if outcome in ("differs", "undefined") else None

    try:
        weights = {
            name: read_answer(part, assumptions).sides[-1]
            for title, names in columns.weights.items()
            for name, part in zip(names, coordinates(row.get(title), len(names)))
        }
    except SymboundError as error:
        reason = say(" The weights cannot be read. {}", excerpt(str(error).partition("\n")[0], 200))
        return RowGrade(signs, value, best.value, True, maximiser=False, _remarks=reason)
    try:
        score, feasible = (
            parameters.score(weights, signs),
            parameters.admits(weights, marker.comparer, deadline),
        )
        is_rounded = any(weight.has("decimal") for weight in weights.values())
        maximiser = all_of([feasible, agree(score, marker.problem.target, is_rounded)])
        gives_value = None
        if value.verdict != "unreadable":
            claim = read_answer(cell, assumptions).sides[-1]
            gives_value = agree(claim, Target.exactly(score), is_rounded or marker.is_rounded(claim))
        reached = exact_number(score, deadline)
    except (OutOfTime, SymboundError):
        return RowGrade(signs, value, best.value, True, _remarks=say(" The weights could not be checked."))
    remarks = _on_weights(best, feasible, maximiser, gives_value, reached)
    return RowGrade(signs, value, best.value, True, feasible, maximiser, gives_value, remarks)


def _on_weights(
    best: Result, feasible: bool | None, maximiser: bool | None, gives: bool | None, reached: sp.Expr | None
) -> Prose:
    words = say(
        " The weights are not feasible: they break the conditions of the class."
        if feasible is False
        else {
            True: " The weights are a maximiser.",
            False: " The weights are not a maximiser.",
            None: " Whether the weights are a maximiser is undecided.",
        }[maximiser]
    )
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
