"""Read pandas frames and series, without importing pandas."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbound.errors import InputError
from symbound.language.numbers import from_python
from symbound.model.files.numbercolumn import is_number
from symbound.model.index_columns import counters_among

_FILL_IN = "Remove that row, or fill it in."


def is_pandas(table: object) -> bool:
    return hasattr(table, "iloc")


def has_number_columns(table: Any) -> bool:
    """Whether a table is a pandas object with one value in each cell, and not a whole point."""
    if not is_pandas(table) or not table.size:
        return False
    return table.ndim == 2 or not isinstance(table.iloc[0], list | tuple | np.ndarray)


def _series(table: Any) -> list[Any]:
    return [table] if table.ndim == 1 else [table.iloc[:, k] for k in range(table.shape[1])]


def _counter_columns(table: Any) -> list[int]:
    """Find the columns that only number the rows. A column that is given alone is always kept."""
    if table.ndim == 1 or table.shape[1] == 1 or not (titles := _names(table)):
        return []

    def cells_of(k: int) -> list[str]:
        column = table.iloc[:, k]
        totals = [value for value in column.iloc[1_000:].iloc[-1:] if not is_number(str(value))]
        values = [*column.iloc[:1_000], *totals]
        return [str(int(value) if isinstance(value, bool | np.bool_) else value) for value in values]

    def unclear(k: int) -> InputError:
        return InputError(
            f"The column {titles[k][:60]!r} may be an input, or just number the rows. Drop it from the "
            "frame, or rename it if it is an input."
        )

    counters = counters_among(titles, cells_of, unclear)
    if len(counters) == len(titles):
        raise unclear(len(titles) - 1)
    return counters


def counter_names(points: Any) -> tuple[str, ...]:
    return tuple(_names(points)[k] for k in _counter_columns(points)) if is_pandas(points) else ()


def _without_counters(table: Any) -> Any:
    counters = _counter_columns(table)
    return table.iloc[:, np.delete(np.arange(table.shape[1]), counters)] if counters else table


def _place(series: Any, row: int) -> str:
    index = str(series.index[row])[:40]
    column = "" if series.name is None else f", column {str(series.name)[:60]!r}"
    return f"Row {row + 1} (index {index}){column}"


def _values(series: Any) -> NDArray[Any]:
    if (gaps := np.asarray(series.isna())).any():
        row = int(gaps.argmax())
        mark = "NaN" if isinstance(value := series.iloc[row], float | np.floating) else value
        raise InputError(f"{_place(series, row)}: the value is missing ({mark}). {_FILL_IN}")
    values = np.asarray(series)
    if values.dtype.kind in "mMc" and len(values):
        raise InputError(f"{_place(series, 0)}: {series.iloc[0]} is not a real number. Convert the column.")
    if values.dtype.kind == "f" and (infinite := np.isinf(values)).any():
        raise InputError(f"{_place(series, int(infinite.argmax()))}: the value is infinite. {_FILL_IN}")
    return widened(values)


def widened(values: NDArray[Any]) -> NDArray[Any]:
    """Convert short floats to float64 by their decimal text, so that a float32 0.1 is read as 1/10 too."""
    return (
        values.astype(str).astype(np.float64) if values.dtype.kind == "f" and values.itemsize < 8 else values
    )


def number_columns(table: Any) -> list[NDArray[Any]]:
    """Return each column as int64, float64 or rationals. One array would round them all to one type."""
    return list(map(_numbers, _series(_without_counters(table))))


def _numbers(series: Any) -> NDArray[Any]:
    values = _values(series)
    if values.dtype == object and set(map(type, values)) <= {float}:
        values = _values(series.astype(float))
    if values.dtype == np.float64:
        return values
    if values.dtype.kind in "biu" and (values.dtype != np.uint64 or values.max(initial=0) < 2**63):
        return values.astype(np.int64)
    numbers = np.empty(len(values), dtype=object)
    for row, value in enumerate(values):
        try:
            numbers[row] = from_python(bool(value) if isinstance(value, np.bool_) else value)
        except InputError as error:
            raise InputError(
                f"{_place(series, row)}: ", error.pieces, remedy="Convert the column, or leave it out."
            ) from None
    return numbers


def source_of(points: Any, y: Any) -> dict[str, Any]:
    """Return the column names, in the form used for a file; nothing if they are just numbered from 0."""
    inputs = _names(_without_counters(points)) if is_pandas(points) else []
    labels = _names(y) if is_pandas(y) else []
    if not inputs and not labels:
        return {}
    return {"file": "", "inputs": inputs, "label": labels[0] if labels else None}


def _names(table: Any) -> list[str]:
    names = [table.name] if table.ndim == 1 else list(table.columns)
    texts = [" ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name) for name in names]
    return [] if texts in (["None"], list(map(str, range(len(texts))))) else texts


def check_aligned(points: Any, y: Any) -> None:
    if is_pandas(points) and is_pandas(y) and not points.index.equals(y.index):
        first, second = points.index, y.index
        if first.nlevels == second.nlevels and first.isin(second).all() and second.isin(first).all():
            raise InputError(
                "The points and the labels have one index in two orders. Pass y.loc[points.index] to match "
                "them by index, or y.to_numpy() to match them by position."
            )
        is_numbered = any(np.array_equal(index, np.arange(len(index))) for index in (first, second))
        if first.nlevels == second.nlevels and not is_numbered and first.isin(second).any():
            raise InputError(
                "By their indices, the points and the labels are partly of different rows. Take both from "
                "the same rows, or pass y.to_numpy() to match them by position."
            )


def label_column(y: Any) -> NDArray[Any]:
    if len(columns := _series(y)) != 1:
        raise InputError(f"y has {len(columns)} columns. Give the one that holds the labels.", keys=["y"])
    return _values(columns[0])
