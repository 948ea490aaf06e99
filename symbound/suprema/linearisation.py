"""Split a formula into parts that share no parameter, and make each part linear where possible."""

from collections.abc import Sequence
from dataclasses import dataclass

import sympy as sp

from symbound.errors import UnsupportedError
from symbound.model.exact_ranges import Image, image
from symbound.model.recognition.constraints import connected_groups
from symbound.model.separation import Terms, as_one_term, separated
from symbound.model.sets.interval import Interval
from symbound.model.sets.parameter_set import ParameterSet, Shape
from symbound.numerics.facts import Facts


@dataclass(frozen=True)
class Part:
    """Parameter sets that the formula links together, and the terms in which their parameters occur."""

    sets: tuple[Shape, ...]
    terms: Terms

    @property
    def symbols(self) -> tuple[sp.Symbol, ...]:
        return tuple(symbol for each in self.sets for symbol in each.symbols)

    @property
    def is_linear(self) -> bool:
        has_support = all(isinstance(each, ParameterSet) for each in self.sets)
        return has_support and all(g.is_Symbol and not g.is_Indexed for g in self.terms)


@dataclass(frozen=True)
class Substitution:
    """A term g(θ)·feature with the range of its coefficient g(θ), which can serve as a linear parameter."""

    coefficient: sp.Expr
    feature: sp.Expr
    image: Image


@dataclass(frozen=True)
class Linearised:
    """A formula as linear parts, nonlinear parts and an offset without parameters."""

    parts: list[tuple[Part, Substitution | None]]
    offset: sp.Expr
    nonlinear: list[Part]  # the parts that no substitution makes linear

    @property
    def has_linear_terms(self) -> bool:
        return any(part.terms for part, _ in self.parts)


def linearised(formula: sp.Expr, sets: Sequence[Shape], facts: Facts) -> Linearised:
    symbols = [symbol for each in sets for symbol in each.symbols]
    terms = separated(formula, frozenset(symbols))
    offset = terms.pop(sp.S.One, sp.S.Zero)
    groups = connected_groups(symbols, [*(each.symbols for each in sets), *(g.free_symbols for g in terms)])
    place = {symbol: index for index, group in enumerate(groups) for symbol in group}
    members: list[tuple[list[Shape], Terms]] = [([], {}) for _ in groups]
    for each in sets:
        members[place[each.symbols[0]]][0].append(each)
    for coefficient, feature in terms.items():
        members[next(place[s] for s in coefficient.free_symbols if s in place)][1][coefficient] = feature
    found = Linearised([], offset, [])
    for part in (Part(tuple(own_sets), own_terms) for own_sets, own_terms in members):
        substitution = None if part.is_linear else _substitution(part, facts)
        if part.is_linear or substitution:
            found.parts.append((part, substitution))
        else:
            found.nonlinear.append(part)
    return found


def _substitution(part: Part, facts: Facts) -> Substitution | None:
    box = {each.symbols[0]: each for each in part.sets if isinstance(each, Interval)}
    merged = as_one_term(part.terms) if len(box) == len(part.sets) else None
    if merged is None:
        return None
    try:
        found = image(merged[0], box, facts)
    except UnsupportedError:
        return None
    span = found.range
    ends = [end for end, closed in ((span.low, span.low_closed), (span.high, span.high_closed)) if closed]
    return Substitution(*merged, found) if all(found.reach(end) is not None for end in ends) else None
