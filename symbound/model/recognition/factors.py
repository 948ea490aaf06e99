"""Split the parameter set into a product of sets, one for each group of linked parameters.

The kinds of set are found in the modules of `model/sets`, and nothing else lists them.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from inspect import isabstract

import sympy as sp

from symbound import limits, mentions
from symbound.derivation import notation as nt
from symbound.discovery import definitions
from symbound.errors import EmptySetError, TooLargeError, UndecidedError, UnsupportedError
from symbound.language.numbers import substitute
from symbound.language.to_sympy import compare
from symbound.model import sets
from symbound.model.recognition.constraints import (
    Among,
    Constraint,
    HalfSpace,
    Knowledge,
    Relation,
    Symbols,
    check_listable,
    conjuncts,
    connected_groups,
    half_spaces,
)
from symbound.model.recognition.linear_constraints import polyhedron
from symbound.model.recognition.single_parameter import interval_of, polynomial_solutions, round_solutions
from symbound.model.sets.finite_set import FiniteSet
from symbound.model.sets.interval import Interval
from symbound.model.sets.parameter_set import Alternatives, Factor, ParameterSet
from symbound.model.sets.polytope import Polytope
from symbound.model.sets.region import Region


@cache
def kinds_of_set() -> tuple[type[ParameterSet], ...]:
    kinds = definitions(sets.__name__, type)
    return tuple(kind for kind in kinds if issubclass(kind, ParameterSet) and not isabstract(kind))


_CUT_HULL = "hull{...} cannot be cut by other constraints. Write its sides as inequalities."
_MOST_KINKS = 8  # of a relation that is split into linear cases


def recognise(
    symbols: Sequence[sp.Symbol], constraints: Iterable[Constraint], knowledge: Knowledge
) -> list[Factor]:
    """Return the sets whose product the constraints describe.

    Raises EmptySetError if no value meets the constraints, and UnsupportedError if no shape fits.
    """
    try:
        return _Recogniser(knowledge).factors(tuple(symbols), constraints)
    except EmptySetError as error:
        raise error.prefixed("The parameter set is empty: ") from None


@dataclass
class _Recogniser:
    knowledge: Knowledge
    branches: int = 0

    def factors(self, symbols: Symbols, constraints: Iterable[Constraint]) -> list[Factor]:
        flat = list(conjuncts(constraints))
        groups = connected_groups(symbols, (constraint.free_symbols for constraint in flat))
        group_of = {symbol: group for group in groups for symbol in group}
        owned: dict[sp.Symbol, list[Constraint]] = {group[0]: [] for group in groups}
        for constraint in flat:
            if member := next((symbol for symbol in constraint.free_symbols if symbol in group_of), None):
                owned[group_of[member][0]].append(constraint)
            else:
                self.knowledge.require(constraint, "its constraints cannot all hold.")
        return [factor for group in groups for factor in self._group(group, owned[group[0]])]

    def _group(self, symbols: Symbols, constraints: list[Constraint]) -> list[Factor]:
        for constraint in constraints:
            if isinstance(constraint, Among | sp.Or):
                others = [other for other in constraints if other is not constraint]
                if isinstance(constraint, Among):
                    return self._listed(symbols, constraint, others)
                return self._union(
                    symbols, [((), symbols, [option, *others]) for option in sp.ordered(constraint.args)]
                )
        try:
            found = self._shape(symbols, constraints)
        except UndecidedError:
            raise
        except UnsupportedError:
            return [Region(symbols, tuple(constraints))]
        if len(found) == 1 and isinstance(found[0], ParameterSet):
            return [replace(found[0], constraints=tuple(constraints))]
        return found

    def _listed(self, symbols: Symbols, among: Among, others: list[Constraint]) -> list[Factor]:
        if not others:
            return [(Polytope if among.is_hull else FiniteSet)(among.symbols, among.points)]
        if among.is_hull:
            raise UnsupportedError(_CUT_HULL)
        rest = tuple(symbol for symbol in symbols if symbol not in among.symbols)
        branches = []
        for point in among.points:
            values = dict(zip(among.symbols, point))
            branches.append(
                ((FiniteSet(among.symbols, (point,)),), rest, [fixed(other, values) for other in others])
            )
        return self._union(symbols, branches)

    def _union(
        self, symbols: Symbols, branches: Sequence[tuple[tuple[Factor, ...], Symbols, list[Constraint]]]
    ) -> list[Factor]:
        options, assumed = [], []
        for known, rest, constraints in branches:
            self.branches += 1
            if self.branches > 2 * limits.FINITE_SET:
                raise TooLargeError("The parameter set splits into too many cases. Use fewer of them.")
            trial = Knowledge(self.knowledge.facts)
            outer, self.knowledge = self.knowledge, trial
            try:
                options.append((*known, *self.factors(rest, constraints)))
            except EmptySetError:
                continue
            finally:
                self.knowledge = outer
            assumed += trial.assumed
        if assumed and len(options) > 1:
            raise UndecidedError(
                f"Which parameter values are allowed depends on whether {assumed[0]}. State that with ",
                mentions.CONSTANTS,
                ", or give the constants values.",
            )
        for condition in assumed:
            self.knowledge.require(condition, "its constraints cannot all hold.")
        if not options:
            raise EmptySetError("no value meets all of its constraints.")
        return _merged(symbols, options)

    def _shape(self, symbols: Symbols, constraints: list[sp.Basic]) -> list[Factor]:
        knowledge = self.knowledge
        relations = [Relation.of(constraint) for constraint in constraints]
        for kind in kinds_of_set() if len(symbols) > 1 else ():
            if shape := kind.matching(symbols, relations, knowledge):
                return [shape]
        cuts: list[HalfSpace] = []
        for constraint, relation in zip(constraints, relations):
            found = half_spaces(relation, symbols, knowledge.facts)
            if found is None:
                others = [other for other in constraints if other is not constraint]
                return self.factors(symbols, [self._simpler(symbols, relation), *others])
            cuts += found
        for cut in cuts:
            if not cut.weights:
                knowledge.require_order(sp.S.Zero, cut.bound, cut.strict, "its constraints cannot all hold.")
        cuts = [cut for cut in cuts if cut.weights]
        if any(len(cut.weights) > 1 for cut in cuts):
            return [polyhedron(symbols, cuts, nt.Listing(*constraints), knowledge)]
        return [
            interval_of(symbol, [cut for cut in cuts if symbol in cut.weights], knowledge)
            for symbol in symbols
        ]

    def _simpler(self, symbols: Symbols, relation: Relation) -> sp.Basic:
        """Rewrite a relation as an equivalent one that is closer to a union of polyhedra."""
        excess, operator, zero = relation.excess, relation.operator, sp.S.Zero
        moving = tuple(symbol for symbol in symbols if excess.has(symbol))
        if operator == "!=":
            return sp.Or(compare(excess, "<", zero), compare(excess, ">", zero))
        if len(moving) == 1:
            if (solved := polynomial_solutions(moving[0], relation, self.knowledge.facts)) is not None:
                return solved
            if (solved := round_solutions(moving[0], relation, self.knowledge)) is not None:
                return solved
        kinks = [kink for kink in sp.ordered(excess.atoms(sp.Abs, sp.Max, sp.Min)) if kink.has(*moving)]
        if not kinks or len(kinks) > _MOST_KINKS:
            raise UnsupportedError("The set has no closed form.")
        kink = kinks[0]
        sides = (kink.args[0], -kink.args[0]) if isinstance(kink, sp.Abs) else kink.args
        order = "<=" if isinstance(kink, sp.Min) else ">="
        return sp.Or(
            *(
                sp.And(
                    compare(excess.xreplace({kink: side}), operator, zero),
                    *(compare(side, order, other) for other in sides if other is not side),
                )
                for side in sides
            )
        )


def fixed(constraint: Constraint, values: dict[sp.Symbol, sp.Expr]) -> Constraint:
    """Substitute values for some of a constraint's symbols."""
    if not isinstance(constraint, Among):
        return substitute(constraint, values)
    if constraint.free_symbols.isdisjoint(values):
        return constraint
    if constraint.is_hull:
        raise UnsupportedError(_CUT_HULL)
    return constraint.is_listed([values.get(symbol, symbol) for symbol in constraint.symbols])


def _merged(symbols: Symbols, options: list[tuple[Factor, ...]]) -> list[Factor]:
    """Form a union of products, as a single finite set if all of them are finite."""
    if len(options) == 1:
        return list(options[0])
    listings = [finite_points(option) for option in options]
    if any(listing is None for listing in listings):
        return [Alternatives(symbols, tuple(options))]
    points = (tuple(values[symbol] for symbol in symbols) for listing in listings for values in listing or ())
    return [FiniteSet(symbols, tuple(dict.fromkeys(points)))]


def finite_points(factors: Iterable[Factor]) -> list[dict[sp.Symbol, sp.Expr]] | None:
    """Every value of the product, if it is finite."""
    listing: list[dict[sp.Symbol, sp.Expr]] = [{}]
    for factor in factors:
        if isinstance(factor, FiniteSet) and factor.is_finite:
            points = factor.points
        elif isinstance(factor, Interval) and factor.low == factor.high:
            points = ((factor.low,),)
        else:
            return None
        check_listable(len(listing) * len(points))
        listing = [values | dict(zip(factor.symbols, point)) for values in listing for point in points]
    return listing
