"""Write out the data of a problem in full: points, probabilities, costs and predictions."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.outline import Block, Display, Line, Paragraph
from symbound.derivation.steps import Given, Prose, Table, say
from symbound.derivation.typed_notation import written, written_clauses
from symbound.language.from_sympy import as_text
from symbound.language.parser import parse_clauses, parse_formula
from symbound.model.labels import outcome_of
from symbound.model.setting import SIZE
from symbound.suprema.rewrites import CLASS

_IN_A_ROW = 8  # numbers that are listed without a table
_COLUMNS, _ROWS, _CHARACTERS = 16, 24, 70  # of one table
_INLINE = 60  # characters of a formula that stands beside its label
_X, _Y, _I = sp.symbols("x y i")


@dataclass(frozen=True)
class Fact:
    """One statement of a problem's data, with the tables that go with it."""

    given: Given
    tables: tuple[Table, ...] = ()

    def blocks(self) -> Iterator[Block]:
        label, words, formula = self.given.label + ".", self.given.words, self.given.formula
        if formula is not None and len(str(formula)) <= _INLINE:
            yield Paragraph(label, say("{}.{}{}", formula, " " * bool(words), words))
        else:
            yield Paragraph(label, words)
            if formula is not None:
                yield Display((Line(None, "", formula),))
        yield from self.tables


def shown(value: Any) -> sp.Expr:
    """Return a number, formula or point of a problem in notation, as the author typed it."""
    if isinstance(value, list):
        return nt.row(list(map(shown, value)))
    if isinstance(value, float):
        return nt.Decimal(sp.Rational(as_text(value, "A number")))
    return written(parse_formula(as_text(value, "A value")))


def _label(value: Any) -> sp.Expr | str:
    outcome = outcome_of(value)
    return outcome if isinstance(outcome, str) else shown(int(value) if isinstance(value, bool) else value)


def _across(
    rows: Sequence[Sequence[sp.Basic | str]], names: Sequence[sp.Expr], first: sp.Expr
) -> tuple[Table, ...]:
    """Lay out the rows with a column for each entry, split into as many tables as the page's width needs."""
    longest = max(len(str(cell)) for row in rows for cell in row)
    tables = math.ceil(len(rows[0]) / max(2, min(_COLUMNS, _CHARACTERS // (longest + 2))))
    step = math.ceil(len(rows[0]) / tables)
    return tuple(
        Table(
            ((first,), *(say("{}", k + 1) for k in range(len(rows[0]))[start : start + step])),
            tuple((name, *row[start : start + step]) for name, row in zip(names, rows)),
        )
        for start in range(0, len(rows[0]), step)
    )


def sample_facts(problem: Mapping[str, Any], dimension: sp.Expr | int | None) -> Iterator[Fact]:
    """Yield the statements about the sample, the test set or the space of the points."""
    support = problem.get("support")
    clauses = written_clauses(parse_clauses(support)) if support else None
    where = say(" Every point that can occur has {}.", clauses) if clauses else ()
    if "losses" in problem:
        tables = _across([list(map(shown, problem["losses"]))], [nt.Mark("cost")], _I)
        yield Fact(Given("Test set", say("The predictor has these costs.")), tables)
    if "points" in problem:
        yield _sample(problem, where)
    elif (
        problem["ask"] in ("rademacher", "sup", "rademacher-bound")
        and "n" in problem
        and "distribution" not in problem
    ):
        size = problem["n"]
        words = say("{} holds any {} points", nt.Script("D"), shown(size))
        yield Fact(Given("Sample", (*words, *_space(dimension), ".", *where)))
    elif dimension:
        yield Fact(Given("Points", (*say("The points lie"), *_space(dimension), ".", *where)))
    elif clauses:
        yield Fact(Given("Points", say("Every point that can occur has {}.", clauses)))


def _space(dimension: sp.Expr | int | None) -> Prose:
    if dimension is None:
        return ()
    return say(" in {}", nt.Mark("R") if dimension == 1 else nt.Power(nt.Mark("R"), dimension))


def _sample(problem: Mapping[str, Any], where: Prose) -> Fact:
    points, labels, source = problem["points"], problem.get("y"), problem.get("source")
    width = len(points[0]) if isinstance(points[0], list) else 1
    words = say(
        "{} holds {} point{}", nt.Script("D"), nt.Chain(SIZE, "=", len(points)), "s" * (len(points) > 1)
    )
    if source:
        label = say(", and the label is {}", str(source["label"])) if source.get("label") else ()
        inputs = ", ".join(map(str, source["inputs"]))
        lead = "The inputs are" if width > 1 else "The input is"
        words += say(", the rows of {}. {} {}{}", str(source["file"]), lead, inputs, label)
    if source and len(points) * width > limits.PRINTED_VALUES:
        return Fact(Given("Sample", (*words, ".", *where)))
    if labels is None and not source and len(points) * width <= _IN_A_ROW:
        listing = nt.Chain(nt.Script("D"), "=", nt.Row(*map(shown, points)))
        words = say("{}, so {}", listing, nt.Chain(SIZE, "=", len(points)))
        return Fact(Given("Sample", (*words, ".", *where)))
    columns = list(zip(*points)) if width > 1 else [points]
    names = [sp.IndexedBase("x")[(_I, j + 1) if width > 1 else _I] for j in range(width)]
    rows: list[list[sp.Basic | str]] = [list(map(shown, column)) for column in columns]
    if labels is not None:
        rows, names = [*rows, list(map(_label, labels))], [*names, sp.IndexedBase("y")[_I]]
    return Fact(Given("Sample", (*words, ".", *where)), _across(rows, names, _I))


def distribution_fact(outcomes: list[list[Any]]) -> Fact:
    names = [_X, _Y][: len(outcomes[0]) - 1]
    header = (*((name,) for name in names), say("probability"))
    rows = [(shown(row[0]), *map(_label, row[1:-1]), shown(row[-1])) for row in outcomes]
    tables = tuple(Table(header, tuple(rows[start : start + _ROWS])) for start in range(0, len(rows), _ROWS))
    return Fact(
        Given("Distribution", say("The points are drawn independently, with these probabilities.")), tables
    )


def cost_fact(entries: list[list[Any]]) -> Fact:
    costs = {(action, label): cost for action, label, cost in entries}
    actions, labels = (list(dict.fromkeys(column)) for column in zip(*costs))
    header = (say("prediction"), *(say("label {}", _label(label)) for label in labels))
    rows = tuple((_label(action), *(shown(costs[action, label]) for label in labels)) for action in actions)
    words = say("Each prediction has these costs.")
    return Fact(
        Given("Cost", words), tuple(Table(header, rows[k : k + _ROWS]) for k in range(0, len(rows), _ROWS))
    )


def prediction_fact(rows: list[list[Any]]) -> Fact:
    names = [sp.Symbol(f"f{k}") for k in range(1, len(rows) + 1)]
    cells = [list(map(shown, row)) for row in rows]
    tables = (
        t for k in range(0, len(rows), _ROWS) for t in _across(cells[k : k + _ROWS], names[k : k + _ROWS], _I)
    )
    words = say("{} holds {} hypotheses, which predict these values at point {}.", CLASS, len(rows), _I)
    return Fact(Given("Class", words), tuple(tables))
