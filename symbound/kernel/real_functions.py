"""What the kernel knows of each real function. These facts are stated here a second time, on purpose."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

import sympy as sp
from flint import arb

from symbound.kernel.terms import Activation, Term

_QUARTER = sp.Rational(1, 4)


class sigmoid(Activation):
    pass


class softplus(Activation):
    pass


@dataclass(frozen=True)
class RealFunction:
    apply: Callable[[Term], Term]
    on_ball: Callable[[Any], Any]
    values: tuple[Any, Any] = (None, None)  # bounds, or None
    slopes: tuple[Any, Any] = (0, None)


REAL_FUNCTIONS: Mapping[str, RealFunction] = MappingProxyType(
    {
        "exp": RealFunction(sp.exp, arb.exp, (0, None)),
        "log": RealFunction(sp.log, arb.log),
        "floor": RealFunction(sp.floor, arb.floor),
        "tanh": RealFunction(sp.tanh, arb.tanh, (-1, 1), (0, 1)),
        "sinh": RealFunction(sp.sinh, arb.sinh, slopes=(1, None)),
        "cosh": RealFunction(sp.cosh, arb.cosh, (1, None), (None, None)),
        "sin": RealFunction(sp.sin, arb.sin, (-1, 1), (-1, 1)),
        "cos": RealFunction(sp.cos, arb.cos, (-1, 1), (-1, 1)),
        "atan": RealFunction(sp.atan, arb.atan, (-sp.pi / 2, sp.pi / 2), (0, 1)),
        "asinh": RealFunction(sp.asinh, arb.asinh, slopes=(0, 1)),
        "erf": RealFunction(sp.erf, arb.erf, (-1, 1), (0, 2 / sp.sqrt(sp.pi))),
        "erfc": RealFunction(sp.erfc, arb.erfc, (0, 2), (-2 / sp.sqrt(sp.pi), 0)),
        "sigmoid": RealFunction(sigmoid, lambda x: 1 / (1 + (-x).exp()), (0, 1), (0, _QUARTER)),
        "softplus": RealFunction(softplus, lambda x: x.exp().log1p(), (0, None), (0, 1)),
    }
)


def ball(term: Term) -> Any:
    """Enclose a term that is a number. Return None for any other."""
    if term.is_Rational:
        return arb(int(term.p)) / int(term.q)
    if term in (sp.pi, sp.E):
        return arb.pi() if term is sp.pi else arb(1).exp()
    parts = []
    for part in term.args:
        parts.append(ball(part))
        if parts[-1] is None:
            return None
    if term.is_Add or term.is_Mul:
        total, *others = parts
        for part in others:
            total = total + part if term.is_Add else total * part
        return total
    if term.is_Pow:
        return parts[0] ** (int(term.exp) if term.exp.is_Integer else parts[1])
    if isinstance(term, sp.Abs):
        return abs(parts[0])
    known = REAL_FUNCTIONS.get(type(term).__name__)
    return known and known.on_ball(parts[0])
