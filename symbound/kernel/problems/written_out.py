"""Write out sums over a few listed points, and means over a few signs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product

import sympy as sp

from symbound.kernel import terms as t
from symbound.kernel.terms import Term

_MOST_SIGNS = 4  # that are listed, to take a mean over them


class SignOf(t.Sign):
    """The random sign of one numbered point."""

    adds = (t.SIGNS,)


def with_each(term: Term, kind: type[t.Linear], value_of: Callable[[Term], Term]) -> Term:
    """Replace each sum or mean of this kind, from the inside out. `value_of` gets its body."""
    if not term.has(kind):
        return term
    if isinstance(term, t.Binder):
        body, ranges, variables = term.opened()
        return term.of(with_each(body, kind, value_of), ranges, *variables)
    parts = [with_each(part, kind, value_of) for part in term.args]
    return value_of(*parts) if isinstance(term, kind) else t.rebuilt(term, parts)


def at_listed_points(term: Term, points: Sequence[Mapping[Term, Term]]) -> Term:
    """Write out each sum over the points. `points` gives the coordinates and the label of each."""

    def total(body: Term) -> Term:
        terms = [t.put(body, {**point, t.Sign(): SignOf(sp.Integer(k))}) for k, point in enumerate(points, 1)]
        is_stuck = any(t.POINT in t.free(each) for each in terms) or body.has(t.Sum, t.Peak)
        return t.Sum.of(body) if is_stuck else sp.Add(*terms)

    return term if not points or term.has(t.Expectation, t.Risk) else with_each(term, t.Sum, total)


def at_all_signs(term: Term) -> Iterator[Term]:
    """Yield the term at each choice of its numbered signs, unless they are many or not all numbered."""
    signs = list(sp.ordered(term.atoms(SignOf)))
    is_hidden = any(t.SIGNS in t.free(each) for each in term.atoms(t.Opaque))
    if (
        len(signs) <= _MOST_SIGNS
        and t.Sign() not in term.atoms(t.Sign)
        and not (term.has(t.Mean) or is_hidden)
    ):
        for choice in product((sp.S.One, -sp.S.One), repeat=len(signs)):
            yield t.put(term, dict(zip(signs, choice)))


def over_all_signs(term: Term) -> Term:
    """Write out each mean over a few numbered signs."""

    def mean(body: Term) -> Term:
        values = list(at_all_signs(body))
        return t.times(sp.Add(*values), sp.Rational(1, len(values))) if values else t.Mean.of(body)

    return with_each(term, t.Mean, mean)


def with_opposite_signs(term: Term) -> Term:
    return t.put(term, {sign: -sign for sign in term.atoms(t.Sign)})
