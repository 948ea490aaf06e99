"""Match a table's named columns to the inputs of those names, in whatever order the table has them."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from symbound.derivation.result import Result
from symbound.errors import InputError, argument
from symbound.language.parser import parse_formula
from symbound.language.syntax import Node
from symbound.language.unparse import plain
from symbound.model.blackbox import BlackBoxClass
from symbound.model.class_tree import FunctionClass
from symbound.model.declaration import coordinate_name, coordinate_of, in_vector_position
from symbound.model.function_classes import HypothesisClass, KernelClass
from symbound.model.sample import Sample, as_sample


@dataclass(frozen=True)
class _Reading:
    """How one formula names the inputs."""

    inputs: Sequence[str]  # one name stands for the whole point, and several for its coordinates
    formulas: Sequence[Node] | None = None  # None if each name is known to be a single column
    is_predictor: bool = False  # whether it is a predictor's formula, which may have come from a fit


def with_ordered_columns(sample: object, *readers: object) -> Sample:
    """Return the sample with its columns in the order that these classes, fits or formulas expect."""
    sample = as_sample(sample)
    if not sample._columns or any(isinstance(reader, BlackBoxClass) for reader in readers):
        return sample
    columns = dict(enumerate(sample._columns))
    readings = [reading for reader in readers for reading in _readings(reader)]
    _check_left_out(sample, readings)
    label = _label_among(columns, readings) if sample._labels is None else None
    columns = {k: name for k, name in columns.items() if k != label}
    support = _Reading(["x"], sample._support)
    # A fit's formula numbers its own columns, whatever its class called them.
    readings = [each for each in readings if each.formulas is None] or readings
    order = _agreed([*readings, *([support] if _used(support) and _numbered("x", columns) else [])], columns)
    is_by_place = not _by_number(support, columns) and order != list(columns)
    if is_by_place and _depends_on_order(sample._support, is_cut=len(order) < len(columns)):
        raise InputError(
            f"The support goes by the order of the columns {_listing(columns.values())}, but the class reads "
            f"{_listing(columns[k] for k in order)}. Give the sample just those, in that order."
        )
    return sample._of_columns(order, label)


def _check_left_out(sample: Sample, readings: Sequence[_Reading]) -> None:
    for name in (name for reading in readings if _is_by_names(reading) for name in reading.inputs):
        if _find(name, dict(enumerate(sample._counters))) is not None:
            raise InputError(
                f"The column {name[:40]!r} was left out, since it only numbers the rows. List it in the "
                "inputs of Sample.read, or rename it."
            )


def _agreed(readings: Sequence[_Reading], columns: dict[int, str]) -> list[int]:
    """Return the column order that all readings share. A formula that names no column keeps the table's."""
    named = [_order(reading, columns) for reading in readings]
    order = next(filter(None, named), list(columns))
    for reading, own in zip(readings, named):
        is_by_place = _used(reading) or len(reading.inputs) > 1
        is_cut = len(order) < len(columns) and _mentions_point(reading)
        if (own or list(columns)) != order and (own or is_by_place or is_cut):
            raise InputError(
                f"The classes read the columns {_listing(columns.values())} in different orders, or read "
                "different ones. Give every class the same ",
                argument("inputs"),
                ".",
            )
    return order


def for_predictor(sample: Sample, text: str, constants: Collection[str]) -> tuple[Sample, str]:
    """Return the sample and a predictor's formula, with x1, x2, ... replacing the columns that it names."""
    formula = parse_formula(text)
    inputs = [name for name in formula.names() if name in sample._columns and name not in (*constants, "y")]
    if all(coordinate_of(name)[0] == "x" for name in inputs):
        return sample, text
    if strangers := [
        name for name in formula.names() if coordinate_of(name)[0] == "x" and name not in inputs
    ]:
        raise InputError(f"The predictor names columns, and {strangers[0]} is none of them. Use their names.")
    names = {name: coordinate_name("x", k) for k, name in enumerate(inputs, 1)}
    return with_ordered_columns(sample, _Reading(inputs)), plain(formula.renamed(names))


def column_names(fit: object) -> list[str]:
    """The columns that a result's x1, x2, ... stand for, if they had names."""
    question = fit._question if isinstance(fit, Result) else {}  # `problem` would copy all of the points
    source = question["sample"]._source if question.get("sample") else question.get("source") or {}
    names = source.get("inputs", ())
    return list(map(str, names)) if all(names) else []


def _readings(reader: object) -> Iterator[_Reading]:
    if isinstance(reader, _Reading):
        yield reader
    elif names := column_names(reader):
        yield _Reading(names)
    elif isinstance(reader, list):
        yield _Reading(["x"], reader, is_predictor=True)
    for leaf in reader._leaves() if isinstance(reader, FunctionClass) else ():
        if isinstance(leaf, HypothesisClass):
            yield _Reading(leaf._declaration.inputs, [leaf._declaration.formula])
        elif isinstance(leaf, KernelClass):
            yield _Reading(["x"], [leaf._kernel])


def _find(name: str, columns: dict[int, str]) -> int | None:
    """Find a column by name. Case, spaces, underscores and dots count only to tell two columns apart."""
    for spelling in (str, _folded):
        if found := [k for k, column in columns.items() if spelling(column) == spelling(name)]:
            if len(found) > 1:
                raise InputError(f"Several columns are called {name[:40]!r}. Rename all but one.")
            return found[0]
    return None


def _folded(name: str) -> str:
    return re.sub(r"[\s_.]", "", name.casefold())


def _label_among(columns: dict[int, str], readings: Sequence[_Reading]) -> int | None:
    """Find the column y, if it is the label: as beside x1 or named inputs, but not in the plane (x, y)."""
    if (label := _find("y", columns)) is None or any("y" in map(_folded, r.inputs) for r in readings):
        return None
    others = {k: name for k, name in columns.items() if k != label}
    is_named = any(_is_by_names(each) and _by_names(each.inputs, others) for each in readings)
    return label if others and (is_named or _numbered("x", others)) else None


def _used(reading: _Reading) -> list[str]:
    """The coordinates, such as x2, that the formulas name."""
    names = dict.fromkeys(name for formula in reading.formulas or () for name in formula.names())
    return [name for name in names if coordinate_of(name)[0] == reading.inputs[0] != name]


def _is_by_names(reading: _Reading) -> bool:
    """Whether each input is one number, and so one column."""
    if reading.formulas is None or len(reading.inputs) > 1:
        return True
    is_vector = any(reading.inputs[0] in in_vector_position(formula) for formula in reading.formulas)
    return not is_vector and not _used(reading) and _mentions_point(reading)


def _mentions_point(reading: _Reading) -> bool:
    return any(reading.inputs[0] in formula.names() for formula in reading.formulas or ())


def _order(reading: _Reading, columns: dict[int, str]) -> list[int] | None:
    """Return the column order that a reading asks for, or None if the names do not settle it."""
    if not _is_by_names(reading):
        return _by_number(reading, columns)
    order = _by_names(reading.inputs, columns)
    if (
        not order
        and reading.formulas is None
        and not any(map(_are_plain, (reading.inputs, columns.values())))
    ):
        raise InputError(
            f"The predictor was fitted to the columns {_listing(reading.inputs)}, but these are "
            f"{_listing(columns.values())}. Name them alike."
        )
    return order


def _are_plain(names: Iterable[str]) -> bool:
    """Whether all the names are like x1, and so say no more than a position does."""
    return all(re.fullmatch("x?[0-9]*", _folded(name)) for name in names)


def _by_names(inputs: Sequence[str], columns: dict[int, str]) -> list[int] | None:
    found = [_find(name, columns) for name in inputs]
    if None not in found:
        return [k for k in found if k is not None]
    if any(k not in (None, own) for k, own in zip(found, [*columns, *[-1] * len(found)])):
        raise InputError(
            f"There is no column {inputs[found.index(None)][:40]!r}, and the inputs {_listing(inputs)} are "
            f"not in the order of the columns {_listing(columns.values())}. Make the names agree."
        )
    return None


def _numbered(stem: str, columns: dict[int, str]) -> dict[int, int]:
    """Map the number of each column that is named like a coordinate, such as x2, to its position."""
    names = {coordinate_of(_folded(name)): k for k, name in columns.items()}
    return {index: k for (own, index), k in names.items() if own == _folded(stem) and index}


def _by_number(reading: _Reading, columns: dict[int, str]) -> list[int] | None:
    stem, used = reading.inputs[0], _used(reading)
    numbered = _numbered(stem, columns)
    fitting = {index: k for index, k in numbered.items() if index <= len(columns)}
    missing = [name for name in used if coordinate_of(name)[1] not in fitting]
    if list(map(_folded, columns.values())) == [_folded(f"{stem}{k}") for k in range(len(columns))]:
        # Of the columns x0, x1, nothing but the last can be meant by x2. A fit to them has counted from 1.
        if not used or missing == [f"{stem}{len(columns)}"]:
            return None
        if reading.is_predictor:
            raise InputError(
                f"{used[0]} may be the column of that name, or count the columns "
                f"{_listing(columns.values())} from 1. Give the fit itself, or rename the columns."
            )
    if all(list(columns).index(k) + 1 == index for index, k in numbered.items()) and (
        missing or not numbered
    ):
        return None
    if missing:
        raise InputError(
            f"The formula's {missing[0]} has no place among the columns {_listing(columns.values())}. "
            "Rename them, or list their names in the class's ",
            argument("inputs"),
            ".",
        )
    others = iter(k for k in columns if k not in fitting.values())
    return [fitting[index] if index in fitting else next(others) for index in range(1, len(columns) + 1)]


def _depends_on_order(support: Sequence[Node], is_cut: bool) -> bool:
    about_points = [clause for clause in support if any(coordinate_of(n)[0] == "x" for n in clause.names())]
    has_places = _used(_Reading(["x"], about_points)) or any(
        node.kind == "tuple" for clause in about_points for node in clause.walk()
    )
    return bool(about_points and (is_cut or has_places))


def _listing(names: Iterable[str]) -> str:
    shown = [name[:30] for name in names]
    return ", ".join(shown if len(shown) <= 8 else [*shown[:7], "..."])
