"""The declared range of a cost."""

import sympy as sp

from symbound.derivation import notation as nt
from symbound.errors import InputError
from symbound.language.from_sympy import as_text, symbols_in
from symbound.language.parser import parse_list
from symbound.model.constants import half_width_names
from symbound.model.numeric_arguments import Arguments, decimal_if_exact


def read_cost_range(value: object, arguments: Arguments) -> tuple[sp.Expr, sp.Expr]:
    """Read (low, high) from text such as "[0, M]" or from a pair. None means [0, 1].

    If the width is a product of names, such as M, those are taken to be positive. The range is recorded in
    `arguments.texts` under "cost_range".
    """
    if value is None:
        return sp.S.Zero, sp.S.One
    if isinstance(value, sp.Interval):
        value = (value.start, value.end)
    ends = parse_list(as_text(value, "cost_range", ", "))
    if len(ends) != 2:
        raise InputError(
            'cost_range needs a low and a high end, as in "[0, 1]" or "[0, M]".', keys=["cost_range"]
        )
    if any("inf" in end.names() for end in ends):
        raise InputError(
            "cost_range must be bounded: these theorems do not hold for an unbounded cost.",
            keys=["cost_range"],
        )
    for name in set(half_width_names(*ends)) - {"n"}:
        arguments.symbols.setdefault(name, sp.Symbol(name, positive=True))
    low, high = (arguments.real(end.place.text, "cost_range") for end in ends)
    arguments.own_symbols |= {arguments.symbols[name]: own for name, own in symbols_in(value).items()}
    arguments.require(sp.Lt(low, high, evaluate=False), "The low end of cost_range must be below the high.")
    arguments.texts["cost_range"] = f"[{ends[0].place.text}, {ends[1].place.text}]"
    return low, high


def written_range(low: sp.Expr, high: sp.Expr) -> sp.Expr:
    return nt.Span(decimal_if_exact(low), decimal_if_exact(high), "[]")
