"""The fallback's bounds on a least cost: one hypothesis above, and each point's least cost below."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.result import Result
from symbound.derivation.steps import Given, Proof, at, say
from symbound.language.numbers import substitute
from symbound.learning.fitting.family import CLASS, ClassCase
from symbound.learning.fitting.fit import Fit
from symbound.learning.fitting.fit_methods import opened_fit
from symbound.learning.fitting.fit_notation import FUNCTION, at_point, objective_written, written_point
from symbound.learning.fitting.fit_report import ridge_given
from symbound.learning.fitting.mean_cost import mean_cost
from symbound.learning.fitting.set_geometry import contains_point
from symbound.learning.fitting.task import TARGET, BestFit, make_task
from symbound.lemmas.proof_lemmas import SUBCLASS
from symbound.lemmas.supremum_lemmas import POINT_BY_POINT
from symbound.model.classifier import Point
from symbound.model.costs import Cost
from symbound.model.sets.parameter_set import ParameterSet, Shape
from symbound.model.setting import Setting
from symbound.model.spans import Span
from symbound.numerics.polyhedra import Vector
from symbound.solving.lemma_filling import function_of
from symbound.suprema.fallback.prediction_ranges import PredictionRanges
from symbound.suprema.fallback.quantity import ABOVE, BELOW, Bound, Quantity, at_each_point

_CASES = 4  # of a union, whose members are tried


@dataclass(frozen=True)
class LeastCost(Quantity):
    cost: Cost
    ridge: Any
    penalise_bias: bool
    compute: Callable[[Any], Result]

    title, noun = "Empirical risk minimisation", "least cost"
    direction, is_homogeneous = -1, False

    @cached_property
    def task(self) -> BestFit:
        """The fallback's own task, which has assumed nothing for a method that then failed."""
        return self.new_task()

    def new_task(self) -> BestFit:
        assert self.sample
        return make_task(self.hypotheses, self.sample, self.cost, self.effort, self.ridge, self.penalise_bias)

    def computed(self) -> Result:
        return self.compute(self)

    @property
    def setting(self) -> Setting:
        return self.task.setting

    @property
    def outside_names(self) -> set[str]:
        return super().outside_names | self.setting._more.names

    @property
    def score(self) -> sp.Expr:
        return objective_written(self.task)

    def opening(self) -> Proof:
        return opened_fit(self.task)

    def state(self) -> list[Given]:
        return []

    def circumstances(self) -> list[Given]:
        task = self.task
        return task.givens() + [ridge_given([task.ridge], self.penalise_bias)] * (task.ridge != 0)

    def completed(self, result: Result) -> Result:
        """The best hypothesis depends on the constants, so none is returned."""
        parts = {"cost": result if self.task.ridge == 0 else None, "formula": None, "parameters": None}
        return replace(result, parts=parts | {"unique": None} | self.task.context.loss.parts())

    def bounds(self) -> Iterator[Bound]:
        if not self.task.cost._is_discrete and (self.open_constants or self.outside_names):
            yield from self._from_ranges()
            yield from self._from_members()

    def _from_ranges(self) -> Iterator[Bound]:
        task, prediction = self.task, sp.Dummy(real=True)
        ranges = PredictionRanges.of(self.hypotheses, self._labelled_setting())
        loss, anything = task.context.loss(prediction, TARGET), [Span()] * len(task.rows)
        phi = function_of([FUNCTION], task.cost._written(at_point(FUNCTION), TARGET))
        for spans, words in ((anything, say("Allow any prediction.")), (ranges.spans, ranges.in_words())):
            lows = [span.low for span in ranges.through(loss, {prediction: spans})]
            reason = say("{} At best, each point gets the one that costs least.", words)
            reason += say(" The penalty is not negative.") if task.ridge != 0 else ()
            use = at(F=CLASS, phi=phi, a=at_each_point(lows))
            yield self.bound(BELOW, sp.Add(*lows) / task.size, POINT_BY_POINT, reason, use)
        if task.ridge == 0:
            highs = [span.high for span in ranges.through(loss, {prediction: ranges.spans})]
            reason = say("{} At worst, each point gets the one that costs most.", ranges.in_words())
            use = at(F=CLASS, phi=phi, b=at_each_point(highs))
            yield self.bound(ABOVE, sp.Add(*highs) / task.size, POINT_BY_POINT, reason, use)

    def _from_members(self) -> Iterator[Bound]:
        task = self.task
        for case in task.family.cases[:_CASES]:
            for point in self._points(case):
                member = substitute(case.formula, point)
                cost = nt.ends(mean_cost(task, Fit(member, point)))[2]
                chosen = written_point(case.pinned | point) if case.pinned or point else case.formula
                reason = say("Keep only the hypothesis with {}.", chosen)
                use = self.inclusion(nt.Braces(member))
                yield self.bound(ABOVE, cost + task.ridge * case.penalty(point), SUBCLASS, reason, use)

    def _labelled_setting(self) -> Setting:
        setting = self.side_setting()
        setting.read_labels(setting.constants.names)
        return setting

    def _points(self, case: ClassCase) -> Iterator[Point]:
        """A few allowed parameter values: 0, the two furthest along the diagonal, and their middle."""
        facts, found = self.task.facts, [tuple(sp.S.Zero for _ in case.parameters)]
        shapes = [each for each in case.sets if isinstance(each, ParameterSet) and not each.rays]
        for side in (sp.S.One, sp.S.NegativeOne):
            ends: dict[Shape, Vector | None] = {
                each: each.maximiser((side,) * len(each.symbols), facts).point for each in shapes
            }
            parts = (ends.get(each) or (sp.S.Zero,) * len(each.symbols) for each in case.sets)
            found.append(tuple(value for part in parts for value in part))
        found.append(tuple((high + low) / 2 for high, low in zip(*found[1:])))
        for values in dict.fromkeys(found):
            if contains_point(case.sets, values, facts):
                yield dict(zip(case.parameters, values))
