"""A typed formula as notation, in the order in which it was typed and with nothing worked out."""

from collections.abc import Mapping

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.language.functions import FUNCTION_NAMES
from symbound.language.meaning import unknown_function
from symbound.language.syntax import Node
from symbound.model.written import written

_ARITHMETIC = ("number", "name", "call", "add", "negate", "multiply", "invert", "power")
_FORMS = {"exp": st.Exp, "log": st.Log, "ln": st.Log}
_SOLVABLE = (
    "exp", "log", "ln", "log2", "sqrt", "abs", "max", "min", "floor", "relu", "sigmoid",
    "sin", "cos", "atan", "sinh", "cosh", "tanh",
)  # fmt: skip


def typed_form(node: Node, symbols: Mapping[str, sp.Expr]) -> sp.Expr:
    for part in node.walk():
        if part.kind not in _ARITHMETIC or (part.kind == "name" and part.text == "inf"):
            raise part.place.error("Each side of the inequality must be a formula for one finite number.")
        if part.kind != "call":
            continue
        if part.text not in FUNCTION_NAMES:
            raise unknown_function(part)
        if part.text not in _SOLVABLE:
            raise part.place.error(
                f"An inequality with {part.text} cannot be solved. Use {', '.join(_SOLVABLE)}."
            )
        if not part.children or (len(part.children) > 1 and part.text not in ("max", "min")):
            raise part.place.error(f"{part.text} takes 1 argument.")
    return _with_meaning(written(node, symbols))


def _with_meaning(form: sp.Basic) -> sp.Expr:
    """With calls as the operations that the rules of algebra know."""
    if not isinstance(form, nt.Notation):
        return form
    parts = list(map(_with_meaning, form.args))
    if not isinstance(form, nt.Call):
        return parts[0] if isinstance(form, nt.Row) else form.func(*parts)
    name, inside = parts[0].args[0].name, parts[1]
    match name:
        case "log2":
            return nt.Over(st.Log(inside), st.Log(2))
        case "relu":
            return nt.Largest(0, inside)
        case "sigmoid":
            return nt.Over(1, nt.Terms(1, st.Exp(nt.Product(-1, inside))))
        case "floor":
            return nt.Floor(inside)
    return _FORMS[name](inside) if name in _FORMS else nt.Call(*parts)
