"""A class with two outputs, as one condition on the point and the parameters."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, product
from math import prod

import sympy as sp

from symbound import limits
from symbound.language.numbers import substitute
from symbound.language.to_sympy import Requirement, compare
from symbound.model.exact_ranges import Point as Point
from symbound.model.plain_comparisons import plain_comparison
from symbound.model.recognition.constraints import (
    Among,
    Constraint,
    all_equal,
    check_listable,
    comparisons_in,
    conjuncts,
)
from symbound.numerics.facts import Facts
from symbound.numerics.piecewise import choice


@dataclass(frozen=True)
class Branch:
    """What is left of a classifier once its parameters from finite sets have been given values."""

    condition: sp.Basic
    parameters: tuple[sp.Symbol, ...]
    constraints: tuple[sp.Basic, ...]
    pinned: Point
    back: Callable[[Point], Point] = field(default=dict, compare=False)  # if it has new parameters

    def declared(self, point: Point) -> Point:
        """The values of the declared parameters, given those of this branch."""
        return {w: value for w, value in self.back(point).items() if not w.is_Dummy} | self.pinned


@dataclass(frozen=True)
class Classifier:
    """A rule that predicts outputs[1] where the condition holds, and the smaller outputs[0] elsewhere."""

    condition: sp.Basic
    outputs: tuple[sp.Expr, sp.Expr]
    parameters: tuple[sp.Symbol, ...]
    constraints: tuple[Constraint, ...]
    requirements: tuple[Requirement, ...] = ()

    @property
    def inputs(self) -> list[sp.Expr]:
        return list(sp.Tuple(self.condition, *(r.condition for r in self.requirements)).atoms(sp.Indexed))

    def branches(self, facts: Facts) -> list[Branch]:
        """Split the classifier into a branch for each allowed value of its parameters from finite sets."""
        finite = [each for each in self.constraints if isinstance(each, Among) and not each.is_hull]
        parameters, relations = self.real_constraints([c for c in self.constraints if c not in finite])
        found = []
        options = [(option, _pins(option)) for option in sp.Or.make_args(self.condition)]
        for values in _choices(finite):
            constraints: list[sp.Basic] = list(
                conjuncts(substitute(relation, values) for relation in relations)
            )
            left = tuple(symbol for symbol in parameters if symbol not in values)
            if all(holds(c, facts) for c in constraints if not c.has(*left)):
                # Of "k = 1 and ... or k = 2 and ...", each choice of k needs only its own part.
                kept = [option for option, pins in options if not _contradicts(values, pins)]
                condition = self.condition if len(kept) == len(options) else sp.Or(*kept)
                condition = sp.to_nnf(substitute(condition, values), simplify=False)
                found.append(Branch(condition, left, tuple(c for c in constraints if c.has(*left)), values))
        return found

    def real_constraints(self, constraints: Sequence[Constraint]) -> tuple[list[sp.Symbol], list[sp.Basic]]:
        """Return real variables and the constraints as conditions on them. A hull adds its weights."""
        variables, relations = list(self.parameters), []
        for constraint in constraints:
            if not isinstance(constraint, Among):
                relations.append(constraint)
            elif constraint.is_hull:
                shares, mixture = constraint.as_mixture(constraint.symbols)
                variables += shares
                relations += mixture
            else:
                relations.append(constraint.is_listed(constraint.symbols))
        return variables, relations

    def negated(self) -> "Classifier":
        """The classifier with its two labels swapped."""
        return replace(self, condition=sp.to_nnf(sp.Not(self.condition), simplify=False))


def holds(condition: sp.Basic, facts: Facts) -> bool:
    """Whether a condition holds. Raises UndecidedError if that depends on constants."""
    answer = facts.holds(condition)
    if answer is None:
        for relation in condition.atoms(sp.core.relational.Relational):
            facts.sign(relation.lhs - relation.rhs)
    return bool(answer)


def _pins(condition: sp.Basic) -> Point:
    """Return the rational values that a condition requires single symbols to equal."""
    pins = {}
    for part in sp.And.make_args(condition):
        if part.is_Equality:
            shift, rest = (part.lhs - part.rhs).as_coeff_Add(rational=True)
            if rest.is_Symbol:
                pins[rest] = -shift
    return pins


def _contradicts(values: Point, pins: Point) -> bool:
    return any(s in values and values[s].is_Rational and values[s] != pin for s, pin in pins.items())


def _choices(finite: Sequence[Among]) -> Iterator[Point]:
    check_listable(prod(len(each.points) for each in finite))
    for points in product(*(each.points for each in finite)):
        pairs = {pair for each, point in zip(finite, points) for pair in zip(each.symbols, point)}
        if len(values := dict(pairs)) == len(pairs):
            yield values


def as_classifier(
    formula: sp.Expr,
    parameters: Sequence[sp.Symbol],
    constraints: Sequence[Constraint],
    requirements: Sequence[Requirement],
    facts: Facts,
) -> Classifier | None:
    """Read a formula as a classifier, or return None unless its form shows at most two values."""
    formula = formula.replace(lambda k: k.is_Pow and k.base == -1 and k.exp.is_integer, _by_parity)
    outside = formula.xreplace({case: sp.Dummy() for case in formula.atoms(sp.Piecewise)})
    finite = [c for c in constraints if isinstance(c, Among) and not c.is_hull and outside.has(*c.symbols)]
    listed = {symbol for each in finite for symbol in each.symbols}
    if outside.has(sp.Indexed) or not outside.free_symbols.intersection(parameters) <= listed:
        return None
    conditions: dict[sp.Expr, list[sp.Basic]] = {}
    for values in _choices(finite):
        arms = list(islice(_arms(substitute(formula, values)), limits.CASES + 1))
        for condition, value in arms:
            conditions.setdefault(value, []).append(sp.And(all_equal(values.items()), condition))
        if len(conditions) > 2 or len(arms) > limits.CASES:
            return None
    outputs = output_pair(list(conditions), facts)
    if outputs is None:
        return None
    condition = sp.Or(*conditions.get(outputs[1], ()))
    known = facts.given(each for each in constraints if not isinstance(each, Among))
    condition = condition.xreplace(
        {k: plain_comparison(k, parameters, known) for k in comparisons_in(condition)}
    )
    return Classifier(condition, outputs, tuple(parameters), tuple(constraints), tuple(requirements))


def _by_parity(power: sp.Expr) -> sp.Expr:
    return choice(compare(power.exp, "=", 2 * sp.floor(power.exp / 2)), 1, -1)


def output_pair(values: Sequence[sp.Expr], facts: Facts) -> tuple[sp.Expr, sp.Expr] | None:
    """Return the low and the high output, or None. A single value is taken to be of -1, +1 or of 0, 1."""
    if len(values) == 1 and values[0] in (-1, 0, 1):
        return (sp.S.Zero if values[0] == 0 else sp.S.NegativeOne), sp.S.One
    if len(values) != 2 or len(facts.signs(values[1] - values[0]) - {0}) != 1:
        return None
    return (values[0], values[1]) if facts.nonnegative(values[1] - values[0]) else (values[1], values[0])


def _arms(formula: sp.Expr) -> Iterator[tuple[sp.Basic, sp.Expr]]:
    cases = next((part for part in sp.preorder_traversal(formula) if isinstance(part, sp.Piecewise)), None)
    if cases is None:
        yield sp.true, formula
        return
    earlier = sp.true
    for value, condition in cases.args:
        for inner_condition, inner_value in _arms(substitute(formula, {cases: value})):
            yield sp.to_nnf(sp.And(earlier, condition, inner_condition), simplify=False), inner_value
        earlier = sp.And(earlier, sp.Not(condition))
