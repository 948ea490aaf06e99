"""An interval for a class's predictions at each point, whose ends are formulas in the constants."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.indices import OTHER_POINT, POINT
from symbound.derivation.steps import Given, Prose, listed, say
from symbound.errors import UnsupportedError
from symbound.model import problem_statement as stated
from symbound.model.class_tree import FunctionClass, Pointwise, ZeroOneLoss
from symbound.model.domain import Domain, domain_of
from symbound.model.function_classes import AllFunctions, FiniteClass, HypothesisClass, KernelClass
from symbound.model.members import member_of
from symbound.model.setting import Setting
from symbound.model.spans import Span, hull, span_of
from symbound.model.subformulas import Subformulas
from symbound.model.value_sets import value_interval
from symbound.suprema.definedness import check_defined_on
from symbound.suprema.fallback.empty_sets import assume_a_member
from symbound.suprema.kernel_supremum import check_kernel, kernel_given, kernel_radius
from symbound.suprema.rewrites import CLASS

_POINTS = 12  # on more points, one interval serves for all


@dataclass
class PredictionRanges:
    """The intervals of a class, one for each point, and the lines that state the class."""

    domain: Domain
    givens: list[Given] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)

    @classmethod
    def of(cls, hypotheses: FunctionClass, setting: Setting) -> "PredictionRanges":
        found, named = cls(domain_of(setting)), stated.name_classes(hypotheses, CLASS)
        found.spans = found._walk(named)
        found.givens += stated.combined_givens(named, CLASS)
        return found

    def in_words(self) -> Prose:
        """A sentence that gives the intervals."""
        written = [nt.Span(span.low, span.high, "[]") for span in self.spans]
        if len(set(written)) == 1:
            return say("At each point, the predictions lie in {}.", written[0])
        return say("Point by point, the predictions lie in {}.", listed([(each,) for each in written], ", "))

    def through(self, formula: sp.Expr, known: dict[sp.Expr, Sequence[Span]]) -> list[Span]:
        """Enclose a formula at each point, given the intervals of its other variables there."""
        setting, size = self.domain.setting, self.domain.setting.count or 0
        if size > _POINTS:
            spans = {variable: hull(dict.fromkeys(each), setting.facts) for variable, each in known.items()}
            return [self.domain.span_with(formula, spans)] * size
        return [
            span_of(value, {variable: each[i] for variable, each in known.items()}, setting.facts)
            for i, value in enumerate(setting.values(formula))
        ]

    def _walk(self, named: stated.Named) -> list[Span]:
        whole, setting = named.hypotheses, self.domain.setting
        if not named.parts:
            return self._leaf(whole, named.name)
        inner = list(map(self._walk, named.parts))
        if isinstance(whole, ZeroOneLoss):
            return [Span(sp.S.Zero, sp.S.One)] * len(inner[0])
        if not isinstance(whole, Pointwise):
            return [hull(spans, setting.facts) for spans in zip(*inner)]
        members = [sp.Dummy(real=True) for _ in inner]
        formula, requirements = member_of(whole, members, setting)
        overall = {member: hull(dict.fromkeys(spans), setting.facts) for member, spans in zip(members, inner)}
        self.domain.require(requirements, overall)
        return self.through(formula, dict(zip(members, inner)))

    def _leaf(self, leaf: FunctionClass, name: sp.Expr) -> list[Span]:
        setting, size = self.domain.setting, self.domain.setting.count or 0
        if isinstance(leaf, HypothesisClass):
            generic = Subformulas.of(leaf._declaration, self.domain)
            self.givens.append(stated.class_given(name, leaf._declaration, generic.instance))
            instance = generic.instance
            if not assume_a_member(instance.parameters, instance.constraints, setting.knowledge):
                words = say("The constants are such that {} is not empty.", name)
                self.givens.append(Given("Assumed", words))
            check_defined_on(generic)
            known = {parameter: [span] * size for parameter, span in generic.extent.spans.items()}
            return self.through(generic.instance.formula, dict(known))
        if isinstance(leaf, FiniteClass):
            rows = setting.rows(leaf._grid)
            self.givens.append(stated.finite_given(name, rows))
            return [hull((Span(v, v) for v in column), setting.facts) for column in zip(*rows)]
        if isinstance(leaf, AllFunctions):
            self.givens.append(stated.all_functions_given(name, leaf))
            values = value_interval(leaf, setting)
            return [Span(values.low, values.high)] * size
        if isinstance(leaf, KernelClass):
            radius = kernel_radius(leaf, setting)
            self.givens.append(kernel_given(name, leaf, radius))
            squares = self.through(check_kernel(leaf, setting)[0].xreplace({OTHER_POINT: POINT}), {})
            return [Span.around_zero(radius * sp.sqrt(each.high)) for each in squares]
        raise UnsupportedError(leaf._NO_FORMULA)
