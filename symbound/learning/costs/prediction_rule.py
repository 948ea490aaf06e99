"""A predictor as sympy expressions, and the cost of its predictions."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import prod

import sympy as sp

from symbound import limits
from symbound.errors import InputError, TooLargeError
from symbound.language.numbers import substitute
from symbound.model.labels import Outcome
from symbound.model.losses import BoundLoss, is_concrete
from symbound.numerics.facts import Facts

_CLAUSES = 30  # the most clauses that Piecewise may get by multiplying out its conditions
_FEW_CASES = 6
Point = tuple[sp.Expr, ...]
Cases = list[tuple[sp.Basic, Outcome]]
"""Conditions with their predictions. The first that holds counts."""


@dataclass(frozen=True)
class Rule:
    """A predictor in the symbols of one question: predictions at listed points, then under conditions."""

    inputs: Point
    points: dict[Point, Outcome]  # these come before the cases
    cases: Cases
    # -1 and +1 for a condition or a sign, which is a classifier even if it simplifies to a constant.
    declared_outputs: tuple[sp.Expr, ...] = ()

    def at(self, point: Point, facts: Facts) -> Cases:
        """The cases that may apply at this point, with conditions on the constants."""
        values = dict(zip(self.inputs, point))
        cases = [(sp.true, self.points[point])] if point in self.points else self.cases
        kept: Cases = []
        for condition, outcome in cases:
            condition = substitute(condition, values)
            if (holds := facts.holds(condition)) is not False:
                kept.append((condition, outcome if isinstance(outcome, str) else substitute(outcome, values)))
            if holds:
                return [*kept[:-1], (sp.true, kept[-1][1])]
        return _completed(kept, facts, f"at x = {point[0] if len(point) == 1 else point}")

    def everywhere(self, points: Iterable[Point] | None, facts: Facts) -> Cases:
        """The whole rule as one list of cases, with each listed point turned into a condition.

        `points` are all the points that can occur, or None if they cannot be listed.
        """
        if len(self.points) + len(self.cases) > limits.CASES:
            raise TooLargeError(
                f"Unless all outcomes can be listed, a predictor may have {limits.CASES} cases."
            )
        cases = [(sp.And(*map(sp.Eq, self.inputs, point)), value) for point, value in self.points.items()]
        cases += self.cases
        if points is None:
            return _completed(cases, facts, "for some x")
        for point in points:
            self.at(point, facts)
        return [*cases[:-1], (sp.true, cases[-1][1])]

    def _predictions(self) -> set[Outcome]:
        return {*self.points.values(), *(outcome for _, outcome in self.cases)}

    def words(self) -> set[Outcome]:
        """The predictions that are words, not numbers."""
        return {each for each in self._predictions() if isinstance(each, str)}

    def outputs(self, facts: Facts, points: Iterable[Point] | None) -> set[Outcome] | None:
        """The possible predictions, or None unless they are finitely many numbers and words.

        They are read from the rule's form or, if that fails, evaluated at the `points` that can occur.
        """
        found = set(self.declared_outputs) or self._outputs_by_form(facts, points is not None)
        if found is not None or points is None:
            return found
        seen = {outcome for point in dict.fromkeys(points) for _, outcome in self.at(point, facts)}
        return seen if all(map(is_concrete, seen)) else None

    def _outputs_by_form(self, facts: Facts, has_points: bool) -> set[Outcome] | None:
        formulas = sp.Tuple(*(outcome for _, outcome in self.cases if not isinstance(outcome, str)))
        if has_points and len(formulas.atoms(sp.Piecewise)) > _FEW_CASES:
            return None
        found: set[Outcome] = set()
        for outcome in self._predictions():
            for count, value in enumerate([outcome] if isinstance(outcome, str) else _leaves(outcome, facts)):
                if count > limits.CASES or not is_concrete(value):
                    return None
                found.add(value)
        return found


def _completed(cases: Cases, facts: Facts, place: str) -> Cases:
    for index, (condition, outcome) in enumerate(cases):
        if condition is sp.true:
            return [*cases[:index], (condition, outcome)]
    if not cases or not facts.given(sp.to_nnf(~each, simplify=False) for each, _ in cases).is_contradictory():
        raise InputError(f'The predictor gives no prediction {place}. Add one, or add the key "otherwise".')
    return [*cases[:-1], (sp.true, cases[-1][1])]


def _leaves(formula: sp.Expr, facts: Facts) -> Iterator[sp.Expr]:
    if isinstance(formula, sp.Piecewise):
        return (leaf for case in formula.args for leaf in _leaves(case.expr, facts))
    return (leaf for _, leaf in without_cases(formula, facts))


def without_cases(
    formula: sp.Basic, facts: Facts, way: tuple[sp.Basic, ...] = ()
) -> Iterator[tuple[tuple[sp.Basic, ...], sp.Basic]]:
    """Yield each feasible combination of the formula's cases: its conditions, and the formula under them."""
    part = next((each for each in sp.preorder_traversal(formula) if isinstance(each, sp.Piecewise)), None)
    if part is None:
        yield way, formula
        return
    relation = next(each for each in sp.preorder_traversal(part.args[0].cond) if each.is_Relational)
    for condition, truth in ((relation, sp.true), (relation.negated, sp.false)):
        if not facts.given([*way, condition]).is_contradictory():
            yield from without_cases(formula.xreplace({relation: truth}), facts, (*way, condition))


def as_formula(cases: Cases) -> sp.Expr:
    """Join cases with numeric outcomes into one formula. The last case is the default."""
    pairs: list[tuple[Outcome, sp.Basic]] = []
    for where, value in cases[:-1]:
        settled = {earlier.negated for _, earlier in pairs if earlier.is_Relational}
        pairs.append(
            (value, sp.And(*(each for each in sp.And.make_args(_safe(where)) if each not in settled)))
        )
    if prod(len(sp.And.make_args(where)) for _, where in pairs) <= _CLAUSES:
        return sp.Piecewise(*pairs, (cases[-1][1], True))
    # Piecewise would multiply out the conditions of equal values, which takes exponential time.
    terms, is_left = [], sp.S.One
    for value, where in pairs:
        terms.append(sp.Mul(value, is_left, sp.Piecewise((1, where), (0, True))))
        is_left *= sp.Piecewise((0, where), (1, True))
    return sp.Add(*terms, is_left * cases[-1][1])


def _safe(condition: sp.Basic) -> sp.Basic:
    """Move both sides of each relation to the left: Piecewise can recurse forever on two symbolic sides."""
    return condition.replace(
        lambda part: part.is_Relational and not part.rhs.is_number,
        lambda part: part.func(part.lhs - part.rhs, 0),
    )


def cost_of_cases(loss: BoundLoss, cases: Cases, label: Outcome) -> sp.Expr:
    """The cost of a prediction that has cases, as one formula."""
    if len(cases) == 1:
        return loss(cases[0][1], label)
    return as_formula([(condition, loss(outcome, label)) for condition, outcome in cases])
