"""A cost bound to the labels of some data. This is the one place that decides how labels are read."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import sympy as sp

from symbound.derivation.steps import Given, Prose
from symbound.language.to_sympy import Reader, Requirement
from symbound.model.costs import Cost
from symbound.model.label_coding import Pair, coding_for, coding_parts, labels_to_code
from symbound.model.labels import Coding, Outcome, coding_givens, recoded
from symbound.model.sample import Sample
from symbound.numerics.indicators import IsNotZero, IsZero


@dataclass(frozen=True, eq=False)
class BoundLoss:
    """A cost with a reading of the labels. Call it on a prediction and a recoded label to get the cost."""

    given: Cost  # as the user declared it
    cost: Cost  # for the labels as they are read
    coding: Coding  # empty where the labels are taken as they are
    labels: Collection[Outcome]  # the kinds of label that were met, as they were given
    remarks: tuple[Prose, ...] = ()
    symbols: Mapping[str, sp.Expr] = field(default_factory=dict)  # the symbol of each constant of the cost
    requirements: list[Requirement] = field(default_factory=list)  # for the costs so far to be defined
    _known: dict[tuple[Outcome, Outcome], sp.Expr] = field(default_factory=dict)

    def using(self, symbols: Mapping[str, sp.Expr]) -> "BoundLoss":
        """Return this loss in the given symbols, with no requirements yet."""
        return replace(self, symbols=symbols, requirements=[], _known={})

    def read(self, label: Outcome) -> Outcome:
        """Return the label as the cost reads it, after any recoding."""
        return self.coding.get(label, label)

    def recoded(self, sample: Sample) -> Sample:
        return recoded(sample, self.coding) if sample._labels else sample

    def givens(self) -> list[Given]:
        """The lines that say how the labels are read, if they are recoded."""
        return list(coding_givens(self.coding))

    def parts(self) -> dict[str, object]:
        """Return the parts that a result with a predictor keeps, so later questions read labels alike."""
        return coding_parts(self.given, self.coding, self.labels)

    def at(self, prediction: Outcome, label: Outcome) -> sp.Expr:
        """Return the cost of an outcome that does occur, and refuse it if the cost is undefined there."""
        return self.cost._at(prediction, label, self.symbols)

    def __call__(self, prediction: Outcome, label: Outcome) -> sp.Expr:
        if (prediction, label) not in self._known:
            self._known[prediction, label] = self._value(prediction, label)
        return self._known[prediction, label]

    def _value(self, prediction: Outcome, label: Outcome) -> sp.Expr:
        cost = self.cost
        if cost._is_discrete and isinstance(prediction, sp.Piecewise):
            return sp.Piecewise(*((self(case.expr, label), case.cond) for case in prediction.args))
        if cost._name == "zero_one":
            if isinstance(prediction, str) or isinstance(label, str):
                return 1 - same(prediction, label)
            return IsNotZero(prediction - label)
        if cost._name == "table" and not is_concrete(prediction) and prediction not in cost._actions:
            return sp.Add(*(same(prediction, each) * self(each, label) for each in cost._actions))
        if cost._name == "table" and not is_concrete(label) and label not in cost._labels:
            return sp.Add(*(same(label, each) * self(prediction, each) for each in cost._labels))
        if cost._name == "table" or isinstance(prediction, str) or isinstance(label, str):
            return self.at(prediction, label)
        reader = Reader({**self.symbols, "f": prediction, "y": label}, requirements=self.requirements)
        return cost._formula(reader)


def bind_loss(cost: Cost, outputs: Pair | None, *data: Sample | Collection[Outcome]) -> BoundLoss:
    """Bind a cost to all the labels of the data: samples, or the labels that a distribution can give.

    `outputs` are the low and the high prediction, if the class or the predictor has just two.
    """
    kinds = (labels_to_code(cost, each) if isinstance(each, Sample) else each for each in data)
    labels = {label for each in kinds for label in each}
    coding = coding_for(cost, outputs, labels)
    return BoundLoss(cost, cost._recoded(coding), coding, labels)


def is_concrete(outcome: Outcome) -> bool:
    """Whether the outcome is a word or a number, and not a formula in symbols."""
    return isinstance(outcome, str) or bool(outcome.is_number)


def same(a: Outcome, b: Outcome) -> sp.Expr:
    """The indicator that two outcomes are equal."""
    return sp.Integer(int(a == b)) if isinstance(a, str) or isinstance(b, str) else IsZero(a - b)
