"""The indicators of being zero and of not being zero, in which the 0-1 cost is written."""

import numpy as np
import sympy as sp

from symbound.numerics.balls import constant_sign
from symbound.numerics.functions import Primitive
from symbound.numerics.piecewise import choice


def _indicator(at_zero: int) -> Primitive:
    return Primitive(
        "is_zero",
        sp.Function,
        in_floats=lambda t: 1.0 * (np.equal(t, 0) == at_zero),
        values=(0, 1),
        has_steps=True,
    )


class IsZero(sp.Function):  # type: ignore[misc]
    """The indicator of value = 0. Unlike a Piecewise, it is quick to build around other cases."""

    is_real = True
    at_zero = 1
    facts = _indicator(1)

    @classmethod
    def eval(cls, value: sp.Expr) -> sp.Expr | None:
        found = constant_sign(value) if value.is_number else None
        if found is not None:
            return sp.Integer(1 - cls.at_zero if found else cls.at_zero)
        shift, rest = value.as_independent(sp.Piecewise, as_Add=True)
        scale, rest = rest.as_coeff_Mul()
        if isinstance(rest, sp.Piecewise) and shift.is_number:
            return sp.Piecewise(*((cls(scale * case.expr + shift), case.cond) for case in rest.args))
        return None

    @property
    def condition(self) -> sp.Basic:
        return (sp.Eq if self.at_zero else sp.Ne)(self.args[0], 0)


class IsNotZero(IsZero):
    at_zero = 0
    facts = _indicator(0)


def plain_cost(value: sp.Expr) -> sp.Expr:
    """Replace IsZero and IsNotZero by Piecewise, so that the value holds only standard sympy."""
    return value.replace(lambda part: isinstance(part, IsZero), lambda part: choice(part.condition, 1, 0))
