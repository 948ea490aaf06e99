"""Linear forms in the signed sums."""

from collections.abc import Mapping

import sympy as sp

from symbound.derivation import notation as nt

SumValues = Mapping[sp.Expr, sp.Expr]
"""The value of each signed sum, by its symbol. A single sign σ_i counts as a signed sum too."""
SumWeights = dict[sp.Expr, sp.Expr]
"""A weight for each signed sum, by its symbol."""


def evaluated(form: SumWeights, at: SumValues) -> sp.Expr:
    return sp.Add(*(weight * at[symbol] for symbol, weight in form.items()))


def written_form(form: SumWeights) -> sp.Expr:
    return nt.combination(list(form.values()), tuple(form))


def added(*forms: SumWeights) -> SumWeights:
    total: SumWeights = {}
    for symbol, weight in (item for form in forms for item in form.items()):
        total[symbol] = total.get(symbol, sp.S.Zero) + weight
    return {symbol: weight for symbol, weight in total.items() if weight != 0}


def negated(form: SumValues) -> SumWeights:
    return {symbol: -weight for symbol, weight in form.items()}


def written_not_positive(forms: list[SumWeights]) -> sp.Expr:
    """Write the condition that no form is above 0. Two opposite forms give an equation."""
    conditions = []
    for index, form in enumerate(forms):
        opposite = negated(form)
        if opposite in forms[:index] or form in forms[:index]:
            continue
        is_negative = all(weight.could_extract_minus_sign() for weight in form.values())
        shown, mark = (opposite, "≥") if is_negative else (form, "≤")
        conditions.append(nt.Chain(written_form(shown), "=" if opposite in forms else mark, 0))
    return nt.joined("and", conditions)
