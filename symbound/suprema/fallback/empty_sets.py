"""Find what the constants must meet for a class to have a member. Bounds on the parameters do not tell."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product

import sympy as sp

from symbound.errors import EmptySetError, SymboundError, UnsupportedError
from symbound.language.numbers import substitute
from symbound.model.extents import spans_in
from symbound.model.recognition.constraints import (
    Among,
    Constraint,
    Knowledge,
    Relation,
    conjuncts,
    connected_groups,
)
from symbound.model.recognition.factors import recognise
from symbound.model.sets.interval import Interval
from symbound.model.sets.parameter_set import Alternatives, Factor, ParameterSet
from symbound.model.spans import Span, span_of
from symbound.numerics.exact_member import EMPTY
from symbound.numerics.facts import Facts

Box = dict[sp.Expr, Span]
_TRIED_POINTS, _RECOGNISED_TOGETHER, _UNIONS = 27, 10, 3


def assume_a_member(
    parameters: Sequence[sp.Symbol], constraints: Sequence[Constraint], knowledge: Knowledge
) -> bool:
    """Assume the conditions under which the set is not empty. Return False if they are not all found."""
    flat = list(conjuncts(constraints))
    settled = [
        _is_settled(group, [each for each in flat if not each.free_symbols.isdisjoint(group)], knowledge)
        for group in connected_groups(parameters, (each.free_symbols for each in flat))
    ]
    return all(settled)


def _is_settled(symbols: Sequence[sp.Symbol], constraints: list[Constraint], knowledge: Knowledge) -> bool:
    with suppress(UnsupportedError):  # a set of a known shape brings its own conditions
        is_small = len(symbols) <= _RECOGNISED_TOGETHER or len(constraints) == 1
        if is_small and all(map(_has_shape, recognise(symbols, constraints, knowledge))):
            return True
    relations = [each for each in constraints if not isinstance(each, Among) and each.is_Relational]
    if knowledge.facts.given(relations).is_contradictory():
        raise EmptySetError(EMPTY)
    if all(each.free_symbols <= set(symbols) for each in constraints):
        return True  # no choice of the constants changes it
    if len(relations) < len(constraints):  # many unions would have too many parts
        is_few = len(constraints) - len(relations) <= _UNIONS
        return is_few and _has_sure_part(symbols, constraints, knowledge.facts)
    if _meets(relations, dict.fromkeys(symbols, sp.S.Zero), knowledge.facts):
        return True
    joint = [each for each in relations if len(each.free_symbols & set(symbols)) > 1]
    if not (box := _box(symbols, [each for each in relations if each not in joint], knowledge)):
        return False
    conditions = list(_necessary(joint, relations, box, knowledge.facts))
    if not _has_point(joint, relations, box, knowledge.facts.given(conditions)):
        return False
    for condition in conditions:
        knowledge.require(condition, EMPTY)
    return True


def _has_sure_part(symbols: Sequence[sp.Symbol], constraints: list[Constraint], facts: Facts) -> bool:
    """Whether one of the sets that the first "or" joins has a point, whatever the constants are."""
    union = next((each for each in constraints if isinstance(each, sp.Or)), None)
    for option in () if union is None else union.args:
        trial, others = Knowledge(facts), [each for each in constraints if each is not union]
        with suppress(EmptySetError):
            if assume_a_member(symbols, [option, *others], trial) and not trial.assumed:
                return True
    return False


def _has_shape(factor: Factor) -> bool:
    if isinstance(factor, Alternatives):
        return any(all(map(_has_shape, option)) for option in factor.options)
    return isinstance(factor, ParameterSet)


def _box(symbols: Sequence[sp.Symbol], own: list[sp.Basic], knowledge: Knowledge) -> Box | None:
    """The interval of each parameter by the relations on it alone, if they all describe intervals."""
    with suppress(UnsupportedError):
        factors = recognise(symbols, own, knowledge)
        if all(isinstance(each, Interval) for each in factors):
            return {s: span for each in factors for s, span in spans_in(each, knowledge.facts).items()}
    return None


def _necessary(
    joint: list[sp.Basic], relations: list[sp.Basic], box: Box, facts: Facts
) -> Iterator[sp.Basic]:
    """Yield conditions on the constants without which no point of the box meets a joint relation."""
    for relation in map(Relation.of, joint):
        span = span_of(relation.excess, box, facts)
        for room in {"=": [-span.low, span.high], "!=": []}.get(relation.operator, [-span.low]):
            if room.free_symbols and not room.has(sp.oo, -sp.oo):
                is_strict = facts.given([*relations, sp.Eq(room, 0, evaluate=False)]).is_contradictory()
                yield (sp.Gt if is_strict else sp.Ge)(room, 0, evaluate=False)


def _has_point(joint: list[sp.Basic], relations: list[sp.Basic], box: Box, facts: Facts) -> bool:
    """Whether a corner of the box, or its point nearest 0, is in the set or has points of it all around."""

    def places(side: Span) -> list[sp.Expr]:
        has_zero = all(end.is_infinite or facts.nonnegative(end) for end in (-side.low, side.high))
        return [sp.S.Zero] * has_zero + [end for end in (side.low, side.high) if not end.is_infinite]

    strict = [sp.Lt(Relation.of(each).excess, 0, evaluate=False) for each in joint]
    is_open = not any(k.rel_op == "==" or k.has(sp.Piecewise, sp.floor, sp.ceiling, sp.sign) for k in joint)
    points = (dict(zip(box, row)) for row in islice(product(*map(places, box.values())), _TRIED_POINTS))
    return any(_meets(relations, at, facts) or (is_open and _meets(strict, at, facts)) for at in points)


def _meets(relations: list[sp.Basic], point: dict[sp.Expr, sp.Expr], facts: Facts) -> bool:
    with suppress(SymboundError):  # a relation may be undefined there
        values = ((substitute(each.excess, point), each.signs) for each in map(Relation.of, relations))
        return all(value.is_extended_real and facts.signs(value) <= signs for value, signs in values)
    return False
