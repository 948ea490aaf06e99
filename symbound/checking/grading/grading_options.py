"""The options of grading: the tolerance and the time limit."""

import numbers
from dataclasses import dataclass

import sympy as sp

from symbound.errors import InputError
from symbound.language.numbers import from_python
from symbound.numerics.deadline import Deadline

TOLERANCE = 0.005  # rounding to three significant digits always stays within this


@dataclass(frozen=True)
class GradingOptions:
    tolerance: sp.Rational
    timeout: float | None

    @classmethod
    def of(cls, tolerance: object, timeout: float | None) -> "GradingOptions":
        Deadline.after(timeout)  # which refuses a bad one
        if not isinstance(tolerance, numbers.Real) or not 0 <= float(tolerance) < 1:
            raise InputError("tolerance is a share of the right value, from 0 to below 1: 0.005 is 0.5%.")
        return cls(from_python(tolerance), timeout)

    @property
    def percent(self) -> str:
        return f"{float(100 * self.tolerance):g}%"
