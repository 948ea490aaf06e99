"""The functions of one real argument, with all that is known of each. Nothing else lists them.

A `Defined` function is a formula in the others, and needs no facts of its own. A `Primitive` states its
facts, and every evaluator, range and root finder reads them from here.
"""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import Any, TypeAlias

import numpy as np
import sympy as sp
from sympy import oo, pi

from symbound.numerics import intervals as iv
from symbound.numerics.intervals import Bounds
from symbound.numerics.nesting import build_quickly
from symbound.numerics.piecewise import choice

Formula: TypeAlias = Callable[[sp.Expr], sp.Expr]

ARGUMENT = sp.Symbol("#argument", real=True)  # a name that no user can type
_SPECIAL_ULPS = 2**12  # scipy's erfc loses some hundreds of ulps far out in the tail


class Step(sp.Function):  # type: ignore[misc]
    """The unit step, used for the slope at a kink: 0 below zero, 1 above, and any value between at zero."""


@dataclass(frozen=True, eq=False)
class Function:
    """A named function of one real argument, with its domain and its poles."""

    name: str
    apply: Any  # builds the sympy formula from its argument
    domain: tuple[Any, Any] = (-oo, oo)
    is_open: bool = False  # whether the domain leaves out its ends
    divisor: Formula | None = None  # the function has a pole wherever this is 0

    def defined_at(self, argument: sp.Expr) -> sp.Basic:
        """The condition under which the function has a value."""
        (low, high), above, below = self.domain, *((sp.Gt, sp.Lt) if self.is_open else (sp.Ge, sp.Le))
        return sp.And(
            low is -oo or above(argument, low),
            high is oo or below(argument, high),
            self.divisor is None or sp.Ne(self.divisor(argument), 0),
        )

    @property
    def is_total(self) -> bool:
        """Whether the function is defined on the whole real line."""
        return self.domain == (-oo, oo) and self.divisor is None


class Defined(Function):
    """A function whose `apply` builds it from other functions."""

    @cached_property
    def definition(self) -> sp.Expr:
        """The function as a formula in ARGUMENT."""
        return self.apply(ARGUMENT)


@dataclass(frozen=True, eq=False)
class Primitive(Function):
    """A sympy function with its known properties. The default of each property claims nothing."""

    in_arb: str = ""  # the method of an Arb ball, if its name is not `name`
    in_floats: Callable[[Any], Any] | None = None
    ulps: int = iv.LIBRARY_ULPS  # the error of `in_floats`; 0 if it is exact
    on_intervals: Callable[[Bounds], Bounds] | None = None  # where monotonicity does not give it
    values: tuple[Any, Any] = (-oo, oo)  # an interval that holds all the function's values
    direction: int = 0  # 1 if it rises and -1 if it falls; strictly, unless it has steps
    is_even: bool = False  # then `direction` is that for positive arguments
    inverse: Formula | None = None
    has_steps: bool = False  # whether it is constant between jumps
    is_periodic: bool = False
    is_analytic: bool = False  # on the real line, wherever it is defined
    is_meromorphic: bool = False  # on the complex plane, so that it has no branch cut
    is_exponential: bool = False  # whether it grows as exp(|t|) does
    in_exponentials: Formula | None = None  # the same function, written with exp of real arguments
    in_elementary: Formula | None = None  # the same function, written with log, roots, sin and cos

    @property
    def is_monotone(self) -> bool:
        return self.direction != 0 and not self.is_even

    @property
    def is_bounded(self) -> bool:
        return self.values[0] is not -oo and self.values[1] is not oo

    def on_ball(self, ball: Any) -> Any:
        """The value on a real or complex Arb ball."""
        return getattr(ball, self.in_arb or self.name)()

    def on_bounds(self, x: Bounds) -> Bounds:
        """Enclose the function's values on the part of each interval that lies in the domain."""
        if self.on_intervals:
            return self.on_intervals(x)
        assert self.in_floats and self.direction
        domain, values = self._float_ends
        x = iv.absolute(x) if self.is_even else x if self.is_total else iv.clipped(x, *domain)
        low, high = map(self.in_floats, (x.low, x.high)[:: self.direction])
        return iv.clipped(iv.outward(low, high, self.ulps), *values) if self.ulps else Bounds(low, high)

    @cached_property
    def _float_ends(self) -> list[tuple[float, float]]:
        """The domain and the values, rounded outward."""

        def rounded(end: Any, side: int) -> float:
            return float(end) if isinstance(end, int) else math.nextafter(float(end), side * math.inf)

        return [(rounded(low, -1), rounded(high, 1)) for low, high in (self.domain, self.values)]


def _from_scipy(name: str) -> Callable[[Any], Any]:
    def in_floats(t: Any) -> Any:
        from scipy import special  # which is slow to import

        return getattr(special, name)(t)

    return in_floats


_ANALYTIC: dict[str, Any] = {"is_analytic": True}
_MEROMORPHIC: dict[str, Any] = {"is_analytic": True, "is_meromorphic": True}
_STEPS: dict[str, Any] = {"has_steps": True, "direction": 1, "ulps": 0}

# fmt: off
_TYPED = (
    Primitive("abs", sp.Abs, in_arb="__abs__", in_floats=np.abs, ulps=0, values=(0, oo), direction=1,
              is_even=True, inverse=sp.Id),
    Primitive("floor", sp.floor, in_floats=np.floor, **_STEPS),
    Primitive("exp", sp.exp, in_floats=np.exp, values=(0, oo), direction=1, inverse=sp.log,
              is_exponential=True, **_MEROMORPHIC),
    Primitive("log", sp.log, (0, oo), is_open=True, in_floats=np.log, direction=1, inverse=sp.exp,
              **_ANALYTIC),
    Primitive("sin", sp.sin, in_floats=np.sin, on_intervals=iv.sin, values=(-1, 1), is_periodic=True,
              **_MEROMORPHIC),
    Primitive("cos", sp.cos, in_floats=np.cos, on_intervals=iv.cos, values=(-1, 1), is_periodic=True,
              **_MEROMORPHIC),
    Primitive("tan", sp.tan, divisor=sp.cos, in_floats=np.tan, on_intervals=iv.tan, is_periodic=True,
              in_elementary=lambda t: sp.sin(t) / sp.cos(t), **_MEROMORPHIC),
    Primitive("cot", sp.cot, divisor=sp.sin, in_floats=lambda t: 1 / np.tan(t), is_periodic=True,
              on_intervals=lambda x: iv.cos(x) * iv.reciprocal(iv.sin(x)),
              in_elementary=lambda t: sp.cos(t) / sp.sin(t), **_MEROMORPHIC),
    Primitive("asin", sp.asin, (-1, 1), in_floats=np.arcsin, values=(-pi / 2, pi / 2), direction=1,
              inverse=sp.sin),
    Primitive("acos", sp.acos, (-1, 1), in_floats=np.arccos, values=(0, pi), direction=-1, inverse=sp.cos),
    Primitive("atan", sp.atan, in_floats=np.arctan, values=(-pi / 2, pi / 2), direction=1, inverse=sp.tan,
              **_ANALYTIC),
    Primitive("sinh", sp.sinh, in_floats=np.sinh, direction=1, inverse=sp.asinh, is_exponential=True,
              in_exponentials=lambda t: (sp.exp(t) - sp.exp(-t)) / 2, **_MEROMORPHIC),
    Primitive("cosh", sp.cosh, in_floats=np.cosh, values=(1, oo), direction=1, is_even=True,
              inverse=sp.acosh, is_exponential=True, in_exponentials=lambda t: (sp.exp(t) + sp.exp(-t)) / 2,
              **_MEROMORPHIC),
    Primitive("tanh", sp.tanh, in_floats=np.tanh, values=(-1, 1), direction=1, inverse=sp.atanh,
              in_exponentials=lambda t: 1 - 2 / (1 + sp.exp(2 * t)), **_MEROMORPHIC),
    Primitive("asinh", sp.asinh, in_floats=np.arcsinh, direction=1, inverse=sp.sinh,
              in_elementary=lambda t: sp.log(t + sp.sqrt(t**2 + 1)), **_ANALYTIC),
    Primitive("acosh", sp.acosh, (1, oo), in_floats=np.arccosh, values=(0, oo), direction=1,
              inverse=sp.cosh, in_elementary=lambda t: sp.log(t + sp.sqrt(t**2 - 1))),
    Primitive("atanh", sp.atanh, (-1, 1), is_open=True, in_floats=np.arctanh, direction=1, inverse=sp.tanh,
              in_elementary=lambda t: sp.log((1 + t) / (1 - t)) / 2, **_ANALYTIC),
    Primitive("erf", sp.erf, in_floats=_from_scipy("erf"), ulps=_SPECIAL_ULPS, values=(-1, 1), direction=1,
              **_MEROMORPHIC),
    Primitive("erfc", sp.erfc, in_floats=_from_scipy("erfc"), ulps=_SPECIAL_ULPS, values=(0, 2),
              direction=-1, **_MEROMORPHIC),
    Defined("sqrt", sp.sqrt, (0, oo)),
    Defined("ln", sp.log, (0, oo), is_open=True),
    Defined("log2", lambda t: sp.log(t, 2), (0, oo), is_open=True),
    Defined("ceil", lambda t: -sp.floor(-t)),
    Defined("sign", lambda t: choice(t >= 0, 1, -1)),
    Defined("relu", lambda t: build_quickly(sp.Max, sp.S.Zero, t)),
    Defined("sigmoid", lambda t: 1 / (1 + sp.exp(-t))),
    Defined("softplus", lambda t: sp.log(1 + sp.exp(t))),
)

# These arise in answers and in derivatives. A class cannot be declared with them.
_DERIVED = (
    Primitive("ceiling", sp.ceiling, in_arb="ceil", in_floats=np.ceil, **_STEPS),
    Primitive("signum", sp.sign, in_arb="sgn", in_floats=np.sign, values=(-1, 1), **_STEPS),
    Primitive("step", Step, in_floats=lambda t: np.heaviside(t, 0.5), values=(0, 1), has_steps=True,
              on_intervals=lambda x: Bounds(1.0 * (x.low > 0), 1.0 * (x.high >= 0))),
    Primitive("Gamma", sp.gamma, in_arb="gamma"),
    Primitive("Si", sp.Si, in_arb="si"),
    Primitive("Ci", sp.Ci, (0, oo), is_open=True, in_arb="ci"),
    Primitive("Ei", sp.Ei, divisor=sp.Id, in_arb="ei"),
    Defined("factorial", lambda t: sp.gamma(t + 1)),
)
# fmt: on

FUNCTIONS: Mapping[str, Function] = MappingProxyType({each.name: each for each in _TYPED})
"""The functions that a declaration may use, by the name that is typed."""

ALL_FUNCTIONS: Mapping[str, Function] = MappingProxyType({each.name: each for each in (*_TYPED, *_DERIVED)})
VECTOR_FUNCTIONS = frozenset({"dot", "norm", "sum"})
FUNCTION_NAMES = frozenset({*FUNCTIONS, *VECTOR_FUNCTIONS, "max", "min", "indicator"})

STEPPED = frozenset(
    name for name, each in FUNCTIONS.items() if each.apply(ARGUMENT).has(sp.floor, sp.Piecewise)
)
"""The names of the functions that jump."""

_PRIMITIVES = {each.apply: each for each in ALL_FUNCTIONS.values() if isinstance(each, Primitive)}


def primitive_of(formula: sp.Basic) -> Primitive | None:
    """Return the `Primitive` for a formula's outermost function, or None.

    A sympy function class that symbound defines may supply its own, as the attribute `facts`.
    """
    return _PRIMITIVES.get(formula.func) or getattr(formula.func, "facts", None)


def calls_in(formula: sp.Basic) -> list[tuple[Primitive, sp.Expr]]:
    """List each use of a primitive function in the formula, with its argument."""
    return [(known, call.args[0]) for call in formula.atoms(sp.Function) if (known := primitive_of(call))]


def is_regular(formula: sp.Expr, parameters: Collection[sp.Symbol], everywhere: bool) -> bool:
    """Whether a formula without kinks is smooth wherever it is defined, or else on the whole space."""
    powers = [p for p in formula.atoms(sp.Pow) if p.base.has(*parameters) and not p.base.is_positive]
    if not all(power.exp.is_Integer and (power.exp > 0 or not everywhere) for power in powers):
        return False
    return all(
        function.is_analytic
        and (function.is_total or not everywhere or (function.name == "log" and a.is_positive))
        for function, a in calls_in(formula)
        if a.has(*parameters)
    )
