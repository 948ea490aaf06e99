"""Derivatives that stay valid at kinks. sympy's own bring in complex parts and delta functions."""

import sympy as sp

from symbound.numerics.functions import Step


def derivative(expression: sp.Expr, variable: sp.Symbol) -> sp.Expr:
    """Differentiate an expression. The result holds away from the discontinuities that `jumps` lists."""
    if not expression.has(variable) or isinstance(expression, sp.floor):
        return sp.S.Zero
    if expression == variable:
        return sp.S.One
    if isinstance(expression, sp.Piecewise):
        return sp.Piecewise(*((derivative(e, variable), c) for e, c in expression.args), evaluate=False)
    parts = expression.args
    return sp.Add(
        *(
            _partial(expression, k) * derivative(part, variable)
            for k, part in enumerate(parts)
            if part.has(variable)
        )
    )


def _partial(expression: sp.Expr, index: int) -> sp.Expr:
    part, others = expression.args[index], expression.args[:index] + expression.args[index + 1 :]
    if expression.is_Add or expression.is_Mul:
        return sp.S.One if expression.is_Add else sp.Mul(*others)
    if isinstance(expression, sp.Abs):
        return 2 * Step(part) - 1
    if isinstance(expression, sp.Max | sp.Min):
        lead = part - expression.func(*others, evaluate=False)
        return Step(lead if isinstance(expression, sp.Max) else -lead)
    if expression.is_Pow:
        return (
            expression * sp.log(expression.base) if index else expression.exp * part ** (expression.exp - 1)
        )
    return expression.fdiff(1)


def jumps(expression: sp.Expr, variables: tuple[sp.Symbol, ...]) -> list[sp.Basic]:
    """The conditions and floors at whose changes the expression may jump."""
    conditions = [case.cond for cases in expression.atoms(sp.Piecewise) for case in cases.args]
    return [part for part in (*conditions, *expression.atoms(sp.floor)) if part.has(*variables)]
