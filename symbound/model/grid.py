"""Read a table of exact numbers or formulas from a list, an array, a frame or text."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from symbound.errors import InputError
from symbound.language.from_sympy import as_text
from symbound.language.numbers import from_python
from symbound.language.parser import parse_formula, parse_list
from symbound.language.syntax import Node
from symbound.language.to_sympy import Reader
from symbound.model.declaration import check_calls
from symbound.model.frames import has_number_columns, number_columns, widened

Cell: TypeAlias = sp.Rational | Node | float | Decimal | Fraction
_MISSING = frozenset({"nan", "NaN", "NAN", "NA", "None", "null", "inf", "Inf", "Infinity"})


@dataclass(frozen=True, eq=False)
class Grid:
    """A table of numbers or formulas. Machine numbers stay an array, and become rationals only on request."""

    cells: NDArray[Any]

    @classmethod
    def of(cls, table: object, row: str) -> "Grid":
        """Read a table. `row` is what a row is called in messages. A flat list is one column."""
        if isinstance(table, Grid):
            return table
        if has_number_columns(table):
            return cls.of_columns(number_columns(table))
        items = _items(table, row)
        if not len(items):
            raise InputError(
                f"The {'sample' if row == 'point' else 'list'} is empty. Give at least one {row}."
            )
        array = _machine_numbers(items)
        if array is None:
            array = _cells(items, row, formulas=not hasattr(table, "to_numpy"))
        elif not (finite := np.isfinite(array)).all():
            index, column = np.argwhere(~finite)[0]
            raise InputError(
                f"{_place(row, index, column, array.shape[1])} is "
                f"{'NaN' if np.isnan(array[index, column]) else 'infinite'}. Remove that {row}, or fill in "
                "a finite number."
            )
        if not array.shape[1]:
            raise InputError(f"Each {row} needs at least one number.")
        array.flags.writeable = False
        return cls(array)

    @classmethod
    def of_columns(cls, columns: Sequence[NDArray[Any]]) -> "Grid":
        """Stack columns of finite numbers: int64, float64, or objects that `from_python` takes."""
        kinds = {column.dtype.kind for column in columns}
        is_rounded = "f" in kinds and any(
            column.dtype.kind == "i" and max(-int(column.min()), column.max()) > 2**53 for column in columns
        )
        array = np.stack(columns, axis=1, dtype=object if is_rounded else None)
        array.flags.writeable = False
        return cls(array)

    @property
    def is_machine(self) -> bool:
        return bool(self.cells.dtype != object)

    def formulas(self) -> list[Node]:
        return [] if self.is_machine else [cell for cell in self.cells.flat if isinstance(cell, Node)]

    def names(self) -> set[str]:
        return {name for formula in self.formulas() for name in formula.names()}

    def has_decimals(self) -> bool:
        if self.is_machine:
            return self.cells.dtype.kind == "f"
        return any("." in str(_plain(cell)) for cell in self.cells.flat if isinstance(cell, Node | Decimal))

    def exact(self, cells: Iterable[Any], symbols: Mapping[str, sp.Expr]) -> tuple[sp.Expr, ...]:
        """Convert some of the cells to sympy values."""
        reader = Reader(symbols)
        if isinstance(cells, np.ndarray):
            cells = cells.tolist()
        return tuple(reader.scalar(cell) if isinstance(cell, Node) else from_python(cell) for cell in cells)

    def as_data(self, flat: bool) -> list[Any]:
        rows = self.cells.tolist()
        if not self.is_machine:
            rows = [list(map(_plain, row)) for row in rows]
        return [row[0] for row in rows] if flat and self.cells.shape[1] == 1 else list(rows)


def _plain(cell: Cell) -> int | str:
    if isinstance(cell, Node):
        return cell.place.text
    if isinstance(cell, Decimal):
        return str(cell).lower()
    number = from_python(cell)
    return int(number) if number.is_Integer and abs(number) < 2**53 else str(number)


def is_list(value: object) -> bool:
    """Whether a value has entries in an order, as a list or an array has, and a dict or a set has not."""
    is_ordered = isinstance(value, Iterable) and not isinstance(value, Mapping | Set | bytes)
    return is_ordered and getattr(value, "ndim", 1) != 0


def _items(table: Any, row: str) -> Any:
    if isinstance(table, str):
        nodes = parse_list(table) if table.strip(" []") else ()
        return [node.children if node.kind == "tuple" else node for node in nodes]
    if isinstance(table, sp.MatrixBase):
        return table.tolist()
    if np.ma.is_masked(table):
        raise InputError("The array has masked cells. Remove those rows, or fill them in.")
    if hasattr(table, "__array__"):
        table = np.asarray(table)
        if table.dtype.kind in "mM":
            raise InputError("The array holds dates or durations. Convert them to numbers.")
    if not is_list(table):
        raise InputError(
            f"Expected a list or an array with one entry for each {row}, but got {type(table).__name__}."
        )
    return table if isinstance(table, Sequence | np.ndarray) else list(table)


def _machine_numbers(items: Any) -> NDArray[Any] | None:
    try:
        array = np.array(items)
    except (ValueError, TypeError, OverflowError):
        return None
    if array.dtype.kind not in "biuf" or array.ndim > 2 or array.itemsize > 8:
        return None
    if array.dtype.kind == "f":
        if array.itemsize < 8:
            array = widened(array)
        elif not isinstance(items, np.ndarray) and np.any((np.abs(array) >= 2**53) & np.isfinite(array)):
            return None  # long integers in a list with floats were rounded
    elif array.dtype == np.uint64:
        return None
    else:
        array = array.astype(np.int64)
    return array.reshape(len(array), array.size // len(array))


def _cells(items: Any, row: str, formulas: bool) -> NDArray[Any]:
    rows = [_coordinates(item) for item in items]
    array = np.empty((len(rows), len(rows[0])), dtype=object)
    for index, values in enumerate(rows):
        if len(values) != len(rows[0]):
            raise InputError(
                f"Wrong dimension: {row} 1 has {len(rows[0])} value(s), but {row} {index + 1} has "
                f"{len(values)}."
            )
        for column, value in enumerate(values):
            try:
                array[index, column] = _cell(value, formulas)
            except InputError as error:
                raise error.prefixed(f"{_place(row, index, column, len(values))}: ") from None
    return array


def _coordinates(item: Any) -> list[Any]:
    if (
        isinstance(item, str)
        and item.lstrip().startswith("(")
        and (node := parse_formula(item)).kind == "tuple"
    ):
        return list(node.children)
    return (
        list(item)
        if isinstance(item, list | tuple | range | np.ndarray | sp.Tuple | sp.MatrixBase)
        else [item]
    )


def _cell(value: object, formulas: bool) -> Cell:
    if not isinstance(value, Node):
        if not formulas or not isinstance(value, str | sp.Basic) or isinstance(value, sp.Rational):
            return from_python(bool(value) if isinstance(value, np.bool_) else value)
        value = parse_formula(as_text(value, "A value"))
    check_calls([value])
    for name, node in value.names().items():
        if name in _MISSING:
            raise node.place.error(f"'{name}' is not a finite number. Remove it or fill it in.")
    symbols = {name: sp.Symbol(name, real=True) for name in value.names().keys() - {"n", "pi"}}
    Reader(symbols).scalar(value)  # which refuses what is no number
    return value


def _place(row: str, index: int, column: int, columns: int) -> str:
    return f"{row.capitalize()} {index + 1}" + (f", value {column + 1}" if columns > 1 else "")
