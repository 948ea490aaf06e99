"""A few functions of a class, as formulas in the point and the constants."""

import sympy as sp

from symbound.derivation.indices import OTHER_POINT, POINT
from symbound.language.numbers import substitute
from symbound.model.abstract_classes import ReluNetwork
from symbound.model.class_tree import FunctionClass, Pointwise, ZeroOneLoss
from symbound.model.domain import Domain
from symbound.model.function_classes import HypothesisClass, KernelClass
from symbound.model.members import member_of
from symbound.model.subformulas import Subformulas
from symbound.suprema.kernel_supremum import check_kernel, kernel_radius

_MEMBERS = 6


def few_members(hypotheses: FunctionClass, domain: Domain) -> list[sp.Expr]:
    """A few functions of the class, as formulas in the point."""
    setting = domain.setting
    if isinstance(hypotheses, HypothesisClass) and not hypotheses._declaration.outputs:
        return _at_ends(Subformulas.of(hypotheses._declaration, domain))
    if isinstance(hypotheses, KernelClass):
        entry, _ = check_kernel(hypotheses, setting)
        others = (v for v in entry.atoms(sp.Indexed) if v.has(OTHER_POINT))
        section = substitute(entry, {v: setting.values(v.xreplace({OTHER_POINT: POINT}))[0] for v in others})
        square = setting.values(section)[0]
        unit = section / sp.sqrt(square) if setting.facts.positive(square) else sp.S.Zero
        return [side * kernel_radius(hypotheses, setting) * unit for side in (1, -1)]
    if isinstance(hypotheses, ReluNetwork):
        size, first = sp.Mul(*map(setting.constant, hypotheses._norms)), domain.point.items[0]
        units = [first] if len(hypotheses._norms) == 1 else [sp.Max(0, first), sp.Max(0, -first)]
        return [side * size * unit for unit in units for side in (1, -1)]
    if isinstance(hypotheses, ZeroOneLoss):
        return []
    inner = [few_members(part, domain) for part in hypotheses._parts]
    if isinstance(hypotheses, Pointwise):
        return [member_of(hypotheses, functions, setting)[0] for functions in zip(*inner)]
    return [member for members in inner for member in members][:_MEMBERS]


def _at_ends(generic: Subformulas) -> list[sp.Expr]:
    """Return a few functions of the class whose parameters are at the ends of their ranges.

    Either all parameters are at the same end, or at most one is at an end and the others are in the middle.
    """
    spans = generic.extent.spans
    if generic.declaration.is_condition or not all(span.is_bounded for span in spans.values()):
        return []
    middle = {symbol: span.middle for symbol, span in spans.items()}
    ends = [{symbol: getattr(span, end) for symbol, span in spans.items()} for end in ("high", "low")]
    points = [*ends, *(middle | {s: end[s]} for s in list(spans)[:_MEMBERS] for end in ends), middle]
    members = (substitute(generic.instance.formula, point) for point in points if generic.allows(point))
    return list(dict.fromkeys(members))[:_MEMBERS]
