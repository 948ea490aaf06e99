"""Evaluate a formula at each point of a large sample, without converting all the data to rationals."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Protocol

import numpy as np
import sympy as sp

from symbound.language.numbers import substitute
from symbound.model.grid import Grid
from symbound.numerics import intervals as iv
from symbound.numerics.interval_evaluation import Evaluation, array_bounds, constant_bounds
from symbound.numerics.intervals import Bounds, Floats

_BLURRED = 1e-9


class StoredSample(Protocol):
    """The members of a `Setting` that give access to its sample."""

    count: int | None
    dimension: int | sp.Symbol
    symbols: dict[str, sp.Symbol]

    @property
    def is_stored_as_floats(self) -> bool: ...
    def coordinates(self, dimension: int) -> tuple[sp.Expr, ...]: ...
    def stored(self, variable: sp.Indexed) -> tuple[Grid, int]: ...
    def values(self, formula: sp.Expr) -> tuple[sp.Expr, ...]: ...


def raw_column(setting: StoredSample, formula: sp.Expr) -> Floats | None:
    """The stored floats, if the formula is just an input. Each is within an ulp of its number."""
    if not formula.is_Indexed:
        return None
    grid, column = setting.stored(formula)
    return grid.cells[:, column].astype(float, copy=False) if grid.is_machine else None


def stored_matrix(setting: StoredSample, formulas: Sequence[sp.Expr]) -> Floats | None:
    """The stored table itself, if the formulas are just its columns. That saves a copy of large data."""
    if not setting.is_stored_as_floats or tuple(formulas) != setting.coordinates(int(setting.dimension)):
        return None
    return setting.stored(formulas[0])[0].cells.astype(float, copy=False)


def inputs_of(setting: StoredSample, formula: sp.Basic) -> dict[sp.Expr, Bounds]:
    """Enclose, at every point, each input or label that the formula uses."""
    found = {}
    for variable in formula.atoms(sp.Indexed):
        raw = raw_column(setting, variable)
        found[variable] = array_bounds(setting.values(variable)) if raw is None else _stored(raw)
    return found


def _stored(raw: Floats) -> Bounds:
    """Enclose stored floats. Whole numbers stay exact, which matters at jumps and at a domain's edge."""
    is_whole = (np.rint(raw) == raw) & (np.abs(raw) < 2**53)
    return iv.where(is_whole, iv.exactly(raw), iv.outward(raw, raw))


def column_bounds(setting: StoredSample, formula: sp.Expr) -> Bounds:
    """Enclose the value of a formula at each point."""
    value = Evaluation(inputs_of(setting, formula))(formula)
    low, high = (np.array(np.broadcast_to(end, setting.count or 0)) for end in (value.low, value.high))
    # At a jump or next to a pole, rounding the input blurs the value, so those points are done exactly.
    finite = np.isfinite(low) & np.isfinite(high)
    blurred = np.flatnonzero(
        ~finite | (high - low > _BLURRED * np.abs(low[finite]).max(initial=0) + 4 * iv.TINY)
    )
    enclosed = cache(constant_bounds)
    for index, exact in zip(blurred, at_points(setting, formula, blurred.tolist())):
        bounds = enclosed(exact)
        low[index], high[index] = bounds.low, bounds.high
    return Bounds(low, high)


def at_points(setting: StoredSample, formula: sp.Basic, indices: Sequence[int]) -> list[sp.Basic]:
    """The exact values at some of the points."""
    columns = {}
    for variable in formula.atoms(sp.Indexed):
        grid, column = setting.stored(variable)
        columns[variable] = grid.exact(grid.cells[list(indices), column], setting.symbols)
    return substituted(formula, columns) if columns else [substitute(formula, {})] * len(indices)


def substituted(formula: sp.Basic, columns: Mapping[sp.Expr, Sequence[sp.Expr]]) -> list[sp.Basic]:
    """The formula at each row of these columns of values. Equal rows are worked out once."""
    points = list(zip(*columns.values()))
    known = {point: substitute(formula, dict(zip(columns, point))) for point in dict.fromkeys(points)}
    return [known[point] for point in points]
