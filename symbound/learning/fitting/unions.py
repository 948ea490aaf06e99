"""Which member of a union of classifiers a choice of the parameters picks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import sympy as sp

from symbound.model.classes import Combination
from symbound.model.classifier import Classifier, Point
from symbound.model.statement import Named


@dataclass(frozen=True)
class UnionMember:
    name: sp.Expr
    parameters: tuple[sp.Symbol, ...]
    picked_by: Point  # its number in each union that holds it


def members_of(named: Named, classifier: Classifier, sizes: Iterable[int]) -> tuple[UnionMember, ...]:
    """`sizes` counts the parameters of each typed class. Without a union, there are no members.

    The parameters of a union are one that numbers its members, and then those of each member in turn.
    """
    parameters, counts = iter(classifier.parameters), iter(sizes)

    def walk(part: Named, picked_by: Point) -> Iterator[UnionMember]:
        if not isinstance(part.hypotheses, Combination):
            yield UnionMember(part.name, tuple(islice(parameters, next(counts))), picked_by)
        elif part.hypotheses._operation == "union":
            number = next(parameters)
            for k, inner in enumerate(part.parts, 1):
                yield from walk(inner, picked_by | {number: sp.Integer(k)})
        else:
            yield from walk(part.parts[0], picked_by)

    return tuple(member for member in walk(named, {}) if member.picked_by)
