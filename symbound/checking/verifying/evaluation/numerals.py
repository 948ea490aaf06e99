"""Numbers that are not plain fractions: constants, enclosures, and numbers in a chosen form."""

from collections.abc import Mapping
from types import MappingProxyType

import numpy as np
import sympy as sp

from symbound.checking.verifying.evaluation import arithmetic as ar
from symbound.checking.verifying.evaluation.arithmetic import Array, Unknown, Wrong
from symbound.checking.verifying.evaluation.forms import kind, link, nodes
from symbound.checking.verifying.evaluation.scope import Meaning, Scope
from symbound.numerics.balls import ball

BITS = 256


def _shown(scope: Scope, node: sp.Basic) -> Array:
    values = []
    for part in node.args[::-1]:
        try:
            values.append(scope.value(part.args[0] if link(part) == "=" else part))
        except Unknown:
            if part is node.args[0] and not values:
                raise
    if len(values) == 2 and not scope.trace.is_simulated and not nodes(node, "Within"):
        rounding = 1e-3 if kind(node.args[0]) == "Decimal" else 1e-7
        gap, size = ar.floats(ar.subtract(*values)), np.abs(ar.floats(values[0]))
        is_exact = all(map(ar.is_precise, values)) and kind(node.args[0]) != "Decimal"
        if (np.abs(gap) > (1e-12 * size + 1e-40 if is_exact else rounding * (1 + size))).any():
            raise Wrong("a number is written in a form that has another value")
    return values[0]


def _within(scope: Scope, node: sp.Basic) -> Array:
    scope.trace.has_ends = True
    return scope.value(node.args[scope.end])


def _constant(_: Scope, node: sp.Basic) -> Array:
    return np.array([ball(node, BITS)], dtype=object)


MEANINGS: Mapping[str, Meaning] = MappingProxyType(
    {
        **dict.fromkeys(("Pi", "Exp1", "EulerGamma", "ComplexRootOf", "Float"), _constant),
        **dict.fromkeys(("Infinity", "NegativeInfinity", "NaN"), lambda _, node: np.array([float(node)])),
        "Shown": _shown,
        "Within": _within,
    }
)
