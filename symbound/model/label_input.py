"""Read a sample's labels from a list, an array, a series or text.

They stay as they were given, words included, until a question reads them; see `labels`.
"""

import math
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

import numpy as np
import sympy as sp

from symbound.errors import InputError
from symbound.language.from_sympy import as_text
from symbound.model.frames import is_pandas, label_column, widened
from symbound.model.grid import Grid, is_list


def given_labels(y: Any) -> tuple[int | float | str, ...]:
    if isinstance(y, str):
        y = Grid.of(y, "label").as_data(flat=True)
    elif is_pandas(y):
        y = label_column(y)
    elif isinstance(y, np.ndarray) and np.ma.is_masked(y):
        raise InputError("y has masked cells. Remove those points, or fill in their labels.", keys=["y"])
    elif hasattr(y, "__array__") and not isinstance(y, sp.MatrixBase):
        y = widened(np.asarray(y))
    if not is_list(y):
        raise InputError("y must be a list with one label for each point.", keys=["y"])
    if isinstance(y, np.ndarray) and y.dtype.kind not in "mM":
        y = (y[:, 0] if y.shape[1:] == (1,) else y).tolist()
    return tuple(_label(label, number) for number, label in enumerate(y, 1))


def has_decimals(labels: Iterable[int | float | str]) -> bool:
    """Whether a label has a fractional part. 1.0 has none: an array of floats may hold whole labels."""
    return any(
        re.fullmatch(r"[+-]?[0-9]*\.0*[1-9][0-9]*(e[+-]?[0-9]+)?", str(label)) for label in set(labels)
    )


def _label(label: Any, number: int) -> int | float | str:
    if type(label) in (int, bool) or (type(label) is float and math.isfinite(label)):
        return label  # type: ignore[no-any-return]
    if isinstance(label, list | tuple | np.ndarray) and np.shape(np.asarray(label, dtype=object)) == (1,):
        return _label(label[0], number)
    if isinstance(label, str) and label.strip():
        return str(label) if type(label) is np.str_ else label
    if isinstance(label, np.number | np.bool_) and label.dtype.kind in "biuf":
        return _label(float(str(label)) if label.dtype.kind == "f" else label.item(), number)
    if isinstance(label, float | Decimal) and not Decimal(label).is_finite():
        state = "missing or NaN" if Decimal(label).is_nan() else "infinite"
        raise InputError(f"Label {number} is {state}. Remove that point, or fill in its label.")
    if label is None or isinstance(label, str) or str(label) in ("<NA>", "NaT"):
        raise InputError(f"Label {number} is missing or NaN. Remove that point, or fill in its label.")
    if isinstance(label, int | float):
        return label
    if isinstance(label, np.generic | list | tuple | np.ndarray):
        raise InputError(f"Label {number} must be one number or word, not {str(label)[:40]}.")
    return as_text(label, f"Label {number}")
