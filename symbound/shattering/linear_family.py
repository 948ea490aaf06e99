"""A classifier that is the sign of a linear combination of features, with free weights."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import islice

import sympy as sp

from symbound.errors import UndecidedError
from symbound.language.numbers import substitute
from symbound.model.classifier import Branch, Point
from symbound.model.separation import feature_basis
from symbound.numerics.cones import Cone
from symbound.numerics.integer_scaling import spanning_rows
from symbound.numerics.polyhedra import exact_arithmetic, inner, reduced
from symbound.shattering.classifier_problem import ClassifierProblem
from symbound.shattering.halfspaces import LinearTest, shrinker
from symbound.shattering.labeling_masks import Points, Witnesses, bits
from symbound.shattering.point_sets import candidate_points

_MANY_FEATURES = 24


@dataclass(frozen=True)
class LinearFamily:
    """The sign of a linear combination of features, with a basis of them and points that it shatters."""

    branch: Branch
    test: LinearTest
    basis: list[sp.Expr]
    points: Points  # as many as the basis has features, with independent feature vectors
    shrunk: Callable[[Point], Point]

    @classmethod
    def of(cls, subject: ClassifierProblem) -> "LinearFamily | None":
        facts, deadline = subject.facts, subject.effort.deadline
        test = LinearTest.of(subject.branches[0]) if len(subject.branches) == 1 else None
        shrunk = test and shrinker(subject.branches[0], test, facts)
        if not test or not shrunk or subject.classifier.requirements:
            return None
        basis = feature_basis([feature for feature in test.features if feature != 0])
        if len(basis) > _MANY_FEATURES and (found := _independent_points(subject, basis)):
            return cls(subject.branches[0], test, basis, found, shrunk)
        # Each point that is independent of the earlier ones takes a line out of the cone.
        cone, points = Cone.everything(exact_arithmetic(facts), len(basis), sp.S.One), []
        try:
            for point in candidate_points(subject):
                row = tuple(substitute(feature, point) for feature in basis)
                if is_new := any(facts.sign(inner(row, line)) for line in cone.lines):
                    cone = Cone(cone.numbers, cone.cut(row).lines)
                    points.append(point)
                if not cone.lines:
                    return cls(subject.branches[0], test, basis, points, shrunk) if basis else None
                # An identity such as sin² + cos² = 1 is slowly proved at every point.
                if (not is_new or len(basis) > _MANY_FEATURES) and deadline.has_passed:
                    return None
        except UndecidedError:
            pass
        return None

    def spans(self, function: sp.Expr) -> bool:
        return function == 0 or len(feature_basis([*self.basis, function])) == len(self.basis)

    def is_surely_offset(self, subject: ClassifierProblem) -> bool:
        """Whether the offset is outside the span of the features, for all values of the constants."""
        functions = [*self.basis, self.test.offset]
        if not any(f.free_symbols - sp.Tuple(*subject.inputs).free_symbols for f in functions):
            return True
        for point in islice(candidate_points(subject), 2 * len(functions) + 20):
            matrix = sp.Matrix([[substitute(f, p) for f in functions] for p in (*self.points, point)])
            if subject.facts.nonzero(sp.factor(matrix.det())):
                return True
        return False

    def witnesses(self) -> Witnesses:
        """For each labeling, give the weights that make the combination exactly +1 or -1 at each point."""
        matrix = sp.Matrix([[substitute(feature, point) for feature in self.basis] for point in self.points])
        inverse = matrix.inv().tolist()
        weights = [self.branch.parameters[self.test.features.index(feature)] for feature in self.basis]

        def solve(mask: int) -> Point:
            targets = [
                2 * bit - 1 - substitute(self.test.offset, p)
                for bit, p in zip(bits(mask, len(inverse)), self.points)
            ]
            values = {w: reduced(inner(row, targets)) for w, row in zip(weights, inverse)}
            return self.branch.declared(
                self.shrunk(dict.fromkeys(self.branch.parameters, sp.S.Zero) | values)
            )

        return {mask: partial(solve, mask) for mask in range(2 ** len(inverse))}


def _independent_points(subject: ClassifierProblem, basis: list[sp.Expr]) -> Points | None:
    """Pick one point per feature, with independent feature vectors, from the first candidates; or None."""
    points, rows = list(islice(candidate_points(subject), len(basis) + 8)), []
    for point in points:
        if subject.effort.deadline.has_passed:
            return None
        rows.append([substitute(feature, point) for feature in basis])
    places = spanning_rows(rows)
    return [points[k] for k in places] if places else None
