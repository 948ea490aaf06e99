"""Expressions as JSON trees of whitelisted nodes. Reading one builds nodes and evaluates nothing."""

import re
from collections.abc import Iterator
from typing import Any

import sympy as sp
from flint import fmpz
from sympy.core.symbol import Str
from sympy.functions.elementary.piecewise import ExprCondPair

from symbound.derivation import arrays, statistics  # noqa: F401  (nodes join the whitelist by being defined)
from symbound.derivation import notation as nt
from symbound.derivation.indices import MaxOver
from symbound.derivation.marks import MARKS
from symbound.numerics.binomials import BinomialSum
from symbound.numerics.kernels import KERNELS

_CONSTANTS = {
    "pi": sp.pi,
    "euler": sp.EulerGamma,
    "e": sp.E,
    "oo": sp.oo,
    "-oo": -sp.oo,
    "true": sp.true,
    "false": sp.false,
}
_ASSUMPTIONS = ("integer", "positive", "negative", "nonnegative", "nonpositive", "real")
_UNEVALUATED = (
    *KERNELS, sp.Add, sp.Mul, sp.Pow, sp.Max, sp.Min, sp.sign, sp.binomial, sp.factorial, sp.LambertW,
    sp.Lt, sp.Le, sp.Gt, sp.Ge, sp.Eq, sp.Ne, sp.Piecewise, MaxOver, BinomialSum,
)  # fmt: skip
_STRUCTURAL = (sp.And, sp.Or, sp.Not, sp.ITE, sp.Tuple, sp.Sum, sp.Indexed, sp.IndexedBase, ExprCondPair)
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_']*")
_WORD = re.compile(r"[A-Z][0-9]*|[\[(][\])]")


def _notations(base: type[nt.Notation] = nt.Notation) -> Iterator[type]:
    for kind in base.__subclasses__():
        yield kind
        yield from _notations(kind)


_NODES: dict[str, Any] = {kind.__name__: kind for kind in (*_UNEVALUATED, *_STRUCTURAL, *_notations())}


def to_tree(expression: sp.Basic) -> list[Any]:
    """[node, *children]. Integers are strings, since many JSON readers would round them."""
    if expression.is_Rational:
        return ["Rational", str(fmpz(expression.p)), str(fmpz(expression.q))]
    if expression.is_Float:
        return ["Float", float(expression).hex()]
    if isinstance(expression, sp.Symbol):
        assumed = expression._assumptions_orig
        return ["Symbol", expression.name, [name for name in _ASSUMPTIONS if assumed.get(name)]]
    if isinstance(expression, Str):
        return ["Word", expression.name]
    if isinstance(expression, sp.CRootOf):
        return ["RealRoot", [str(c) for c in expression.poly.all_coeffs()], expression.index]
    for name, constant in _CONSTANTS.items():
        if expression is constant:
            return ["Constant", name]
    return [_NODES[type(expression).__name__].__name__, *map(to_tree, expression.args)]


def from_tree(tree: list[Any]) -> sp.Basic:
    """Raises TypeError or ValueError on anything that to_tree does not write."""
    match tree:
        case ["Rational", str(top), str(bottom)] if fmpz(bottom) > 0:
            return sp.Rational(int(fmpz(top)), int(fmpz(bottom)))
        case ["Symbol", str(name), list(assumed)] if _NAME.fullmatch(name) and {*assumed} <= {*_ASSUMPTIONS}:
            return sp.Symbol(name, **dict.fromkeys(assumed, True))
        case ["Word", str(word)] if word in MARKS or _WORD.fullmatch(word):
            return Str(word)
        case ["RealRoot", list(coefficients), int(index)]:
            return sp.CRootOf(sp.Poly([int(c) for c in coefficients], sp.Symbol("x")), index)
        case ["Float", str(digits)]:
            return sp.Float(float.fromhex(digits))
        case ["Constant", str(name)] if name in _CONSTANTS:
            return _CONSTANTS[name]
        case [str(name), *children] if name in _NODES:
            kind, arguments = _NODES[name], [from_tree(child) for child in children]
            return kind(*arguments, evaluate=False) if kind in _UNEVALUATED else kind(*arguments)
    raise ValueError(f"a formula holds the unknown part {str(tree)[:40]}")
