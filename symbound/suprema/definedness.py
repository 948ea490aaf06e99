"""A formula must be defined for every parameter value, at every point."""

from collections.abc import Iterable, Sequence

import sympy as sp

from symbound.errors import UnsupportedError
from symbound.language.meaning import Requirement
from symbound.model.ranges import image
from symbound.model.recognition.constraints import Relation
from symbound.model.sets.base import ParameterSet
from symbound.model.sets.interval import Interval
from symbound.model.setting import Setting
from symbound.numerics.facts import Facts


def check_defined(
    requirements: Iterable[Requirement], sets: Sequence[ParameterSet], setting: Setting
) -> None:
    box = {each.symbols[0]: each for each in sets if isinstance(each, Interval)}
    parameters = {symbol for each in sets for symbol in each.symbols}
    for requirement in requirements:
        condition, place = requirement.condition, requirement.place
        moving = condition.free_symbols & parameters
        if not moving:
            setting.require_at_points(requirement)
            continue
        on_points = condition.has(sp.Indexed) and setting.count is not None
        for case in dict.fromkeys(setting.values(condition)) if on_points else [condition]:
            holds = setting.facts.holds(case)
            if holds is None and case.is_Relational and moving <= box.keys():
                holds = _holds_on_box(Relation.of(case), box, setting.facts)
            if holds is None:
                raise UnsupportedError(
                    place.point(
                        f"Cannot show that '{place.text}' is defined for all parameter values. Narrow their "
                        "ranges."
                    )
                )
            if not holds:
                raise place.error(
                    f"'{place.text}' is undefined for some parameter values. Narrow their ranges."
                )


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
