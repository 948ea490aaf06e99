"""The supremum over finitely many prediction vectors."""

from collections.abc import Callable, Sequence

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.steps import Given, say
from symbound.model.classes import FiniteClass
from symbound.model.sets.finite import SUPPORT_FINITE, FiniteSet
from symbound.numerics.polyhedra import Vector
from symbound.suprema.rewriting import Rewrite, Work
from symbound.suprema.scores import Block, Point, Score


def best_row(
    work: Work, before: sp.Expr, rows: Sequence[Vector], witness: Callable[[Vector], Point | None]
) -> Score:
    signs = work.sums.signs
    block = Block(
        FiniteSet(tuple(sp.Dummy() for _ in signs), tuple(rows)), signs, lambda row, _: witness(row)
    )
    reason = say(
        "On this sample the class has {} distinct vector{} of predictions, {}. Each gives one sum, and the "
        "supremum is the largest of them.",
        len(rows),
        "s" * (len(rows) > 1),
        nt.Listing(*map(nt.row, rows)),
    )
    work.rewrites.append(Rewrite(before, block.written(), SUPPORT_FINITE, reason))
    return block


def reduce_finite(work: Work, before: sp.Expr, name: sp.Expr, finite: FiniteClass, factor: sp.Expr) -> Score:
    setting, grid = work.setting, finite._grid
    setting.check_cells(grid)
    rows = list(dict.fromkeys(grid.exact(row, setting.symbols) for row in grid.cells))
    words = say(
        "Each hypothesis is given by its predictions on the {}.",
        say("{} points", len(rows[0])) if len(rows[0]) > 1 else "one point",
    )
    work.givens.append(Given("Class", words, nt.Chain(name, "=", nt.Braces(*map(nt.row, rows)))))
    originals = {tuple(factor * value for value in row): row for row in rows}
    key = setting.parameter("f")
    return best_row(
        work, before, list(originals), lambda row: {key: originals[row]} if row in originals else None
    )
