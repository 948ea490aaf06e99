"""The functions of one real argument, each with the set on which it is defined."""

from collections.abc import Callable
from dataclasses import dataclass
from types import MappingProxyType

import sympy as sp

from symbound.language.cases import unfolded_if_large
from symbound.language.nesting import built


@dataclass(frozen=True)
class Function:
    apply: Callable[[sp.Expr], sp.Expr]
    defined: Callable[[sp.Expr], sp.Basic] | None = None


def choice(condition: sp.Basic, if_true: sp.Expr | int, if_false: sp.Expr | int) -> sp.Expr:
    # Against 0, because Piecewise can recurse without end on a relation with two symbolic sides.
    condition = condition.replace(
        lambda part: part.is_Relational, lambda part: part.func(part.lhs - part.rhs, 0)
    )
    return sp.Piecewise((if_true, unfolded_if_large(condition)), (if_false, True))


_LOG = Function(sp.log, lambda t: t > 0)

FUNCTIONS = MappingProxyType(
    {
        "abs": Function(sp.Abs),
        "sqrt": Function(sp.sqrt, lambda t: t >= 0),
        "exp": Function(sp.exp),
        "log": _LOG,
        "ln": _LOG,
        "log2": Function(lambda t: sp.log(t, 2), _LOG.defined),
        "sin": Function(sp.sin),
        "cos": Function(sp.cos),
        "tan": Function(sp.tan, lambda t: sp.Ne(sp.cos(t), 0)),
        "cot": Function(sp.cot, lambda t: sp.Ne(sp.sin(t), 0)),
        "asin": Function(sp.asin, lambda t: sp.And(t >= -1, t <= 1)),
        "acos": Function(sp.acos, lambda t: sp.And(t >= -1, t <= 1)),
        "atan": Function(sp.atan),
        "sinh": Function(sp.sinh),
        "cosh": Function(sp.cosh),
        "tanh": Function(sp.tanh),
        "asinh": Function(sp.asinh),
        "acosh": Function(sp.acosh, lambda t: t >= 1),
        "atanh": Function(sp.atanh, lambda t: sp.And(t > -1, t < 1)),
        "erf": Function(sp.erf),
        "erfc": Function(sp.erfc),
        "sigmoid": Function(lambda t: 1 / (1 + sp.exp(-t))),
        "relu": Function(lambda t: built(sp.Max, sp.S.Zero, t)),
        "sign": Function(lambda t: choice(t >= 0, 1, -1)),
        "floor": Function(sp.floor),
        "ceil": Function(lambda t: -sp.floor(-t)),
    }
)
VECTOR_FUNCTIONS = frozenset({"dot", "norm", "sum"})
FUNCTION_NAMES = frozenset({*FUNCTIONS, *VECTOR_FUNCTIONS, "max", "min", "indicator"})
