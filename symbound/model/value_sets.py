"""The set that a class of all functions maps into."""

import sympy as sp

from symbound.errors import InputError
from symbound.language.to_sympy import Reader
from symbound.model.function_classes import AllFunctions
from symbound.model.recognition.factors import recognise
from symbound.model.sets.interval import Interval
from symbound.model.setting import Setting


def finite_values(functions: AllFunctions, setting: Setting) -> list[sp.Expr]:
    if functions._range.kind == "interval":
        raise InputError(
            "Functions into an interval have infinitely many labelings. Use a finite set of values."
        )
    elements = Reader(setting.symbols).elements(functions._range)
    if len(elements[0]) > 1 or not all(value.is_number for (value,) in elements):
        raise InputError("The values of a function must be numbers.")
    return [value for (value,) in elements]


def value_interval(functions: AllFunctions, setting: Setting) -> Interval:
    """The smallest interval that holds the values."""
    value = sp.Dummy("f", real=True)
    if functions._range.kind != "interval":
        values = finite_values(functions, setting)
        return Interval((value,), sp.Min(*values), sp.Max(*values), True, True)
    (span,) = recognise([value], Reader(setting.symbols).bounds(value, functions._range), setting.knowledge)
    if not isinstance(span, Interval) or span.rays:
        raise InputError(
            "All functions into an unbounded interval have infinite complexity. Bound the values."
        )
    return span
