"""Evaluate products that contain matrices and transposes."""

import numpy as np
import sympy as sp

from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown
from symbound.checking.verifying.evaluation.node_inspection import kind
from symbound.checking.verifying.evaluation.scope import Scope


def _matrix(scope: Scope, node: sp.Basic) -> Array | None:
    if kind(node) == "Transposed":
        inner = _matrix(scope, node.args[0])
        return None if inner is None else inner.T
    if node.is_Symbol and node.name in scope.definitions and node.name not in scope.names:
        node = scope.definitions[node.name].right
    return np.array(ar.alike(*map(scope.value, node.args))) if kind(node) == "Array" else None


def product(scope: Scope, node: sp.Basic) -> Array:
    """Multiply from the right, so that a matrix is always applied to a vector."""
    value = None
    for factor in node.args[::-1]:
        matrix = _matrix(scope, factor)
        if matrix is None and kind(factor) != "Transposed":
            value = scope.value(factor) if value is None else ar.multiply(scope.value(factor), value)
        elif value is None:
            raise Unknown("it is a matrix, and not a number")
        elif matrix is None:
            value = ar.total(ar.multiply(scope.value(factor.args[0]), value))
        else:
            value = np.matmul(*ar.alike(value, matrix.T))
    return ar.ONE if value is None else value
