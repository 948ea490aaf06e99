"""The result of a fitting method."""

from dataclasses import dataclass, field

import sympy as sp

from symbound import mentions
from symbound.derivation.steps import Prose
from symbound.language.numbers import substitute
from symbound.learning.fitting.family import ClassCase
from symbound.model.classifier import Classifier, Point
from symbound.numerics.piecewise import choice
from symbound.numerics.polyhedra import Vector

NOT_EXACT = ("No exact method applies to this fit. ", mentions.ALLOW_ENCLOSURE)


@dataclass(frozen=True)
class Fit:
    """The hypothesis that a method found. Its cost is the last value of the method's proof."""

    formula: sp.Expr | None = None  # in the coordinates of the input
    point: Point = field(default_factory=dict)
    case: ClassCase | None = None
    predictions: Vector | None = None  # on the whole sample, for a class with no formula
    index: int | None = None  # of the row of a finite class
    attained: bool | None = True
    unique: bool | None = True
    remarks: tuple[Prose, ...] = ()

    @property
    def exists(self) -> bool:
        return self.formula is not None or self.predictions is not None


def member_at(classifier: Classifier, point: Point) -> sp.Expr:
    """The classifier's formula at these parameters, without empty parts of a union (unused intervals)."""
    condition = substitute(classifier.condition, point)
    if isinstance(condition, sp.Or):
        from symbound.numerics.z3_solver import contradictory  # Z3 is slow to import

        condition = sp.Or(*(part for part in condition.args if not contradictory([part])))
    return choice(condition, classifier.outputs[1], classifier.outputs[0])
