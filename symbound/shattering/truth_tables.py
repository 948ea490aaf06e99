"""What a formula in several classifiers predicts, for each choice of their outputs."""

from collections.abc import Iterator, Sequence
from itertools import product

import sympy as sp

from symbound import limits
from symbound.errors import TooLargeError
from symbound.model.class_tree import Pointwise
from symbound.model.members import member_of
from symbound.model.problem_statement import Named
from symbound.model.setting import Setting

Outputs = tuple[sp.Expr, sp.Expr]


def operands(named: Named) -> list[Named]:
    """The classes whose members a pointwise combination joins, however it is nested."""
    if not isinstance(named.hypotheses, Pointwise):
        return [named]
    return [operand for part in named.parts for operand in operands(part)]


def truth_table(named: Named, outputs: Sequence[Outputs], setting: Setting) -> dict[tuple[int, ...], sp.Expr]:
    """Map each choice of outputs, with 1 for an operand's higher one, to the prediction."""
    if 2 ** len(outputs) > limits.FINITE_SET:
        raise TooLargeError(f"Joining {len(outputs)} classifiers makes too many cases.", remedy="Join fewer.")

    def value(part: Named, chosen: Iterator[sp.Expr]) -> sp.Expr:
        if not isinstance(part.hypotheses, Pointwise):
            return next(chosen)
        return member_of(part.hypotheses, [value(each, chosen) for each in part.parts], setting)[0]

    return {
        bits: value(named, (pair[bit] for pair, bit in zip(outputs, bits)))
        for bits in product((0, 1), repeat=len(outputs))
    }


def joined_condition(
    table: dict[tuple[int, ...], sp.Expr], high: sp.Expr, conditions: Sequence[sp.Basic]
) -> sp.Basic:
    """A short condition under which the prediction is `high`, given that of each operand."""
    names = [sp.Dummy() for _ in conditions]
    rule = sp.SOPform(names, [list(bits) for bits, value in table.items() if value == high])
    return sp.to_nnf(rule.xreplace(dict(zip(names, conditions))), simplify=False)
