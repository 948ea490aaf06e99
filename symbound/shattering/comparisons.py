"""The kinds of comparison that the methods for classifiers tell apart."""

from collections.abc import Collection

import sympy as sp

from symbound.model.recognition.constraints import Relation, affine


def as_inequality(condition: sp.Basic) -> Relation | None:
    """Return a single inequality as a `Relation`; None for =, ≠ and anything but one comparison."""
    return (
        Relation.of(condition) if condition.is_Relational and condition.rel_op not in ("==", "!=") else None
    )


def is_linear_bound(constraint: sp.Basic, parameters: Collection[sp.Symbol]) -> bool:
    """Whether a constraint is a linear equation or inequality in the parameters, other than ≠."""
    if not constraint.is_Relational or constraint.rel_op == "!=":
        return False
    return affine(constraint.lhs - constraint.rhs, parameters) is not None


def is_order(constraint: sp.Basic, parameters: set[sp.Symbol]) -> bool:
    """Whether a constraint compares two parameters with each other, as a <= b does."""
    form = affine(constraint.lhs - constraint.rhs, parameters) if constraint.is_Relational else None
    return bool(
        form
        and form[1] == 0
        and len(form[0]) == 2
        and sum(form[0].values()) == 0
        and all(a.is_Rational for a in form[0].values())
    )
