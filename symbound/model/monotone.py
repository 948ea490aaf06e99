"""A comparison with the monotone functions around its formula undone: sigmoid(u) >= 1/2 becomes u >= 0."""

import sympy as sp

from symbound.language.meaning import compare
from symbound.model.recognition.constraints import Relation
from symbound.numerics.facts import Facts

# Each increasing function on the whole line, with its inverse and the ends of its range.
_INCREASING = {
    sp.exp: (sp.log, sp.S.Zero, sp.oo),
    sp.tanh: (sp.atanh, sp.S.NegativeOne, sp.S.One),
    sp.atan: (sp.tan, -sp.pi / 2, sp.pi / 2),
    sp.sinh: (sp.asinh, -sp.oo, sp.oo),
}


def unwrapped(comparison: sp.Basic) -> sp.Basic:
    relation, facts = Relation.of(comparison), Facts()
    level, moving = relation.excess.as_independent(*relation.excess.free_symbols, as_Add=True)
    scale, core = moving.as_independent(*moving.free_symbols, as_Add=False)
    if not (core.free_symbols and level.is_number and facts.nonzero(scale)):
        return comparison
    target, side = -level / scale, facts.sign(scale)
    if core.is_Pow and core.exp == -1 and core.base.is_positive and facts.positive(target):
        excess = 1 / target - core.base
    elif core.func in _INCREASING:
        inverse, low, high = _INCREASING[core.func]
        if not (facts.positive(target - low) and facts.positive(high - target)):
            return comparison
        excess = core.args[0] - inverse(target)
    else:
        return comparison
    return unwrapped(compare(side * excess, relation.operator, sp.S.Zero))
