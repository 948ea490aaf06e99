"""Write the costs that a bound speaks of, such as C(f) and loss(F), in the language of lemmas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import sympy as sp
from sympy.core.symbol import Str

from symbound.checking.verifying.evaluation.node_inspection import (
    CLASS,
    SQUARED,
    ZERO_ONE,
    F,
    N,
    X,
    Y,
    kind,
    mark_name,
)
from symbound.checking.verifying.problems.verified_problem import Problem
from symbound.checking.verifying.quantities.risk_values import cost
from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import for_all, member_of
from symbound.derivation.indices import INPUT, LABEL, POINT
from symbound.derivation.lemma_notation import written_line
from symbound.derivation.notation import probability_nodes as st
from symbound.kernel import terms as t
from symbound.kernel.term_reader import Meaning, Reader
from symbound.kernel.terms import Term

COST = cost(nt.Call(F, INPUT[POINT]), LABEL[POINT])
# No text of a user's has these names.
_ANY_COST, _DRAWN = sp.Symbol("some cost"), sp.Symbol("drawn mean")
_RAMP = "mean(min(1, max(0, 1 - y*f/rho)))"


def is_drawn_mean(node: sp.Basic) -> bool:
    return kind(node) == "Sub" and kind(node.args[0]) == "Hat" and str(node.args[0].args[0]) == "R"


def is_divergence(node: sp.Basic) -> bool:
    """Whether this is the divergence of the posterior from the prior."""
    return kind(node) == "Call" and mark_name(node.args[0]) == "KL"


def _any_cost(reader: Reader, arguments: Sequence[sp.Basic]) -> Term:
    return t.Opaque(Str("cost"), *map(reader, arguments))


@dataclass(frozen=True)
class Costs:
    """The class and the cost of one problem."""

    members: sp.Basic
    formula: sp.Basic  # in f and y

    @classmethod
    def of(cls, problem: Problem) -> "Costs":
        """Only the 0-1 cost and the squared cost are spelled out, since no theorem asks for another."""
        numbers = [k for k, each in enumerate(problem.classes, 1) if each is problem.subject]
        members = nt.Script(f"H{numbers[0]}") if numbers and "classes" in problem.data else CLASS
        counts_errors = not (problem.cost or problem.cost_range or problem.ask == "holdout")
        named = (each for each in (ZERO_ONE, SQUARED) if problem.has_cost(each))
        return cls(members, ZERO_ONE if counts_errors else next(named, nt.Call(_ANY_COST, F, Y)))

    @property
    def losses(self) -> sp.Expr:
        return nt.Call(nt.Mark("loss"), self.members)

    def for_each(self, condition: sp.Basic) -> sp.Expr:
        return for_all(condition, member_of(F, self.members))

    def largest(self, body: sp.Basic) -> sp.Expr:
        return nt.Sup(body, F, member_of(F, self.members))

    def reader(self, letters: Mapping[str, sp.Basic]) -> Reader:
        """Return a reader of what this writes, for which each of these letters is short for a formula."""

        def spelled_out(name: str, reader: Reader, _: Sequence[sp.Basic]) -> Term:
            others = {key: value for key, value in reader.meanings.items() if key != name}
            return replace(reader, meanings=others)(self(letters[name]))

        meanings: dict[str, Meaning] = {name: partial(spelled_out, name) for name in letters}
        return Reader(meanings=meanings | {_ANY_COST.name: _any_cost})

    def __call__(self, node: sp.Basic) -> sp.Basic:
        name, parts = kind(node), node.args
        if name == "Risk" and kind(parts[1]) == "Hat":
            return st.Expectation(nt.Call(nt.Call(nt.Mark("ERM"), self(self.losses)), X), X)
        if name == "Risk" and parts[1].is_Symbol:
            return st.Expectation(self(COST), X)
        if name == "EmpiricalRisk" and parts[1].is_Symbol:
            return nt.average(self(COST), POINT, N)
        if name == "Probability":  # over a new point
            return st.Expectation(nt.Call(nt.Mark("indicator"), parts[0]), X)
        if is_drawn_mean(node):
            return _DRAWN
        if is_divergence(node):
            return sp.Symbol(str(node))
        if name == "Call" and mark_name(parts[0]) == "cost":
            return self.formula.xreplace(dict(zip((F, Y), parts[1:])))
        if name == "Call" and mark_name(parts[0]) == "loss":
            return nt.Braces(nt.Chain(self(cost(F, Y)), ":", member_of(F, parts[1])))
        if name == "Call" and kind(parts[0]) == "Sub" and kind(parts[0].args[0]) == "Hat":
            return written_line(_RAMP).xreplace({sp.Symbol("rho"): parts[0].args[1]})
        return node.xreplace({part: self(part) for part in parts}) if isinstance(node, nt.Notation) else node
