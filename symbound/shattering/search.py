"""List all labelings of given points, using for each branch of a classifier the first method that fits."""

from collections.abc import Callable
from functools import partial

import sympy as sp

from symbound import limits
from symbound.derivation.steps import Lemma, Prose, say
from symbound.errors import EmptySetError, UnsupportedError
from symbound.language.numbers import substitute
from symbound.model.classifier import Branch, Classifier, Point
from symbound.numerics.deadline import Deadline
from symbound.numerics.facts import Facts
from symbound.shattering.cells import CRITICAL_VALUES, by_cells
from symbound.shattering.found import Inputs, Labelings, Witnesses, check_count
from symbound.shattering.halfspaces import ARRANGEMENT, by_arrangement, relaxation
from symbound.shattering.lemmas import SOLVER
from symbound.shattering.subdividing import SUBDIVISION, by_subdivision

_REASONS = {
    CRITICAL_VALUES: (
        "A label changes only where a parameter passes a value at which some comparison is a tie. "
        "Trying those values, and one between each two of them, gives every labeling."
    ),
    ARRANGEMENT: (
        "The condition is linear in the parameters, so each point cuts their set in two along a hyperplane. "
        "Each piece that is left at the end gives one labeling."
    ),
    SOLVER: (
        "The solver Z3 found parameters for each labeling, and all other labelings were proved impossible."
    ),
    SUBDIVISION: (
        "The parameter's range was halved again and again, and interval arithmetic settled the labels on "
        "each piece."
    ),
}


def find_labelings(classifier: Classifier, points: Inputs, facts: Facts, deadline: Deadline) -> Labelings:
    check_defined(classifier, points, facts, deadline)
    witnesses: Witnesses = {}
    possible: set[int] = set()
    methods: dict[Lemma, Prose] = {}
    for branch in classifier.branches(facts):
        lemma, found, maybe = _of_branch(branch, points, facts, deadline)
        methods[lemma] = say(_REASONS[lemma])
        possible |= maybe
        for mask, witness in found.items():
            witnesses.setdefault(mask, partial(_completed, witness, branch.pinned, classifier.parameters))
        check_count(len(witnesses))
    if not witnesses:
        if possible:
            raise UnsupportedError(
                "No parameter value was found that surely meets the constraints. Loosen them."
            )
        raise EmptySetError(
            "The parameter set is empty: no value meets all of its constraints. Are bounds reversed?"
        )
    return Labelings(len(points), witnesses, tuple(methods.items()), frozenset(possible - witnesses.keys()))


def _completed(witness: Callable[[], Point], pinned: Point, parameters: tuple[sp.Symbol, ...]) -> Point:
    values = witness() | pinned
    return {symbol: values[symbol] for symbol in parameters}


def _of_branch(
    branch: Branch, points: Inputs, facts: Facts, deadline: Deadline
) -> tuple[Lemma, Witnesses, set[int]]:
    """Return the method's lemma, the labelings that it found, and any that it could not rule out."""
    if (found := by_cells(branch, points, facts)) is not None:
        return CRITICAL_VALUES, found, set()
    if (found := by_arrangement(branch, points, facts, deadline)) is not None:
        return ARRANGEMENT, found, set()
    from symbound.shattering.solving import by_solver  # Z3 is slow to import

    larger = relaxation(branch) if len(points) <= limits.SOLVER_POINTS else None
    candidates = larger and by_arrangement(larger, points, facts, deadline)
    if (found := by_solver(branch, points, facts, deadline, candidates or None)) is not None:
        return SOLVER, found, set()
    if enclosed := by_subdivision(branch, points, facts):
        return SUBDIVISION, *enclosed
    raise UnsupportedError(
        "The labelings of this class cannot be listed. The condition must be polynomial in the parameters, "
        "or hold a single parameter with a bounded range."
    )


def check_defined(
    classifier: Classifier, points: Inputs, facts: Facts, deadline: Deadline, domain: sp.Basic = sp.true
) -> None:
    """Refuse a classifier that may be undefined at a point. Inputs without a value range over `domain`."""
    for requirement in classifier.requirements:
        from symbound.shattering.solving import can_hold

        undefined = sp.Or(*(sp.Not(substitute(requirement.condition, point)) for point in points))
        constraints = classifier.real_constraints(classifier.constraints)[1]
        answer = can_hold([undefined, domain, *constraints, *facts.relations], deadline)
        if answer is not False:
            verdict = "is undefined" if answer else "may be undefined"
            raise requirement.place.error(
                f"'{requirement.place.text}' {verdict} for some parameter values. Narrow their ranges."
            )
