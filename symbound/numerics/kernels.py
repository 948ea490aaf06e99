"""How each of sympy's functions of one argument is computed: in Arb, in floats and on intervals."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

import numpy as np
import sympy as sp

from symbound.numerics import intervals as iv
from symbound.numerics.intervals import Bounds

_SPECIAL_ULPS = 2**12  # scipy's erfc loses some hundreds of them far out in the tail


@dataclass(frozen=True)
class Kernel:
    """A function that is only ever applied to constants needs no more than its name in Arb."""

    in_arb: str
    in_floats: Callable[[Any], Any] | None = None
    on_intervals: Callable[[Bounds], Bounds] | None = None


def _rising(name: str, function: Callable[[Any], Any], low: float = -np.inf, high: float = np.inf) -> Kernel:
    """On its domain, from low to high. Callers check that the argument stays there."""
    return Kernel(name, function, lambda x: iv.increasing(function)(iv.clipped(x, low, high)))


def _erf(t: Any) -> Any:
    from scipy.special import erf

    return erf(t)


def _erfc(t: Any) -> Any:
    from scipy.special import erfc

    return erfc(t)


def _falling(function: Callable[[Any], Any], x: Bounds, ulps: int = iv.LIBRARY_ULPS) -> Bounds:
    return iv.outward(function(x.high), function(x.low), ulps)


def _erf_bounds(x: Bounds) -> Bounds:
    return iv.clipped(iv.outward(_erf(x.low), _erf(x.high), _SPECIAL_ULPS), -1.0, 1.0)


KERNELS: Mapping[type, Kernel] = MappingProxyType(
    {
        sp.Abs: Kernel("__abs__", np.abs, iv.absolute),
        sp.floor: Kernel("floor", np.floor, lambda x: Bounds(np.floor(x.low), np.floor(x.high))),
        sp.exp: Kernel("exp", np.exp, iv.exp),
        sp.log: Kernel("log", np.log, iv.log),
        sp.sin: Kernel("sin", np.sin, iv.sin),
        sp.cos: Kernel("cos", np.cos, iv.cos),
        sp.tan: Kernel("tan", np.tan, iv.tan),
        sp.cot: Kernel("cot", lambda t: 1 / np.tan(t), lambda x: iv.cos(x) * iv.reciprocal(iv.sin(x))),
        sp.asin: _rising("asin", np.arcsin, -1.0, 1.0),
        sp.acos: Kernel("acos", np.arccos, lambda x: _falling(np.arccos, iv.clipped(x, -1.0, 1.0))),
        sp.atan: _rising("atan", np.arctan),
        sp.sinh: _rising("sinh", np.sinh),
        sp.cosh: Kernel("cosh", np.cosh, lambda x: iv.increasing(np.cosh, 1.0)(iv.absolute(x))),
        sp.tanh: Kernel("tanh", np.tanh, iv.increasing(np.tanh, -1.0, 1.0)),
        sp.asinh: _rising("asinh", np.arcsinh),
        sp.acosh: _rising("acosh", np.arccosh, 1.0),
        sp.atanh: _rising("atanh", np.arctanh, -1.0, 1.0),
        sp.erf: Kernel("erf", _erf, _erf_bounds),
        sp.erfc: Kernel("erfc", _erfc, lambda x: iv.clipped(_falling(_erfc, x, _SPECIAL_ULPS), 0.0, 2.0)),
        sp.ceiling: Kernel("ceil"),
        sp.gamma: Kernel("gamma"),
        sp.Si: Kernel("si"),
        sp.Ci: Kernel("ci"),
        sp.Ei: Kernel("ei"),
    }
)
