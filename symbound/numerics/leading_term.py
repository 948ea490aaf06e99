"""Find the leading term of a formula as n grows, without sympy's unreliable `limit`."""

from dataclasses import dataclass
from functools import reduce

import sympy as sp

from symbound.numerics.binomials import BinomialSum


@dataclass(frozen=True)
class LeadingTerm:
    """The term coefficient·n^power·log(n)^logs."""

    coefficient: sp.Expr
    power: sp.Expr = sp.S.Zero
    logs: sp.Expr = sp.S.Zero

    def rate(self, n: sp.Symbol) -> sp.Expr:
        return sp.S.Zero if self.coefficient == 0 else n**self.power * sp.log(n) ** self.logs

    @property
    def trend(self) -> int | None:
        """1 if the term is unbounded, -1 if it tends to 0, 0 if it is constant, and None if unknown."""
        deciding = self.logs if self.power == 0 else self.power
        if self.coefficient == 0 or deciding.is_negative:
            return -1
        return 0 if deciding == 0 else 1 if deciding.is_positive else None

    @property
    def limit(self) -> sp.Expr | None:
        if self.trend == 1:
            return sp.oo if self.coefficient.is_positive else None
        return None if self.trend is None else sp.S.Zero if self.trend < 0 else self.coefficient

    def __mul__(self, other: "LeadingTerm") -> "LeadingTerm":
        return LeadingTerm(
            self.coefficient * other.coefficient, self.power + other.power, self.logs + other.logs
        )

    def raised(self, exponent: sp.Expr) -> "LeadingTerm":
        return LeadingTerm(self.coefficient**exponent, self.power * exponent, self.logs * exponent)


def leading(formula: sp.Expr, n: sp.Symbol) -> LeadingTerm | None:
    """Return the leading term, or None if terms may cancel or it is no `LeadingTerm`."""
    if formula.has(sp.Indexed):
        return None
    if not formula.has(n):
        return LeadingTerm(formula)
    if formula == n:
        return LeadingTerm(sp.S.One, sp.S.One)
    if isinstance(formula, sp.log):
        return _logarithm(formula.args[0], n)
    if isinstance(formula, BinomialSum | sp.binomial) and not formula.args[1].has(n):
        top = leading(formula.args[0], n)
        if top is None or top.trend != 1:
            return None
        return LeadingTerm(1 / sp.factorial(formula.args[1], evaluate=False)) * top.raised(formula.args[1])
    parts = [order for part in formula.args if (order := leading(part, n))]
    if len(parts) < len(formula.args):
        return None
    if formula.is_Pow and not formula.exp.has(n):
        return parts[0].raised(formula.exp)
    if formula.is_Mul:
        return reduce(LeadingTerm.__mul__, parts)
    is_max = isinstance(formula, sp.Max) and all(p.coefficient.is_positive for p in parts)
    is_min = isinstance(formula, sp.Min) and all(p.coefficient.is_nonnegative for p in parts)
    if is_min and any(p.coefficient == 0 for p in parts):
        return LeadingTerm(sp.S.Zero)
    if formula.is_Add or is_max or is_min:
        return _dominant(parts, formula.func)
    return None


def _dominant(parts: list[LeadingTerm], join: type) -> LeadingTerm | None:
    best, *rest = [part for part in parts if part.coefficient != 0] or parts
    for part in rest:
        trend = (LeadingTerm(sp.S.One, part.power - best.power, part.logs - best.logs)).trend
        if trend is None:
            return None
        if trend == 0:
            best = LeadingTerm(join(best.coefficient, part.coefficient), best.power, best.logs)
            if best.coefficient == 0:
                return None
        elif (trend > 0) != (join is sp.Min):
            best = part
    return best


def _power_of_n(formula: sp.Expr, n: sp.Symbol) -> sp.Expr | None:
    """Return the leading term's power of n without computing its coefficient, which may be 2^(10^12)."""
    if formula.is_Mul:
        powers = [_power_of_n(factor, n) for factor in formula.args]
        return None if None in powers else sp.Add(*powers)
    if isinstance(formula, BinomialSum | sp.binomial | sp.Pow) and not formula.args[1].has(n):
        inner = _power_of_n(formula.args[0], n)
        if inner is not None and inner.is_positive:
            return inner * formula.args[1]
    order = leading(formula, n)
    return None if order is None else order.power


def _logarithm(inside: sp.Expr, n: sp.Symbol) -> LeadingTerm | None:
    base, exponent = inside.as_base_exp()
    if exponent.has(n) and base.is_positive:
        return leading(exponent * sp.log(base), n)
    if (power := _power_of_n(inside, n)) is not None and power.is_positive:
        return LeadingTerm(power, sp.S.Zero, sp.S.One)
    order = leading(inside, n)
    if order is None or order.trend is None:
        # A degree such as d - 1 may be 0. The logarithm is then smaller still than this says.
        terms = [leading(term, n) for term in sp.Add.make_args(inside)]
        degrees = [t.power for t in terms if t and t.logs == 0 and t.coefficient.is_positive]
        is_polynomial = len(degrees) == len(terms) and all(degree.is_nonnegative for degree in degrees)
        return LeadingTerm(sp.Max(*degrees), sp.S.Zero, sp.S.One) if is_polynomial else None
    if order.power != 0:
        return LeadingTerm(order.power, sp.S.Zero, sp.S.One)
    return LeadingTerm(sp.log(order.coefficient)) if order.trend == 0 and order.coefficient != 1 else None
