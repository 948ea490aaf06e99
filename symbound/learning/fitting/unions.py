"""Identify the member of a union of classifiers that given parameter values select."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import sympy as sp

from symbound.model.class_tree import Union
from symbound.model.classifier import Classifier, Point
from symbound.model.statement import Named


@dataclass(frozen=True)
class UnionMember:
    name: sp.Expr
    parameters: tuple[sp.Symbol, ...]
    picked_by: Point  # its index in each union that contains it


def members_of(named: Named, classifier: Classifier, sizes: Iterable[int]) -> tuple[UnionMember, ...]:
    """The members of the unions in a class, or none if it has no union.

    `sizes` counts the parameters of each class that was typed as a formula. A union's parameters are an index
    that selects a member, followed by the parameters of each member in turn.
    """
    parameters, counts = iter(classifier.parameters), iter(sizes)

    def walk(part: Named, picked_by: Point) -> Iterator[UnionMember]:
        if not part.parts:
            yield UnionMember(part.name, tuple(islice(parameters, next(counts))), picked_by)
        elif isinstance(part.hypotheses, Union):
            number = next(parameters)
            for k, inner in enumerate(part.parts, 1):
                yield from walk(inner, picked_by | {number: sp.Integer(k)})
        else:
            yield from walk(part.parts[0], picked_by)

    return tuple(member for member in walk(named, {}) if member.picked_by)
