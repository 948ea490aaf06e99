"""The convex costs as functions of one number u, with their smooth approximations and their conjugates.

u is f - y for the squared and the absolute cost, 1 - y·f for the hinge, and -y·f for the logistic cost.
"""

from collections.abc import Callable
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np
import sympy as sp

from symbound.language.to_sympy import Reader
from symbound.model.costs import PREDICTION, TRUTH, Cost
from symbound.numerics import intervals as iv
from symbound.numerics.intervals import Bounds, Floats

_ZERO, _ONE = iv.exactly(0.0), iv.exactly(1.0)
Smoothed = tuple[Floats, Floats, Floats]


@dataclass(frozen=True)
class Loss:
    """For every slope α within `slopes`, the cost is at least α·u - conjugate(α)."""

    argument: Callable[[sp.Expr, sp.Expr], sp.Expr]  # from the prediction and the label
    enclose: Callable[[Bounds], Bounds]
    smoothed: Callable[[Floats, float], Smoothed]  # value, slope and curvature, for a blur that tends to 0
    tangent: Callable[[Bounds, Bounds], Bounds]  # α·u - conjugate(α)
    slopes: tuple[float, float]
    has_kink: bool = False

    def scale(self, label: sp.Expr) -> sp.Expr:
        """What the prediction is multiplied by in u."""
        return self.argument(sp.S.One, label) - self.argument(sp.S.Zero, label)


def _blurred_absolute(u: Floats, blur: float) -> Smoothed:
    """The smooth approximation to |u| that a logarithmic barrier gives."""
    root = np.hypot(u, blur)
    return root - blur * np.log(blur + root), u / (blur + root), blur / (root * (blur + root))


def _blurred_hinge(u: Floats, blur: float) -> Smoothed:
    """A smoothed hinge. A small quadratic term stops the barrier from raising the margins forever."""
    value, slope, curvature = _blurred_absolute(u, blur)
    pull = blur / 100
    return (value + u + pull * u * u) / 2, (slope + 1) / 2 + pull * u, curvature / 2 + pull


def _softplus(u: Floats, _: float) -> Smoothed:
    chance = np.clip(np.exp(-np.logaddexp(0, -u)), 1e-200, 1 - 1e-13)
    return np.logaddexp(0, u), chance, chance * (1 - chance)


def _entropy(chance: Bounds) -> Bounds:
    return -(chance * iv.log(chance) + (_ONE - chance) * iv.log(_ONE - chance))


def _square_tangent(slope: Bounds, u: Bounds) -> Bounds:
    """α·u - α²/4, written so that the width of the slope's interval matters only to second order."""
    return iv.integer_power(u, 2) - iv.integer_power(u - slope * iv.exactly(0.5), 2)


LOSSES = MappingProxyType(
    {
        "squared": Loss(
            lambda f, y: f - y,
            lambda u: iv.integer_power(u, 2),
            lambda u, _: (u * u, 2 * u, np.full(len(u), 2.0)),
            _square_tangent,
            (-np.inf, np.inf),
        ),
        "absolute": Loss(
            lambda f, y: f - y, iv.absolute, _blurred_absolute, lambda a, u: a * u, (-1, 1), True
        ),
        "hinge": Loss(
            lambda f, y: 1 - y * f,
            lambda u: iv.maximum(u, _ZERO),
            _blurred_hinge,
            lambda a, u: a * u,
            (0, 1),
            True,
        ),
        "logistic": Loss(
            lambda f, y: -y * f,
            lambda u: iv.maximum(u, _ZERO) + iv.increasing(np.log1p, 0.0)(iv.exp(-iv.absolute(u))),
            _softplus,
            lambda a, u: a * u + _entropy(a),
            (0, 1),
        ),
    }
)


def convex_loss_name(cost: Cost) -> str | None:
    """The key of the cost in LOSSES, however it is named or typed."""
    if cost._name in LOSSES:
        return cost._name
    if cost._is_discrete or cost._constants.names:
        return None
    reader = Reader({"f": PREDICTION, "y": TRUTH})
    own = cost._formula(reader)
    return next((name for name in LOSSES if sp.expand(own - Cost(name)._formula(reader)) == 0), None)
