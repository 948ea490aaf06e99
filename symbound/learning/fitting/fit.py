"""What a method of fitting returns."""

from dataclasses import dataclass, field

import sympy as sp

from symbound.derivation.steps import Prose
from symbound.language.functions import choice
from symbound.language.numbers import substitute
from symbound.learning.fitting.family import Case
from symbound.model.classifier import Classifier, Point
from symbound.numerics.polyhedra import Vector

NOT_EXACT = "No exact method applies to this fit. Leave out method= to get an enclosure."


@dataclass(frozen=True)
class Fit:
    """The hypothesis that was found. The least cost is where the method's proof ends."""

    formula: sp.Expr | None = None  # in the point
    point: Point = field(default_factory=dict)
    case: Case | None = None
    predictions: Vector | None = None  # on the whole sample, where there is no formula
    index: int | None = None  # of the row of a finite class
    attained: bool | None = True
    unique: bool | None = True
    remarks: tuple[Prose, ...] = ()

    @property
    def exists(self) -> bool:
        return self.formula is not None or self.predictions is not None


def member_at(classifier: Classifier, point: Point) -> sp.Expr:
    """Without the parts of a union that are empty, such as an interval that was not needed."""
    condition = substitute(classifier.condition, point)
    if isinstance(condition, sp.Or):
        from symbound.numerics.solver import contradictory  # Z3 is slow to import

        condition = sp.Or(*(part for part in condition.args if not contradictory([part])))
    return choice(condition, classifier.outputs[1], classifier.outputs[0])
