"""Check that a formula is defined for every parameter value, at every point."""

from collections.abc import Iterable, Sequence

import numpy as np
import sympy as sp

from symbound import limits
from symbound.errors import UnsupportedError
from symbound.language.to_sympy import Requirement
from symbound.model.exact_ranges import image
from symbound.model.recognition.constraints import Relation
from symbound.model.recognition.factors import recognise
from symbound.model.sets.interval import Interval
from symbound.model.sets.parameter_set import Shape
from symbound.model.setting import Setting
from symbound.model.subformulas import Subformulas
from symbound.numerics.facts import Facts
from symbound.numerics.landscape import halved
from symbound.numerics.piecewise import choice
from symbound.suprema.search_space import landscape_of


def check_defined(requirements: Iterable[Requirement], sets: Sequence[Shape], setting: Setting) -> None:
    box = {each.symbols[0]: each for each in sets if isinstance(each, Interval)}
    parameters = {symbol for each in sets for symbol in each.symbols}
    for requirement in requirements:
        condition, place = requirement.condition, requirement.place
        moving = condition.free_symbols & parameters
        if not moving:
            setting.require_at_points(requirement)
            continue
        if setting.count is not None and _holds_by_intervals(condition, sets, setting):
            continue
        on_points = condition.has(sp.Indexed) and setting.count is not None
        for case in dict.fromkeys(setting.values(condition)) if on_points else [condition]:
            holds = setting.facts.holds(case)
            if holds is None and case.is_Relational and moving <= box.keys():
                holds = _holds_on_box(Relation.of(case), box, setting.facts)
            if holds is None and _follows(case, sets, setting.facts):
                holds = True
            if holds is None:
                raise place.error(
                    f"Cannot show that '{place.text}' is defined for all parameter values. Narrow their "
                    "ranges.",
                    kind=UnsupportedError,
                )
            if not holds:
                raise place.error(
                    f"'{place.text}' is undefined for some parameter values. Narrow their ranges."
                )


def _holds_by_intervals(condition: sp.Basic, sets: Sequence[Shape], setting: Setting) -> bool:
    """Whether interval arithmetic proves the condition. Boxes in doubt are halved, up to a limit."""
    involved = [each for each in sets if condition.has(*each.symbols)]
    try:
        landscape, _ = landscape_of(choice(condition, 1, 0), involved, setting, linear=False)
        low, high = landscape.grid(0)
        for step in range(40):
            evaluation = landscape.on(low, high)
            holds = np.broadcast_to(evaluation(landscape.terms[0]).low, (len(low), landscape.size)) > 0.5
            doubt = ~holds.all(axis=1) & landscape.allows(evaluation, len(low))[1]
            if not doubt.any() or doubt.sum() * landscape.size > limits.CELLS // 16:
                break
            low, high = halved(low[doubt], high[doubt], np.full(doubt.sum(), step % len(landscape.variables)))
    except UnsupportedError:
        return False
    return not doubt.any()


def _follows(condition: sp.Basic, sets: Sequence[Shape], facts: Facts) -> bool:
    """Whether the constraints imply the condition. Intervals cannot show that up to an open edge."""
    from symbound.numerics.z3_solver import contradictory  # Z3 is slow to import

    involved = (each for each in sets if condition.has(*each.symbols) and not each.is_finite)
    return contradictory([sp.Not(condition), *(c for each in involved for c in each.conditions(facts))])


def _holds_on_box(relation: Relation, box: dict[sp.Symbol, Interval], facts: Facts) -> bool | None:
    try:
        span = image(relation.excess, box, facts).range
    except UnsupportedError:
        return None
    if relation.operator == "!=":
        has_zero = span.contains(sp.S.Zero, facts)
        return None if has_zero is None else not has_zero
    is_strict = relation.operator == "<" and span.high_closed
    return facts.holds((sp.Lt if is_strict else sp.Le)(span.high, 0, evaluate=False))


def check_defined_on(generic: Subformulas) -> None:
    """Check that a class is defined on its domain.

    Outer ranges are tried first, as they need no points. `check_defined` decides what they leave open.
    """
    setting, instance, domain = generic.setting, generic.instance, generic.domain
    if not isinstance(setting.dimension, int):
        domain.require(generic.requirements(), generic.extent.spans)
        return
    doubtful = [r for r in instance.requirements if not domain.surely(r.condition, generic.extent.spans)]
    if doubtful and setting.count is not None:
        factors = recognise(instance.parameters, instance.constraints, setting.knowledge)
        if len(sets := [each for each in factors if isinstance(each, Shape)]) == len(factors):
            check_defined(doubtful, sets, setting)
            return
    domain.require(doubtful, generic.extent.spans)
