"""Recognise classifiers that cut a line, such as thresholds, and their hulls and loss classes."""

from dataclasses import dataclass

import sympy as sp

from symbound.complexity.expected.problem import ExpectedRademacher
from symbound.complexity.expected.shapes import with_hidden_cuts
from symbound.complexity.expected.wrappers import InnerClass
from symbound.derivation import notation as nt
from symbound.derivation.indices import POINT
from symbound.derivation.letters import AuxiliarySymbol
from symbound.derivation.steps import Given, Prose, say
from symbound.errors import InputError, UnsupportedError
from symbound.shattering.families import LineFamily, line_family
from symbound.shattering.subject import classifier_of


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
