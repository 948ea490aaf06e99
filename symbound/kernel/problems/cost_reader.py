"""Read predictors, their costs, and means over a distribution."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import sympy as sp
from sympy.core.symbol import Str

from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import SAMPLE, X, Y
from symbound.derivation.notation import probability_nodes as st
from symbound.kernel import terms as t
from symbound.kernel.problems.law_means import (
    Law,
    OverDatasets,
    given_the_input,
    given_the_rest,
    joint_densities,
)
from symbound.kernel.problems.problem_reader import ProblemReader
from symbound.kernel.term_reader import items, marks
from symbound.kernel.terms import Term, Unreadable

F = sp.Symbol("f")
FIT, OPTIMAL, MEAN_FIT, ACTION = st.Sub(F, SAMPLE), st.Star(F), st.Overline(F), st.Hat(Y)
_COST = nt.Mark("cost")


@dataclass(frozen=True)
class CostReader(ProblemReader):
    cost: sp.Basic | None = None  # in f and y
    predictors: Mapping[sp.Basic, sp.Basic] = field(default_factory=dict)  # the formula of each, in x
    laws: Sequence[Law] = ()  # in an order in which the variables can be drawn
    has_distribution: bool = False  # and so any letter that is not declared may be a random variable
    is_over_points: bool = False  # whether a plain E is the mean over the dataset and a new point
    actions: sp.Basic | None = None  # a set that holds a best prediction, and only allowed ones

    def _name(self, name: str, arguments: Sequence[sp.Basic]) -> Term:
        drawn = (law.variable for law in self.laws if law.variable.name == name not in self.variables)
        value = next(drawn, None) or super()._name(name, arguments)
        is_letter = type(value) is sp.Symbol and value.name == name not in {*self.declared, "n"}
        return (
            self.unknown(name, *self._of_the_point({"x"})) if is_letter and self.has_distribution else value
        )

    def _of_the_point(self, names: set[str]) -> list[Term]:
        drawn = [law.variable for law in self.laws]
        return super()._of_the_point(names) or drawn * any(each.name in names for each in drawn)

    def _value_of(self, function: sp.Basic) -> Term:
        if function.is_Symbol and function.name in self.variables:
            return super()._value_of(function)
        if function in self.predictors:
            return replace(self, variables={})(self.predictors[function])
        if function == MEAN_FIT:
            return OverDatasets.of(self._value_of(FIT))
        if not function.has(F):
            return super()._value_of(function)
        inputs = (law.variable for law in self.laws if law.variable.name.startswith("x"))
        return self.unknown(function, t.AtPoint("x", real=True), *inputs)  # it may have been fitted

    def _Call(self, head: sp.Basic, *arguments: sp.Basic) -> Term:
        if head == _COST:
            prediction, label = map(self, arguments)
            if self.cost is None:
                return t.Opaque(Str("cost"), prediction, label)
            return replace(self, variables={F.name: prediction, Y.name: label})(self.cost)
        if str(head) == "p" and self.laws and arguments[0] == X and "p" not in self.meanings:
            joint = joint_densities(self.laws)
            if not arguments[1:]:
                return sp.Add(*joint.values())
            is_label = marks(arguments[1]) == ["="] and arguments[1].args[0] == Y
            if is_label and (label := self(arguments[1].args[2])) in joint:
                return joint[label]
        if head == nt.Mark("Var") and self.laws:
            if marks(arguments[0]) == ["|"]:
                value, mean = self(arguments[0].args[0]), self._given(arguments[0].args[2])
            else:
                value = self(arguments[0])
                mean = OverDatasets.of if t.SAMPLE in t.free(value) else t.Risk.of
            return mean(t.times(value, value)) - t.times(mean(value), mean(value))
        return super()._Call(head, *arguments)

    def _Risk(self, _: sp.Basic, predictor: sp.Basic) -> Term:
        if predictor == OPTIMAL and self.is_over_points:  # it makes the best prediction at each point
            best = st.Extremum("min", st.Expectation(nt.Chain(nt.Call(_COST, ACTION, Y), "|", X)), ACTION)
            return self(st.Expectation(best))
        return t.Risk.of(self._Call(_COST, nt.Call(predictor, X), Y))

    def _EmpiricalRisk(self, _: sp.Basic, predictor: sp.Basic) -> Term:
        return t.times(t.Sum.of(self._Call(_COST, nt.Call(predictor, X), Y)), 1 / self._name("n", ()))

    def _Extremum(self, mark: sp.Basic, body: sp.Basic, conditions: sp.Basic) -> Term:
        if (mark.name, conditions) == ("min", ACTION) and self.actions is not None:
            name = sp.Symbol("any prediction")
            return -self._Sup(
                nt.Product(-1, body.xreplace({ACTION: name})), name, nt.Chain(name, "∈", self.actions)
            )
        return super()._Extremum(mark, body, conditions)

    def _Expectation(self, body: sp.Basic, *over: sp.Basic) -> Term:
        if not over and marks(body) == ["|"]:
            return self._given(body.args[2])(self(body.args[0]))
        if not over and self.is_over_points:
            return t.Risk.of(OverDatasets.of(self(body)))
        if not over and isinstance(body, nt.Call) and body.args[0] == _COST:
            return t.Risk.of(self(body))
        if over == (SAMPLE,) and self.is_over_points and t.POINT in t.free(value := self(body)):
            if not body.has(sp.Indexed):
                return OverDatasets.of(value)
            if t.SAMPLE not in t.free(value) and not body.replace(sp.Indexed, lambda *_: sp.S.One).has(X, Y):
                return t.Risk.of(value)  # each point of the dataset has the law of a new one
        return super()._Expectation(body, *over)

    def _given(self, condition: sp.Basic) -> Callable[[Term], Term]:
        first, (clause, *others) = self.laws[:1], items(condition)
        if marks(clause) == ["="] and first and not others and self(clause.args[0]) == first[0].variable:
            fixed = Law(first[0].variable, "", (sp.S.One, self(clause.args[2])))
            if first[0].name or fixed.parts[1] not in first[0].parts[1::2]:
                raise Unreadable("the condition may never hold")
            return lambda value: given_the_rest(value, [fixed, *self.laws[1:]], ())
        if condition != X:
            raise Unreadable("it knows means given the point or the first variable, and no others")
        return partial(given_the_input, laws=self.laws)
