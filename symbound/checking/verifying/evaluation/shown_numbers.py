"""Evaluate constants, enclosures, and numbers that are shown in a chosen form."""

from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType

import numpy as np
import sympy as sp
from flint import arb, ctx, fmpq

from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown, Wrong
from symbound.checking.verifying.evaluation.node_inspection import chain_operator, kind, nodes
from symbound.checking.verifying.evaluation.polynomial_roots import real_root
from symbound.checking.verifying.evaluation.scope import Meaning, Scope, Trace

BITS = 256
_NAMED = MappingProxyType({"Pi": arb.pi, "Exp1": arb.const_e, "EulerGamma": arb.const_euler})


def _shown(scope: Scope, node: sp.Basic) -> Array:
    """Return a number's value, and check it against each shown form that can be evaluated."""
    form, value = node.args
    known, gap = [], None
    if scope.world.few is not None and nodes(form, "Sup", "Extremum"):
        return scope.value(form)  # the value is that of the whole class
    for part in (value, *(form.args[::2] if chain_operator(form) == "=" else [form])):
        try:
            own = replace(scope, trace=Trace())
            known.append((part, own.value(part), own.trace))
        except Unknown as unknown:
            gap = unknown
    if gap and not known:
        raise gap
    (_, first, trace), *others = known
    scope.trace.absorb(trace)
    is_comparable = not trace.is_simulated and not nodes(node, "Within")
    for part, other, its in others if is_comparable else ():
        if its.is_simulated or not (is_off := _is_off(first, other, kind(part) == "Decimal")).any():
            continue
        is_short = np.where(ar.order(other, first) < 0, its.may_be_higher, its.may_be_lower)
        if (is_off & ~is_short).any():
            raise Wrong("a number is written in a form that has another value")
        raise Unknown("a search did not reach the value that a supremum is written for")
    return first


def _is_off(value: Array, other: Array, is_rounded: bool) -> Array:
    size = np.abs(ar.floats(value))
    if is_rounded:
        room = 1e-3 * (1 + size)
    else:
        room = 1e-12 * size + 1e-40 if ar.is_precise(value) and ar.is_precise(other) else 1e-7 * (1 + size)
    return np.asarray(np.abs(ar.floats(ar.subtract(value, other))) > room)


def _within(scope: Scope, node: sp.Basic) -> Array:
    scope.trace.has_ends = True
    if not scope.end and all(part.is_Rational for part in node.args):
        best, low, high = node.args
        if not low <= best <= high:
            raise Wrong("a value lies outside its own enclosure")
    return scope.value(node.args[scope.end])


def _constant(_: Scope, node: sp.Basic) -> Array:
    with ctx.workprec(BITS):
        return np.array([_ball(node)], dtype=object)


def _ball(constant: sp.Basic) -> arb:
    """Enclose a named constant, a number or a root of a polynomial. A complex root gives NaN."""
    if kind(constant) in _NAMED:
        return _NAMED[kind(constant)]()
    if constant.is_Number:
        exact = sp.Rational(constant)
        return arb(fmpq(exact.p, exact.q))
    return real_root(constant.index, *(fmpq(int(each)) for each in reversed(constant.poly.all_coeffs())))


MEANINGS: Mapping[str, Meaning] = MappingProxyType(
    {
        **dict.fromkeys((*_NAMED, "ComplexRootOf", "Float"), _constant),
        **dict.fromkeys(("Infinity", "NegativeInfinity", "NaN"), lambda _, node: np.array([float(node)])),
        "Shown": _shown,
        "Within": _within,
    }
)
