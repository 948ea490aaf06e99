"""Convert a typed formula to notation, keeping the typed order and simplifying nothing."""

from collections.abc import Mapping

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.typed_notation import written
from symbound.language.syntax import Node
from symbound.language.to_sympy import Reader, unknown_function
from symbound.numerics.functions import ARGUMENT, FUNCTION_NAMES, FUNCTIONS, Defined, Function

_ARITHMETIC = ("number", "name", "call", "add", "negate", "multiply", "invert", "power")
_FORMS = {
    "exp": st.Exp, "log": st.Log, "floor": nt.Floor, "Abs": nt.Bars, "Add": nt.Terms, "Mul": nt.Product,
    "Pow": nt.Power, "Max": nt.Largest, "Min": nt.Smallest,
}  # fmt: skip


def _is_solvable(function: Function) -> bool:
    """Whether the function has no cases or poles, and its domain is the whole line or runs from 0 to ∞."""
    formula = function.apply(ARGUMENT)
    return (
        function.divisor is None
        and function.domain in ((-sp.oo, sp.oo), (0, sp.oo))
        and not formula.has(sp.Piecewise)
    )


_SOLVABLE = ("max", "min", *(name for name, function in FUNCTIONS.items() if _is_solvable(function)))


def typed_form(node: Node, symbols: Mapping[str, sp.Expr]) -> sp.Expr:
    """Convert one side of a typed inequality to notation, and refuse what cannot be solved."""
    for part in node.walk():
        if part.kind not in _ARITHMETIC or (part.kind == "name" and part.text == "inf"):
            raise part.place.error("Each side of the inequality must be a formula for one finite number.")
        if part.kind != "call":
            continue
        if part.text not in FUNCTION_NAMES:
            raise unknown_function(part)
        if part.text not in _SOLVABLE and not _is_inverse_of_number(part):
            raise part.place.error(
                f"An inequality with {part.text} cannot be solved. Use {', '.join(_SOLVABLE)}."
            )
        if len(part.children) > 1 and part.text not in ("max", "min"):
            raise part.place.error(f"{part.text} takes 1 argument.")
    return _with_meaning(written(node, symbols))


def _is_inverse_of_number(call: Node) -> bool:
    """Whether the call is a real number such as acos(1/4), which closed forms often hold."""
    if call.text not in ("asin", "acos", "acosh", "atanh") or call.names().keys() - {"pi"}:
        return False
    return bool(Reader({}).scalar(call).evalf().is_real)


def _with_meaning(form: sp.Basic) -> sp.Expr:
    """Replace function calls by the notation nodes that the rules of algebra know."""
    if not isinstance(form, nt.Notation):
        return form
    parts = list(map(_with_meaning, form.args))
    if not isinstance(form, nt.Call):
        return parts[0] if isinstance(form, nt.Row) else form.func(*parts)
    name, inside = parts[0].args[0].name, parts[1]
    if isinstance(function := FUNCTIONS.get(name), Defined):
        return _as_notation(function.definition).xreplace({ARGUMENT: inside})
    return _FORMS[name](inside) if name in _FORMS else nt.Call(*parts)


def _as_notation(formula: sp.Expr) -> sp.Expr:
    """Convert a function's definition to notation, so that putting in the argument simplifies nothing."""
    if formula.is_Atom:
        return formula
    top, bottom = sp.fraction(formula, exact=True) if formula.is_Mul or formula.is_Pow else (formula, 1)
    if bottom != 1:
        return nt.Over(_as_notation(top), _as_notation(bottom))
    name, parts = formula.func.__name__, map(_as_notation, formula.args)
    return _FORMS[name](*parts) if name in _FORMS else nt.Call(nt.Mark(name), *parts)
