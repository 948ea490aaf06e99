"""Compute nested quantities from their definitions, by going through members, points, signs and samples."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, product
from typing import Protocol

import sympy as sp

from symbound import limits
from symbound.checking.falsifying import listed_quantities
from symbound.checking.falsifying.calculator import EXACT, INFINITIES, Calculator, Unanswered, Undefined
from symbound.checking.falsifying.claim_syntax import is_coordinate
from symbound.checking.falsifying.class_expressions import class_names, has_hull
from symbound.checking.falsifying.listed_quantities import Rows
from symbound.checking.falsifying.outcomes import Indices, outcomes
from symbound.checking.falsifying.quantities import GHOST, SAMPLE, SIGNS, Nested, Quantity
from symbound.checking.falsifying.search_state import Case, SearchState
from symbound.language.syntax import CONDITIONS, Node
from symbound.language.to_sympy import Value, Vector
from symbound.model.class_tree import FunctionClass


class Columns(Protocol):
    """What is needed of a trial. Its columns are the support of the distribution, or else the sample."""

    state: SearchState
    case: Case
    scope: dict[str, sp.Expr]

    def at(self, index: int) -> dict[str, Value]: ...
    def rows(self, term: FunctionClass) -> Rows: ...
    def exact_on(self, sample: Indices, quantity: Quantity) -> sp.Expr: ...


@dataclass(frozen=True)
class Place:
    """What the quantities around a formula have bound. A member has a value in each column."""

    sample: Indices
    ghost: Indices = ()
    signs: Indices = ()
    members: Mapping[str, Vector] = field(default_factory=dict)

    def with_members(self, names: Sequence[str], rows: Sequence[Vector]) -> "Place":
        return Place(self.sample, self.ghost, self.signs, {**self.members, **dict(zip(names, rows))})

    def part(self, need: str) -> Hashable:
        return self.members.get(need) or {SAMPLE: self.sample, GHOST: self.ghost, SIGNS: self.signs}[need]


@dataclass(frozen=True)
class Term:
    """One term of a sum, a mean or an extremum. `column` is set where the terms are points."""

    place: Place
    value: sp.Expr
    weight: sp.Expr = sp.S.One
    column: int | None = None


class NestedValues:
    """The nested quantities of one case. `is_tied` says whether a value hung on how erm broke a tie."""

    def __init__(self, trial: Columns) -> None:
        self.trial, self.state, self.quantities = trial, trial.state, trial.state.claim.quantities
        self.is_tied = False
        self._known: dict[Hashable, sp.Expr] = {}
        self._columns: dict[int, dict[str, Value]] = {}

    def value(self, quantity: Quantity | Nested, place: Place) -> sp.Expr:
        if isinstance(quantity, Quantity):
            return self.trial.exact_on(place.sample, quantity)
        key = (quantity, *map(place.part, quantity.needs))
        if key not in self._known:
            self.state.check_time()
            self._known[key] = self._computed(quantity, place)
        return self._known[key]

    def terms(self, quantity: Nested, place: Place) -> list[Term]:
        """Return the terms that a quantity combines. erm takes the first of the best members."""
        if quantity.is_over_points:
            return self._at_points(quantity, next(self._choices(quantity, place)))
        (formula,) = quantity.formulas
        return [Term(k, self.number(formula, k), weight) for k, weight in self.places(quantity, place)]

    def places(self, quantity: Nested, place: Place) -> Iterator[tuple[Place, sp.Expr]]:
        """Yield each choice of members, signs or sample over which a quantity runs, with its weight."""
        case, needs = self.trial.case, self.quantities.needs(*quantity.formulas)
        if quantity.ranges:
            is_summed = quantity.function == "sum"
            lists = [self._members(term, place if is_summed else None) for term in quantity.ranges.values()]
            names = list(quantity.ranges)
            yield from ((place.with_members(names, rows), sp.S.One) for rows in product(*lists))
        elif quantity.function == "Esigma":
            if case.size > limits.CLAIM_LISTED_POINTS:
                raise Unanswered(f"Esigma may have {limits.CLAIM_LISTED_POINTS} points. Use fewer of them.")
            share = sp.Rational(1, 2**case.size)
            yield from ((replace(place, signs=signs), share) for signs in product((-1, 1), repeat=case.size))
        else:
            # Every quantity is the same for all orders of the points, unless their signs are given.
            kind = case.masses, case.size, GHOST in needs, SIGNS in needs
            for each in self.state.once(("outcomes", *kind), lambda: list(outcomes(*kind))):
                yield Place(each.sample, each.ghost, place.signs, place.members), each.probability

    def number(
        self, formula: Node, place: Place, index: int | None = None, column: int | None = None
    ) -> sp.Expr:
        """Evaluate a formula, at the point in this column if one is given. A condition gives 1 or 0."""
        names = self.state.once(("names", id(formula)), lambda: list(formula.names()))
        values = [self._named(name, place, index, column) for name in names]
        if formula.kind == "name" and isinstance(values[0], sp.Expr):
            return values[0]

        def compute() -> sp.Expr:
            scope = {name: value for name, value in zip(names, values) if value is not None}
            if any(map(is_coordinate, names)):
                found = self.state.at_point(formula, scope)
            else:
                calculator = Calculator(scope)
                found = calculator.truth(formula) if formula.kind in CONDITIONS else calculator(formula)
            return sp.Integer(int(found)) if isinstance(found, bool) else found

        return self.state.once(("number", id(formula), *values), compute)

    def best(self, erm: Nested, place: Place) -> list[Vector]:
        """Return all members with the least mean on the sample."""
        assert erm.term is not None
        rows = self._members(erm.term)
        totals = [sp.Add(*(row[column] for column in place.sample)) for row in rows]
        least = EXACT.extreme(totals, -1)
        return [row for row, total in zip(rows, totals) if EXACT.order(total, least) == 0]

    def _named(self, name: str, place: Place, index: int | None, column: int | None) -> Value | None:
        if column is not None and name in place.members:
            return place.members[name][column]
        if name == SIGNS and place.signs and index is not None:
            return sp.Integer(place.signs[index])
        if (inner := self.quantities.found.get(name)) is None:
            if column is not None and column not in self._columns:
                self._columns[column] = self.trial.at(column)
            return (self.trial.scope if column is None else self._columns[column]).get(name)
        if inner.function != "ghost":
            return self.value(inner, place)
        if not place.ghost or index is None:
            raise Unanswered("The search draws a second sample only inside E(...) or P(...).")
        return self.number(self.quantities.nested(name).formulas[0], place, index, place.ghost[index])

    def _members(self, term: FunctionClass, only_on: Place | None = None) -> Rows:
        """Return the members of a class: all, or one for each vector of predictions on a sample."""
        if has_hull(term):
            raise Unanswered("The members of a hull cannot be listed. Leave the hull out here.")
        rows = self.trial.rows(term)
        if only_on is None:
            return rows
        seen = listed_quantities.restricted(rows, only_on.sample)
        return tuple(rows[index] for index in listed_quantities.first_of_each(seen))

    def _choices(self, quantity: Nested, place: Place) -> Iterator[Place]:
        """Yield the place with each way to choose the members that erm stands for."""
        erms = self.state.once(("erms", quantity), lambda: self.quantities.erms(quantity))
        for rows in product(*(self.best(erm, place) for erm in erms.values())):
            yield place.with_members(list(erms), rows) if rows else place

    def _at_points(self, quantity: Nested, place: Place) -> list[Term]:
        (formula,) = quantity.formulas
        if quantity.function == "risk":
            masses = enumerate(self.trial.case.masses)
            return [Term(place, self.number(formula, place, None, k), mass, k) for k, mass in masses]
        return [Term(place, self.number(formula, place, i, k), column=k) for i, k in enumerate(place.sample)]

    def _computed(self, quantity: Nested, place: Place) -> sp.Expr:
        function = quantity.function
        if function == "every":
            places = [each for each, _ in self.places(quantity, place)]
            inner = (choice for each in places for choice in self._choices(quantity, each))
            return sp.Integer(all(term.value for each in inner for term in self._at_points(quantity, each)))
        if quantity.is_over_points:
            first, *others = (
                _combined(function, self._at_points(quantity, each))
                for each in self._choices(quantity, place)
            )
            self.is_tied |= any(other != first for other in others)
            return first
        if quantity.ranges or function in ("E", "P", "Esigma"):
            return _combined(function, self.terms(quantity, place))
        arguments = [self.number(formula, place) for formula in quantity.formulas]
        if function == "binomials":
            return listed_quantities.binomials(*arguments)
        if function == "cover":
            return sp.Integer(len(self.cover(quantity, place)))
        return sp.Integer(len(self.growth(quantity, place)[1]))

    def cover(self, quantity: Nested, place: Place) -> Rows:
        """Return the predictions of a smallest cover."""
        assert quantity.term is not None
        rows = listed_quantities.restricted(self._members(quantity.term), place.sample)
        radius = self.number(quantity.formulas[0], place)
        return listed_quantities.smallest_cover(
            listed_quantities.distinct(rows), radius, self.state.check_time
        )

    def growth(self, quantity: Nested, place: Place) -> tuple[Indices, Rows]:
        """Return points of the support on which the class has the most vectors, and those vectors."""
        assert quantity.term is not None
        if not self.state.claim.bindings.classes.keys().isdisjoint(class_names(quantity.term)):
            raise Unanswered(
                "growth takes classes that are not bound. Give the formula of this one's growth."
            )
        count, width = self.number(quantity.formulas[0], place), self.trial.case.width
        if not (count.is_Integer and count >= 1):
            raise Undefined("growth needs a whole number of points.", quantity.node.place.pointer)
        rows = self._members(quantity.term)
        found = (
            (subset, listed_quantities.distinct(listed_quantities.restricted(rows, subset)))
            for subset in combinations(range(width), min(int(count), width))
        )
        return max(found, key=lambda pair: len(pair[1]))


def _combined(function: str, terms: Sequence[Term]) -> sp.Expr:
    values = [term.value for term in terms]
    if any(value in INFINITIES for value in values):
        raise Unanswered("A term of a sum, a mean or a supremum is infinite.")
    if function in ("sup", "max", "inf", "min"):
        return EXACT.extreme(list(dict.fromkeys(values)), 1 if function in ("sup", "max") else -1)
    if function == "prod":
        return EXACT.multiply(values)
    total = listed_quantities.weighted_sum(values, [term.weight for term in terms])
    return total / len(terms) if function == "mean" else total
