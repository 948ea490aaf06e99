"""Means over a declared distribution: by its moments, by its few values, or by an integral."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import sympy as sp

from symbound.kernel import terms as t
from symbound.kernel.problems.integrals import integral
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

    @property
    def cases(self) -> list[tuple[Term, Term]]:
        return list(zip(self.parts[::2], self.parts[1::2]))

    def given(self, values: Mapping[Term, Term]) -> "Law":
        return Law(self.variable, self.name, tuple(t.put(part, values) for part in self.parts))

    def density(self) -> tuple[Term, Term, Term]:
        """Return the density and the ends between which it holds."""
        match self.name, self.parts:
            case "Normal", (centre, spread):
                distance = t.times(t.power(self.variable - centre, sp.S(2)), -1 / (2 * spread**2))
                return t.times(sp.exp(distance), 1 / (spread * sp.sqrt(2 * sp.pi))), -sp.oo, sp.oo
            case "Uniform", (low, high):
                return 1 / (high - low), low, high
            case "Exponential", (rate,):
                return t.times(rate, sp.exp(-rate * self.variable)), sp.S.Zero, sp.oo
        raise Unreadable(f"it does not know the law {self.name}")

    def mean(self, term: Term) -> Term:
        """Average a product of factors that all hold this variable, which has a density."""
        base, k = term.as_base_exp()
        if base != self.variable or not (k.is_Integer and 0 < k <= _HIGHEST_MOMENT):
            density, low, high = self.density()
            return integral(t.times(term, density), self.variable, low, high)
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
    if not laws:
        return body
    (law, *later), variable = laws, laws[0].variable
    elsewhere = set().union(*map(t.free, body.atoms(t.Linear, t.Peak, t.Product, t.Ghost)))
    if variable in elsewhere:
        raise Unreadable("the variable also stands for its value at other points")
    if law.name:
        terms = sp.Add.make_args(given_the_rest(body, later, [*known, law]))
        pairs = (t.split(term, [variable]) for term in terms)
        return sp.Add(*(t.times(fixed, 1 if rest == 1 else law.mean(rest)) for fixed, rest in pairs))
    means = []
    for mass, value in law.cases:
        there = [each.given({variable: value}) for each in later]
        means.append(t.times(mass, given_the_rest(t.put(body, {variable: value}), there, known)))
    return sp.Add(*means)


def joint_densities(laws: Sequence[Law]) -> dict[Term, Term]:
    """Return p(x, y = k) for each label k, if the label has few values and the point is normal given it."""
    if [(law.variable.name, law.name) for law in laws] != [("y", ""), ("x", "Normal")]:
        raise Unreadable("it does not know these densities")
    label, point = laws
    found = {k: t.times(mass, point.given({label.variable: k}).density()[0]) for mass, k in label.cases}
    if len(found) < len(label.cases) or not all(k.is_Rational for k in found):
        raise Unreadable("two labels may be the same")
    return found


def given_the_input(body: Term, laws: Sequence[Law]) -> Term:
    """Return the mean given x."""
    own = [bool(re.fullmatch("x([1-9][0-9]*)?", law.variable.name)) for law in laws]
    if any(own) and all(own[: sum(own)]):
        return given_the_rest(body, laws[sum(own) :], laws[: sum(own)])
    joint = joint_densities(laws)
    if t.free(body) <= t.free(laws[1].variable) and not body.has(t.Erm):
        return body
    total = t.power(sp.Add(*joint.values()), -sp.S.One)
    posterior = [each for k, density in joint.items() for each in (t.times(density, total), k)]
    return given_the_rest(body, [Law(laws[0].variable, "", tuple(posterior))], laws[1:])


def averaged(term: Term, laws: Sequence[Law], keeps_input: bool = False) -> Term:
    """Work out each mean over a new point as far as it goes. With `keeps_input`, stop at the mean given x."""

    def over_the_point(body: Term) -> Term:
        if not keeps_input:
            with suppress(Unreadable):
                return t.Risk.of(given_the_rest(body, laws, ()))
        with suppress(Unreadable):
            body = given_the_input(body, laws)
        return t.Risk.of(t.put(body, {each: _scaled(each) for each in body.atoms(t.Top)}))

    return with_each(with_each(term, t.Expectation, _of_independent_points), t.Risk, over_the_point)


def _scaled(largest: Term) -> Term:
    """Take the positive factors that all terms share, such as 1/p(x), out of a maximum."""
    terms = [term for value in largest.args for term in sp.Add.make_args(value)]
    factors = set.intersection(*({*sp.Mul.make_args(term.as_coeff_Mul()[1])} for term in terms))
    number = abs(sp.gcd_list([term.as_coeff_Mul()[0] for term in terms]))
    shared = sp.Mul(number, *(each for each in factors if each.is_positive))
    values = (sp.Add(*(term / shared for term in sp.Add.make_args(value))) for value in largest.args)
    return t.times(shared, t.Top.of(*values))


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
