"""Write sympy expressions and Python numbers as text of our language, so that all input is parsed alike."""

from collections.abc import Iterable

import sympy as sp
from sympy.printing.str import StrPrinter

from symbound.errors import InputError
from symbound.language.numbers import from_python
from symbound.language.tokens import tokenize


def as_text(value: object, role: str, separator: str | None = None) -> str:
    """Return the value as text. `role` names the argument in errors. A separator allows a list too."""
    if isinstance(value, str):
        return value
    if separator and isinstance(value, list | tuple):
        return separator.join(as_text(item, role) for item in value)
    try:
        expression = value if isinstance(value, sp.Basic) else from_python(value)
        return str(_Writer().doprint(expression))
    except InputError as error:
        raise InputError(
            f"{role} must be text, a number or a sympy expression. ", error.pieces, keys=[role]
        ) from None


def symbols_in(*values: object) -> dict[str, sp.Symbol]:
    """Return the caller's own sympy symbols by name, so that answers can be written with them."""
    found: dict[str, sp.Symbol] = {}
    for value in values:
        if isinstance(value, sp.Basic):
            found |= {_name(symbol): symbol for symbol in value.atoms(sp.Symbol)}
        elif isinstance(value, list | tuple):
            found |= symbols_in(*value)
    return found


def sign_clauses(symbols: Iterable[tuple[str, sp.Symbol]]) -> list[str]:
    """Return the sign assumptions of sympy symbols as clauses, such as "B > 0"."""
    tests = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<="}
    clauses = []
    for name, symbol in sorted(symbols):
        known = [operator for test, operator in tests.items() if symbol.assumptions0.get(test)]
        clauses += [f"{name} {operator} 0" for operator in known[:1]]
    return clauses


def _name(symbol: sp.Symbol) -> str:
    tokens = tokenize(symbol.name)
    if [token.kind for token in tokens] != ["name", "end"]:
        raise InputError(f"{symbol.name!r} is not a valid name. Use letters, digits and '_'.")
    return tokens[0].text


class _Writer(StrPrinter):  # type: ignore[misc]
    printmethod = "_as_text"  # so that a value which prints as a decimal is still written exactly

    def _print_Symbol(self, symbol: sp.Symbol) -> str:
        return _name(symbol)

    _print_Dummy = _print_Symbol

    def _print_Rational(self, number: sp.Rational) -> str:
        exact = from_python(number)
        return str(exact.p) if exact.q == 1 else f"{exact.p}/{exact.q}"

    _print_Integer = _print_Rational

    def _print_Float(self, number: sp.Float) -> str:
        return f"({from_python(number)})"

    def _print_Exp1(self, _: sp.Expr) -> str:
        return "exp(1)"

    def _print_NaN(self, value: sp.Expr) -> str:
        raise InputError(f"{value} is not a real number.")

    _print_ImaginaryUnit = _print_ComplexInfinity = _print_NaN
    _print_EulerGamma = _print_GoldenRatio = _print_Catalan = _print_TribonacciConstant = _print_NaN

    def _print_Function(self, call: sp.Expr) -> str:
        name = "ceil" if isinstance(call, sp.ceiling) else call.func.__name__.lower()
        return f"{name}({self.stringify(call.args, ', ')})"

    _print_Max = _print_Min = _print_Function

    def _print_Piecewise(self, cases: sp.Piecewise) -> str:
        if cases.args[-1].cond is not sp.true:
            raise InputError("A Piecewise needs a last case for all other values, with the condition True.")
        terms, earlier = [], sp.false
        for value, condition in cases.args:
            terms.append(f"({self._print(value)})*indicator({self._print(sp.to_nnf(condition & ~earlier))})")
            earlier |= condition
        return f"({' + '.join(terms)})"

    def _print_Relational(self, relation: sp.Basic) -> str:
        return f"{self._print(relation.lhs)} {relation.rel_op} {self._print(relation.rhs)}"

    def _print_And(self, condition: sp.Basic) -> str:
        word = f" {condition.func.__name__.lower()} "
        return word.join(f"({self._print(part)})" for part in condition.args)

    _print_Or = _print_And

    def _print_Not(self, condition: sp.Basic) -> str:
        return f"not ({self._print(condition.args[0])})"
