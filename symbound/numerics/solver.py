"""sympy conditions as Z3 formulas over the reals."""

import operator
from collections.abc import Iterable
from functools import reduce

import sympy as sp
import z3

from symbound import limits
from symbound.numerics.balls import rational_bounds

_RELATIONS = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "==": operator.eq, "!=": operator.ne,
}  # fmt: skip


class Translation:
    """One Z3 context. What Z3 cannot express becomes a fresh variable, which keeps `unsat` sound."""

    def __init__(self) -> None:
        self.context = z3.Context()
        self.variables: dict[sp.Expr, z3.ArithRef] = {}
        self.side_conditions: list[z3.BoolRef] = []

    def condition(self, condition: sp.Basic) -> z3.BoolRef:
        if condition in (sp.true, sp.false):
            return z3.BoolVal(bool(condition), self.context)
        if condition.is_Relational:
            return _RELATIONS[condition.rel_op](self.term(condition.lhs), self.term(condition.rhs))
        connective = {sp.And: z3.And, sp.Or: z3.Or, sp.Not: z3.Not, sp.ITE: z3.If}[condition.func]
        return connective(*map(self.condition, condition.args))

    def term(self, term: sp.Expr) -> z3.ArithRef:
        if term.is_Rational:
            return z3.RealVal(f"{term.p}/{term.q}", self.context)
        if term.is_Add or term.is_Mul:
            return (z3.Sum if term.is_Add else z3.Product)(*map(self.term, term.args))
        if term.is_Pow and term.exp.is_Integer:
            product = z3.Product([self.term(term.base)] * abs(int(term.exp)))
            return product if term.exp > 0 else 1 / product
        if isinstance(term, sp.Abs):
            return z3.Abs(self.term(term.args[0]))
        if isinstance(term, sp.Max | sp.Min):
            better = operator.ge if isinstance(term, sp.Max) else operator.le
            return reduce(lambda a, b: z3.If(better(a, b), a, b), map(self.term, term.args))
        if isinstance(term, sp.Piecewise):
            result = self.term(term.args[-1].expr)
            for value, condition in reversed(term.args[:-1]):
                result = z3.If(self.condition(condition), self.term(value), result)
            return result
        if term not in self.variables:
            self.variables[term] = z3.Real(f"t{len(self.variables)}", self.context)
            self._describe(term, self.variables[term])
        return self.variables[term]

    def _describe(self, term: sp.Expr, variable: z3.ArithRef) -> None:
        known = self.side_conditions
        if term.is_Pow and term.exp.is_Rational:
            base = self.term(term.base)
            root = z3.Product([variable] * term.exp.q) == self.term(sp.Pow(term.base, term.exp.p))
            known.append(z3.Implies(base >= 0, z3.And(variable >= 0, root)))
        elif term.is_number and (bounds := rational_bounds(term)):
            known += [variable >= self.term(bounds[0]), variable <= self.term(bounds[1])]
        elif term.is_nonnegative:
            known.append(variable > 0 if term.is_positive else variable >= 0)
        elif term.is_nonpositive:
            known.append(variable < 0 if term.is_negative else variable <= 0)


def contradictory(conditions: Iterable[sp.Basic]) -> bool:
    """True only if it is proved that the conditions cannot all hold."""
    translation = Translation()
    solver = z3.Solver(ctx=translation.context)
    solver.set("rlimit", limits.COMPARISON_WORK)
    solver.add(*[translation.condition(condition) for condition in conditions])
    solver.add(*translation.side_conditions)
    return bool(solver.check() == z3.unsat)
