"""Recognise classifiers that cut a line, such as thresholds, and their hulls and loss classes."""

from dataclasses import dataclass
from itertools import permutations

import sympy as sp

from symbound.complexity.expected.expected_problem import ExpectedRademacher
from symbound.complexity.expected.inner_class import InnerClass
from symbound.derivation import notation as nt
from symbound.derivation.indices import POINT
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.steps import Given, Prose, say
from symbound.errors import InputError, UnsupportedError
from symbound.model.classifier import Branch
from symbound.model.recognition.constraints import Relation
from symbound.model.sets.interval import Interval
from symbound.numerics.facts import Facts
from symbound.shattering.classifier_problem import classifier_of
from symbound.shattering.halfspaces import LinearTest, shrinker
from symbound.shattering.line_family import LineFamily, line_family

_INEQUALITY = sp.Ge | sp.Gt | sp.Le | sp.Lt


def with_hidden_cuts(branches: list[Branch], facts: Facts) -> LineFamily | None:
    """Return the `LineFamily` of a class of either kind, or None for any other class."""
    if len(branches) != 1:
        return None
    found = _polynomial(branches[0], facts) or _band(branches[0])
    return None if found is None else LineFamily(*found, Interval((sp.Dummy(),)))


def _polynomial(branch: Branch, facts: Facts) -> tuple[sp.Expr, tuple[int, int]] | None:
    """Recognise the signs of all polynomials of degree k, and return (feature, changes).

    They give the labelings with at most k changes: one for each root.
    """
    test, inputs = LinearTest.of(branch), branch.condition.atoms(sp.Indexed)
    if test is None or len(inputs) != 1 or shrinker(branch, test, facts) is None:
        return None
    x, t = inputs.pop(), sp.Dummy()
    *features, _ = parts = [part.xreplace({x: t}).as_poly(t) for part in (*test.features, test.offset)]
    if any(part is None or not all(c.is_Rational for c in part.coeffs()) for part in parts):
        return None
    degree = max(part.degree() for part in parts)
    if not 1 <= degree < len(features):
        return None
    matrix = sp.Matrix([[feature.nth(k) for k in range(degree + 1)] for feature in features])
    return (x, (int(degree), int(degree))) if matrix.rank() > degree else None


def _band(branch: Branch) -> tuple[sp.Expr, tuple[int, int]] | None:
    """Recognise |u - c| <= r with a free centre and radius, and return (feature, changes).

    That is the class of all intervals. Either side may be squared.
    """
    if len(branch.parameters) != 2 or not isinstance(branch.condition, _INEQUALITY):
        return None
    for centre, radius in permutations(branch.parameters):
        if not all(
            isinstance(c, _INEQUALITY) and Relation.of(c).excess == -radius for c in branch.constraints
        ):
            continue
        rest, reach = Relation.of(branch.condition).excess.as_independent(radius, as_Add=True)
        for side, changes in ((1, (2, 1)), (-1, (1, 2))):
            distance = side * rest
            is_distance = isinstance(distance, sp.Abs) or (distance.is_Pow and distance.exp == 2)
            if not is_distance or -side * reach not in (radius, radius**2):
                continue
            feature, moved = distance.args[0].as_independent(centre, as_Add=True)
            if moved in (centre, -centre) and feature.has(sp.Indexed):
                return -feature * moved / centre, changes
    return None


@dataclass(frozen=True)
class LineClass:
    """A class that compares one feature with cut points, maybe inside a hull or a 0-1 loss.

    `core` is the class without that wrapper. The complexity is `weight` times that of the core.
    """

    core: InnerClass
    family: LineFamily
    outputs: tuple[sp.Expr, sp.Expr]
    weight: sp.Expr
    givens: list[Given]
    has_one_cut: bool

    @property
    def scale(self) -> sp.Expr:
        """The factor from the complexity of the ±1 labelings to that of the whole class."""
        return self.weight * (self.outputs[1] - self.outputs[0]) / 2

    def recoding(self) -> Prose:
        """Return a sentence that relates the outputs to -1 and +1, if they are other values."""
        low, high = self.outputs
        if (low, high) == (-1, 1):
            return ()
        label = sp.IndexedBase(AuxiliarySymbol("h"))[POINT]
        recoded = nt.terms((low + high) / 2, nt.product((high - low) / 2, label))
        constant = "" if low + high == 0 else ", and its constant adds a sum of mean 0"
        return say(" A prediction is {} for a label {} of -1 or +1{}.", recoded, label, constant)


def on_the_line(problem: ExpectedRademacher) -> LineClass | None:
    """Return the problem's class as a `LineClass`, or None if it is not one."""
    core, setting = InnerClass.of(problem), problem.setting.twin()
    if not isinstance(setting.dimension, int):
        return None
    try:
        classifier = classifier_of(core.named.hypotheses, setting, setting.dimension)
        branches = classifier.branches(setting.facts)
        family = line_family(branches, setting.facts, problem.effort.deadline)
        family = family or with_hidden_cuts(branches, setting.facts)
        if family is None or classifier.requirements or not problem.context.population.discharge(setting):
            return None
    except (InputError, UnsupportedError):
        return None  # no classifier, or a fault that the general methods will report
    low, high = classifier.outputs
    if (weight := core.weight((low, high))) is None:
        return None
    has_one_cut = [len(branch.parameters) for branch in branches] == [1]
    return LineClass(core, family, (low, high), weight, core.givens(setting), has_one_cut)
