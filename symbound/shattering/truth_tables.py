"""What a formula in several classifiers predicts, for each choice of their outputs."""

from collections.abc import Iterator, Sequence
from itertools import product
from operator import le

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
    rule = _rule([value == high for value in table.values()], names)
    return sp.to_nnf(rule.xreplace(dict(zip(names, conditions))), simplify=False)


def _rule(outcomes: list[bool], names: list[sp.Symbol]) -> sp.Basic:
    """Split on the first name. A half that implies the other holds whatever that name is."""
    if len(set(outcomes)) == 1:
        return sp.true if outcomes[0] else sp.false
    (name, *others), half = names, len(outcomes) // 2
    off, on = outcomes[:half], outcomes[half:]
    return sp.Or(
        sp.And(all(map(le, off, on)) or ~name, _rule(off, others)),
        sp.And(all(map(le, on, off)) or name, _rule(on, others)),
    )
