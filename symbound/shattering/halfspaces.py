"""Labelings by one comparison that is linear in the parameters: half-spaces and polynomial thresholds."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import sympy as sp
from flint import fmpz_mat

from symbound.errors import TooLargeError, UndecidedError
from symbound.language.numbers import substitute
from symbound.language.to_sympy import compare
from symbound.lemmas.counting_lemmas import ARRANGEMENT
from symbound.model.classifier import Branch, Point
from symbound.model.recognition.constraints import HalfSpace, Relation, half_spaces
from symbound.model.separation import feature_basis, linear_form, offset_and_terms
from symbound.numerics.binomials import subsets_up_to
from symbound.numerics.cones import INTEGERS, Arithmetic, Cone, Row
from symbound.numerics.deadline import Deadline
from symbound.numerics.effort import Guarantee
from symbound.numerics.facts import Facts
from symbound.numerics.integer_scaling import as_integers
from symbound.numerics.polyhedra import Vector, exact_arithmetic, inner, reduced, unit_vector
from symbound.shattering.comparisons import as_inequality
from symbound.shattering.labeling_masks import BranchLabelings, Inputs, Labelings, Witnesses, check_count
from symbound.solving.planner import method

_WIDE = 24  # with more parameters than this, those that are redundant on the points are dropped


@dataclass(frozen=True)
class LinearTest:
    """The condition <w, features(x)> + offset(x) >= 0, or > 0 if it is strict."""

    features: Vector
    offset: sp.Expr
    strict: bool

    @classmethod
    def of(cls, branch: Branch) -> "LinearTest | None":
        if (relation := as_inequality(branch.condition)) is None:
            return None
        form = linear_form(-relation.excess, branch.parameters)
        return None if form is None else cls(*form, relation.operator == "<")


def shrinker(branch: Branch, test: LinearTest, facts: Facts) -> Callable[[Point], Point] | None:
    """Return a function that scales any parameters into the set without changing the classifier, or None."""
    if not branch.constraints:
        return dict
    origin = dict.fromkeys(branch.parameters, sp.S.Zero)
    for constraint in branch.constraints:
        if test.offset != 0 or not constraint.is_Relational or constraint.has(sp.Piecewise, sp.floor):
            return None
        relation = Relation.of(constraint)
        at_origin = substitute(relation.excess, origin)
        if relation.operator == "=" or not at_origin.is_real or not facts.positive(-at_origin):
            return None
        # sqrt(w) < 1 holds at the origin, but not all round it.
        bases = [power.base for power in constraint.atoms(sp.Pow) if not power.exp.is_integer]
        if not all(base.is_nonnegative or facts.positive(substitute(base, origin)) for base in bases):
            return None
    inside = sp.And(*branch.constraints)
    constants = inside.free_symbols - set(branch.parameters)
    unit = sp.Min(*constants, evaluate=False) if constants else sp.S.One

    def shrunk(point: Point) -> Point:
        for halvings in (*range(12), *range(12, 400, 8)):
            smaller = {symbol: value * unit / 2**halvings for symbol, value in point.items()}
            if facts.positive(unit) and facts.holds(substitute(inside, smaller)):
                return smaller
        raise UndecidedError(
            "The parameters that give a labeling depend on the constants. Give the constants values."
        )

    return shrunk


@method(BranchLabelings, Guarantee.EXACT, rank=20)
def by_hyperplanes(goal: BranchLabelings) -> Labelings | None:
    witnesses = by_arrangement(goal.branch, goal.points, goal.facts, goal.effort.deadline)
    reason = (
        "The condition is linear in the parameters, so each point cuts their set in two along a hyperplane. "
        "Each piece that is left at the end gives one labeling."
    )
    return None if witnesses is None else goal.found(witnesses, ARRANGEMENT, reason)


def by_arrangement(branch: Branch, points: Inputs, facts: Facts, deadline: Deadline) -> Witnesses | None:
    """List the labelings as the cells of a hyperplane arrangement; None if that does not apply."""
    test = LinearTest.of(branch)
    if test is None:
        return None
    shrunk = shrinker(branch, test, facts)
    walls = [] if shrunk else _walls(branch, facts)
    if walls is None:
        return None
    # In homogeneous coordinates (t, w), with t > 0, every condition is a cut through the origin.
    rows = [
        unit_vector(0, len(branch.parameters) + 1),
        *((wall.bound, *(-a for a in wall.row(branch.parameters))) for wall in walls),
    ]
    rows += [tuple(substitute(part, point) for part in (test.offset, *test.features)) for point in points]
    numbers, cuts = _arithmetic(rows, facts)
    parameters = branch.parameters
    if numbers is INTEGERS and len(parameters) > max(_WIDE, len(cuts)):
        # The other columns are combinations of these, so their parameters can stay at 0.
        columns = _spanning_columns(cuts)
        parameters = tuple(parameters[k - 1] for k in columns[1:])
        cuts = [tuple(row[k] for k in columns) for row in cuts]
    size = len(parameters) + 1
    start = Cone.everything(numbers, size, 1 if numbers is INTEGERS else sp.S.One).cut(cuts[0], strict=True)
    for wall, cut in zip(walls, cuts[1:]):
        start = start.cut(cut, wall.strict)
    hyperplanes = cuts[1 + len(walls) :]
    if not walls:
        count, dimension = len(set(hyperplanes)), sum(feature != 0 for feature in test.features)
        is_central = test.offset == 0
        check_count(
            2 * subsets_up_to(count - 1, dimension - 1) if is_central else subsets_up_to(count, dimension)
        )
    cells = _cells(start, hyperplanes, test.strict, deadline)

    def witness(mask: int) -> Point:
        def fits(vector: Row) -> bool:
            sides = (numbers.sign(numbers.inner(row, vector)) for row in cuts)
            inside = all(
                side >= strict for strict, side in zip([True, *(wall.strict for wall in walls)], sides)
            )
            return inside and all((side >= test.strict) == (mask >> i & 1) for i, side in enumerate(sides))

        exact = tuple(map(sum, zip(*(ray for ray, _ in cells[mask].rays))))
        rounded = _roundings(exact, test.offset == 0 and not walls) if numbers is INTEGERS else ()
        vector = next(filter(fits, rounded), exact)
        point = dict.fromkeys(branch.parameters, sp.S.Zero)
        point |= {w: reduced(sp.S.One * a / vector[0]) for w, a in zip(parameters, vector[1:])}
        return shrunk(point) if shrunk else point

    return {mask: partial(witness, mask) for mask in cells}


def relaxation(branch: Branch) -> Branch | None:
    """Return a linear class that contains the branch, or None.

    Each coefficient, such as the a² + b² - r² of a disc, becomes a free parameter.
    """
    relation = as_inequality(branch.condition)
    if relation is None or (split := offset_and_terms(relation.excess, branch.parameters)) is None:
        return None
    offset, terms = split
    weights = {g: feature for g, feature in terms.items() if g.is_Symbol and feature.has(sp.Indexed)}
    weights |= {
        sp.Dummy(real=True): feature
        for feature in feature_basis([f for g, f in terms.items() if g not in weights])
    }
    excess = offset + inner(list(weights), list(weights.values()))
    return Branch(compare(excess, relation.operator, sp.S.Zero), tuple(weights), (), {})


def _walls(branch: Branch, facts: Facts) -> list[HalfSpace] | None:
    walls = []
    for each in branch.constraints:
        found = half_spaces(Relation.of(each), branch.parameters, facts) if each.is_Relational else None
        if found is None:
            return None
        walls += found
    return walls


def _arithmetic(rows: Sequence[Vector], facts: Facts) -> tuple[Arithmetic, list[Row]]:
    scaled = [found for row in rows if (found := as_integers(row)) and facts.nonzero(found[0])]
    if len(scaled) < len(rows):
        return exact_arithmetic(facts), list(rows)
    return INTEGERS, [tuple(facts.sign(unit) * a for a in row) for unit, row in scaled]


def _spanning_columns(rows: Sequence[Row]) -> list[int]:
    """Return the indices of the first column and of a basis of the others."""
    echelon, _, rank = fmpz_mat([row[1:] for row in rows]).rref()
    return [0, *(next(k for k, a in enumerate(row, 1) if a) for row in echelon.tolist()[:rank])]


def _cells(start: Cone, hyperplanes: list[Row], strict: bool, deadline: Deadline) -> dict[int, Cone]:
    """Cut a cone by the hyperplanes, and return the cells that are not empty, by their labelings."""
    cells = {} if start.is_empty else {0: start}
    for index, row in enumerate(hyperplanes):
        cells = {
            mask | side << index: part
            for mask, cell in cells.items()
            for side, part in _split(cell, row, strict)
        }
        check_count(len(cells))
        if deadline.has_passed:
            raise TooLargeError(
                "Time ran out while listing the labelings.", remedy="Use fewer points, or a larger timeout."
            )
    return cells


def _split(cell: Cone, row: Row, strict: bool) -> Iterator[tuple[int, Cone]]:
    if side := cell.side_of(row):
        yield int(side > 0), cell
        return
    for label, part in ((1, cell.cut(row, strict)), (0, cell.cut(tuple(-a for a in row), not strict))):
        if not part.is_empty:
            yield label, part


def _roundings(vector: Row, ignores_scale: bool) -> Iterator[Row]:
    """Yield nearby points with small numbers, which a reader can check."""
    length = (max(map(abs, vector[1:]), default=0) or 1) if ignores_scale else vector[0]
    for steps in (*range(1, 13), 16, 20, 30, 50, 100, 1000, 10**4, 10**6):
        yield (1 if ignores_scale else steps, *(round(Fraction(a * steps, length)) for a in vector[1:]))
