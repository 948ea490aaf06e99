"""One formula for predictions that were found point by point."""

import sympy as sp

from symbound.learning.costs.prediction_rule import Point

_FLAT_CASES = 64
_Predictions = list[tuple[Point, sp.Expr]]


def formula_through(predictions: _Predictions, inputs: Point) -> sp.Expr:
    """A formula in the inputs that gives each prediction at its point."""
    straight = _straight(predictions, inputs)
    return _tree(predictions, inputs, 0) if straight is None else straight


def _straight(predictions: _Predictions, inputs: Point) -> sp.Expr | None:
    """A constant or a line that gives every prediction, if there are enough points to show one."""
    (first, a), (last, b) = predictions[0], predictions[-1]
    if all(action == a for _, action in predictions):
        return a
    if len(inputs) > 1 or len(predictions) < 3 or sp.Tuple(a, b).has(sp.Piecewise):
        return None
    slope = sp.expand((b - a) / (last[0] - first[0]))
    if all(sp.expand(a + slope * (point[0] - first[0]) - action) == 0 for point, action in predictions):
        return sp.expand(a - slope * first[0]) + slope * inputs[0]
    return None


def _tree(leaves: _Predictions, inputs: Point, axis: int) -> sp.Expr:
    """A nested Piecewise that tests one coordinate at a time: sympy is very slow on tests of several."""
    if len(leaves) == 1:
        return leaves[0][1]
    groups: dict[sp.Expr, _Predictions] = {}
    for leaf in leaves:
        groups.setdefault(leaf[0][axis], []).append(leaf)
    x = inputs[axis]
    if len(groups) > _FLAT_CASES and all(value.is_Rational for value in groups):
        cut = sorted(groups)[len(groups) // 2]  # halving keeps it shallow
        low, high = ([leaf for leaf in leaves if (leaf[0][axis] < cut) == side] for side in (True, False))
        return sp.Piecewise((_tree(low, inputs, axis), x < cut), (_tree(high, inputs, axis), True))
    *pairs, (last, _) = (
        (_tree(group, inputs, axis + 1), sp.Eq(x, value) if value.is_number else sp.Eq(x - value, 0))
        for value, group in groups.items()
    )
    return sp.Piecewise(*pairs, (last, True))
