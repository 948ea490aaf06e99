"""Convert expressions to and from JSON trees of whitelisted nodes. Reading a tree evaluates nothing."""

import re
from typing import Any

import sympy as sp
from flint import fmpz
from sympy.core.symbol import Str

from symbound.derivation.saved_names import ASSUMPTIONS, CONSTANTS, NODE_NAMES, NODES, UNEVALUATED_NODES
from symbound.derivation.spellings import MARKS

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_']*")
_WORD = re.compile(r"[A-Z][0-9]*|[\[(][\])]")


def to_tree(expression: sp.Basic) -> list[Any]:
    """Return [node, *children]. Integers are strings, since many JSON readers would round them."""
    if expression.is_Rational:
        return ["Rational", str(fmpz(expression.p)), str(fmpz(expression.q))]
    if expression.is_Float:
        return ["Float", float(expression).hex()]
    if isinstance(expression, sp.Symbol):
        assumed = expression._assumptions_orig
        return ["Symbol", expression.name, [name for name in ASSUMPTIONS if assumed.get(name)]]
    if isinstance(expression, Str):
        return ["Word", expression.name]
    if isinstance(expression, sp.CRootOf):
        return ["RealRoot", [str(c) for c in expression.poly.all_coeffs()], expression.index]
    for name, constant in CONSTANTS.items():
        if expression is constant:
            return ["Constant", name]
    return [NODE_NAMES[expression.func], *map(to_tree, expression.args)]


def from_tree(tree: list[Any]) -> sp.Basic:
    """Rebuild an expression. Raise TypeError or ValueError on anything that `to_tree` does not write."""
    match tree:
        case ["Rational", str(top), str(bottom)] if fmpz(bottom) > 0:
            return sp.Rational(int(fmpz(top)), int(fmpz(bottom)))
        case ["Symbol", str(name), list(assumed)] if _NAME.fullmatch(name) and {*assumed} <= {*ASSUMPTIONS}:
            return sp.Symbol(name, **dict.fromkeys(assumed, True))
        case ["Word", str(word)] if word in MARKS or _WORD.fullmatch(word):
            return Str(word)
        case ["RealRoot", list(coefficients), int(index)]:
            return sp.CRootOf(sp.Poly([int(c) for c in coefficients], sp.Symbol("x")), index)
        case ["Float", str(digits)]:
            return sp.Float(float.fromhex(digits))
        case ["Constant", str(name)] if name in CONSTANTS:
            return CONSTANTS[name]
        case [str(name), *children] if name in NODES:
            kind, arguments = NODES[name], [from_tree(child) for child in children]
            return kind(*arguments, evaluate=False) if name in UNEVALUATED_NODES else kind(*arguments)
    raise ValueError(f"a formula holds the unknown part {str(tree)[:40]}")
