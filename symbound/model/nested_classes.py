"""Decide whether a class only gains functions as a constant grows, or only loses them."""

import sympy as sp

from symbound.model.class_tree import FunctionClass
from symbound.model.function_classes import HypothesisClass, KernelClass
from symbound.model.instance import instantiate
from symbound.model.recognition.constraints import Among, Constraint, Relation, conjuncts
from symbound.model.setting import Setting
from symbound.numerics.facts import Facts


def nesting_in(constant: sp.Symbol, hypotheses: FunctionClass, setting: Setting) -> int:
    """Return 1 if the class is proved to grow with the constant, -1 if to shrink, and else 0."""
    if (limits := _all_limits(hypotheses, constant, setting)) is None:
        return 0
    for direction in (1, -1):
        moved = {constant: constant + direction * sp.Dummy(positive=True)}
        allowed = [*setting.facts.relations, *_signs_of(constant)]
        facts = setting.facts.given(each.xreplace(moved) for each in allowed)
        if all(
            _implied(limit.xreplace(moved), limit, limits, facts) for limit in limits if limit.has(constant)
        ):
            return direction
    return 0


def includes_zero(constant: sp.Symbol, hypotheses: FunctionClass, setting: Setting) -> bool:
    """Whether the class at the value 0 is proved to be a part of the class at every allowed value."""
    limits = _all_limits(hypotheses, constant, setting)
    if limits is None or not constant.is_nonnegative:
        return False
    try:
        at_zero = [limit.xreplace({constant: sp.S.Zero}) for limit in limits]
    except TypeError:  # sympy refuses to compare with 1/0
        return False
    return all(_implied(limit, start, at_zero, setting.facts) for limit, start in zip(limits, at_zero))


def _all_limits(hypotheses: FunctionClass, constant: sp.Symbol, setting: Setting) -> list[sp.Basic] | None:
    """The conditions on the parameters of the parts that use the constant. None if it has another role."""
    limits = []
    for part in (part for part in hypotheses._walk() if constant.name in part._names_used()):
        own = _limits(part, constant, setting)
        if own is None or any(isinstance(c, Among) and sp.Tuple(*c.points).has(constant) for c in own):
            return None
        limits += [c for c in own if not isinstance(c, Among)]
    return limits


def _limits(part: FunctionClass, constant: sp.Symbol, setting: Setting) -> list[Constraint] | None:
    """The constraints of one node of the tree. None if the constant has another role there too."""
    if isinstance(part, HypothesisClass):
        instance = instantiate(part._declaration, setting, int(setting.dimension))
        return None if instance.formula.has(constant) else list(conjuncts(instance.constraints))
    if isinstance(part, KernelClass) and constant.name not in part._kernel.names():
        return [sp.Le(sp.Dummy(real=True), setting.constant(part._radius))]
    return None


def _signs_of(constant: sp.Symbol) -> list[sp.Basic]:
    """What the symbol assumes, as a relation that can be stated of another value."""
    for holds, relation in (
        (constant.is_positive, sp.Gt),
        (constant.is_negative, sp.Lt),
        (constant.is_nonnegative, sp.Ge),
        (constant.is_nonpositive, sp.Le),
    ):
        if holds:
            return [relation(constant, 0, evaluate=False)]
    return []


def _implied(limit: sp.Basic, like: sp.Basic, known: list[sp.Basic], facts: Facts) -> bool:
    """Whether the known conditions imply a limit. Usually the one that is `like` it does so alone."""
    if limit.is_Relational and limit.func == like.func:
        new, old = Relation.of(limit), Relation.of(like)
        if limit == like or (new.operator in ("<", "<=") and facts.nonnegative(old.excess - new.excess)):
            return True
    return facts.given([*known, sp.to_nnf(~limit, simplify=False)]).is_contradictory()
