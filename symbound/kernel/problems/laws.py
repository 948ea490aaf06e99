"""Means over a declared distribution: of a polynomial by its moments, and of any formula over few values."""

from collections.abc import Sequence
from dataclasses import dataclass

import sympy as sp

from symbound.kernel import terms as t
from symbound.kernel.problems.written_out import with_each
from symbound.kernel.terms import Term, Unreadable

_HIGHEST_MOMENT = 24


class OverDatasets(t.Linear):
    """The mean over the dataset, at a new point that stays where it is."""

    binds = (t.SAMPLE,)

    @classmethod
    def single(cls, body: Term) -> Term:
        return cls(body) if t.POINT in t.free(body) else t.Expectation.of(body)


@dataclass(frozen=True)
class Law:
    """How one variable of a point is drawn, given the variables before it.

    A law without a name has finitely many values, and its parts are a probability and a value for each.
    """

    variable: sp.Symbol
    name: str
    parts: tuple[Term, ...]

    def mean(self, body: Term) -> Term:
        """Average over this variable alone."""
        if any(self.variable in t.free(each) for each in body.atoms(t.Linear, t.Peak, t.Product, t.Ghost)):
            raise Unreadable("the variable also stands for its value at other points")
        if not self.name:
            cases = zip(self.parts[::2], self.parts[1::2])
            return sp.Add(*(t.times(mass, t.put(body, {self.variable: value})) for mass, value in cases))
        pairs = (t.split(term, [self.variable]) for term in sp.Add.make_args(body))
        return sp.Add(*(t.times(fixed, 1 if rest == 1 else self._moment(rest)) for fixed, rest in pairs))

    def _moment(self, power: Term) -> Term:
        base, k = power.as_base_exp()
        if base != self.variable or not (k.is_Integer and 0 < k <= _HIGHEST_MOMENT):
            raise Unreadable("this is no polynomial")
        match self.name, *self.parts:
            case "Normal", centre, spread:
                weights = {j: sp.binomial(k, j) * sp.factorial2(j - 1) for j in range(0, k + 1, 2)}
                terms = [(weight, *[spread] * j, *[centre] * (k - j)) for j, weight in weights.items()]
            case "Uniform", low, high:
                terms = [(1 / (k + 1), *[low] * j, *[high] * (k - j)) for j in range(k + 1)]
            case "Exponential", rate:
                terms = [(sp.factorial(k), t.power(rate, -k))]
            case _:
                raise Unreadable(f"it does not know the law {self.name}")
        return sp.Add(*(t.times(*factors) for factors in terms))


def given_the_rest(body: Term, laws: Sequence[Law], known: Sequence[Law]) -> Term:
    """Average over the variables of `laws`, which are drawn in this order after those of `known`."""
    variables = {law.variable for law in (*laws, *known)}
    # A member, or a name that has no law, may depend on any part of the point.
    if any(isinstance(each, t.AtPoint) for each in t.free(body) - variables) or body.has(t.Erm):
        raise Unreadable("it is not plain what this depends on")
    for law in reversed(laws):
        body = law.mean(body) if law.variable in t.free(body) else body
    return body


def averaged(term: Term, laws: Sequence[Law], kept: int = 0) -> Term:
    """Work out each mean over a new point as far as it goes, but not over the first `kept` variables."""

    def over_the_point(body: Term) -> Term:
        for first in range(kept, len(laws)):
            try:
                return t.Risk.of(given_the_rest(body, laws[first:], laws[:first]))
            except Unreadable:
                continue
        return t.Risk.of(body)

    return with_each(with_each(term, t.Expectation, _of_independent_points), t.Risk, over_the_point)


def _of_independent_points(body: Term) -> Term:
    """The mean over samples of one sum over the points, or of a product of two."""
    factors = [base for base, k in body.as_powers_dict().items() for _ in range(k if k in (1, 2) else 3)]
    if len(factors) > 2 or not all(
        isinstance(each, t.Sum) and not t.free(each.args[0]) & {t.SAMPLE, t.SIGNS} for each in factors
    ):
        return t.Expectation.of(body)
    values = [each.args[0] for each in factors]
    at_one_point = t.times(t.N, t.Risk.of(t.times(*values)))
    return at_one_point + (t.times(t.N, t.N - 1, *map(t.Risk.of, values)) if values[1:] else 0)
